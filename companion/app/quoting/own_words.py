"""Fill the marks by which a prompt or a rival quotes the player: with words, or with links."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.app.quoting.mentions import describing, gist, last_about
from companion.app.quoting.quotations import FIRST_PAGE, Echo, Quotation, opening_words
from companion.base.prose import sentences, unquoted
from companion.base.prose.small_words import SMALL
from companion.journal.entries.entry import Entry
from companion.rules.bluff.boasts import VICTIMS
from companion.rules.engine.protocol import QUOTE, Decision, Event, Option
from companion.rules.games import AnyState

_MARK = re.compile(r"⟦(gist|phrase) ([\w.-]+)\|([^|⟧]*)\|([^⟧]*)⟧")
_VICTIM = "|".join(VICTIMS.values())
_CLAUSE_END = re.compile(r"\s*[,;:—–()]\s*(?:(?:and|but|so|then) )?")
_LAST_NOUN = re.compile(r"(?i)\b(?:the|an?|my|our|his|her|their)(?: [\w'’-]+){1,3}$")
_PHRASE = 10  # words, at most


def phrase(text: str) -> str:
    """What a listener would seize on, never cut short: a sentence, a clause, or a closing noun.

    It is empty if none of these is short enough.
    """
    said = [each.strip('.!?…“”" ') for each in sentences(text)]
    clauses = [clause for each in said for clause in _CLAUSE_END.split(each)]
    whole = [each for each in clauses if len(each.split()) > 2 and not _is_dependent(each)]
    nouns = [found[0] for each in clauses if (found := _LAST_NOUN.search(each))]
    nouns = [each for each in nouns if SMALL.isdisjoint(set(each.lower().split()[1:]) - {"own"})]
    for runs in (said, whole, [each for each in nouns if not re.search(_VICTIM, each)]):
        if short := [run for run in runs if 0 < len(run.split()) <= _PHRASE]:
            return max(short, key=len)
    return ""


def _is_dependent(clause: str) -> bool:
    """Whether it cannot stand alone, as `which was nice` or `like it` cannot."""
    first = clause.split()[0].lower()
    return first not in ("i", "we", "he", "she", "they", "it", "my", "the") and clause[0].islower()


class QuotingPrompt(NamedTuple):
    shown: str  # with the player's words
    on_page: str  # with links in their place
    unquoted: dict[str, str]  # for each link, its paragraph without it; if that does not go whole


class _Filling(NamedTuple):
    """What a mark stands for: `before`, a quotation and `after`; or with none, `otherwise`."""

    quotation: Quotation | None
    before: str = ""
    after: str = ""
    otherwise: str = ""


class OwnWords:
    """Fills the rules' `quote_mark`s and `QUOTE` from the player's entries.

    `entries` gives the public ones, and is called only if there is a mark to fill.
    """

    def __init__(self, state: AnyState, entries: Callable[[], Sequence[Entry]]) -> None:
        self._state, self._entries = state, entries

    def said(self, key: str) -> str:
        """The gist of the entry with this key. `spell.2` is the second spell completed."""
        entry = self._entry(key)
        return gist(entry) if entry else ""

    def filled(self, text: str) -> str:
        return _MARK.sub(lambda mark: _with_words(self._filling(mark)), text)

    def events(self, events: Sequence[Event]) -> list[Event]:
        return [replace(e, text=self.filled(e.text)) if "⟦" in e.text else e for e in events]

    def options(self, decision: Decision) -> Decision:
        options = tuple(
            with_quotation(each, self.filled(each.quotation)) for each in decision.options
        )
        return replace(decision, options=options)

    def prompt(self, text: str, echo: Echo | None = None) -> QuotingPrompt:
        """A prompt with its marks filled, for the screen and for the page. Any `echo` ends it."""
        paragraphs = [self._paragraph(each) for each in text.split("\n\n")]
        if echo:
            paragraphs.append(_filled_paragraph(echo.coda, {QUOTE: _Filling(echo.quotation)}, ""))
        return QuotingPrompt(
            "\n\n".join(each.shown for each in paragraphs),
            "\n\n".join(filter(None, (each.on_page for each in paragraphs))),
            {key: text for each in paragraphs for key, text in each.unquoted.items() if text},
        )

    def _paragraph(self, text: str) -> QuotingPrompt:
        if QUOTE in text:
            first = opening_words(self._entries())
            return _filled_paragraph(
                text if first else FIRST_PAGE, {QUOTE: _Filling(first)}, FIRST_PAGE
            )
        fillings = {mark[0]: self._filling(mark) for mark in _MARK.finditer(text)}
        return _filled_paragraph(
            text, fillings, _MARK.sub(lambda mark: fillings[mark[0]].otherwise, text)
        )

    def _filling(self, mark: re.Match[str]) -> _Filling:
        how, key, lead, otherwise = mark.groups()
        quotation = None
        if (entry := self._entry(key)) and (said := unquoted(gist(entry))):
            words = phrase(said) if how == "phrase" else said
            quotation = Quotation(entry, words) if words else None
        return _Filling(quotation, f"{lead}“", "”", otherwise)

    def _entry(self, key: str) -> Entry | None:
        """The entry that a mark's key means."""
        state, entries = self._state, self._entries()
        if not key.startswith("spell."):
            return last_about(entries, "words", key)
        complete = [spell.number for spell in state.completed] if state.kind == "grimoire" else []
        number = {f"spell.{at}": each for at, each in enumerate(complete, 1)}.get(key, -1)
        return describing(number, entries)


def with_quotation(option: Option, quotation: str) -> Option:
    """The option with a quotation.

    Its note ends with it too, for front ends that show only that.
    """
    note = " · ".join(filter(None, (option.note, quotation)))
    return replace(option, note=note, terms=option.all_terms, quotation=quotation)


def _with_words(filling: _Filling) -> str:
    quotation, before, after, otherwise = filling
    return f"{before}{quotation.text}{after}" if quotation else otherwise


def _filled_paragraph(
    paragraph: str, fillings: dict[str, _Filling], unquoted: str
) -> QuotingPrompt:
    """One paragraph with its marks filled in.

    `fillings` are by their marks, and `unquoted` is the paragraph's wording with no quotation.
    """
    if not fillings:
        return QuotingPrompt(paragraph, paragraph, {})
    marks = re.compile("|".join(map(re.escape, fillings)))
    shown = marks.sub(lambda mark: _with_words(fillings[mark[0]]), paragraph)
    on_page, keys = {mark: each.otherwise for mark, each in fillings.items()}, []
    for mark, (quotation, before, after, _) in fillings.items():
        if quotation and not quotation.words:
            return QuotingPrompt(shown, unquoted, {})
        if quotation:
            on_page[mark] = f"{before}{quotation.on_page}{after}"
            keys.append(quotation.link.key)
    linked = marks.sub(lambda mark: on_page[mark[0]], paragraph)
    return QuotingPrompt(shown, linked, dict.fromkeys(keys, unquoted))
