"""The book as a PDF. Typst gets it as JSON, and sees no folder but a new one of its own."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import typst

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.temporary import temporary_folder
from companion.glyph import typeface
from companion.press import fonts, script_fonts
from companion.press.book import footnotes
from companion.press.book.book_model import BookModel

_TEMPLATES = Path(__file__).parents[1] / "templates"


@dataclass(frozen=True)
class TypstProject:
    """A book locked up for the press: all that is left is Typst's own work."""

    root: Path
    inputs: dict[str, str]
    type: typst.Fonts
    warnings: tuple[str, ...]

    def pull(self, template: str = "book.typ", ppi: int | None = None) -> bytes:
        """A PDF, or with `ppi` a PNG."""
        return self.pages(template, ppi)[0]

    def pages(self, template: str, ppi: int | None) -> list[bytes]:
        try:
            compiler = typst.Compiler(
                self.root / template, self.root, self.type, False, self.inputs
            )
            tagged = "print" not in self.inputs
            done = compiler.compile(format="png" if ppi else "pdf", ppi=ppi, pdf_tags=tagged)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in Typst is no Exception
            raise UserError(
                f"The pages could not be set ({str(error).partition(chr(10))[0]}).",
                remedy("export-html"),
            ) from error
        assert done is not None
        return [done] if isinstance(done, bytes) else done


def render(book: BookModel, paper: str) -> tuple[bytes, tuple[str, ...]]:
    """The PDF, and a warning if some characters could not be printed."""
    with forme(footnotes.at_the_foot(book), paper) as locked:
        return locked.pull(), locked.warnings


def cover(book: BookModel) -> bytes:
    """The title page as a PNG."""
    bare = replace(
        book, chapters=(), colophon=(), dedication=(), files={book.seal: book.files[book.seal]}
    )
    with forme(bare, "a5") as locked:
        return locked.pull("cover.typ", ppi=200)


@contextmanager
def forme(book: BookModel, paper: str) -> Iterator[TypstProject]:
    data = json.dumps(replace(book, files={}, warnings=()), default=_as_json, ensure_ascii=False)
    with temporary_folder() as root:
        templates = {path.name: path.read_bytes() for path in _TEMPLATES.glob("*.typ")}
        for file, content in {**book.files, **templates, "pips.ttf": fonts.pips()}.items():
            (root / file).write_bytes(content)
        # A glyph's own lettering may be all that a picture's conversion has to set.
        lettered = {n: d for n, d in book.files.items() if n.endswith(".svg") and b"<text " in d}
        text = data + b"".join(lettered.values()).decode()
        foreign = script_fonts.unbundled(fonts.foreign(text + text.upper()))
        # The system's fonts are slow to list, so they are asked only when they are needed.
        type = typst.Fonts(bool(foreign), True, [typeface.FOLDER, script_fonts.FOLDER, root])
        chosen = script_fonts.choose(text, foreign, type.fonts() if foreign else ())
        if chosen.unjoined:
            data = script_fonts.JOINED_EMOJI.sub(
                lambda found: _coded(found[0]) if found[0] in chosen.unjoined else found[0], data
            )
        missing = _lacking(sorted(foreign & set(data)), root, type)
        data = data.translate({ord(char): _coded(char) for char in missing})
        inputs = {"book": data, "paper": paper, "fonts": json.dumps(chosen.families)}
        inputs["lettered"] = json.dumps(list(lettered))
        warnings = (*_report([*chosen.unjoined, *missing]), *_unshaped(chosen.unshaped, data))
        yield TypstProject(root, inputs, type, warnings)


def _as_json(part: object) -> object:
    """A part of the book's model with its properties, so that no template works them out again."""
    if isinstance(part, date):
        return str(part)
    properties = (name for name, member in vars(type(part)).items() if isinstance(member, property))
    return vars(part) | {name: getattr(part, name) for name in properties}


def _lacking(characters: list[str], root: Path, type: typst.Fonts) -> list[str]:
    """Those that Typst would print as a box. It gives no warning, so each is tried."""
    if not characters:
        return []
    inputs = {"characters": "".join(characters)}
    pages = typst.Compiler(root / "proof.typ", root, type, False, inputs).compile(format="svg")
    assert isinstance(pages, list)
    (box,) = re.findall(rb'href="#\w+"', pages[0])
    return [char for char, page in zip(characters, pages[1:], strict=True) if box in page]


def _code(characters: str) -> str:
    return " ".join(f"U+{ord(char):04X}" for char in characters)


def _coded(characters: str) -> str:
    return f"[{_code(characters)}]"


def _unshaped(scripts: tuple[str, ...], printed: str) -> Iterator[str]:
    if not scripts:
        return
    from fontTools.unicodedata import script, script_name

    left = {script_name(script(char)) for char in set(printed)}
    for name in (name for name in scripts if name in left):
        yield (
            f"No font on this computer can join the letters of {name}, so the PDF prints them "
            f"wrongly. Install Noto Serif {name} or Noto Sans {name}, and export again."
        )


def _report(missing: list[str]) -> tuple[str, ...]:
    if not missing:
        return ()
    listed = ", ".join(f"{char} ({_code(char)})" for char in missing[:12])
    more = f" and {len(missing) - 12} more" if len(missing) > 12 else ""
    return (
        f"No font on this computer has {listed}{more}, so the PDF prints the code in brackets. "
        "Install a font that has them, such as one of the Noto fonts, and export again.",
    )
