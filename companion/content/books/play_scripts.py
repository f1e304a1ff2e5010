"""Speakers' names and stage directions, in the many ways that plays are printed."""

import re
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from companion.content.books.lexicon import lexicons
from companion.content.books.line_joining import is_verse
from companion.content.books.text_blocks import is_division
from companion.content.books.words import UNSPACED

_WORD = r"[^\W\d_]{1,20}"
_ASIDE = r"(?:,? ?\f| ?_?\([^)\n]{0,200}\)_?)?"
# `_Pros._ Be collected`, `**Puck**`
_SET_OFF = re.compile(
    rf"\s*(?:(_|\*\*?)([^_*\n]{{1,32}}?)(?:[.:]\1|\1{_ASIDE}[.:])|\*\*([^*\n]{{1,32}})\*\*\s*$)"
)
# `FAUST (leise):`, `Ham. To be`, `HAMLET   To be`, `DON JUAN, à part.`
_PLAIN = re.compile(
    rf"\s*((?:\d\.? )?{_WORD}(?:(?:[ '’-]| & ){_WORD}){{0,3}}(?: \d)?){_ASIDE}"
    r"(?:( ?[.:](?:\s+|$|(?=[-—])))|\t|  +|\s*$|(, [^.!?]{1,60}[.:]\s*$| (?=\([^)]*$)))"
)
# Japanese sets an ideographic space after the name.
_WIDE = re.compile(rf"([{UNSPACED}]{{1,8}})\u3000+(?=\S)")
_MOVEMENT = re.compile(
    r"(?i)\b(?:entre(?:nt)?|sort(?:ent)?|rideau|(?:tritt|treten) (?:auf|ein)|ab|vorhang"
    r"|(?:в|у|вы)ход[ия]т|занавес)\b|[登退]場"
)
_ENTRANCE = re.compile(
    r"[\s_]*(?:(?:Exeunt|Manet|Manent|Alarums?|Flourish|Sennet|Curtain)(?:[._]|\s*$)|Exeunt"
    r"|(?:Enter|Re-enter|Exit)(?:[._]|\s*$| _?(?:(?:a|an|the|two|three|several) )?[A-Z]))"
)
_EXIT = re.compile(r"(?<=[.!?\s])\s_?(?:Exit|Exeunt)\b[^\n]{0,50}$")
# Brackets in the middle of a sentence are the speaker's own, unless they are in italics.
_BRACKETED = re.compile(
    r"（[^（）]*）|\(_[^()]*\)|_\([^()]*\)|\A[^()]*\)|\n *\([^()]*\.\)(?=\n|\Z)"
    r"|(?:\A|(?<=[\f.!?…]))[\s_]{0,80}+\([^()]*(?:\)|\Z)"
)
_SENTENCE = re.compile(r"[a-z]|[A-Z][a-z]* [a-z]+ [a-z]")  # how most lines begin, and no name does
_TITLES = {"mr", "mrs", "ms", "dr", "st", "mme", "mlle", "etc"}
_NEAR = 80  # lines


class Tag(NamedTuple):
    """A speaker's name at the start of a line, and the offset at which it ends."""

    name: str
    end: int
    sure: bool  # by its type alone; otherwise only if the name keeps coming back


class Stage:
    """Which lines of a book open with a speaker's name, and so which parts of it are a play."""

    def __init__(self, lines: list[str]) -> None:
        tags = {
            at: tag
            for at, line in enumerate(lines)
            if line and (at == 0 or not lines[at - 1][-1:].islower() or line[:4].isupper())
            if not _SENTENCE.match(line) and (tag := _tag(line)) and not is_division(line)
        }
        spoken = Counter(tag.name for tag in tags.values())
        self.recurring = [at for at, tag in tags.items() if spoken[tag.name] > 1]
        self.whole = len(self.recurring) > max(20, sum(map(bool, lines)) / 15)
        short = len(lines) < _NEAR
        self.enough = 2 if short else 5
        self.tags = {
            at: tag
            for at, tag in tags.items()
            if ((tag.sure or short or spoken[tag.name] > 1) and self.is_play(at))
            or (tag.sure and lines[at][: tag.end].endswith(": "))
        }

        self._names = {word for tag in self.tags.values() for word in tag.name.lower().split()}

    def names_a_speaker(self, text: str) -> bool:
        return any(name in text.lower() for name in self._names if len(name) > 2 or name > "\u2e80")

    def is_play(self, at: int) -> bool:
        first, last = (bisect_left(self.recurring, at + side) for side in (-_NEAR, _NEAR))
        return self.whole or last - first >= self.enough


def _tag(line: str) -> Tag | None:
    if found := _SET_OFF.match(line):
        name = found[2] or found[3]
        return Tag(name, found.end(), True) if len(name.split()) <= 4 else None
    if found := _WIDE.match(line):
        return Tag(found[1], found.end(), False)
    found = _PLAIN.match(line)
    if not found or found[1].lower() in _TITLES or len(found[1]) < 2:
        return None
    name = found[1]
    if re.sub("[äöüß]", "", name).isupper():  # old files have no capital umlauts
        return Tag(name, found.end(), len(name) > 2)
    words = name.split()
    proper = name.istitle() or (name[0].isupper() and len(words) == 2 and not name.isascii())
    if not proper or found[3] or len(words) > 3:
        return None
    if name.lower() in lexicons()["en"].parts and name != "All":  # "Yes." and "No." are said
        return None
    return Tag(name, found.end(), False)


def is_direction(paragraph: str) -> bool:
    """Whether a paragraph of a play is a stage direction."""
    text = paragraph.strip()
    if len(text) > 900:
        return False
    if _ENTRANCE.match(text):
        return True
    if text.count("\n") > 1 and is_verse(text.split("\n")):  # a song
        return False
    if text.startswith("(") and text.rstrip(".").endswith(")"):
        return text.count("(") == 1
    inner = text.strip("_")
    return (
        text[:1] == "_" and text.rstrip(".").endswith("_") and not re.match(r"[^_]*[.:]_ ", inner)
    )


def is_movement(paragraph: str) -> bool:
    """Whether a paragraph that no one speaks tells of an entrance, an exit or the curtain."""
    return len(paragraph) < 160 and bool(_MOVEMENT.search(paragraph))


def without_directions(speech: str) -> str:
    """A speech in a play, with gaps for the directions inside it."""
    lines = _BRACKETED.sub("\f", speech).split("\n")
    return "\n".join("\f" if _ENTRANCE.match(line) else _EXIT.sub("\f", line) for line in lines)
