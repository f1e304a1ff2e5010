"""Answer the requests that the page hands to the worker."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

from starlette.types import Message

from companion.app.library import Library
from companion.app.play import preload
from companion.host.browser.browser import Browser
from companion.host.browser.tasks import Tasks
from companion.ui.web import remedies, rendering
from companion.ui.web.access import COMPUTER, Access, home_of
from companion.ui.web.addresses import Addresses
from companion.ui.web.application import unguarded
from companion.ui.web.pages import ROUTES, devices, paper
from companion.ui.web.pocket import keeping
from companion.ui.web.site import Site

# Pairing a phone, and a glyph that is photographed.
_FOR_A_COMPUTER = (*devices.routes.all, *(r for r in paper.routes.all if "/paper" in r.path))


def load_shared() -> None:
    """Load what a move would wait for in any game. It reads nothing of the player's."""
    environment = rendering.environment()
    environment.globals["pocket"] = True
    environment.filters["linked"] = partial(remedies.linked, links=remedies.POCKET_LINKS)
    for load in (*rendering.templates_of_play(), *preload.for_any_game()):
        load()


class Pocket:
    """The application, for the one visitor that it can have."""

    def __init__(self, call_task: Any) -> None:
        library = Library(host=Browser(Tasks(call_task)))
        self._site = Site(library, Access(home_of(library.path)), Addresses(0), "")
        routes = [route for route in ROUTES if route not in _FOR_A_COMPUTER]
        self._app = unguarded(self._site, [*routes, *keeping.routes.all])
        self._loads = self._ahead()

    async def answer(self, head: str, body: Any) -> tuple[str, bytes]:
        """`head` is JSON of the method, address and headers. Gives JSON of status and headers."""
        method, address, headers = json.loads(head)
        path, _, query = address.partition("?")
        data = body.to_bytes()
        headers = {**headers, "host": "pocket", "content-length": str(len(data))}
        scope = {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "method": method,
            "scheme": "https",
            "path": unquote(path),
            "raw_path": path.encode(),
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
            "state": {"visitor": COMPUTER, "own": True},
        }
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": data}

        async def send(message: Message) -> None:
            sent.append(message)

        try:
            await self._app(scope, receive, send)
        except Exception:  # Starlette raises it again once it has sent the page that reports it
            if len(sent) < 2 or sent[-1].get("more_body"):
                raise
        start, *parts = sent
        named = {name.decode(): value.decode("latin-1") for name, value in start["headers"]}
        return json.dumps([start["status"], named]), b"".join(part["body"] for part in parts)

    def read_ahead(self) -> bool:
        """Load one thing that a move would wait for. False when nothing is left."""
        with suppress(Exception):  # whatever is wrong is said by the move that meets it
            return next(self._loads, False)
        return False

    def _ahead(self) -> Iterator[bool]:
        if game := self._site.last_game[COMPUTER]:
            for load in preload.for_game(self._site.game(game).session, in_process=True):
                load()
                yield True
