"""[House] Give a finished spell its nature, and if the player likes, a limit."""

from dataclasses import replace

from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.entry import GrimoireEntry
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.spell import NATURES, Spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step

_LIMIT = "What can it not do, or when does it fail?"


def _revise(move: Move, spell: Spell) -> None:
    def with_it(spells: tuple[Spell, ...]) -> tuple[Spell, ...]:
        return tuple(spell if each.number == spell.number else each for each in spells)

    move.set(spells=with_it(move.state.spells), finished=with_it(move.state.finished))


def _nature_decision(state: State, step: Step) -> Decision:
    spell = state.spell(step.spell)
    options = tuple(Option(id, f"It {id}", note=what) for id, what in NATURES.items())
    default = Chance(f"nature:{spell.face}:{spell.cards}").choice(tuple(NATURES))
    prompt = f"What is the nature of {spell.name}?"
    note = "Each trial calls for some natures. Any other spell must be forced, at a price."
    return Decision("spell.nature", "pick", prompt, default, options, "A spell’s nature", note)


def _answer_nature(move: Move, step: Step, nature: str) -> None:
    spell = replace(move.state.spell(step.spell), nature=nature)
    _revise(move, spell)
    move.tell("spell.nature", spell=spell.face, nature=nature)


def _limit_decision(state: State, step: Step) -> Decision:
    prompt = f"{state.spell(step.spell).name} may have a limit. {_LIMIT}"
    title = "A spell’s limit"
    return Decision("spell.limit", "text", prompt, "", title=title, prose=True, optional=True)


def _answer_limit(move: Move, step: Step, answer: str) -> None:
    spell = move.state.spell(step.spell)
    if answer.strip():
        _revise(move, replace(spell, limited=True))
        heading = move.heading("Its limit")
        move.enter(GrimoireEntry("limit", heading, prompt=_LIMIT, spell=spell.number))


STEPS: Steps = {
    "spell.nature": DecisionStep(_nature_decision, _answer_nature),
    "spell.limit": DecisionStep(_limit_decision, _answer_limit),
}
