"""Serve an application on some sockets, from a thread, so that the signals stay the program's."""

import asyncio
import socket
import threading
from typing import TYPE_CHECKING

import uvicorn
from starlette.types import ASGIApp

if TYPE_CHECKING:
    from companion.ui.web.certificate import Certificate


class Listener:
    """It begins at once: HTTPS if it is given a certificate, and otherwise plain HTTP."""

    def __init__(
        self, app: ASGIApp, sockets: list[socket.socket], certificate: "Certificate | None" = None
    ) -> None:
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
            ssl_certfile=certificate.file if certificate else None,
            ssl_keyfile=certificate.key if certificate else None,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._serve, args=(sockets,), daemon=True)
        self._thread.start()

    def _serve(self, sockets: list[socket.socket]) -> None:
        # Windows' usual loop closes a listening socket if a connection is reset while it is being
        # accepted (CPython issue 93821).
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._server.serve(sockets))

    def lasts(self, seconds: float) -> bool:
        """Wait so long, and tell whether it is still serving."""
        self._thread.join(seconds)
        return self._thread.is_alive()

    def stop(self) -> None:
        """Let the requests in progress finish, and close the sockets."""
        self._server.should_exit = True
        self._thread.join()
