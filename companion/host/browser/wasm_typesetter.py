"""A browser's `Typesetter`: Typst's WebAssembly build. It makes only PDF, which PDFium draws."""

from functools import cache
from pathlib import Path

from companion.host.browser.rare_fonts import RareFonts
from companion.host.browser.tasks import TaskFailed, Tasks
from companion.host.png import png_of
from companion.host.typesetter import AvailableFont, FontSources, TypesettingError, TypstDocument

_SUITS = "♠♥♦♣"  # a book brings its own font for these


class WasmTypesetter:
    has_system_fonts = False

    def __init__(self, tasks: Tasks, rare_fonts: RareFonts) -> None:
        self._tasks, self._rare_fonts = tasks, rare_fonts

    def pdf(self, document: TypstDocument, *, tagged: bool = True) -> bytes:
        """This build has no switch for tags."""
        fonts = {f"font-{path.name}": path.read_bytes() for path in _font_files(document.fonts)}
        files = {**fonts, **document.files}
        options = {
            "names": list(files),
            "main": document.main,
            "inputs": dict(document.inputs),
            "fonts": [self._rare_fonts.parts(name) for name in self._rare_fonts_for(document)],
        }
        try:
            return self._tasks.run("typeset", options, *files.values())
        except TaskFailed as error:
            raise TypesettingError(str(error)) from error

    def png_pages(self, document: TypstDocument, *, ppi: int) -> list[bytes]:
        import pypdfium2

        pages = []
        with pypdfium2.PdfDocument(self.pdf(document)) as pdf:
            for page in pdf:
                # PDFium rounds a size up, so a whole number of pixels must not be overshot.
                scale = ppi / 72 * (1 - 1e-6)
                drawn = page.render(scale, rev_byteorder=True, fill_color=(255, 255, 255, 0))
                pages.append(png_of(drawn, ppi))
                drawn.close()
        return pages

    def available_fonts(self, fonts: FontSources) -> list[AvailableFont]:
        from fontTools.ttLib import TTFont

        found = []
        for path in (*_font_files(fonts), *(self._rare_fonts.emoji_file() if fonts.system else ())):
            with TTFont(path, lazy=True) as font:
                style = "italic" if font["post"].italicAngle else "normal"
                family, weight = font["name"].getBestFamilyName(), font["OS/2"].usWeightClass
                found.append(AvailableFont(family, style, weight, path))
        return found

    def missing_characters(self, characters: set[str], fonts: FontSources) -> set[str]:
        rare = characters.difference(*map(_characters_in, _font_files(fonts)))
        return self._rare_fonts.covering(rare)[1] if fonts.system else rare

    def _rare_fonts_for(self, document: TypstDocument) -> list[str]:
        if not (document.fonts.system and document.fonts.folders):  # a picture is only being tried
            return []
        svgs = (data for name, data in document.files.items() if name.endswith(".svg"))
        text = "".join((*document.inputs.values(), *(svg.decode(errors="ignore") for svg in svgs)))
        rare = {char for char in set(text) if char.isprintable() and char not in _SUITS}
        return self._rare_fonts.covering(
            rare.difference(*map(_characters_in, _font_files(document.fonts)))
        )[0]


def _font_files(fonts: FontSources) -> list[Path]:
    return [path for folder in fonts.folders for path in sorted(folder.glob("*.ttf"))]


@cache
def _characters_in(path: Path) -> frozenset[str]:
    from fontTools.ttLib import TTFont

    with TTFont(path, lazy=True) as font:
        return frozenset(map(chr, font.getBestCmap()))
