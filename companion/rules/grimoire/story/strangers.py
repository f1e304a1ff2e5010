"""Fill an empty slot with a stranger, who may turn out to be someone already known."""

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.cast import meetings_and_partings
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.wizard import Person, role

_NEW = "new"
_OFFERED = 6


def _answer_slot(move: Move, step: Step, suit: str) -> None:
    state = move.state
    known = [
        each.id
        for each in reversed(state.lore)
        if each.kind == "person"
        and each.origin != "heir"
        and not (each.lost or each.retired or state.is_in_cast(each))
        and not (move.pack.hidden(each.name) or move.pack.in_doubt(each))
    ]
    if known:
        move.then(Step("slot.who", suit=suit, candidates=tuple(known[:_OFFERED])))
    else:
        meetings_and_partings.answer_slot(move, step, suit)


def _who_decision(state: State, step: Step) -> Decision:
    prompt = f"Who is this new {role(step.suit)}?"
    known = (state.entities[id] for id in step.candidates if id in state.entities)
    known = (
        each for each in known if not (state.is_in_cast(each) or each.lost)
    )  # by an edit since
    options = (
        Option(_NEW, "Someone new"),
        *(Option(each.id, each.name, note="someone you already know") for each in known),
    )
    return Decision("slot.who", "pick", prompt, _NEW, options, title="A meeting")


def _answer_who(move: Move, step: Step, answer: str) -> None:
    if answer == _NEW:
        meetings_and_partings.answer_slot(move, step, step.suit)
    else:
        known = move.state.entities[answer]
        person = Person(known.name, known.pronouns or Person.pronouns, id=known.id)
        move.then(Step("slot.pronouns", suit=step.suit, person=person))


STEPS: Steps = {
    "slot.choose": DecisionStep(meetings_and_partings.slot_decision, _answer_slot),
    "slot.who": DecisionStep(_who_decision, _answer_who),
}
