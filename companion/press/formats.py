"""Render a manuscript in the chosen format."""

from dataclasses import dataclass, field

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.press import typst_support
from companion.press.compose import compose
from companion.press.manuscript import ExportOptions, Manuscript


@dataclass(frozen=True)
class RenderedBook:
    data: bytes
    warnings: tuple[str, ...]
    files: dict[str, bytes] = field(default_factory=dict)  # for the folder beside a Markdown book


def print_book(
    manuscript: Manuscript, format: str, options: ExportOptions, folder: str
) -> RenderedBook:
    """`format` is pdf, epub, html or md. `folder` is where Markdown looks for its pictures."""
    if format == "pdf" and not typst_support.installed():
        raise UserError(f"A PDF {typst_support.LACKING}.", remedy("export-html"))
    # A reader's own theme may be dark, so there each glyph brings its paper with it.
    book = compose(manuscript, options, curl=format != "md", discs=format in ("epub", "md"))
    if format == "pdf":
        from companion.press import pdf

        data, unprinted = pdf.render(book, options.paper)
        return RenderedBook(data, book.warnings + unprinted)
    if format == "epub":
        from companion.press import epub

        return RenderedBook(epub.render(book), book.warnings)
    if format == "html":
        from companion.press import html_book

        return RenderedBook(html_book.render(book), book.warnings)
    from companion.press import markdown

    return RenderedBook(markdown.render(book, folder), book.warnings, book.files)
