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
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

KILLS = 200
COMMAND = [sys.executable, "-m", "companion"]
FAULTS = {
    "lost": "acknowledged entries lost",
    "doubled": "entries written twice",
    "wrong": "games resumed wrongly",
}
MOMENTS = {
    "unread": "before the answer was a draft",
    "offered": "before the log: draft offered back",
    "finished": "after the log: save finished",
    "later": "after the save",
}


class Rounds:
    """One player's games in one folder."""

    def __init__(self, place: Path, seed: int) -> None:
        self.chance, self.place = random.Random(seed), place
        homes = {"GRIMOIRE_HOME": place / "home", "GRIMOIRE_JOURNALS": place / "journals"}
        self.env = os.environ | {name: str(path) for name, path in homes.items()}
        self.tally: Counter[str] = Counter()
        self.acknowledged: list[str] = []
        self.shown: dict[str, Any] | None = None
        self.flying = ""  # prose that is sent and not acknowledged
        self.aimed = False  # a kill is under way, or has just come
        self.begun = False  # it left a save begun
        self.window = 0.03  # seconds from sending an entry in which the kill falls

    def command(self, *words: str) -> bytes:
        """Run a command to its end."""
        done = subprocess.run([*COMMAND, *words], env=self.env, input=b"", capture_output=True)
        assert done.stdout, done.stderr
        return done.stdout

    def round(self) -> None:
        """Start, play and kill. A game that ends first is followed by a new one."""
        if not (self.shown and self.shown["decision"]):
            self.command("new", "--quick", "--seed", str(self.chance.randrange(10**6)))
            self.shown, self.aimed = None, False
        after_a_kill = self.aimed
        play, pipe = [*COMMAND, "play", "--json"], subprocess.PIPE
        child = subprocess.Popen(play, env=self.env, stdin=pipe, stdout=pipe, stderr=pipe)
        timer = threading.Timer(self.chance.uniform(0, self.window), child.kill)
        assert child.stdin and child.stdout
        self.converse(child.stdout, child.stdin, timer)
        timer.cancel()
        complaints = child.communicate()[1].splitlines()
        # A kill can fall inside one write. The game then says so once, and must lose nothing.
        torn = after_a_kill and len(complaints) == 1 and b"is cut short." in complaints[0]
        assert torn or not complaints, complaints
        self.tally["torn"] += torn
        self.aimed = child.returncode != 0
        self.tally["kills"] += self.aimed
        self.begun = any(self.place.glob("home/data/drafts/*/*.saving"))

    def converse(self, lines: IO[bytes], answers: IO[bytes], timer: threading.Timer) -> None:
        """Answer until the program dies or the game ends."""
        written = 0
        for line in lines:
            if not line.endswith(b"\n") or not (answer := self.reply(json.loads(line))):
                return
            written += bool(self.flying)
            # The first save of a process spends its time on imports, so the second is aimed at.
            if self.flying and written == 2:
                timer.start()
            with suppress(OSError):
                while answer:
                    answer = answer[os.write(answers.fileno(), answer) :]

    def reply(self, shown: dict[str, Any]) -> bytes:
        """Take note of a line, and answer it."""
        last, self.shown, decision = self.shown, shown, shown["decision"]
        stayed = bool(last and last["head"] == shown["head"])
        same_card = not (last and stayed) or last["table"] == shown["table"]
        self.tally["wrong"] += bool(shown["error"]) or not same_card
        if self.flying and not stayed:
            self.acknowledged.append(self.flying)
        if self.aimed:
            self.place_the_kill(stayed, decision)
        self.flying = ""
        if not decision:
            return b""
        if decision["id"] == "entry":
            self.tally["sent"] += 1
            words = "луна and ink " * self.chance.choice((1, 50, 2000))
            self.flying = decision["draft"] or f"Entry {self.tally['sent']}: {words}and no more."
        return json.dumps({"answer": self.flying or decision["default"]}).encode() + b"\n"

    def place_the_kill(self, stayed: bool, decision: dict[str, Any]) -> None:
        """Note where it fell, and keep the next ones around the save, however busy the machine."""
        if self.flying and stayed:
            moment = "offered" if decision["draft"] == self.flying else "unread"
            self.tally["wrong"] += self.begun and moment == "unread"
        else:
            moment = "finished" if self.flying and self.begun else "later"
        self.tally[moment] += 1
        self.window *= {"unread": 1.15, "offered": 1.1, "finished": 1, "later": 0.8}[moment]
        self.aimed = False

    def count(self) -> Counter[str]:
        """Open the game once more, and look for each entry in the pages' own bytes."""
        self.reply(json.loads(self.command("play", "--json")))
        pages = b"".join(page.read_bytes() for page in self.place.glob("journals/*.md"))
        times = [pages.count(f"\n{prose}\n".encode()) for prose in self.acknowledged]
        self.tally.update(entries=len(times), lost=times.count(0))
        self.tally["doubled"] = sum(each > 1 for each in times)
        self.tally["wrong"] += not json.loads(self.command("check", "--json"))["ok"]
        return self.tally


def run(place: Path, kills: int, seed: int) -> Counter[str]:
    """Kill the program this many times, with its home and journals in this place."""
    rounds = Rounds(place, seed)
    while rounds.tally["kills"] < kills:
        rounds.round()
    return rounds.count()


def main() -> None:
    """Print the counts, and fail if anything was lost."""
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as place, ThreadPoolExecutor() as pool:
        halves = pool.map(lambda seed: run(Path(place, str(seed)), KILLS // 2, seed), (1, 2))
        tally = sum(halves, Counter[str]())
    print(f"{tally['kills']} kills, {tally['entries']} entries, {time.monotonic() - began:.0f} s")
    for fault, words in FAULTS.items():
        print(f"  {words:<40}{tally[fault]:4}   target 0")
    print("The kills fell")
    for moment, words in MOMENTS.items():
        print(f"  {words:<40}{tally[moment]:4}")
    print(f"{tally['torn']} of them cut a line of the log short")
    sys.exit(any(tally[fault] for fault in FAULTS))


if __name__ == "__main__":
    main()
