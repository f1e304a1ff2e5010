"""Give a spell the player's own drawing, or take it off. It uses no turn, and changes no luck."""

from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.protocol import Event
from companion.rules.grimoire.entry import GrimoireEntry
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.spell import FREE, OWN, OWN_MARK, Spell
from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Pack

# The decisions that a drawing can settle, and the answer to each that leaves room for it.
ROOM_FOR_IT = {
    "glyph.ornament": OWN,
    "glyph.describe": OWN_MARK,
    "glyph.centre": FREE,
    "glyph.picture": "",
}


def set_drawing(state: State, number: int, name: str, pack: Pack) -> tuple[State, list[Event]]:
    """`name` is that of the stored drawing, or empty for our glyph alone."""

    def changed(spell: Spell) -> Spell:
        return replace(spell, drawing=name) if spell.number == number else spell

    move, spell = Move(state, pack), changed(state.spell(number))
    move.set(spells=tuple(map(changed, state.spells)), finished=tuple(map(changed, state.finished)))
    done = "is drawn in your own hand" if name else "is ours again"
    text = f"The glyph of the {cards.name(spell.face)} {done}."
    move.tell("glyph.drawn", text, spell=spell.face, number=number, drawing=name)
    step = state.agenda[0] if state.agenda else None
    if not (step and step.do in ROOM_FOR_IT and step.spell == number):  # or its entry is to come
        move.set(notes=(text,), sketch=spell)
        heading = f"The glyph · {cards.sign(spell.face)}"
        move.enter(GrimoireEntry("glyph", heading, card=spell.face, spell=number))
    move.set(notes=state.notes, sketch=changed(state.sketch) if state.sketch else None)
    return move.state, move.events
