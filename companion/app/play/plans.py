"""What a player may choose before a game, a brunch or a duel begins."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from companion.rules.interlude.seats import Strength

if TYPE_CHECKING:
    from companion.rules.seating import SeatRequest


@dataclass(frozen=True)
class GamePlan:
    """What a player may choose about a new game, besides its wizard."""

    seed: int | None = None
    rules: str = ""  # empty, like `book`, for what the settings say
    book: str = ""
    pack: Path | None = None
    paper: bool = False
    inherit: str = ""
    location: str = ""  # an id, a folder or `own`; empty for an ancestor's world, or else none
    paper_dice: bool = False
    goal: str = ""  # the player's own; empty for a rolled one


@dataclass(frozen=True)
class InterludePlan:
    """What a player may choose about either interlude. Seats are as `seating.seated` reads them."""

    wizards: Sequence["str | SeatRequest"] = ()  # the people at the keyboard
    rivals: Sequence[str] = ()
    strength: Strength | None = None  # of each rival that is given none
    seed: int | None = None
    pack: Path | None = None
    paper_dice: bool = False
