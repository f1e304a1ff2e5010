"""From a key to the next decision on the screen: `python -m benchmarks.screen`.

Whole games are played in the full-screen app at 160x50, with every save flushed to the disk. The
clock runs from the key to the last byte that the app writes to the terminal for it.
"""

import asyncio
import multiprocessing
import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

from textual import events
from textual.drivers.headless_driver import HeadlessDriver
from textual.pilot import Pilot

from companion import Library
from companion.__main__ import tune_garbage_collector
from companion.app.play.new_game import NewGame
from companion.app.play.plans import GamePlan
from companion.app.session import Session
from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.ui.screen.app import ScreenApp

KEYS = 300
NIGHTS, NIGHTS_A_GAME = 3650, 73
TARGET, GROWTH = 100, 1.5  # milliseconds, and times
QUIET = 0.04  # seconds without output, after which the screen is taken to be drawn
PROSE = "The candle guttered twice before I found the page, and then I wished that I had not. " * 9


class Recording(HeadlessDriver):
    """A terminal that only notes when it was last written to."""

    written = 0.0

    @property
    def is_headless(self) -> bool:
        return False

    def write(self, data: str) -> None:
        Recording.written = time.perf_counter()


def begin(folder: Folder, seed: int, night: date | None = None) -> Session:
    beginning = NewGame(folder, Settings(), GamePlan(seed))
    return beginning.begin(beginning.roll(), night)


def write_ten_years(folder: Folder) -> None:
    with patch("os.fsync"):
        for night in range(NIGHTS):
            day = date(2016, 1, 1) + timedelta(night)
            if night % NIGHTS_A_GAME == 0:
                journal = begin(folder, 1000 + night, day).journal
            Session(folder, journal, Settings(), day).write(PROSE)


async def drawn(app: ScreenApp, event: events.Event) -> float:
    """Milliseconds until the screen has been drawn for an event."""
    app.main_screen.key_guard.disarm()
    began = time.perf_counter()
    app.post_message(event)
    while Recording.written < began or time.perf_counter() - Recording.written < QUIET:
        if time.perf_counter() - began > 20:
            raise SystemExit(f"Nothing was drawn for {event}.")
        await asyncio.sleep(QUIET / 2)
    return (Recording.written - began) * 1000


def play(folder: Folder, seed: int, times: list[float]) -> None:
    session = begin(folder, seed)
    app = ScreenApp(Library(folder.path, settings=Settings()), session)
    app.driver_class = Recording

    async def player(pilot: Pilot[object]) -> None:
        await pilot.pause(0.2)
        await app.workers.wait_for_complete()  # what is read ahead while a person reads the screen
        app.animation_level = "none"
        key = "enter"
        while (decision := session.decision) and len(times) < KEYS:
            if decision.prose and len(app.main_screen.panels) == 1:
                await drawn(app, events.Paste(PROSE))
                key = "ctrl+s"
            head, panels = session.head, len(app.main_screen.panels)
            taken = await drawn(app, events.Key(key, None))
            if session.head != head:
                times.append(taken)
            key = "y" if session.head == head and len(app.main_screen.panels) > panels else "enter"
        app.exit()

    app.run(size=(160, 50), auto_pilot=player)
    if app.failure:
        raise app.failure


def measure(path: Path) -> tuple[float, float]:
    tune_garbage_collector()
    times: list[float] = []
    seed = 0
    while len(times) < KEYS:
        play(Folder(path), seed := seed + 1, times)
    return statistics.median(times), statistics.quantiles(times, n=100, method="inclusive")[-1]


def afresh(path: Path) -> tuple[float, float]:
    """In a process of its own, so that the second measurement finds nothing already drawn."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, path).result()


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        os.environ["GRIMOIRE_HOME"] = str(Path(root, "home"))
        median, worst = afresh(Path(root, "empty"))
        print(f"Key to next decision, {KEYS} keys: median {median:.0f} ms")
        print(f"  99th percentile {worst:.0f} ms (target: under {TARGET} ms)")
        old = Folder(Path(root, "old"))
        write_ten_years(old)
        median, later = afresh(old.path)
        print(f"With {NIGHTS} pages in the folder: median {median:.0f} ms")
        print(f"  99th percentile {later:.0f} ms, {later / worst:.2f} times (target: {GROWTH})")


if __name__ == "__main__":
    main()
