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
