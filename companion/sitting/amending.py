"""Corrections. Most change the state; a spell's effect is prose, and is reworded on the page."""

from companion.rules import cards
from companion.rules.character import Detail
from companion.sitting import memory
from companion.sitting.sitting import Sitting


def details(sitting: Sitting) -> list[Detail]:
    return sitting.amendable() + [
        Detail(f"{spell.face}.effect", f"{cards.sign(spell.face)} Effect", effect.prose)
        for spell in sitting.table.finished
        if (effect := memory.effect_of(sitting, spell.number))
    ]


def amend(sitting: Sitting, detail: Detail, text: str) -> str:
    """Make a correction, and say what was done."""
    face, _, field = detail.key.partition(".")
    if text == detail.text:
        return "Nothing was changed."
    if field != "effect":
        return sitting.amend(detail.key, text)[0].text
    spell = next(s for s in sitting.table.finished if (s.face, s.fate) == (face, "complete"))
    sitting.write(text, memory.effect_of(sitting, spell.number))
    return f"{spell.name} is reworded. The earlier wording stays on its page."
