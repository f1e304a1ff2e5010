"""A trial: something happens that a finished spell might answer. Cast one, or take the harm."""

from dataclasses import replace

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.option_terms import Remark
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts.prompting import (
    answer_consequence,
    consequence_decision,
    pass_if_veiled,
)
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.dealing import Occasion, deal
from companion.rules.grimoire.story_state import Recall
from companion.rules.packs.consequence import Consequence

NO_SPELL = "none"
CASTING_AGAIN = 1  # Corruption


def begin(move: Move) -> bool:
    """Deal a trial, if one applies. Its first consequence, casting, is offered for each spell."""
    if not deal(move, Occasion(Step("prompt", table="trial", heading=move.heading("A trial")))):
        return False
    asking = move.state.asking
    assert asking is not None
    casting, harm = asking.consequences
    spells = move.state.completed[::-1]

    def cast(number: int) -> Consequence:
        price = CASTING_AGAIN if number in move.story.spells_cast else 0
        return replace(casting, casts=number, corruption=casting.corruption + price)

    casts = (cast(spell.number) for spell in spells)
    move.set(asking=replace(asking, consequences=(*casts, harm)))
    move.tell("trial", spells=[spell.face for spell in spells])
    move.then(Step("trial.spell"), Step("entry"))
    pass_if_veiled(move)
    return True


def _spell_decision(state: State, step: Step) -> Decision:
    assert state.asking is not None and state.story is not None
    asking = state.asking
    labelled = tuple(
        replace(each, label=f"Cast {state.spell(each.casts).name}") if each.casts else each
        for each in asking.consequences
    )
    choice = consequence_decision(
        replace(state, asking=replace(asking, consequences=labelled)), step
    )
    options = []
    for option, each in zip(choice.options, labelled, strict=True):
        if each.casts:
            again = [Remark("cast before")] if each.casts in state.story.spells_cast else []
            face, terms = state.spell(each.casts).face, (*option.terms, *again)
            options.append(Option.with_terms(face, option.label, *terms, warning=option.warning))
        else:
            options.append(replace(option, id=NO_SPELL))
    default = options[int(choice.default or 1) - 1].id
    return replace(choice, id="trial.spell", options=tuple(options), default=default)


def _answer_spell(move: Move, step: Step, answer: str) -> None:
    ids = [option.id for option in _spell_decision(move.state, step).options]
    answer_consequence(move, step, str(ids.index(answer) + 1))
    asking = move.state.asking
    assert asking is not None
    if number := asking.consequences[0].casts:
        recalls = (Recall("spell", str(number)), *asking.recalls)
        move.set(asking=replace(asking, spell=number, recalls=recalls))


STEPS: Steps = {"trial.spell": DecisionStep(_spell_decision, _answer_spell)}
