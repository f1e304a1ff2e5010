"""A computer's `Typesetter`: the `typst` package, which no other module imports.

The package is loaded only when something is compiled, since most commands never need it.
"""

import re
from pathlib import Path
from typing import Literal

from companion.base.temporary import temporary_folder
from companion.host.typesetter import (
    AvailableFont,
    FontSources,
    TypesettingError,
    TypstDocument,
)

_CHARACTERS_TEMPLATE = Path(__file__).parent / "characters.typ"


class TypstTypesetter:
    has_system_fonts = True

    def pdf(self, document: TypstDocument, *, tagged: bool = True) -> bytes:
        (pdf,) = _compile(document, "pdf", tagged=tagged)
        return pdf

    def png_pages(self, document: TypstDocument, *, ppi: int) -> list[bytes]:
        return _compile(document, "png", ppi=ppi)

    def available_fonts(self, fonts: FontSources) -> list[AvailableFont]:
        import typst

        found = typst.Fonts(include_system_fonts=fonts.system, font_paths=list(fonts.folders))
        return [
            AvailableFont(font.family, font.style, font.weight, Path(font.path), font.index)
            for font in found.fonts()
            if font.path
        ]

    def missing_characters(self, characters: set[str], fonts: FontSources) -> set[str]:
        """Typst cannot be asked, so each is set on a page and compared with a missing one's box."""
        in_order = sorted(characters)
        files = {"main.typ": _CHARACTERS_TEMPLATE.read_bytes()}
        document = TypstDocument(files, "main.typ", {"characters": "".join(in_order)}, fonts)
        page_with_box, *pages = _compile(document, "svg")
        (box,) = re.findall(rb'href="#\w+"', page_with_box)  # an SVG refers to each shape by an id
        return {char for char, page in zip(in_order, pages, strict=True) if box in page}


def _compile(
    document: TypstDocument,
    format: Literal["pdf", "png", "svg"],
    *,
    ppi: int | None = None,
    tagged: bool = True,
) -> list[bytes]:
    """One PDF, or a picture of each page. Typst sees no folder but a new one with these files."""
    import typst

    with temporary_folder() as root:
        for name, content in document.files.items():
            (root / name).write_bytes(content)
        try:
            fonts = typst.Fonts(
                include_system_fonts=document.fonts.system,
                font_paths=[*document.fonts.folders, root],
            )
            compiler = typst.Compiler(
                root / document.main, root, font_paths=fonts, sys_inputs=dict(document.inputs)
            )
            output = compiler.compile(format=format, ppi=ppi, pdf_tags=tagged)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in Typst's Rust code is not an `Exception`
            raise TypesettingError(str(error)) from error
    assert output is not None
    return [output] if isinstance(output, bytes) else output
