"""Pages mean the same after a real formatter has been over them."""

import subprocess
import sys
from pathlib import Path

import pytest

from companion import Library
from companion.base.prose import parse
from tests.journal.table import a_game, kinds, the_page, write
from tests.support import grimoire

MDFORMAT = [sys.executable, "-m", "mdformat"]
PRETTIER = [str(Path(__file__).parents[2] / "node_modules" / ".bin" / "prettier"), "--write"]
ENTRIES = (
    "*Muse: Who gave you the grey scarf, and why did you never give it back?*\n\nMy aunt gave it.",
    "Dusk came early. ==I keep the *only* key under the bell by the kitchen door.== Then I slept.",
    "I walked with [[Old Pell|the ferryman]] to the weir. %%SECRET, he is my brother.%% Home.",
    "---\nmood: grey\n---\n\nThe well had frozen over.\n\n%%\nSECRET one\n\nSECRET two\n%%",
    "```dice\nroll 2d6 = 7\n```\n\n![[map.png]]\n\nThe road forked at the gallows, by 2 * 3 elms.",
    "The sixth night. %%SECRET, and never closed",
)


def meaning():
    def spaced(text):
        return " ".join(text.split())

    session = Library().open()
    read = [(entry, parse(entry.prose)) for entry in session.public_entries()]
    return [
        (e.id, e.heading, spaced(e.prompt), e.notes, e.waiting, p.story, p.wikilinks, len(p.marks))
        for e, p in read
    ]


@pytest.mark.parametrize(
    "formatter",
    [
        MDFORMAT,
        [*MDFORMAT, "--wrap", "30"],
        pytest.param(PRETTIER, marks=pytest.mark.heavy),
        pytest.param(
            [*PRETTIER, "--prose-wrap=always", "--print-width=30"], marks=pytest.mark.heavy
        ),
    ],
    ids=["mdformat", "mdformat wrapping", "prettier", "prettier wrapping"],
)
def test_a_formatter_changes_nothing_that_is_read(formatter):
    player = a_game(*ENTRIES)
    before, page = meaning(), the_page().read_bytes()
    subprocess.run([*formatter, the_page()], check=True, capture_output=True)
    assert the_page().read_bytes() != page
    assert meaning() == before and kinds() == []

    write(player, "And on.")
    recap = " ".join(grimoire("recap").out.split())
    assert "You marked this" in recap and "The well had frozen over." in recap
    assert not any(each in recap for each in ("Muse:", "SECRET", "mood", "2d6", "map.png"))
    assert grimoire("export", "-o", "book.md", "--no-mechanics").code == 0
    book = " ".join(Path("book.md").read_text(encoding="utf-8").split())
    notes = [note for entry in before[1:] for note in entry[3]]
    assert notes and not any(each in book for each in (*notes, "SECRET"))
