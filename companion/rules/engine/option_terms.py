"""The terms of an option: what it costs, what its odds are, and what comes of it.

Each has its `brief` wording, which makes up the option's `note`. Scripts rely on that, and the
terminal shows it. A front end with more room words the terms itself.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from companion.rules.engine.percent import percent

ENDS_THE_GAME = "this reaches the limit, and ends the game"


@dataclass(frozen=True)
class Remark:
    """Anything that has no figure in it for a front end to word."""

    brief: str
    for_a_newcomer: str | None = None  # if the brief wording needs the rules; it may be nothing


@dataclass(frozen=True)
class Price:
    """Of an action."""

    coin: int

    @property
    def brief(self) -> str:
        return f"{self.coin} Coin" if self.coin else "free"


@dataclass(frozen=True)
class Cost:
    """What a choice does to the wizard."""

    effects: tuple[str, ...]  # as `+1 Wound`, or `you lose your ring`
    at_limit: bool = False  # it brings Wounds or Corruption to the limit, which ends the game
    in_vain: tuple[str, ...] = ()  # those of the effects that would take from a counter at 0

    @property
    def listed(self) -> str:
        return ", ".join(self.effects) or "no cost"

    @property
    def felt(self) -> str:
        """Only the effects that would change something. It may be empty."""
        return ", ".join(each for each in self.effects if each not in self.in_vain)

    @property
    def brief(self) -> str:
        return f"{self.listed}: this reaches the limit" if self.at_limit else self.listed

    @property
    def in_full(self) -> str:
        return f"{self.felt}: {ENDS_THE_GAME}" if self.at_limit else self.felt or "no cost"


@dataclass(frozen=True)
class Odds:
    """The chance that what is drawn finishes a spell, fits one, is an omen, or takes a card."""

    of: Literal["finish", "fit", "omen", "loss"]
    chance: Fraction

    @property
    def brief(self) -> str:
        if self.of == "loss" and not self.chance:
            return "no card at risk"
        wordings = {
            "finish": "draw a card: {} to finish a spell",
            "fit": "{} to find an exact fit",
            "omen": "{} to meet a joker",
            "loss": "{} to lose a spell's card",
        }
        return wordings[self.of].format(percent(self.chance))


@dataclass(frozen=True)
class Jokers:
    """How many of the deck's cards would bring an omen."""

    count: int
    deck: int

    @property
    def brief(self) -> str:
        return f"joker {self.count} in {self.deck}" if self.count else "no omen can come"


@dataclass(frozen=True)
class Total:
    """What a spell would stand at, with a card added."""

    total: int
    target: int
    lens: str  # the value through which it would be read, if that completes it

    @property
    def outcome(self) -> str:
        if self.total > self.target:
            return "the spell fails"
        return f"complete, through {self.lens}" if self.total == self.target else ""

    @property
    def brief(self) -> str:
        return ": ".join(filter(None, (f"{self.total} of {self.target}", self.outcome)))


@dataclass(frozen=True)
class Room:
    """The highest card that any open spell could take, where a higher one can be drawn."""

    most: int

    @property
    def brief(self) -> str:
        return ""


@dataclass(frozen=True)
class Removed:
    """How many cards of the discard pile would leave the game."""

    count: int

    @property
    def brief(self) -> str:
        if self.count == 1:
            return "the other leaves the game"
        return f"the other {self.count} leave the game"


@dataclass(frozen=True)
class PlainSpell:
    """The spell that a school of the duel casts, unless the duellist has a better."""

    brief: str


Term = Remark | Price | Cost | Odds | Jokers | Total | Room | Removed | PlainSpell
