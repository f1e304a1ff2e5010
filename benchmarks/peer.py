"""Whole commands beside jrnl's, on the same entries: `python -m benchmarks.peer`.

Our entries are made by playing real games to their ends, four entries a night. jrnl holds the same
texts under the same dates in its default single file, in an environment of its own.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import GRIMOIRE, Cost, cost
from companion.app.play.new_game import NewGame
from companion.app.play.plans import GamePlan
from companion.app.session import Session
from companion.base.settings import Settings
from companion.content.books import catalogue
from companion.journal.folder import Folder

JRNL = "4.6"
ROUNDS = 15
A_NIGHT = 4
WORDS = 150
QUERY = "serpent"
TARGETS = {1_000: (1.0, 1.4, 1.0), 10_000: (0.35, 0.5, 0.5)}


class Years:
    """One player's journals, and the same writing as a jrnl file."""

    def __init__(self, root: Path) -> None:
        self.folder = Folder(root / "journals")
        self.peer = root / "journal.txt"
        self.count = 0
        self._words = " ".join(book.text() for book in catalogue.bundled()).split()
        self._chance = random.Random(1)
        self._game = ""

    @property
    def night(self) -> date:
        return date(2019, 1, 1) + timedelta(self.count // A_NIGHT)

    def entry(self) -> str:
        start = self._chance.randrange(len(self._words) - WORDS)
        return " ".join(self._words[start : start + WORDS])

    def at_a_prompt(self) -> Session:
        """The game, played on until there is something to write."""
        session = self._game and Session.open(self.folder, self._game, Settings(), self.night)
        return self._play_on(session or None)

    def write(self, until: int) -> None:
        with patch("os.fsync"), self.peer.open("a", encoding="utf-8") as peer:
            while self.count < until:
                session = self.at_a_prompt()
                for _ in range(A_NIGHT):
                    session, text = self._play_on(session), self.entry()
                    session.answer(text)
                    peer.write(f"[{self.night} 21:{self.count % A_NIGHT:02}] {text}\n\n")
                    self.count += 1

    def _play_on(self, session: Session | None) -> Session:
        while not (session and session.decision and session.decision.prose):
            if session and session.decision:
                session.answer(session.decision.default or "")
            else:
                beginning = NewGame(self.folder, Settings(), GamePlan(seed=self.count))
                session = beginning.begin(beginning.roll(), self.night)
                self._game = session.journal.id
        return session


def install_jrnl(root: Path, journal: Path) -> list[object]:
    programs = root / "jrnl" / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "pip", "install", f"jrnl=={JRNL}"], check=True, capture_output=True)
    config = f"version: v{JRNL}\njournals:\n  default: {json.dumps(str(journal))}\n"
    (root / "jrnl.yaml").write_text(config + "timeformat: '%Y-%m-%d %H:%M'\n")
    return [programs / "jrnl", "--config-file", root / "jrnl.yaml"]


def compare(years: Years, jrnl: list[object]) -> None:
    def save() -> Cost:
        years.at_a_prompt()
        reply = json.dumps({"answer": years.entry()}) + "\n"
        return cost([*GRIMOIRE, "play", "--json", "--night", years.night], reply)

    commands: dict[str, Callable[[], Cost]] = {
        "add": lambda: cost(jrnl, years.entry()),
        "contains": lambda: cost([*jrnl, "-contains", QUERY]),
        "status": lambda: cost([*GRIMOIRE, "status"]),
        "search": lambda: cost([*GRIMOIRE, "search", QUERY]),
        "save": save,
    }
    rounds = [{name: run() for name, run in commands.items()} for _ in range(ROUNDS + 1)][1:]
    time = {name: statistics.median(each[name].seconds for each in rounds) for name in commands}
    pages, games = len(list(years.folder.path.glob("*.md"))), len(years.folder.ids())
    print(f"{years.count:,} entries on {pages:,} pages, in {games} games")
    pairs = (("status", "add"), ("save", "add"), ("search", "contains"))
    for (ours, theirs), target in zip(pairs, TARGETS[years.count], strict=True):
        peak = max(each[ours].megabytes for each in rounds)
        print(
            f"  {ours:<7}{time[ours]:.3f} s, jrnl {theirs:<9}{time[theirs]:.3f} s: "
            f"{time[ours] / time[theirs]:.2f} (target: {target} or less), "
            f"{peak:.0f} MB (target: under 100)",
            flush=True,
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        years = Years(root)
        jrnl = install_jrnl(root, years.peer)
        os.environ.update(GRIMOIRE_HOME=name, GRIMOIRE_JOURNALS=str(years.folder.path))
        os.environ.update(XDG_CONFIG_HOME=name, XDG_DATA_HOME=name)
        for size in TARGETS:
            years.write(until=size)
            compare(years, jrnl)


if __name__ == "__main__":
    main()
