"""Private text stays private, and no line is lost, when pages are written on or copied."""

import random
import shutil

import pytest

from companion.base.prose import public
from companion.journal.pages.merge import merge
from tests.journal.table import a_game, book, change, kinds, marker_of, proses, the_page
from tests.support import grimoire


def quoted():
    return book() + grimoire("recap").out


def with_a_copy(old, new, edited):
    a_game(old)
    page = the_page()
    copy = shutil.copy(page, page.with_name("Yen (conflicted copy).md"))
    change(page if edited == "page" else copy, f"-->\n{old}", f"-->\n{new}")


@pytest.mark.parametrize("left_open", ["%%SECRET", "%%SECRET\n```", "```\n%%SECRET"])
def test_writing_on_below_a_mark_that_was_closed_for_the_player(left_open):
    a_game(f"Shown.\n{left_open}")
    with the_page().open("a", encoding="utf-8") as page:
        page.write("\nAdded later. %%SECRET%% And more.\n")
    shown = quoted()
    assert "SECRET" not in shown
    assert "Added later." in shown
    assert "And more." in shown


def test_an_open_mark_does_not_turn_an_unmarked_entry_inside_out():
    a_game("Shown. %%SECRET", "Next. %%SECRET%% Last.")
    change(the_page(), marker_of("Next. %%SECRET%% Last."), "")
    change(the_page(), "<!-- prose -->\nNext.", "Next.")
    assert "SECRET" not in quoted()
    assert "Last." in book()


@pytest.mark.parametrize("edited", ["page", "copy"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I gave Pell the SECRET ring.", "I gave Pell the %%SECRET%% ring."),
        ("Hi.\nSECRET", "Hi.\n%% SECRET %%"),
        ("Hi.\nSECRET a\n\nSECRET b\nBye.", "Hi.\n%%\nSECRET a\n\nSECRET b\n%%\nBye."),
    ],
)
def test_text_made_private_does_not_come_back_from_an_older_copy(old, new, edited):
    with_a_copy(old, new, edited)
    assert proses() == [new]
    assert "SECRET" not in quoted()


@pytest.mark.parametrize("edited", ["page", "copy"])
@pytest.mark.parametrize(
    ("old", "more"),
    [("No", "Nobody came."), ("Come home.", "It is dry.\nCome home."), ("I ran. Far.", "I ran.")],
)
def test_a_refrain_or_a_line_that_begins_like_another_survives_a_copy(old, more, edited):
    with_a_copy(old, f"{old}\n{more}", edited)
    assert [prose.split() for prose in proses()] == [f"{old} {more}".split()]


def test_of_two_markings_of_one_line_whatever_either_hides_is_hidden():
    chance, words = random.Random(1), [f"w{n}" for n in range(8)]
    for _ in range(200):
        spans = [sorted(chance.sample(range(9), 2)) for _ in range(2)]
        copies = [" ".join([*words[:a], "%%", *words[a:b], "%%", *words[b:]]) for a, b in spans]
        merged = merge(*copies)
        assert merged.replace("%%", "").split() == words
        shown = [w for n, w in enumerate(words) if not any(a <= n < b for a, b in spans)]
        assert public(merged).split() == shown


def test_private_text_in_a_goal_or_a_name_is_in_no_recap_or_book():
    a_game("Shown.")
    for field in ("goal", "clubs.name", "clubs.fragment"):
        assert grimoire("amend", field, "Ash %%SECRET%%").code == 0
    assert "SECRET" not in grimoire("recap").out
    assert "SECRET" not in book()


@pytest.mark.parametrize("space", ["\N{NO-BREAK SPACE}", "  ", "\t"])
def test_markers_are_read_whatever_spaces_an_editor_puts_in_them(space):
    a_game("One. %%SECRET", "Two.")
    lines = the_page().read_text(encoding="utf-8").split("\n")
    spaced = [line.replace(" ", space) if line.startswith("<!--") else line for line in lines]
    the_page().write_text("\n".join(spaced), encoding="utf-8")
    assert proses() == ["One. %%SECRET", "Two."]
    assert kinds() == []


def test_a_wrapped_copy_cuts_no_sentence_in_pieces():
    one, other = (
        "I sold the ring at the fair. It rained.",
        "I sold the\nring at the\nfair. It poured.",
    )
    assert merge(one, one.replace(" ring", "\nring")) == one
    assert merge(f"Hi.\n\n{one}", f"Hi.\n\n{other}") == f"Hi.\n\n{one}\n\n{other}"
    wrapped_alike = other.replace("ring at", "old ring at")
    assert merge(other, wrapped_alike) == f"{other}\n\n{wrapped_alike}"
