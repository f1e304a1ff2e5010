"""Kill the real program while it plays, and count what is lost.

Each round starts `grimoire play --json`, answers as fast as it will go, and kills it at a random
moment. An entry is acknowledged once the line that follows its answer has been printed.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from companion.journal.check import survey
from companion.journal.folder import Folder

KILLS = 200
COMMAND = [sys.executable, "-m", "companion"]


@dataclass
class Tally:
    """What came of the kills."""

    kills: int = 0
    acknowledged: int = 0
    lost: int = 0
    doubled: int = 0
    wrong: int = 0  # a game that resumed with an error, or on another table than it had shown
    finished: int = 0  # the kill fell between the log and its note
    offered: int = 0  # the kill fell between the draft and the log
    unseen: int = 0  # the kill came before the answer in flight was even a draft


class Rounds:
    """One player's games in one folder."""

    def __init__(self, place: Path, seed: int) -> None:
        self.chance, self.tally, self.folder = random.Random(seed), Tally(), place / "journals"
        self.env = os.environ | {
            "GRIMOIRE_HOME": str(place / "home"),
            "GRIMOIRE_JOURNALS": str(self.folder),
        }
        self.drafts = place / "home" / "data" / "drafts"
        self.acknowledged: list[str] = []
        self.sent = 0
        self.flying = ""  # prose that is sent and not acknowledged
        self.shown: dict[str, Any] | None = None

    def round(self) -> None:
        """Start, play and kill. A game that ends first is followed by a new one."""
        if not (self.shown and self.shown["decision"]):
            seed = str(self.chance.randrange(10**6))
            new = [*COMMAND, "new", "--quick", "--seed", seed]
            subprocess.run(new, env=self.env, check=True, stdout=subprocess.DEVNULL)
            self.shown = None
        pipe = subprocess.PIPE
        play = [*COMMAND, "play", "--json"]
        child = subprocess.Popen(play, env=self.env, stdin=pipe, stdout=pipe, bufsize=0)
        assert child.stdin and child.stdout
        timer, written = threading.Timer(self.chance.uniform(0, 0.03), child.kill), 0
        with child, suppress(OSError), open(child.stdout.fileno(), "rb", closefd=False) as lines:
            for number, line in enumerate(lines):
                if not line.endswith(b"\n") or not (answer := self.reply(json.loads(line), number)):
                    break
                written += bool(self.flying)
                # The first save of a process spends its time on imports, so the second is aimed at.
                if self.flying and written == 2:
                    timer.start()
                child.stdin.write(answer)
        timer.cancel()
        self.tally.kills += child.returncode != 0 and written >= 2
        assert child.returncode == 0 or written >= 2, "the program failed by itself"
        if list(self.drafts.glob("*/*.saving")):
            self.tally.finished += any(f.kind == "unfinished" for f in self.findings())

    def reply(self, shown: dict[str, Any], number: int) -> bytes:
        """Take note of a line, and answer it."""
        last, self.shown, decision = self.shown, shown, shown["decision"]
        stayed = bool(last and last["head"] == shown["head"])
        self.tally.wrong += bool(
            shown["error"] or (last and stayed and last["table"] != shown["table"])
        )
        if self.flying and not stayed:
            self.acknowledged.append(self.flying)  # or it was saved, and the kill came after
        elif self.flying:
            offered = decision["draft"] == self.flying
            self.tally.offered += offered
            self.tally.unseen += not offered
        self.flying = ""
        if not decision:
            return b""
        if "draft" in decision and decision["id"] == "entry":
            self.sent += 1
            words = "луна and ink " * self.chance.choice((1, 50, 2000))
            self.flying = decision["draft"] or f"Entry {self.sent}. {words}The end of {self.sent}."
        return json.dumps({"answer": self.flying or decision["default"]}).encode() + b"\n"

    def findings(self) -> list[Any]:
        """What `check` finds, in the home of these rounds."""
        usual = os.environ.copy()
        os.environ.update(self.env)
        try:
            return survey(Folder(self.folder))
        finally:
            os.environ.clear()
            os.environ.update(usual)

    def count(self) -> Tally:
        """Open the game once more, and look for each entry in the pages' own bytes."""
        play = [*COMMAND, "play", "--json"]
        done = subprocess.run(play, env=self.env, input=b"", capture_output=True, check=True)
        self.reply(json.loads(done.stdout), 0)
        pages = b"".join(page.read_bytes() for page in self.folder.glob("*.md"))
        times = [pages.count(prose.encode()) for prose in self.acknowledged]
        self.tally.acknowledged, self.tally.lost = len(times), times.count(0)
        self.tally.doubled = sum(each > 1 for each in times)
        self.tally.wrong += sum(finding.kind != "waiting" for finding in self.findings())
        return self.tally


def run(place: Path, kills: int, seed: int = 0) -> Tally:
    """Kill the program this many times, with its home and journals in this place."""
    rounds = Rounds(place, seed)
    while rounds.tally.kills < kills:
        rounds.round()
    return rounds.count()


def main() -> None:
    """Print the counts, and fail if anything was lost."""
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as place:
        tally = run(Path(place), KILLS)
    print(f"{tally.kills} kills, {tally.acknowledged} entries, {time.monotonic() - began:.0f} s")
    print(f"acknowledged entries lost   {tally.lost:4}   target 0")
    print(f"entries written twice       {tally.doubled:4}   target 0")
    print(f"games resumed wrongly       {tally.wrong:4}   target 0")
    print(f"saves finished on restart   {tally.finished:4}")
    print(f"drafts offered back         {tally.offered:4}")
    print(f"answers killed before read  {tally.unseen:4}")
    sys.exit(bool(tally.lost or tally.doubled or tally.wrong))


if __name__ == "__main__":
    main()
