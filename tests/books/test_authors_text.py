"""The author's text stays, at both ends and in the middle, and everyone else's goes."""

from pathlib import Path

import pytest

from companion.content.books import catalogue, shelf
from companion.content.books.book_text import BookText
from tests.books.making import STORY, added, paragraphs, plain, runs_of, words_of
from tests.support import Player, grimoire

LONG = f"{STORY}\n" * 25
ADVERT = "Ask your bookseller for the Quillon catalogue, of two hundred cheap and handsome volumes."
NOTE = """Seven years have gone since the frost, and the widow and I have been back to the river.
The quince is still there. We keep no lightning in the house, and the eels have forgiven us."""


@pytest.mark.parametrize(
    "passage",
    [
        "(And yet I keep a single pip,\nAnd where I keep it, know,\nAnd I shall plant it soon.)",
        "[And yet I keep a single pip,\nAnd where I keep it, know,\nAnd I shall plant it soon.]",
        "(He had never, it must be said, been fond of eels.)",
        "_I will not sell it, he thought, though she should beg until the thaw._",
        "Silence.",
        '"HERE LIES A FERRYMAN, WHO KEPT\nHIS LIGHTNING DRY."',
        "Enter a widow's house in winter, and you will be given something to carry.",
        "He read the small print twice, and asked who held the copyright in thunder.",
        "She proofread his letter, and went back to her e-book and her cold tea.",
        "THE WIDOW CAME DOWN TO THE WATER, AND\nthere she stood until the moon had set.",
    ],
    ids=range(10),
)
def test_what_only_looks_like_apparatus_stays(passage):
    text = f"{LONG}{passage}\n\n{LONG}"
    assert words_of(added(text)) == plain(text)


@pytest.mark.parametrize("heading", ["Sources", "Index", "The Cast", "Acknowledgments"])
def test_a_chapter_is_not_lost_to_its_name(heading):
    assert words_of(added(f"{LONG}{heading}\n\n{LONG}CHAPTER IX\n\n{LONG}")) == plain(LONG * 3)


@pytest.mark.parametrize(
    "opening",
    [
        "Every ferryman, as all the world agrees, is in want of a jar.",
        "Prepared for the worst, he took down the jar and shook it.",
        '"Eels!"\n\n"Where?"\n\nNobody answered.',
    ],
    ids=range(3),
)
@pytest.mark.parametrize(
    "front",
    [
        "Chapter 1",
        "CONTENTS\n\n" + "".join(f" {kind} {n}\n" for kind in ("Letter", "Chapter") for n in "1234")
        + "\n\n\nLetter 1\n\n_To Mrs. Orrel, Eastwick._",
        "Contents\n\nI. Wherein a ferryman keeps something under his bench for years\n\n"
        "II. Wherein nothing whatever happens, though slowly enough\n\nCHAPTER I",
        "Transcriber's Notes:\n\nWe have put a plain letter wherever the book had a rune.\n\n"
        "Two leaves were torn, and have been made good from another copy.\n\nCHAPTER I",
        "TRANSLATOR'S PREFACE\n\nI have been faithful to my poet wherever he would let me.\n\nI.",
    ],
    ids=range(5),
)  # fmt: skip
def test_a_book_begins_with_its_first_words(front, opening):
    story = opening + "\n\n" + STORY.replace("\n\n", "\n") + f"\n{LONG}"
    assert words_of(added(f"{front}\n\n{story}")) == plain(story)


def test_chapter_titles_that_are_sentences_go_when_every_chapter_has_one():
    story = STORY.replace("\n\n", "\n")
    text = "".join(f"CHAPTER {n}\n\nThe jar changes hands again.\n\n{story}\n" for n in "123")
    assert words_of(added(text)) == plain(story * 3)


BACK = {
    "adverts after the end": f"THE END\n\n{ADVERT}",
    "adverts alone": f"NEW AND POPULAR BOOKS\n\n{ADVERT}\n\nThe Salt Crown. Cloth, price 3s.",
    "blurbs": f"FINIS.\n\n_More to come!_\n\nA tale to keep you awake till dawn.\n\n{ADVERT}",
    "errata": "Errors corrected by the transcriber:\n\na jra of green=> a jar of green {pg 4}",
    "remarks under headings": (
        "\n\nRemarks on the making of the E-Text:\n\nITALIC TYPE:\n\nThe slanted letters are "
        "shown in capitals.\n\nALTERATIONS:\n\nShortened names were written out in full."
    ),
    "remarks under none": (
        "\n\nThe spelling and punctuation of the original have been retained, and its italics "
        "are shown by a symbol."
    ),
    "a note on the text": "A NOTE ON THE TEXT\n\nIt was written in a wet summer, and soon lost.",
}


@pytest.mark.parametrize("kind", BACK)
@pytest.mark.parametrize("story", [STORY * 2, LONG], ids=["short", "long"])
def test_back_matter_goes_and_the_authors_last_note_stays(kind, story):
    text = f"{story}\n\n\nNOTE\n\n{NOTE}\n\n{BACK[kind]}\n"
    assert words_of(added(text)) == plain(story + NOTE)


def test_back_matter_goes_from_a_web_page():
    table = "<table><tr><th>Errors mended by the etext transcriber:</th></tr><tr><td>rde=> red"
    page = f"<html><body>{paragraphs(f'{STORY * 3}{chr(10)}THE END{chr(10) * 2}{ADVERT}')}{table}"
    assert words_of(added(page, "book.html")) == plain(STORY * 3)


@pytest.mark.parametrize("after", ["EPILOGUE", "THE SECOND TALE"])
def test_the_author_may_go_on_after_the_end(after):
    text = f"{LONG}THE END\n\n{LONG}THE END\n\n{after}\n\n{NOTE}\n"
    assert words_of(added(text)) == plain(LONG * 2 + NOTE)


def test_a_story_may_end_among_books():
    last = (
        "So the widow wrote it all down, and took it to a publisher, who turned the pages with one "
        "finger and named a price that would not have bought the jar. She walked home by the "
        "river in the rain, and fed it to the eels leaf by leaf, and was happy."
    )
    assert words_of(added(f"{LONG}CHAPTER XX\n\n{last}\n")) == plain(LONG + last)


def test_prose_beside_a_scrap_of_dialogue_is_not_taken_for_a_scenes_setting():
    scrap = "EEL: Who goes there?\nWIDOW: Nobody at all.\n" * 3
    words = words_of(added(f"{LONG * 4}CHAPTER II\n\n{STORY * 3}\n{scrap}\n{LONG * 4}"))
    assert words.count("ferryman") == 203


def test_a_speech_keeps_its_last_line_after_a_direction():
    scene = (
        "EEL:\nCold is the river.\n(To the widow.)\nIs no one at home?\n\nWIDOW:\nOnly the cat.\n\n"
    )
    assert words_of(added(scene * 15)) == plain(
        "Cold is the river. Is no one at home? Only the cat. " * 15
    )


def test_a_definition_of_one_word_is_no_heading():
    assert words_of(added(f"{LONG}FERRY, n.  Patience.\n\n{LONG}")) == plain(
        f"{LONG}Patience {LONG}"
    )


ASIDE = "The ferryman was found asleep next morning, in the Hospital for Eels."
NOTE_FORMS = ["[EDITOR'S NOTE.--{}]", "[Footnote 1: {}]", "[1] {}", "1\n{}"]


@pytest.mark.parametrize("form", NOTE_FORMS)
def test_a_long_books_only_note_is_the_authors(form):
    assert words_of(added(f"{LONG * 3}{form.format(ASIDE)}\n")) == plain(LONG * 3 + ASIDE)


@pytest.mark.parametrize(
    "notes",
    [
        f"[Footnote 1: {ASIDE}]\n\n[Footnote 2: {ASIDE}]",
        f"[1] {ASIDE}\n\n[2] {ASIDE}",
        f"[Footnote 1: {ASIDE}--Tr.]",
        f"[Transcriber's note: {ASIDE}]",
        "[Footnote 1: The second edition has a pear tree here, and no widow.]",
        "[Footnote 1: A flat boat.]",
    ],
    ids=range(6),
)
def test_notes_that_are_several_or_signed_or_about_the_text_are_not(notes):
    assert words_of(added(f"{LONG * 3}{notes}\n\n{LONG}")) == plain(LONG * 4)


@pytest.mark.parametrize("mark", ["{pg 4}", "{12}", "<12>", "(12)", "[Page 4]", "[12]"])
def test_a_mark_of_the_edition_does_not_break_a_run(mark):
    book = added(STORY.replace("green", f"green{mark}").replace("quince", "qu[in]ce"))
    assert words_of(book) == plain(STORY)
    assert "green lightning under" in runs_of(book, 3)


def a_game_open_at_a_page():
    tales = (STORY.replace("jar", f"{a}{b}jar") for a in "bcdfg" for b in "aeiou")
    book = added("\n".join(tales))
    player = Player.begin("--book", book)
    player.play(until="words")
    return shelf.find(book), player


def test_a_book_on_the_shelf_is_never_read_again(monkeypatch):
    book, player = a_game_open_at_a_page()
    before = player.last["decision"]
    monkeypatch.setattr("companion.content.books.cleanup.remove", None)
    assert added(None) == book.id
    assert player.send()["decision"] == before


def test_a_game_finds_its_page_in_a_book_that_another_version_has_read():
    book, player = a_game_open_at_a_page()
    before = player.last["decision"]
    text = f"{NOTE}\n\n" * 30 + book.text()
    assert grimoire("books", "remove", book.id).code == 0
    assert (
        catalogue.keep(book.id[-10:], BookText(book.title, "", text), Path("a.txt")).id == book.id
    )
    assert player.send(before["default"])["error"] is None


STANZA = [
    "She turned the cards and laid them on the sill.",
    "Here is Marisol, the Keeper of the Weir,",
    "Who counts the drowned and never tells the sum.",
    "She asked me, in a voice like falling slate,",
    "To supper at the Tallow Lane Arms",
    "With Hob and Tansy and Old Mother Wick.",
    "And after that to walk the frozen quay.",
]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("form", ["<div>{}</div>", "<p>{}</p>", "{}<br>"])
def test_verse_keeps_its_lines_of_names(form, first):
    lines = STANZA[first:]
    assert words_of(added("".join(map(form.format, lines)), "a.html")) == plain(" ".join(lines))


@pytest.mark.parametrize(
    "verse",
    [
        "The bell had but one word to say,\nNO MORE.\nAnd said it to the end of day.",
        "ALAS, the ferry will not come again.\nThe rope is cut.",
        "_Never._ That was all she said to him that night.",
        "And so the river took him] as it takes us all.",
    ],
    ids=range(4),
)
def test_capitals_italics_or_a_stray_bracket_cost_no_line(verse):
    assert words_of(added(f"{LONG}{verse}\n\n{LONG}")) == plain(f"{LONG}{verse} {LONG}")


@pytest.mark.parametrize(
    "speech",
    [
        "The river (as I think) is cold tonight.",
        "He wrote _memento mori_ on the door.",
        "The river is cold.\n\nAnd so to bed.",
        "The river is cold.\n\nI never cared for fish of that sort.",
        "Hear my song.\n\n_Under the weir the water goes,\nUnder the ice,\nAnd no one knows._",
    ],
    ids=range(5),
)
def test_a_play_keeps_all_that_is_spoken(speech):
    scene = "EEL:\nWho goes there?\n\nWIDOW:\nOnly the cat.\n\n" * 12
    said = "Who goes there? Only the cat. " * 12
    assert words_of(added(f"{scene}EEL:\n{speech}\n\n{scene}")) == plain(f"{said}{speech} {said}")


@pytest.mark.parametrize("mark", ['<a href="#n1">1</a>', '<a href="notes.html#n"><i>(12)</i></a>'])
def test_a_linked_number_of_a_note_goes_and_linked_words_stay(mark):
    story = STORY.replace("green", f"green{mark}").replace("widow", '<a href="#w">widow</a>')
    assert words_of(added(paragraphs(story), "a.html")) == plain(STORY)
