"""Render a manuscript in the chosen format. Each format's module is loaded only when it is used."""

from dataclasses import dataclass, field

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.host.picture_opener import PictureOpener
from companion.host.typesetter import NEEDS_TYPST, Typesetter
from companion.press.book.book_model import BookModel
from companion.press.book.compose import compose
from companion.press.book.manuscript import ExportOptions, Manuscript

_PAGE_INCHES = {"a5": "5.83 × 8.27", "a4": "8.27 × 11.69", "letter": "8.5 × 11", "6x9": "6 × 9"}


@dataclass(frozen=True)
class RenderedBook:
    data: bytes
    warnings: tuple[str, ...]
    files: dict[str, bytes] = field(default_factory=dict)  # a Markdown book's pictures, or a vault
    cover: bytes = b""  # a paperback's
    advice: str = ""  # on how to print it


def print_book(
    manuscript: Manuscript,
    format: str,
    options: ExportOptions,
    folder: str,
    *,
    typesetter: Typesetter | None,
    picture_opener: PictureOpener,
) -> RenderedBook:
    """`format` is pdf, epub, html, md or vault. `folder` is where Markdown finds its pictures.

    With no `typesetter` there is no PDF, an EPUB has no cover, and SVG pictures are left out.
    """
    is_markdown = format in ("md", "vault")

    def composed() -> BookModel:
        return compose(
            manuscript,
            options,
            typographic=not is_markdown,
            # These are read in the reader's own theme, which may be dark.
            glyph_backgrounds=is_markdown or format == "epub",
            typesetter=typesetter,
            picture_opener=picture_opener,
        )

    if format == "pdf":
        if typesetter is None:
            raise UserError(f"A PDF {NEEDS_TYPST}.", remedy("export-html"))
        if options.binding == "print":
            return _paperback(composed(), options, typesetter, picture_opener)
        if options.binding == "booklet":
            return _booklet(composed(), options, typesetter)
        return _pdf(composed(), options, typesetter)
    book = composed()
    if format == "epub":
        from companion.press.formats import epub

        return RenderedBook(epub.render(book, typesetter), book.warnings)
    if format == "html":
        from companion.press.formats import html_book

        return RenderedBook(html_book.render(book), book.warnings)
    if format == "vault":
        from companion.press.formats import vault

        return RenderedBook(b"", book.warnings, vault.render(book))
    from companion.press.formats import markdown

    return RenderedBook(markdown.render(book, folder), book.warnings, book.files)


def _pdf(book: BookModel, options: ExportOptions, typesetter: Typesetter) -> RenderedBook:
    from companion.press.formats import pdf

    data, font_warnings = pdf.render(book, options.paper, typesetter)
    return RenderedBook(data, book.warnings + font_warnings)


def _paperback(
    book: BookModel, options: ExportOptions, typesetter: Typesetter, picture_opener: PictureOpener
) -> RenderedBook:
    from companion.press.formats import paperback

    made = paperback.render(book, options.paper, options.stock, typesetter, picture_opener)
    ink = "premium colour" if options.stock == "colour" else f"black ink on {options.stock} paper"
    direction = ", read from right to left" if book.right_to_left else ""
    advice = (
        f"It has {made.pages} pages, and a spine of {made.spine:.3f} in. Tell the printer: "
        f"{_PAGE_INCHES[options.paper]} in, no bleed inside, {ink}{direction}."
    )
    warnings = book.warnings + made.warnings
    return RenderedBook(made.interior, warnings, cover=made.cover, advice=advice)


def _booklet(book: BookModel, options: ExportOptions, typesetter: Typesetter) -> RenderedBook:
    from companion.press.formats import booklet, pdf

    page_size = booklet.PAGE_SIZE_WHEN_FOLDED.get(options.paper, options.paper)
    pages, font_warnings = pdf.render(book, page_size, typesetter)
    sheets, sizes = booklet.arrange_sheets(pages, right_to_left=book.right_to_left)
    paper = {"letter": "Letter", "6x9": "12 × 9 in"}.get(options.paper, "A4")
    folding = (
        f"Fold them in order, in gatherings of {', '.join(map(str, sizes))}, and sew each"
        if len(sizes) > 1
        else "Fold them together, and sew"
    )
    advice = (
        f"Print {sum(sizes)} sheets of {paper} at full size, on both sides, flipping on the short "
        f"edge. {folding} through the fold."
    )
    return RenderedBook(sheets, book.warnings + font_warnings, advice=advice)
