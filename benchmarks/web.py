"""From a tap to the next decision painted, in Chromium: `python -m benchmarks.web [TAPS]`.

Whole games, located and classic, are played by touch at 390x844, with every save flushed to the
disk. The clock runs from the tap's own time to the end of the first frame that shows the new page.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measure import GRIMOIRE
from benchmarks.screen import NIGHTS, PROSE, write_ten_years
from companion import GamePlan, Library, Session
from companion.journal.folder import Folder

TAPS = int(sys.argv[1]) if __name__ == "__main__" and sys.argv[1:] else 150
BETWEEN = 0.45  # seconds; sooner, a tap on the same spot is taken for a double tap
EXPORT_EVERY = 8  # taps

_CLOCK = """() => { window.painted = new Promise((resolve) => {
    let tapped;
    addEventListener("click", (event) => { tapped = event.timeStamp }, { once: true });
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - tapped)));
    }).observe(document.getElementById("page"), { childList: true });
})}"""


@dataclass
class Served:
    page: Page
    origin: str
    pid: int
    first_page: float  # seconds from the command

    def megabytes(self) -> float:
        """The server's peak, where the system tells it."""
        status = Path(f"/proc/{self.pid}/status")
        found = re.search(r"VmHWM:\s*(\d+)", status.read_text() if status.exists() else "")
        return int(found[1]) * 1024 / 1e6 if found else float("nan")


@contextmanager
def served(browser: Browser, journals: Path) -> Iterator[Served]:
    context = browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True)
    context.set_default_timeout(120_000)
    page, began = context.new_page(), time.perf_counter()
    command = [*GRIMOIRE, "web", "--no-browser", "--json", "--port", "0", "--journals", journals]
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            url = json.loads(server.stdout.readline())["url"]
            page.goto(url, wait_until="domcontentloaded")  # styles and scripts, but not pictures
            yield Served(page, url.partition("/?")[0], server.pid, time.perf_counter() - began)
        finally:
            context.close()
            server.terminate()


def tap(page: Page, control: str) -> float:
    time.sleep(BETWEEN)
    page.evaluate(_CLOCK)
    page.locator(control).first.tap()
    return float(page.evaluate("window.painted"))


def move(page: Page, session: Session) -> float:
    decision = session.decision
    assert decision is not None
    if decision.prose:
        page.locator("#text").fill(PROSE)
    typed = decision.kind == "text"
    taken = tap(page, "[data-done]" if typed else f"[name=answer][value='{decision.default}']")
    if page.locator("[name=sure]").count():
        taken = tap(page, "[name=sure]")
    head = session.head
    session.refresh()
    if session.head == head:
        raise SystemExit(f"No move was made at {decision.id}.")
    return taken


def play(site: Served, library: Library, *, exporting: bool = False) -> tuple[float, float]:
    """The median and the 95th percentile."""
    times: list[float] = []
    for seed in count(1):
        session = library.new_game(GamePlan(seed, location="athanasia" * (seed % 2))).begin()
        site.page.goto(game := f"{site.origin}/g/{quote(session.id)}")
        while session.decision:
            if exporting and len(times) % EXPORT_EVERY == 1:
                book = site.page.request.post(
                    f"{game}/book", form={"format": "pdf"}, headers={"Origin": site.origin}
                )
                assert book.ok, book.status
            times.append(move(site.page, session))
            if len(times) == TAPS // (1 + 2 * exporting):
                return statistics.median(times), statistics.quantiles(times, n=20)[-1]
    raise AssertionError


def main() -> None:
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright:
        os.environ["GRIMOIRE_HOME"] = str(Path(root, "home"))
        new, old = Path(root, "new"), Path(root, "old")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with served(browser, new) as site:
            print(f"Command to first page, the first time: {site.first_page:.2f} s (target: 2)")
            median, slow = play(site, Library(new))
            print(f"Tap to next decision, {TAPS} taps: median {median:.0f} ms (target: 60)")
            print(f"  95th percentile {slow:.0f} ms (target: 150)")
            print(f"  The server's memory: {site.megabytes():.0f} MB (target: under 150)")
            usual, worst = play(site, Library(new), exporting=True)
            print(f"While PDFs are made: median {usual:.0f} ms, 95th percentile {worst:.0f} ms")
        write_ten_years(Folder(old))
        with served(browser, old) as site:
            print(f"With {NIGHTS} pages in the folder: first page {site.first_page:.2f} s")
            later, slower = play(site, Library(old))
            print(f"  median {later:.0f} ms, {later / median:.2f} times (target: 1.3)")
            print(f"  95th percentile {slower:.0f} ms, {slower / slow:.2f} times (target: 1.3)")
            print(f"  The server's memory: {site.megabytes():.0f} MB")


if __name__ == "__main__":
    main()
