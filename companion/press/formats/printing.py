"""Render a manuscript in the chosen format."""

from dataclasses import dataclass, field

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.press import typst_support
from companion.press.book.book_model import BookModel
from companion.press.book.compose import compose
from companion.press.book.manuscript import ExportOptions, Manuscript

_TRIMS = {"a5": "5.83 × 8.27", "a4": "8.27 × 11.69", "letter": "8.5 × 11", "6x9": "6 × 9"}


@dataclass(frozen=True)
class RenderedBook:
    data: bytes
    warnings: tuple[str, ...]
    files: dict[str, bytes] = field(default_factory=dict)  # a Markdown book's pictures, or a vault
    cover: bytes = b""  # a paperback's
    advice: str = ""  # on how to print it


def print_book(
    manuscript: Manuscript, format: str, options: ExportOptions, folder: str
) -> RenderedBook:
    """`format` is pdf, epub, html, md or vault. `folder` is where Markdown finds its pictures."""
    if format == "pdf" and not typst_support.installed():
        raise UserError(f"A PDF {typst_support.LACKING}.", remedy("export-html"))
    as_typed = format in ("md", "vault")
    # A reader's own theme may be dark, so there each glyph brings its paper with it.
    book = compose(manuscript, options, curl=not as_typed, discs=as_typed or format == "epub")
    if format == "vault":
        from companion.press.formats import vault

        return RenderedBook(b"", book.warnings, vault.render(book))
    if format == "pdf" and options.binding:
        return (_paperback if options.binding == "print" else _booklet)(book, options)
    if format == "pdf":
        from companion.press.formats import pdf

        data, unprinted = pdf.render(book, options.paper)
        return RenderedBook(data, book.warnings + unprinted)
    if format == "epub":
        from companion.press.formats import epub

        return RenderedBook(epub.render(book), book.warnings)
    if format == "html":
        from companion.press.formats import html_book

        return RenderedBook(html_book.render(book), book.warnings)
    from companion.press.formats import markdown

    return RenderedBook(markdown.render(book, folder), book.warnings, book.files)


def _paperback(book: BookModel, options: ExportOptions) -> RenderedBook:
    from companion.press.formats import paperback

    made = paperback.render(book, options.paper, options.stock)
    ink = "premium colour" if options.stock == "colour" else f"black ink on {options.stock} paper"
    advice = (
        f"It has {made.pages} pages, and a spine of {made.spine:.3f} in. Tell the printer: "
        f"{_TRIMS[options.paper]} in, no bleed inside, {ink}"
        f"{', read from right to left' * book.right_to_left}."
    )
    warnings = book.warnings + made.warnings
    return RenderedBook(made.interior, warnings, cover=made.cover, advice=advice)


def _booklet(book: BookModel, options: ExportOptions) -> RenderedBook:
    from companion.press.formats import booklet, pdf

    data, unprinted = pdf.render(book, booklet.FOLDED.get(options.paper, options.paper))
    sheets, sizes = booklet.impose(data, right_to_left=book.right_to_left)
    paper = {"letter": "Letter", "6x9": "12 × 9 in"}.get(options.paper, "A4")
    folding = (
        f"Fold them in order, in gatherings of {', '.join(map(str, sizes))}, and sew each"
        if sizes[1:]
        else "Fold them together, and sew"
    )
    advice = (
        f"Print {sum(sizes)} sheets of {paper} at full size, on both sides, flipping on the short "
        f"edge. {folding} through the fold."
    )
    return RenderedBook(sheets, book.warnings + unprinted, advice=advice)
