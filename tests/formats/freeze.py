"""Freeze what this version stores and prints: `python -m tests.formats.freeze FOLDER`.

Run it once for each release, into a new numbered folder. It plays at random until it has met every
decision, and writes:

    saves.tar.xz         for each decision, a journals folder and a home with a pending draft
    transcripts.json.xz  whole games through `--json`: the arguments, each reply and each line
    api.json             each module outside `ui`, with its public classes and functions
"""

import ast
import inspect
import io
import json
import lzma
import os
import random
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import companion
from companion.journal.folder import Folder
from companion.rules import cards
from tests.support import converse, grimoire

DRAFT = "Half a sentence, left in the ink"
LINE = "Half a na"
PICTURE = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c6360000002000001e221bc330000000049454e44ae426082"
)
ALONE = (
    ("bluff", "--short", "--seed", "1"),
    ("bluff", "--short", "--seed", "2", "--wizard", "Ash, ve/ver", "--wizard", "Pell"),
    ("duel", "--seed", "3", "--variant", "apprentice", "--foe-variant", "barbarian"),
    ("duel", "--seed", "4", "--wizard", "Ash", "--wizard", "Pell"),
)
OPTIONS = ((), ("--cards", "paper"), ("--rules", "gentle"), ("--rules", "long-study"))
TRIES = 24
LONGEST = 400  # replies


class Explorer:
    """Plays one game, favouring the answers that no game has given yet."""

    def __init__(self, seed, given, met):
        self.luck, self.given, self.met = random.Random(seed), given, met
        self.replies, self.news = [], False

    def __call__(self, shown):
        decision = shown["decision"]
        if decision is None or len(self.replies) == LONGEST:
            return None
        self.news |= self.met(shown)
        self.replies.append(self._reply(shown, decision))
        return self.replies[-1]

    def _reply(self, shown, decision):
        luck = self.luck
        if luck.random() < 0.06:
            slips = [{"undo": True}, {"pass": True}, {"turn_page": True}]
            slips += [{"answer": "x", "head": "0"}, {"answer": "no such answer"}]
            return luck.choice(slips)
        if decision["kind"] == "card":
            face = "face deck. Which" in decision["prompt"]
            return {"answer": luck.choice(cards.FACES if face else (*cards.NUMBERS, "joker"))}
        if "draft" in decision:
            return {"answer": luck.choice(["", f"At turn {shown['table'].get('turn')}, I wrote."])}
        if decision["id"] == "duel.name":
            return {"answer": luck.choice(["", "Grey Rain"])}
        if decision["id"] == "glyph.picture":
            return {"answer": "picture.png"}
        able = [o["id"] for o in decision["options"] if o["enabled"] and o["id"] != "retire"]
        fresh = [each for each in able if (decision["id"], each) not in self.given]
        wander = able and luck.random() < 0.25
        answer = luck.choice(fresh or able) if fresh or wander else decision["default"]
        self.given.add((decision["id"], answer))
        return {"answer": answer}


def freeze_games(work, out):
    given, saves, transcripts = set(), {}, []
    games = [(None, list(alone)) for alone in ALONE]
    games += [
        (["new", "--quick", "--seed", str(seed), *OPTIONS[seed % len(OPTIONS)]], ["play"])
        for seed in range(TRIES)
    ]
    with tarfile.open(out / "saves.tar.xz", "w:xz", preset=9) as archive:

        def met(shown):
            name = f"{shown['table'].get('kind', 'grimoire')}--{shown['decision']['id']}"
            if name in saves:
                return False
            saves[name] = shown
            _add_save(archive, name, work, shown)
            return True

        for number, (begin, play) in enumerate(games):
            for made in ("journals", "home/data"):
                shutil.rmtree(work / made, ignore_errors=True)
            if begin:
                assert grimoire(*begin).code == 0
            explorer = Explorer(number, given, met)
            lines = converse([*play, "--json"], explorer)
            if explorer.news or number < len(ALONE) + len(OPTIONS):
                folder = Folder(work / "journals")
                states = [line.state for line in folder.open(folder.latest()).lineage()]
                transcripts.append(
                    {"begin": begin, "play": play, "replies": explorer.replies}
                    | {"lines": lines, "states": states}
                )
    (out / "transcripts.json.xz").write_bytes(lzma.compress(json.dumps(transcripts).encode()))
    print(len(transcripts), "transcripts;", *sorted(saves))


def _add_save(archive, name, work, shown):
    """A copy of the game as it stands, in which a draft waits."""
    with tempfile.TemporaryDirectory() as copy:
        copy = Path(copy)
        shutil.copytree(work / "journals", copy / "journals")
        shutil.copytree(work / "home" / "data", copy / "home" / "data")
        os.environ["GRIMOIRE_HOME"] = str(copy / "home")
        folder = Folder(copy / "journals")
        journal = folder.open(folder.latest())
        journal.keep_draft(DRAFT)
        journal.keep_line(LINE)
        os.environ["GRIMOIRE_HOME"] = str(work / "home")
        files = {"shown.json": json.dumps(shown | {"game": journal.id}).encode()}
        for path in sorted(copy.rglob("*")):
            names_a_place = path.name in ("home", "last-journals.txt") or "locks" in path.parts
            if path.is_file() and not names_a_place and "cache" not in path.parts:
                files[path.relative_to(copy).as_posix()] = path.read_bytes()
    for path, data in files.items():
        member = tarfile.TarInfo(f"{name}/{path}")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))


def parameters(function):
    return list(inspect.signature(function).parameters)


def api():
    """Each public name that a module defines: a function's parameters, or a class's members."""
    root, found = Path(companion.__file__).parent, {}
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if parts[0] in ("ui", "compat", "__main__"):
            continue
        name = ".".join(("companion", *parts)).removesuffix(".__init__")
        module, names = __import__(name, fromlist=["_"]), {}
        for each in [*_defined(ast.parse(path.read_bytes())), *getattr(module, "__all__", ())]:
            thing = getattr(module, each)
            if inspect.isclass(thing) and thing.__module__.startswith("companion"):
                members = (m for m in vars(thing).items() if m[0] == "__init__" or m[0][0] != "_")
                names[each] = {
                    member: parameters(value) if inspect.isfunction(value) else None
                    for member, value in members
                }
            else:
                names[each] = parameters(thing) if inspect.isfunction(thing) else None
        found[name] = names
    return found


def _defined(tree):
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (n for n in ast.walk(node) if isinstance(n, ast.Name))
            inner = [
                n for c in ast.walk(node) if isinstance(c, ast.comprehension) for n in ast.walk(c)
            ]
            names = [n.id for n in stored if isinstance(n.ctx, ast.Store) and n not in inner]
        else:
            continue
        yield from (name for name in names if name[0] != "_")


def main():
    out = Path(sys.argv[1]).absolute()
    rows = (f"{json.dumps(module)}: {json.dumps(names)}" for module, names in api().items())
    (out / "api.json").write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as work:
        work = Path(work)
        os.chdir(work)
        (work / "picture.png").write_bytes(PICTURE)
        os.environ["GRIMOIRE_HOME"] = str(work / "home")
        os.environ["GRIMOIRE_JOURNALS"] = str(work / "journals")
        freeze_games(work, out)


if __name__ == "__main__":
    main()
