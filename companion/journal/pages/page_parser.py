"""Parse a page, as the player left it, into its entries.

Markers are found line by line, because a Markdown parser loses them after an unclosed fence.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from companion.base.encoding import decode
from companion.base.errors import UserError
from companion.base.prose import parse
from companion.journal.pages import escaping, page_properties, quote_links

PAGE_LIMIT = 50_000_000
_MOST_LINES_OF_A_NOTE = 60
_S = r"[^\S\n]"  # any space: editors put in no-break ones
MARKER = re.compile(
    rf"^{_S}*<!--{_S}*entry{_S}+([0-9a-f]{{8,32}})(?:{_S}+amends{_S}+[0-9a-f]+)?{_S}*-->", re.M
)
_OPENS_MARKER = re.compile(rf"<!--{_S}*entry.*")
TITLE = re.compile(r"# (.+) · \d\d? \w+ \d{4}")
_PROSE = re.compile(r"\s*<!--\s*prose\s*-->")
_EXPORT = re.compile(r"(?<!\S)grimoire-export:\s*[\"']?true")
_HEADING = re.compile(r"#{1,6}\s")
_GLYPH = re.compile(r"!\[[^\]]*\]\(([^()]*\.svg)\)|!\[\[([^\]]*\.svg)\]\]")
_SMALL = re.compile(r"(?:(?<!\\)|(?<=\\\\))</?small>")
_NOTE = re.compile(
    r"\*(?![*\s])((?>(?:\\.|[^*\\])+))\*|_(?![_\s])((?>(?:\\.|[^_\\]|_(?=[^\W_]))+))_"
)


@dataclass(frozen=True)
class Piece:
    """One stretch of a page: an entry, or the text before the first."""

    id: str  # empty where there is no marker
    line: int
    head: tuple[str, ...] | None  # the lines above the prose mark; None where that is gone
    body: tuple[str, ...]
    amends: str = ""  # as its marker has it; the log has the last word

    @property
    def heading_line(self) -> str:
        """The heading as it stands on the page."""
        return next((line for line in self.head or () if _HEADING.match(line)), "")


@dataclass(frozen=True)
class Parts:
    """What a piece says."""

    heading: str = ""
    prompt: str = ""
    notes: tuple[str, ...] = ()
    prose: str = ""
    glyph: str = ""
    above: tuple[str, ...] = ()  # the private text above the prose mark, which is in `prose` too
    unclosed: bool = False  # the page leaves a `%%` mark open here


@dataclass
class SplitPage:
    """A page cut into pieces. A page with git's conflict marks gives both sides' pieces."""

    pieces: list[Piece] = field(default_factory=list)
    conflict: int = 0  # the line of the first conflict mark
    doubled: list[Piece] = field(default_factory=list)
    export: bool = False
    front: str = ""


def text_of(data: bytes) -> str:
    """A page's text, in whatever encoding it was saved."""
    return decode(data)


def read(path: Path) -> bytes:
    """A page's bytes, refused unread if there are too many."""
    if path.stat().st_size > PAGE_LIMIT:
        raise UserError(
            f"{path} is over the limit of {PAGE_LIMIT // 1_000_000} MB for a page, so it is not "
            "read. Split it into smaller files."
        )
    return path.read_bytes()


def marker_ids(text: str) -> list[str]:
    """The ids that a page's markers give."""
    starts = (text.rfind("\n", 0, found.start()) + 1 for found in _OPENS_MARKER.finditer(text))
    return [found[1] for start in starts if (found := MARKER.match(text, start))]


def front_matter(text: str) -> str:
    """The front matter that a text opens with, or the empty text."""
    if text[:20_000].lstrip()[:3] not in ("---", "___"):
        return ""
    from companion.base.prose import blocks

    return blocks.front_matter(text)


def is_export(text: str) -> bool:
    """Whether this Markdown is a book that `export` made."""
    return bool(_EXPORT.search(front_matter(text)))


def scan(text: str) -> SplitPage:
    """Cut a page into pieces. Every line but the marks and the front matter is in one."""
    front = front_matter(text)
    front = "" if front and page_properties.holds_writing(front) else front
    found = SplitPage(export=is_export(text), front=front)
    lines = list(enumerate(text[len(front) :].split("\n"), front.count("\n") + 1))
    page_properties.blank_given(lines)
    sides = [lines]
    if "<<<<<<< " in text:
        sides, found.conflict = _split_conflicts(lines)
    for side in sides:
        seen: set[str] = set()
        for piece in _pieces(side, found.doubled):
            if piece.id in seen:
                found.doubled.append(piece)
            if piece.id:
                seen.add(piece.id)
            found.pieces.append(piece)
    return found


def scan_appended(old: SplitPage, before: str, text: str) -> SplitPage | None:
    """As `scan`, but reading only from the last entry of `old`, the scan of the text `before`.

    It is None unless the page has only gained new entries at its end.
    """
    last = old.pieces[-1]
    at = before.rfind(f"\n<!-- entry {last.id}") + 1
    if not (at and last.id and text.startswith(before)) or old.conflict or "<<<<<<< " in text:
        return None
    doubled: list[Piece] = []
    _, *pieces = _pieces(list(enumerate(text[at:].split("\n"), last.line)), doubled)
    pieces = [*old.pieces[:-1], *pieces]
    if doubled or old.doubled or len({piece.id for piece in pieces}) < len(pieces):
        return None
    return SplitPage(pieces, export=old.export, front=old.front)


def conflict_sides(text: str) -> list[list[str]]:
    """The lines of a page as each side of its git conflicts has them."""
    return [
        [line for _, line in side]
        for side in _split_conflicts(list(enumerate(text.split("\n"), 1)))[0]
    ]


def _split_conflicts(lines: list[tuple[int, str]]) -> tuple[list[list[tuple[int, str]]], int]:
    """The page as each side of a git conflict has it, and the line of the first conflict."""
    sides: list[list[tuple[int, str]]] = [[], [], []]  # ours, theirs, their ancestor
    held: list[tuple[int, str]] = []
    first, ancestor = 0, False
    for number, line in lines:
        if held and line.startswith(">>>>>>> ") and any(row == "=======" for _, row in held):
            first, side = first or held[0][0], 0
            for row in held[1:]:
                if row[1] == "=======" and side != 1:
                    side = 1
                elif row[1].startswith("|||||||") and side == 0:
                    side, ancestor = 2, True
                else:
                    sides[side].append(row)
            held = []
        elif held or line.startswith("<<<<<<< "):
            held.append((number, line))
        else:
            for each in sides:
                each.append((number, line))
    return [each + held for each in sides[: 3 if ancestor else 2 if first else 1]], first


def _pieces(lines: list[tuple[int, str]], doubled: list[Piece]) -> Iterator[Piece]:
    """Cut numbered lines at each entry's marker. A marker that is repeated goes in `doubled`."""
    name, amends, start = "", "", lines[0][0] if lines else 1
    head: tuple[str, ...] | None = None
    body: list[str] = []
    for number, line in lines:
        if "<!--" not in line:
            body.append(line)
            continue
        if marker := MARKER.match(line):
            line = line[marker.end() :].lstrip()
            if marker[1] == name and head is None:
                doubled.append(Piece(name, number, None, ()))
            else:
                yield Piece(name, start, head, tuple(body), amends)
                name, start, head, body = marker[1], number, None, []
                amends = marker[0].partition("amends")[2].removesuffix("-->").strip()
        elif mark := _PROSE.match(line):
            line = line[mark.end() :].lstrip()
            if name and head is None:
                head, body = tuple(body), []
            elif (cut := _start_of_unmarked_entry(body)) is not None:
                yield Piece(name, start, head, tuple(body[:cut]), amends)
                amends = ""
                name, start, head, body = "", number - len(body) + cut, tuple(body[cut:]), []
        body += [line] if line else []
    yield Piece(name, start, head, tuple(body), amends)


def _start_of_unmarked_entry(lines: list[str]) -> int | None:
    """Where the entry begins whose prose mark ends these lines, and whose marker is gone."""
    for index in reversed(range(len(lines))):
        line = lines[index].strip()
        if line.startswith("## "):
            return index
        if line.startswith(("> *Undone", "> _Undone")) and not any(
            row.strip() for row in lines[index + 1 :]
        ):
            if index == 0 or not lines[index - 1].strip():
                return index
        elif line and not line.startswith(">") and not _GLYPH.fullmatch(line):
            break
    return None


def parts(piece: Piece) -> Parts:
    """A piece's heading, prompt, notes and prose. Whatever else it holds counts as prose."""
    prose = escaping.unprotect(escaping.trim(escaping.without_closers(list(piece.body))))
    head = "\n".join(piece.head or ())
    unclosed = "%%" in head + prose and parse("\n".join((head, *piece.body))).unclosed
    if not piece.head:
        return Parts(prose=prose, unclosed=unclosed)
    private: list[str] = []
    if "%%" in head:
        private = [head[span.start : span.end] for span in parse(head).private]
        head = parse(head).public
    heading, glyph, quoted, other = "", "", [], []
    for line in quote_links.as_tokens(head).split("\n"):
        if line.startswith(">"):
            quoted.append(line[1:].strip())
        elif not heading and _HEADING.match(line):
            heading = escaping.plain(line.lstrip("#").strip())
        elif not glyph and (picture := _GLYPH.fullmatch(line.strip())):
            glyph = picture[1] or picture[2]
        else:
            other.append(line)
    prompt, notes = _prompt_and_notes(quoted)
    above = escaping.unprotect(escaping.trim(other))
    prose = "\n\n".join(part for part in (above, *private, prose) if part)
    return Parts(heading, prompt, notes, prose, glyph, tuple(private), unclosed)


def _prompt_and_notes(quoted: list[str]) -> tuple[str, tuple[str, ...]]:
    """Tell an entry's quoted lines into its prompt and its notes.

    A note is in italics, and a formatter may have wrapped it over several lines.
    """
    notes: list[str] = []
    prompt, at = [], 0
    while at < len(quoted):
        end, note = at + 1, None
        if quoted[at].startswith(("*", "_")):
            while not (note := _NOTE.fullmatch(" ".join(quoted[at:end]))):
                if end == len(quoted) or not quoted[end] or end - at > _MOST_LINES_OF_A_NOTE:
                    break
                end += 1
        if note:
            parts = (part.strip() for part in _SMALL.split(note[1] or note[2]))
            notes += map(escaping.plain, filter(None, parts))
        else:
            prompt.append(escaping.plain(quoted[at]))
        at = end if note else at + 1
    return escaping.trim(prompt), tuple(note for note in notes if note != escaping.LATER)
