"""The web application in the test's own process, which spares the second that a server takes."""

import asyncio
import http.client
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2

from companion.host.computer.computer import Computer
from companion.ui.web.access import Access, home_of
from companion.ui.web.addresses import Addresses
from companion.ui.web.application import application
from companion.ui.web.site import Site
from tests.web.serving import Client

PORT = 8000


class QuietComputer(Computer):
    """It reads nothing ahead, which would go on after its test, and starts no second Python."""

    def prepare(self, work):
        pass

    def in_process(self, work, progress=None):
        return work(progress=progress) if progress else work()


class Connection:
    """What `Client` needs of a connection. It hands the request straight to the application."""

    def __init__(self, app):
        self._transport = httpx2.ASGITransport(app, client=("127.0.0.1", 1))

    def request(self, method, path, body, headers):
        asked = httpx2.Request(
            method, f"http://127.0.0.1:{PORT}{path}", content=body, headers=headers
        )

        async def answer():
            response = await self._transport.handle_async_request(asked)
            await response.aread()
            return response

        self._response = asyncio.run(answer())

    def getresponse(self):
        response, headers = self._response, http.client.HTTPMessage()
        for name, value in response.headers.multi_items():
            headers[name] = value
        return SimpleNamespace(status=response.status_code, headers=headers, read=response.read)

    def close(self):
        pass


@contextmanager
def in_this_process(library):
    """A client that has been let in."""
    access = Access(home_of(library.path))
    site = Site(library, access, Addresses(PORT), "")
    app, client = application(site), Client(PORT)
    client.connect = lambda: Connection(app)
    client.get(f"/?token={access.token}", follow=False)
    try:
        yield client
    finally:
        site.close()
