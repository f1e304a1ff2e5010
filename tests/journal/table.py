"""What the tests of the journal share: a game with some writing in it, and ways to look at it."""

import io
import json
import os
import shutil
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from companion.journal.folder import Folder
from companion.journal.night import night_of
from tests import support
from tests.support import Player, grimoire

FIRST, SECOND, THIRD = "The ink forgot my sister.", "A heron owed me money.", "Salt on the stairs."

_played = {}
_HERE = b"<the journals folder>"


def at_prompt(shown):
    return shown["decision"]["id"] == "entry"


def write(player, *texts):
    """Answer the next prompts with these texts, and stop at the prompt after them."""
    waiting = list(texts)

    def answer(shown):
        return waiting.pop(0) if at_prompt(shown) else shown["decision"]["default"]

    player.play(until=lambda shown: at_prompt(shown) and not waiting, answer=answer)
    return player


def a_game(*texts):
    """A game with these entries, waiting at the next prompt. Each is played once, then copied."""
    places = (here(), Path(os.environ["GRIMOIRE_HOME"]) / "data")
    player, key = Player(), (texts, night_of(datetime.now()))
    if key not in _played or here().exists():
        fresh = not here().exists()
        write(Player.begin("--name", "Yen"), *texts)
        if fresh:
            _played[key] = [
                {
                    p.relative_to(top): (d.replace(_stored_path(), _HERE), p.stat().st_mtime_ns)
                    for p, d in files(top).items()
                }
                for top in places
            ]
    else:
        for top, saved in zip(places, _played[key], strict=True):
            for name, (data, written) in saved.items():
                (top / name).parent.mkdir(parents=True, exist_ok=True)
                moved = data.replace(_HERE, _stored_path())
                (top / name).write_bytes(os.fsencode(here()) if name.name == "home" else moved)
                if name.suffix == ".saved":  # copies of saves are ordered by their times
                    os.utime(top / name, ns=(written, written))
    player.send()
    return player


def _stored_path():
    """The journals folder as the copy of a save names it."""
    return json.dumps(str(here()), ensure_ascii=False)[1:-1].encode()


def here():
    return Path(os.environ["GRIMOIRE_JOURNALS"])


def the_page():
    (page,) = here().glob("*.md")
    return page


def the_log():
    (log,) = here().glob("games/*/*.jsonl")
    return log


def entries():
    folder = Folder(here())
    return folder.open(folder.latest()).entries()


def proses():
    return [entry.prose for entry in entries() if entry.prose]


def change(page, old, new):
    data = page.read_bytes()
    assert old.encode() in data
    page.write_bytes(data.replace(old.encode(), new.encode(), 1))


def marker_of(prose):
    return f"<!-- entry {next(entry.id for entry in entries() if entry.prose == prose)} -->\n"


def book(*options):
    """The game exported as Markdown."""
    path = here().parent / "book.md"
    result = grimoire("export", "-o", path, "--force", *options)
    assert result.code == 0, result.err
    return path.read_text(encoding="utf-8")


def findings():
    return json.loads(grimoire("check", "--json").out)["findings"]


def kinds():
    return [finding["kind"] for finding in findings()]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def on_another_machine(place):
    """A machine with a home of its own, to which the journals have been copied."""
    if not place.exists():
        shutil.copytree(here(), place / "journals", ignore=shutil.ignore_patterns(".*"))
        books = Path(os.environ["GRIMOIRE_HOME"]) / "cache" / "books"
        shutil.copytree(books, place / "home" / "cache" / "books", copy_function=os.link)
    moved = {"GRIMOIRE_HOME": str(place / "home"), "GRIMOIRE_JOURNALS": str(place / "journals")}
    with patch.dict(os.environ, moved):
        yield place / "journals"


def meanwhile(player, happening, *answers):
    """Open the game, let something happen while it waits, and then answer. Gives each line."""
    waiting, happened = list(answers), []

    def reply(shown):
        if not happened:
            happened.append(happening())
        return {"answer": waiting.pop(0)} if waiting else None

    out = io.BytesIO()
    return support._run(player.arguments, support._Replies(out, reply), out).lines[1:]
