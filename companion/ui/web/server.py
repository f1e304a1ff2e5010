"""Run one server for a journals folder until it is told to stop, or find the one that runs."""

import gc
import json
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from companion.app.library import Library
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.ui.web import addresses as network
from companion.ui.web.access import Access, home_of
from companion.ui.web.addresses import LOOPBACK, USUAL_PORT, Addresses

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from companion.ui.web.certificate import Certificate


@dataclass(frozen=True)
class ServerOptions:
    port: int | None = None
    phone: bool = False
    cert: Path | None = None
    key: Path | None = None
    url: str = ""
    game: str = ""  # the one to open at first


@dataclass(frozen=True)
class RunningServer:
    addresses: Addresses
    token: str
    access: Access
    already: bool  # another process serves the folder

    @property
    def url(self) -> str:
        return f"{self.addresses.local}/?token={self.token}"


def serve(library: Library, options: ServerOptions, ready: Callable[[RunningServer], None]) -> None:
    """Serve the library until a signal stops it, calling `ready` once requests can be sent.

    If another process already serves this folder, `ready` is told of that one, and this returns.
    """
    outside = network.origin_of(options.url) if options.url else ""
    certificate = _given_certificate(options)
    home = home_of(library.path)
    access, record, lock = Access(home), home / "server.json", FileLock(home / "server.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        ready(_already_running(record, access, options, outside))
        return
    try:
        record.unlink(missing_ok=True)
        near = network.on_network() if options.phone else ()
        if near and not certificate:
            from companion.ui.web.certificate import load_or_create

            certificate = load_or_create(home, near)
        sockets = network.listen([LOOPBACK, *near], options.port, _usual_port(home))
        fingerprint = certificate.fingerprint if certificate else ""
        addresses = Addresses(sockets[0].getsockname()[1], near, fingerprint, outside)
        if options.port is None:
            write_whole(home / "port", str(addresses.port).encode())
        told = {"token": access.token, "addresses": asdict(addresses)}
        write_whole(record, json.dumps(told).encode(), private=True)
        stopping = _stop_on_signals()
        # A request waits its turn at the socket, so the browser starts while the pages are loaded.
        ready(RunningServer(addresses, access.token, access, already=False))
        with _without_garbage_collection():
            from companion.ui.web.application import application
            from companion.ui.web.site import Site

        site = Site(library, access, addresses, options.game)
        try:
            _run(application(site), sockets, certificate, stopping)
        finally:
            site.close()
    finally:
        record.unlink(missing_ok=True)
        lock.release()


def _run(
    app: "ASGIApp",
    sockets: list[socket.socket],
    certificate: "Certificate | None",
    stopping: Callable[[], bool],
) -> None:
    """Serve until `stopping`: plain HTTP on the first socket, and HTTPS on any others.

    uvicorn runs in a thread, so that the signals are ours and two servers can share them.
    """
    import asyncio

    import uvicorn

    def server(cert: Path | None = None, key: Path | None = None) -> uvicorn.Server:
        config = uvicorn.Config(
            app,
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=120,
            timeout_graceful_shutdown=2,
            ssl_certfile=cert,
            ssl_keyfile=key,
        )
        return uvicorn.Server(config)

    servers = [(server(), sockets[:1])]
    if certificate:  # loopback stays plain: the certificate does not name it
        servers.append((server(certificate.file, certificate.key), sockets[1:]))

    async def all_of_them() -> None:
        await asyncio.gather(*(each.serve(listening) for each, listening in servers))

    sys.setswitchinterval(0.001)  # a glyph that is being drawn keeps no move waiting
    thread = threading.Thread(target=asyncio.run, args=(all_of_them(),), daemon=True)
    thread.start()
    try:
        while thread.is_alive() and not stopping():
            thread.join(0.1)
    finally:
        for each, _ in servers:
            each.should_exit = True
        thread.join()


def _stop_on_signals() -> Callable[[], bool]:
    """Catch the signals that ask us to stop, and return a test of whether one has come."""
    came: list[int] = []
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and (name != "SIGHUP" or not _ignored(name)):
            signal.signal(getattr(signal, name), lambda number, _: came.append(number))
    return lambda: bool(came)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Imports make no garbage, and looking for it takes a tenth of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        gc.collect(0)  # `tune_garbage_collector` waits for the first


def _ignored(name: str) -> bool:
    """Whether a signal is being ignored, as SIGHUP is under `nohup`."""
    return signal.getsignal(getattr(signal, name)) == signal.SIG_IGN


def _usual_port(home: Path) -> int:
    """The port that this folder had last time, to which bookmarks lead."""
    with suppress(OSError, ValueError):
        return min(int((home / "port").read_text(encoding="utf-8")), 65535)
    return USUAL_PORT


def _already_running(
    record: Path, access: Access, options: ServerOptions, outside: str
) -> RunningServer:
    """The server that another process runs, from its `record`. Raises if it lacks an option."""
    for _ in range(50):  # it may be starting too
        with suppress(OSError, ValueError):
            told = json.loads(record.read_bytes())
            break
        time.sleep(0.1)
    else:
        raise UserError("`grimoire web` is starting or stopping elsewhere. Try again in a moment.")
    try:
        addresses = Addresses(**told["addresses"])
    except TypeError as error:
        raise UserError(
            "Another version of `grimoire web` is running. Stop it with Ctrl-C where it runs, and "
            "give this command again."
        ) from error
    lacks = {
        "--phone": options.phone and not addresses.network,
        "--cert": options.cert and addresses.fingerprint,
        "that --url": outside and outside != addresses.outside,
    }
    if missing := [option for option, lacking in lacks.items() if lacking]:
        raise UserError(
            f"`grimoire web` is already running at {addresses.local}, without {missing[0]}. "
            "Stop it with Ctrl-C where it runs, and give this command again."
        )
    return RunningServer(addresses, told["token"], access, already=True)


def _given_certificate(options: ServerOptions) -> "Certificate | None":
    if not (options.cert or options.key):
        return None
    if not (options.cert and options.key and options.phone):
        raise UserError("--cert and --key are for the local network. Give both, with --phone.")
    from companion.ui.web.certificate import from_files

    return from_files(options.cert, options.key)
