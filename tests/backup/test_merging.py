"""What a restore does when both sides have changed."""

import json
import shutil
import zipfile
from datetime import timedelta
from unittest.mock import patch

import pytest

from companion import LoreChange
from tests.backup.devices import Device, two_devices
from tests.support import mostly_heavy

HERON, SECRET, SALT = "A heron owed me money.", "I let Tormod drown.", "Salt on the stairs."
BOTH = f"{HERON} {SECRET}"
heavy = pytest.mark.heavy


def old_zip(device):
    """A zip as release 1.1 made it: the folder, with no ledger."""
    with zipfile.ZipFile(path := device.place / "old.zip", "w") as zipped:
        for file in device.journals.rglob("*"):
            if file.is_file() and ".history" not in file.parts:
                zipped.write(file, file.relative_to(device.place))
    return path


@heavy
def test_a_night_written_on_both_sides_keeps_both():
    desk, phone = two_devices(HERON)
    for device, text in ((desk, SALT), (phone, SECRET)):
        device.night += timedelta(1)
        device.write(text)
        device.edit("2 March 2026\n", f"2 March 2026\n\nAt the {device.place.name}.\n")
    assert "1 new entry, of 4 words" in desk.take_from(phone)
    phone.take_from(desk)
    assert desk.proses() == phone.proses() and len(desk.pages()) == 2
    book = desk.book()
    assert all(book.count(each) == 1 for each in (HERON, SALT, SECRET, "the desk.", "the phone."))
    desk.run("check")


@pytest.mark.parametrize("new", mostly_heavy([f"%%{SECRET}%%", "", "I tried to save him."]))
def test_an_older_copy_undoes_nothing_and_a_newer_one_is_taken(new):
    desk, phone = two_devices(BOTH)
    desk.edit(SECRET, new)
    assert "nothing new" in desk.take_from(phone)
    assert "1 entry in the backup’s newer wording" in phone.take_from(desk)
    assert phone.proses() == desk.proses() == [f"{HERON} {new}"]
    assert BOTH in phone.set_aside() and "Tormod" not in phone.book()


@heavy
def test_hiding_again_is_not_undone_by_the_copy_in_which_it_was_shown():
    desk, phone = two_devices(f"{HERON} %%{SECRET}%%")
    desk.edit(f"%%{SECRET}%%", SECRET)
    phone.restore(shown := desk.backup())
    assert SECRET in phone.book()
    phone.edit(SECRET, f"%%{SECRET}%%")
    phone.restore(shown)
    desk.take_from(phone)
    assert "Tormod" not in phone.book() + desk.book()


@pytest.mark.parametrize(
    "ways", mostly_heavy(["edit reword", "edit edit", "reword reword", "reword edit"])
)
@pytest.mark.parametrize("new", mostly_heavy(["", f"%%{SECRET}%%"]))
def test_rivals_are_both_kept_and_only_what_they_share_is_public(ways, new):
    desk, phone = two_devices(BOTH)
    getattr(desk, ways.split()[0])(SECRET, new)
    phone.write(SALT)  # so that its rewording is the later in the log
    getattr(phone, ways.split()[1])(SECRET, "I let poor Tormod drown.")
    from_desk, from_phone = desk.backup(), phone.backup()
    assert "Two wordings of one text" in desk.restore(from_phone)
    phone.restore(from_desk)
    assert desk.proses() == phone.proses() and "poor Tormod" in desk.proses()[0]
    for book in (desk.book(), phone.book("--appendix")):
        assert HERON in book and "Tormod" not in book


def test_what_was_deleted_stays_so_until_the_player_says_that_it_was_lost():
    desk, phone = two_devices(HERON, SECRET)
    desk.delete(SECRET)
    older = phone.backup()
    assert "Left out, because deleted here: 1 entry." in desk.restore(older)
    assert "An entry is gone" not in desk.run("backup", "-o", desk.place).err
    assert "1 entry deleted on the other device" in phone.take_from(desk)
    assert phone.proses() == desk.proses() == [HERON] and SECRET in phone.set_aside()
    desk.restore(older, "--undelete")
    phone.take_from(desk)
    assert phone.proses() == desk.proses() == [HERON, SECRET]


@heavy
def test_a_lost_page_is_told_of_and_can_be_had_back_but_not_what_it_had_hidden():
    desk = Device("desk").begin(SALT, BOTH)
    first = desk.backup()
    desk.edit(SECRET, f"%%{SECRET}%%")
    desk.backup()
    desk.pages()[0].unlink()
    assert "entries are gone from the pages" in desk.run("backup", "-o", desk.place).err
    assert "--undelete" in desk.restore(first) and not desk.pages()
    desk.restore(first, "--undelete")
    assert desk.proses() == [SALT, f"%%{BOTH}%%"]


@heavy
def test_an_entry_deleted_here_and_reworded_there_is_kept_privately():
    desk, phone = two_devices(HERON, SECRET)
    desk.delete(SECRET)
    phone.edit("drown", "sink")
    desk.take_from(phone)
    assert desk.proses() == [HERON, "%%I let Tormod sink.%%"]


@heavy
def test_a_deleted_game_stays_deleted_and_an_emptied_folder_is_filled_again():
    desk, phone = two_devices(HERON)
    desk.night += timedelta(1)
    desk.begin(SECRET, seed=2)
    phone.restore(whole := desk.backup())
    with desk.in_hand() as library:
        shutil.rmtree(desk.journals / "games" / library.latest_id())
    desk.pages()[-1].unlink()
    desk.restore(whole)
    phone.take_from(desk)
    assert [len(each.run("games", "--json").json) for each in (desk, phone)] == [1, 1]
    assert SECRET not in desk.text() + phone.text() and SECRET in phone.set_aside()
    shutil.rmtree(desk.journals / "games")
    desk.pages()[0].unlink()
    desk.restore(whole)
    assert HERON in desk.text() and SECRET in desk.text()


@heavy
def test_marks_that_hide_whole_entries_still_do_when_the_entries_part():
    desk, phone = two_devices(HERON, SECRET, SALT)
    desk.edit(HERON, f"{HERON}\n\n%%")
    desk.edit(SALT, f"{SALT}\n%%")
    phone.edit(HERON, "A crane owed me money.")
    phone.take_from(desk)
    desk.take_from(phone)
    for device in (desk, phone):
        assert SECRET in device.text() and "Tormod" not in device.book()


@heavy
def test_a_renamed_page_is_renamed_and_takes_what_was_hidden_on_it():
    desk = Device("desk").begin(HERON)
    desk.edit("1 March 2026\n", f"1 March 2026\n\nIt rained. {SECRET}\n")
    (phone := Device("phone")).take_from(desk)
    (desk.journals / "spring").mkdir()
    desk.pages()[0].rename(desk.journals / "spring" / "heron.md")
    phone.edit(f" {SECRET}", "")
    phone.write(SALT)
    phone.take_from(desk)
    desk.take_from(phone)
    for device in (desk, phone):
        assert [page.name for page in device.pages()] == ["heron.md"]
        book = device.book()
        assert all(each in book for each in (HERON, SALT, "It rained.")) and "Tormod" not in book


@heavy
@pytest.mark.parametrize(
    "encoding,end", [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r\n")]
)
@pytest.mark.usefixtures("same_pages")
def test_a_page_in_another_encoding_is_no_rewording(encoding, end):
    text = "The naïve café owner wasn’t there, so we had crème brûlée."
    desk, phone = two_devices(text)
    (page,) = phone.pages()
    saved = page.read_text(encoding="utf-8").replace("\n", end)
    if encoding == "cp1252":  # which has no suits, so both sides lose them
        saved = saved.encode(encoding, "replace").decode(encoding)
        desk.pages()[0].write_bytes(saved.encode())
    page.write_bytes(saved.encode(encoding))
    assert "nothing new" in desk.take_from(phone)
    phone.take_from(desk.write(SALT))
    assert phone.proses() == [text, SALT]
    assert page.read_bytes().count(b"\r\n") in (0, page.read_bytes().count(b"\n"))


@heavy
def test_a_zip_of_the_last_release_is_restored_and_undoes_nothing():
    desk = Device("desk").begin(BOTH, SALT)
    zipped = old_zip(desk)
    (phone := Device("phone")).restore(zipped)
    assert phone.proses() == [BOTH, SALT]
    desk.edit(SECRET, "He swam ashore.")
    desk.delete(SALT)
    assert "Yours stays" in desk.restore(zipped)
    assert desk.proses() == [f"{HERON} He swam ashore."] and SECRET in desk.set_aside()


@heavy
@pytest.mark.parametrize("fate", ["deleted", "renamed"])
def test_an_old_zip_does_not_bring_back_the_top_of_a_page(fate):
    desk = Device("desk").begin(HERON)
    desk.edit("1 March 2026\n", f"1 March 2026\n\n{SECRET}\n")
    desk.night += timedelta(1)
    zipped = old_zip(desk.write(SALT))
    desk.edit(SECRET, "It rained.")
    page = desk.pages()[0]
    page.unlink() if fate == "deleted" else page.rename(page.with_name("first.md"))
    before = desk.text()
    desk.restore(zipped)
    assert desk.text() == before


@heavy
def test_pages_that_an_old_zip_lacked_were_not_deleted():
    desk = Device("desk").begin(HERON)
    away = desk.pages()[0].rename(desk.place / "away.md")
    (phone := Device("phone")).restore(old_zip(desk))
    away.rename(desk.journals / "back.md")
    desk.take_from(phone)
    phone.take_from(desk)
    assert desk.proses() == phone.proses() == [HERON]


def test_a_fork_asks_for_a_branch_and_keeps_what_was_typed_on_the_other():
    desk, phone = two_devices(HERON, location="farness")
    with phone.in_hand() as library:
        library.open().change_lore(LoreChange("add", "to row Ansa home", "promise"))
        library.open().amend("goal", "to bring Tormod back")
        library.open().amend("goal", "to forget the sea")
    desk.play(SALT)
    assert "played on both sides" in desk.run("restore", phone.backup(), "--yes").out
    with desk.in_hand() as library:
        (ours,) = (each for each in library.branches(library.latest_id()) if each.here)
    assert "From the road not taken" in desk.run("recover", "--branch", ours.id).out
    assert desk.proses()[-1].strip("%\n").split("\n") == [
        *(
            "- Promise: to row Ansa home",
            "- Goal: to bring Tormod back",
            "- Goal: to forget the sea",
        )
    ]
    assert "Ansa" in desk.run("search", "ansa").out
    book = desk.book()
    assert SALT in book and not any(each in book for each in ("Ansa", "Tormod", "road not taken"))


@heavy
def test_two_folders_on_one_machine_keep_the_lines_of_both_logs():
    desk = Device("desk").begin(HERON)
    other = desk.place / "other"
    desk.run("restore", desk.backup(), "--yes", "--journals", other)
    desk.run("write", SECRET, "--journals", other)
    desk.write(SALT).run("backup", "-o", desk.place / "other.zip", "--journals", other)
    desk.restore(desk.place / "other.zip")
    assert sorted(desk.proses()) == [HERON, SECRET, SALT]
    desk.run("check")


@heavy
def test_a_game_whose_folder_was_renamed_is_still_one_game():
    desk, phone = two_devices(HERON)
    (game,) = desk.journals.glob("games/[!.]*")
    game.rename(game.with_name(f"mine{game.name[-5:]}"))
    desk.take_from(phone.write(SALT))
    phone.take_from(desk.write(SECRET))
    for device in (desk, phone):
        assert len(device.run("games", "--json").json) == 1
        assert device.proses() == [HERON, SALT, SECRET]


@heavy
def test_games_that_drew_the_same_tag_do_not_share_entries():
    ids = (f"abcd{number:04x}" for number in range(1000))
    with patch("companion.journal.disk.random_id", lambda: next(ids)):
        desk, phone = Device("desk").begin(HERON), Device("phone").begin(SALT, seed=5)
    desk.take_from(phone)
    books = [desk.book("--game", game["id"]) for game in desk.run("games", "--json").json]
    assert sorted((HERON in book, SALT in book) for book in books) == [(False, True), (True, False)]
    desk.run("check")


@heavy
def test_other_files_follow_the_newer_side_and_rivals_are_set_aside():
    desk, phone = two_devices(HERON)
    ours, theirs = (
        next(each.journals.glob("games/[!.]*")) / "choices.txt" for each in (desk, phone)
    )
    ours.write_text("first")
    phone.restore(older := desk.backup())
    theirs.write_text("second")
    desk.take_from(phone)
    desk.restore(older)
    assert ours.read_text() == "second"
    ours.write_text("third")
    theirs.write_text("rival")
    report = json.loads(desk.run("restore", phone.backup(), "--yes", "--json").out)
    assert report["counts"]["undecided"] == [ours.relative_to(desk.journals).as_posix()]
    assert ours.read_text() == "third" and "rival" in desk.set_aside()


@pytest.mark.parametrize("on_both", [False, True])
def test_the_ledger_of_drafts_is_never_set_aside(on_both):
    def draft_ledger(device, text):
        with device.in_hand() as library:
            session = library.open()
            session.journal.keep_draft(SALT)
        (device.data / "drafts" / session.id / "ledger").write_text(text)

    desk, phone = two_devices(HERON)
    draft_ledger(desk, "first")
    phone.take_from(desk)
    draft_ledger(phone, "second")
    if on_both:
        draft_ledger(desk, "third")
    assert "set aside" not in desk.take_from(phone)
    assert not list((desk.data / "set-aside").rglob("ledger"))
