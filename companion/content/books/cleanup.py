"""Keep the author's text of a book, and remove the rest: headings, notes, numbers, speakers.

Sentences are taken for the author's until something shows otherwise.
"""

import re
from collections.abc import Iterator

from companion.content.books import edition_matter, lone_note, play_scripts
from companion.content.books.line_joining import assemble, is_verse
from companion.content.books.text_blocks import (
    BookLayout,
    TextBlock,
    in_capitals,
    is_division,
    is_in_title_case,
    is_prose,
)

GAP = "\f"

_REFERENCES = re.compile(
    r"\[(?:\d{1,4}|[A-Za-z*†]|(?i:pg|page|p\.) ?\w{1,6})\]|\{(?:(?i:pg|page|p\.) ?)?\d{1,4}\w?\}"
    r"|<\d{1,4}>|\((?<=[^\s\d]\()\d{1,3}\)|[¹²³⁰⁴-⁹]"
)
_LINE_NUMBER = re.compile(r"(?<=\S)(?:[ \xa0]{2,}|\t+)\d{1,5}$")
_VERSE_NUMBER = re.compile(r"[ \t]*(?:\d{1,5}(?:  |\t)|FTLN \d+|\d{1,3}:\d{1,3}(?::\d+)? )")
# Letters that an editor supplied, or that a transcriber could not type: `man[oe]uvre`, `sa<i>d`.
_SUPPLIED = re.compile(r"[\[<](?<=[^\W\d_].)[=)'`^:~]?([^\W\d_A-Z]{1,4})[\]>](?=[^\W\d_])")
_LONG_NOTE = re.compile(
    r"\[[_*]*(?:Transcriber|Footnote|Illustration|Sidenote|Editor|Note|Anmerkung|Fußnote|Прим)"
    r"(?>(?:[^\[\]]|\[[^\[\]]{0,500}\]){0,6000})\]",
    re.IGNORECASE,
)
# An exit is often opened with a bracket that is never closed.
_BRACKETS = re.compile(
    r"\[[^\[\]]{0,1500}\]|\[_[^_\[]{0,400}_(?!\w)[^\n\[]*|\[[^\n\[]*|<<[^<>]{0,900}>>"
    r"|\{[^{}]{0,300}\}"
)
_HEADWORD = re.compile(
    r"^[A-Z][A-Z',() -]{1,40}(?:or [A-Z,() -]{1,30})?[,. ] *_?"
    r"(?:[anvx]|adj|adv|pron?|pp?|interj)\.(?: ?[a-z]{1,2}\.)?_?"
)
_BYLINE = re.compile(r"[\W_]*(?i:by|par|von|to|for|with illustrations by)\s+[^a-zа-я]")
_NOTE_NUMBER = re.compile(r"\n[ \t]*\[(?:\d{1,4}|[A-Z*])\] (?=\S)")
_NOTE_OPENING = re.compile(r"[\s_]*[\]\d]")
_PAGE_IN_A_WORD = re.compile(r"-\n\s{0,20}\d{1,4} *\n\s{0,20}(?=[a-zß-ÿа-я])")
_CONTENTS_LINE = re.compile(r"(?:\. ?){4,}\s*\d+\s*$")
_SETTING = 4  # blocks in which a scene may be described before anyone speaks


def remove(text: str, title: str, *, wrapped: bool) -> tuple[str, str, str]:
    """The clean text of a book whose wrapper is already off, between its front and back matter."""
    lines = _lines(lone_note.keep(text))
    layout = BookLayout(lines)
    kept = list(_authors_blocks(layout, play_scripts.Stage(lines), title))
    if sum(map(len, kept)) - kept.count(GAP) < max(len(text) / 50, 20):
        # A list of names, or a book in capitals: what looked like headings was all there is.
        kept = [
            GAP if edition_matter.is_credit(text, at_edge=True) or text[:1] == "#" else text
            for text in layout.texts
        ]
    own = [at for at, block in enumerate(kept) if block != GAP] or [0]
    front, back = (
        assemble((f"{GAP}{block.removeprefix('# ')}" for block in blocks), wrapped=wrapped).strip()
        for blocks in (layout.texts[: own[0]], layout.texts[own[-1] + 1 :])
    )
    del lines, layout
    return front and f"{front}\n\n\n", assemble(kept, wrapped=wrapped), back and f"\n\n{back}\n"


def _lines(text: str) -> list[str]:
    """The lines, without numbers in the margin or references to notes and pages."""
    text = _LONG_NOTE.sub(GAP, _PAGE_IN_A_WORD.sub("-\n", text))
    text = _NOTE_NUMBER.sub("\n] ", f"\n{text}")  # which leaves it a note, and no mere reference
    lines: list[str] = []
    spaced = False
    for line in text.split("\n"):
        if not line.isascii() or "[" in line or "(" in line or "{" in line or "<" in line:
            line = _REFERENCES.sub("", _SUPPLIED.sub(r"\1", line))
        line = line.rstrip(" \t\xa0\u3000")
        if line[-1:].isdigit():
            line = _LINE_NUMBER.sub("", line)
        if number := _VERSE_NUMBER.match(line):
            line = line[number.end() :]
        # Where lines are not wrapped, each is a paragraph.
        if line and lines and lines[-1] and (spaced or len(line) > 160):
            lines.append("")
        spaced = len(line) > 160
        lines.append(line)
    return lines


def _authors_blocks(layout: BookLayout, stage: play_scripts.Stage, title: str) -> Iterator[str]:
    """The text of each block, or `GAP` for one that is not the author's."""
    others = edition_matter.find(layout)
    setting = 0
    begun = False  # past the title page
    for at, (block, text) in enumerate(zip(layout.blocks, layout.texts, strict=True)):
        play = stage.is_play(block.first)
        staged = stage.whole or (play and len(text) < 200)  # a few names alone make no play
        spoken = block.first in stage.tags and not is_division(text)
        heading = layout.headings[at] and not _HEADWORD.match(text)
        if at in others or (heading and not (spoken and play)):
            setting = _SETTING if heading and (is_division(text) or text[:1] == "#") else setting
            yield GAP
        elif _is_note(text) or (not begun and text.strip("_* ") == title):
            yield GAP  # a note, or the title
        elif not spoken and (
            (staged and play_scripts.is_direction(text))
            or (not begun and _is_title_page(layout, at))
        ):
            yield GAP  # a stage direction, or a line of the title page
        else:
            tagged = play and _is_tagged(block, stage)
            setting = 0 if tagged or not play else max(setting - 1, 0)
            if play and not tagged and _is_unspoken(layout, at, stage, setting):
                yield GAP
                continue
            begun = begun or len(text) > 150 or is_prose(text) or is_verse(block.lines)
            yield _cleaned_block(block, stage, tagged or staged)


def _is_tagged(block: TextBlock, stage: play_scripts.Stage) -> bool:
    return any(block.first + n in stage.tags for n in range(len(block.lines)))


def _is_unspoken(layout: BookLayout, at: int, stage: play_scripts.Stage, setting: int) -> bool:
    """Whether a block of a play that has no speaker sets the scene or moves the actors."""
    lines, text = layout.blocks[at].lines, layout.texts[at]
    if (len(lines) > 3 and is_verse(lines)) or _is_cue(layout.blocks[at - 1], stage):
        return False
    ahead = layout.blocks[at + 1 : at + 1 + (_SETTING if stage.whole else 1)]
    if setting and (stage.whole or len(text) < 160) and any(_is_tagged(b, stage) for b in ahead):
        return True
    return play_scripts.is_movement(text) and stage.names_a_speaker(text)


def _is_cue(block: TextBlock, stage: play_scripts.Stage) -> bool:
    """Whether a block is only a speaker's name, so that the next block is the speech."""
    tag = stage.tags.get(block.first)
    if tag is None or len(block.lines) > 1:
        return False
    said = play_scripts.without_directions(_BRACKETS.sub("", block.text[tag.end :]))
    return not any(map(str.isalpha, said))


def _cleaned_block(block: TextBlock, stage: play_scripts.Stage, play: bool) -> str:
    """A block's text, with a gap for each speaker's name, title or bracketed note in it."""
    lines = [
        GAP + line[tag.end :] if (tag := stage.tags.get(at)) else line
        for at, line in enumerate(block.lines, block.first)
    ]
    if headword := _HEADWORD.match(block.lines[0]):
        lines[0] = GAP + block.lines[0][headword.end() :]
    text = "\n".join(_without_title(lines))
    stanza = text.strip()
    bracketed = stanza[:1] + stanza[-1:] == "[]" and stanza[1].isupper()
    if bracketed and not play and len(lines) > 2 and is_verse(lines):
        text = stanza[1:-1]
    text = _BRACKETS.sub(GAP, text)
    return play_scripts.without_directions(text) if play else text


def _without_title(lines: list[str]) -> list[str]:
    """The lines, with a gap for a title in capitals that stands directly above the others."""
    first, *rest = lines
    titled = rest and len(first) < 80 and in_capitals(first) and not in_capitals(rest[0])
    if titled and not rest[0].lstrip()[:1].islower() and first[-1] not in ",;!?":
        return [GAP, *rest]
    return lines


def _is_note(text: str) -> bool:
    """Whether it is a line of contents, or notes that each quote a word: `3 salt] sand`."""
    strays = text.count("]") - text.count("[")
    stray = strays > (0 if _NOTE_OPENING.match(text) else 1) and len(text) < 20_000
    return stray or (text[-1:].isdigit() and bool(_CONTENTS_LINE.search(text[-40:])))


def _is_title_page(layout: BookLayout, at: int) -> bool:
    text = layout.texts[at]
    if text.strip().lower() in ("of", "by", "or", "and", "to"):
        return True
    byline = len(text) < 80 and _BYLINE.match(text) and is_in_title_case(text, 0.51)
    runs_on = text.rstrip("_* ").endswith((",", ";")) and any(
        not is_in_title_case(below, 0.7) for below in layout.texts[at + 1 : at + 2]
    )
    return bool(byline) or (not runs_on and is_in_title_case(text, 0.85, fewest=3))
