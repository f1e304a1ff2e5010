"""A browser's `Typesetter`: Typst's WebAssembly build. It makes only PDF, which PDFium draws."""

from pathlib import Path

from companion.host.browser.tasks import TaskFailed, Tasks
from companion.host.png import png_of
from companion.host.typesetter import AvailableFont, FontSources, TypesettingError, TypstDocument


class WasmTypesetter:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks

    def pdf(self, document: TypstDocument, *, tagged: bool = True) -> bytes:
        """This build has no switch for tags."""
        fonts = {f"font-{path.name}": path.read_bytes() for path in _font_files(document.fonts)}
        files = {**fonts, **document.files}
        options = {"names": list(files), "main": document.main, "inputs": dict(document.inputs)}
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
        for path in _font_files(fonts):
            with TTFont(path, lazy=True) as font:
                style = "italic" if font["post"].italicAngle else "normal"
                family, weight = font["name"].getBestFamilyName(), font["OS/2"].usWeightClass
                found.append(AvailableFont(family, style, weight, path))
        return found

    def missing_characters(self, characters: set[str], fonts: FontSources) -> set[str]:
        from fontTools.ttLib import TTFont

        for path in _font_files(fonts):
            with TTFont(path, lazy=True) as font:
                characters = characters - set(map(chr, font.getBestCmap()))
        return characters


def _font_files(fonts: FontSources) -> list[Path]:
    """A page cannot read the device's own fonts."""
    return [path for folder in fonts.folders for path in sorted(folder.glob("*.ttf"))]
