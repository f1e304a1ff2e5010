"""Rewrite as Markdown the lists, rules and tables that Word or a phone's keyboard made.

Only signs and spaces change, and nothing changes in fenced code.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from companion.base.printing import fit
from companion.base.prose.code import fences
from companion.base.prose.inline import WIKILINK
from companion.base.prose.typed_signs import BULLET, DASHED_RULE

# The Wingdings that Word's AutoCorrect puts for :) and -->, and what dictation leaves on an iPhone.
_CHARACTERS = str.maketrans(
    "\uf04a\uf04c\uf0df\uf0e0\uf0e7\uf0e8\uf0f3\uf0b7", "☺☹←→←→↔•", "\ufffc"
)
_WORDS_HARD_HYPHEN = re.compile(r"(?<=\w)\x1e(?=\w)")  # a control character, which `fit` would drop
_QUOTED = r"(?>(?: {0,3}> ?)*)"
_RULE = re.compile(rf"(?m)^({_QUOTED}) {{0,3}}{DASHED_RULE}[ \t]*$")
_HARD_SPACE = re.compile(rf"(?m)^({_QUOTED}[ \t]*+(?:#{{1,6}}|[-*+]|\d{{1,9}}[.)]))\xa0(?=\S)")
_BLANK = re.compile(r"(?m)^[ \t\xa0\u200b]+$")
_ITEM = re.compile(rf"({_QUOTED})([ \t\xa0]*+)({BULLET}|o(?:\t|[ \xa0]{{3}})\s*+)(.*)")
_UNDER_HEADER = re.compile(r"\s*:?[-—–]+:?\s*")
_PIPE = re.compile(r"(?<!\\)\|")
_KEEPS_ITS_PIPES = re.compile(rf"{WIKILINK}|!\[[^\[\]]{{0,300}}\]\(|(?<!\w)`[^`]{{1,300}}`")
_OPENS_BLOCK = re.compile(r"\s|[-*+>#]|\(?\w{1,4}[.)]\t|[\w ]{1,20}:\t")
_DEEPEST = 3  # lists inside a list
_WIDEST = 100  # cells


def as_markdown(text: str) -> str:
    text = fit(_WORDS_HARD_HYPHEN.sub("\u2011", text))
    parts, at = [], 0
    for fence in fences(text):
        if fence.inside_end < fence.end:  # it is closed
            parts += [_rewritten(text[at : fence.start]), text[fence.start : fence.end]]
            at = fence.end
    return "".join(parts) + _rewritten(text[at:])


def _rewritten(text: str) -> str:
    text = _RULE.sub(r"\1***", _HARD_SPACE.sub(r"\1 ", _BLANK.sub("", text)))
    lines = list(_with_tabbed_tables(list(_with_lists(text.split("\n")))))
    return "\n".join(_with_even_tables(lines)).translate(_CHARACTERS)


def _with_lists(lines: list[str]) -> Iterator[str]:
    """Word shows an item's depth by its bullet, and puts no blank line after a list."""
    levels: list[tuple[str, str]] = []
    for line in lines:
        item = _ITEM.match(line)
        if item and (levels or item[3][0] != "o"):  # o is the bullet of Word's second level
            level = (item[2], item[3][0])
            levels = [*levels[: levels.index(level) if level in levels else _DEEPEST], level]
            yield f"{item[1]}{'  ' * (len(levels) - 1)}- {item[4]}"
            continue
        if levels and line[:1].strip(" \t>") and not line[0].islower():
            yield ""
        levels = []
        yield line


def _with_tabbed_tables(lines: list[str]) -> Iterator[str]:
    """A table is pasted from Word or a spreadsheet as lines with a tab between the cells."""

    def tabs(line: str) -> int:
        return 0 if _OPENS_BLOCK.match(line) or "|" in line else line.rstrip().count("\t")

    for count, group in groupby(lines, tabs):
        rows = list(group)
        if 0 < count < _WIDEST and len(rows) > 1:
            header, *body = ("| " + row.rstrip().replace("\t", " | ") + " |" for row in rows)
            rows = ["", header, "|-" * (count + 1) + "|", *body]
        yield from rows


def _with_even_tables(lines: list[str]) -> Iterator[str]:
    at = 0
    while at < len(lines):
        end = at + 1
        if "|" in lines[at] and end < len(lines) and _is_under_header(lines[end]):
            while end < len(lines) and "|" in lines[end]:
                end += 1
            yield from _table(lines[at:end])
            if end < len(lines) and lines[end].strip(" \t>"):
                yield _margin(lines[at + 1])  # or the next line would be a row
        else:
            yield lines[at]
        at = end


def _table(lines: list[str]) -> list[str]:
    """With a heading for every cell, since Markdown drops a cell that has none."""
    header, under, *body = (
        _KEEPS_ITS_PIPES.sub(lambda found: _PIPE.sub(r"\\|", found[0]), line) for line in lines
    )
    width = max(len(_cells(line)) for line in (header, under, *body))
    if width > _WIDEST or re.match(r"[ \t>]*(?:[-*+]|\d+[.)]) ", header):
        return lines

    def widened(line: str, filler: str) -> str:
        cells = _cells(line)
        return f"{_margin(line)}|{'|'.join(cells + [filler] * (width - len(cells)))}|"

    return [widened(header, " "), widened(re.sub("[—–]", "-", under), "-"), *body]


def _is_under_header(line: str) -> bool:
    is_code = line.startswith(("    ", "\t"))
    return "|" in line and not is_code and all(map(_UNDER_HEADER.fullmatch, _cells(line)))


def _cells(line: str) -> list[str]:
    cells = _PIPE.split(line.lstrip(" \t>").rstrip().removeprefix("|"))
    return cells[:-1] if len(cells) > 1 and not cells[-1] else cells


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t>"))]
