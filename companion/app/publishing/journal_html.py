"""Set the journal as HTML for its writer to read, with the same Markdown code as the book."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from companion.app.publishing.embedded_notes import embedded_notes
from companion.app.publishing.night_numbers import journal_titles
from companion.app.reading.game_reader import GameReader
from companion.base.dates import day
from companion.base.image_types import MEDIA, kind_of
from companion.base.language import journal_language
from companion.base.prose import parse
from companion.base.prose.spans import replaced
from companion.journal.entries.entry import Entry
from companion.press import fonts, pictures, script_fonts
from companion.press.formats.html_book import suited, xhtml
from companion.press.prose import prose_tree
from companion.press.prose.embeds import with_notes
from companion.press.prose.markdown_rules import web_address
from companion.press.prose.prose_tree import Node, Nodes
from companion.press.prose.quotation_marks import curled
from companion.press.prose.typography import with_typography

# Some of these are defined in packages that front ends may not import.
__all__ = ["Night", "curled", "day", "nights", "picture", "prose_html", "suit_font", "suited"]

PROSE_STYLES = Path(fonts.__file__).parent / "templates" / "prose.css"
SCRIPT_FONTS = script_fonts.FOLDER

# These stand for the ends of private text while the Markdown is read. Like `%%`, they are
# punctuation (of SignWriting), so that emphasis can open and close beside them.
_OPENS, _CLOSES = "\U0001da8a", "\U0001da8b"
_ENDS = re.compile(f"([{_OPENS}{_CLOSES}])")
_BLOCKS = re.compile(r"<(p|ul|ol|blockquote|h\d)\b(?! lang=)")


@dataclass(frozen=True)
class Night:
    date: date
    title: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class ProseContext:
    """What the setting of an entry needs to know of its game."""

    language: str = "en"
    settled: bool = False  # the player has named the language
    notes: Mapping[str, str] = field(default_factory=dict)  # the embedded ones

    @classmethod
    def of(cls, session: GameReader, shown: Sequence[Entry]) -> "ProseContext":
        with session.lock:
            named, proses = session.settings.language, (e.prose for e in session.public_entries())
            return cls(
                named or journal_language(proses), bool(named), embedded_notes(session, shown)
            )


def nights(entries: Sequence[Entry]) -> list[Night]:
    """The entries by night, oldest first."""
    dated: dict[date, list[Entry]] = {}
    for entry in entries:
        dated.setdefault(entry.night, []).append(entry)
    titles = journal_titles(entries)
    return [Night(night, titles[night], tuple(dated[night])) for night in sorted(dated)]


def prose_html(
    text: str, source: Callable[[str], str], context: ProseContext | None = None
) -> Markup:
    """An entry's Markdown as HTML, with any private text shown in a span of its own.

    `source` gives the address of a picture.
    """
    context = context or ProseContext()
    nodes = _without_web_pictures(with_notes(_tree(text), context.notes))
    nodes = with_typography(nodes, context.language, settled=context.settled, page="en")
    html = str(xhtml(nodes, lambda address: Markup.escape(source(address))))
    html = html.replace("<private>", '<span class="private">').replace("</private>", "</span>")
    html = html.replace('<div class="table">', '<div class="table" tabindex="0">')  # keys scroll it
    return Markup(_BLOCKS.sub(r'<\1 dir="auto"', re.sub(_ENDS, "", html)))


def _without_web_pictures(nodes: Nodes) -> Nodes:
    def linked(node: Node) -> Node:
        if node.kind == "image" and (web := web_address(node.arg)):
            return Node("link", node.children or ("A picture on the web",), web)
        return node._replace(children=_without_web_pictures(node.children))

    return tuple(linked(node) if isinstance(node, Node) else node for node in nodes)


@lru_cache(maxsize=256)
def _tree(text: str) -> Nodes:
    """The parsed Markdown, with its private text in `private` nodes."""

    def marked(private: str) -> str:
        return _OPENS + private.removeprefix("%%").removesuffix("%%") + _CLOSES

    hidden = False

    def set_nodes(nodes: Nodes) -> Nodes:
        nonlocal hidden
        done: list[Node | str] = []
        for node in nodes:
            if isinstance(node, Node):
                done.append(node._replace(children=set_nodes(node.children)))
                continue
            for part in filter(None, _ENDS.split(node)):
                if part in (_OPENS, _CLOSES):
                    hidden = part == _OPENS
                else:
                    done.append(Node("private", (part,)) if hidden else part)
        return tuple(done)

    text = _ENDS.sub("", text)
    return set_nodes(prose_tree.parse(replaced(text, parse(text).private, marked)))


def picture(journals: Path, address: str, page: Path | None = None) -> tuple[bytes, str] | None:
    """The bytes and media type of a picture that an entry shows, if it lies in the journals."""
    try:
        path = pictures.PictureStore(journals).find(address, page and page.resolve().parent)
        data = path.read_bytes() if path.stat().st_size <= pictures.LIMIT else b""
    except (pictures.UnusablePicture, OSError, ValueError, RuntimeError):
        return None
    if kind := kind_of(data):
        return data, MEDIA[kind]
    return (data, "image/svg+xml") if path.suffix.lower() == ".svg" and b"<svg" in data else None


def suit_font() -> bytes:
    """The four suits as a TrueType font."""
    return fonts.suit_font()
