"""A trial: something happens that a finished spell might answer. Cast one, or take the harm."""

from dataclasses import replace

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.protocol import SPELL_QUOTE, Decision
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts.prompting import put_consequence, take_consequence
from companion.rules.grimoire.state import State, Step
from companion.rules.grimoire.story.dealing import Occasion, deal

NO_SPELL = "none"
CASTING_AGAIN = 1  # Corruption


def begin(move: Move) -> bool:
    """A trial's first consequence is that of casting, and it is offered once for each spell."""
    if not deal(move, Occasion(Step("prompt", table="trial", text=move.heading("A trial")))):
        return False
    asking = move.state.asking
    assert asking is not None
    casting, harm = asking.consequences
    spells = move.state.completed[::-1]
    casts = (
        replace(
            casting,
            casts=spell.number,
            corruption=casting.corruption
            + CASTING_AGAIN * (spell.number in move.story.spells_cast),
        )
        for spell in spells
    )
    move.set(asking=replace(asking, consequences=(*casts, harm)))
    move.tell("trial", spells=[spell.face for spell in spells])
    move.then(Step("trial.spell"), Step("entry"))
    return True


def _put_spell(state: State, step: Step) -> Decision:
    assert state.asking is not None and state.story is not None
    asking = state.asking
    labelled = tuple(
        replace(each, label=f"Cast {state.spell(each.casts).name}") if each.casts else each
        for each in asking.consequences
    )
    choice = put_consequence(replace(state, asking=replace(asking, consequences=labelled)), step)
    options = []
    for option, each in zip(choice.options, labelled, strict=True):
        if each.casts:
            again = " (cast before)" if each.casts in state.story.spells_cast else ""
            note = f"{option.note}{again}{SPELL_QUOTE.format(each.casts)}"
            options.append(replace(option, id=state.spell(each.casts).face, note=note))
        else:
            options.append(replace(option, id=NO_SPELL))
    default = options[int(choice.default or 1) - 1].id
    return replace(choice, id="trial.spell", options=tuple(options), default=default)


def _take_spell(move: Move, step: Step, answer: str) -> None:
    ids = [option.id for option in _put_spell(move.state, step).options]
    take_consequence(move, step, str(ids.index(answer) + 1))
    asking = move.state.asking
    assert asking is not None
    if number := asking.consequences[0].casts:
        move.set(asking=replace(asking, spell=number, recalls=(f"spell:{number}", *asking.recalls)))


STEPS: Steps = {"trial.spell": DecisionStep(_put_spell, _take_spell)}
