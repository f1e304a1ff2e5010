"""Answer a script's form with the page that it leads to, which spares the browser a round trip."""

from urllib.parse import unquote, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


def preferences(headers: Headers) -> list[str]:
    """What `navigation.js` asks of a page that it will swap in."""
    return [each.strip() for each in headers.get("prefer", "").split(",") if each]


class InlineRedirect:
    """Middleware that follows a 303 itself, if the request prefers that (RFC 7240).

    `Content-Location` says which page is given.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "return=representation" not in preferences(Headers(scope=scope)):
            return await self._app(scope, receive, send)
        onward = ""

        async def unless_redirected(message: Message) -> None:
            nonlocal onward
            if message["type"] == "http.response.start" and message["status"] == 303:
                headers = Headers(raw=message["headers"])
                onward = "" if "set-cookie" in headers else headers["location"].partition("#")[0]
            if not onward:
                await send(message)

        async def located(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Location"] = onward
            await send(message)

        await self._app(dict(scope), receive, unless_redirected)
        if onward:
            url = urlsplit(onward)
            asked = {"path": unquote(url.path), "raw_path": url.path.encode(), "method": "GET"}
            await self._app(
                {**scope, **asked, "query_string": url.query.encode()}, receive, located
            )
        return None
