"""The pocket game's memory, in a Chromium that Playwright does not drive.

Playwright has the browser record the network, so the page's process keeps a copy of each download.
"""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import websocket

from benchmarks.screen import PROSE
from benchmarks.web import BETWEEN
from tests.pocket.hosting import Phone
from tests.web.conftest import QUIET

_SCREEN = {"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": True}
_MOVE = """new Promise((resolve) => {
    document.querySelector(".go-on button")?.click();
    for (const editor of document.querySelectorAll("#text")) editor.value = %s;
    document.addEventListener("shown", () => resolve(true), { once: true });
    setTimeout(resolve, 30000, false);
    const controls = ["[name=sure]", "[data-done]", "[name=answer]:enabled"];
    controls.map((each) => document.querySelector(each)).find(Boolean).click();
})"""


class DevTools:
    """A connection to a browser or a page, which turns on no recording."""

    def __init__(self, address: str) -> None:
        self._socket = websocket.create_connection(address, suppress_origin=True)

    def send(self, method: str, **params: object) -> Any:
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(self._socket.recv())["result"]

    def evaluate(self, script: str) -> Any:
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True)
        return reply["result"].get("value")

    def close(self) -> None:
        self._socket.close()


@contextmanager
def _bare_chromium(profile: Path) -> Iterator[tuple[DevTools, DevTools]]:
    """The browser, and its one page."""
    command = [str(shutil.which("chromium")), "--headless", "--no-sandbox", *QUIET]
    command += ["--remote-debugging-port=0", f"--user-data-dir={profile}", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as chromium:
        try:
            assert chromium.stderr is not None
            address = next(line.split()[-1] for line in chromium.stderr if "ws://" in line)
            with closing(DevTools(address)) as browser:
                target = browser.send("Target.createTarget", url="about:blank")["targetId"]
                with closing(DevTools(f"{address.partition('/browser')[0]}/page/{target}")) as page:
                    yield browser, page
        finally:
            chromium.terminate()


def _megabytes(browser: DevTools) -> float:
    """The proportional share of the largest page process, which holds the workers too."""
    processes = browser.send("SystemInfo.getProcessInfo")["processInfo"]
    ids = [each["id"] for each in processes if each["type"] == "renderer"]
    told = (Path(f"/proc/{id}/smaps_rollup").read_text() for id in ids)
    return max(int(re.findall(r"Pss:\s+(\d+)", each)[0]) for each in told) * 1024 / 1e6


def after_each_move(phone: Phone, moves: int) -> list[float]:
    """Megabytes, on a copy of a phone that was closed at a game's page."""
    profile = Path(shutil.copytree(phone.profile, f"{phone.profile}-copy", symlinks=True))
    with _bare_chromium(profile) as (browser, page):
        page.send("Emulation.setDeviceMetricsOverride", **_SCREEN)
        page.send("Page.navigate", url=phone.host.url)
        while not page.evaluate("document.documentElement.hasAttribute('data-ready')"):
            time.sleep(0.2)
        found = []
        for _ in range(moves):
            time.sleep(BETWEEN)
            assert page.evaluate(_MOVE % json.dumps(PROSE)), "a move had no answer"
            found.append(_megabytes(browser))
        return found
