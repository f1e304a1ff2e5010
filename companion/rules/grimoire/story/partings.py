"""[House] Give one of the cast who has died or left a last beat, and then empty their slot."""

from companion.rules.grimoire.cast import condition_wording
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import arcs
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.grimoire.story_state import Recall

CAPTIVITY = 10  # turns for which one who is held keeps their slot


def due(state: State) -> list[str]:
    """The suits of those whose last beat is owed."""
    people = ((each.suit, state.entities[each.person]) for each in state.cast)
    return [
        suit
        for suit, person in people
        if person.condition
        and (person.condition != "held" or state.turn - person.since > CAPTIVITY)
    ]


def surely_due(move: Move) -> list[str]:
    """The same, less any who may have been freed or come back, by a hint in the writing."""
    return [suit for suit in due(move.state) if not move.pack.in_doubt(_in_slot(move.state, suit))]


def ask_of_those_in_doubt(move: Move) -> None:
    """Ask how things stand with each whose last beat waits on that."""
    people = (_in_slot(move.state, suit) for suit in due(move.state))
    move.then(*(Step("lore.check", entity=each.id) for each in filter(move.pack.in_doubt, people)))


def _in_slot(state: State, suit: str) -> Entity:
    return next(state.entities[each.person] for each in state.cast if each.suit == suit)


def ask_last_beat(move: Move, suit: str, heading: str = "") -> bool:
    """Say whether one was asked. If the packs have none, the slot empties without it."""
    person, arc = move.state.slots[suit], arcs.arc_of(move.state, suit)
    assert person is not None
    heading = heading or move.heading(person.name)
    step = Step("prompt", suit=suit, table="parting", when=person.condition, heading=heading)
    recalls = (Recall("lore", person.id),)
    if ask(move, Occasion(step, arc.id if arc and arc.beats else "", recalls=recalls)):
        return True
    part(move, suit)
    return False


def part(move: Move, suit: str) -> None:
    """Close the arc of one who is no longer here, and empty their slot."""
    if (person := move.state.slots[suit]) and person.condition:
        arcs.cut_short(move, suit, condition_wording.parting(move.state.entities[person.id]))
