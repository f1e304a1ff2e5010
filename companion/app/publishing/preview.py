"""The real pages of a game's book, to be looked at while the player edits it."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from companion.app.publishing.export import ExportOptions, gathered
from companion.app.reading.game_reader import GameReader
from companion.base.errors import UserError
from companion.host.typesetter import NEEDS_TYPST
from companion.press.book.compose import compose
from companion.press.formats.page_pictures import SetPages, prepare, set_pages

# `SetPages` is defined in a package that front ends may not import.
__all__ = ["SetPages", "latest", "preview"]


@dataclass
class _Latest:
    pages: SetPages | None = None
    setting: threading.Lock = field(default_factory=threading.Lock)


_LATEST: WeakKeyDictionary[GameReader, _Latest] = WeakKeyDictionary()


def latest(session: GameReader) -> SetPages | None:
    """What `preview` last gave for this game."""
    return _LATEST.get(session, _Latest()).pages


def preview(
    session: GameReader, options: ExportOptions, unsaved: Mapping[str, str] | None = None
) -> SetPages:
    """The pages that a PDF would have now. They are set again only if something in them changed.

    `unsaved` are fields of `book_file` that the player has changed in an editor.
    """
    host = session.host
    if (typesetter := host.typesetter) is None:
        raise UserError(f"A preview {NEEDS_TYPST}.")
    written, options = gathered(session, "pdf", options, unsaved)
    book = compose(
        written,
        options,
        typographic=True,
        glyph_backgrounds=False,
        typesetter=typesetter,
        picture_opener=host.pictures,
    )
    prepared = prepare(book, options, typesetter, host.pictures)
    last = _LATEST.setdefault(session, _Latest())
    with last.setting:
        if last.pages and last.pages.document == prepared.document:
            last.pages = replace(last.pages, warnings=book.warnings + prepared.warnings)
        else:
            # Typst keeps the memory that it has used: for a long book, hundreds of megabytes.
            data = host.in_process(partial(typesetter.pdf, prepared.document, tagged=False))
            last.pages = set_pages(data, prepared, book.warnings)
        return last.pages
