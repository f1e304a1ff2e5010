import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.base import paths
from companion.content.books import catalogue, shelf
from companion.content.books.lexicon import UNKNOWN, lexicon_for, lexicons
from companion.content.books.pagination import paginate
from companion.content.books.words import split_words
from tests.books.making import STORY, added, page_of, pages_of, plain, runs_of

APPARATUS = re.compile(
    r"\b(?:ACT|SCENE|CHAPTER|Book [IVX]+|Exeunt|Exit|Re-enter [A-Z]+|Enter [A-Z]|Gutenberg|SONGS?"
    r"|MACBETH|PROSPERO|ARIEL|PUCK|First Witch|EPILOGUE|CHORUS|THEL|NOTE)\b|[\[\]*_#$]"
)
LOOSE_ENDS = {"the", "a", "an", "of", "and", "to", "with", "thy", "my", "that"}


@pytest.mark.parametrize("book", catalogue.bundled(), ids=lambda book: book.id)
@pytest.mark.heavy
def test_a_thousand_suggestions_are_in_the_book_and_hold_no_apparatus(book):
    text = (paths.bundled("corpora") / f"{book.id}.txt").read_text(encoding="utf-8")
    assert not APPARATUS.search(text)
    passages = "|".join(" ".join(passage.split()) for passage in text.split("\n\n\n"))
    pages = list(pages_of(book.id))
    stride = len(pages) // 45
    found = [
        (page, start, count)
        for page in pages[::stride]
        for count in range(1, 11)
        for start in page.suggestions(count)
    ]
    assert len(found) >= 1000
    for page, start, count in found:
        quote, run = page.quote(start, count), page.run(start, count)
        assert quote in passages
        assert len(run) == count
        assert re.findall("[A-Za-z]+", quote) == re.findall("[A-Za-z]+", " ".join(run))
        assert not re.search(r"\d", quote)
        assert run[-1].lower() not in LOOSE_ENDS
    assert max(len(page.text.split("\n")) for page in pages) <= 17


def test_the_best_run_is_the_concrete_one_inside_a_sentence():
    page = page_of(
        added(
            "It was said that it would be so, and they thought that it was a matter of some "
            "consideration. He kept a jar of green lightning. There was nothing more to be done."
        ),
        1,
    )
    best = {count: page.quote(page.suggestions(count)[0], count) for count in (1, 2, 5)}
    assert best[1] in ("green", "lightning")
    assert (best[2], best[5]) == ("green lightning", "a jar of green lightning")


def test_a_pair_that_the_book_keeps_together_is_not_cut():
    filler = " ".join(f"And w{a}{b}x was there." for a in "abcdefghij" for b in "abcdefghij")
    page = page_of(added("We met the mock turtle. " * 3 + "We met the mild turnip. " + filler), 1)
    turtle, turnip = (page.marks[page.find([word])] for word in ("turtle", "turnip"))
    assert turtle.opening < turnip.opening


def test_slurs_are_never_suggested_but_their_look_alikes_are():
    book = added(f"{STORY}\nA tawny Chinaman's lantern lit the niggardly jewel of the gypsy-king.")
    offered = " ".join(run for count in range(1, 11) for run in runs_of(book, count))
    assert not re.search("Chinaman|gypsy", offered)
    assert {"niggardly", "jewel"} <= runs_of(book, 1)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "The ferryman kept a jar of green lightning under his bench. "),
        ("fr", "Le passeur gardait un bocal d’éclairs verts dans la barque. "),
        ("de", "Der Fährmann hatte ein Glas mit grünen Blitzen auf der Bank. "),
        ("es", "El barquero guardaba los relámpagos en un frasco y las anguilas huían. "),
        ("it", "Il traghettatore teneva un vaso di fulmini che non si spegneva. "),
        ("ru", "Паромщик держал в лодке банку с молнией, и она не гасла. "),
        ("zh", "山中有一座古老的石塔，夜裡常有白鶴飛來。"),
        ("ja", "古い井戸の底で、銀の狐が月を食べていた。"),
        (UNKNOWN, "Przewoźnik trzymał w łodzi słój z błyskawicą i nie bał się nocy. "),
        (UNKNOWN, "Cadwai'r cychwr jar o fellt gwyrdd dan ei fainc bob nos. "),
    ],
)
def test_a_page_is_scored_by_the_lists_of_its_language(language, sentence):
    page = sentence * 5
    assert lexicon_for(page, len(split_words(page))) is lexicons()[language]


def test_a_lot_does_not_fall_on_a_page_with_a_slur():
    barred = lexicons()["en"].barred
    pages = [shelf.open_page(shelf.find("midsummer"), lot, 3) for lot in range(150)]
    assert not [word for page in pages for word in page.words if barred.fullmatch(word.lower())]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("heav'n's self-same heav’n’s", ("heav'n's", "self-same", "heav’n’s")),
        (
            "'Oh dear!'--she said—'twas th' end",
            ("Oh", "dear", "she", "said", "'twas", "th'", "end"),
        ),
        ("cafe\u0301, l'été; _кто-то_", ("café", "l'été", "кто-то")),
        ("जादू की किताब", ("जादू", "की", "किताब")),
        (" ... ", ()),
    ],
)
def test_what_counts_as_a_word(typed, words):
    assert split_words(typed) == words


@given(st.text("at ho'’-.\nіé山のラ\u0301", max_size=30))
def test_words_typed_back_are_the_same_words(text):
    words = split_words(text)
    assert split_words(" ".join(words)) == words


@given(st.lists(st.sampled_from(["owl ", "owl.\n", "\n\n", "moon, " * 40, "山" * 50]), max_size=60))
def test_paging_loses_no_word(parts):
    text = "".join(parts)
    assert plain("\n".join(paginate(text))) == plain(text)


def test_a_typed_run_is_found_whatever_its_case_and_apostrophe():
    page = page_of(added(STORY.replace("his bench", "Heav’n’s bench")), 1)
    assert page.run(page.find(["UNDER", "heav'n's"]), 2) == ("under", "Heav’n’s")
    assert page.find(["green", "eels"]) is None
