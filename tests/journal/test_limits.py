"""Every way in stops reading at its limit, and keeps nothing that later commands would load."""

import io

import pytest

from companion import Library, UserError
from companion.base.limits import STORED_LIMIT
from tests import support
from tests.journal.table import FIRST, SECOND, a_game, files, findings, kinds, proses
from tests.support import grimoire


class Endless(io.RawIOBase):
    def __init__(self, unit):
        self.block, self.given = unit * 4096, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        at = self.given % len(self.block)
        data = self.block[at : at + len(buffer)]
        buffer[: len(data)] = data
        self.given += len(data)
        assert self.given < 300_000_000, "it is still reading"
        return len(data)


@pytest.mark.parametrize(
    ("command", "unit"),
    [
        ("write", b"y\n"),
        ("scene", b"hello\n"),
        ("play --plain", b"hello\n"),
        ("play --plain", b"a"),
        ("play --json", b"a"),
    ],
)
def test_endless_input_is_refused(home, command, unit):
    a_game(FIRST)
    who = list(Library().open().scene_partners())[:1] if command == "scene" else []
    source = Endless(unit)
    result = support._run([*command.split(), *who], io.BufferedReader(source), io.BytesIO())
    assert result.code == 1 and "1 MB at most" in " ".join(result.err.split())
    assert "--json" in command or source.given < STORED_LIMIT * 1.1
    assert max(map(len, files(home / "data").values())) < 100_000
    assert proses() == [FIRST]


@pytest.mark.parametrize("way", ["answer", "write", "keep"])
def test_a_text_far_over_the_limit_is_not_kept(home, way):
    a_game(FIRST)
    session = Library().open()
    with pytest.raises(UserError, match="1 MB at most"):
        getattr(session.drafts if way == "keep" else session, way)("é" * 2_000_001)
    assert kinds() == [] and max(map(len, files(home / "data").values())) < 100_000


def test_a_huge_draft_that_is_there_already_is_named_and_never_loaded():
    player = a_game(FIRST)
    draft = Library().open().journal.draft_file("Words.")
    with draft.open("ab") as file:
        file.truncate(100_000_000)
    assert player.send()["decision"]["draft"] == ""
    assert player.send(SECOND)["error"] is None
    (finding,) = findings()
    assert (finding["kind"], finding["path"], finding["text"]) == ("oversize", str(draft), "")
    assert grimoire("recover").code == 0 and draft.stat().st_size == 100_000_000
    assert grimoire("recover", "--forget", finding["id"]).code == 0 and not draft.exists()
