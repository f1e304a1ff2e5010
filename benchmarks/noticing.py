"""How well changes of fact are noticed: `python -m benchmarks.noticing [CASES.toml] [--misses]`.

The cases are model-written and model-labelled, by a writer that had not seen the rules.
"""

import sys
import tomllib
from pathlib import Path
from typing import Any

from companion.app.lore.told_changes import told_changes
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

CASES = Path(__file__).parent / "noticing_cases"


def offered(case: dict[str, Any]) -> dict[str, str] | None:
    """The one change that the game would offer after this case's entry."""
    known = [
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
    changes = told_changes(case["text"], known)
    return {"name": changes[0].entity.name, "to": changes[0].to} if changes else None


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
        for case, offer in results if "--misses" in sys.argv else ():
            if offer != case.get("change"):
                print(f"  {case['text']}\n    wanted {case.get('change')}, offered {offer}")


if __name__ == "__main__":
    main()
