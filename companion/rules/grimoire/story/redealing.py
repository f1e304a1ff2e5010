"""[House] Take a located game's prompt off the table: it is passed, or is no longer true."""

from dataclasses import replace

from companion.rules.grimoire.move import Move
from companion.rules.grimoire.prompts.prompting import make_neutral
from companion.rules.grimoire.state import Asking, State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import arcs, pacing, trials
from companion.rules.grimoire.story.dealing import Occasion, ask

_ANSWERING = ("consequence", "trial.spell", "entry")


def pass_prompt(move: Move) -> None:
    """An opening question gives way to another that settles the same thing."""
    asking = move.state.asking
    assert asking is not None
    if asking.table == "opening" and asking.occasion:
        _withdraw(move)
        if ask(
            move, Occasion(replace(asking.occasion, heading=asking.heading), avoiding=asking.id)
        ):
            return
        move.state = move.before
    make_neutral(move)


def is_outdated(before: State, after: State, told_of: str = "") -> bool:
    """Whether the prompt on the table names someone or something that no longer fits it.

    `told_of` is the id of one whose condition the player has just given. To say again that they
    are dead or away is to say that the prompt has got them wrong.
    """
    if not (after.story and (asking := after.asking)):
        return False

    def facts(state: State, id: str) -> object:
        each = state.entities.get(id)
        return each and (each.kind, each.condition, each.holder, each.pronouns, each.retired)

    if told_of in asking.named and after.entities[told_of].condition:
        return True
    named = (id for id in asking.named if id in before.entities)
    return any(facts(before, id) != facts(after, id) for id in named)


def deal_another(move: Move) -> None:
    """Put another prompt for the same occasion in the place of the one on the table, at no cost."""
    asking = move.state.asking
    assert asking is not None
    step = asking.occasion
    if step is None:  # an earlier release dealt it
        move.set(asking=replace(asking, consequences=()))
        move.set(agenda=(Step("entry"), *_after_answering(move.state)))
        make_neutral(move)
    else:
        _withdraw(move)
        move.set(asked=tuple(id for id in move.state.asked if id != asking.id))
        _ask_again(move, asking, replace(step, heading=asking.heading))
    move.tell("redealt", "That prompt is withdrawn.", prompt=asking.id)


def _ask_again(move: Move, asking: Asking, step: Step) -> None:
    if asking.table == "trial":
        trials.begin(move)
    elif asking.table in ("arcs", "consort", "parting"):
        if asking.table == "arcs":
            arcs.take_back_beat(move, step.suit)
        if asking.table != "parting" or step.suit not in move.state.present:
            pacing.meet(move, replace(step, table="consort"))
    elif step.do != "prompt":  # it gathers its own facts
        move.then(step)
    else:
        pacing.ask_for_table(move, step)


def _withdraw(move: Move) -> None:
    move.set(asking=None, agenda=_after_answering(move.state))


def _after_answering(state: State) -> tuple[Step, ...]:
    agenda = state.agenda
    while agenda and agenda[0].do in _ANSWERING:
        agenda = agenda[1:]
    return agenda
