"""The rivals' moves, and an interlude played by itself.

This is imported on every answer, so what only a beginning needs is imported there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from companion.base.errors import Trouble
from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.rules import games, seating
from companion.rules.bluff import game as bluff
from companion.rules.bluff.state import FULL, SHORT, BluffState
from companion.rules.duel import game as duel
from companion.rules.duel.state import DuelState
from companion.rules.games import AnyState
from companion.rules.pack import Pack
from companion.rules.protocol import Event
from companion.rules.seats import Strength
from companion.sitting import whereabouts
from companion.sitting.sitting import Sitting

if TYPE_CHECKING:
    from companion.content.pack import OpenPack


@dataclass(frozen=True)
class Plan:
    """What a player may choose about either interlude. Seats are as `seating.seated` reads them."""

    wizards: Sequence[str] = ()  # the people at the keyboard
    rivals: Sequence[str] = ()
    strength: Strength | None = None  # of each rival that is given none
    seed: int | None = None
    pack: Path | None = None


def play_rivals(state: AnyState, pack: Pack) -> tuple[AnyState, list[Event]]:
    """Make every rival's move that is due. The same state always gives the same moves."""
    events: list[Event] = []
    while interlude := (state.interlude if state.kind == "grimoire" else state):
        decision = games.pending(interlude)
        if decision is None or not decision.rival:
            break
        from companion.players import rivals

        state, told = games.apply(state, rivals.answer(interlude, decision), pack)
        events += told
    return state, events


def begin_bluff(
    folder: Folder,
    settings: Settings,
    plan: Plan,
    night: date | None = None,
    *,
    rivals: int | None = None,
    short: bool = False,
) -> Sitting:
    """`rivals` is how many there are in all. By default a lone player has two."""
    from companion.sitting.beginning import store

    seed, own, pack = _luck_and_pack(plan)
    if rivals is None:
        rivals = len(plan.rivals) or 2 * (len(plan.wizards) < 2)
    if rivals < len(plan.rivals):
        raise Trouble(f"You name {len(plan.rivals)} rivals, but ask for {rivals}. Change either.")
    named = [*plan.rivals, *[""] * (rivals - len(plan.rivals))]
    table = seating.seated(plan.wizards or [""], named, plan.strength, pack.quick_start, seed)
    seats = tuple(seating.boaster(sitter, SHORT if short else FULL) for sitter in table)
    state, events = bluff.begin(BluffState(seed=seed, pack=own, seats=seats), pack)
    return store(folder, settings, "bluff", state, events, night)


def begin_duel(
    folder: Folder,
    settings: Settings,
    plan: Plan,
    night: date | None = None,
    *,
    variants: Sequence[str] = (),
    foe_variants: Sequence[str] = (),
    rules: str = "",
) -> Sitting:
    """The second seat is the foe's, whether a rival sits there or a person."""
    from companion.content.rulesets import load_ruleset
    from companion.sitting.beginning import store

    seed, own, pack = _luck_and_pack(plan)
    wizards = plan.wizards or [""]
    foes = plan.rivals or [""] * (len(wizards) < 2)
    if (count := len(wizards) + len(foes)) != 2:
        raise Trouble(f"A duel is between two, and this makes {count}. Name fewer.")
    table = seating.seated(wizards, foes, plan.strength, pack.quick_start, seed)
    seats = tuple(
        seating.duellist(sitter, pack.stock, chosen)
        for sitter, chosen in zip(table, (variants, foe_variants), strict=True)
    )
    throw = load_ruleset(rules or settings.rules).duel_throw
    state, events = duel.begin(DuelState(seed=seed, pack=own, seats=seats, throw=throw), pack)
    return store(folder, settings, "duel", state, events, night)


def unfinished(
    folder: Folder, settings: Settings, kind: str, night: date | None = None
) -> Sitting | None:
    """The latest interlude of this kind that was played by itself, if it is not over."""
    for game in whereabouts.games_of(folder, kind)[:1]:
        sitting = Sitting.open(folder, game.id, settings, night)
        if sitting.decision:
            return sitting
    return None


def _luck_and_pack(plan: Plan) -> tuple[int, str, "OpenPack"]:
    """The seed, the folder of the player's own pack if there is one, and the pack."""
    from companion.content import packshelf
    from companion.content.pack import OpenPack
    from companion.sitting.beginning import new_seed

    own = packshelf.sound(plan.pack) if plan.pack else None
    return new_seed() if plan.seed is None else plan.seed, str(own or ""), OpenPack(own)
