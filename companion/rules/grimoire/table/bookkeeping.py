"""[House] Tell the decisions that answer themselves, or belong on the screen before them.

The browser does not show these by themselves. Plain play and JSON ask them all.
"""

from companion.rules.engine.option_terms import Total
from companion.rules.engine.protocol import Decision

# A screen that asks one of these decisions also asks those that follow it.
ASKED_TOGETHER = {
    "spell.name": ("spell.nature", "spell.limit", "glyph.centre"),
    "slot.name": ("slot.pronouns", "slot.fragment"),
    "slot.pronouns": ("slot.fragment",),
    "duel.rules": ("duel.second", "duel.death"),
}


def obvious_answer(decision: Decision) -> str:
    """The answer that nobody would think about, if there is one."""
    safe = [option for option in decision.options if option.enabled and not option.warning]
    if decision.id in ("quest.spell", "quest.source", "slot.choose"):
        is_alone = len(safe) == sum(option.enabled for option in decision.options) == 1
        return safe[0].id if is_alone else ""
    if decision.id != "research.place":
        return ""
    totals = {o.id: term for o in safe for term in o.terms if isinstance(term, Total)}
    finishing = [id for id, term in totals.items() if term.total == term.target]
    fitting = finishing or list(totals)
    return fitting[0] if len(fitting) == 1 else ""


def is_bookkeeping(decision: Decision) -> bool:
    """Whether it is neither writing nor a choice between two things or more."""
    if decision.prose or decision.id in ("words", "spell.words"):
        return False
    return sum(option.enabled for option in decision.options) < 2
