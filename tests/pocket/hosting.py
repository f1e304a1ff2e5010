"""A plain host for the built site, and a phone's Chromium that keeps its storage when closed."""

import os
import shutil
import signal
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from pocket import build
from pocket.serve import Handler
from tests.web.conftest import QUIET, SIZES

SITE = Path(__file__).parents[2] / "dist" / "site"
FETCHED = """(await (await caches.open((await caches.keys())[0])).keys())
    .filter((each) => !each.url.includes("/wanted/")).length"""  # files
HAS_SNAPSHOT = """async () => {
    const name = (await caches.keys()).find((each) => each.endsWith("snapshot"));
    return Boolean(name && (await (await caches.open(name)).keys()).length);
}"""
_UNDER = "/some/path"


class StaticHost:
    """It serves `folder` under a path, and cuts short the file that `cut` names."""

    holds_back_the_rest = False  # whether it lacks the files that a first visit does not wait for

    def __init__(self, folder=SITE, port=0):
        self.folder, self.cut, self.port, self.server = folder, "", port, None
        self.asked, self.sent = [], 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}{_UNDER}/"

    def start(self):
        host = self

        class Watched(Handler):
            def parse_request(self):
                parsed = super().parse_request()
                host.asked.append((self.command, self.path))
                return parsed

            def translate_path(self, path):
                name = urlsplit(path).path.removeprefix(_UNDER).lstrip("/")
                held = host.holds_back_the_rest and build.comes_later(name)
                return str(host.folder / ("missing" if held else name))

            def copyfile(self, source, target):
                data = source.read()
                data = data[: len(data) // 2] if host.cut and host.cut in self.path else data
                host.sent += len(data)
                target.write(data)

        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Watched)
        self.server.handle_error = lambda *_: None  # a browser may hang up
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        if self.server:
            self.server.shutdown()
            self.server.server_close()
        self.server = None


class Phone:
    """`faults` gathers scripts' errors, breaches of the content policy, and requests elsewhere."""

    def __init__(self, playwright, profile, host):
        self.playwright, self.profile, self.host = playwright, profile, host
        self.context, self.faults = None, []
        self.allowed = [f"http://127.0.0.1:{host.port}/", "blob:"]

    def launch(self):
        self.context = context = self.playwright.chromium.launch_persistent_context(
            self.profile,
            executable_path=shutil.which("chromium"),
            args=QUIET,
            reduced_motion="reduce",
            **SIZES["phone"],
        )
        ours = tuple(self.allowed)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: self.faults.append(error.error))
        context.on("console", lambda m: "Security Policy" in m.text and self.faults.append(m.text))
        context.on("request", lambda r: r.url.startswith(ours) or self.faults.append(r.url))

    def tab(self, address=""):
        """A new tab, which may still be loading."""
        if not self.context:
            self.launch()
        page = self.context.new_page()
        page.goto(self.host.url + address)
        return page

    def open(self, address=""):
        return ready(self.tab(address))

    def first_visit(self):
        """The page of a new wizard."""
        page = self.tab()
        page.locator("#begin button").tap()
        return ready(page)

    def go_offline(self, page):
        """Stop the host, once the parts that come later have come."""
        until(page, f"async () => {FETCHED} >= {unasked_files(self.host.folder)}")
        self.host.stop()

    def processes(self):
        session = self.context.browser.new_browser_cdp_session()
        return session.send("SystemInfo.getProcessInfo")["processInfo"]

    def kill(self, processes):
        for process in processes:
            os.kill(process["id"], signal.SIGKILL)
        self.close()

    def close(self):
        if self.context:
            self.context.close()
        self.context = None


def unasked_files(site):
    """How many the service worker keeps by itself."""
    files = [path.relative_to(site) for path in site.rglob("*") if path.is_file()]
    return sum(path.parts[0] not in ("wanted", "service_worker.js") for path in files)


def from_snapshot(page):
    """Whether the game started without the files of the modules that a snapshot holds."""
    (worker,) = (each for each in page.workers if each.url.endswith("game.js"))
    fetched = worker.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    archives = {name.rpartition("/")[2] for name in fetched}
    assert "game.archive" in archives
    return "imports.archive" not in archives


def ready(page):
    page.locator("html[data-ready]").wait_for(state="attached")
    return page


def until(page, condition):
    """Playwright's own `wait_for_function` needs `eval`, which the content policy forbids."""
    for _ in range(2400):
        if page.evaluate(condition):
            return
        page.wait_for_timeout(25)
    raise TimeoutError(condition)
