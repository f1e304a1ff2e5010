"""Quote the player's own sentences in a prompt: echoes, and the first entry at the end.

Give these functions `GameReader.public_entries`: an entry cannot know what another hides.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b

from companion.app.quoting.mentions import quotable
from companion.base.prose import parse, sentences, shortened, unquoted
from companion.journal.entries.entry import Entry
from companion.journal.pages.quote_links import QuoteLink
from companion.rules.engine import cards
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import QUOTE
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.roles import REST
from companion.rules.packs.pack import Facts, Pack
from companion.rules.wizard import role

# The last prompt of a game, when there are no first words to quote.
FIRST_PAGE = "You turn back to the first page of this book. What would you tell whoever wrote it?"
_LOCATED = f"You marked this, once: “{QUOTE}”"
_ECHO_LIMIT = 600
_OPENING_LIMIT = 300


@dataclass(frozen=True)
class Quotation:
    """Some of the player's public words, and the entry that they are from."""

    entry: Entry
    text: str  # it may be cut short, with an ellipsis; and a marked line has its emphasis

    @cached_property
    def words(self) -> str:
        """As they stand in the entry's plain text; or nothing, if not in one piece."""
        line = parse(self.entry.prose).line
        return next((each for each in spellings(self.text) if each in line), "")

    @property
    def link(self) -> QuoteLink:
        return QuoteLink.to(self.entry.id, self.words)

    @property
    def on_page(self) -> str:
        """What a page holds in its place."""
        is_cut = self.text.endswith("…") and not self.words.endswith("…")
        return self.link.token + ("…" if is_cut else "")


@dataclass(frozen=True)
class Echo:
    """A sentence that the player ==marked==, brought back at the end of a later prompt."""

    coda: str  # with `QUOTE` where the sentence goes
    quotation: Quotation
    mark: str  # a digest of the sentence, by which the log knows that it was heard


def spellings(quotation: str) -> list[str]:
    """How a quotation may stand in an entry's plain text: with no emphasis, or no ellipsis."""
    from companion.base.prose.inline import plain, unstruck

    whole = (quotation, plain(unstruck(quotation)))
    return list(filter(None, dict.fromkeys((*whole, *(each.removesuffix("…") for each in whole)))))


def quotable_entries(entries: Sequence[Entry]) -> list[Entry]:
    """The entries that are part of the story, and have something that may be quoted."""
    return [entry for entry in entries if parse(entry.prose).story]


def opening_words(entries: Sequence[Entry]) -> Quotation | None:
    """The first sentence or two that the player wrote in this game."""
    first = next((entry for entry in entries if not entry.loose and quotable(entry).story), None)
    if first is None:
        return None
    opening, *rest = sentences(quotable(first).story)
    if rest and len(opening) < 40:
        opening += f" {rest[0]}"
    return Quotation(first, shortened(unquoted(opening), _OPENING_LIMIT))


def echo(state: State, pack: Pack, entries: Callable[[], Sequence[Entry]]) -> Echo | None:
    """A coda for the prompt being asked, with the oldest marked sentence not yet heard again.

    It is chosen outside the rules and from no stream of theirs, so it changes no odds.
    """
    asking = state.asking
    if asking is None or asking.table not in ("consort", "omen", "arcs") or asking.neutral:
        return None
    written = entries()
    echoes = [entry.about for entry in written if "echo" in entry.about]
    latest = max((about["turn"] for about in echoes), default=-REST)
    if state.story and (asking.roles or state.turn - latest <= REST):
        return None
    heard = {about["echo"] for about in echoes}
    for entry in (entry for entry in written if "==" in entry.prose):
        for sentence, digest in _marks(quotable(entry).text, state.seed):
            if digest not in heard:
                coda = _LOCATED if state.story else _coda(state, pack, asking.card, len(heard))
                return Echo(coda, Quotation(entry, unquoted(sentence)), digest) if coda else None
    return None


@lru_cache(maxsize=2048)
def _marks(text: str, seed: int) -> list[tuple[str, str]]:
    """Each marked sentence that can be echoed, and its digest."""
    prose, found = parse(text), []
    for sentence in (each for each in prose.marks if len(each) <= _ECHO_LIMIT):
        if any(each in prose.line for each in spellings(sentence)):
            same = f"{seed}:{sentence.replace('_', '*')}"  # a formatter changes the sign of italics
            found.append((sentence, blake2b(same.encode(), digest_size=6).hexdigest()))
    return found


def _coda(state: State, pack: Pack, card: str, earlier: int) -> str:
    """The pack's wording around an echo, when there have been so many `earlier` echoes."""
    suit = cards.suit(card) if card else cards.SUITS[0]
    codas = [p for p in pack.prompts("echo", role(suit) if card else "omen") if not pack.veiled(p)]
    if not codas:
        return ""
    coda = Chance(f"{state.seed}:echo").shuffled(codas)[earlier % len(codas)]
    person = state.slots[suit] if card else None
    return pack.render(coda.text, Facts(state.wizard, state.wizard.values[suit], person, person))


def excerpt(entry: Entry, limit: int) -> str:
    """The beginning of what may be quoted of an entry, on one line."""
    return shortened(parse(entry.prose).line, limit)
