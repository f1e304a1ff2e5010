"""Who sits at an interlude: a person at the keyboard, or a rival that the companion plays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from companion.rules.engine.grammar import opening_name, plural_verb

Strength = Literal["novice", "ordinary", "master"]
Temper = Literal["timid", "brazen", "suspicious"]
STRENGTHS: tuple[Strength, ...] = get_args(Strength)
TEMPERS: tuple[Temper, ...] = get_args(Temper)


@dataclass(frozen=True)
class Rival:
    strength: Strength = "ordinary"
    temper: Temper = "suspicious"


@dataclass(frozen=True)
class Seat:
    name: str
    pronouns: str = "they/them"
    rival: Rival | None = None  # None for a person at the keyboard
    spells: tuple[str, ...] = ()  # the names of spells from the wizard's own grimoire

    @property
    def subject(self) -> str:
        """The name as it opens a sentence."""
        return opening_name(self.name)


def people(seats: Sequence[Seat]) -> list[int]:
    """The seats that are played from the keyboard."""
    return [at for at, seat in enumerate(seats) if seat.rival is None]


def is_you(seats: Sequence[Seat], at: int) -> bool:
    """Whether the game says `you` of this seat: it is that of the only person at the keyboard."""
    return people(seats) == [at]


def does(seats: Sequence[Seat], at: int, deed: str) -> str:
    """`You take a blow`, or `Corvin takes a blow`, for a `deed` that opens with its verb."""
    if not is_you(seats, at):
        return f"{seats[at].subject} {deed}"
    verb, space, rest = deed.partition(" ")
    return f"You {plural_verb(verb)}{space}{rest}"


def alone(seats: Sequence[Seat], at: int) -> str:
    """Who must have the keyboard to themselves for a secret of this seat, if it is shared."""
    return seats[at].name if seats[at].rival is None and len(people(seats)) > 1 else ""


def onlooker(seats: Sequence[Seat], name: str) -> int | None:
    """Whose secrets a view may hold: the only person's, or those of the one who is alone."""
    at_keyboard = people(seats)
    if len(at_keyboard) == 1:
        return at_keyboard[0]
    return next((at for at in at_keyboard if seats[at].name == name), None)
