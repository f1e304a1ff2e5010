"""One request as a page's function sees it, and the table that routes requests to those."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from companion.app.library import Library
from companion.app.session import Session
from companion.app.writing.repair import Fork
from companion.base.errors import CompanionError
from companion.ui import crash_report
from companion.ui.web import forms, rendering
from companion.ui.web.access import COMPUTER
from companion.ui.web.forms import SubmittedForm
from companion.ui.web.images import Images
from companion.ui.web.site import OpenGame, SentForm, Site

REFUSED = 422
PageHandler = Callable[["Visit"], Response]
P = TypeVar("P", bound=PageHandler)


def game_url(game: str) -> str:
    return f"/g/{quote(game, safe='')}"


def _game_in(address: str) -> str:
    """The game that one of our addresses names, in its path or its query."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    if parts.path.startswith("/g/"):
        return unquote(parts.path.split("/")[2])
    return parse_qs(parts.query).get("game", [""])[0]


class Visit:
    """One request, with its form, its visitor, its game, and ways to respond."""

    def __init__(self, request: Request, form: SubmittedForm) -> None:
        self.request, self.form = request, form
        self.site: Site = request.app.state.site
        self.library: Library = self.site.library
        self.visitor: str = request.state.visitor
        self.own: bool = request.state.own  # it comes from the computer itself

    def query(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, default)

    def number(self, name: str, least: int, most: int, default: int) -> int:
        """A number from the form or the query, brought within its range."""
        typed = self.form[name] or self.query(name)
        return min(max(int(typed[:18]), least), most) if typed.isdecimal() else default

    def part(self, name: str) -> str:
        """A named part of the path."""
        return str(self.request.path_params.get(name, ""))

    @cached_property
    def game(self) -> OpenGame:
        """The game that the path names, which becomes this visitor's last game."""
        game = self.site.game(self.part("game"))
        self.site.last_game[self.visitor] = game.session.id
        return game

    @property
    def session(self) -> Session:
        return self.game.session

    @property
    def base(self) -> str:
        """The address of this game; on a page that has none, of the game that led to it."""
        return game_url(self.session.id) if self.part("game") else self._base_unopened

    @property
    def images(self) -> Images:
        return Images(self.site, rendering.theme_of(self.request))

    @property
    def _base_unopened(self) -> str:
        """The same address, found without opening the game, since that may be what failed."""
        return game_url(self._game_id) if self._game_id else ""

    @property
    def _game_id(self) -> str:
        return self.game.session.id if "game" in vars(self) else self._game_come_from

    @cached_property
    def _game_come_from(self) -> str:
        """The game of this tab: the one that the link names, or else that of the page before.

        Failing those it is the visitor's last game, or else the latest.
        """
        named = (
            self.query("game"),
            _game_in(self.request.headers.get("referer", "")),
            self.site.last_game[self.visitor],
        )
        with suppress(CompanionError):
            ids = self.library.game_ids()
            return next((each for each in named if each in ids), "") or self.library.find("")
        return ""

    @property
    def _muse_on(self) -> bool:
        try:
            return self.library.settings.muse
        except CompanionError:  # this may be the page that says so
            return False

    def tell(self, *notices: object) -> None:
        """Say something at the top of the next page."""
        self.site.notices[self.visitor] += filter(None, notices)

    def go(self, url: str, *notices: object) -> Response:
        """Redirect to a page, and show any notices there."""
        self.tell(*notices)
        return RedirectResponse(url, 303)

    def page(self, template: str, status: int = 200, **context: Any) -> Response:
        """Render a template, with the context that every page has."""
        shared = {
            "base": self._base_unopened,
            "in_game": f"?{urlencode({'game': self._game_id})}" if self._game_id else "",
            "has_wizard": self._game_id and self.site.has_wizard(self._game_id),
            "images": self.images,
            "notices": self.site.notices.pop(self.visitor, []),
            "own": self.own,
            "muse_on": self._muse_on,
            "typed": self.form.typed,
            "errors": {},
        }
        return HTMLResponse(rendering.render(self.request, template, shared | context), status)

    def ask_first(self, question: object, yes: str, back: str, **context: Any) -> Response:
        """A page that sends the same form again, with `sure`, if the player agrees."""
        fields = {name: value for name, value in self.form.typed.items() if name != "once"}
        return self.page(
            "confirm.html", question=question, yes=yes, back=back, fields=fields, **context
        )


class Routes:
    """A module's routes, added by decorators. A handler may block: the host runs it."""

    def __init__(self) -> None:
        self.all: list[Route] = []

    def get(self, *paths: str) -> Callable[[P], P]:
        return self._decorator(paths, "GET", 0)

    def post(self, *paths: str, file_limit: int = 0) -> Callable[[P], P]:
        return self._decorator(paths, "POST", file_limit)

    def _decorator(self, paths: tuple[str, ...], method: str, limit: int) -> Callable[[P], P]:
        def add(page: P) -> P:
            async def endpoint(request: Request) -> Response:
                try:
                    form = await forms.read(request, limit) if method == "POST" else SubmittedForm()
                except ClientDisconnect:
                    return Response(status_code=400)
                visit = Visit(request, form)
                return await visit.library.host.run_blocking(lambda: _respond_once(page, visit))

            self.all += [Route(path, endpoint, methods=[method]) for path in paths]
            return page

        return add


def _respond_once(page: PageHandler, visit: Visit) -> Response:
    """Respond; but a form sent again, by a double tap or a retry, only leads where it first did."""
    if not visit.form["once"]:
        return _respond(page, visit)
    files = [(file.name, len(file.data)) for file in visit.form.files]
    said = {name: values for name, values in visit.form.values.items() if name != "replaces"}
    whole = repr((visit.visitor, visit.request.url.path, visit.request.url.query, said, files))
    sent = visit.site.sent.add(hashlib.sha256(whole.encode()).hexdigest(), SentForm())
    with sent.lock:
        if sent.led_to:
            return RedirectResponse(sent.led_to, 303)
        response = _respond(page, visit)
        if "set-cookie" not in response.headers:
            sent.led_to = response.headers.get("location", "")
        return response


def _respond(page: PageHandler, visit: Visit) -> Response:
    """Call a page's handler, and turn any error into a page that explains it."""
    try:
        visit.site.reload_changed_settings()
    except CompanionError as error:
        visit.site.notices[COMPUTER].append(error)
    try:
        return page(visit)
    except HTTPException:
        raise
    except Fork as fork:
        branches = visit.library.branches(fork.game)
        return visit.page("fork.html", 409, game=fork.game, branches=branches)
    except CompanionError as error:
        return visit.page("trouble.html", REFUSED, trouble=error)
    except Exception as error:
        return visit.page("trouble.html", 500, trouble=crash_report.report(error))
