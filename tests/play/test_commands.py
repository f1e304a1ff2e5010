import re
import subprocess
import sys

import pytest

from companion import __version__
from companion.base import settings
from companion.base.settings import settings_file
from tests.support import COMMAND, Player, grimoire, grimoire_apart, pages


def edit_with(monkeypatch, tmp_path, addition):
    (tmp_path / "ed.py").write_text(f"import sys; open(sys.argv[1], 'a').write({addition!r})")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" ed.py')


def test_version():
    assert grimoire("--version").out == f"grimoire {__version__}\n"


def test_the_rules_mark_what_is_ours():
    assert "[House]" in grimoire("rules").out and "[House]" in grimoire("rules", "interludes").out


@pytest.mark.parametrize("name", ['Ysolde "Ash": 3/4?', "Ярослава", "CON", "../..", "{{ x }}" * 9])
def test_any_name_works_and_gives_file_names_that_windows_accepts(name, journals):
    Player.begin("--name", name).play(until=lambda line: line["table"]["turn"] == 2)
    assert grimoire("status", "--json", "--game", name).json["wizard"]["name"] == name
    for path in journals.rglob("*"):
        assert not re.search(r'[<>:"/\\|?*]|^\.|[ .]$|^con(\.|$)', path.name, re.IGNORECASE)
    assert len(list(journals.glob("*.md"))) == 1


@pytest.mark.parametrize(
    ("arguments", "code", "why"),
    [
        (["status"], 1, "There is no game"),
        (["status", "--game", "nobody"], 1, "no game called"),
        (["new", "--quick", "--rules", "harhs"], 1, "Did you mean `harsh`"),
        (["new", "--quick", "--book", "no-such-book"], 1, "no book or file"),
        (["new", "--quick", "--pack", "nowhere"], 1, "no folder or pack"),
        (["new", "--quick", "--name", " "], 1, "cannot be empty"),
        (["new", "--quick", "--name", "\x1b[2J"], 1, "control characters"),
        (["new"], 1, "--quick"),
        (["new", "--cards", "tarot"], 2, "tarot"),
        (["play", "--night", "last week"], 2, "not a date"),
        (["play", "--plain", "--json"], 2, "not both"),
        (["settings", "them", "light"], 1, "Did you mean `theme`"),
        (["settings", "rules", "nope"], 1, "no ruleset"),
        (["settings", "book", "nope"], 1, "no book"),
        (["status", "--journals", "~nobody-at-all/x"], 1, "There is no game"),
        (["write", "--nihgt", "x"], 2, "no option --nihgt"),
        (["settings", "night_turns", "25:00"], 1, "time of day"),
    ],
)
def test_a_mistake_gets_a_sentence_and_begins_no_game(arguments, code, why):
    result = grimoire(*arguments)
    assert result.code == code and why in result.err
    assert grimoire("games", "--json").json == []


def test_the_latest_game_is_the_default_and_any_can_be_named():
    for name in ("Anselm", "Brannoch"):
        Player.begin("--name", name)
    assert [game["wizard"] for game in grimoire("games", "--json").json] == ["Brannoch", "Anselm"]
    assert "Brannoch" in grimoire("status").out
    assert "Anselm" in grimoire("--game", "ans", "status").out
    Player("--game", "anselm").send("research")
    assert "Anselm" in grimoire("status").out


def test_the_journals_folder_is_the_first_of_five(home, tmp_path, monkeypatch):
    def folder(*options):
        return grimoire("games", *options).out.splitlines()[0].removeprefix("0 games in ")

    monkeypatch.delenv("GRIMOIRE_JOURNALS")
    assert folder() == str(home / "documents" / "grimoire" / "journals")
    (tmp_path / "journals").mkdir()
    assert folder() == str(tmp_path / "journals")
    grimoire("settings", "journals", "set")
    assert folder() == str(tmp_path / "set")
    monkeypatch.setenv("GRIMOIRE_JOURNALS", "variable")
    assert folder() == str(tmp_path / "variable")
    assert folder("--journals", "option") == str(tmp_path / "option")


def test_a_player_who_starts_elsewhere_is_told_where_their_last_game_lies(journals):
    Player.begin()
    for command in ("status", "play"):
        assert f"last game lies in {journals}" in grimoire(command, "--journals", "other").err


def test_a_free_entry_uses_no_turn_and_is_filed_under_its_night(journals):
    player = Player.begin("--name", "Ysolde")
    before = player.send()
    grimoire("write", "--night", "2026-01-05", "It", "snowed.")
    grimoire("write", "--night", "2026-01-05", input="Zoë came.\r\nShe left.\r\n".encode("cp1252"))
    page = (journals / "2026-01-05-ysolde.md").read_text(encoding="utf-8")
    assert "It snowed." in page and "Zoë came.\nShe left." in page
    assert player.send() == before


def test_edit_opens_tonights_page_or_a_prompt_left_for_later(journals, tmp_path, monkeypatch):
    player = Player.begin()
    assert "no page yet" in grimoire("edit").err
    prompt = player.play(until="entry")[-1]["decision"]["prompt"]
    player.send("")
    assert [waiting["prompt"] for waiting in grimoire("edit", "--json").json] == [prompt]
    edit_with(monkeypatch, tmp_path, "Answered late.")
    assert grimoire("edit", 1).code == 0
    assert grimoire("edit", "--json").json == [] and grimoire("edit", 1).code == 1
    edit_with(monkeypatch, tmp_path, "By hand.")
    grimoire("edit")
    assert "Answered late." in pages(journals) and pages(journals).endswith("By hand.")


def test_amend_corrects_names_the_goal_a_spell_and_a_value(journals):
    player = Player.begin(seed=3)
    player.play(until="spell.effect")
    player.send("It mends teh moon.")
    face = player.play(until="action")[-1]["table"]["goal"][0]
    changes = {
        "name": "Ysolde",
        "goal": "to sleep",
        "hearts.pronouns": "ve/ver",
        f"{face}.name": "Rite of Spelling",
        f"{face}.effect": "It mends the moon.",
    }
    for key, text in changes.items():
        assert grimoire("amend", key.lower(), text).code == 0
    assert changes.items() <= grimoire("amend", "--json").json.items()
    assert "teh moon" in pages(journals)
    assert grimoire("amend", "hearts.value", "Spite", "--json").json["hearts.value"] == "Spite"
    assert "Another suit" in grimoire("amend", "clubs.value", "spite").err
    assert "Choose from" in grimoire("amend", "hearts.height", "Tall").err


def test_undo_takes_back_a_move():
    player = Player.begin()
    before = player.send()
    player.send("research")
    assert "taken back" in grimoire("undo").out
    assert player.send()["table"] == before["table"]


def test_settings_change_without_harm_to_the_file_and_hide_the_key(monkeypatch):
    settings_file().parent.mkdir()
    settings_file().write_bytes('# Zoë’s\r\ntheme = "Light"\r\n'.encode("utf-16"))
    grimoire("settings", "night-turns", "5")
    assert "hunter2" not in grimoire("settings", "muse_key", "hunter2").out
    monkeypatch.setenv("GRIMOIRE_MUSE", "off")
    wanted = {"theme": "light", "night_turns": "05:00", "muse": "off", "muse_key": "(set)"}
    assert wanted.items() <= grimoire("settings", "--json").json.items()
    assert "# Zoë’s" in settings_file().read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("theme = “dark”", "straight quotes"),
        ("colour = 1", "no setting"),
        ("muse = 7", "on or off"),
        ("```toml\nmuse = false\n```", "backticks"),
        ("muse =\xa0false", "no-break space"),
    ],
)
def test_a_faulty_settings_file_is_named_with_its_fault(text, why):
    settings_file().parent.mkdir()
    settings_file().write_text(text, encoding="utf-8")
    result = grimoire("games")
    assert result.code == 1 and why in result.err and str(settings_file()) in result.err


def test_an_unforeseen_error_leaves_a_report_and_no_traceback(home, monkeypatch, capsys):
    from companion.ui.cli import main

    monkeypatch.setattr("companion.app.saves.game_finder.listing", lambda folder: 1 / 0)
    with pytest.raises(SystemExit, match="1"):
        main(["games"])
    (report,) = (home / "data" / "reports").iterdir()
    said = capsys.readouterr().err
    assert str(report) in said and "Traceback" not in said and "Traceback" in report.read_text()


def test_a_closed_pipe_is_no_error_to_report():
    Player.begin()
    with subprocess.Popen([*COMMAND, "status"], stdout=-1, stderr=-1) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_status_imports_nothing_heavy(monkeypatch):
    Player.begin().play(until=lambda line: line["table"]["turn"] == 3)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    lines = grimoire_apart("status").err.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "companion.app.session" in imported
    heavy = {"nltk", "textual", "typst", "jinja2", "markdown_it", "companion.muse", "numpy"}
    assert not imported & {*heavy, "xllamacpp", "onnxruntime", "huggingface_hub", "fontTools"}


def test_an_entry_may_open_with_a_dash(journals):
    Player.begin()
    grimoire("write", "- a list item", "-- and more")
    assert "- a list item -- and more" in pages(journals)


def test_undo_says_when_it_is_a_correction_that_is_taken_back():
    Player.begin()
    assert grimoire("amend", "goal", "to sleep", "--json").json["goal"] == "to sleep"
    assert "your last correction" in grimoire("--plain", input="/undo\nn\n").out
    assert "correction is taken back" in grimoire("undo").out


def test_undo_after_an_interlude_played_alone_leaves_the_wizard_be():
    player = Player.begin()
    before = player.send("research")
    Player("--seed", 1, command="duel").send("no")
    assert "Duel waits" in grimoire("undo").out
    assert player.send()["head"] == before["head"]


def test_an_older_game_in_the_usual_folder_does_not_hide_the_last_one(tmp_path, monkeypatch):
    monkeypatch.delenv("GRIMOIRE_JOURNALS")
    Player.begin()
    Player.begin("--journals", "recent")
    assert f"last game lies in {tmp_path / 'recent'}" in grimoire("--plain").err


def test_the_private_part_of_a_name_is_in_no_file_name(journals):
    Player.begin("--name", "Ysolde %%Higgins%%")
    grimoire("write", "A line.")
    assert {"ysolde" in p.name for p in journals.glob("*.md")} == {True}
    assert not [path for path in journals.rglob("*") if "higgins" in path.name]


@pytest.mark.parametrize("typed", ["http://127.0.0.1:2/v1", None])
def test_a_setting_is_changed_however_its_file_spells_it(typed):
    settings.change("muse_url", "http://127.0.0.1:1/v1")
    path = settings.settings_file()
    path.write_text(path.read_text().replace("muse_url", "Muse-URL"))
    settings.change("muse_url", typed)
    assert settings.load().muse_url == (typed or "") and "Muse-URL" not in path.read_text()
