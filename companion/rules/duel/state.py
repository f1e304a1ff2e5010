"""The whole state of a duel. Its fields are stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from companion.rules.interlude.move import Interlude
from companion.rules.interlude.seats import Seat
from companion.rules.packs.interlude_stock import School, Variant
from companion.rules.ruleset import Throw

INJURIES = 3
SIDES = 6


@dataclass(frozen=True)
class Cast:
    """What one duellist brings to a round."""

    school: str = ""  # empty for one who casts nothing
    name: str = ""  # of a new spell
    new: bool = False  # the die for a new spell is earned
    roleplay: bool = False  # and the one for role-playing
    key: str = ""  # of the description of a spell known before
    seconded: bool = False  # set once it is thrown


@dataclass(frozen=True)
class DuelSpell:
    """A spell invented in a duel. What it is like stays on the page."""

    name: str
    school: str
    school_name: str
    key: str  # of the entry that describes it


@dataclass(frozen=True)
class Duellist(Seat):
    variants: tuple[Variant, ...] = ()
    schools: tuple[str, ...] = ()  # those that can be cast now
    speciality: str = ""
    injuries: int = 0
    habits: tuple[str, ...] = ()  # the schools cast in earlier duels
    deadly: bool | None = None  # what they said to a duel to the death
    invented: tuple[DuelSpell, ...] = ()
    second: str = ""  # who lends a die, until a round is won

    @property
    def arms(self) -> Variant | None:
        """The variant under which this duellist casts nothing, if there is one."""
        return next((variant for variant in self.variants if variant.weapon), None)

    @property
    def granted(self) -> list[str]:
        """The schools that the variants add."""
        return list(dict.fromkeys(school for variant in self.variants for school in variant.adds))

    @property
    def learnable(self) -> list[str]:
        """The schools among which a variant may ask for a choice."""
        return [school for school in self.schools if school not in self.granted]

    @property
    def die(self) -> int:
        return next((variant.die for variant in self.variants if variant.die), SIDES)

    def pool(self, cast: Cast, advantage: bool = False) -> tuple[int, ...]:
        """The sides of the dice that a cast throws."""
        bonuses = (cast.new, cast.roleplay, advantage, self.second)
        dice = [self.die, *(self.die for earned in bonuses if earned)]
        for variant in self.variants:
            dice[0] = variant.first_die or dice[0]
            dice += variant.extra
            if cast.school and cast.school == self.speciality:
                dice += variant.speciality
        return tuple(dice)


@dataclass(frozen=True)
class Exchange:
    """A round that has been thrown. Each pair is by seat."""

    casts: tuple[Cast, ...]
    spells: tuple[str, ...]  # what each was called
    advantage: int | None
    pools: tuple[tuple[int, ...], ...]
    dice: tuple[tuple[int, ...], ...]
    ties: int
    winner: int


@dataclass(frozen=True)
class Beat:
    """Something still to happen. The first beat of a stored state is always a decision."""

    do: str
    seat: int = 0


@dataclass(frozen=True, kw_only=True)
class DuelState(Interlude):
    kind: Literal["duel"] = "duel"
    seats: tuple[Duellist, ...]
    throw: Throw = "highest"
    schools: tuple[School, ...] = ()  # copied here, so that an edit to the pack changes no duel
    favourites: tuple[tuple[str, ...], ...] = ((), ())  # secret
    casts: tuple[Cast, ...] = (Cast(), Cast())  # secret until the throw
    exchanges: tuple[Exchange, ...] = ()
    agenda: tuple[Beat, ...] = ()
    scene: tuple[str, ...] = ()  # the paragraphs told since the last entry
    entered: int | None = None  # how many rounds had been thrown at the duel's last entry
    winner: int | None = None
    questions: Mapping[str, str] = field(default_factory=dict)  # as `roleplay:0`
    typed: tuple[tuple[int, ...], ...] = ()  # people's real dice
    ties: int = 0  # of this round, with real dice

    @property
    def deadly(self) -> bool:
        """[House] It is to the death only if both agree."""
        return all(seat.deadly for seat in self.seats)

    def school(self, school: str) -> School:
        return next(known for known in self.schools if known.id == school)

    def is_used(self, name: str) -> bool:
        """[House] A new spell needs a name that this duel has not heard."""
        used = [school.spell for school in self.schools] + [cast.name for cast in self.casts]
        used += [spell for exchange in self.exchanges for spell in exchange.spells]
        return folded(name) in map(folded, used)

    def with_seat(self, at: int, **changes: object) -> "DuelState":
        seats = list(self.seats)
        seats[at] = replace(seats[at], **changes)  # type: ignore[arg-type]
        return replace(self, seats=tuple(seats))

    def with_cast(self, at: int, cast: Cast) -> "DuelState":
        return replace(self, casts=(*self.casts[:at], cast, *self.casts[at + 1 :]))


def folded(name: str) -> str:
    """A spell's name without what does not make it another name."""
    plain = name.casefold().removeprefix("the ")
    return "".join(filter(str.isalnum, plain)) or plain
