"""Check the host, the origin and the cookie of every request, and harden every response."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.ui.web import rendering
from companion.ui.web.access import COMPUTER, device_name
from companion.ui.web.addresses import LOOPBACK
from companion.ui.web.site import Site

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow
_LONGEST_PATH = 2000  # characters; a number of many more would crash the router
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Guard:
    """ASGI middleware that lets in only known visitors, and adds `HEADERS` to every response."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        with self._site.idle:
            await (self._intercept(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        """The response that refuses a request or signs it in, or None to let it through.

        It also records on `request.state` who the visitor is.
        """
        site, headers, path = self._site, request.headers, request.scope["path"]
        if not (origins := site.addresses.origins(headers.get("host", ""))):
            return PlainTextResponse(
                "This is not an address of the GRIMOIRE companion. Use the one that it printed, "
                "or name this one with --url.",
                400,
            )
        if request.method not in ("GET", "HEAD") and _sender_origin(request) not in origins:
            return PlainTextResponse("That came from another site, so nothing was changed.", 403)
        if len(path) > _LONGEST_PATH:
            return PlainTextResponse("That address is too long to be any page's. Go back.", 414)
        direct = self._is_direct(request)
        visitor = site.access.visitor(request.cookies.get(site.access.cookie_name, ""))
        request.state.visitor, request.state.own = visitor, direct and visitor == COMPUTER
        if path == "/" and "token" in request.query_params:
            onward = RedirectResponse("/", 303)
            if site.access.is_token(request.query_params["token"]) and not request.state.own:
                if direct:
                    let_in(site, request, onward, site.access.computer_cookie())
                elif not visitor:
                    name = device_name(headers.get("user-agent", ""))
                    let_in(site, request, onward, site.access.admit(name))
            return onward
        if visitor or path == "/pair" or path.startswith("/static/"):
            return None
        return rendering.bare_page(request, "locked.html", 403, pairing=site.addresses.for_devices)

    def _is_direct(self, request: Request) -> bool:
        """Whether a request comes from the computer itself, and through nothing else."""
        return (
            not self._site.addresses.outside
            and bool(request.client and request.client.host == LOOPBACK)
            and request.headers["host"].partition(":")[0].lower() in (LOOPBACK, "localhost")
            and not any(name in request.headers for name in _FORWARDED)
        )


def let_in(site: Site, request: Request, response: Response, cookie: str) -> None:
    """Set a visitor's cookie. It is `Lax`, so that a link from a camera or a bookmark has it."""
    secure = site.addresses.origins(request.headers["host"])[0].startswith("https:")
    response.set_cookie(
        site.access.cookie_name,
        cookie,
        COOKIE_SECONDS,
        secure=secure,
        httponly=True,
        samesite="lax",
    )


def _sender_origin(request: Request) -> str:
    """The origin of the page that sent a request."""
    try:
        parts = urlsplit(request.headers.get("origin") or request.headers.get("referer", ""))
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc}".lower()
