"""Fill the marks by which an interlude quotes the player, from the pages as they now stand."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.app.mentions import description, gist, last_about
from companion.base.prose import unquoted
from companion.journal.entries import Entry
from companion.rules.bluff.boasts import VICTIMS
from companion.rules.games import AnyState
from companion.rules.protocol import Decision, Event

_MARK = re.compile(r"⟦(gist|phrase) ([\w.-]+)\|([^|⟧]*)\|([^⟧]*)⟧")
_VICTIM = "|".join(VICTIMS.values())
# A phrase ends at a stop, at the boast's own victims, or at a word that joins on another.
_BREAK = re.compile(
    rf"[.,;:!?…—–()“”\"]+|\b(?:{_VICTIM})s?\b(?!['’])|"
    r"\b(?:into|and|but|while|because|until|when|which|who|with|so|then)\b",
    re.IGNORECASE,
)
_PHRASE = 8  # words, at most


def phrase(text: str) -> str:
    """The run of words that a listener would seize on: the weightiest, and the later of two."""
    runs = [run.split() for run in _BREAK.split(text)]
    telling = [run[-_PHRASE:] for run in runs if len(run) > 1]

    def weight(at: int) -> float:
        return sum(len(word) for word in telling[at] if len(word) > 3) * (1.5 if at else 1)

    best = max(reversed(range(len(telling))), key=weight, default=None)
    return text.rstrip(".!?") if best is None else " ".join(telling[best])


class OwnWords:
    """`entries` gives the public entries. It is called only if there is a mark to fill."""

    def __init__(self, state: AnyState, entries: Callable[[], Sequence[Entry]]) -> None:
        self._state, self._entries = state, entries

    def said(self, key: str) -> str:
        """The gist of the entry with this key. `spell.2` is the second spell completed."""
        state, entries = self._state, self._entries()
        if not key.startswith("spell."):
            entry = last_about(entries, "words", key)
            return gist(entry) if entry else ""
        complete = [spell.number for spell in state.completed] if state.kind == "grimoire" else []
        number = {f"spell.{at}": each for at, each in enumerate(complete, 1)}.get(key, -1)
        return description(number, entries)

    def filled(self, text: str) -> str:
        def quotation(mark: re.Match[str]) -> str:
            how, key, lead, otherwise = mark.groups()
            said = unquoted(self.said(key))
            return f"{lead}“{phrase(said) if how == 'phrase' else said}”" if said else otherwise

        return _MARK.sub(quotation, text)

    def events(self, events: Sequence[Event]) -> list[Event]:
        return [replace(e, text=self.filled(e.text)) if "⟦" in e.text else e for e in events]

    def decision(self, decision: Decision) -> Decision:
        options = tuple(replace(each, note=self.filled(each.note)) for each in decision.options)
        return replace(decision, prompt=self.filled(decision.prompt), options=options)
