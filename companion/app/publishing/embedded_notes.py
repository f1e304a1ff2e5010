"""Read the notes that entries embed with `![[Name]]`, less their private text."""

import re
from collections.abc import Iterable

from companion.app.reading.game_reader import GameReader
from companion.base.errors import UserError
from companion.base.files import read_text
from companion.base.prose.blocks import front_matter
from companion.journal.entries.entry import Entry
from companion.journal.pages import page_parser
from companion.press.pictures import PictureStore, UnusablePicture
from companion.press.prose import prose_tree
from companion.press.prose.prose_tree import Node

LIMIT = 1_000_000


def embedded_notes(session: GameReader, entries: Iterable[Entry]) -> dict[str, str]:
    """The public text of each, by its target as typed. One that cannot be had is left out."""
    store, found = PictureStore(session.journals), {}
    for entry in (entry for entry in entries if "![[" in entry.prose or "!\\[" in entry.prose):
        for node in prose_tree.walk(prose_tree.parse(entry.prose)):
            if not isinstance(node, Node) or node.kind != "embed" or node.arg in found:
                continue
            name, _, part = node.arg.partition("#")
            try:
                path = store.find(f"{name.removesuffix('.md')}.md", entry.path.resolve().parent)
                text = read_text(path, LIMIT).replace("\r\n", "\n").replace("\r", "\n")
            except (UnusablePicture, UserError, OSError, ValueError, RuntimeError):
                continue
            # A page's private text can only be told from its whole game, and a book's may be stale.
            if not page_parser.MARKER.search(text) and not page_parser.is_export(text):
                text = session.public.prose.public_part(text).text
                if text := _part(text.removeprefix(front_matter(text)), part).strip("\n"):
                    found[node.arg] = text
    return found


def _part(note: str, part: str) -> str:
    """The whole note, the section under a heading, or the paragraph with a `^block` id."""
    part = part.rpartition("#")[2].strip()
    if not part:
        return note
    if part[0] == "^":
        return next((p for p in re.split(r"\n\s*\n", note) if p.rstrip().endswith(part)), "")
    heading = re.search(rf"(?im)^(#{{1,6}}) +{re.escape(part)} *$", note)
    if not heading:
        return ""
    end = re.compile(rf"(?m)^#{{1,{len(heading[1])}}} ").search(note, heading.end())
    return note[heading.start() : end.start() if end else None]
