"""Remove from a book what is not its text: headings, credits, notes, numbers, speakers.

The rules lean towards taking out too much. A lost sentence costs nothing; a spell made of a
transcriber's note is spoiled.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.content.books import play_scripts
from companion.content.books.line_joining import assemble, is_verse
from companion.content.books.words import UNSPACED

GAP = "\f"

_MARGINAL = re.compile(
    r"\[(?:\d{1,4}|[A-Za-z*†]|(?:Pg|Page|p\.) ?\w{1,6})\]|\{\d{1,4}\}|[¹²³⁰⁴-⁹]+"  # to notes, pages
    r"|(?<=\S)(?:[ \xa0]{2,}|\t+)\d{1,5}[ \t]*$"  # line numbers on the right
    r"|^[ \t]*(?:\d{1,5}(?:  |\t)|FTLN \d+|\d{1,3}:\d{1,3}(?::\d+)? )",  # and on the left
    re.MULTILINE,
)
_LONG_NOTE = re.compile(
    r"\[[_*]*(?:Transcriber|Footnote|Illustration|Sidenote|Editor|Note|Anmerkung|Fußnote|Прим)"
    r"(?:[^\[\]]|\[[^\[\]]{0,500}\]){0,6000}+\]",
    re.IGNORECASE,
)
# An exit is often opened with a bracket that is never closed.
_BRACKETS = re.compile(
    r"\[[^\[\]]{0,1500}\]|\[_[^_\[]{0,400}_(?!\w)[^\n\[]*|\[[^\n\[]*|<<[^<>]{0,900}>>"
)
_HEADWORD = re.compile(
    r"^[A-Z][A-Z',() -]{1,40}(?:or [A-Z,() -]{1,30})?[,. ] *_?"
    r"(?:[anvx]|adj|adv|pron?|pp?|interj)\.(?: ?[a-z]{1,2}\.)?_?"
)
_LICENCE = re.compile(
    r"gutenberg|\be-?(?:text|book)s?\b|https?://|\bwww\.|\w@\w[\w-]*\.\w|all rights reserved|©"
    r"|\bisbn\b|public domain|proofread|transcriber|creative commons|\bcopyright\b|small print"
    r"|internet archive|tous droits réservés|alle rechte vorbehalten|все права защищены"
)
_CREDIT = re.compile(
    r"[\W_]*(?:(?:this (?:\w+ ){1,2}(?:was|is|has been) )?(?:produced|prepared|transcribed|scanned"
    r"|typed|entered|digiti[sz]ed|edited|translated|illustrated|published|printed|converted"
    r"|proofed|typeset|reprinted)(?: and \w+)? (?:by|from|in|for|at|with)\b"
    r"|first (?:published|edition|printing)|original publication|no part of this"
    r"|(?:title|author|release date|language|credits?|source|note)s?[*_]*:"
    r"|this is a work of fiction|produit par|traduit (?:de|par)|übersetzt von|перевод\b|ocr\b)",
    re.IGNORECASE,
)
# Talk of making the edition, which is believed only at either end of a book.
_MAKING = re.compile(
    r"html version|generously made|scanned (?:with|by|from|and)|scanning and|spell-?check"
    r"|(?:typographical|printer'?s'?|obvious) errors|(?:original|archaic|inconsistent) spelling"
    r"|(?:electronic|digital) (?:edition|text|version)|trans[ck]ription|\w\.(?:com|org|net|ru)\b"
    r"|^au lecteur$|(?:version|édition|livre) (?:électronique|numéri)|numérisé|typographe"
    r"|orthographe d.origine|la ponctuation|imprimerie|achevé d.imprimer|dépôt légal"
    r"|gescannt|druckfehler|schreibweise|^druck (?:von|der|und)|buchdruckerei"
    r"|электронн\w+ (?:библиотек|верси|книг|издани)|оригинал этого текста|вычитка|сканирование"
    r"|青空文庫|初版|無断(?:転載|複製)"
)
_BYLINE = re.compile(r"[\W_]*(?i:by|par|von|to|for|with illustrations by)\s+[^a-zа-я]")
_NUMBER = r"(?:\d+|[IVXLC]+)"
_DIVISION = re.compile(
    r"[\W_]*(?:(?i:chapter|book|part|canto|act|actus|scene|scena|sonnet|section|volume|stave|letter"
    r"|psalm|chapitre|livre|partie|acte|scène|chant|kapitel|buch|teil|akt|szene|глава|часть|книга"
    rf"|действие|явление)\s+(?:{_NUMBER}\b|(?i:(?:the )?\w+[.:]?)\s*$)"
    r"|\w+e[rs]? (?:Kapitel|Buch|Teil|Akt|Aufzug|Auftritt|Szene|Gesang)[.:]?\s*$"
    rf"|{_NUMBER}[\W_]*$|[IVXL]+\.\s|SCENE\b"
    r"|(?i:the end|finis|fin|ende|конец|[eé]pilogue?|prologue?)[\W_]*$"
    r"|第[\d〇○零一二三四五六七八九十百千]+[回章節节卷幕部話](?:\s|$))"
)
_BARE_CHAPTER = re.compile(r"(?i)\s*(?:chapter|chapitre|kapitel|глава) \w+\.?")
# Headings of sections that are apparatus all through.
_LISTS = re.compile(
    r"[\W_]*(?:(?:table of )?contents|(?:list of )?illustrations|dramatis person\w+|characters"
    r"|(?:the )?persons (?:of|in|represented)[\w ]*|cast(?: of characters)?|table des matières"
    r"|personnages|inhalt\w*|personen|содержание|оглавление|действующие лица|目[錄录次])[\W_]*$",
    re.IGNORECASE,
)
_NOTES = re.compile(
    r"[\W_]*(?:(?:foot|end|line|textual |critical |explanatory )?notes"
    r"(?::.{0,20}|\.[\s\dIVX,.]{0,12})?"
    r"|notes (?:to|on) (?:act|chapter|book|the text).{0,20}|(?:foot)?note(?: [IVXL\d]+)?|index"
    r"|transcriber.{0,20}|errata|errors and .{0,30}|sources|glossary|bibliography|colophon|imprint"
    r"|(?:un)?copyright|licen[cs]e|about the (?:author|publisher)|acknowledge?ments|also by .{1,40}"
    r"|notes? (?:sur la transcription|du transcripteur)|mentions légales|remerciements"
    r"|anmerkungen.{0,25}|fußnoten|impressum|danksagung|über (?:den autor|die autorin)"
    r"|примечани[яе]|комментарии|сноски|выходные данные|об авторе|奥付)[\W_]*$",
    re.IGNORECASE,
)
_NOTE_NUMBER = re.compile(r"(?m)^[ \t]*\[(?:\d{1,4}|[A-Z*])\] (?=\S)")
_PAGE_IN_A_WORD = re.compile(r"-\n\s{0,20}\d{1,4} *\n\s{0,20}(?=[a-zß-ÿа-я])")
_CONTENTS_LINE = re.compile(r"(?:\. ?){4,}\s*\d+\s*$")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_SPOKEN = re.compile(r"[\"“”«»„「]|^\s*['‘—]|[!?]")


class TextBlock(NamedTuple):
    first: int  # the number of its first line
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def remove(text: str, title: str, *, wrapped: bool) -> str:
    """The clean text of a book whose wrapper is already off."""
    lines = _lines(text)
    blocks = list(_blocks(lines))
    kept = list(_story(blocks, play_scripts.Stage(lines), title))
    if sum(map(len, kept)) - kept.count(GAP) < max(len(text) / 50, 20):
        # A list of names, or a book in capitals: what looked like headings was all there is.
        plain = [block.text for block in blocks]
        kept = [GAP if _is_credit(text, True) or text[:1] == "#" else text for text in plain]
    del lines, blocks
    return assemble(kept, wrapped=wrapped)


def _lines(text: str) -> list[str]:
    text = _LONG_NOTE.sub(GAP, _PAGE_IN_A_WORD.sub("-\n", text))
    text = _NOTE_NUMBER.sub("] ", text)  # which leaves it a note, and no mere reference to one
    lines = []
    for line in _MARGINAL.sub("", text).split("\n"):
        # Where lines are not wrapped, each is a paragraph.
        line = line.rstrip(" \t\xa0\u3000")
        lines += ["", line, ""] if len(line) > 160 else [line]
    return lines


def _blocks(lines: list[str]) -> Iterator[TextBlock]:
    first = 0
    for at, line in enumerate([*lines, ""]):
        alone = len(line) < 70 and _stands_alone(line)
        if alone or not line:
            if at > first:
                yield TextBlock(first, lines[first:at])
            if alone:
                yield TextBlock(at, [line])
            first = at + 1


def _stands_alone(line: str) -> bool:
    """A heading, even where no blank line sets it off."""
    if line.startswith("# "):
        return True
    return not line.lstrip()[:1].islower() and bool(_DIVISION.match(line) or _LISTS.match(line))


def _story(blocks: list[TextBlock], stage: play_scripts.Stage, title: str) -> Iterator[str]:
    headings = [_is_heading(blocks, at) for at in range(len(blocks))]
    skip_to = 0
    setting = 0  # for how many more blocks a scene may be described before anyone speaks
    begun = False  # past the title page
    for at, block in enumerate(blocks):
        if at < skip_to:
            continue
        text = block.text
        spoken = block.first in stage.tags and not _DIVISION.match(text)
        cued = _is_cue(blocks[at - 1], stage)
        at_edge = at < 30 or at >= len(blocks) - 10
        if skip_to := _section_end(blocks, headings, at):
            setting = 4
            yield GAP
        elif _is_credit(text, at_edge) or _is_note(text) or text.strip("_* ") == title:
            yield GAP
        elif headings[at] and not (spoken and stage.is_play(block.first)):
            setting = 4
            yield GAP
        elif not spoken and (
            play_scripts.is_direction(text) or (not begun and _is_title_page(text))
        ):
            yield GAP
        else:
            play = stage.is_play(block.first)
            tagged = any(block.first + n in stage.tags for n in range(len(block.lines)))
            setting = 0 if tagged or not play else max(setting - 1, 0)
            poem = len(block.lines) > 3 and is_verse(block.lines)
            aside = stage.whole and len(block.lines) < 3 and len(text) < 160 and not cued
            aside = aside or (play and not cued and play_scripts.is_movement(text))
            if not (tagged or poem) and (setting or aside):
                yield GAP
                continue
            begun = begun or len(text) > 150
            yield _speech(block, stage, play)


def _is_cue(block: TextBlock, stage: play_scripts.Stage) -> bool:
    """A speaker's name with no speech, which is then the next block."""
    tag = stage.tags.get(block.first)
    if tag is None or len(block.lines) > 1:
        return False
    said = play_scripts.without_directions(_BRACKETS.sub("", block.text[tag.end :]))
    return not any(map(str.isalpha, said))


def _speech(block: TextBlock, stage: play_scripts.Stage, play: bool) -> str:
    lines = [
        GAP + line[tag.end :] if (tag := stage.tags.get(at)) else line
        for at, line in enumerate(block.lines, block.first)
    ]
    if headword := _HEADWORD.match(block.lines[0]):
        lines[0] = GAP + block.lines[0][headword.end() :]
    if len(lines) > 1:
        lines = [GAP if len(line) < 80 and _in_capitals(line) else line for line in lines]
    text = _BRACKETS.sub(GAP, "\n".join(lines))
    return play_scripts.without_directions(text) if play else text


def _in_capitals(text: str) -> bool:
    return text.isupper() and not _UNSPACED.search(text)


def _is_credit(text: str, at_edge: bool) -> bool:
    if len(text) >= 5000:
        return False
    lower = text.lower()
    if _LICENCE.search(lower):
        return True
    return at_edge and bool(_CREDIT.match(text) or _MAKING.search(" ".join(lower.split())))


def _is_note(text: str) -> bool:
    """A line of contents, or an editor's note, which closes a bracket that it never opened."""
    stray = text.count("]") > text.count("[") and len(text) < 20_000
    return stray or bool(_CONTENTS_LINE.search(text[-40:]))


def _is_title_page(text: str) -> bool:
    if text.strip().lower() in ("of", "by", "or", "and", "to"):
        return True
    words = _LONG_WORD.findall(text[:600])
    capitals = sum(word[0].isupper() for word in words)
    byline = len(text) < 80 and _BYLINE.match(text) and capitals * 2 > len(words)
    return bool(byline) or (len(words) > 2 and capitals >= 0.7 * len(words))


def _is_heading(blocks: list[TextBlock], at: int) -> bool:
    lines = blocks[at].lines
    text = blocks[at].text.strip()
    if text.startswith("# ") or (len(text) < 200 and _DIVISION.match(text)):
        return True
    if len(lines) == 2 and re.fullmatch(r"\s*([=~-])\1{3,}", lines[1]):
        return True
    if max(map(len, lines)) > 100 or _UNSPACED.search(text[:20]):
        return len(text) < 20 and not re.search("[。！？，、」]", text)
    if _in_capitals(text):
        return True
    if _SPOKEN.search(text):
        return False
    words = _LONG_WORD.findall(text[:400])
    if words and sum(word[0].isupper() for word in words) >= 0.85 * len(words):
        return True  # a title, a signature or a list of them
    following = blocks[at + 1].text if at + 1 < len(blocks) else ""
    if (
        at
        and len(text) < 150
        and len(following) > 250
        and _BARE_CHAPTER.fullmatch(blocks[at - 1].text)
    ):
        return True  # "In which the ferryman sells his jar."
    if len(lines) > 1 or len(text.split()) > 7 or not text.strip("_*")[-1:].isalnum():
        return False
    # A short line with no stop, above a paragraph; in a poem the next would be short too.
    return not text[0].islower() and (len(following) > 90 or "\n" in following)


def _section_end(blocks: list[TextBlock], headings: list[bool], at: int) -> int:
    """If this block opens a list of contents or of notes: the first block after them. Else 0."""
    title = blocks[at].lines[0]
    if len(title) > 60:
        return 0
    rest = range(at + 1, len(blocks))
    if _LISTS.match(title):
        for later in rest:
            if _ends_list(blocks[later]) or later > at + 300:
                return later
        return at + 1
    footnote = title.strip() == "1" and at > 20 and at > 0.95 * len(blocks)
    if not (footnote or (_NOTES.match(title) and not title.lstrip()[0].islower())):
        return 0
    if footnote:
        return len(blocks)
    if at > 0.8 * len(blocks) and len(blocks) > 200:  # notes at the end have headings of their own
        chapters = (b for b in rest if re.match(r"\W*[^\W\d]{3}", blocks[b].text) and headings[b])
        return next((b for b in chapters if _DIVISION.match(blocks[b].text)), len(blocks))
    for later in rest[:400]:
        if headings[later] and not blocks[later].text.strip().isdigit():
            return later
    if at > len(blocks) / 2 and len(rest) <= 400:
        return len(blocks)
    return at + 1 + (len(blocks[at].lines) == 1)


def _ends_list(block: TextBlock) -> bool:
    """Whether this is the story at last: sentences, or the first scene."""
    text = block.text
    if re.match(r"[\W_]*(?i:act|acte|scene|scène|prologue|действие)\b", text):
        return True
    if _NOTES.match(block.lines[0]):
        return True
    words = _LONG_WORD.findall(text[:600])
    lower = sum(word.islower() for word in words)
    return (lower >= 5 and lower * 2 > len(words)) or "。" in text
