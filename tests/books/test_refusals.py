import io
import zipfile
from pathlib import Path
from random import Random

import pytest

from tests.books.making import STORY, added, epub, paragraphs, plain, words_of
from tests.support import grimoire

LOCK = '<encryption><CipherData><CipherReference URI="{}"/></CipherData></encryption>'


def refusal(name):
    results = [grimoire(*command, name) for command in (["books", "add"], ["words", "--book"])]
    assert [(result.code, result.out) for result in results] == [(1, "")] * 2
    assert all(book["bundled"] for book in grimoire("books", "--json").json)
    return results[1].err


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, STORY)
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n" + STORY.encode(), "damaged PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "is an image"),
        (b"\xff\xd8\xff\xe0" + bytes(99), "is an image"),
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"Only nine words are to be found in here.", "fewer than ten words"),
        (b"1 2 3 4 5 6 7 8 9 10 11 12", "fewer than ten words"),
        (Random(1).randbytes(5000), "is not text"),
        (zipped("word/document.xml"), "damaged Word document"),
        (zipped("content.xml"), "word processor"),
        (zipped("story.txt"), "not an EPUB"),
        (zipped("META-INF/container.xml"), "damaged EPUB"),
        (zipped("story.txt")[:60], "damaged EPUB"),
    ],
    ids=range(13),
)
def test_what_is_no_book_is_named_whatever_its_file_is_called(content, cause):
    Path("book.txt").write_bytes(content)
    assert cause in refusal("book.txt")


def test_a_wrapper_round_nothing_is_too_short():
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK NOTHING ***\n"
    Path("a.txt").write_text(f"{STORY}{mark.format('START')}Hello.\n{mark.format('END')}{STORY}")
    assert "fewer than ten words, once its licence" in refusal("a.txt")


def test_drm_is_named_but_a_scrambled_font_is_no_drm():
    story = {"one.xhtml": paragraphs(STORY)}
    locked = epub(story, extra={"META-INF/encryption.xml": LOCK.format("OPS/one.xhtml")})
    assert "DRM" in refusal(locked)
    free = epub(story, extra={"META-INF/encryption.xml": LOCK.format("OPS/font.otf")})
    assert words_of(added(None, free)) == plain(STORY)


def test_past_fifty_megabytes_is_refused_packed_or_not():
    with Path("long.txt").open("wb") as file:
        file.truncate(50_000_001)
    assert "more than 50 MB" in refusal("long.txt")
    half = "a" * 25_000_001
    assert "more than 50 MB" in refusal(epub({"one.xhtml": half, "two.xhtml": half}))


def test_a_folder_and_a_missing_file_are_named():
    Path("folder").mkdir()
    assert "is a folder" in refusal("folder")
    assert "no book or file called “gone.txt”" in refusal("gone.txt")
    assert "no book or file" in refusal("x" * 5000)


def test_one_bad_file_does_not_stop_the_others():
    Path("good.txt").write_text(STORY)
    result = grimoire("books", "add", "gone.txt", "good.txt")
    assert (result.code, "Good is on the shelf" in result.out) == (1, True)
