"""List what a player may correct: names, the goal, and the wording of spells."""

from companion.app.reading import entry_queries
from companion.app.reading.game_reader import GameReader
from companion.journal.entries.entry import Entry
from companion.rules.engine import cards
from companion.rules.grimoire.cast.wizard_sheet import Detail, amendable
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State


def details(session: GameReader) -> list[Detail]:
    """Everything that may be corrected."""
    finished = session.table.finished
    assert isinstance(session.state, State)
    return amendable(session.state) + [
        Detail(f"{spell.face}.effect", f"{cards.sign(spell.face)} Effect", effect.prose)
        for spell in finished
        if (effect := entry_queries.effect_of(session, spell.number))
    ]


def effect_entry(session: GameReader, detail: Detail) -> Entry | None:
    """The entry that a detail rewords, if it is a spell's effect."""
    spell = spell_reworded(session, detail)
    return entry_queries.effect_of(session, spell.number) if spell else None


def spell_reworded(session: GameReader, detail: Detail) -> Spell | None:
    """The spell whose effect a detail is, if it is one."""
    face, _, field = detail.key.partition(".")
    made = (s for s in session.table.finished if (s.face, s.fate) == (face, "complete"))
    return next(made) if field == "effect" else None
