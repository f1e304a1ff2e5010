"""Find the player's own sentences about someone or something, in the public entries."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from companion.base import nouns
from companion.base.prose import Prose, parse, quotable_sentences, shortened
from companion.base.prose.small_words import OPENERS, SMALL
from companion.journal.entries.entry import Entry

LONGEST = 240  # characters of a quotation
_BARE = 30  # characters; a shorter sentence, such as "It was Pell.", brings the next with it
_ARTICLE = re.compile(r"(?i)^(?:the|an?|my|our|to) (?=\S)")
_GIVEN_NAME = re.compile(r"\b([A-Z][a-z]+) $")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def quotable(entry: Entry) -> Prose:
    """A public entry's whole sentences. One that has lost a private part would be misquoted."""
    return parse(entry.prose if entry.origin.unbroken is None else entry.origin.unbroken)


@lru_cache(maxsize=1024)
def pattern(names: tuple[str, ...], person: bool) -> re.Pattern[str]:
    """What finds these names in prose: each whole, in any case.

    For a `person` it also finds any proper part of one, as it is spelt.
    """
    forms = []
    for name in names:
        bare = re.sub("['’]", "['’]", re.escape(_ARTICLE.sub("", name)))
        edge = ("", "") if _UNSPACED.search(name) else (r"(?<!\w)", r"(?!\w)")
        forms.append(f"{edge[0]}(?i:{bare}){edge[1]}")
        forms += [rf"(?<!\w){part}(?!\w)" for part in _proper_parts(name) if person]
    return re.compile("|".join(forms))


def _proper_parts(name: str) -> list[str]:
    """The capitalised words of a name, less a title such as `Miss`, which others may have too."""
    own = re.findall(r"\w\w+", name)
    if nouns.is_titled(name):
        own = own[1:]
    titles = nouns.listed("titles")
    return [part for part in own if not (part.islower() or part.lower() in titles)]


def is_a_relative(name: str, found: re.Match[str]) -> bool:
    """Whether a surname that `pattern` found is another's, as in `Kirsty Rendall` for Magnus."""
    is_surname = name.endswith(f" {found[0]}")
    if not (is_surname and (given := _GIVEN_NAME.search(found.string, 0, found.start()))):
        return False
    word = given[1].lower()
    is_no_name = word in SMALL or word in OPENERS or nouns.is_titled(f"{word} {found[0]}")
    is_no_name = is_no_name or nouns.is_verb(word) or nouns.is_time_or_subject(given[1])
    return not (is_no_name or given[1] in name)


def clues(names: Iterable[str], *, person: bool) -> tuple[str, ...]:
    """Words in lower case, of which any text that `pattern` matches has one. A quick first test."""
    found: list[str] = []
    for name in names:
        words = re.findall(r"\w+", _ARTICLE.sub("", name).lower()) or [""]
        found += [max(words, key=len), *(part.lower() for part in _proper_parts(name) if person)]
    return tuple(dict.fromkeys(found))


def mentions(
    names: Iterable[str], entries: Iterable[Entry], *, person: bool = False, padded: bool = False
) -> Iterator[tuple[Entry, list[str]]]:
    """Each entry that speaks of it, with the sentences that do; `padded` if they are bare."""
    named = pattern(tuple(names), person)
    for entry in entries:
        prose = quotable(entry)
        aliases = [link.shown for link in prose.wikilinks if named.fullmatch(link.target)]
        if aliases or named.search(prose.story):
            said = quotable_sentences(prose.story)
            found = [
                f"{each} {after}".rstrip() if padded and len(each) < _BARE else each
                for each, after in pairwise([*said, ""])
                if named.search(each) or any(alias in each for alias in aliases)
            ]
            if found:
                yield entry, [shortened(each, LONGEST) for each in found]


def gist(entry: Entry) -> str:
    """The line that the player marked, or else the opening: enough of it to stand alone."""
    prose = quotable(entry)
    if prose.marks:
        return shortened(prose.marks[0], LONGEST)
    opening = ""
    for sentence in (
        each for each in quotable_sentences(prose.story) if any(map(str.isalnum, each))
    ):
        if len(opening) >= 60 or (opening and len(opening + sentence) >= LONGEST):
            break
        opening = f"{opening} {sentence}".lstrip()
    return shortened(opening, LONGEST)


def last_about(entries: Sequence[Entry], key: str, value: object) -> Entry | None:
    """The latest entry with public prose whose `about[key]` is this value."""
    fitting = (e for e in reversed(entries) if e.about.get(key) == value)
    return next((entry for entry in fitting if gist(entry)), None)


def description(spell: int, entries: Sequence[Entry]) -> str:
    """What the player wrote that a finished spell does."""
    entry = describing(spell, entries)
    return gist(entry) if entry else ""


def describing(spell: int, entries: Sequence[Entry]) -> Entry | None:
    """The public entry in which the player wrote what the spell with this number does."""
    return last_about([e for e in entries if e.about.get("kind") == "spell"], "spell", spell)
