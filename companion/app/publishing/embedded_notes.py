"""Read the notes that entries embed with `![[Name]]`, less their private text."""

import re
from collections.abc import Iterable

from companion.app.reading.game_reader import GameReader
from companion.base.encoding import with_line_feeds
from companion.base.errors import UserError
from companion.base.files import read_text
from companion.base.prose.blocks import front_matter
from companion.base.prose.code import fences
from companion.base.prose.spans import Span, blanked
from companion.journal.entries.entry import Entry
from companion.journal.pages import page_parser
from companion.press.pictures import PictureStore, UnusablePicture
from companion.press.prose import prose_tree
from companion.press.prose.prose_tree import Node

LIMIT = 1_000_000


def embedded_notes(session: GameReader, entries: Iterable[Entry]) -> dict[str, str]:
    """The public text of each, by its target as typed. One that cannot be had is left out."""
    store, found = PictureStore(session.journals), {}
    for entry in (entry for entry in entries if "![" in entry.prose or "!\\[" in entry.prose):
        for node in prose_tree.walk(prose_tree.parse(entry.prose)):
            if not isinstance(node, Node) or node.kind != "embed" or node.arg in found:
                continue
            name, _, part = node.arg.partition("#")
            try:
                path = store.find(f"{name.removesuffix('.md')}.md", entry.path.resolve().parent)
                text = with_line_feeds(read_text(path, LIMIT))
            except (UnusablePicture, UserError, OSError, ValueError, RuntimeError):
                continue
            # A page's private text can only be told from its whole game, and a book's may be stale.
            if not page_parser.MARKER.search(text) and not page_parser.is_export(text):
                text = session.public.prose.public_part(text).text
                if text := _part(text.removeprefix(front_matter(text)), part).strip("\n"):
                    found[node.arg] = text
    return found


def _part(note: str, part: str) -> str:
    """The whole note, the section under `Heading#Subheading`, or the block with a `^block` id."""
    for step in filter(None, map(str.strip, part.split("#"))):
        note = _block(note, step) if step[0] == "^" else _section(note, step)
    return note


def _section(note: str, title: str) -> str:
    """Obsidian leaves signs such as `:` out of a link, so headings are compared by their words."""
    outside_code = blanked(note, (Span("code", each.start, each.end) for each in fences(note)))
    headings = re.finditer(r"(?m)^(#{1,6}) +(.*)", outside_code)
    for heading in headings:
        if _words(heading[2]) == _words(title):
            end = next((each.start() for each in headings if len(each[1]) <= len(heading[1])), None)
            return note[heading.start() : end]
    return ""


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", title.casefold()) or title.split()


def _block(note: str, id: str) -> str:
    """An id ends a paragraph or one item of a list. Set alone, it names the block above it."""
    above = ""
    for block in re.split(r"\n\s*\n", note):
        if block.strip() == id:
            return above
        lines = block.split("\n")
        for at, line in enumerate(lines):
            if line.split()[-1:] == [id]:
                is_item = re.match(r"\s*(?:[-*+]|\d+[.)]) ", line)
                named = line.lstrip() if is_item else "\n".join(lines[: at + 1])
                return named.rstrip().removesuffix(id)
        above = block
    return ""
