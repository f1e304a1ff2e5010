"""One spell or one entry as a PNG."""

from dataclasses import replace

from companion.press.book.book_model import BookModel, Chapter, Section
from companion.press.formats import pdf

_PPI = 234  # 1,200 pixels across


def render(book: BookModel, section: Section) -> tuple[bytes, tuple[str, ...]]:
    """The card of one of the book's sections, and any warnings. It shows no mechanics."""
    passages = tuple(replace(passage, notes=(), scene=()) for passage in section.passages)
    chapter = Chapter("card", "", "", (replace(section, passages=passages, facts=()),))
    files = {name: data for name, data in book.files.items() if name != book.seal}
    with pdf.forme(replace(book, chapters=(chapter,), colophon=(), files=files), "a5") as project:
        return project.pull("card.typ", ppi=_PPI), project.warnings
