"""Footnotes: at the foot of a PDF's page, and tied to their marks across a night's entries."""

import re
from dataclasses import replace
from datetime import timedelta

import pypdfium2
import pytest

from companion.press.book.manuscript import ExportOptions
from companion.press.formats.printing import print_book
from tests.press.reading import squeezed
from tests.press.samples import COMPUTER
from tests.press.test_faithful import book_of

FILLER = "The tram stopped short of the bridge, and we all got down. " * 70


def pages_of(sample, **options):
    made = print_book(sample, "pdf", ExportOptions(**options), "", **COMPUTER)
    return [page.get_textpage() for page in pypdfium2.PdfDocument(made.data)]


def place(pages, word):
    """The page, and the height on it, of a word that stands once."""
    ((number, page),) = ((n, p) for n, p in enumerate(pages) if word in p.get_text_range())
    return number, page.get_charbox(page.search(word).get_next()[0])[1]


@pytest.mark.parametrize("binding", ["", "print"])
def test_a_note_stands_at_the_foot_of_the_page_that_has_its_mark(tmp_path, binding):
    first = f"Heron[^1] and moth[^moth] and eel^[Elvers.] and again[^moth].\n\n{FILLER}"
    last = "Last.\n\n[^1]: Gulls.\n\n[^moth]: Wings.\n\n[^7]: Unmarked."
    pages = pages_of(book_of(tmp_path, first, last), binding=binding)
    page, _ = place(pages, "eron")
    notes = [place(pages, word) for word in ("Gulls", "Wings", "Elvers")]
    assert notes == sorted(notes, reverse=True)
    assert all(number == page and height < 130 for number, height in notes)
    assert place(pages, "Unmarked")[0] == place(pages, "Last.")[0] > page
    text = squeezed(pages[page].get_text_range())
    assert "eron1andmoth†andeel‡andagain†." in text and "1gulls.†wings.‡elvers." in text


def test_a_mark_takes_no_note_of_another_night_or_of_another_mark(tmp_path):
    sample = book_of(
        tmp_path, f"Early[^1] {FILLER}", "Own[^1]\n\n[^1]: Mine.", FILLER, "[^1]: Later."
    )
    *tonight, later = sample.entries
    later = replace(later, night=later.night + timedelta(days=1))
    pages = pages_of(replace(sample, entries=(*tonight, later)))
    assert place(pages, "arly")[0] < place(pages, "Mine")[0] < place(pages, "Later")[0]


@pytest.mark.parametrize("format", ["md", "vault"])
def test_in_markdown_a_mark_leads_to_its_own_note(tmp_path, format):
    sample = book_of(
        tmp_path, "A[^1]\n\n[^1]: One.", "B[^1] C[^moth]", "[^1]: Two.\n\n[^moth]: Three."
    )
    made = print_book(sample, format, ExportOptions(), "files", **COMPUTER)
    text = b"".join((made.data, *(d for n, d in made.files.items() if n.endswith(".md")))).decode()
    notes = dict(re.findall(r"(?m)^\[\^(.*?)\]: (.*)", text))
    assert [notes[label] for label in re.findall(r"[ABC]\[\^(.*?)\]", text)] == [
        *("One.", "Two.", "Three.")
    ]


@pytest.mark.parametrize("mechanics", [False, True])
def test_a_short_entry_turns_the_page_with_its_note(tmp_path, mechanics):
    sample = book_of(tmp_path, *(f"{'Rain fell. ' * (n % 9)}m{n}x^[n{n}x]" for n in range(60)))
    entries = tuple(replace(entry, heading="Turn 1") for entry in sample.entries)
    pages = pages_of(replace(sample, entries=entries), mechanics=mechanics)
    for page in pages:
        marks, notes = (re.findall(rf"{each}(\d+)x", page.get_text_range()) for each in "mn")
        assert marks == notes
    assert "n59x" in "".join(page.get_text_range() for page in pages)
