"""Remind the player of their own sentences under a located game's prompt. No page holds these."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from companion.app.lore import lore_suggestions, spell_names
from companion.app.lore.lore_list import sentence_about
from companion.app.quoting.mentions import description, gist, last_about
from companion.base.prose import in_quotes
from companion.journal.entries.entry import Entry
from companion.rules.engine.protocol import SPELL_QUOTE, Decision, Option
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.arcs import arc_of
from companion.rules.grimoire.story_state import Lore

_AT_MOST = 2  # quotations under one prompt
_SPELL_QUOTE = re.compile(SPELL_QUOTE.format(r"(\d+)"))

Ancestors = Callable[[], Sequence[Entry]]


def with_recalls(
    decision: Decision,
    state: State,
    lore: Sequence[Lore],
    entries: Sequence[Entry],
    ancestors: Ancestors,
    noticed: Mapping[str, str],
) -> Decision:
    """`entries` and the `ancestors`' are public. `lore` is the prompt's, as it is known."""
    if decision.id == "lore.name":
        return replace(decision, default=_suggestion(state, entries, noticed))
    if decision.id == "spell.name":
        step = state.agenda[0]
        name = spell_names.suggest(step.text, state.spell(step.spell).kept)
        return replace(decision, default=name or decision.default)
    if not state.asking or state.interlude:
        return decision
    said = list(dict.fromkeys(_recalled(state, lore, entries, ancestors)))[:_AT_MOST]
    return replace(
        decision,
        prompt="\n\n".join((decision.prompt, *said)),
        options=tuple(_described(option, entries) for option in decision.options),
    )


def _described(option: Option, entries: Sequence[Entry]) -> Option:
    def quote(found: re.Match[str]) -> str:
        text = description(int(found[1]), entries)
        return f" · {in_quotes(text)}" if text else ""

    return replace(option, note=_SPELL_QUOTE.sub(quote, option.note))


def _recalled(
    state: State, known: Sequence[Lore], entries: Sequence[Entry], ancestors: Ancestors
) -> Iterator[str]:
    assert state.asking is not None
    for what, _, which in (each.partition(":") for each in state.asking.recalls):
        lead, text = "You wrote", ""
        if what == "spell":
            lead, text = state.spell(int(which)).name, description(int(which), entries)
        elif what == "lore" and (lore := next((x for x in known if x.number == int(which)), None)):
            inherited = lore.origin == "heir"
            told = sentence_about(lore, ancestors() if inherited else entries, latest=not inherited)
            lead, text = f"{state.ancestor} wrote" if inherited else lead, told[1] if told else ""
        elif what == "boast":
            key, _, victims = which.partition(":")
            entry = last_about(entries, "words", key)
            lead, text = "At brunch, you said", gist(entry) if entry else ""
            if not text:
                yield f"At brunch, you boasted of bewitching {victims}."
        elif what in ("cast", "arc"):
            arc = arc_of(state, which) if what == "cast" else None
            entry = last_about(entries, "arc", arc.id if arc else which)
            lead, text = "Last time, you wrote", gist(entry) if entry else ""
        if text:
            yield f"{lead}: {in_quotes(text)}"


def _suggestion(state: State, entries: Sequence[Entry], noticed: Mapping[str, str]) -> str:
    step = state.agenda[0]
    entry = last_about(entries, "prompt", step.table)
    if entry is None or entry.about.get("turn") != state.turn:
        return ""
    known = [state.wizard.name, *(person.name for person in state.slots.values() if person)]
    known += [name for each in state.lore if each.origin != "link" for name in each.names]
    known += [state.story.setting.name, state.story.setting.threat] if state.story else []
    return lore_suggestions.suggest(entry.prose, step.when.partition(":")[0], known, noticed)
