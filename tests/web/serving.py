"""A real `grimoire web` on loopback, and a client for it that fills in forms as a browser does."""

import http.client
import json
import secrets
import subprocess
from dataclasses import dataclass
from functools import cached_property
from html.parser import HTMLParser
from urllib.parse import urlencode, urlsplit

from tests.support import COMMAND


class Server:
    def __init__(self, *options, port=0, command=COMMAND, **popen):
        self.options, self.command, self.popen = [*map(str, options)], command, popen
        self.start(port)

    def start(self, port=None):
        port = self.port if port is None else port
        arguments = ["web", "--no-browser", "--json", "--port", str(port), *self.options]
        self.process = subprocess.Popen(
            [*self.command, *arguments], stdout=-1, stderr=-1, **self.popen
        )
        line = self.process.stdout.readline()
        assert line, self.process.communicate()[1].decode()
        self.told = json.loads(line)
        self.url, self.port = self.told["url"], urlsplit(self.told["url"]).port
        self.origin = f"http://127.0.0.1:{self.port}"

    def stop(self, kill=False):
        """Gives what it had to say on standard error."""
        if self.process.returncode is None:
            self.process.kill() if kill else self.process.terminate()
            self.said = self.process.communicate(timeout=20)[1].decode()
        return self.said

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def client(self):
        client = Client(self.port)
        client.get(self.url.removeprefix(self.origin), follow=False)
        return client


class _Reader(HTMLParser):
    """The text of a page, its links, and each form with the values that it would send."""

    def __init__(self, html):
        super().__init__()
        self.text, self.links, self.forms, self.tags = "", [], [], []
        self._area = self._select = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.append((tag, given))
        self.links += [given[key] for key in ("href", "src") if key in given]
        name = given.get("name")
        if tag == "form":
            self.forms.append({"action": given["action"], "values": [], "names": set(), **given})
        if not self.forms or tag == "meta":
            return
        form = self.forms[-1]
        form["names"].add(name)
        if tag == "input" and given.get("type") != "file":
            if given.get("type") not in ("checkbox", "radio") or "checked" in given:
                form["values"].append([name, given.get("value", "")])
        elif tag == "textarea":
            form["values"].append(area := [name, ""])
            self._area = area
        elif tag == "select":
            form["values"].append(select := [name, None])
            self._select = select
        elif tag == "option" and (self._select[1] is None or "selected" in given):
            self._select[1] = given.get("value", "")
            self._area = None if "value" in given else self._select

    def handle_endtag(self, tag):
        if tag == "textarea" and self._area:
            self._area[1] = self._area[1].removeprefix("\n")
        self._area = None

    def handle_data(self, data):
        self.text += data
        if self._area:
            self._area[1] += data


@dataclass
class Page:
    client: "Client"
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    path: str

    @property
    def html(self):
        return self.body.decode(errors="replace")

    @cached_property
    def parsed(self):
        return _Reader(self.html)

    @property
    def text(self):
        return " ".join(self.parsed.text.split())

    def form(self, field):
        """The first form that has this field or button, or is sent to this address."""
        return next(f for f in self.parsed.forms if field in (*f["names"], f["action"]))

    def value(self, name):
        return dict(self.form(name)["values"])[name]

    def send(self, form="head", files=(), to=None, follow=True, **typed):
        found = self.form(form)
        values = [(name, value) for name, value in found["values"] if name not in typed]
        for name, value in typed.items():
            values += [(name, each) for each in (value if isinstance(value, list) else [value])]
        return self.client.post(to or found["action"], values, files, follow=follow)


class Client:
    def __init__(self, port, **headers):
        self.port, self.cookies, self.headers = port, {}, headers

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def get(self, path, follow=True, **headers):
        return self.request("GET", path, None, follow, headers)

    def post(self, path, values=(), files=(), follow=True, **headers):
        values = list(values.items() if isinstance(values, dict) else values)
        body, kind = urlencode(values).encode(), "application/x-www-form-urlencoded"
        if files:
            boundary = secrets.token_hex(8)
            parts = [(f'name="{name}"', value.encode()) for name, value in values]
            parts += [(f'name="file"; filename="{name}"', data) for name, data in files]
            opening = f"--{boundary}\r\nContent-Disposition: form-data; "
            body = b"".join(f"{opening}{n}\r\n\r\n".encode() + data + b"\r\n" for n, data in parts)
            body, kind = (
                body + f"--{boundary}--\r\n".encode(),
                f"multipart/form-data; {boundary=!s}",
            )
        usual = {"Content-Type": kind, "Origin": f"http://127.0.0.1:{self.port}"}
        return self.request("POST", path, body, follow, usual | self.headers | headers)

    def request(self, method, path, body, follow, headers):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Cookie": cookie} | self.headers | headers
        connection = self.connect()
        try:
            sent = {name: value for name, value in headers.items() if value is not None}
            connection.request(method, path.partition("#")[0], body, sent)
            response = connection.getresponse()
            page = Page(self, response.status, response.headers, response.read(), path)
        finally:
            connection.close()
        assert b"Traceback" not in page.body and page.status != 500, page.text
        for line in page.headers.get_all("set-cookie") or ():
            name, _, value = line.partition(";")[0].partition("=")
            self.cookies[name] = value
        return self.get(page.headers["location"]) if follow and page.status == 303 else page

    def finished(self, page):
        """A job's page, or the muse's, once the work is done."""
        while more := [
            given[key]
            for _, given in page.parsed.tags
            for key in ("data-job", "data-more")
            if key in given
        ]:
            page = self.get(more[0])
        return page
