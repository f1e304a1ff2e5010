"""Devices write, play, reword, hide, delete and swap backups, in any order.

Each sentence has a word of its own. A device knows of whatever it did, and of whatever was known to
the maker of a backup that it restored. No word that it knows to be hidden or deleted may be public.
"""

import random
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count

import pytest

from companion.journal.folder import Folder
from tests.backup.devices import Device
from tests.support import mostly_heavy

WORD = re.compile(r"zq\d+x")


@dataclass
class Knowledge:
    written: set = field(default_factory=set)
    withdrawn: set = field(default_factory=set)  # hidden or deleted
    deleted: set = field(default_factory=set)

    def joined(self, other):
        return Knowledge(*(vars(self)[name] | vars(other)[name] for name in vars(self)))


def words_in(text):
    return set(WORD.findall(text))


class World:
    def __init__(self, seed):
        self.chance, self.numbers, self.backups = random.Random(seed), count(), []
        self.devices = [Device(f"device{number}") for number in range(2 + seed % 2)]
        self.knows = {device: Knowledge() for device in self.devices}
        self.editors = {}  # of each entry, the devices that changed it, and all its words
        self.above = set()  # the words at the tops of pages
        first = self.devices[0]
        first.begin(self.prose(first), seed=seed, location="farness" if seed % 4 == 3 else "")
        for device in self.devices[1:]:
            self.restore(device, self.back_up(first))

    def sentence(self, device):
        self.knows[device].written.add(word := f"zq{next(self.numbers)}x")
        return f"The heron said {word} at dusk."

    def prose(self, device):
        gap = self.chance.choice([" ", "\n", "\n\n"])
        return gap.join(self.sentence(device) for _ in range(3))

    def public(self, device):
        """The words that a game may show, each with its game and entry."""
        with device.in_hand() as library:
            sessions = map(library.open, library.game_ids())
            entries = [(each.id, entry) for each in sessions for entry in each.public_entries()]
        return {word: (game, e.id) for game, e in entries for word in WORD.findall(e.prose)}

    # What a player does

    def write(self, device):
        device.write(self.prose(device))

    def play(self, device):
        if not device.play(prose := self.prose(device)):
            device.write(prose)

    def begin(self, device):
        device.begin(self.prose(device), seed=self.chance.randrange(3))

    def sleep(self, device):
        device.night += timedelta(1)

    def move_a_page(self, device):
        page = self.chance.choice(device.pages())
        folder = device.journals / self.chance.choice(["", "nights"])
        folder.mkdir(exist_ok=True)
        page.rename(folder / f"{page.name[:10]}-moved-{next(self.numbers)}.md")

    def write_above(self, device):
        """Write at the top of a page, in another editor."""
        page = self.chance.choice(device.pages())
        top, marker, rest = page.read_text(encoding="utf-8").partition("<!-- entry")
        page.write_bytes(f"{top}\n{self.sentence(device)}\n\n{marker}{rest}".encode())
        self.above |= words_in(page.read_text(encoding="utf-8").partition("<!-- entry")[0])

    def change(self, device):
        """Hide, delete or add to a public sentence, in the companion or in another editor."""
        if not (public := self.public(device)):
            return
        # The first few, so that devices often change the same entry.
        early = sorted(public, key=lambda word: int(word[2:-1]))[:7]
        word = self.chance.choice([*early, *sorted(self.above & public.keys())])
        (game, id), old, knows = public[word], f"The heron said {word} at dusk.", self.knows[device]
        how = self.chance.choice(["hide", "hide a word", "delete", "replace", "add", "remove"])
        new = {"hide": f"%%{old}%%", "hide a word": old.replace(word, f"%%{word}%%")}.get(how, "")
        if how in ("replace", "add"):
            new = f"{old if how == 'add' else ''} {self.sentence(device)}".strip()
        if word in self.above:
            self.above |= words_in(new)
            for page in device.pages():
                page.write_bytes(page.read_bytes().replace(old.encode(), new.encode()))
            knows.withdrawn |= set() if how == "add" else {word}
            knows.deleted |= {word} if how in ("delete", "replace", "remove") else set()
            return
        with device.in_hand() as library:
            session = library.open(game)
            entry = next(each for each in session.journal.entries() if each.id == id)
            family = [id, *(b for b, to in session.journal.log.originals.items() if to == id)]
            reworded, gone = entry.prose.replace(old, new), {word}
            if how == "remove":
                gone = self.by_hand(device, family, lambda block: "")
            elif self.chance.random() < 0.4 and reworded.strip():
                session.write(reworded, entry)
            else:
                present = session.journal.log.rewordings.get(id, id)
                self.by_hand(device, [present], lambda block: block.replace(old, new))
        knows.withdrawn |= set() if how == "add" else gone
        knows.deleted |= gone if how in ("delete", "replace", "remove") else set()
        devices, words = self.editors.setdefault(id, (set(), set()))
        devices.add(device)
        words |= words_in(entry.prose + new)

    def by_hand(self, device, ids, edit):
        """Edit some blocks on their pages, and give the words that they had."""
        had = set()
        for page in device.pages():
            blocks = re.split(r"(?m)^(?=<!-- entry )", page.read_text(encoding="utf-8"))
            for at, block in enumerate(blocks):
                if block.startswith(tuple(f"<!-- entry {id}" for id in ids)):
                    had, blocks[at] = had | words_in(block), edit(block)
            page.write_bytes("".join(blocks).encode())
        return had

    def back_up(self, device):
        self.backups.append((device.backup(), self.knows[device].joined(Knowledge())))
        return self.backups[-1]

    def restore_an_old_one(self, device):
        self.restore(device, self.chance.choice(self.backups))

    def swap(self, device):
        other = self.chance.choice([each for each in self.devices if each is not device])
        ours, theirs = self.back_up(device), self.back_up(other)
        self.restore(device, theirs)
        if self.chance.random() < 0.5:
            self.restore(other, ours)

    def restore(self, device, backup):
        had = words_in(device.text())
        device.restore(backup[0])
        device.settle_forks(lambda ids: ids[self.chance.randrange(len(ids))])
        knows = self.knows[device] = self.knows[device].joined(backup[1])
        on_pages = words_in(device.text())
        assert had - on_pages - words_in(device.set_aside()) == set()
        assert knows.written - knows.deleted - on_pages == set()
        assert knows.withdrawn & self.public(device).keys() == set()
        markers = Counter(re.findall(r"<!-- entry (\w+)", device.text()))
        assert set(markers.values()) <= {1}

    def step(self):
        deeds = [self.write, self.play, self.begin, self.sleep, self.move_a_page, self.change]
        deeds += [self.back_up, self.restore_an_old_one, self.swap, self.write_above]
        (deed,) = self.chance.choices(deeds, [2, 3, 0.3, 1, 1, 9, 1, 2, 4, 1.5])
        deed(self.chance.choice(self.devices))

    def gather(self):
        first, *others = self.devices
        for device in others:
            self.restore(first, self.back_up(device))
        whole = self.back_up(first)
        for device in others:
            self.restore(device, whole)


def entries_of(device):
    with device.in_hand():
        folder = Folder(device.journals)
        games = {game: folder.open(game) for game in folder.ids()}
        return {
            game: (each.head.id, [(e.id, e.prose, e.undone) for e in each.entries()])
            for game, each in games.items()
        }


def lived_through(seed, steps):
    world = World(seed)
    for _ in range(steps):
        world.step()
    world.gather()
    first, *others = world.devices
    assert all(entries_of(device) == entries_of(first) for device in others)
    knows = world.knows[first]
    contested = {w for devices, words in world.editors.values() if len(devices) > 1 for w in words}
    contested |= world.above
    entries = (entry for _, entries in entries_of(first).values() for entry in entries)
    undone = words_in(" ".join(prose for _, prose, is_undone in entries if is_undone))
    for device in world.devices:
        assert knows.written - knows.withdrawn - contested - undone <= world.public(device).keys()
        for game in entries_of(device):
            assert words_in(device.book("--game", game)) & knows.withdrawn == set()


@pytest.mark.parametrize("seed", mostly_heavy(range(12), quick=0))
def test_each_device_ends_with_every_entry_once_and_no_secret_comes_out(seed):
    lived_through(seed, 40)


def test_the_same_of_a_short_history():
    lived_through(100, 8)
