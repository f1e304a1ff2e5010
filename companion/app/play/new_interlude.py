"""Begin a brunch or a duel that is played by itself."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from companion.app.play.new_game import new_seed, store
from companion.app.play.plans import InterludePlan
from companion.app.session import Session
from companion.base.errors import UserError
from companion.base.settings import Settings
from companion.content.packs import pack_store
from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import load_ruleset
from companion.journal.folder import Folder
from companion.rules import seating
from companion.rules.bluff import game as bluff
from companion.rules.bluff.state import FULL, SHORT, BluffState
from companion.rules.duel import game as duel
from companion.rules.duel.state import DuelState
from companion.rules.engine.chance import Chance
from companion.rules.ruleset import Throw
from companion.rules.seating import SeatRequest


def offered_wizard(plan: InterludePlan) -> SeatRequest:
    """A name, pronouns and a school, for a person to accept or change."""
    seed, _, pack = _seed_and_pack(plan)
    you = seating.seated([""], plan.rivals, plan.strength, pack.quick_start, seed)[0]
    return replace(you, school=Chance(f"{seed}:school").choice(pack.stock.lines("bluff.schools")))


def begin_bluff(
    folder: Folder,
    settings: Settings,
    plan: InterludePlan,
    night: date | None = None,
    *,
    rivals: int | None = None,
    short: bool = False,
) -> Session:
    """Begin a brunch. `rivals` is how many there are in all. By default a lone player has two."""

    seed, own, pack = _seed_and_pack(plan)
    if rivals is None:
        rivals = len(plan.rivals) or (2 if len(plan.wizards) < 2 else 0)
    if rivals < len(plan.rivals):
        raise UserError(f"You name {len(plan.rivals)} rivals, but ask for {rivals}. Change either.")
    named = [*plan.rivals, *[""] * (rivals - len(plan.rivals))]
    table = seating.seated(plan.wizards or [""], named, plan.strength, pack.quick_start, seed)
    seats = tuple(seating.boaster(sitter, SHORT if short else FULL) for sitter in table)
    brunch = BluffState(seed=seed, pack=own, seats=seats, paper=plan.paper_dice)
    state, events = bluff.begin(brunch, pack)
    return store(folder, settings, "bluff", state, events, night)


def begin_duel(
    folder: Folder,
    settings: Settings,
    plan: InterludePlan,
    night: date | None = None,
    *,
    variants: Sequence[str] = (),
    foe_variants: Sequence[str] = (),
    rules: str = "",
    throw: Throw | None = None,
) -> Session:
    """Begin a duel. The second seat is the foe's, whether a rival sits there or a person."""

    seed, own, pack = _seed_and_pack(plan)
    wizards = plan.wizards or [""]
    foes = plan.rivals or ([""] if len(wizards) < 2 else [])
    if (count := len(wizards) + len(foes)) != 2:
        raise UserError(f"A duel is between two, and this makes {count}. Name fewer.")
    table = seating.seated(wizards, foes, plan.strength, pack.quick_start, seed)
    seats = tuple(
        seating.duellist(sitter, pack.stock, chosen)
        for sitter, chosen in zip(table, (variants, foe_variants), strict=True)
    )
    usual = load_ruleset(rules or settings.rules).duel_throw
    fight = DuelState(seed=seed, pack=own, seats=seats, throw=throw or usual, paper=plan.paper_dice)
    state, events = duel.begin(fight, pack)
    return store(folder, settings, "duel", state, events, night)


def _seed_and_pack(plan: InterludePlan) -> tuple[int, str, LoadedPack]:
    """The seed, the folder of the player's own pack if there is one, and the pack."""

    own = pack_store.find_valid(plan.pack) if plan.pack else None
    return new_seed() if plan.seed is None else plan.seed, str(own or ""), LoadedPack(own)
