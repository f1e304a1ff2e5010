"""The book as a PDF, and whatever else Typst makes of it. Typst gets the book's model as JSON."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.glyph import typeface
from companion.host.typesetter import FontSources, Typesetter, TypesettingError, TypstDocument
from companion.press import fonts, script_fonts
from companion.press.book import footnotes
from companion.press.book.book_model import BookModel

_TEMPLATES = Path(__file__).parents[1] / "templates"
_MOST_CHARACTERS_LISTED = 12  # in the warning about those that no font has
_WITHOUT_PDF = "An e-book or a web page shows every script."


@dataclass(frozen=True)
class PreparedBook:
    """A book with its fonts chosen, ready to be compiled with any of the Typst templates."""

    typesetter: Typesetter
    document: TypstDocument
    warnings: tuple[str, ...]  # about characters that cannot be printed

    def with_input(self, name: str, value: object) -> "PreparedBook":
        """The same, with one more entry in `sys.inputs`, written as JSON."""
        inputs = {**self.document.inputs, name: json.dumps(value)}
        return replace(self, document=replace(self.document, inputs=inputs))

    def pdf(self, template: str = "book.typ", *, tagged: bool = True) -> bytes:
        with _failure_as_user_error():
            return self.typesetter.pdf(replace(self.document, main=template), tagged=tagged)

    def png_pages(self, template: str, *, ppi: int) -> list[bytes]:
        with _failure_as_user_error():
            return self.typesetter.png_pages(replace(self.document, main=template), ppi=ppi)


@contextmanager
def _failure_as_user_error() -> Iterator[None]:
    try:
        yield
    except TypesettingError as error:
        first_line = str(error).partition("\n")[0]
        raise UserError(
            f"The pages could not be set ({first_line}).", remedy("export-html")
        ) from error


def render(book: BookModel, paper: str, typesetter: Typesetter) -> tuple[bytes, tuple[str, ...]]:
    """The PDF, and a warning if some characters could not be printed."""
    prepared = prepare(footnotes.moved_to_page_foot(book), paper, typesetter)
    return prepared.pdf(), prepared.warnings


def cover(book: BookModel, typesetter: Typesetter) -> bytes:
    """The title page as a PNG."""
    files = {name: data for name, data in book.files.items() if name == book.cover}
    title_page_only = replace(book, chapters=(), colophon=(), dedication=(), files=files)
    return prepare(title_page_only, "a5", typesetter).png_pages("epub_cover.typ", ppi=200)[0]


def prepare(book: BookModel, paper: str, typesetter: Typesetter) -> PreparedBook:
    """Choose the fonts, and write each character that none of them has as its code."""
    book_json = json.dumps(
        replace(book, files={}, warnings=()), default=_as_json, ensure_ascii=False
    )
    # A glyph has its letters as outlines, except those that EB Garamond lacks. They need fonts too.
    svgs_with_text = {
        name: data
        for name, data in book.files.items()
        if name.endswith(".svg") and b"<text " in data
    }
    text = book_json + b"".join(svgs_with_text.values()).decode()
    # The templates set some text in capitals.
    unbundled = script_fonts.unbundled(fonts.missing_from_garamond(text + text.upper()))
    sources = FontSources((typeface.FOLDER, script_fonts.FOLDER), system=bool(unbundled))
    chosen = script_fonts.choose(text, unbundled, lambda: typesetter.available_fonts(sources))

    if chosen.unjoined:
        book_json = script_fonts.JOINED_EMOJI.sub(
            lambda found: _in_brackets(found[0]) if found[0] in chosen.unjoined else found[0],
            book_json,
        )
    doubtful = unbundled & set(book_json)
    missing = sorted(typesetter.missing_characters(doubtful, sources)) if doubtful else []
    book_json = book_json.translate({ord(char): _in_brackets(char) for char in missing})

    templates = {path.name: path.read_bytes() for path in _TEMPLATES.glob("*.typ")}
    document = TypstDocument(
        files={**book.files, **templates, "pips.ttf": fonts.suit_font()},
        main="book.typ",
        inputs={
            "book": book_json,
            "paper": paper,
            "fonts": json.dumps(chosen.families),
            "svgs-with-text": json.dumps(list(svgs_with_text)),
        },
        fonts=sources,
    )
    warnings = (
        *_missing_character_warnings([*chosen.unjoined, *missing], typesetter),
        *_unshaped_script_warnings(chosen.unshaped, book_json, typesetter),
    )
    return PreparedBook(typesetter, document, warnings)


def _as_json(part: object) -> object:
    """A part of the book's model with its properties, so that no template works them out again."""
    if isinstance(part, date):
        return str(part)
    properties = (name for name, member in vars(type(part)).items() if isinstance(member, property))
    return vars(part) | {name: getattr(part, name) for name in properties}


def _code_points(characters: str) -> str:
    return " ".join(f"U+{ord(char):04X}" for char in characters)


def _in_brackets(characters: str) -> str:
    """What is printed in place of characters that no font has: `[U+897F]`."""
    return f"[{_code_points(characters)}]"


def _unshaped_script_warnings(
    script_names: tuple[str, ...], printed: str, typesetter: Typesetter
) -> Iterator[str]:
    """A script whose letters have all been replaced by their codes needs no second warning."""
    if not script_names:
        return
    from fontTools.unicodedata import script, script_name

    still_printed = {script_name(script(char)) for char in set(printed)}
    for name in script_names:
        if name in still_printed and not typesetter.has_system_fonts:
            yield (
                f"The game has no font here that joins the letters of {name}, so the PDF prints "
                f"them wrongly. {_WITHOUT_PDF}"
            )
        elif name in still_printed:
            yield (
                f"No font on this computer can join the letters of {name}, so the PDF prints them "
                f"wrongly. Install Noto Serif {name} or Noto Sans {name}, and export again."
            )


def _missing_character_warnings(missing: list[str], typesetter: Typesetter) -> tuple[str, ...]:
    if not missing:
        return ()
    listed, unlisted = missing[:_MOST_CHARACTERS_LISTED], missing[_MOST_CHARACTERS_LISTED:]
    names = ", ".join(f"{char} ({_code_points(char)})" for char in listed)
    more = f" and {len(unlisted)} more" if unlisted else ""
    if not typesetter.has_system_fonts:
        return (
            f"The game has no font here for {names}{more}, so the PDF prints the code in brackets. "
            "Fonts for Chinese, Japanese, Korean and emoji are fetched when first needed, so if "
            f"you are offline, go online and try again. {_WITHOUT_PDF}",
        )
    return (
        f"No font on this computer has {names}{more}, so the PDF prints the code in brackets. "
        "Install a font that has them, such as one of the Noto fonts, and export again.",
    )
