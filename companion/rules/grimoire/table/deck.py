"""Drawing cards, from our deck or the player's paper one, and the omens that jokers bring."""

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import FACES, JOKER, Card
from companion.rules.engine.protocol import Decision, Refusal
from companion.rules.grimoire.endings import end_game
from companion.rules.grimoire.move import Move, Steps, without
from companion.rules.grimoire.spells.open_spells import open_spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step

DRAW = Step("draw", pile="deck")
DRAW_FACE = Step("draw", pile="faces")

_SHUFFLE = "Shuffle the joker and the discard pile back into the deck"


def drawable(state: State, pile: str) -> tuple[Card, ...]:
    """The cards that could be on top of the `deck` or of the `faces`. The true one is first."""
    return state.deck if pile == "deck" else state.faces or state.under[:1]


def _draw(move: Move, step: Step) -> None:
    if move.state.paper:
        move.then(Step("card", pile=step.pile, instruction=step.instruction))
    else:
        _drew(move, drawable(move.state, step.pile)[0])


def _drew(move: Move, card: Card) -> None:
    state = move.state
    if card == JOKER:
        _omen(move)
    elif card in FACES:
        move.tell("drew", card=card)
        if state.faces:
            move.set(faces=without(state.faces, card))
        else:
            move.set(under=state.under[1:])
        open_spell(move, card)
    else:
        move.set(deck=without(state.deck, card), hand=(*state.hand, card))
        move.tell("drew", f"You draw the {cards.sign(card)}.", card=card)


def _omen(move: Move) -> None:
    """Deal with a joker. [House] It stays counted with the deck, since that is where it returns."""
    omens, last = move.state.omens + 1, move.state.rules.last_omen
    move.tell("drew", card=JOKER)
    if move.state.calm:
        move.tell("omen.passed", "A joker is put back, since no omen can come on this turn.")
        move.then(Step("redraw"))
        return
    move.set(omens=omens)
    move.note("omen", f"A joker: omen {omens} of {last}.", total=omens)
    if move.state.story:
        move.then(Step("story.omen"))
    elif omens >= last:
        end_game(move, "omens")
    else:
        move.then(Step("prompt", table="omen", heading=move.heading("An omen")), Step("shuffle"))


def _shuffle(move: Move, step: Step) -> None:
    state = move.state
    move.set(deck=move.shuffled(state.deck + state.discard), discard=())
    move.tell("shuffled", "The joker and the discard pile are shuffled back into the deck.")
    keep = ", keeping the cards in your hand out" if state.hand else ""
    move.then(Step("draw", pile="deck", instruction=f"{_SHUFFLE}{keep}."))


def _redraw(move: Move, step: Step) -> None:
    """The joker goes back, and the discard pile stays where it is."""
    move.set(deck=move.shuffled(move.state.deck))
    if {*move.state.deck, *move.state.discard} == {JOKER}:
        move.note("last.turn", "No card is left to draw.")
        end_game(move, "omens")
    elif set(move.state.deck) == {JOKER}:
        move.then(Step("shuffle"))
    else:
        move.then(Step("draw", pile="deck", instruction="Shuffle the joker back into the deck."))


def _card_decision(state: State, step: Step) -> Decision:
    pile = "deck" if step.pile == "deck" else "face deck"
    prompt = f"{step.instruction} Draw a card from the {pile}. Which is it?".strip()
    note = "Type it as 7h, 7♥, seven of hearts or joker." if pile == "deck" else "Such as Qd or Q♦."
    return Decision("card", "card", prompt, title=f"The {pile}", note=note, pile=step.pile)


def _answer_card(move: Move, step: Step, answer: str) -> None:
    card = cards.parse(answer)
    if card is None:
        raise Refusal("That is not a card. Type it as 7h, 7♥, seven of hearts or joker.")
    if card not in drawable(move.state, step.pile):
        where = _whereabouts(move.state, card, step.pile)
        raise Refusal(f"The {cards.name(card)} cannot be that card: {where}. Look again.")
    _drew(move, card)


def _whereabouts(state: State, card: Card, pile: str) -> str:
    """Why a card that a paper player has named cannot be on top of this pile."""
    if (card in FACES) != (pile == "faces"):
        return "it belongs in the face deck" if card in FACES else "the face deck holds only faces"
    for held, place in (
        (state.hand, "it is in your hand"),
        (state.discard, "it is in the discard pile"),
        (state.removed, "it has left the game"),
        (state.goal, "it is in the goal set"),
        (state.under, "it went under the face deck, and others lie above it"),
    ):
        if card in held:
            return place
    return "it is in an open spell"


STEPS: Steps = {
    "draw": _draw,
    "shuffle": _shuffle,
    "redraw": _redraw,
    "card": DecisionStep(_card_decision, _answer_card),
}
