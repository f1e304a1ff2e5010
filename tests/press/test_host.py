"""The press reaches Typst and Pillow only through the typesetter and opener that it is given."""

import ast
import base64
import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import companion
from companion.base.errors import UserError
from companion.glyph import typeface
from companion.host.computer.typst_typesetter import TypstTypesetter
from companion.host.typesetter import FontSources, TypesettingError, TypstDocument
from companion.press.book.manuscript import ExportOptions
from companion.press.formats.printing import print_book
from tests.press.reading import png
from tests.press.samples import COMPUTER, manuscript
from tests.press.test_faithful import book_of
from tests.support import Player, grimoire_apart

PACKAGE = Path(companion.__file__).parent
GARAMOND = FontSources((typeface.FOLDER,))

# A host with no Typst, Pillow, threads or processes. It answers each request with a blank.
ELSEWHERE = """
import io, sys, threading
from dataclasses import replace
from pathlib import Path

from tests.press.reading import png
from tests.press.samples import manuscript
import pypdfium2

sys.modules.update(dict.fromkeys(("typst", "PIL", "subprocess", "multiprocessing", "filelock")))
threading.Thread.start = None

from companion.glyph import sheet
from companion.press.book.compose import compose
from companion.press.book.manuscript import ExportOptions, ManuscriptEntry
from companion.press.formats import glyph_sheet, share_card
from companion.press.formats.printing import print_book

asked = set()

class Host:
    def pdf(self, document, *, tagged=True):
        asked.add(document.main)
        pages, out = pypdfium2.PdfDocument.new(), io.BytesIO()
        for _ in range(24):
            pages.new_page(100, 100)
        pages.save(out)
        return out.getvalue()

    def png_pages(self, document, *, ppi):
        asked.add(document.main)
        return [png() for name in document.files if name.endswith(".svg")] or [png()]

    def available_fonts(self, fonts):
        asked.add("available_fonts")
        return []

    has_system_fonts = True

    def missing_characters(self, characters, fonts):
        asked.add("missing_characters")
        return characters

    def without_metadata(self, picture):
        asked.add("without_metadata")
        return picture

    def on_white(self, picture):
        asked.add("on_white")

host = {"typesetter": Host(), "picture_opener": Host()}
sample = manuscript(Path(sys.argv[1]))
spell = replace(sample.spells[0], picture="sideways.jpg")
thai = ManuscriptEntry(sample.entries[0].night, "free", prose="\\u0e44\\u0e17\\u0e22")
sample = replace(sample, spells=(spell,), entries=(thai, *sample.entries))
for format in ("md", "vault", "html", "epub", "pdf"):
    print_book(sample, format, ExportOptions(), "files", **host)
for binding in ("print", "booklet"):
    print_book(sample, "pdf", ExportOptions(binding=binding), "", **host)
book = compose(sample, ExportOptions(), typographic=True, glyph_backgrounds=False, **host)
share_card.render(book, book.chapters[0].sections[0], Host())
glyph_sheet.render(sheet.draw(spell), "A glyph", Host())
print(*asked)
"""


def importers(library, folder):
    def names(node):
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names]
        return [node.module] if isinstance(node, ast.ImportFrom) else []

    return {
        path.name
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if any(name.partition(".")[0] == library for name in names(node))
    }


def test_one_module_imports_each_library():
    assert importers("typst", PACKAGE) == {"typst_typesetter.py"}
    assert importers("PIL", PACKAGE / "press") == set()


@pytest.mark.heavy
def test_every_format_is_made_with_another_hosts_typesetter_and_opener(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (8, 4)).save(tmp_path / "sideways.jpg", exif=exif)
    command = [sys.executable, "-c", ELSEWHERE, tmp_path]
    done = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert set(done.stdout.split()) == {
        *(
            "book.typ",
            "epub_cover.typ",
            "raster.typ",
            "paperback_cover.typ",
            "card.typ",
            "sheet.typ",
        ),
        *("main.typ", "available_fonts", "missing_characters", "without_metadata", "on_white"),
    }


@pytest.mark.parametrize(
    ("format", "needed"), [("md", set()), ("vault", set()), ("html", set()), ("epub", {"typst"})]
)
@pytest.mark.heavy
def test_a_library_is_loaded_only_when_a_picture_needs_it(monkeypatch, format, needed):
    """An EPUB's cover and glyphs are PNG pictures, which Typst draws."""
    Player.begin()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    lines = grimoire_apart("export", "-f", format).err.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "companion.press.book.compose" in imported
    assert imported & {"typst", "PIL"} == needed


def test_a_picture_loses_its_metadata_in_the_prose_and_in_a_glyph(tmp_path):
    exif = Image.Exif()
    exif[0x010E] = "Taken at home"
    Image.new("RGB", (8, 4)).save(tmp_path / "photo.jpg", exif=exif)
    spell = replace(manuscript(tmp_path).spells[0], picture="photo.jpg")
    sample = replace(book_of(tmp_path, "![](photo.jpg)"), spells=(spell,))
    files = print_book(sample, "md", ExportOptions(), "files", **COMPUTER).files
    (copy,) = (data for name, data in files.items() if name.endswith(".jpg"))
    assert b"Taken at home" not in copy
    assert any(base64.b64encode(copy) in data for data in files.values())


def test_a_picture_that_the_opener_cannot_decode_is_left_out(tmp_path):
    class Undecoding:
        def without_metadata(self, picture):
            return b""

    sample = book_of(tmp_path, "![](moth.png)")
    made = print_book(
        sample, "md", ExportOptions(), "files", typesetter=None, picture_opener=Undecoding()
    )
    assert "is damaged" in made.warnings[0]


def test_the_typesetter_gives_a_picture_of_each_page():
    main = b"#set page(width: 1in, height: 1in)\n#image(sys.inputs.name)#pagebreak()Two"
    document = TypstDocument({"a.typ": main, "a.png": png()}, "a.typ", {"name": "a.png"})
    pages = TypstTypesetter().png_pages(document, ppi=30)
    assert [Image.open(io.BytesIO(page)).size for page in pages] == [(30, 30)] * 2


def test_the_typesetter_reads_only_the_files_that_it_is_given():
    Path("note.txt").write_text("Elsewhere")
    with pytest.raises(TypesettingError, match="not found"):
        TypstTypesetter().pdf(TypstDocument({"a.typ": b'#read("note.txt")'}, "a.typ"))


def test_the_typesetter_answers_for_the_fonts_that_it_is_told_of():
    typesetter = TypstTypesetter()
    assert {font.path for font in typesetter.available_fonts(GARAMOND)} == {
        typeface.file(style) for style in typeface.STYLES
    }
    assert typesetter.missing_characters(set("aЖ西"), GARAMOND) == {"西"}


def test_a_failure_of_the_typesetter_is_a_sentence(tmp_path):
    class Failing:
        def pdf(self, document, *, tagged):
            raise TypesettingError("out of ink\nat line 3")

    host = COMPUTER | {"typesetter": Failing()}
    with pytest.raises(UserError, match=r"The pages could not be set \(out of ink\)\."):
        print_book(book_of(tmp_path, "Words."), "pdf", ExportOptions(), "", **host)
