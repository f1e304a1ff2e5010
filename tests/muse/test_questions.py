"""The written questions, noticing, and all that is known of a name."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import Library
from companion.app.lore import lore_suggestions
from companion.app.story import noticing as offers
from companion.muse.models import model_store
from companion.muse.models.local_model import LocalModel
from companion.muse.questions import noticing, question_bank, question_form
from companion.muse.questions.scene import Scene
from companion.muse.text import model_prompts
from tests.support import Player, grimoire

PELL = "Old Pell says she lit it for the engineer, not for me, and I struck him."


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")


def asked():
    return grimoire("muse", "ask", "--json").json["questions"]


def test_three_angles_and_new_ones_each_time_the_command_is_run(player, home):
    grimoire("write", PELL)
    first, *later = (asked() for _ in range(4))
    assert "I struck him”: " in first[0] and any("Old Pell" in each for each in first[1:])
    assert len({question for each in (first, *later) for question in each}) == 12
    (kept,) = (home / "cache" / "asked").iterdir()
    assert "Pell" not in kept.read_text()
    kept.write_bytes(b"\xff\x00")
    assert asked() == first


def test_another_language_gets_no_english_slots(player):
    grimoire("write", "Ich habe die Laterne nicht angezündet, und sie weiß es.")
    assert set(asked()) < set(model_prompts.table("questions")["languages"]["de"]["any"])
    grimoire("write", "Я не зажигал фонарь, и она это знает.")
    assert set(asked()) < set(model_prompts.table("questions")["any"])


def test_every_written_question_is_well_formed():
    bank = model_prompts.table("questions")
    lines = [line for kind in question_bank._WEIGHTS for line in bank[kind]]
    lines += [line for each in bank["languages"].values() for line in each["any"]]
    lines += [q for each in model_prompts.table("moments")["moment"] for q in each["questions"]]
    assert [line for line in lines if not question_form.well_formed(line)] == []


@pytest.mark.parametrize("entry", ["I never struck him.", "“I struck him,” said the cook."])
def test_a_blow_that_was_not_the_wizards_is_not_asked_about(entry):
    assert not any("blow" in each.text for each in question_bank.candidates(Scene("", entry)))


@given(st.text(), st.text())
def test_any_text_gets_a_question(prompt, draft):
    pool = question_bank.candidates(Scene(prompt, draft, friends=(prompt,)))
    assert pool and all(each.text.endswith("?") for each in pool)


@pytest.mark.parametrize(
    ("reply", "kind", "name"),
    [
        ("old pell", "person", "Old Pell"),
        ("An Engineer, who was there", "person", "the engineer"),
        ("Tamsin", "person", None),
        ("she", "person", None),
        ("the lamp", "thing", None),
        ("the engineer", "place", None),
        ("", "thing", None),
    ],
)
def test_only_words_that_stand_in_the_entry_are_noticed(reply, kind, name):
    assert noticing.from_reply(reply, kind, PELL) == ({name: kind} if name else {})


def test_the_model_notices_after_the_first_question(player, monkeypatch, tmp_path):
    (tmp_path / "model.gguf").write_bytes(b"GGUF")
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", str(tmp_path / "model.gguf"))
    monkeypatch.setattr(model_store, "can_run", lambda: True)
    order, session = [], Library().open()
    monkeypatch.setattr(LocalModel, "complete", lambda *_: order.append("model") or "a theorbo")
    draft = "I lied. A theorbo, of all things. Nobody has ever tuned the theorbo."
    found = session.muse.ask("", draft, None, order.append)
    first, *others = found.questions
    assert order == [first, "model", *others] and "the theorbo" in others[0]
    session.muse.ask("", draft)
    assert order.count("model") == 1
    assert lore_suggestions.suggest(draft, "thing", [], session.noticed) == "the theorbo"
    hidden = draft.replace("A theorbo", "%%A theorbo") + "%%"
    assert lore_suggestions.suggest(hidden, "thing", [], session.noticed) == ""


def test_a_new_name_is_offered_once_and_added_only_if_accepted():
    Player.begin("--location", "athanasia").play(until="action")
    grimoire("write", "On Tuesday I met Zebedee Crake. %%Then I met Maren.%%")
    session = Library().open()
    assert offers.offers(session) == [offers.NewName("Zebedee Crake", "person")]
    assert "New in your writing: Zebedee Crake." in grimoire("play", "--plain", input="").out
    assert "Zebedee" not in grimoire("lore").out
    grimoire("play", "--plain", input="/remember\n")
    assert "Zebedee Crake (person" in grimoire("lore").out
    assert offers.offers(Library().open()) == []
    grimoire("write", "I met Ottoline.")
    grimoire("write", "Again I met Ottoline.")
    assert offers.offers(Library().open()) == []


def test_only_the_wizards_own_promise_is_offered():
    prose = "The clerk agreed to look away. I did not promise to stay. I swore not to look back."
    assert offers.new_names(prose, [], {}) == [offers.NewName("not to look back", "promise")]


def test_what_do_i_know_gives_every_sentence_in_order_under_any_of_its_names(player):
    for text in (
        "It rained all day. The ferryman would not take my coin at all.",
        "I met Old Pell at the weir after dark. %%Pell is my brother.%%",
        "The spell failed.",
        "Soup again. Pell has sold the boat to a stranger.",
        "Nobody has seen Pell since the night of the fair.",
    ):
        grimoire("write", text)
    grimoire("lore", "add", "the ferryman", "--kind", "person")
    grimoire("lore", "rename", "the ferryman", "Old Pell")
    found = grimoire("muse", "recall", "What do I know about pell?", "--json").json
    assert [passage["text"] for passage in found["passages"]] == [
        "The ferryman would not take my coin at all.",
        "I met Old Pell at the weir after dark.",
        "Pell has sold the boat to a stranger.",
        "Nobody has seen Pell since the night of the fair.",
    ]


def test_a_kept_question_does_not_give_away_a_sentence_that_is_hidden_later(player, journals):
    told = "I lied to the ferryman about my sister"
    grimoire("write", f"{told}. It rained.")
    grimoire("write", f"*Muse: {asked()[0]}*\n\nNot much.")
    page = next(journals.glob("*.md"))
    text = page.read_text(encoding="utf-8")
    assert f"“{told}”" in text
    page.write_text(text.replace(f"{told}.", f"%%{told}.%%"), encoding="utf-8")
    book = Library().open().export("md").path.read_text(encoding="utf-8")
    assert "ferryman" not in book and "Not much." in book
