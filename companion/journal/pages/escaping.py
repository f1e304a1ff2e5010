"""Escape text for a Markdown page, so that it stays text and reads back as it was."""

import re
import zlib
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

from companion.base.encoding import with_line_feeds
from companion.base.prose import parse

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

PROSE = "<!-- prose -->"
CLOSED = "<!-- closed -->"  # follows the lines that close a fence or a `%%` left open
LATER = "Left for later."

_OPENER = re.compile(r"(?<!\\)(\\*)<(?=[!?A-Za-z]|<{6} )")
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9-]{0,40})(?=[\s/>])")
_MARGIN = re.compile(r"[ \t>*+\-\d.)]*")
_LINK = re.compile(r"<[A-Za-z][A-Za-z0-9+.-]{0,40}[:@][^\s<>]{0,2000}>")
_NEVER_CLOSED = {"br", "hr", "img", "wbr"}
_NEVER_LIVE = {"script", "style", "iframe", "object", "embed", "plaintext", "textarea"}
_CLOSER = re.compile(r"`{3,}|~{3,}|%%")
_SPECIAL = re.compile(r"[\\`*_\[\]<~$]|&(?=[#\w]+;)|(?<=%)%|(?<==)=|(?<!\w)#|(?<=\{)[{%]")
_LIST = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[>=|]|[+-](?:[ -]|$)))")
_ACTIVE = re.compile(r"[\\`*_\[&]")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def storable(text: str) -> str:
    """Text as valid Unicode, with line feeds."""
    try:
        text.encode()
    except UnicodeEncodeError:
        try:  # UTF-8 that a terminal under the C locale handed over byte by byte
            text = text.encode(errors="surrogateescape").decode()
        except UnicodeError:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return with_line_feeds(text)


def clean(text: str) -> str:
    """Text as it will stand on a page: storable, with no blank lines at its ends."""
    text = storable(text)
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    end = text.find("\n", last)
    return text[text.rfind("\n", 0, first) + 1 : end if end >= 0 else None] if last else ""


def trim(lines: list[str]) -> str:
    """These lines as one text, without the blank ones at either end."""
    start, end = 0, len(lines)
    while start < end and not lines[start].strip():
        start += 1
    while start < end and not lines[end - 1].strip():
        end -= 1
    return "\n".join(lines[start:end])


def protect(prose: str) -> str:
    """Prose with a backslash before each `<` that would act as a marker or swallow text."""
    if "<" not in prose:
        return prose
    left_open: Counter[str] = Counter()
    for slash, name in _TAG.findall(prose):
        left_open[name.lower()] += -1 if slash else 1
    return "\n".join(_protect_line(line, left_open) for line in prose.split("\n"))


def _protect_line(line: str, left_open: Counter[str]) -> str:
    """`protect` for one line. `left_open` counts the unclosed HTML tags of the whole prose."""
    margin = _MARGIN.match(line)
    start = max(margin.end() if margin else 0, len(line) - len(line.lstrip()))

    def escape(found: re.Match[str]) -> str:
        at = found.end() - 1
        tag = _TAG.match(line, at) or _TAG.match(line[at : at + 43] + "\n")
        name = tag[2].lower() if tag else ""
        swallows = name in _NEVER_LIVE or (left_open[name] > 0 and name not in _NEVER_CLOSED)
        if found[1] or swallows or (at == start and not _LINK.match(line, at)):
            return f"{found[1] * 2}\\<"
        return "<"

    return _OPENER.sub(escape, line)


def unprotect(text: str) -> str:
    """The prose that `protect` was given."""
    if "\\<" not in text:
        return text
    return _OPENER.sub(lambda m: m[1][: len(m[1]) // 2] + "<" if len(m[1]) % 2 else m[0], text)


def closers(text: str) -> str:
    """The lines that end whatever this Markdown leaves open, so that it ends with its entry."""
    lines = []
    if "```" in text or "~~~" in text:
        tokens = _parser(inline=False).parse(f"{text}\n\n{CLOSED}\n")
        if tokens[-1].type == "fence":
            lines.append(tokens[-1].markup)
    if "%%" in text and parse(text).unclosed:
        lines.append("%%")
    return "".join(f"{line}\n" for line in [*lines, CLOSED]) if lines else ""


def without_closers(lines: list[str]) -> list[str]:
    """An entry's lines, less those that `closers` added.

    Where the player has written on below them, what is open stays closed, as their editor shows
    it. Otherwise their next `%%` would end private text instead of beginning it.
    """
    kept: list[str] = []
    gap = None  # where closers stood, while no text has followed
    for line in lines:
        if "<!--" not in line or " ".join(line.split()) != CLOSED:
            if gap is not None and line.strip():
                above = "\n".join(kept[:gap])
                kept[gap:gap], gap = closers(above).split("\n")[:-2], None
            kept.append(line)
            continue
        if kept and _CLOSER.fullmatch(kept[-1]) and kept.pop() == "%%" and kept:
            # A fence before it is ours only if it was needed; else it is the player's own.
            fence = kept[-1]
            ours = _CLOSER.fullmatch(fence) and fence != "%%"
            if ours and closers("\n".join(kept[:-1])) == f"{fence}\n%%\n{CLOSED}\n":
                kept.pop()
        gap = len(kept)
    return kept


def literal(text: str) -> str:
    """One line of a name, prompt or note, with nothing left in it that Markdown would obey."""
    plain = _CONTROLS.sub("\ufffd", " ".join(clean(text).split()))
    return _LIST.sub(r"\1\\", _SPECIAL.sub(r"\\\g<0>", plain))


def plain(markdown: str) -> str:
    """The text of one line of Markdown."""
    if not _ACTIVE.search(markdown):
        return markdown
    if not _ACTIVE.search(_ESCAPE.sub("", markdown)):
        return _ESCAPE.sub(r"\1", markdown)
    tokens = _parser(inline=True).parseInline(markdown)
    return "".join(child.content for token in tokens for child in token.children or ())


def fingerprint(line: str) -> str:
    """Recognises a generated line, even after a save in an encoding that lost its accents."""
    return f"{zlib.crc32(re.sub('[^A-Za-z0-9#]', '', line).encode()):08x}"


@cache
def _parser(*, inline: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False})
    if not inline:
        parser.disable("inline")
    parser.parse("*a*")  # it gathers its rules when first used, which two threads must not do
    return parser
