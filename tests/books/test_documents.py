"""Books that come as Word documents and PDFs."""

import json
import zipfile
from pathlib import Path

import docx
import pypdf
import pytest
import typst
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from companion.content.books import pdf_reader, shelf
from tests.books.making import STORY, added, plain, runs_of, words_of
from tests.books.test_refusals import refusal

FIRST, SECOND = (" ".join(each.split()) for each in STORY.split("\n\n"))
# No two alike, or they would be taken for running heads.
TALES = [f"{FIRST} {SECOND}".replace(" the ", f" {a}{b}x ") for a in "bcdfgh" for b in "aeiou"]


def test_a_word_document_gives_its_body_with_changes_accepted():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "a running head that nobody wants"
    document.add_heading("The Jar", 0)
    document.add_heading("In which it begins, and not before time.", 1)
    paragraph = document.add_paragraph("The ferry")
    paragraph.add_run("man kept ").italic = True
    paragraph.add_run("a hidden reminder ").font.hidden = True
    for tag, text in (("del", "nothing but "), ("moveFrom", "a bench "), ("ins", "a jar of ")):
        run = f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'
        paragraph._p.append(parse_xml(f"<w:{tag} {nsdecls('w')}>{run}</w:{tag}>"))
    document.add_comment(paragraph.add_run(FIRST.partition("jar of ")[2]), "Is this wise?")
    document.add_paragraph("A picture of the jar, as it once was.", "Caption")
    document.add_paragraph(SECOND.replace("widow,", "widow, %%my aunt%%"))
    document.save("any name.bin")
    book = added(None, "any name.bin")
    assert (shelf.find(book).title, words_of(book)) == ("The Jar", plain(STORY))


def test_a_word_document_that_is_cut_short_or_unpacks_too_far_is_refused():
    docx.Document().save("whole.docx")
    Path("cut.docx").write_bytes(Path("whole.docx").read_bytes()[:5000])
    assert "damaged Word document" in refusal("cut.docx")
    assert "fewer than ten words" in refusal("whole.docx")
    with zipfile.ZipFile("long.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", " " * 50_000_001)
    assert "more than 50 MB" in refusal("long.docx")


def pdf(source):
    Path("book.pdf").write_bytes(typst.compile(source.encode(), ignore_system_fonts=True))
    return "book.pdf"


@pytest.mark.parametrize(
    "style",
    [
        "#set par(justify: true, first-line-indent: 1em, spacing: 0.65em)",
        "#set par(spacing: 1.5em)",
        '#set page("a4", columns: 2)',
    ],
    ids=["indented", "spaced", "two columns"],
)
def test_a_pdf_gives_its_paragraphs_without_heads_numbers_or_footnotes(style):
    note = "#footnote[An editor doubts very much that this could have happened.]"
    body = "\n\n".join(tale + note * (at % 7 == 3) for at, tale in enumerate(TALES))
    head = "context if calc.odd(here().page()) [the tale of a jar] else [told by nobody]"
    book = added(
        None,
        pdf(
            f'#set document(title: "The Jar")\n#set page("a6", numbering: "1", header: {head})\n'
            f"{style}\n= In which it begins, at last.\n{body}"
        ),
    )
    assert (shelf.find(book).title, words_of(book)) == ("The Jar", plain(" ".join(TALES)))
    assert "glow.\n\nThe ferryman" in shelf.find(book).text()
    assert "green lightning under" in runs_of(book, 3)


def test_a_pdf_keeps_verse_in_lines():
    lines = ["Bring me the lantern and the bitter salt,", "For all the hounds are loose tonight."]
    stanza = "\n".join(lines * 2)
    book = added(None, pdf(f"#{json.dumps(stanza)}\n\n" * 3))
    assert shelf.find(book).text() == "\n\n".join([stanza] * 3) + "\n"


def test_a_pdf_that_cannot_be_read_says_why(monkeypatch):
    assert "PDF of pictures" in refusal(pdf("#rect(fill: gray)"))
    locked = pypdf.PdfWriter(clone_from=pdf(f"{FIRST}\n#pagebreak()\n{SECOND}"))
    locked.encrypt("eels", algorithm="RC4-128")
    locked.write("locked.pdf")
    assert "locked with a password" in refusal("locked.pdf")
    monkeypatch.setattr(pdf_reader, "PAGE_LIMIT", 1)
    assert "over the limit of 1 pages" in refusal("book.pdf")
