"""The whole state of a brunch. Its fields are stored."""

from dataclasses import asdict, astuple, dataclass, field
from typing import Literal

from companion.rules.bluff.boasts import Boast
from companion.rules.interlude.move import Interlude
from companion.rules.interlude.seats import Seat
from companion.rules.packs.venue import Venue

FULL, SHORT = 5, 3
FEWEST, MOST = 2, 6

# A school that is given as what one is, such as Necromancer, cannot follow "of".
_PRACTITIONER = ("er", "or", "ist", "ian", "ess", "mage", "witch", "wizard", "druid", "lock", "ic")


@dataclass(frozen=True)
class Reputation:
    adept: int = 0
    charlatan: int = 0
    arcane: int = 0
    mundane: int = 0

    def __add__(self, other: "Reputation") -> "Reputation":
        return Reputation(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def net(self) -> "Reputation":
        """Adept cancels Charlatan, and Arcane cancels Mundane."""
        skill, sight = self.adept - self.charlatan, self.arcane - self.mundane
        return Reputation(max(skill, 0), max(-skill, 0), max(sight, 0), max(-sight, 0))

    @property
    def kinds(self) -> tuple[str, ...]:
        """Those of which anything remains."""
        return tuple(kind for kind, count in asdict(self.net).items() if count)

    def words_at(self, venue: Venue) -> str:
        """What remains, as `a known Adept, and a little Mundane`. It is empty if nothing does."""
        return venue.standing(asdict(self.net))

    @property
    def brief(self) -> str:
        """`Adept, Mundane`, where there is no room for more."""
        return ", ".join(kind.title() for kind in self.kinds)

    def __str__(self) -> str:
        """What remains, as `Adept 2, Mundane 1`. It is empty if nothing does."""
        return ", ".join(f"{kind.title()} {n}" for kind, n in asdict(self.net).items() if n)


@dataclass(frozen=True)
class Boaster(Seat):
    school: str = ""
    dice: int = FULL  # how many are left
    points: Reputation = Reputation()

    @property
    def is_of_school(self) -> bool:
        """Whether the school reads as a place or a body, and not as a trade."""
        school = self.school.casefold()
        return school.startswith("the ") or not school.endswith(_PRACTITIONER)

    @property
    def styled(self) -> str:
        """`Ash of the Hedge School`, or `Yenifrael (Necromancer)`."""
        school = self.school
        return f"{self.name} of {school}" if self.is_of_school else f"{self.name} ({school})"


@dataclass(frozen=True)
class Said:
    """A boast that one wizard has made."""

    seat: int
    boast: Boast
    line: str = ""  # what a rival does and says
    key: str = ""  # of the entry with a person's own words


@dataclass(frozen=True)
class Reckoning:
    """A challenge, and what came of it."""

    boaster: int
    challenger: int
    boast: Boast
    found: int
    out: bool = False  # whether it cost the loser's last die

    @property
    def true(self) -> bool:
        return self.found >= self.boast.count

    @property
    def shown(self) -> Boast:
        """The highest boast of that victim that would have been true."""
        return Boast(self.found, self.boast.face)

    @property
    def loser(self) -> int:
        return self.challenger if self.true else self.boaster


@dataclass(frozen=True, kw_only=True)
class BluffState(Interlude):
    kind: Literal["bluff"] = "bluff"
    seats: tuple[Boaster, ...]
    venue: Venue = field(default_factory=Venue)
    turn: int | None = None  # None until the youngest is known, and once brunch is over
    hands: tuple[tuple[int, ...], ...] = ()  # secret
    shown: tuple[tuple[int, ...], ...] = ()  # the hands at the last challenge
    boasts: tuple[Said, ...] = ()  # of this round
    reckonings: tuple[Reckoning, ...] = ()
    odds_asked: bool = False
    ending: Literal["won", "interrupted"] | None = None
    winner: int | None = None
    throwing: tuple[int, ...] = ()  # seats yet to type real dice
    breaks_at: int = 0  # secret: the challenge that a mishap follows
    entered: bool = False  # whether the page has any of it yet
    unwritten: tuple[str, ...] = ()  # what came of the last words
    boldest: tuple[Said, ...] = ()  # a person's, if there is one

    @property
    def broken_up(self) -> bool:
        """Whether stray magic or a dragon ended it."""
        return self.ending == "interrupted" and len(self.reckonings) == self.breaks_at > 0

    @property
    def in_play(self) -> int:
        return sum(seat.dice for seat in self.seats)

    @property
    def standing(self) -> Boast | None:
        return self.boasts[-1].boast if self.boasts else None

    def outcome(self, seat: int) -> str:
        """`won`, `lost` or `interrupted`, for one wizard."""
        if self.winner == seat:
            return "won"
        return "interrupted" if self.seats[seat].dice else "lost"
