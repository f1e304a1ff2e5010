"""Books that come as Word documents and PDFs."""

import json
import zipfile
from pathlib import Path

import pypdf
import pytest
import typst

from companion.content.books import pdf_reader, shelf
from tests.books.making import STORY, added, plain, runs_of, words_of
from tests.books.test_refusals import refusal

FIRST, SECOND = (" ".join(each.split()) for each in STORY.split("\n\n"))
# No two alike, or they would be taken for running heads.
TALES = [f"{FIRST} {SECOND}".replace(" the ", f" {a}{b}x ") for a in "bcdfgh" for b in "aeiou"]


USUAL = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
)
STRICT = (
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
)
STYLES = ["Title", "heading 1", "caption", "toc 1"]


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style=None):
    settings = f'<w:pPr><w:pStyle w:val="s{STYLES.index(style)}"/></w:pPr>' if style else ""
    return f"<w:p>{settings}{''.join(runs)}</w:p>"


def word(*paragraphs, name="book.docx", dialect=USUAL, body="word/document.xml", parts=None):
    """A Word document with a running head, a footnote and a comment to refer to."""
    main, relations = dialect

    def part(tag, inside):
        return f'<w:{tag} xmlns:w="{main}" xmlns:r="{relations}">{inside}</w:{tag}>'

    unwanted = paragraph(run("Nobody wants these words in the book."))
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="s{number}"><w:name w:val="{style}"/></w:style>'
        for number, style in enumerate(STYLES)
    )
    files = {
        "_rels/.rels": (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{relations}/officeDocument" Target="{body}"/>'
            "</Relationships>"
        ),
        body: part("document", f"<w:body>{''.join(paragraphs)}</w:body>"),
        "word/styles.xml": part("styles", styles),
        "word/header1.xml": part("hdr", unwanted),
        "word/footnotes.xml": part("footnotes", f'<w:footnote w:id="1">{unwanted}</w:footnote>'),
        "word/comments.xml": part("comments", f'<w:comment w:id="1">{unwanted}</w:comment>'),
    }
    with zipfile.ZipFile(name, "w") as archive:
        for file, content in (files | (parts or {})).items():
            archive.writestr(file, content)
    return name


@pytest.mark.parametrize("dialect", [USUAL, STRICT], ids=["usual", "strict"])
def test_a_word_document_gives_its_body_with_changes_accepted(dialect):
    box = paragraph(run("A box in the margin says this."))
    file = word(
        paragraph(run("The Jar"), style="Title"),
        paragraph(run("Where the eels are to be found, and why."), style="toc 1"),
        paragraph(run("In which it begins, and not before time."), style="heading 1"),
        paragraph(
            run("The ferry", '<w:vanish w:val="0"/>'),
            run("man kept ", "<w:i/>"),
            run("a hidden reminder ", "<w:vanish/>"),
            f"<w:del>{run('nothing but ')}</w:del>",
            f"<w:moveFrom>{run('a bench ')}</w:moveFrom>",
            f"<w:ins>{run('a jar of ')}</w:ins>",
            run(FIRST.partition("jar of ")[2]),
            '<w:r><w:commentReference w:id="1"/><w:footnoteReference w:id="1"/></w:r>',
            f"<w:r><w:pict><w:txbxContent>{box}</w:txbxContent></w:pict></w:r>",
        ),
        paragraph(run("A picture of the jar, as it once was."), style="caption"),
        paragraph(run(SECOND.replace("widow,", "widow, %%my aunt%%"))),
        name="any name.bin",
        dialect=dialect,
    )
    book = added(None, file)
    assert (shelf.find(book).title, words_of(book)) == ("The Jar", plain(STORY))


@pytest.mark.parametrize(
    "wrapper",
    [
        '<w:hyperlink r:id="nowhere">{}</w:hyperlink>',
        '<w:fldSimple w:instr="REF jar">{}</w:fldSimple>',
        f"<w:r><w:ruby><w:rt>{run('gloss')}</w:rt><w:rubyBase>{{}}</w:rubyBase></w:ruby></w:r>",
    ],
    ids=["a broken link", "a field", "ruby"],
)
def test_a_word_document_keeps_the_words_that_something_wraps(wrapper):
    before, jar, after = FIRST.partition("jar")
    file = word(paragraph(run(before), wrapper.format(run(jar)), run(after)))
    assert words_of(added(None, file)) == plain(FIRST)


def test_a_word_document_with_no_title_is_named_by_its_properties():
    properties = (
        '<coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/">'
        "<dc:title>Eels</dc:title><dc:creator>Anon</dc:creator></coreProperties>"
    )
    parts = {"docProps/core.xml": properties}
    file = word(paragraph(run(FIRST)), body="word/document2.xml", parts=parts)
    book = shelf.find(added(None, file))
    assert (book.title, book.author) == ("Eels", "Anon")


def test_a_word_document_that_is_damaged_or_unpacks_too_far_is_refused():
    story = paragraph(run(FIRST))
    whole = Path(word(story)).read_bytes()
    Path("cut.docx").write_bytes(whole[: len(whole) // 2])
    assert "damaged Word document" in refusal("cut.docx")
    assert "damaged Word document" in refusal(word(story, parts={"word/styles.xml": "<"}))
    assert "damaged Word document" in refusal(word(story, parts={"word/document.xml": "<a/>"}))
    assert "damaged Word document" in refusal(word("<w:p>" * 5000 + "</w:p>" * 5000))
    lost = word(story, body="word/document2.xml", parts={"_rels/.rels": "<Relationships/>"})
    assert "damaged Word document" in refusal(lost)
    assert "fewer than ten words" in refusal(word())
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
