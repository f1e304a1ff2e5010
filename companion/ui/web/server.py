"""Run one server for a journals folder until it is told to stop, or find the one that runs."""

import gc
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from companion.app.library import Library
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.ui.web import network
from companion.ui.web.access import Access, home_of
from companion.ui.web.addresses import LOOPBACK, USUAL_PORT, Addresses, origin_of
from companion.ui.web.server_record import RESTART, ServerRecord

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from companion.ui.web.certificate import Certificate
    from companion.ui.web.site import Site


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
    outside = origin_of(options.url) if options.url else ""
    given = _given_certificate(options)
    home = home_of(library.path)
    access, record, lock = Access(home), ServerRecord(home), FileLock(home / "server.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        ready(_already_running(record, access, options, outside))
        return

    def certificate_for(near: tuple[str, ...]) -> "Certificate":
        from companion.ui.web.certificate import load_or_create

        return given or load_or_create(home, near)

    try:
        record.remove()
        near = network.local_addresses() if options.phone else ()
        fingerprint = certificate_for(near).fingerprint if near else ""
        sockets = network.listen([LOOPBACK, *near], options.port, _usual_port(home))
        addresses = Addresses(sockets[0].getsockname()[1], near, fingerprint, outside)
        if options.port is None:
            write_whole(home / "port", str(addresses.port).encode())
        record.write(access.token, addresses)
        stopping = _stop_on_signals()
        # A request waits its turn at the socket, so the browser starts while the pages are loaded.
        ready(RunningServer(addresses, access.token, access, already=False))
        with _without_garbage_collection():
            from companion.ui.web.application import application
            from companion.ui.web.site import Site

        site = Site(library, access, addresses, options.game)
        try:
            _run(application(site), site, sockets, certificate_for, record, stopping)
        finally:
            site.close()
    finally:
        record.remove()
        lock.release()


def _run(
    app: "ASGIApp",
    site: "Site",
    sockets: list[socket.socket],
    certificate_for: Callable[[tuple[str, ...]], "Certificate"],
    record: ServerRecord,
    stopping: Callable[[], bool],
) -> None:
    """Serve until `stopping`: plain HTTP on the first socket, and HTTPS on any others.

    Loopback stays plain, since the certificate does not name it.
    """
    from companion.ui.web.listener import Listener

    sys.setswitchinterval(0.001)  # a glyph that is being drawn keeps no move waiting
    near = site.addresses.network
    local = Listener(app, sockets[:1])
    phones = Listener(app, sockets[1:], certificate_for(near)) if near else None
    try:
        while local.lasts(0.1) and not stopping():
            if not (phones and record.move_is_wanted):
                continue
            with suppress(UserError):  # whoever asked sees that it has not moved, and says so
                near = network.local_addresses()
                certificate = certificate_for(near)
                phones.stop()
                site.addresses = replace(site.addresses, network=())
                phones = Listener(app, network.listen([*near], site.addresses.port), certificate)
                site.addresses = replace(
                    site.addresses, network=near, fingerprint=certificate.fingerprint
                )
            record.write(site.access.token, site.addresses)
    finally:
        for listener in filter(None, (phones, local)):
            listener.stop()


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
    record: ServerRecord, access: Access, options: ServerOptions, outside: str
) -> RunningServer:
    """The server that another process runs. Raises if it lacks an option."""
    token, addresses = record.read()
    lacks = {
        "--phone": options.phone and not addresses.network,
        "--cert": options.cert and addresses.fingerprint,
        "that --url": outside and outside != addresses.outside,
    }
    if missing := [option for option, lacking in lacks.items() if lacking]:
        raise UserError(
            f"`grimoire web` is already running at {addresses.local}, without {missing[0]}. "
            + RESTART
        )
    if options.phone:
        addresses = record.on_present_network()
    return RunningServer(addresses, token, access, already=True)


def _given_certificate(options: ServerOptions) -> "Certificate | None":
    if not (options.cert or options.key):
        return None
    if not (options.cert and options.key and options.phone):
        raise UserError("--cert and --key are for the local network. Give both, with --phone.")
    from companion.ui.web.certificate import from_files

    return from_files(options.cert, options.key)
