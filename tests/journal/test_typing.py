"""The player's editor and the player's locale, through the real commands."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.journal.table import FIRST, SECOND, a_game, entries, findings, kinds, proses, the_page
from tests.support import COMMAND, grimoire, grimoire_apart

TYPED = "Zoë’s 5€ луна 🔮"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a C locale")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes an editor of some Python, in which `file` is what is being edited."""

    def make(code, arguments=""):
        script = tmp_path / "My Tools" / "ed"
        script.parent.mkdir(exist_ok=True)
        opening = "import os, pathlib, sys\nfile = pathlib.Path(sys.argv[-1])\n"
        script.write_text(f"#!{sys.executable} -S\n{opening}{code}\n", encoding="utf-8")
        script.chmod(0o755)
        python = f'"{sys.executable}" ' if sys.platform == "win32" else ""
        monkeypatch.setenv("EDITOR", f'{python}"{script}" {arguments}')
        return script

    return make


def test_an_editors_path_and_arguments_survive(editor):
    a_game()
    editor("file.write_text(repr(sys.argv[1:-1]))", '--opt "a b" $HOME;#')
    grimoire("play", "--plain", input="/edit\n.\n/quit\n")
    assert proses() == ["['--opt', 'a b', '$HOME;#']"] and kinds() == []


@posix
def test_visual_comes_before_editor_and_may_be_a_bare_path_with_spaces(editor, monkeypatch):
    a_game()
    monkeypatch.setenv("VISUAL", str(editor(f"file.write_text({FIRST!r})")))
    monkeypatch.setenv("EDITOR", "no-such-editor")
    assert grimoire("write", "--editor").code == 0
    assert proses() == [FIRST] and kinds() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_editor_may_save_in_any_encoding(editor, encoding):
    a_game()
    editor(f"file.write_bytes('Zoë’s café,\\r\\nfor 5€.\\r\\n'.encode({encoding!r}))")
    grimoire("play", "--plain", input="/edit\n.\n/quit\n")
    assert proses() == ["Zoë’s café,\nfor 5€."] and kinds() == []


def test_an_editor_that_fails_keeps_the_draft(editor):
    player = a_game()
    head = player.last["head"]
    editor(f"file.write_text({FIRST!r}); sys.exit(3)")
    assert "stopped with an error" in grimoire("play", "--plain", input="/edit\n/quit\n").err
    assert (player.send()["head"], player.last["decision"]["draft"]) == (head, FIRST)


def test_an_editor_that_returns_at_once_gets_a_hint_and_costs_no_turn(
    editor, tmp_path, monkeypatch
):
    monkeypatch.setattr("companion.ui.external_editor.AT_ONCE", 600)  # however slowly Python starts
    player = a_game()
    head = player.last["head"]
    editor("pathlib.Path('opened').write_text(str(file))")
    assert "--wait" in grimoire("play", "--plain", input="/edit\n/quit\n").err
    (tmp_path / (tmp_path / "opened").read_text()).write_text(FIRST)  # its window, much later
    assert (player.send()["head"], player.last["decision"]["draft"]) == (head, FIRST)


@pytest.mark.parametrize(("command", "words"), [("no-such-editor", "EDITOR"), ('"ed', "left open")])
def test_an_editor_that_cannot_start_is_explained(monkeypatch, command, words):
    a_game()
    monkeypatch.setenv("EDITOR", command)
    result = grimoire("write", "--editor", FIRST)
    assert result.code == 1 and words in result.err
    assert [finding["text"] for finding in findings()] == [FIRST]


@pytest.mark.parametrize("status", [0, 1])
def test_a_late_answer_from_the_editor_reaches_its_prompt_even_after_a_failure(editor, status):
    a_game().send("")
    editor(f"file.write_bytes(file.read_bytes() + b{SECOND!r}); sys.exit({status})")
    assert grimoire("edit", "1").code == status
    assert kinds() == ["draft"] * status
    grimoire("recover")
    assert (entries()[-1].prose, entries()[-1].waiting) == (SECOND, False)
    assert grimoire("edit", "--json").json == [] and kinds() == []


@posix
def test_killed_while_the_editor_is_open(editor):
    player = a_game()
    before = player.last
    editor(f"file.write_text({FIRST!r}); print('open', flush=True); sys.stdin.read()")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "play", "--plain"], **pipes) as child:
        child.stdin.write(b"/edit\n")
        child.stdin.flush()
        assert b"open\n" in iter(child.stdout.readline, b"")
        child.kill()
    assert child.returncode == -signal.SIGKILL
    after = player.send()
    assert (after["table"], after["decision"]["draft"]) == (before["table"], FIRST)


@pytest.mark.parametrize(
    "locale",
    [
        pytest.param({"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, marks=posix),
        {"PYTHONIOENCODING": "cp437"},
    ],
    ids=["C", "code page"],
)
def test_any_text_is_stored_exactly_in_any_locale(locale):
    a_game()
    env = os.environ | locale
    played = grimoire_apart("play", "--plain", input=f"{TYPED}\n.\n/quit\n", env=env)
    assert played.code == 0 and not set(played.out) & set("♥♦♣♠")
    assert grimoire_apart("write", f"{TYPED}!", env=env).code == 0
    assert proses() == [TYPED, f"{TYPED}!"]
    assert TYPED.encode() in the_page().read_bytes()
    assert len(json.loads(grimoire_apart("search", "луна", "--json", env=env).out)) == 2


@posix
def test_a_wizard_named_in_another_alphabet_plays_on_under_the_c_locale(journals):
    grimoire("new", "--quick", "--name", "Ярослава")
    grimoire("write", "--night", "2026-12-01", FIRST)
    env = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = grimoire_apart("write", "--night", "2026-12-02", TYPED, env=env)
    assert result.code == 0, result.err
    assert proses() == [FIRST, TYPED] and (journals / "2026-12-02-ярослава.md").exists()
