"""The Quest: a chosen card, then a prompt for every card in the spell."""

from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import Card
from companion.rules.engine.option_terms import Odds, Remark, Removed
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.move import Move, Steps, without
from companion.rules.grimoire.prompts.prompting import unasked
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.spells.open_spells import add_card, fail, fit, lose_card
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.table import odds
from companion.rules.grimoire.table.deck import DRAW

CARDS_DRAWN = 3
_TITLE = "A Quest"


def spent_cards(state: State, spell: Spell) -> tuple[Card, ...]:
    """The cards that a Quest for this spell would discard, for want of a prompt."""
    return tuple(card for card in (spell.face, *spell.cards) if state.is_spent("quest", card))


def ripe(state: State, spell: Spell) -> bool:
    """Whether a Quest to the discard pile is sure to find the card that finishes this spell."""
    fresh = any(not state.is_spent("quest", card) for card in spell.finishers(state.discard))
    return fresh and not spent_cards(state, spell)


def _winners(state: State) -> list[Spell]:
    """On the last turn, the spells that would win the game."""
    last_chance = state.is_last_turn and state.goal
    return [spell for spell in state.spells if last_chance and state.would_win(spell)]


def _spell_decision(state: State, step: Step) -> Decision:
    options = []
    for spell in state.spells:
        notes = [f"{spell.total} of {spell.target}, needs {spell.needs}"]
        if fitting := spell.finishers(state.discard):
            notes.append(f"the discard pile holds {cards.signs(fitting)}")
        spent = spent_cards(state, spell)
        if spell.face in spent:
            notes.append("the face has no prompt left, so the spell would fail")
        elif spent:
            notes.append(f"no prompt is left for {cards.signs(spent)}, which would be discarded")
        label, terms = cards.name(spell.face), map(Remark, notes)
        options.append(Option.with_terms(spell.face, label, *terms, warning=bool(spent)))
    best = min(
        _winners(state) or state.spells,
        key=lambda s: (len(spent_cards(state, s)), not ripe(state, s), s.needs),
    )
    prompt = "For which spell do you set out?"
    return Decision("quest.spell", "pick", prompt, best.face, tuple(options), title=_TITLE)


def _answer_spell(move: Move, step: Step, face: str) -> None:
    move.then(Step("quest.source", spell=move.state.spell_of(face).number))


def _source_decision(state: State, step: Step) -> Decision:
    spell, others = state.spell(step.spell), len(state.discard) - 1
    fitting = spell.finishers(state.discard)
    finishes = Remark(f"{cards.signs(fitting) or 'none'} would finish it")
    removed = [Removed(others)] if others > 0 else []
    take = Option.with_terms("discard", "Take a card from the discard pile", finishes, *removed)
    draw = Option.with_terms(
        "draw",
        "Draw three cards and choose one",
        Odds("fit", odds.quest_finds(state, spell.needs)),
        Odds("omen", odds.joker(state, CARDS_DRAWN)),
    )
    options = (take if state.discard else take.barred("the discard pile is empty"), draw)
    default = "discard" if ripe(state, spell) else "draw"
    return Decision("quest.source", "pick", "Where do you look?", default, options, title=_TITLE)


def _answer_source(move: Move, step: Step, source: str) -> None:
    draws = [DRAW] * (CARDS_DRAWN if source == "draw" else 0)
    move.then(*draws, replace(step, do="quest.card", source=source))


def _with_card(state: State, spell: Spell, card: Card, id: str, label: str) -> Option:
    option = fit(state, spell, card, id, label)
    if option.warning or not state.is_spent("quest", card):
        return option
    return Option(id, label, note="it has no prompt left, and would be discarded", warning=True)


def _card_decision(state: State, step: Step) -> Decision:
    spell = state.spell(step.spell)
    offered = state.hand if step.source == "draw" else state.discard
    options = tuple(
        # Choosing commits to nothing, so the warning waits for the next decision.
        replace(_with_card(state, spell, card, card, cards.name(card)), warning=False)
        for card in sorted(offered, key=cards.rank)
    )
    best = min(offered, key=lambda card: (state.is_spent("quest", card), spell.shortfall(card)))
    prompt = f"The {cards.name(spell.face)} needs {spell.needs}. Which card do you take?"
    return Decision("quest.card", "pick", prompt, best, options, title=_TITLE)


def _answer_card(move: Move, step: Step, card: str) -> None:
    state = move.state
    offered = state.hand if step.source == "draw" else state.discard
    none_fits = min(map(cards.rank, offered)) > state.spell(step.spell).needs
    # Neither note says that the card is chosen, since one tap may go on to decline it.
    if step.source == "draw":
        in_vain = ", and none of them fits" if none_fits else ""
        move.note("kept", f"You draw {cards.signs(state.hand)}{in_vain}.", card=card)
        move.discard(*without(state.hand, card), source="hand")
    else:
        burned = without(state.discard, card)
        move.set(hand=(card,), discard=(), removed=state.removed + burned)
        text = f"You find the {cards.sign(card)} in the discard pile."
        move.note("took", "No card in the discard pile fits." if none_fits else text, card=card)
        if burned:
            text = f"The rest of the pile leaves the game: {cards.signs(burned)}."
            move.note("removed", text, cards=list(burned))
    move.then(Step("quest.add", card, step.spell))


def _add_decision(state: State, step: Step) -> Decision:
    spell = state.spell(step.spell)
    add = _with_card(state, spell, step.card, "add", f"Add it to the {cards.name(spell.face)}")
    options = (add, Option("discard", "Discard it", note="the Quest goes on without it"))
    prompt = f"What becomes of the {cards.sign(step.card)}?"
    default = "discard" if add.warning else "add"
    return Decision("quest.add", "pick", prompt, default, options, title=_TITLE)


def _answer_add(move: Move, step: Step, answer: str) -> None:
    first: list[Step] | None = []
    if answer == "add":
        first = add_card(move, move.state.spell(step.spell), step.card)
    else:
        move.note("refused", "The Quest goes on without a new card.", card=step.card)
        move.discard(step.card, source="hand")
    if first is None:
        move.then(Step("failure", spell=step.spell))
        return
    spell = move.state.spell(step.spell)
    fruitless = move.state.story is not None and answer != "add"
    route = (spell.face, *spell.cards)
    stops = (Step("stop", card, step.spell, fruitless=fruitless) for card in route)
    move.then(*first, *stops, Step("completion", spell=step.spell))


def _stop(move: Move, step: Step) -> None:
    spell, why = move.state.spell(step.spell), f"No prompt is left for the {cards.sign(step.card)}"
    if unasked(move, "quest", step.card):
        heading = move.heading("Quest", cards.sign(step.card))
        move.then(replace(step, do="prompt", table="quest", heading=heading))
    elif step.card == spell.face:
        fail(move, spell, why)
        move.set(agenda=tuple(later for later in move.state.agenda if later.do != "stop"))
        move.then(Step("failure", spell=step.spell))
    else:
        lose_card(move, spell, step.card, why)


STEPS: Steps = {
    "quest.spell": DecisionStep(_spell_decision, _answer_spell),
    "quest.source": DecisionStep(_source_decision, _answer_source),
    "quest.card": DecisionStep(_card_decision, _answer_card),
    "quest.add": DecisionStep(_add_decision, _answer_add),
    "stop": _stop,
}
