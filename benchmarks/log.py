"""What a move adds to the log, with little lore and with much: `python -m benchmarks.log`."""

import os
import statistics
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from companion import GamePlan, Library, LoreChange

GAMES = (("farness", 1), ("athanasia", 2), ("erstwhile", 3))


def measure(folder: Path, location: str, seed: int, lore: int) -> tuple[float, float]:
    """The bytes that a move adds in a whole game of defaults, and the seconds to open it then."""
    library = Library(folder)
    session = library.new_game(GamePlan(seed, "gentle", location=location)).begin()
    for number in range(lore):
        session.change_lore(LoreChange("add", f"Gull {number}", "thing"))
    (log,) = folder.glob("games/*/*.jsonl")
    before, moves = log.stat().st_size, 0
    while decision := session.decision:
        unnamed = decision.id == "lore.name"
        session.answer("Wind." if decision.prose else "" if unnamed else decision.default or "")
        moves += 1
    began = time.process_time()
    library.open()
    return (log.stat().st_size - before) / moves, time.process_time() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as home, patch("os.fsync"):
        os.environ["GRIMOIRE_HOME"] = home
        for lore in (10, 490):
            found = [measure(Path(home, f"{game[0]}-{lore}"), *game, lore) for game in GAMES]
            sizes, seconds = zip(*found, strict=True)
            print(
                f"With {lore} pieces of lore a move adds {statistics.mean(sizes):,.0f} bytes "
                f"(at most {max(sizes):,.0f} in one game; target: 1,500 or less), and the "
                f"finished game opens in {max(seconds) * 1000:.0f} ms",
                flush=True,
            )


if __name__ == "__main__":
    main()
