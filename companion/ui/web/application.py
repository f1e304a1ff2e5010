"""Put the pages together as one ASGI application, behind the guard."""

from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from companion.ui import crash_report
from companion.ui.web import rendering
from companion.ui.web.guard import Guard
from companion.ui.web.inline_redirect import InlineRedirect
from companion.ui.web.pages import ROUTES
from companion.ui.web.site import Site

_NO_PAGE = "There is no such page. It may have been left behind when the companion last stopped."


def application(site: Site) -> ASGIApp:
    return Guard(unguarded(site, ROUTES), site)


def unguarded(site: Site, routes: Sequence[Route]) -> ASGIApp:
    """The pages alone. Whoever calls them says who the visitor is, as `Guard` does."""
    app = Starlette(
        routes=routes, exception_handlers={HTTPException: _http_error_page, Exception: _crash_page}
    )
    app.router.redirect_slashes = False
    app.state.site = site
    site.read_ahead(rendering.templates_of_play())
    return InlineRedirect(app)


# Starlette would run a handler that is not `async` in a thread, which a host may not have.
async def _http_error_page(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    said = _NO_PAGE if error.status_code in (404, 405) else error.detail
    return rendering.bare_page(request, "trouble.html", error.status_code, trouble=said)


async def _crash_page(request: Request, error: Exception) -> Response:
    return rendering.bare_page(request, "trouble.html", 500, trouble=crash_report.report(error))
