"""Find what others added to an author's text: credits, contents, notes, errata and adverts.

Three signals serve for any edition: where a block stands, whether it speaks in the words of the
book trade, and the heading that it stands under.
"""

import re
import tomllib
from functools import cache
from itertools import accumulate
from pathlib import Path

from companion.content.books.text_blocks import (
    DIVISION,
    LIST,
    THE_END,
    BookLayout,
    is_in_title_case,
    is_prose,
)

_LONGEST = 60_000  # letters of front or back matter
_CREDIT = re.compile(
    r"[\W_]*(?:(?:this (?:\w+ ){1,2}(?:was|is|has been) )?(?:produced|prepared|transcribed|scanned"
    r"|typed|entered|digiti[sz]ed|edited|translated|illustrated|published|printed|converted"
    r"|proofed|typeset|reprinted)(?: and \w+)? "
    r"(?:by|from|(?:in|for|at|with) (?:the )?(?-i:[A-Z\d]))"
    r"|first (?:published|edition|printing)|original publication|no part of this|copyright\b"
    r"|(?:title|author|release date|language|credits?|source|note)s?[*_]*:"
    r"|this is a work of fiction|produit par|traduit (?:de|par)|übersetzt von|перевод\b|ocr\b)",
    re.IGNORECASE,
)
# Headings of sections that are not the author's.
_NOTES = re.compile(
    r"[\W_]*(?:(?:foot|end|line|textual |critical |explanatory )?notes"
    r"(?::.{0,20}|\.[\s\dIVX,.]{0,12})?|footnote|note [IVXL\d]+|index"
    r"|(?:a )?notes? (?:to|on) (?:act|chapter|book|th(?:e|is) (?:text|edition|type)).{0,20}"
    r"|(?:\w+ )?transcriber.{0,20}|errata|errors and .{0,30}|sources|glossary|bibliography"
    r"|(?:editor|translator|publisher).?s.? (?:note|preface|introduction|foreword)s?|colophon"
    r"|imprint|(?:un)?copyright|licen[cs]e|about the (?:author|publisher)|acknowledge?ments"
    r"|(?:also|books) by .{1,40}|by the same author|advertisements|praise for .{1,40}"
    r"|notes? (?:sur la transcription|du transcripteur)|mentions légales|remerciements"
    r"|anmerkungen.{0,25}|fußnoten|impressum|danksagung|über (?:den autor|die autorin)"
    r"|примечани[яе]|комментарии|сноски|выходные данные|об авторе|przypisy|奥付)[\W_]*$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[\s_]*(?:[\[\]\f*†]|\(?\d|(?i:p\.|page|line|l\.) ?\d)")
_ENTRY = re.compile(r"\s*(?:\d+|[IVXLC]+)\.?\s|.*(?:\s\s|\.\.)\s*\d+$", re.DOTALL)
_SCENE = re.compile(r"[\W_]*(?i:act|acte|scene|scène|prologue|действие)\b")
_QUOTED = re.compile(r"\s*[\"“«„‘].*[.!?,—][\"”»“’]", re.DOTALL)


@cache
def _word_pattern(kind: str) -> re.Pattern[str]:
    """What finds one list of edition_words.toml: `certain`, `likely` or `trade`."""
    table = tomllib.loads(Path(__file__).with_name("edition_words.toml").read_text("utf-8"))
    starts = "|".join(table[kind].strip().splitlines())
    anywhere = {"certain": "|©", "likely": "|" + "|".join(table["unspaced"].split())}
    return re.compile(rf"\b(?:{starts}){anywhere.get(kind, '')}")


def _count_words(kind: str, text: str) -> int:
    """How many of that kind of words a text holds, each counted once."""
    return len(set(_word_pattern(kind).findall(" ".join(text.lower().split()))))


def is_credit(text: str, *, at_edge: bool) -> bool:
    """Whether a block speaks of the making or the ownership of the book."""
    if len(text) >= 5000:
        return False
    if not at_edge and not _may_be_credit(text.lower()):
        return False
    likely = _count_words("likely", text)
    if _count_words("certain", text) or likely > 2 or (likely and len(text.split()) < 5):
        return True
    if not at_edge:
        return False
    return bool(_CREDIT.match(text)) or (likely > 0 and (len(text) < 400 or _is_trade_talk(text)))


def speaks_of_books(text: str) -> bool:
    """Whether a text has even one word of the trade."""
    return any(_count_words(kind, text) for kind in ("certain", "likely", "trade"))


def _may_be_credit(lower: str) -> bool:
    """A quick first test for `is_credit`, for blocks in the body of a book."""
    return any(sign in lower for sign in _SIGNS)


_SIGNS = (
    *("gutenberg", "://", "www.", "©", "copyright", "isbn", "transcri", "etext", "e-text"),
    *("ebook", "e-book", "reserved", "réservés", "vorbehalten", "защищены", "commons"),
)


def _is_trade_talk(text: str) -> bool:
    """Whether a text has many words of the book trade for its length."""
    said = _count_words("trade", text) + 2 * _count_words("likely", text)
    return said >= max(3, min(len(text.split()) / 25, 12))


def find(layout: BookLayout) -> set[int]:
    """The numbers of the blocks that are not the author's."""
    end = _back_matter(layout)
    found = set(range(end, len(layout)))
    at = 0
    while at < end:
        after = _section_end(layout, at, end)
        if after or is_credit(layout.texts[at], at_edge=at < 30 or at >= end - 10):
            found.update(range(at, after or at + 1))
        at = after or at + 1
    return found | _after_the_end(layout, end)


def _tail(layout: BookLayout, end: int) -> range:
    """The blocks that are near enough to the end to be back matter, last first."""
    sizes = list(accumulate(map(len, layout.texts[:end])))
    first = next(at for at, size in enumerate(sizes) if sizes[-1] - size < min(size, _LONGEST))
    return range(end - 1, first, -1)


def _back_matter(layout: BookLayout) -> int:
    """Where the sections begin that, to the last, are about the edition or are selling another."""
    end = len(layout)
    if not any(layout.texts):
        return end
    for at in _tail(layout, end):
        text = layout.texts[at].strip()
        if (
            layout.headings[at]
            and DIVISION.match(text)
            and any(map(is_prose, layout.texts[at:end]))
        ):
            break
        label = layout.headings[at] or (len(text) < 100 and text.rstrip("_*").endswith(":"))
        if not (label or layout.set_off[at]):
            continue
        section = "\n".join(layout.texts[at:end])
        announced = label and (_count_words("likely", text) or _count_words("certain", text))
        if (announced and len(section) < _LONGEST / 3) or _are_all_trade_talk(layout, at, end):
            end = at
    return end


def _are_all_trade_talk(layout: BookLayout, first: int, end: int) -> bool:
    """Whether these blocks are all about the edition.

    Each long one must be, since the story's last page may lie among them.
    """
    texts = layout.texts[first:end]
    if len(texts) > 100 or any(
        len(text) > 200 and not _count_words("trade", text) for text in texts
    ):
        return False
    opening = next(filter(is_prose, texts), None)
    return bool(opening and _count_words("trade", opening)) and _is_trade_talk("\n".join(texts))


def _after_the_end(layout: BookLayout, end: int) -> set[int]:
    """What follows the last THE END, but for an epilogue, an appendix or the like."""
    marks = [at for at in range(end) if layout.headings[at] and THE_END.match(layout.texts[at])]
    if not marks or marks[-1] not in _tail(layout, end):
        return set()
    rest = range(marks[-1], end)
    own = next((at for at in rest if layout.headings[at] and DIVISION.match(layout.texts[at])), end)
    text = "\n".join(layout.texts[marks[-1] : own])
    # In a collection the last tale may lack the mark that the others have.
    slight = len(marks) == 1 and len(text) < sum(map(len, layout.texts)) / 50
    selling = _count_words("trade", text) + _count_words("likely", text) >= max(
        2, min(len(text) / 300, 12)
    )
    return set(range(marks[-1], own)) if slight or selling else set()


def _section_end(layout: BookLayout, at: int, end: int) -> int:
    """If this block opens a list of contents or of notes: the first block after them. Else 0."""
    title = layout.blocks[at].lines[0]
    if len(title.strip()) > 60:
        return 0
    if LIST.match(title):
        return _list_end(layout, at, end)
    if title.strip() == "1" and at > max(20, 0.95 * end):  # the first of some bare footnotes
        return end
    if not _NOTES.match(title) or title.lstrip()[0].islower():
        return 0
    rest = range(at + 1, end)
    headings = (n for n in rest if layout.headings[n] and re.search(r"[^\W\d]", layout.texts[n]))
    if at > 0.8 * end and end > 200:  # notes at the end have headings of their own
        named = (n for n in headings if re.match(r"\W*[^\W\d]{3}", layout.texts[n]))
        return next((n for n in named if DIVISION.match(layout.texts[n])), end)
    after = next(headings, end)
    texts = layout.texts[at + 1 : after]
    story = [text for text in texts if is_prose(text) and not _is_note(text)]
    at_edge = at < 30 or after == end
    if len(story) * 2 <= len(texts) or (at_edge and len(texts) < min(400, end / 2)):
        return after
    # A chapter that happens to be so called, or a note that the story follows with no heading.
    first = at + 2 if at_edge and len(layout.blocks[at].lines) == 1 else at + 1
    return next((n for n in range(first, after) if not _is_note(layout.texts[n])), after)


def _is_note(text: str) -> bool:
    return bool(_NUMBERED.match(text)) or "]" in text or _is_trade_talk(text)


def _list_end(layout: BookLayout, at: int, end: int) -> int:
    """The first block after a list of contents: where sentences begin, or a listed heading does."""
    listed: set[str] = set()
    for later in range(at + 1, min(at + 600, end)):
        text, first = layout.texts[later], layout.blocks[later].lines[0]
        entries = [re.sub(r"[\W_]+", "", line.lower()) for line in layout.blocks[later].lines]
        if _SCENE.match(text) or _NOTES.match(first) or (entries[0] in listed and entries[0]):
            return later
        listed.update(entries)
        is_entry = DIVISION.match(first) or _ENTRY.match(text)
        speech = _QUOTED.match(text) and not is_in_title_case(text, 0.7, fewest=2)
        if not is_entry and (is_prose(text) or speech):
            # Short sentences may lie between the first chapter's heading and this.
            above = range(later - 1, max(later - 6, at), -1)
            return next((n for n in above if DIVISION.match(layout.texts[n])), later)
    return at + 1
