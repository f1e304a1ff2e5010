"""What grows with the journal, and what is refused: `python -m benchmarks.growth [ENTRIES]`."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import GRIMOIRE, Cost, cost
from benchmarks.peer import QUERY, Years, install_jrnl
from companion import GamePlan, Library, Session
from companion.base.prose import Prose
from companion.rules import games
from companion.rules.grimoire.state import State

ROUNDS = 5
TURNS = (50, 500)
AROUND = 20  # turns timed on each side of those
FLOODS = {"write": "y\\n", "play --plain": "hello\\n", "play --json": "a"}


def first_index(root: Path, entries: int) -> None:
    years = Years(root)
    jrnl = install_jrnl(root, years.peer)
    years.write(until=entries)

    def cold(*arguments: str) -> Cost:
        shutil.rmtree(root / "cache")
        (root / "cache").mkdir()
        return cost([*GRIMOIRE, *arguments])

    books = (root / "cache").rename(root / "books")
    (root / "cache").mkdir()
    rounds = [
        (cost([*jrnl, "-contains", QUERY]), cold("search", QUERY), cold("check"))
        for _ in range(ROUNDS)
    ]
    shutil.copytree(books, root / "cache", dirs_exist_ok=True)
    theirs, search, check = (
        statistics.median(each.seconds for each in costs) for costs in zip(*rounds, strict=True)
    )
    print(
        f"{years.count:,} entries: first search {search:.2f} s, jrnl's search {theirs:.2f} s: "
        f"{search / theirs:.1f} (target: 4 or less); first check {check:.2f} s",
        flush=True,
    )


def turn_costs(root: Path, location: str, secrets: bool) -> list[float]:
    """The processor time of a turn in one long game, at four entries a night."""
    years, night, spent, written = Years(root), date(2020, 1, 1), {}, 0
    folder = root / f"{location}-{secrets}"
    plan = GamePlan(seed=1, location=location)
    session = Library(folder, night=night).new_game(plan).begin()
    while (turn := session.state.turn) < TURNS[-1] + AROUND:
        _keep_alive(session)
        session._night = night + timedelta(written // 4)
        text = years.entry().replace("%%", "")
        text += f" %%{years.entry()[:80]}%%" * (secrets and written % 5 == 0)
        began = time.process_time()
        decision = session.snapshot().decision
        quiet = (o.id for o in decision.options if o.enabled and o.id == "consort")
        session.answer(text if decision.prose else next(quiet, decision.default or ""))
        spent[turn] = spent.get(turn, 0) + time.process_time() - began
        written += decision.prose
    return [statistics.median(spent[n] for n in range(t - AROUND, t + AROUND)) for t in TURNS]


def _keep_alive(session: Session) -> None:
    """No real game lasts 500 turns, so this one's harm is wiped before each."""
    state = session.state
    if isinstance(state, State) and games.pending(state).id == "action":
        session._set_state(replace(state, wounds=0, corruption=0, omens=0, coin=3))


def refusals(root: Path) -> None:
    session = Years(root / "floods").at_a_prompt()
    for command, unit in FLOODS.items():
        flood = f"import os\nblock = b'{unit}' * 65536\nwhile True: os.write(1, block)"
        with subprocess.Popen([sys.executable, "-c", flood], stdout=-1, stderr=-3) as source:
            arguments = [*GRIMOIRE, *command.split(), "--journals", session.journals]
            seconds, megabytes = cost(arguments, source.stdout, status=1)
        print(
            f"Endless input to {command}: {seconds:.2f} s, {megabytes:.0f} MB "
            "(target: under 1 s and 200 MB)"
        )


def hard_prose() -> None:
    """Marks that are opened and never closed can make a parser quadratic."""

    def seconds(unit: str, length: int) -> float:
        began = time.process_time()
        _ = Prose(unit * (length // len(unit))).story
        return time.process_time() - began

    units = ("> # a\nb\n", "> ```\nb\n", "*a ", "[", "[a](", "~~a ", "`a ``")
    short, long = (sum(seconds(unit, length) for unit in units) for length in (10_000, 40_000))
    print(f"Reading four times as many open marks: {long / short:.1f} times as long (target: 4)")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        os.environ.update(GRIMOIRE_HOME=name, GRIMOIRE_JOURNALS=str(root / "journals"))
        os.environ.update(XDG_CONFIG_HOME=name, XDG_DATA_HOME=name)
        refusals(root)
        hard_prose()
        for location in ("classic", "athanasia"):
            for secrets in (False, True):
                with patch("os.fsync"):
                    early, late = turn_costs(root, location, secrets)
                print(
                    f"A turn of {location}{', with private text' * secrets}: {early * 1000:.1f} ms "
                    f"at {TURNS[0]}, {late * 1000:.1f} ms at {TURNS[1]}: {late / early:.1f} "
                    "(target: flat)",
                    flush=True,
                )
        first_index(root, int(sys.argv[1]) if sys.argv[1:] else 10_000)


if __name__ == "__main__":
    main()
