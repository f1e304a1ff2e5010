"""Moving a book's ends, and removing a pack, through the shelf's own forms."""

from pathlib import Path

import pytest

from tests.books.making import STORY, added, plain, words_of
from tests.books.test_bounds import BOOK, LATER, LIFE


@pytest.mark.heavy
def test_both_ends_of_a_book_are_shown_and_moved(client, library):
    book = added(BOOK)
    assert "Begins: The poet was born" in client.get("/shelf").text

    def move(edge, words):
        page = client.get(f"/shelf/books/{book}/{edge}")
        assert f"It {edge}s here" in page.text
        return client.finished(page.send("at", at=library.books.bounds(book).whole.index(words)))

    assert "Begins: The ferryman" in move("begin", "The ferryman").text
    assert "fewer than ten words" in move("end", "The poet").text
    assert "for the fruit to glow." in move("end", "When the frost").text
    assert words_of(book) == plain(STORY)
    client.finished(client.get(f"/shelf/books/{book}/end").send("reset", reset="yes"))
    assert words_of(book) == plain(LIFE + STORY + LATER)


def test_a_books_page_answers_any_address(client):
    book = added(BOOK)
    assert "is not in the text" in client.get(f"/shelf/books/{book}/end?words=zz").text
    for query in ("at=0", "at=99999999", "at=-1", "words=weir"):
        assert "The ferryman kept" in client.get(f"/shelf/books/{book}/begin?{query}").text
    for address in (f"{book}/middle", "nothing/end"):
        assert client.get(f"/shelf/books/{address}").status == 404


def test_a_pack_is_removed_after_asking(client, library):
    library.packs.begin(Path("mine"))
    library.packs.add(Path("mine"))
    asked = client.get("/shelf").send("pack", pack="mine")
    assert len(library.packs.added()) == 1
    assert "is off the shelf" in asked.send("sure", sure="yes").text
    assert library.packs.added() == []
