"""The book on a computer that has no Typst."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.press.reading import png
from tests.support import grimoire

EXAMPLE = Path(__file__).parents[2] / "journals" / "example"
WITHOUT = "import sys; sys.modules['typst'] = None; from companion.ui.cli import main; main()"


def run(*arguments):
    command = [sys.executable, "-c", WITHOUT, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    return done.returncode, " ".join(done.stderr.split())


@pytest.mark.heavy
def test_every_format_but_pdf_is_made(journals):
    shutil.copytree(EXAMPLE, journals)
    (journals / "moth.png").write_bytes(png(1))
    (journals / "moth.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    grimoire("write", "![](moth.png) ![](moth.svg)")

    code, said = run("export", "-o", "book.pdf")
    assert code == 1 and "A PDF needs Typst" in said and "--format html" in said
    for name in ("book.html", "book.md", "book.epub"):
        code, said = run("export", "-o", name)
        assert code == 0 and "left out: it needs Typst" in said and Path(name).stat().st_size
    with zipfile.ZipFile("book.epub") as epub:
        package = epub.read("book/package.opf")
        items = ElementTree.fromstring(package).findall(".//{*}item")
        assert png(1) in [epub.read(f"book/{item.get('href')}") for item in items]
        assert b"cover" not in package


def test_a_card_and_a_sheet_say_what_they_need(journals):
    shutil.copytree(EXAMPLE, journals)
    code, said = run("share", "--spell", "last")
    assert code == 1 and "A card needs Typst" in said and "Share the night as text." in said
    code, said = run("glyph", "sheet", "-o", "sheet.pdf")
    assert code == 1 and "That sheet needs Typst" in said
    assert run("glyph", "sheet", "-o", "sheet.svg")[0] == 0
