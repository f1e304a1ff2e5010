"""[House] A trial calls for some natures. Cast a spell that fits, force one, or take the harm."""

from dataclasses import replace
from functools import partial

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.english import listed
from companion.rules.engine.option_terms import Remark
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts.costs import at_limit
from companion.rules.grimoire.prompts.default_choices import harm
from companion.rules.grimoire.prompts.prompting import (
    answer_consequence,
    consequence_decision,
    pass_if_veiled,
)
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import Asking, State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.dealing import Occasion, deal
from companion.rules.grimoire.story_state import Recall
from companion.rules.packs.consequence import Consequence

NO_SPELL = "none"
CASTING_AGAIN = 1  # Corruption, for the spell that answered the last trial too; it is never fatal
_FORCED = Consequence(
    wounds=1, then="It was never made for this. How does it go wrong, as it works?"
)


def begin(move: Move) -> bool:
    """Deal a trial, if one applies. A spell from an earlier release is first given its nature."""
    if unknown := [spell for spell in move.state.castable if not spell.nature]:
        move.then(*(Step("spell.nature", spell=each.number) for each in unknown), Step("trial"))
        return True
    if not deal(move, Occasion(Step("prompt", table="trial", heading=move.heading("A trial")))):
        return False
    asking = _asking(move.state)
    spells = [each for each in move.state.castable[::-1] if each.limited or not asking.presses]
    casting, *forced, no_spell = asking.consequences
    ways = (casting, *(forced or [_FORCED]))
    asking = replace(asking, ways=ways)
    casts = (_at_best(move.state, asking, spell) for spell in spells)
    move.set(asking=replace(asking, consequences=(*casts, no_spell)))
    fitting = [spell.face for spell in spells if _fits(asking, spell)]
    move.tell("trial", spells=[spell.face for spell in spells], fitting=fitting)
    move.set_story(trial_turn=move.state.turn)
    move.then(Step("trial.spell"), Step("entry"))
    pass_if_veiled(move)
    return True


def _begin(move: Move, step: Step) -> None:
    begin(move)


def _asking(state: State) -> Asking:
    assert state.asking is not None
    return state.asking


def _fits(asking: Asking, spell: Spell) -> bool:
    return not asking.natures or spell.nature in asking.natures


def _casting(state: State, asking: Asking, *spells: Spell) -> Consequence:
    """What comes of casting one spell, or two together."""
    assert state.story is not None
    way = asking.ways[0 if all(_fits(asking, spell) for spell in spells) else 1]
    again = CASTING_AGAIN if spells[0].number in state.story.spells_cast[-1:] else 0
    if at_limit(state, replace(way, corruption=way.corruption + again)):
        again = 0
    other = spells[1].number if spells[1:] else 0
    way = replace(way, label="", then="" if asking.neutral else way.then)
    return replace(way, casts=spells[0].number, casts_too=other, corruption=way.corruption + again)


def _pairs(state: State, asking: Asking, spell: Spell) -> list[Consequence]:
    others = (each for each in state.castable[::-1] if each.number != spell.number)
    return [_casting(state, asking, spell, other) for other in others]


def _at_best(state: State, asking: Asking, spell: Spell) -> Consequence:
    """What comes of choosing a spell: if it is the first of two, with the best of the others."""
    if not asking.together:
        return _casting(state, asking, spell)
    return replace(min(_pairs(state, asking, spell), key=partial(harm, state)), casts_too=0)


def _spell_decision(state: State, step: Step) -> Decision:
    """The first spell of a trial; or with `step.spell`, the second of two."""
    asking = _asking(state)
    labelled = tuple(
        replace(each, label=f"Cast {_chosen(state, each).name}") if each.casts else each
        for each in asking.consequences
    )
    choice = consequence_decision(
        state.changed(asking=replace(asking, consequences=labelled)), step
    )
    options = [
        _spell_option(state, option, each) if each.casts else replace(option, id=NO_SPELL)
        for option, each in zip(choice.options, labelled, strict=True)
    ]
    default = options[int(choice.default or 1) - 1].id
    choice = replace(choice, options=tuple(options), default=default, note=_call(asking))
    if not step.spell:
        return replace(choice, id="trial.spell")
    prompt = f"What do you cast together with {state.spell(step.spell).name}?"
    return replace(choice, id="trial.second", prompt=prompt, passable=False)


def _chosen(state: State, consequence: Consequence) -> Spell:
    return state.spell(consequence.casts_too or consequence.casts)


def _spell_option(state: State, option: Option, consequence: Consequence) -> Option:
    assert state.story is not None
    asking, spell = _asking(state), _chosen(state, consequence)
    remarks = []
    if spell.nature:
        does = brief = full = f"it {spell.nature}"
        if asking.natures and _fits(asking, spell):
            brief, full = f"{does}, and serves", f"{does}, which is what is needed"
        elif asking.natures:
            brief, full = f"{does}, so it must be forced", f"{does}, which is not what is needed"
        remarks.append(Remark(brief, full))
    others = (each for each in state.castable if each.number != spell.number)
    if asking.together and _fits(asking, spell) and not any(_fits(asking, x) for x in others):
        remarks.append(
            Remark("no second spell serves", "but your second spell will have to be forced")
        )
    is_again = consequence.casts in state.story.spells_cast[-1:] and not consequence.casts_too
    if is_again and consequence.corruption:
        remarks.append(
            Remark("cast last time too", "you cast it in your last trial too, which corrupts")
        )
    return Option.with_terms(
        spell.face, option.label, *remarks, *option.terms, warning=option.warning
    )


def _call(asking: Asking) -> str:
    """What the trial calls for."""
    if not asking.natures:
        return "It takes two spells together." if asking.together else ""
    natures = listed(asking.natures, "or")
    if asking.together:
        return f"It takes two spells together, each of which {natures}."
    return f"It calls for a spell that {natures}."


def _answer_spell(move: Move, step: Step, answer: str) -> None:
    ids = [option.id for option in _spell_decision(move.state, step).options]
    no_spell = _asking(move.state).consequences[-1]
    answer_consequence(move, step, str(ids.index(answer) + 1))
    state, asking = move.state, _asking(move.state)
    (chosen,) = asking.consequences
    if not chosen.casts:
        recalls = asking.recalls[1:] if step.spell else asking.recalls
        move.set(asking=replace(asking, spell=0, recalls=recalls))
        return
    spell = _chosen(state, chosen)
    recall = Recall("limit" if asking.presses else "spell", str(spell.number))
    asking = replace(asking, spell=chosen.casts, recalls=(recall, *asking.recalls))
    if asking.together and not step.spell:
        asking = replace(asking, consequences=(*_pairs(state, asking, spell), no_spell))
        move.then(Step("trial.spell", spell=spell.number))
    move.set(asking=asking)


STEPS: Steps = {"trial": _begin, "trial.spell": DecisionStep(_spell_decision, _answer_spell)}
