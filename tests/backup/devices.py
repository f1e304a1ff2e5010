"""Devices, each with its own home and journals folder, between which backups are carried."""

import os
import re
import shutil
from contextlib import contextmanager
from datetime import date
from itertools import count
from pathlib import Path
from unittest.mock import patch

from companion import Fork, GamePlan, Library
from tests.support import grimoire

_numbers = count(1)
NIGHT = date(2026, 3, 1)


class Device:
    def __init__(self, name):
        self.place = Path.cwd() / name
        self.journals, self.data = self.place / "journals", self.place / "home" / "data"
        self.night = NIGHT
        books = Path(os.environ["GRIMOIRE_HOME"]) / "cache" / "books"
        shutil.copytree(books, self.place / "home" / "cache" / "books", copy_function=os.link)

    @contextmanager
    def in_hand(self):
        moved = {"GRIMOIRE_HOME": str(self.place / "home"), "GRIMOIRE_JOURNALS": str(self.journals)}
        with patch.dict(os.environ, moved):
            yield Library(night=self.night)

    def run(self, *arguments, input="", code=0):
        with self.in_hand():
            result = grimoire(*arguments, input=input)
        assert result.code == code, result.out + result.err
        return result

    def begin(self, *texts, seed=1, **plan):
        with self.in_hand() as library:
            library.new_game(GamePlan(seed=seed, **plan)).begin()
        return self.write(*texts)

    def write(self, *texts):
        with self.in_hand() as library:
            for text in texts:
                library.open().write(text)
        return self

    def play(self, text, game=None):
        """Play on to the next prompt, and answer it. Gives False if the game is over."""
        with self.in_hand() as library:
            session = library.open(game)
            while (decision := session.decision) and not decision.prose:
                quiet = (o.id for o in decision.options if o.enabled and o.id == "consort")
                session.answer(next(quiet, decision.default or ""))
            return bool(decision and session.answer(text) is not None)

    def reword(self, old, new):
        """Reword in the companion, which adds a block and leaves the old one."""
        with self.in_hand() as library:
            session = library.open()
            (entry,) = (each for each in session.journal.entries() if old in each.prose)
            session.write(entry.prose.replace(old, new), entry)

    def edit(self, old, new):
        """Reword in another editor, at the last place that has the old words."""
        page = [each for each in self.pages() if old.encode() in each.read_bytes()][-1]
        before, _, after = page.read_bytes().rpartition(old.encode())
        page.write_bytes(before + new.encode() + after)

    def delete(self, words):
        """Delete, in another editor, each whole block that has these words."""
        for page in self.pages():
            blocks = re.split(r"(?m)^(?=<!-- entry )", page.read_text(encoding="utf-8"))
            kept = [blocks[0], *(block for block in blocks[1:] if words not in block)]
            page.write_bytes("".join(kept).encode())

    def backup(self):
        path = self.place / f"{next(_numbers)}.zip"
        self.run("backup", "-o", path)
        return path

    def restore(self, backup, *options):
        """Restore, see that doing it again changes nothing, and give what was said."""
        said = self.run("restore", backup, "--yes", *options).out
        before = self.files()
        assert "nothing new" in self.run("restore", backup, "--yes", *options).out
        assert self.files() == before
        return said

    def take_from(self, other, *options):
        return self.restore(other.backup(), *options)

    def settle_forks(self, choose=min):
        with self.in_hand() as library:
            for game in library.game_ids():
                try:
                    library.open(game)
                except Fork as fork:
                    library.open(game, branch=choose([branch.id for branch in fork.branches]))

    def pages(self):
        return sorted(self.journals.rglob("*.md"))

    def text(self):
        return "\n".join(page.read_text(encoding="utf-8") for page in self.pages())

    def proses(self):
        with self.in_hand() as library:
            return [entry.prose for entry in library.open().journal.entries() if entry.prose]

    def book(self, *options):
        path = self.place / "book.md"
        self.run("export", "-o", path, "--force", *options)
        return path.read_text(encoding="utf-8")

    def set_aside(self):
        found = files_in(self.data / "set-aside").values()
        return "\n".join(data.decode(errors="replace") for data in found)

    def files(self):
        """All that is the player's on the device. Locks and the machine's name are not."""
        kept = ("drafts", "drawing-drafts", "books", "packs", "set-aside")
        return [files_in(each) for each in (self.journals, *(self.data / name for name in kept))]


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def two_devices(*texts, **plan):
    """A desk with a game and these entries, and a phone that has restored its backup."""
    desk, phone = Device("desk").begin(*texts, **plan), Device("phone")
    phone.run("restore", desk.backup(), "--yes")
    return desk, phone
