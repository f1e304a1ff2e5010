"""An export that is killed leaves nothing that the next command does not clear away."""

import subprocess
import sys
from pathlib import Path

import pytest

from companion.app.publishing.vault_folder import RECORD
from tests.journal.table import a_game, change, the_page
from tests.privacy.writer import KILLED_EXPORT
from tests.support import grimoire

SECRET = "I drank away the money with [[Zorvax]]."


def killed(after, *options):
    command = [sys.executable, "-c", KILLED_EXPORT, str(after), "export", *options]
    assert subprocess.run(command, check=False).returncode == 9


def holding(word, *folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if word.encode() in path.read_bytes() or word in path.name]


def test_the_half_written_book_goes_with_the_next_command(home):
    a_game(SECRET)
    killed(1, "-o", "out/book.html")
    assert holding("drank away", Path("out"))
    assert grimoire("status").code == 0
    assert list(Path("out").iterdir()) == list((home / "cache" / "temporary").iterdir()) == []


@pytest.mark.parametrize("after", [1, 3, 7])
@pytest.mark.parametrize("again", [False, True])
def test_a_vault_that_was_cut_short_is_brought_up_to_date(journals, after, again):
    a_game("The gulls were loud.")
    assert not again or grimoire("export", "-f", "vault").code == 0
    assert grimoire("write", f"{SECRET} {' '.join(f'[[Gull {n}]]' for n in range(9))}").code == 0
    killed(after, "-f", "vault", "--force")
    change(the_page(), SECRET, f"%%{SECRET}%%")
    assert grimoire("export", "-f", "vault", "--force", "--json").json["warnings"] == []
    assert holding("Zorvax", journals / "exports") == []
    assert holding("gulls were loud", journals / "exports")


def test_notes_that_no_record_vouches_for_are_moved_out_and_not_lost(journals, home):
    a_game(SECRET)
    vault = Path(grimoire("export", "-f", "vault", "--json").json["path"])
    (vault / RECORD).unlink()  # release 1.1 wrote it last
    (vault / "Nights" / "Night0123456789ab.part").write_text(SECRET, encoding="utf-8")
    (vault / "Mine.md").write_text("A note of my own.", encoding="utf-8")
    change(the_page(), SECRET, f"%%{SECRET}%%")
    (warning,) = grimoire("export", "-f", "vault", "--force", "--json").json["warnings"]
    assert holding("Zorvax", vault) == [] and holding("of my own", vault)
    assert "cut short" in warning and holding("drank away", home / "data" / "set-aside")
