"""Find the marks, links, pictures and the muse's lines in one paragraph, and read it as text.

markdown-it's inline tokens have no offsets, so the spans are found here.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.base.prose.code import code_spans
from companion.base.prose.spans import Span, blanked
from companion.base.prose.typed_signs import LINE_BREAK_TAG, TAG_KINDS, TAGGED

# Also as mdformat leaves one: `\[[Pell]\]`, or with every bracket escaped if it wraps the line.
WIKILINK = r"(!?)(?:\\?\[\[|\\\[\\\[(?=[^\[\]\n]{0,300}\n))([^\[\]]{1,300}?)(?:\]\\?\]|\\\]\\\])"
_ONE_PARAGRAPH = r"(?!\n[ \t>]*\n)"
# prettier writes italics with `_`, and may wrap them.
MUSE = (
    rf"\*Muse:\s(?>(?:{_ONE_PARAGRAPH}(?:\\.|[^*])){{0,4000}})\*"
    rf"|(?<![^\W_])_Muse:\s(?>(?:{_ONE_PARAGRAPH}(?:\\.|[^_]|_(?=[^\W_]))){{0,4000}})_"
)
_ADDRESS = r"\((?>(?:[^()\n]|\([^()\n]{0,200}\)){0,2000})\)"
_SPANS = (
    rf"(?P<muse>{MUSE})|(?P<wikilink>{WIKILINK})|(?P<escape>\\[^\w\s])"
    rf"|(?P<picture>!\[[^\[\]]{{0,1000}}+\](?:{_ADDRESS}|\[[^\[\]]{{0,100}}\])|<img\s[^<>]*+>)"
    rf"|(?P<address>(?<=\]){_ADDRESS}|https?://[^\s<>]*?(?===(?![\w&=])|[\s<>]|\Z))"
    r"|(?P<comment><!--(?:(?!<!--)[\s\S]){0,4000}?-->)|(?P<equals>=+)"
)
_STRUCK = r"(?<![\\~])~~(?![\s~]).{1,1000}?(?<![\s\\~])~~"


class Wikilink(NamedTuple):
    target: str  # the note's name, without any `#heading`
    shown: str


def inline_spans(text: str) -> list[Span]:
    """The code, marks, wikilinks, pictures, comments and muse's lines of one paragraph.

    They are in order of their starts. Only a ==mark== can hold other spans.
    """
    found = list(code_spans(text, 0, len(text)))
    outside_code, opener = blanked(text, found, "."), None
    for match in re.finditer(_SPANS, outside_code):
        kind, (start, end) = match.lastgroup or "", match.span()
        if kind == "equals" and end - start == 2:
            if opener is not None and not outside_code[start - 1].isspace():
                found.append(Span("marked", opener, end))
                opener = None
            elif outside_code[end : end + 1].strip():
                opener = start
        elif kind == "wikilink":
            found.append(Span("picture" if match[0][0] == "!" else kind, start, end))
        elif kind in ("muse", "picture", "comment"):
            found.append(Span(kind, start, end))
    return sorted(found, key=lambda span: span.start)


def wikilink(written: str) -> Wikilink:
    found = re.fullmatch(WIKILINK, written)
    inside = " ".join((found[2] if found else written).replace("\\|", "|").split())
    target, _, shown = (part.strip() for part in inside.partition("|"))
    name, _, heading = (part.strip() for part in target.partition("#"))
    return Wikilink(name, shown or name or heading)


def own_words(text: str) -> str:
    """A paragraph less all that is not the player's words. Their emphasis stays."""
    parts, at = [], 0
    for span in sorted(_spans_to_replace(text), key=lambda each: each.start):
        if span.start >= at:
            parts += [text[at : span.start], _replacement(span.kind, text[span.start : span.end])]
            at = span.end
    return " ".join(_without_tags("".join(parts) + text[at:]).split())


def _without_tags(text: str) -> str:
    """Less the HTML that a book sets as emphasis or a line break. What is struck stays struck."""

    def untagged(found: re.Match[str]) -> str:
        inside = _without_tags(found["inside"])
        return f"~~{inside.strip()}~~" if TAG_KINDS[found["tag"].lower()] == "strike" else inside

    return re.sub(TAGGED, untagged, re.sub(LINE_BREAK_TAG, " ", text)) if "<" in text else text


def plain(text: str) -> str:
    """One line of the player's words, without its emphasis, link addresses or escapes."""
    if not re.search(r"[*_~\[\\]", text):
        return text
    from companion.base.prose.plain_text import text_of

    return text_of(text)


def unstruck(text: str) -> str:
    """One line less the words that are ~~struck out~~, which plain text could only misquote."""
    return re.sub(rf" ?{_STRUCK}", "", text).strip() if "~~" in text else text


def _replacement(kind: str, written: str) -> str:
    """What `own_words` keeps of a span: a link's name, code that is only words, or nothing."""
    if kind == "wikilink":
        return wikilink(written).shown
    typed = written.strip("`")
    return typed if kind == "code" and re.fullmatch(r"(?:[^\W_]|[\s'’,-])+", typed) else ""


def _spans_to_replace(text: str) -> Iterator[Span]:
    """Every span; but of a mark only its two signs, since the words between them stay."""
    for span in inline_spans(text):
        if span.kind == "marked":
            yield from (span._replace(end=span.start + 2), span._replace(start=span.end - 2))
        else:
            yield span
