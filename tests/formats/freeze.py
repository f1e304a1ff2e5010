"""Freeze what this version stores: `python -m tests.formats.freeze FOLDER`.

Run it once for each release, into a new numbered folder. It plays at random in every location, in a
world of its own and in the classic game, with lore, deaths, drawings and private text, and writes:

    saves.tar.xz   for each decision met, and for an ending: a journals folder and a home
    backup.zip     an ended game with its world, a book of its own, and the choices for its book
    backup.zip.age the same, under `PASSPHRASE`
    backup.json    what they hold
    api.json       `companion.__all__`, with the parameters of its classes' public methods
"""

import inspect
import io
import json
import os
import random
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import companion
from companion import Library
from companion.glyph.drawing import Drawing, Scan, Stroke
from companion.journal.folder import Folder
from companion.rules.engine import cards
from companion.rules.grimoire import conditions
from tests.support import converse, grimoire

DRAFT = "Half a sentence, left in the ink"
LINE = "Half a na"
PICTURE = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c6360000002000001e221bc330000000049454e44ae426082"
)
SECRET = "Zorvax"
SETTINGS = {"veils": "drink", "language": "en"}
PASSPHRASE = "a heron in the ink"
TITLE = "The Grey Bell"
OWN_BOOK = "The ferry left at dusk, and the lamps went with it. Nobody on the bank said a word.\n"
ROUNDS = 3  # of one game of each kind
LONGEST = 400  # replies
STROKES = (
    Stroke(False, (-900, 0, 40, 0, -900, 60, 900, 0, 40)),
    Stroke(True, (0, 0, 50, 0, 800, 50)),
)
DRAWINGS = (Drawing(STROKES), Drawing(alone=True, scan=Scan(PICTURE, (-900, -900, 900, 900), 1200)))


class Explorer:
    """Plays one game, favouring the answers that no game has given yet."""

    def __init__(self, seed, given, met):
        self.luck, self.given, self.met = random.Random(seed), given, met
        self.replies, self.drawn = 0, set()

    def __call__(self, shown):
        """It stops wherever there is a save to make, or a glyph to draw."""
        undrawn = name_of(shown) == "action" and faces(shown) - self.drawn
        if not shown["decision"] or self.is_news(shown) or undrawn or self.replies == LONGEST:
            return None
        self.replies += 1
        return self.to_the_end(shown)

    def to_the_end(self, shown):
        reply = self._reply(shown) if shown["decision"] else None
        return {"answer": reply} if isinstance(reply, str) else reply

    def is_news(self, shown):
        """The commonest decisions are saved only once the game has some history."""
        early = name_of(shown) in ("lore.name", "entry", "action") and shown["table"]["turn"] < 8
        return name_of(shown) not in self.met and not early

    def _reply(self, shown):
        luck, decision, turn = self.luck, shown["decision"], shown["table"].get("turn")
        if luck.random() < 0.04:
            pinned = {"lore": {"edit": "pin", "name": "Old Pell"}}
            scene = {"scene": {"with": "Old Pell", "text": "We sat, and said nothing."}}
            return luck.choice([{"undo": True}, {"pass": True}, pinned, scene])
        if luck.random() < 0.02 and (lore := shown["table"].get("lore")):
            named = luck.choice(lore)
            fate = luck.choice(conditions.words_for(named["kind"]))
            return {"lore": {"edit": "condition", "name": named["name"], "to": fate}}
        if "draft" in decision:
            more = (
                "[[Old Pell]] said no.",
                "==The tide owes me.==",
                f"%%{SECRET} knows why.%%",
                "",
            )
            return f"At turn {turn}, I wrote. {luck.choice(more)}".strip()
        if decision["id"] in ("lore.name", "value.name", "duel.name"):
            return f"the {luck.choice(['grey', 'salt', 'last'])} {luck.choice(['bell', 'mill'])}"
        if decision["id"] == "glyph.picture":
            return "picture.png"
        if decision["id"] in ("bluff.dice", "duel.dice"):
            return " ".join(str(luck.randint(1, 4)) for _ in range(luck.randint(1, 5)))
        if decision["kind"] == "card":
            return luck.choice((*cards.NUMBERS, *cards.FACES))
        able = [o["id"] for o in decision["options"] if o["enabled"] and o["id"] != "retire"]
        fresh = [each for each in able if (decision["id"], each) not in self.given]
        wander = able and luck.random() < 0.2
        answer = luck.choice(fresh or able) if fresh or wander else decision["default"]
        self.given.add((decision["id"], answer))
        return answer

    def draw(self, shown):
        self.drawn |= faces(shown)
        session = Library().open()
        for spell in session.table.spells:
            session.set_drawing(spell.number, DRAWINGS[spell.number % 2])


def name_of(shown):
    return shown["decision"]["id"] if shown["decision"] else "ended"


def faces(shown):
    return {spell["face"] for spell in shown["table"]["spells"]}


def what_is_kept():
    """What the latest game holds beside its table."""
    session = Library().open()
    spells = (*session.table.spells, *session.table.finished)
    return {
        "game": session.id,
        "entries": [[e.id, str(e.night), e.heading, e.prose, e.undone] for e in session.entries()],
        "drawings": {str(spell.number): spell.drawing for spell in spells if spell.drawing},
    }


def freeze_games(work, archive):
    given, met = set(), set()
    for name, value in SETTINGS.items():
        assert grimoire("settings", name, value).code == 0
    places = ["own", *(place["id"] for place in grimoire("locations", "--json").json)]
    kinds = [("--location", place) for place in places] + [
        (),
        ("--cards", "paper", "--dice", "paper"),
    ]
    for seed, options in enumerate(kinds * ROUNDS):
        _begin(work, seed, *options)
        explorer = Explorer(seed, given, met)
        while explorer.replies < LONGEST:
            shown = converse(["play", "--json"], explorer)[-1]
            if explorer.is_news(shown):
                met.add(name_of(shown))
                _add_save(archive, name_of(shown), work, shown | what_is_kept())
            elif shown["decision"]:
                explorer.draw(shown)
            else:
                break
    print(*sorted(met))


def _begin(work, seed, *options):
    for made in ("journals", "home/data"):
        shutil.rmtree(work / made, ignore_errors=True)
    assert grimoire("new", "--quick", "--seed", seed, *options).code == 0


def freeze_backup(work, out):
    _begin(work, 1, "--location", "own", "--rules", "one-evening")
    converse(["play", "--json"], Explorer(1, set(), set()).to_the_end)
    (work / "ferry.txt").write_text(OWN_BOOK, encoding="utf-8")
    assert grimoire("books", "add", "ferry.txt").code == 0
    assert grimoire("export", "-o", work / "book.md", "--title", TITLE).code == 0
    Library().backup(out / "backup.zip")
    Library().backup(out / "backup.zip.age", PASSPHRASE)
    held = what_is_kept() | {"table": grimoire("status", "--json").json}
    (out / "backup.json").write_text(json.dumps(held) + "\n", encoding="utf-8")


def _add_save(archive, name, work, shown):
    """A copy of the game as it stands, in which a draft waits."""
    with tempfile.TemporaryDirectory() as copy:
        copy = Path(copy)
        for part in ("journals", "home/data", "home/config"):
            shutil.copytree(work / part, copy / part)
        os.environ["GRIMOIRE_HOME"] = str(copy / "home")
        journal = Folder(copy / "journals").open(shown["game"])
        if shown["decision"]:
            journal.keep_draft(DRAFT)
            journal.keep_line(LINE)
        os.environ["GRIMOIRE_HOME"] = str(work / "home")
        files = {"shown.json": json.dumps(shown).encode()}
        for path in sorted(copy.rglob("*")):
            names_a_place = path.name in ("home", "last-journals.txt") or "locks" in path.parts
            if path.is_file() and not names_a_place and "cache" not in path.parts:
                files[path.relative_to(copy).as_posix()] = path.read_bytes()
    for path, data in files.items():
        member = tarfile.TarInfo(f"{name}/{path}")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))


def api():
    """Each class's public members: a method's parameters, or else null."""

    def members(thing):
        ours = (each for each in thing.__mro__[::-1] if each.__module__.startswith("companion"))
        found = {name: value for each in ours for name, value in vars(each).items()}
        return {
            name: list(inspect.signature(value).parameters) if inspect.isfunction(value) else None
            for name, value in found.items()
            if name == "__init__" or name[0] != "_"
        }

    return {"companion": {name: members(getattr(companion, name)) for name in companion.__all__}}


def main():
    out = Path(sys.argv[1]).absolute()
    out.mkdir(exist_ok=True)
    (out / "api.json").write_text(json.dumps(api()) + "\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as work:
        work = Path(work)
        os.chdir(work)
        os.fsync = lambda handle: None
        (work / "picture.png").write_bytes(PICTURE)
        os.environ["GRIMOIRE_HOME"] = str(work / "home")
        os.environ["GRIMOIRE_JOURNALS"] = str(work / "journals")
        with tarfile.open(out / "saves.tar.xz", "w:xz", preset=9) as archive:
            freeze_games(work, archive)
        freeze_backup(work, out)


if __name__ == "__main__":
    main()
