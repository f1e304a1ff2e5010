"""Cut Markdown into blocks, as it was typed or as a formatter has left it.

markdown-it's block parser is not used: it takes quadratic time on a quotation that is broken off
again and again, and it would end a fence elsewhere than `code.fences` does.
"""

import re
from collections.abc import Iterator

from companion.base.prose.code import fences
from companion.base.prose.spans import Span
from companion.base.prose.typed_signs import BULLET, DASHED_RULE, TASK_BOX

_KEY = r"[^\s:#>*-][^\n:]{0,60}:(?: .*)?"
_FRONT = rf"(?m)\s*+---[ \t]*\n((?:(?:{_KEY}|[ \t#-].*|)\n)*?)---[ \t]*$"
# mdformat takes front matter for a rule and a heading, or for two rules.
_FORMATTED = (
    r"(?m)\s*+(?:_{70}|---)\n\n(?:## [\w-]+:(?: .*)?$"
    r"|[\w-]+:(?: .*)?\n(?:.+\n|\n(?=[- ]|\w[\w-]*:))*?\n?(?:_{70}|---+)$)"
)
_RULE = rf"(?:[-*_=][ \t]*){{3,}}|{DASHED_RULE}"
_MARGIN = r"(?>(?:[ \t]*+>)*)[ \t]*+"
_BULLET = rf"(?:[-*+]|\d{{1,9}}[.)])[ \t\xa0]+(?:{TASK_BOX} )?|{BULLET}"
_OTHER = r"\[[^\]^]+\]: \S+|\[![\w-]+\].*|[\w-]+:: .*|(?:#[^\s#]+ *)+"  # links, callouts, tags


def front_matter(text: str) -> str:
    """The front matter that a text opens with, or the empty text."""
    opening = text[:20_000]
    if opening.lstrip()[:3] not in ("---", "___"):
        return ""
    found = re.match(_FRONT, opening)
    if found and (":" in found[1] or not found[1].strip()):
        return found[0]
    found = re.match(_FORMATTED, opening)
    return found[0] if found else ""


def blocks(text: str) -> list[Span]:
    """Each is front matter, code, a heading, a paragraph, a table or other markup.

    The block of a heading, a quotation or a list's item begins after its signs.
    """
    at = len(front_matter(text))
    found = [Span("front matter", 0, at)] if at else []
    for fence in fences(text):
        if fence.start >= at:
            found += [*_blocks_between(text, at, fence.start), Span("code", fence.start, fence.end)]
            at = fence.end
    return [*found, *_blocks_between(text, at, len(text))]


def _blocks_between(text: str, start: int, end: int) -> Iterator[Span]:
    """The blocks of a stretch of text that holds no front matter and no fenced code."""
    block, listed = None, False
    for line in re.compile(rf"(?m)^{_MARGIN}(.*)").finditer(text, start, end):
        words, (at, stop) = line[1].rstrip(), line.span(1)
        kind, signs = _kind_of_line(words)
        if kind == "item" and block and not listed and re.match(r"(?!1\D)\d", words):
            kind, signs = "paragraph", 0  # a wrapped line that begins with a year
        if block and kind == block.kind == "paragraph":
            block = block._replace(end=stop)
            continue
        if block:
            yield block
        listed = kind == "item"
        block = Span("paragraph" if listed else kind, at + signs, stop) if words else None
    if block:
        yield block


def _kind_of_line(line: str) -> tuple[str, int]:
    """The kind of block that a line belongs to, and the length of its `#` or bullet."""
    if not line or re.fullmatch(f"{_RULE}|{_OTHER}", line):
        return "markup", 0
    if line[0] == "|":
        return "table", 0
    if signs := re.match(r"#{1,6}[ \t\xa0]+", line):
        return "heading", signs.end()
    if signs := re.match(_BULLET, line):
        return "item", signs.end()
    return "paragraph", 0
