"""Cut a book into blocks of lines, and tell its headings from its sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from companion.content.books.words import UNSPACED_LETTER

_NUMBER = r"(?:\d+|[IVXLC]+)"
DIVISION = re.compile(
    r"[\W_]*(?:(?i:chapter|book|part|canto|act|actus|scene|scena|sonnet|section|volume|stave|letter"
    r"|psalm|chapitre|livre|partie|acte|scène|chant|kapitel|buch|teil|akt|szene|глава|часть|книга"
    r"|действие|явление|capítulo|capitolo|rozdział|bölüm|κεφάλαιο|פרק)"
    rf"\s+(?:{_NUMBER}\b|(?i:(?:the )?\w+[.:]?)\s*$)"
    r"|\w+e[rs]? (?:Kapitel|Buch|Teil|Akt|Aufzug|Auftritt|Szene|Gesang)[.:]?\s*$"
    rf"|{_NUMBER}[\W_]*$|[IVXL]+\.\s|SCENE\b"
    r"|(?i:[eé]pilogue?|prologue?|preface|introduction|postscript|afterword|appendix|conclusion"
    r"|эпилог|пролог)[\W_]*$"
    r"|第[\d〇○零一二三四五六七八九十百千]+[回章節节卷幕部話](?:\s|$))"
)
THE_END = re.compile(r"(?i)[\W_]*(?:the end|finis|fin|ende|конец|koniec|τέλος)[\W_]*$")
_END_OF_PART = re.compile(r"(?i)\W*end of (?:the \w+ )?(?:vol|book|part|chapter)[\w .]{0,12}\W*$")
LIST = re.compile(
    r"[\W_]*(?:(?:table of )?contents|(?:list of )?illustrations|dramatis person\w+|characters"
    r"|(?:the )?persons (?:of|in|represented)[\w ]*|cast(?: of characters)?|table des matières"
    r"|personnages|inhalt\w*|personen|содержание|оглавление|действующие лица|spis treści"
    r"|目[錄录次])[\W_]*$",
    re.IGNORECASE,
)
_RUNNING_TEXT = re.compile(r"[^\W\d]\w*,? [a-z]+,? [a-z]+,? [a-z]+,? \w")  # as no heading begins
_BARE_CHAPTER = re.compile(r"(?i)[\s#]*(?:chapter|chapitre|kapitel|глава) \w+\.?")
_ARGUMENT = re.compile(r"(?i)\W*(?:in which|wherein|containing|treat\w+ of|où l|worin|в которой)")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_SPOKEN = re.compile(r"[\"“”«»„「]|^\s*['‘—]|[!?]")


class TextBlock(NamedTuple):
    first: int  # the number of its first line
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class BookLayout:
    """A book's blocks: which are headings, and which have more space above them than is usual."""

    def __init__(self, lines: list[str]) -> None:
        self.blocks = list(_blocks(lines))
        self.texts = [block.text for block in self.blocks]
        ends = [0, *(block.first + len(block.lines) for block in self.blocks)]
        spaces = [block.first - end for block, end in zip(self.blocks, ends, strict=False)]
        usual = max(Counter(spaces).most_common(1) or [(1, 0)])[0]
        self.set_off = [space > max(usual, 1) for space in spaces]
        below = [text for above, text in pairwise(self.texts) if _is_untitled_chapter(above)]
        self._titled = len(below) > 2 and sum(len(text) < 150 for text in below) > 0.8 * len(below)
        self.headings = [self._is_heading(at) for at in range(len(self.blocks))]

    def __len__(self) -> int:
        return len(self.blocks)

    def _is_heading(self, at: int) -> bool:
        lines, text = self.blocks[at].lines, self.texts[at].strip()
        if text.startswith("# ") or (len(text) < 200 and (is_division(text) or LIST.match(text))):
            return True
        if len(lines) == 2 and re.fullmatch(r"\s*([=~-])\1{3,}", lines[1]):
            return True
        if max(map(len, lines)) > 100 or UNSPACED_LETTER.search(text, 0, 20):
            return len(text) < 20 and not re.search("[。！？，、」]", text)
        if in_capitals(text):  # but an inscription or a shout is quoted
            return not (text[0] in '"“«„' and len(text.split()) > 3)
        last = text.rstrip("_*)")[-1:]
        if _SPOKEN.search(text) or last in ",;" or self._is_amid_verse(at):
            return False
        if is_in_title_case(text, 0.85):
            run_on = at and self.blocks[at].first == self.blocks[at - 1].first + 1
            unstopped = last.isalnum() and len(lines) == 1
            if unstopped or self.set_off[at] or run_on:
                return True
        following = self.texts[at + 1] if at + 1 < len(self.texts) else ""
        if (
            at
            and len(text) < 150
            and _is_untitled_chapter(self.texts[at - 1])
            and len(following) > 250
        ):
            # A book that gives one chapter a title gives them all one.
            return self._titled or last.isalnum() or bool(_ARGUMENT.match(text))
        if len(lines) > 1 or len(text.split()) > 7 or not last.isalnum() or text[0] == "(":
            return False
        # A short line with no stop, above a paragraph; in a poem the next would be short too.
        return not text[0].islower() and (len(following) > 90 or "\n" in following)

    def _is_amid_verse(self, at: int) -> bool:
        """Whether a sentence runs into or out of a block, as where each verse is a paragraph."""
        if self.set_off[at]:
            return False
        above, text, below = (
            self.texts[n].strip("_* ") if 0 <= n < len(self) else "" for n in (at - 1, at, at + 1)
        )

        def is_a_verse(line: str) -> bool:
            small = any(word.islower() for word in _LONG_WORD.findall(line, 0, 100))
            return small and len(line) < 100 and "\n" not in line and not is_division(line)

        runs_in = is_a_verse(above) and (above[-1].isalpha() or above[-1] in ",;")
        return runs_in or (len(text.split()) > 4 and is_a_verse(below))


def is_division(text: str) -> bool:
    """Whether a text is a heading such as `Chapter IV`, `Act 2` or `The End`."""
    return bool(DIVISION.match(text) or THE_END.match(text) or _END_OF_PART.match(text))


def in_capitals(text: str) -> bool:
    return text.isupper() and not UNSPACED_LETTER.search(text)


def is_in_title_case(text: str, share: float, fewest: int = 1) -> bool:
    words = _LONG_WORD.findall(text, 0, 200)
    return len(words) >= fewest and sum(word[0].isupper() for word in words) >= share * len(words)


def is_prose(text: str) -> bool:
    """Whether a block is sentences, and not names, titles or numbers."""
    words = _LONG_WORD.findall(text, 0, 600)
    small = sum(not word[0].isupper() for word in words)
    return (small >= 5 and small * 2 > len(words)) or "。" in text


def _is_untitled_chapter(text: str) -> bool:
    return len(text) < 70 and bool(_BARE_CHAPTER.fullmatch(text))


def _blocks(lines: list[str]) -> Iterator[TextBlock]:
    first = 0
    for at, line in enumerate([*lines, ""]):
        alone = 0 < len(line) < 70 and _stands_alone(line)
        if alone and len(line) > 50 and at + 1 < len(lines) and lines[at + 1][:1].islower():
            alone = False  # the first line of a paragraph
        if alone or not line:
            if at > first:
                yield TextBlock(first, lines[first:at])
            if alone:
                yield TextBlock(at, [line])
            first = at + 1


def _stands_alone(line: str) -> bool:
    """Whether a line is a heading, even where no blank line sets it off."""
    if line.startswith("# "):
        return True
    if line.lstrip()[:1].islower() or _RUNNING_TEXT.match(line):
        return False
    return bool(is_division(line) or LIST.match(line))
