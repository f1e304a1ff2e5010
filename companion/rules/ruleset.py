"""The house numbers. Every one of them can be changed in a ruleset file."""

from dataclasses import dataclass
from typing import Literal

Throw = Literal["highest", "sum"]


@dataclass(frozen=True)
class Ruleset:
    name: str
    description: str = ""
    coin: int = 2
    wound_limit: int = 4
    corruption_limit: int = 4
    last_omen: int = 4
    open_spells: int = 12  # there are twelve faces, so this is any number
    undo_draws: bool = True  # whether undo may go back past a card that has been seen
    duel_throw: Throw = "highest"  # what a throw in a duel is worth: its highest die, or its sum

    # Each action's price in Coin. Perform is always free, so that some action is always possible.
    discover_cost: int = 2
    research_cost: int = 0
    quest_cost: int = 1
    consort_cost: int = 0
    heal_cost: int = 1

    faces_to_win: int = 3  # of one suit
    # In a located game:
    story_open_spells: int = 2  # in the place of `open_spells`
    brief: bool = False  # fewer stops, visits and farewells

    def cost(self, action: str) -> int:
        return 0 if action == "perform" else int(getattr(self, f"{action}_cost"))
