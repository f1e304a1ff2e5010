"""What one wizard at brunch can see: the table, and no dice but their own."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from companion.rules.bluff import boasts
from companion.rules.bluff.boasts import Boast
from companion.rules.bluff.state import BluffState, Boaster, Reckoning, Said
from companion.rules.packs.venue import Venue


@dataclass(frozen=True)
class BluffView:
    seats: tuple[Boaster, ...]
    me: int | None  # whose view it is; None when it is for everyone at a shared keyboard
    dice: tuple[int, ...]  # that wizard's own
    round: int
    turn: int | None
    in_play: int
    boasts: tuple[Said, ...]  # of this round
    standing: Boast | None
    odds_asked: bool  # people are shown the odds only on request
    reckonings: tuple[Reckoning, ...]
    shown: tuple[tuple[int, ...], ...]  # every hand, at the last challenge
    ending: Literal["won", "interrupted"] | None
    winner: int | None
    venue: Venue
    kind: Literal["bluff"] = "bluff"

    @property
    def odds(self) -> Fraction | None:
        """The chance that the standing boast is true, from `dice` alone."""
        return boasts.odds(self.standing, self.dice, self.in_play) if self.standing else None

    @property
    def likeliest_raise(self) -> Boast | None:
        return boasts.likeliest(self.standing, self.dice, self.in_play)


def seen_by(state: BluffState, me: int | None) -> BluffView:
    return BluffView(
        seats=state.seats,
        me=me,
        dice=state.hands[me] if state.hands and me is not None else (),
        round=len(state.reckonings) + (0 if state.ending == "won" else 1),
        turn=state.turn,
        in_play=state.in_play,
        boasts=state.boasts,
        standing=state.standing,
        odds_asked=state.odds_asked,
        reckonings=state.reckonings,
        shown=state.shown,
        ending=state.ending,
        winner=state.winner,
        venue=state.venue,
    )
