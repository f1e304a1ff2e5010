"""One spell or one entry as a PNG."""

from dataclasses import replace

from companion.base.errors import UserError
from companion.host.typesetter import NEEDS_TYPST, Typesetter
from companion.press.book.book_model import BookModel, Chapter, Section
from companion.press.formats import pdf

_PPI = 234  # 1,200 pixels across


def render(
    book: BookModel, section: Section, typesetter: Typesetter | None
) -> tuple[bytes, tuple[str, ...]]:
    """The card of one of the book's sections, and any warnings. It shows no mechanics."""
    if typesetter is None:
        raise UserError(f"A card {NEEDS_TYPST}. Share the night as text.")
    entries = tuple(replace(entry, notes=(), scene=()) for entry in section.entries)
    chapter = Chapter("card", "", "", (replace(section, entries=entries, facts=()),))
    card = replace(book, chapters=(chapter,), colophon=())
    prepared = pdf.prepare(card, "a5", typesetter)
    return prepared.png_pages("card.typ", ppi=_PPI)[0], prepared.warnings
