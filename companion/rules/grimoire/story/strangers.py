"""Fill an empty slot with a stranger, who may turn out to be someone already known."""

from dataclasses import replace

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.cast import friends_and_foes
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State, Step
from companion.rules.grimoire.story.lore import folded
from companion.rules.wizard import Person, role

_NEW = "new"
_OFFERED = 6


def _take_slot(move: Move, step: Step, suit: str) -> None:
    cast = {folded(person.name) for person in move.state.slots.values() if person}
    known = [
        Option(str(each.number), each.name, note="someone you already know")
        for each in reversed(move.state.lore)
        if each.kind == "person"
        and each.origin != "heir"
        and not (each.lost or each.retired or folded(each.name) in cast)
        and not move.pack.hidden(each.name)
    ]
    if known:
        options = (Option(_NEW, "Someone new"), *known[:_OFFERED])
        move.then(Step("slot.who", suit=suit, options=options))
    else:
        friends_and_foes.take_slot(move, step, suit)


def _put_who(state: State, step: Step) -> Decision:
    prompt = f"Who is this new {role(step.suit)}?"
    return Decision("slot.who", "pick", prompt, _NEW, step.options, title="A meeting")


def _take_who(move: Move, step: Step, answer: str) -> None:
    if answer == _NEW:
        friends_and_foes.take_slot(move, step, step.suit)
    else:
        name = next(option.label for option in step.options if option.id == answer)
        move.then(replace(step, do="slot.pronouns", person=Person(name), options=()))


STEPS: Steps = {
    "slot.choose": DecisionStep(friends_and_foes.put_slot, _take_slot),
    "slot.who": DecisionStep(_put_who, _take_who),
}
