"""Quote the player's own sentences in a prompt: echoes, and the first entry at the end.

Give these functions `GameReader.public_entries`: an entry cannot know what another hides.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from companion.base.prose import parse, sentences, shortened, unquoted
from companion.journal.entries import Entry
from companion.rules import cards
from companion.rules.chance import Chance
from companion.rules.pack import Facts, Pack
from companion.rules.protocol import QUOTE
from companion.rules.state import State
from companion.rules.story.roles import REST
from companion.rules.wizard import role

_LOCATED = f"You marked this, once: “{QUOTE}”"
_ECHO_LIMIT = 600
_OPENING_LIMIT = 300


@dataclass(frozen=True)
class Echo:
    text: str
    mark: str  # a digest of the sentence, which is all that the log holds of it


def quotable(entry: Entry) -> str:
    """The player's own sentences in an entry, as plain text."""
    return parse(entry.prose).story


def quotable_entries(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that are part of the story, and have something that may be quoted."""
    return [entry for entry in entries if not entry.undone and quotable(entry)]


def opening_words(entries: Sequence[Entry]) -> str:
    """The first sentence or two that the player wrote in this game."""
    first = next((e for e in entries if not (e.undone or e.loose) and quotable(e)), None)
    if first is None:
        return "…"
    opening, *rest = sentences(quotable(first))
    if rest and len(opening) < 40:
        opening += f" {rest[0]}"
    return shortened(unquoted(opening), _OPENING_LIMIT)


def echo(state: State, pack: Pack, entries: Callable[[], Sequence[Entry]]) -> Echo | None:
    """A coda for the prompt being asked, with the oldest marked sentence not yet heard again.

    It is chosen outside the rules and from no stream of theirs, so it changes no odds.
    """
    asking = state.asking
    if asking is None or asking.table not in ("consort", "omen", "arcs") or asking.neutral:
        return None
    written = entries()
    echoed = [e.about["turn"] for e in written if "echo" in e.about and not e.undone]
    if state.story and (asking.roles or state.turn - max(echoed, default=-REST) <= REST):
        return None
    heard = {entry.about.get("echo") for entry in written if not entry.undone}
    for entry in (entry for entry in written if "==" in entry.prose and not entry.undone):
        for sentence, digests in _marks(entry.prose, state.seed):
            if heard.isdisjoint(digests):
                earlier = len(heard - {None})
                coda = _LOCATED if state.story else _coda(state, pack, asking.card, earlier)
                return Echo(coda.replace(QUOTE, unquoted(sentence)), digests[0]) if coda else None
    return None


@lru_cache(maxsize=2048)
def _marks(text: str, seed: int) -> list[tuple[str, list[str]]]:
    """Each marked sentence, with the digests by which the log may know that it was heard."""
    prose, found = parse(text), []
    typed = [" ".join(each[2:-2].splitlines()) for each in prose.written("marked")]
    for at, sentence in enumerate(prose.marks):
        # A formatter changes the sign for italics; and release 1.0 took the mark as it was typed.
        forms = (f"{seed}:{form}" for form in (sentence.replace("_", "*"), *typed[at : at + 1]))
        digests = [blake2b(form.encode(), digest_size=6).hexdigest() for form in forms]
        found += [(sentence, digests)] if len(sentence) <= _ECHO_LIMIT else []
    return found


def _coda(state: State, pack: Pack, card: str, earlier: int) -> str:
    suit = cards.suit(card) if card else cards.SUITS[0]
    codas = [p for p in pack.prompts("echo", role(suit) if card else "omen") if not pack.veiled(p)]
    if not codas:
        return ""
    coda = Chance(f"{state.seed}:echo").shuffled(codas)[earlier % len(codas)]
    person = state.slots[suit] if card else None
    return pack.render(coda.text, Facts(state.wizard, state.wizard.values[suit], person, person))


def excerpt(entry: Entry, limit: int) -> str:
    """The beginning of what may be quoted of an entry, on one line."""
    return shortened(" ".join(quotable(entry).split()), limit)
