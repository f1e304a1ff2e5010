"""The whole state of a brunch. Its fields are the stored format: only add to them."""

from dataclasses import asdict, astuple, dataclass
from typing import Literal

from companion.rules.bluff.boasts import Boast
from companion.rules.interlude_move import Interlude
from companion.rules.seats import Seat

FULL, SHORT = 5, 3
FEWEST, MOST = 2, 6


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

    def __str__(self) -> str:
        """What remains, as `Adept 2, Mundane 1`. It is empty if nothing does."""
        return ", ".join(f"{kind.title()} {n}" for kind, n in asdict(self.net).items() if n)


@dataclass(frozen=True)
class Boaster(Seat):
    school: str = ""
    dice: int = FULL  # how many are left
    points: Reputation = Reputation()


@dataclass(frozen=True)
class Said:
    seat: int
    boast: Boast
    words: str = ""


@dataclass(frozen=True)
class Reckoning:
    """A challenge, and what came of it."""

    boaster: int
    challenger: int
    boast: Boast
    found: int
    told: tuple[str, ...] = ()  # as paragraphs of the scene
    out: bool = False  # whether it cost the loser's last die

    @property
    def true(self) -> bool:
        return self.found >= self.boast.count

    @property
    def loser(self) -> int:
        return self.challenger if self.true else self.boaster


@dataclass(frozen=True, kw_only=True)
class BluffState(Interlude):
    kind: Literal["bluff"] = "bluff"
    seats: tuple[Boaster, ...]
    turn: int | None = None  # None until the youngest is known, and once brunch is over
    hands: tuple[tuple[int, ...], ...] = ()  # secret
    shown: tuple[tuple[int, ...], ...] = ()  # the hands at the last challenge
    boasts: tuple[Said, ...] = ()  # of this round
    reckonings: tuple[Reckoning, ...] = ()
    odds_asked: bool = False
    opening: str = ""  # the scene's first paragraph
    ending: Literal["won", "interrupted"] | None = None
    winner: int | None = None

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
