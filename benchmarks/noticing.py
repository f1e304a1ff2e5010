"""How well changes of fact are noticed: `python -m benchmarks.noticing [CASES.toml] [--misses]`.

The cases are model-written and model-labelled, by a writer that had not seen the rules.
"""

import sys
import tomllib
from pathlib import Path
from typing import Any

from companion.app.lore import doubts
from companion.app.lore.told_changes import told_changes
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

CASES = Path(__file__).parent / "noticing_cases"


def known_in(case: dict[str, Any]) -> list[Entity]:
    return [
        Entity(
            str(at),
            each["name"],
            each["kind"],
            "added",
            pronouns=each.get("pronouns", ""),
            condition=conditions.stored(each.get("condition", "")),
        )
        for at, each in enumerate(case["known"])
    ]


def offered(case: dict[str, Any]) -> dict[str, str] | None:
    """The one change that the game would offer after this case's entry."""
    changes = told_changes(case["text"], known_in(case))
    return {"name": changes[0].entity.name, "to": changes[0].to} if changes else None


def in_doubt(case: dict[str, Any]) -> list[str]:
    """The names that would rest after this case's entry."""
    answers = [doubts.Answer("", case["text"])]
    return [each.name for each in known_in(case) if doubts.hint(each, answers)]


def main() -> None:
    files = [Path(each) for each in sys.argv[1:] if each != "--misses"]
    for file in files or [CASES / "held-out.toml"]:
        cases = tomllib.loads(file.read_text(encoding="utf-8"))["case"]
        results = [(case, offered(case)) for case in cases]
        right = sum(1 for case, offer in results if offer and offer == case.get("change"))
        offers = sum(1 for _, offer in results if offer)
        changes = sum("change" in case for case in cases)
        print(f"Offers that are right: {right} of {offers} (target: 4 in 5)")
        print(f"Changes that are caught: {right} of {changes} (target: 3 in 5)")
        missed = [case for case, offer in results if "change" in case and offer != case["change"]]
        resting = sum(case["change"]["name"] in in_doubt(case) for case in missed)
        print(f"Of the others, those whose name is put to rest: {resting} of {len(missed)}")
        for case, offer in results if "--misses" in sys.argv else ():
            if offer != case.get("change"):
                print(f"  {case['text']}\n    wanted {case.get('change')}, offered {offer}")
                print(f"    resting: {in_doubt(case)}")


if __name__ == "__main__":
    main()
