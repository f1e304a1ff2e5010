"""The Python API, and what the application layer promises every front end."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import pytest

import companion
from companion import (
    Attachment,
    GamePlan,
    InterludePlan,
    Library,
    NoGame,
    Refusal,
    StaleHead,
    UserError,
)
from companion.muse.models import model_store
from companion.muse.models.local_model import LocalModel
from tests.formats.freeze import PICTURE
from tests.screen.driving import play_until
from tests.support import grimoire

ROOT = Path(__file__).parents[2]


def begin(seed=3):
    return Library().new_game(GamePlan(seed)).begin()


def test_the_example_in_the_manual_prints_what_it_says(capsys):
    manual = (ROOT / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", example)


def test_every_name_of_the_api_is_there():
    assert [getattr(companion, name).__name__ for name in companion.__all__] == companion.__all__


def test_a_snapshot_is_plain_data_and_does_not_follow_the_game():
    session = play_until(begin(), "words")
    now = session.snapshot()
    before = asdict(now)
    assert now.words.suggestions[0] == now.decision.default
    session.answer(now.words.suggestions[1], head=now.head)
    assert asdict(now) == before and session.snapshot().head != now.head


def test_of_many_threads_that_answer_one_head_one_moves_and_no_prose_is_lost():
    session = play_until(begin(), "entry")
    head = session.head

    def answer(number):
        try:
            return bool(
                session.answer(f"Thread {number} wrote {'abcdef'[number] * 30}.", head=head)
            )
        except StaleHead:
            return False

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(answer, range(6))) == 1
    kept = [entry.prose for entry in session.entries()]
    kept += [finding.text for finding in Library().repair().check()]
    assert sorted(text.split()[1] for text in kept if text) == list("012345")


def test_an_answer_never_opens_a_file(tmp_path):
    (tmp_path / "picture.png").write_bytes(PICTURE)
    session = play_until(begin(), "glyph.centre")
    with pytest.raises(Refusal, match="No picture is asked for"):
        session.attach(Attachment("eye.png", PICTURE))
    session.answer("picture")
    with pytest.raises(Refusal, match="picture itself"):
        session.answer("picture.png")
    session.attach(Attachment("../../eye.png", PICTURE))
    kept = session.table.finished[-1].picture
    assert kept.startswith("pictures/eye-") and (session.journals / kept).read_bytes() == PICTURE


def test_an_error_has_a_code_and_only_a_front_end_names_a_command():
    with pytest.raises(NoGame) as raised:
        Library().open()
    assert raised.value.code == "begin-game" and "`" not in str(raised.value)
    assert "Begin one with `grimoire`." in grimoire("status").err
    session = begin()
    path = session.export("md").path
    with pytest.raises(companion.UserError) as raised:
        session.export("md")
    assert (raised.value.code, raised.value.facts) == ("replace-export", {"path": path})


def test_sessions_share_one_model_and_do_not_close_each_other(tmp_path, monkeypatch):
    (tmp_path / "model.gguf").write_bytes(b"GGUF")
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", str(tmp_path / "model.gguf"))
    monkeypatch.setattr(model_store, "can_run", lambda: True)
    asked, closed = [], []
    monkeypatch.setattr(LocalModel, "complete", lambda model, *_: asked.append(model) or "{}")
    monkeypatch.setattr(LocalModel, "close", lambda model: closed.append(model))
    first, second = begin(1), begin(2)
    for session in (first, second, first):
        with pytest.raises(UserError, match="no spell that makes sense"):
            session.muse.spell(["salt", "lantern"], "Duty")
    first.muse.close()
    assert len(set(asked)) == 1 and not closed
    second.muse.close()
    assert closed == asked[:1]


def test_a_shared_keyboard_shows_no_dice_until_it_has_been_passed():
    session = Library().new_bluff(InterludePlan(wizards=("Ash", "Pell"), seed=1))
    session.answer("1")
    now = session.snapshot()
    assert (now.pass_to, now.view.me) == ("Ash", None)
    session.take_keyboard()
    now = session.snapshot()
    assert (now.pass_to, now.at_keyboard, now.view.me) == ("", "Ash", 0)
    session.answer(now.decision.default)
    now = session.snapshot()
    assert (now.pass_to, now.at_keyboard, now.view.me) == ("Pell", "", None)


def test_rolling_again_keeps_what_the_player_typed():
    wizard = Library().new_game(GamePlan(1)).wizard()
    before = wizard.sheet
    wizard.edit("name", "Ysolde")
    wizard.roll_again()
    assert wizard.sheet.wizard.name == "Ysolde" and wizard.sheet.slots != before.slots


def test_a_setting_is_checked_and_works_from_any_folder(tmp_path, monkeypatch):
    library = Library()
    with pytest.raises(companion.UserError, match="no book or file"):
        library.change_setting("book", "no such book")
    (tmp_path / "mine.toml").write_text("coin = 9\ndiscover_cost = 4\n", encoding="utf-8")
    library.change_setting("rules", "mine.toml")
    monkeypatch.chdir(tmp_path / "home")
    session = begin()
    session.answer("discover")
    assert (library.settings.book, session.table.coin) == ("", 5)


def test_a_stale_answer_does_not_shorten_a_newer_draft():
    session = begin(3)
    while not session.decision.prose:
        session.answer(session.decision.default)
    old, draft = session.head, "I went down. The heron was there before me."
    session.drafts.keep(draft)
    session.amend("name", "Pell")
    with pytest.raises(StaleHead):
        session.answer("I went down.", head=old)
    assert session.draft() == draft
