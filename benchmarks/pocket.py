"""The game inside Chromium, on Linux, after `make site`: `python -m benchmarks.pocket [PART...]`.

Each time is also taken with the whole browser slowed four times.
"""

import argparse
import os
import random
import shutil
import signal
import statistics
import tempfile
import threading
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, Playwright, sync_playwright

from benchmarks.pocket_memory import after_each_move
from benchmarks.screen import NIGHTS, PROSE, write_ten_years
from benchmarks.web import served, tap
from companion import GamePlan, Library
from companion.journal.folder import Folder
from pocket import build
from tests.pocket import playing
from tests.pocket.hosting import Phone, StaticHost, ready

PLAN = GamePlan(3, location="athanasia")
SPEEDS = {"": False, ", slowed four times": True}
RUNNING = 0.004  # seconds for which a slowed browser runs at a time
READING = 6  # seconds for which the player stays, in which the game stores its caches
MOVES = 90  # enough for the browser to fill its heap with old pages, and then collect them
SETTLE = 1.5  # seconds for a browser to finish its own start

# Makes a move as soon as the page lets it, and notes when each page has been painted.
_EAGER = """window.times = [];
document.addEventListener("shown", () => requestAnimationFrame(() => setTimeout(() => {
    document.querySelector("[name=sure]")?.click();
    const head = document.querySelector("[name=head]").value;
    if (head === window.lastHead) return;
    window.lastHead = head;
    if (times.push(performance.now() / 1000) > 1) return;
    for (const editor of document.querySelectorAll("#text")) editor.value = "So it was.";
    document.querySelector("[data-done], [name=answer]:enabled").click();
})))"""
_SPIN = """() => {
    let rounds = 0;
    for (const end = performance.now() + 500; performance.now() < end; ) rounds += 1;
    return rounds;
}"""
# Pyodide with nothing else to do. With no `library`, it has the site's, which is bytecode.
_BOOT = """([site, library]) => new Promise((resolve) => {
    const address = (data) => URL.createObjectURL(new Blob([data], { type: "text/javascript" }));
    const options = library ? { stdLibURL: address(Uint8Array.fromBase64(library)) } : {};
    const script = `const { loadPyodide } = await import("${site}python/pyodide.mjs");
        await loadPyodide(${JSON.stringify(options)});
        postMessage(performance.now() / 1000);`;
    new Worker(address(script), { type: "module" }).onmessage = ({ data }) => resolve(data);
})"""


class Bench(NamedTuple):
    playwright: Playwright
    root: Path
    taps: int
    rounds: int
    kills: int

    def new_game(self, *, after_ten_years: bool = False) -> Path:
        journals = Path(tempfile.mkdtemp(dir=self.root))
        if after_ten_years:
            write_ten_years(Folder(journals))
        Library(journals).new_game(PLAN).begin()
        return journals

    @contextmanager
    def phone(self) -> Iterator[Phone]:
        phone = Phone(self.playwright, Path(tempfile.mkdtemp(dir=self.root)), StaticHost())
        try:
            yield phone
        finally:
            phone.close()
            phone.host.stop()

    @contextmanager
    def phone_with(self, journals: Path) -> Iterator[Phone]:
        """It is offline, and was closed at the latest game's page."""
        with self.phone() as phone:
            page = phone.first_visit()
            page.set_default_timeout(600_000)
            phone.go_offline(page)
            playing.restore(page, Library(journals).backup(self.root, replace=True).path)
            playing.visit(page, f"/g/{Library(journals).latest_id()}")
            time.sleep(READING)
            phone.close()
            yield phone


@contextmanager
def slowed(processes: list[dict[str, int | str]]) -> Iterator[None]:
    """Stop a whole browser for three quarters of the time. Its own throttle reaches no worker."""
    (group,) = (int(each["id"]) for each in processes if each["type"] == "browser")
    assert os.getpgid(group) == group, "the browser leads no group of its own"
    over = threading.Event()

    def hold_back() -> None:
        with suppress(ProcessLookupError):
            went_on = time.perf_counter()
            while not over.wait(RUNNING):
                os.killpg(group, signal.SIGSTOP)
                time.sleep(3 * min(time.perf_counter() - went_on, 0.1))  # as long as it really ran
                went_on = time.perf_counter()
                os.killpg(group, signal.SIGCONT)

    (thread := threading.Thread(target=hold_back)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def play(page: Page, taps: int) -> float:
    """The median time of a tap, in milliseconds."""
    times = []
    for _ in range(taps):
        if page.locator("#text").count():
            page.locator("#text").fill(PROSE)
        controls = (".go-on button", "[name=sure]", "[data-done]", "[name=answer]:enabled")
        control = next(f"{c}:visible" for c in controls if page.locator(f"{c}:visible").count())
        if control.startswith(".go-on"):  # it only uncovers the page
            time.sleep(0.45)
            page.locator(control).first.tap()
        else:
            times.append(tap(page, control))
    return statistics.median(times)


@contextmanager
def new_browser(phone: Phone, slow: bool) -> Iterator[Page]:
    phone.launch()
    page = phone.context.pages[0]
    time.sleep(SETTLE)
    with slowed(phone.processes()) if slow else nullcontext():
        yield page
    phone.close()


def reopen(phone: Phone, slow: bool) -> list[float]:
    """Seconds until the last page is painted, and until the page after a move is."""
    with new_browser(phone, slow) as page:
        page.add_init_script(_EAGER)
        page.goto(phone.host.url)
        ready(page)
        limit = time.monotonic() + 60
        while len(times := page.evaluate("times")) < 2:
            assert time.monotonic() < limit, f"No move was made at: {page.inner_text('main')}"
            time.sleep(0.2)
        return list(times)


def boot(phone: Phone, slow: bool, library: bytes = b"") -> float:
    """Seconds from the start of a worker until Pyodide is ready in it."""
    with new_browser(phone, slow) as page:
        page.goto(f"{phone.host.url}credits.txt")
        return float(page.evaluate(_BOOT, [phone.host.url, b64encode(library).decode()]))


def reopenings(phone: Phone, rounds: int, title: str) -> None:
    published = (build.NPM / "pyodide" / "python_stdlib.zip").read_bytes()
    for speed, slow in SPEEDS.items():
        times = [
            (*reopen(phone, slow), boot(phone, slow, published), boot(phone, slow))
            for _ in range(rounds)
        ]
        shown, answered, *boots = map(statistics.median, zip(*times, strict=True))
        print(f"{title}{speed}: the last page in {shown:.2f} s (target: 1)")
        print(f"  a move answered in {answered:.2f} s (target: 2 times Pyodide's boot)")
        for how, booted in zip(("as published", "as bytecode"), boots, strict=True):
            print(f"  {answered / booted:.1f} times the {booted:.2f} s of Pyodide {how}")


def download(bench: Bench) -> None:
    with bench.phone() as phone:
        phone.host.holds_back_the_rest = True
        playing.begin(phone)
        print(f"Sent before the first prompt: {phone.host.sent / 1e6:.1f} MB (target: 15)")


def start(bench: Bench) -> None:
    with bench.phone_with(bench.new_game()) as phone:
        reopenings(phone, bench.rounds, "Reopening")
        (worker,) = phone.open().workers
        time.sleep(READING)
        worker.evaluate(_SPIN)  # so that it is compiled
        usual = worker.evaluate(_SPIN)
        with slowed(phone.processes()):
            print(f"Slowed, the game's worker is {usual / worker.evaluate(_SPIN):.1f} times slower")


def taps_of(bench: Bench, phone: Phone, journals: Path, title: str) -> None:
    """The same taps of the same game, first served and then inside the browser."""
    browser = bench.playwright.chromium.launch(executable_path=shutil.which("chromium"))
    with served(browser, journals) as site:
        theirs = play(site.page, bench.taps)
    browser.close()
    page = phone.open()
    ours = play(page, bench.taps)
    print(
        f"{title}: {ours:.0f} ms, {ours / theirs:.1f} times "
        f"the {theirs:.0f} ms of `grimoire web` (target: 2)"
    )
    with slowed(phone.processes()):
        print(f"  slowed four times: {play(page, bench.taps // 2):.0f} ms")
    phone.close()


def memory_of(phone: Phone) -> None:
    used = after_each_move(phone, MOVES)
    median, most = statistics.median(used), max(used)
    print(f"Memory over {MOVES} moves: median {median:.0f} MB, at most {most:.0f} (target: 300)")


def taps(bench: Bench) -> None:
    with bench.phone_with(journals := bench.new_game()) as phone:
        memory_of(phone)
        taps_of(bench, phone, journals, "A tap")


def years(bench: Bench) -> None:
    with bench.phone_with(journals := bench.new_game(after_ten_years=True)) as phone:
        memory_of(phone)
        taps_of(bench, phone, journals, f"A tap with {NIGHTS} pages")
        reopenings(phone, bench.rounds, f"Reopening with {NIGHTS} pages")


def send(page: Page, text: str) -> float:
    """Write an entry and press Save. Gives the time of the press."""
    playing.visit(page, f"{playing.game_address(page)}/write").locator("#text").fill(text)
    page.evaluate("document.querySelector('[data-done]').click()")
    return time.perf_counter()


def kills(bench: Bench) -> None:
    """Kill every process of the browser: by turns just after a save, and within a second one."""
    chance, acknowledged, cut = random.Random(1), [], []
    with bench.phone_with(bench.new_game()) as phone:
        for number in range(bench.kills):
            page = phone.open()
            processes = phone.processes()
            acknowledged.append(f"Whole {number}.")
            began = send(page, acknowledged[-1])
            page.wait_for_url(lambda url: not url.endswith("/write"))
            if number % 2:
                taken = time.perf_counter() - began
                cut.append(f"Cut {number}.")
                send(page, cut[-1])
                time.sleep(chance.uniform(0, taken))
            phone.kill(processes)
        written = playing.journal(phone.open())
    lost = sum(text not in written for text in acknowledged)
    doubled = sum(written.count(text) > 1 for text in (*acknowledged, *cut))
    print(f"In {bench.kills} kills: {lost} saved entries lost, and {doubled} doubled (target: 0)")
    print(f"  of {len(cut)} in flight, {sum(text in written for text in cut)} had been stored")


PARTS = {part.__name__: part for part in (download, start, taps, years, kills)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    for name, usual in (("taps", 40), ("rounds", 5), ("kills", 100)):
        parser.add_argument(f"--{name}", type=int, default=usual)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"{', '.join(unknown)} is no part. Choose from {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright:
        os.environ["GRIMOIRE_HOME"] = str(Path(root, "home"))
        bench = Bench(playwright, Path(root), asked.taps, asked.rounds, asked.kills)
        for name in asked.parts or PARTS:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
