"""The game inside Chromium: `python -m benchmarks.pocket [TAPS [KILLS [PART...]]]`, on Linux.

It needs `make site`. The parts are start, taps, years and kills.
"""

import os
import random
import re
import shutil
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from playwright.sync_api import Page, Playwright, sync_playwright

from benchmarks.screen import NIGHTS, PROSE, write_ten_years
from benchmarks.web import served, tap
from companion import GamePlan, Library
from companion.journal.folder import Folder
from tests.pocket import playing
from tests.pocket.hosting import Phone, StaticHost, ready

TAPS = int(sys.argv[1]) if sys.argv[1:] else 40
KILLS = int(sys.argv[2]) if sys.argv[2:] else 100
PARTS = sys.argv[3:] or ("start", "taps", "years", "kills")
ROUNDS = 3
PLAN = GamePlan(3, location="athanasia")

# Makes a move as soon as the page lets it, and notes the times.
_EAGER = """addEventListener("DOMContentLoaded", () => {
    window.times = [];
    document.addEventListener("shown", () => {
        times.push(performance.now());
        if (times.length > 1) return;
        for (const editor of document.querySelectorAll("#text")) editor.value = "So it was.";
        document.querySelector("[data-done], [name=answer]:enabled").click();
    });
})"""
_BOOTED = "performance.getEntriesByName('python')[0].startTime / 1000"


@contextmanager
def slowed(phone: Phone) -> Iterator[None]:
    """Stop the pages' processes for three quarters of the time. Chromium slows no worker."""
    ids = [each["id"] for each in phone.processes() if each["type"] == "renderer"]
    over = threading.Event()

    def hold_back() -> None:
        while not over.is_set():
            for sent, seconds in ((signal.SIGSTOP, 0.015), (signal.SIGCONT, 0.005)):
                for id in ids:
                    with suppress(ProcessLookupError):
                        os.kill(id, sent)
                time.sleep(seconds)

    (thread := threading.Thread(target=hold_back)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def megabytes(phone: Phone) -> float:
    """The proportional share of the largest page process, which holds the workers too."""
    ids = [each["id"] for each in phone.processes() if each["type"] == "renderer"]
    told = (Path(f"/proc/{id}/smaps_rollup").read_text() for id in ids)
    return max(int(re.findall(r"Pss:\s+(\d+)", each)[0]) for each in told) * 1024 / 1e6


def play(page: Page) -> float:
    """The median time of a tap, in milliseconds."""
    times = []
    while len(times) < TAPS and page.locator("[data-decision]").count():
        if page.locator("#text").count():
            page.locator("#text").fill(PROSE)
        done = "[data-done]:visible"
        times.append(tap(page, done if page.locator(done).count() else "[name=answer]:enabled"))
    return statistics.median(times)


@contextmanager
def with_journals(playwright: Playwright, journals: Path) -> Iterator[tuple[Phone, Page]]:
    with tempfile.TemporaryDirectory() as profile:
        phone = Phone(playwright, Path(profile), StaticHost())
        page = phone.first_visit()
        page.set_default_timeout(600_000)
        phone.go_offline(page)
        playing.restore(page, Library(journals).backup(Path(profile)).path)
        playing.visit(page, f"/g/{Library(journals).latest_id()}")
        phone.close()
        yield phone, phone.open()
        phone.close()


def reopening(phone: Phone, slow: bool) -> None:
    rounds = []
    for _ in range(ROUNDS):
        phone.close()
        page = phone.tab("icon-180.png")  # so that the page's process is there to be slowed
        page.add_init_script(_EAGER)
        with slowed(phone) if slow else nullcontext():
            page.goto(phone.host.url)
            ready(page)
            while len(times := page.evaluate("times")) < 2:
                time.sleep(0.1)
        rounds.append((times[0] / 1000, times[1] / 1000, page.workers[0].evaluate(_BOOTED)))
    shown, answered, boot = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Reopening{', slowed four times' * slow}: the last page in {shown:.2f} s (target: 1); "
        f"a move answered in {answered:.1f} s, {answered / boot:.1f} times "
        f"Pyodide's boot of {boot:.1f} s (target: 2)",
        flush=True,
    )


def first_visit(playwright: Playwright, profile: Path) -> None:
    phone = Phone(playwright, profile, StaticHost())
    phone.tab().locator("#begin button").wait_for()
    print(f"Sent before the first prompt: {phone.host.sent / 1e6:.1f} MB (target: 15)")
    phone.close()
    phone.host.stop()


def kills(phone: Phone, page: Page) -> None:
    """Write one entry whole, send another, and kill every process of the browser meanwhile."""
    chance, acknowledged, sent = random.Random(1), [], []
    for number in range(KILLS):
        processes = phone.processes()
        playing.write_freely(page, f"Whole {number}.")
        acknowledged.append(f"Whole {number}.")
        playing.visit(page, f"{playing.game_address(page)}/write")
        page.locator("#text").fill(f"Cut {number}.")
        sent.append(f"Cut {number}.")
        page.evaluate("document.querySelector('[data-done]').click()")
        time.sleep(chance.uniform(0, 0.15))
        phone.kill(processes)
        page = phone.open()
    written = playing.journal(page)
    wrong = sum(written.count(each) != 1 for each in acknowledged)
    doubled = sum(written.count(each) > 1 for each in sent)
    arrived = sum(each in written for each in sent)
    print(f"In {KILLS} kills, lost or doubled: {wrong + doubled} (target: 0)")
    print(f"  Of the entries in flight, {arrived} had been stored")


def main() -> None:
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright:
        os.environ["GRIMOIRE_HOME"] = str(Path(root, "home"))
        new, old, twin = Path(root, "new"), Path(root, "old"), Path(root, "twin")
        for journals in (new, twin):
            Library(journals).new_game(PLAN).begin()
        if "start" in PARTS:
            first_visit(playwright, Path(root, "profile"))
            with with_journals(playwright, new) as (phone, _):
                for slow in (False, True):
                    reopening(phone, slow)
        if "taps" in PARTS:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            with served(browser, twin) as site:
                print(f"A tap with `grimoire web`: {(theirs := play(site.page)):.0f} ms")
            browser.close()
            with with_journals(playwright, new) as (phone, page):
                print(
                    f"A tap: {(ours := play(page)):.0f} ms, {ours / theirs:.1f} times (target: 2)"
                )
                print(f"Memory in play: {megabytes(phone):.0f} MB (target: 300)")
                with slowed(phone):
                    print(f"A tap, slowed four times: {play(page):.0f} ms", flush=True)
        if "years" in PARTS:
            write_ten_years(Folder(old))
            Library(old).new_game(PLAN).begin()
            with with_journals(playwright, old) as (phone, page):
                print(f"A tap with {NIGHTS} pages: {play(page):.0f} ms; {megabytes(phone):.0f} MB")
        if "kills" in PARTS:
            with with_journals(playwright, new) as (phone, page):
                kills(phone, page)


if __name__ == "__main__":
    main()
