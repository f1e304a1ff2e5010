"""What one duellist can see: the field, the rounds thrown, and no secret but their own."""

from dataclasses import dataclass
from typing import Literal

from companion.rules.duel.state import Cast, Duellist, DuelState, Exchange
from companion.rules.packs.interlude_stock import School
from companion.rules.ruleset import Throw


@dataclass(frozen=True)
class DuelView:
    seats: tuple[Duellist, ...]
    me: int | None  # whose view it is; None when it is for everyone at a shared keyboard
    cast: Cast | None  # what that duellist has chosen so far, this round
    favourites: tuple[str, ...]  # and the schools that they favour, if a rival
    round: int
    turn: int | None  # the seat that the pending decision is for
    schools: tuple[School, ...]
    throw: Throw
    deadly: bool
    exchanges: tuple[Exchange, ...]
    winner: int | None
    kind: Literal["duel"] = "duel"

    def school(self, school: str) -> School:
        return next(known for known in self.schools if known.id == school)


def seen_by(state: DuelState, me: int | None) -> DuelView:
    beat = state.agenda[0] if state.agenda else None
    thrown = beat is None or beat.do in ("account", "injury")
    return DuelView(
        seats=state.seats,
        me=me,
        cast=None if me is None else state.casts[me],
        favourites=() if me is None else state.favourites[me],
        round=len(state.exchanges) + (0 if thrown else 1),
        turn=beat.seat if beat else None,
        schools=state.schools,
        throw=state.throw,
        deadly=state.deadly,
        exchanges=state.exchanges,
        winner=state.winner,
    )
