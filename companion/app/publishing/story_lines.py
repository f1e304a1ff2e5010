"""The few lines that a reader needs, and that neither a prompt nor the player's prose has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from companion.app.publishing.cast_history import CastHistory
from companion.app.quoting import mentions
from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_state
from companion.journal.entries.entry import Entry
from companion.journal.logs.log_lines import MoveLine
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State

_REMINDER = re.compile(r"(?s)(.+?): “.*”")
_REMINDER_LEADS = ("You wrote", "Last time, you wrote")


def news(session: GameReader, cast: CastHistory) -> dict[str, tuple[str, ...]]:
    """Who has joined the cast and which value has changed, by the id of the next entry."""
    typed = session.public.typed

    def line(event: Mapping[str, Any], move: MoveLine) -> str:
        if event.get("type") == "value.changed":
            was, now = (typed.shown(typed.amended(event[key])) for key in ("was", "value"))
            return f"You lived by {was}. Now you live by {now}." if was and now else ""
        if event.get("type") == "slot.filled":
            state = load_state(move.state, session.id)
            if isinstance(state, State) and (met := cast.member(state, event["suit"])):
                return f"{met.role} comes into the story: {met.name}. {met.fragment}"
        return ""

    found: dict[str, tuple[str, ...]] = {}
    untold: list[str] = []
    for move in session.journal.lineage():
        untold += filter(None, (line(event, move) for event in move.events))
        if untold and move.entries:
            found[move.entries[-1].id], untold = tuple(untold), []
    return found


def names(lore: Iterable[Entity], entries: Sequence[Entry]) -> dict[str, str]:
    """By an entry's id, a line with the name given after it: if only a later entry has that."""
    found = {}
    for each in (each for each in lore if each.prompt and each.kind != "promise"):
        named = mentions.pattern(each.names, each.kind == "person")
        at = next((n for n, e in enumerate(entries) if e.about.get("prompt") == each.prompt), None)
        if at is None or named.search(f"{entries[at].prompt}\n{entries[at].prose}"):
            continue
        later = (e for e in entries[at + 1 :] if named.search(f"{e.prompt}\n{e.prose}"))
        if next(later, None):
            lead = "You mean" if each.kind == "person" else "You call this"
            found[entries[at].id] = f"{lead} {each.addressed}."
    return found


def without_reminders(prompt: str, spell_names: Sequence[str]) -> str:
    """Releases 1.0 and 1.1 wrote a prompt's reminders onto the page, after it. No book has them."""
    first, *rest = prompt.split("\n\n")
    leads = (*_REMINDER_LEADS, *spell_names)
    kept = (
        each for each in rest if not (found := _REMINDER.fullmatch(each)) or found[1] not in leads
    )
    return "\n\n".join((first, *kept))
