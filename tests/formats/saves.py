"""Open the saves that a release froze, and compare what they give with what they gave."""

import json
import os
import re
import shutil
import tarfile
from functools import cache
from pathlib import Path

from companion.journal.folder import Folder
from tests.formats.freeze import DRAFT, LINE
from tests.support import Player


@cache
def saves(release, archive="saves.tar.xz"):
    found = {}
    with tarfile.open(Path(__file__).parent / release / archive) as files:
        for member in files:
            name, _, path = member.name.partition("/")
            found.setdefault(name, {})[path] = files.extractfile(member).read()
    return found


def thaw(release, name, tmp_path, monkeypatch):
    """Make a save the player's journals and home. Gives what was shown when it was frozen."""
    files, root = saves(release)[name], tmp_path / name
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    shutil.copytree(tmp_path / "home" / "cache", root / "home" / "cache", copy_function=os.link)
    monkeypatch.setenv("GRIMOIRE_HOME", str(root / "home"))
    monkeypatch.setenv("GRIMOIRE_JOURNALS", str(root / "journals"))
    return json.loads(files["shown.json"])


def goes_on(was):
    """The thawed game stands where it stood, with its draft, and takes a move."""
    player = Player("--game", was["game"])
    now = player.send()
    journal = Folder(Path(os.environ["GRIMOIRE_JOURNALS"])).open(was["game"])
    assert (journal.draft(), journal.line_draft()) == (DRAFT, LINE)
    waiting = was["decision"] | ({"draft": DRAFT} if "draft" in was["decision"] else {})
    expected = {"head": was["head"], "table": was["table"], "decision": waiting}
    assert list(differences(now, expected, alike=in_the_players_voice)) == []
    answers = [DRAFT if "draft" in waiting else waiting.get("default", "QH")]
    if waiting["id"] in ("bluff.dice", "duel.dice"):  # only the right number of them is taken
        answers = [" ".join("1" * count) for count in range(1, 7)]
    assert any(player.send(answer)["error"] is None for answer in answers)
    assert player.last["head"] != was["head"]
    return player


def in_the_players_voice(now, then):
    """Whether a line of a duel differs only as 1.0's wording for scripts did from the player's."""
    scripted = (r"How does .+?'s ", "How does your "), (r"^(Spare|Drive) them", r"\1 .+")
    return isinstance(then, str) and any(
        re.search(old, then) and re.fullmatch(re.sub(old, new, then).replace("?", r"\?"), now)
        for old, new in scripted
    )


def differences(now, then, where="", alike=lambda now, then: False):
    """Where `now` lacks something that `then` had. Objects may have gained fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            yield from differences(now.get(key, "(missing)"), then[key], f"{where}.{key}", alike)
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        for at, pair in enumerate(zip(now, then, strict=True)):
            yield from differences(*pair, f"{where}[{at}]", alike)
    elif now != then and not alike(now, then):
        yield f"{where}: {now!r}, and was {then!r}"
