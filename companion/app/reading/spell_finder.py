"""Find the spell that a player means by what they typed."""

from collections.abc import Sequence

from companion.base.printing import one_line
from companion.base.prose import public
from companion.base.prose.words import words
from companion.rules.engine import cards
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.spell import Spell


def spell_called(typed: str, spells: Sequence[Spell], which: str = "spell in this game") -> Spell:
    """The spell with this face, name or part of a name. Of two with one face, it is the later."""
    face, wanted = cards.parse(typed), " ".join(words(typed))
    named = [(spell, " ".join(words(spell.name))) for spell in spells if wanted]
    found = (
        sorted((spell for spell in spells if spell.face == face), key=lambda s: s.number)[-1:]
        or [spell for spell, name in named if name == wanted]
        or [spell for spell, name in named if not face and f" {wanted} " in f" {name} "]
        or [spell for spell, name in named if not face and wanted in name]
    )
    if len(found) == 1:
        return found[0]
    listed = (f"{spell.face} {public(spell.name)}".strip() for spell in found or spells)
    fault = "More than one spell is" if found else f"No {which} is"
    remedy = f"Give one of: {', '.join(listed)}." if spells else "Play on until one is open."
    raise Refusal(f"{fault} called “{one_line(typed)[:60]}”. {remedy}")
