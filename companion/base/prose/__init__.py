"""Read a player's text: the one parser of private text, marks, links and the muse's lines.

The parts of the parser are loaded when a text first needs them, and the usual entry needs none.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from companion.base.prose.small_words import SMALL
from companion.base.prose.typed_signs import BULLET, DASHED_RULE

if TYPE_CHECKING:
    from companion.base.prose.inline import Wikilink
    from companion.base.prose.private import Privacy
    from companion.base.prose.spans import Span

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SENTENCE_END = re.compile(r"(?<=[.!?…。！？।؟])\s+|(?<=[.!?…][\"'”’»)*_])\s+|\n\s*\n")
_ABBREVIATED = re.compile(r"(?<![\w'’.])(?:[A-HJ-Z]|Mrs?|Ms|Dr|St|Rev|Prof|Capt)\.\Z")
_SPOKEN = re.compile(r'“([^“”]+)”?|"([^"]+)"?|([^“”"]+[.!?…])[”"]')
_MARKUP = rf"(?m)[`*_~=\[<\\#|]|::|^[ \t]*(?:[-+>]|\d+[.)]|{BULLET}|{DASHED_RULE})"
_LONGEST_SPEECH = 240  # characters
_LONGEST_CACHED = 8_000  # characters; the parse of a longer text is not kept


class Prose:
    """One entry's Markdown. Each part is worked out when it is first asked for."""

    def __init__(self, text: str) -> None:
        self.text = text

    @property
    def private(self) -> "tuple[Span, ...]":
        """Where the private text lies in `text`, with its marks."""
        return self._privacy.spans if "%%" in self.text else ()

    @property
    def unclosed(self) -> bool:
        """Whether a mark is left open, and so hides the rest."""
        return "%%" in self.text and self._privacy.unclosed

    @property
    def doubtful(self) -> bool:
        """Whether its marks can be read in two ways. What either way would hide is hidden."""
        return "%%" in self.text and self._privacy.doubtful

    @cached_property
    def public(self) -> str:
        """The Markdown less its private text."""
        if not self.private:
            return self.text
        from companion.base.prose.cutting import cut

        return cut(self.text, self.private)

    @cached_property
    def blocks(self) -> "tuple[Span, ...]":
        """The blocks of `public`: front matter, code, heading, paragraph, table or markup."""
        from companion.base.prose.blocks import blocks

        return tuple(blocks(self.public))

    @cached_property
    def spans(self) -> "tuple[Span, ...]":
        """The spans of `public`: marked, wikilink, muse, code, picture or comment."""
        from companion.base.prose.inline import inline_spans

        return tuple(
            span._replace(start=block.start + span.start, end=block.start + span.end)
            for block in self.blocks
            if block.kind in ("paragraph", "heading", "table")
            for span in inline_spans(self.public[block.start : block.end])
        )

    @cached_property
    def story(self) -> str:
        """The player's own public sentences as plain text, each paragraph on one line.

        Headings count only where there is nothing else.
        """
        if not re.search(_MARKUP, self.public):
            paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", self.public))
            return "\n\n".join(filter(None, paragraphs))
        return "\n\n".join(self._plain_blocks("paragraph")) or "\n\n".join(
            self._plain_blocks("heading")
        )

    @cached_property
    def line(self) -> str:
        """`story` on one line, which is what a quotation is a part of."""
        return " ".join(self.story.split())

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """The public ==marked== texts, each on one line. Their emphasis stays as it was typed."""
        if "==" not in self.public:
            return ()
        from companion.base.prose.inline import own_words

        return tuple(filter(None, map(own_words, self.written("marked"))))

    @cached_property
    def wikilinks(self) -> "tuple[Wikilink, ...]":
        """The public `[[links]]` in the player's own text. An `![[embed]]` is not one."""
        if "[" not in self.public:
            return ()
        from companion.base.prose.inline import wikilink

        return tuple(link for link in map(wikilink, self.written("wikilink")) if link.target)

    def written(self, kind: str) -> list[str]:
        """The spans of one kind as they were typed, less the signs of a quotation around them."""
        return [self._text_of(span) for span in self.spans if span.kind == kind]

    def _plain_blocks(self, kind: str) -> Iterator[str]:
        """The player's own words in each block of one kind, as a line of plain text."""
        from companion.base.prose.inline import own_words, plain, unstruck

        said = (plain(unstruck(own_words(self._text_of(b)))) for b in self.blocks if b.kind == kind)
        return filter(None, said)

    def _text_of(self, span: "Span") -> str:
        """The text of a span of `public`, without the `>` or indent that opens its later lines."""
        return re.sub(r"\\?\n[ \t>]*", "\n", self.public[span.start : span.end])

    @cached_property
    def _privacy(self) -> "Privacy":
        from companion.base.prose.private import privacy

        return privacy(self.text)


_cached_prose = lru_cache(maxsize=4096)(Prose)


def parse(text: str) -> Prose:
    """A text as `Prose`. That of a short text is cached, so calling this again costs little."""
    return _cached_prose(text) if len(text) <= _LONGEST_CACHED else Prose(text)


def public(prose: str) -> str:
    """One text less its own private parts. For entries, see `GameReader.public_entries`."""
    return parse(prose).public if "%%" in prose else prose


def hidden_by_open_mark(unclosed: Sequence[bool]) -> set[int]:
    """The indexes of a page's entries that an earlier entry's open `%%` mark hides.

    `unclosed` says of each entry whether it has an odd mark. Such entries pair up, and those after
    the first of a pair are hidden, up to and including the second.
    """
    ends = [at for at, is_open in enumerate(unclosed) if is_open]
    pairs = zip(ends[::2], ends[1::2], strict=False)
    return {at for start, end in pairs for at in range(start + 1, end + 1)}


def printable(text: str) -> str:
    """Text that a terminal shows and does not obey: each control character becomes a sign."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def sentences(prose: str) -> list[str]:
    """The sentences of some prose, each on one line."""
    return [" ".join(part.split()) for part in _SENTENCE_END.split(prose) if part.strip()]


def unquoted(text: str) -> str:
    """For a place between quotation marks: one speech, or a part of one, loses its own."""
    spoken = _SPOKEN.fullmatch(text)
    return spoken[1] or spoken[2] or spoken[3] if spoken else text


def in_quotes(text: str) -> str:
    """The player's words between one pair of quotation marks."""
    return f"“{unquoted(text)}”"


def quotable_sentences(prose: str) -> list[str]:
    """As `sentences`, but `D. Hemming` stays whole, as does a short speech with who spoke it."""
    found: list[str] = []
    for paragraph in re.split(r"\n\s*\n", prose):
        begun = len(found)
        for part in sentences(paragraph):
            last = found[-1] if len(found) > begun else ""
            speaking = last.count('"') % 2 or last.count("“") > last.count("”")
            attributed = last.endswith(('"', "”")) and part[0].islower()
            goes_on = speaking or attributed or _is_mid_name(last, part)
            if goes_on and len(last + part) < _LONGEST_SPEECH:
                found[-1] += f" {part}"
            else:
                found.append(part)
    return found


def _is_mid_name(before: str, after: str) -> bool:
    """Whether a full stop between two texts only ends an initial or a title, as in `Dr. Pell`."""
    if not (after[0].isupper() and _ABBREVIATED.search(before)):
        return False
    return re.split(r"\W", after.lower(), maxsplit=1)[0] not in SMALL


def shortened(text: str, limit: int) -> str:
    """A text cut at a space to at most `limit` characters, with an ellipsis if it was longer."""
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + "…"
