"""What Discover, Research, Consort, Perform and Heal do once they are paid for."""

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import Card
from companion.rules.engine.option_terms import Cost
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts import default_choices
from companion.rules.grimoire.prompts.prompting import unasked
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.spells.open_spells import add_card, fit, lose_card
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step


def _discover(move: Move, step: Step) -> None:
    spell = move.state.spells[-1]
    heading = move.heading("Discover", cards.sign(spell.face))
    move.then(Step("prompt", spell=spell.number, table="discover", heading=heading))


def _discard_spent_card(move: Move, card: Card) -> None:
    text = f"No prompt is left for the {cards.sign(card)}, and it is discarded."
    move.note("spent", text, card=card)
    move.discard(card, source="hand")


def _research(move: Move, step: Step) -> None:
    (card,) = move.state.hand
    if move.state.story or unasked(move, "research", card):
        move.then(Step("research.place", card))
    else:
        _discard_spent_card(move, card)


def _place_decision(state: State, step: Step) -> Decision:
    card = step.card
    last = state.corruption + 1 >= state.rules.corruption_limit
    cost = Cost(("+1 Corruption",), at_limit=last)
    options = (
        *(fit(state, spell, card, spell.face, cards.name(spell.face)) for spell in state.spells),
        Option.with_terms("refuse", "Refuse it", cost, warning=last and bool(state.spells)),
    )
    default = default_choices.place(state, card)
    prompt = f"Where does the {cards.sign(card)} go?"
    return Decision("research.place", "pick", prompt, default, options, title="Research")


def _answer_place(move: Move, step: Step, answer: str) -> None:
    card = step.card
    heading = move.heading("Research", cards.sign(card))
    if answer == "refuse":
        move.count("corruption", 1, f"You refuse the {cards.sign(card)}")
        move.discard(card, source="hand")
        move.then(Step("prompt", card, table="research", heading=heading))
        return
    spell = move.state.spell_of(answer)
    first = add_card(move, spell, card)
    prompt = Step("prompt", card, spell.number, table="research", heading=heading)
    last = Step("failure" if first is None else "completion", spell=spell.number)
    move.then(*(first or ()), prompt, last)


def _consort(move: Move, step: Step) -> None:
    (card,) = move.state.hand
    suit = cards.suit(card)
    person = move.state.slots[suit]
    if person and not move.state.story and not unasked(move, "consort", card):
        _discard_spent_card(move, card)
        return
    move.discard(card, source="hand")
    if person:
        heading = move.heading("Consort", cards.sign(card), person.name)
        move.then(Step("prompt", card, suit=suit, table="consort", heading=heading))
    else:
        text = f"The {cards.sign(card)} finds nobody: {cards.SUIT_NAMES[suit]} stands empty."
        move.note("nobody", text, suit=suit)


def _threatened(state: State, card: Card) -> list[Spell]:
    """The spells whose newest card shares this card's suit. [House] A face is never taken."""
    suit = cards.suit(card)
    return [spell for spell in state.spells if spell.cards and cards.suit(spell.cards[-1]) == suit]


def _perform(move: Move, step: Step) -> None:
    (card,) = move.state.hand
    move.discard(card, source="hand")
    move.then(Step("perform.pay", card))
    threatened = _threatened(move.state, card)
    if len(threatened) > 1:
        move.then(Step("perform.spell", card))
    elif threatened:
        _answer_loser(move, Step("perform.spell", card), threatened[0].face)


def _loser_decision(state: State, step: Step) -> Decision:
    spells = _threatened(state, step.card)
    options = tuple(
        Option(
            spell.face,
            cards.name(spell.face),
            note=f"loses the {cards.sign(spell.cards[-1])}, and falls to "
            f"{spell.total - cards.rank(spell.cards[-1])} of {spell.target}",
        )
        for spell in spells
    )
    default = min(spells, key=lambda spell: cards.rank(spell.cards[-1])).face
    prompt = f"The {cards.sign(step.card)} takes a card of its suit. Which spell loses one?"
    return Decision("perform.spell", "pick", prompt, default, options, title="Perform")


def _answer_loser(move: Move, step: Step, face: str) -> None:
    spell = move.state.spell_of(face)
    lose_card(move, spell, spell.cards[-1], f"The {cards.sign(step.card)} takes its toll")


def _pay_performer(move: Move, step: Step) -> None:
    move.count("coin", 1, "You perform")
    heading = move.heading("Perform", cards.sign(step.card))
    move.then(Step("prompt", table="perform", heading=heading))


def _heal(move: Move, step: Step) -> None:
    move.count("wounds", -1)
    move.then(Step("prompt", table="heal", heading=move.heading("Heal")))


STEPS: Steps = {
    "discover": _discover,
    "research": _research,
    "research.place": DecisionStep(_place_decision, _answer_place),
    "consort": _consort,
    "perform": _perform,
    "perform.spell": DecisionStep(_loser_decision, _answer_loser),
    "perform.pay": _pay_performer,
    "heal": _heal,
}
