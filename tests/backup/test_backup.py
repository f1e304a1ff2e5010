"""What a backup holds, encryption, bad input, and a restore that is killed."""

import io
import os
import shutil
import subprocess
import sys
import time
import zipfile
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import pytest

from companion.app.backup import archive, making
from companion.base import paths
from tests.backup.devices import Device, files_in, two_devices
from tests.support import link

HERON, SECRET, SALT = "A heron owed me money.", "I let Tormod drown.", "Salt on the stairs."
PASSPHRASE = "naïve herons owe 4 coins"
heavy = pytest.mark.heavy


def unzipped(path):
    with zipfile.ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def zipped(files, compression=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as made:
        for name, content in files.items():
            made.writestr(name, content)
    return data.getvalue()


def visible(folder):
    return {name: data for name, data in files_in(folder).items() if "/." not in f"/{name}"}


def test_it_holds_all_that_is_the_players_and_no_key():
    desk, phone = Device("desk").begin(HERON, f"%%{SECRET}%%"), Device("phone")
    (desk.journals / "pictures").mkdir()
    (desk.journals / "pictures" / "héron.png").write_bytes(b"\x89PNG")
    (desk.journals / "Notes.md").write_bytes("Two words\r\n".encode("utf-16"))
    for name in ("books/tides-0123456789.txt", "packs/mine/pack.toml", "web/abc/devices.json"):
        (desk.data / name).parent.mkdir(parents=True)
        (desk.data / name).write_text("sk-pairing" if name.startswith("web") else "Mine")
    desk.run("settings", "muse_key", "sk-muse")
    with desk.in_hand() as library:
        library.open().journal.keep_draft("Half a thought", free=True)
        assert library.backup_status().words == 11
    made = desk.run("backup", "--json").json
    assert (made["games"], made["nights"], made["words"], made["warnings"]) == (1, 1, 11, [])
    assert not any(b"sk-" in data for data in unzipped(made["path"]).values())

    assert "1 new game" in phone.restore(made["path"])
    assert visible(phone.journals) == visible(desk.journals)
    assert [files_in(phone.data / name) for name in ("books", "packs")] == desk.files()[3:5]
    assert "Half a thought" in phone.run("recover", "--list").out
    with phone.write(SALT).in_hand() as library:
        assert (library.backup_status().words, library.backup_status().last) == (4, None)
    with desk.in_hand() as library:
        assert library.backup_status().words == 0 and library.backup_status().last

    shutil.unpack_archive(made["path"], "unzipped")
    assert HERON in phone.run("search", "heron", "--journals", "unzipped/journals").out


@heavy
def test_a_game_finds_its_own_pack_on_the_other_device():
    desk = Device("desk")
    desk.run("packs", "new", desk.place / "mine")
    desk.run("packs", "add", desk.place / "mine")
    desk.run("new", "--quick", "--pack", "mine")
    (phone := Device("phone")).restore(shutil.move(desk.backup(), "carried.zip"))
    shutil.rmtree(desk.place)
    assert phone.run("status").err == ""
    with phone.in_hand() as library:
        assert library.open().pack.folder.path == phone.data / "packs" / "mine"


@heavy
def test_linked_pages_are_carried_and_a_link_that_is_down_deletes_nothing():
    desk, phone, cloud = Device("desk").begin(HERON), Device("phone"), Path("cloud").absolute()
    cloud.mkdir()
    link(desk.journals / "nights", cloud)
    link(desk.journals / "home", desk.place / "home")
    link(cloud / "circle", desk.journals)
    desk.pages()[0].rename(cloud / "first.md")
    (cloud / "passwords.txt").write_text("Not of the journals")
    desk.run("settings", "muse_key", "sk-muse")
    assert "nights/passwords.txt" in desk.run("backup", "-o", "first.zip").err
    assert not any(b"sk-" in data or b"Not of" in data for data in unzipped("first.zip").values())
    phone.restore("first.zip")
    desk.take_from(phone.write(SALT))
    assert SALT in (cloud / "first.md").read_text(encoding="utf-8")

    cloud.rename("unplugged")
    assert "nights is left out" in desk.run("backup", "-o", "second.zip").err
    assert "cannot be read" in desk.run("restore", "first.zip", "--yes", code=1).err
    phone.restore("second.zip")
    assert phone.proses() == [HERON, SALT]


def test_it_asks_first_and_no_changes_nothing():
    desk, phone = Device("desk").begin(HERON), Device("phone")
    made = desk.backup()
    assert "1 new entry, of 5 words" in phone.run("restore", made, input="n\n").out
    assert "--yes" in phone.run("restore", made, code=1).err
    assert phone.run("restore", made, "--dry-run", "--json").json["counts"]["entries"] == 1
    assert not phone.journals.exists()
    assert "It is restored" in phone.run("restore", made, input="y\n").out
    assert phone.proses() == [HERON]


def test_where_a_backup_may_not_go():
    assert "nothing to back up" in Device("empty").run("backup", code=1).err
    desk = Device("desk").begin(HERON)
    Path("taken.zip").write_text("Mine")
    for path, why in {
        "taken.zip": "--force",
        desk.journals / "in.zip": "inside the journals",
        "no/such.zip": "There is no folder",
        "open.zip.age": "needs a passphrase",
    }.items():
        assert why in desk.run("backup", "-o", path, code=1).err
    assert [path.name for path in Path().iterdir() if path.is_file()] == ["taken.zip"]


def test_one_that_does_not_read_back_is_not_kept():
    desk, pack = Device("desk").begin(HERON), making._pack

    def onto_a_bad_disk(root, path, progress):
        packed = pack(root, path, progress)
        data = path.read_bytes()
        path.write_bytes(data[:200] + bytes([data[200] ^ 1]) + data[201:])
        return packed

    with patch.object(making, "_pack", onto_a_bad_disk):
        assert "did not read back" in desk.run("backup", "-o", "bad.zip", code=1).err
    assert not [path for path in Path().iterdir() if path.is_file()]


def test_encrypted_it_needs_its_passphrase(monkeypatch):
    desk, phone = Device("desk").begin(HERON), Device("phone")
    monkeypatch.setenv("GRIMOIRE_PASSPHRASE", PASSPHRASE)
    made = Path(desk.run("backup", "--encrypt", "--json").json["path"])
    assert made.name.endswith(".zip.age") and b"journals/" not in made.read_bytes()
    for size in (40, 170, made.stat().st_size - 1):
        Path("cut.age").write_bytes(made.read_bytes()[:size])
        assert "cut short" in phone.run("restore", "cut.age", "--yes", code=1).err
    with patch.dict(os.environ, GRIMOIRE_PASSPHRASE="wrong"):
        assert "does not open" in phone.run("restore", made, "--yes", code=1).err
    assert not phone.journals.exists()
    phone.restore(made)
    assert phone.proses() == [HERON]
    for device in (desk, phone):
        with device.in_hand():
            assert not any(files_in(paths.cache_dir() / "temporary").values())


def typed_into(command, *lines):
    """Run a program that asks for passphrases at a terminal, and give what it showed."""
    import pty

    ours, theirs = pty.openpty()
    take_it = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"
    with subprocess.Popen([sys.executable, "-c", take_it, *map(str, command)], stdin=theirs) as run:
        os.close(theirs)
        shown = b""
        for line in lines:
            asked = os.read(ours, 4096)
            while not asked.rstrip().endswith((b":", b"]")):
                asked += os.read(ours, 4096)
            time.sleep(0.3)  # it turns the echo off only after it has asked
            os.write(ours, f"{line}\n".encode())
            shown += asked
        assert run.wait(120) == 0, shown
    os.close(ours)
    return shown.decode()


@heavy
def test_debians_age_opens_ours_and_we_open_its():
    desk, phone = Device("desk").begin(HERON), Device("phone")
    (desk.journals / "big.png").write_bytes(os.urandom(300_000))  # several of age's chunks
    ours = [sys.executable, "-m", "companion"]
    with desk.in_hand():
        shown = typed_into([*ours, "backup", "--encrypt", "-o", "ours.age"], *[PASSPHRASE] * 2)
    assert "herons" not in shown
    typed_into(["age", "--decrypt", "-o", "opened.zip", "ours.age"], PASSPHRASE)
    assert unzipped("opened.zip")["journals/big.png"] == (desk.journals / "big.png").read_bytes()
    typed_into(["age", "--passphrase", "-o", "its.age", "opened.zip"], *[PASSPHRASE] * 2)
    with phone.in_hand():
        typed_into([*ours, "restore", "its.age"], PASSPHRASE, "y")
    assert visible(phone.journals) == visible(desk.journals)


def test_bad_files_are_refused_with_the_cause_and_change_nothing(monkeypatch):
    desk, phone = two_devices(HERON)
    whole = desk.write(SALT).backup()
    good, data = unzipped(whole), whole.read_bytes()
    log = next(name for name in good if name.endswith(".jsonl"))
    a_link = zipfile.ZipInfo("journals/nights")
    a_link.external_attr = 0o120777 << 16
    outside = (
        "journals/../x.md",
        "/x.md",
        "C:x.md",
        "journals/a\\..\\..\\x.md",
        "own/packs/../../x",
    )
    cases = [
        *((zipped(good | {name: "x"}), "leads outside") for name in outside),
        (zipped(good | {a_link: ".."}), "holds a link"),
        (data[: len(data) // 2], "cut short"),
        (data[100:], "is not a backup"),
        (data[:300] + data[400:], "damaged"),
        (zipped(good).replace(b"stairs", b"stares"), "damaged"),
        (b"", "is not a backup"),
        (zipped({"word/document.xml": "<w/>", "notes.md": "Hello"}), "holds no game"),
        (zipped(good | {archive.MANIFEST: '{"format": 2}'}), "newer version"),
        (zipped(good | {archive.MANIFEST: "[1"}), "damaged"),
        (zipped(good | {log: good[log] + b'{"v":99}\n'}), "newer version"),
        (zipped(good, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped(good | {"journals/a.png": bytes(2_000_000)}, zipfile.ZIP_DEFLATED), "the limit"),
        (b"age-encryption.org/v1\n-> X25519 abc\n", "with a key"),
    ]
    monkeypatch.setattr(archive, "SIZE_LIMIT", 1_000_000)
    before = phone.files()
    for content, why in cases:
        Path("bad.zip").write_bytes(content)
        assert why in phone.run("restore", "bad.zip", "--yes", code=1).err, why
    assert "cannot be read" in phone.run("restore", "none.zip", code=1).err
    assert "not a file" in phone.run("restore", ".", code=1).err
    assert phone.files() == before

    extras = ("journals/.git/hooks/x", "own/machine", "own/web/x", "journals/.own/packs/a/x")
    Path("odd.zip").write_bytes(zipped(good | dict.fromkeys(extras, "planted")))
    phone.restore("odd.zip")
    assert b"planted" not in files_in(phone.place).values()


@heavy
def test_a_folder_that_was_zipped_by_hand_is_restored():
    desk, phone = Device("desk").begin(HERON), Device("phone")
    files = {f"My Diary\\{n.replace('/', chr(92))}": d for n, d in files_in(desk.journals).items()}
    Path("hand.zip").write_bytes(zipped(files | {"__MACOSX/._x": ""}))
    phone.restore("hand.zip")
    assert visible(phone.journals) == visible(desk.journals)


class Killed(BaseException):
    pass


@heavy
def test_stopped_at_any_step_it_leaves_the_journal_whole_and_can_be_run_again():
    desk, phone = two_devices(f"{HERON} {SECRET}", "Deleted later.")
    (tablet := Device("tablet")).take_from(phone)
    for device, text in ((desk, "One."), (tablet, "Two."), (desk, "Three.")):
        device.take_from(desk if device is tablet else tablet)
        device.night += timedelta(1)
        device.play(text)
    desk.edit(SECRET, f"%%{SECRET}%%")
    desk.delete("Deleted later.")
    desk.pages()[0].rename(desk.journals / "renamed.md")
    phone.reword(HERON, f"{HERON} {SALT}")
    made, start = desk.backup(), shutil.copytree(phone.place, "start")
    phone.restore(made)
    wanted, replace = phone.proses(), Path.replace
    for steps in range(100):
        shutil.rmtree(phone.place)
        shutil.copytree(start, phone.place)
        left = iter(range(steps))

        def until_killed(self, target, left=left):
            moved = replace(self, target)
            if next(left, None) is None:
                raise Killed
            return moved

        try:
            with patch.object(Path, "replace", until_killed), phone.in_hand() as library:
                library.restore(made)
            break
        except Killed:
            assert any(SALT in prose for prose in phone.proses())
        phone.restore(made)
        assert phone.proses() == wanted and "Tormod" not in phone.book()
        assert len(list(phone.journals.glob("games/*/*.jsonl"))) == 3
    assert 6 < steps < 99
