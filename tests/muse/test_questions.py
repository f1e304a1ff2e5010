"""The written questions, noticing, and all that is known of a name."""

import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import Library
from companion.app.lore import lore_suggestions
from companion.app.lore.new_names import NewName, new_names
from companion.app.muse.muse_scene import known_of, scene_with
from companion.app.story import noticing as offers
from companion.muse.models import model_store
from companion.muse.models.local_model import LocalModel
from companion.muse.questions import noticing, question_bank, question_form, situations
from companion.muse.questions.scene import Known, Scene
from companion.muse.text import model_prompts
from companion.rules.grimoire.entity import Entity
from tests.support import Player, grimoire

SLOTS = {"it", "person", "holder"}
PELL = "Old Pell says she lit it for the engineer, not for me, and I struck him."


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")


def asked():
    return grimoire("muse", "ask", "--json").json["questions"]


def ranked(draft, *known, prompt=""):
    """Every question that could be asked, the best first."""
    scene = scene_with(prompt, draft, [(each, (each.name,)) for each in known])
    pool = sorted(question_bank.candidates(scene), key=lambda each: -each.score)
    return [each.text for each in pool]


def of_the_list(key, name, holder=""):
    lines = model_prompts.table("questions")[key]["questions"]
    return {line.format(it=name, holder=holder) for line in lines}


def test_three_angles_and_new_ones_each_time_the_command_is_run(player, home):
    grimoire("write", PELL)
    grimoire("lore", "add", "Old Pell", "--kind", "person")
    first, *later = (asked() for _ in range(4))
    assert "I struck him”: " in first[0] and any("Old Pell" in each for each in first[1:])
    assert len({question for each in (first, *later) for question in each}) == 12
    (kept,) = (home / "cache" / "asked").iterdir()
    assert "Pell" not in kept.read_text()
    kept.write_bytes(b"\xff\x00")
    assert asked() == first


def test_another_language_gets_no_english_slots(player):
    grimoire("write", "Ich habe die Laterne nicht angezündet, und sie weiß es.")
    assert set(asked()) < set(model_prompts.table("questions")["languages"]["de"]["questions"])
    grimoire("write", "Я не зажигал фонарь, и она это знает.")
    assert set(asked()) < set(model_prompts.table("questions")["any"]["questions"])


def test_every_written_question_is_well_formed():
    bank = model_prompts.table("questions")
    lists = [*(each for each in bank.values() if "weight" in each), *bank["languages"].values()]
    lines = [line for each in lists for line in each["questions"]]
    lines += [line for each in situations.situations() for line in each.questions]
    lines += [q for each in model_prompts.table("moments")["moment"] for q in each["questions"]]
    assert [line for line in lines if not question_form.well_formed(line)] == []
    assert {slot for line in lines for slot in re.findall(r"{(.*?)}", line)} == SLOTS
    # A book checks a kept question's names, but not its first word; and it must find each.
    assert not [line for line in lines if line.startswith("{")]
    assert not [
        q for each in situations.situations() for q in each.questions if q[1:] != q[1:].lower()
    ]


@pytest.mark.parametrize(
    ("kind", "condition"),
    [
        *(("person", each) for each in ("away", "held", "dead")),
        *(("thing", each) for each in ("given", "lost", "destroyed")),
        *(("place", each) for each in ("barred", "gone")),
        *(("promise", each) for each in ("kept", "broken")),
    ],
)
def test_a_name_is_asked_about_only_as_what_it_has_become(kind, condition):
    name = "to mend the weir" if kind == "promise" else "Osla"
    draft = f"I promised {name} a good deal, and we quarrelled. Now I think about {name} all day."
    questions = ranked(draft, Known(name, kind, condition, "Pell", side="friend"))
    fitting = of_the_list(f"{kind}_{condition}", name, "Pell")
    assert questions[0] in fitting
    assert {each for each in questions if name in re.sub("^“.*?”: ", "", each)} <= fitting


def test_a_thing_is_asked_about_as_whose_it_is():
    def about(holder):
        return " ".join(ranked("I miss the key.", Known("the key", "thing", "given", holder)))

    assert "What did you never tell Pell about the key?" in about("Pell")
    assert "never tell" not in about("") and "ask for the key back" in about("")


def test_the_dead_are_no_friends_to_be_told_and_a_death_is_seen_before_the_lore_knows():
    elsewhere = [
        q for q in ranked("Rain.", Known("Osla", "person", "dead", "", "friend")) if "Osla" in q
    ]
    assert set(elsewhere) == of_the_list("absent_dead", "Osla")
    told = ranked(
        "Osla died at dawn. Her death was quick.", Known("Osla", "person"), prompt="Who died?"
    )
    assert not of_the_list("person", "Osla") & set(told)


def test_an_entity_is_known_as_the_game_addresses_it():
    ring = Entity("1", "my ring", "thing", "named", condition="lost")
    assert known_of(ring, {}, "") == Known("your ring", "thing", "lost")


@pytest.mark.parametrize(
    "draft",
    ["Whoever took the lantern owes the miller a goat.", "Dear Sir, Tuesday is Impossible."],
)
def test_a_slot_takes_no_word_that_is_only_guessed_to_be_a_name(draft):
    unquoted = " ".join(re.sub("^“.*?”: ", "", each) for each in ranked(draft))
    assert not re.search("Whoever|lantern|miller|goat|Sir|Tuesday|Impossible", unquoted)


@pytest.mark.parametrize(
    ("form", "draft"),
    [
        ("list", "Wanted:\n- eggs\n- chalk\n- a word with my aunt"),
        ("list", "eggs\r\nchalk\r\nstring\r\na word with my aunt"),
        ("letter", "Dear Hob, the weir is as you left it."),
        ("dialogue", '"Well?" "Not yet." "It is never yet, with you."'),
        ("terse", "Three crows. Then four."),
    ],
)
def test_an_entrys_form_is_asked_about(form, draft):
    assert of_the_list(form, "") <= set(ranked(draft))


@given(
    st.lists(
        st.sampled_from(
            [
                *PELL.split(),
                *[".", ",", '"', "“", "”", "(", "\n", "\n\n", "-", "{it}", "I", "lied", "Dear"],
            ]
        )
    )
)
def test_whatever_is_quoted_stands_in_the_entry(words):
    scene = scene_with("", " ".join(words), [])
    quoted = {each.subject for each in question_bank.candidates(scene)}
    assert all(each in " ".join(scene.draft.split()) for each in quoted)


@pytest.mark.parametrize("entry", ["I never struck him.", "“I struck him,” said the cook."])
def test_a_blow_that_was_not_the_wizards_is_not_asked_about(entry):
    assert not any("blow" in each.text for each in question_bank.candidates(Scene("", entry)))


@given(st.text(), st.text())
def test_any_text_gets_a_question(prompt, draft):
    pool = question_bank.candidates(Scene(prompt, draft, (Known(prompt, "person", side="foe"),)))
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


def test_a_language_model_notices_names_and_no_question_waits(player, monkeypatch, tmp_path):
    (tmp_path / "model.gguf").write_bytes(b"GGUF")
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", str(tmp_path / "model.gguf"))
    monkeypatch.setattr(model_store, "can_run", lambda: True)
    monkeypatch.setattr(model_store, "can_embed", lambda: False)
    calls, session = [], Library().open()
    monkeypatch.setattr(LocalModel, "complete", lambda *_: calls.append("model") or "a theorbo")
    draft = "I lied. A theorbo, of all things. Nobody has ever tuned the theorbo."
    assert len(session.muse.ask("", draft).questions) == 3 and calls == []
    for _ in range(2):
        session.muse.warm("", draft)
        while session.muse.warming:
            time.sleep(0.01)
    assert calls == ["model"]
    assert lore_suggestions.suggest(draft, "thing", [], session.noticed) == "the theorbo"
    hidden = draft.replace("A theorbo", "%%A theorbo") + "%%"
    assert lore_suggestions.suggest(hidden, "thing", [], session.noticed) == ""


def test_a_new_name_is_offered_once_and_added_only_if_accepted():
    Player.begin("--location", "athanasia").play(until="action")
    grimoire("write", "On Tuesday I met Zebedee Crake. %%Then I met Maren.%%")
    session = Library().open()
    assert [each.change.name for each in offers.offers(session)] == ["Zebedee Crake"]
    assert "Remember Zebedee Crake as a person?" in grimoire("play", "--plain", input="").out
    assert "Zebedee" not in grimoire("lore").out
    grimoire("play", "--plain", input="/remember\nhere\n")
    assert "Zebedee Crake (person" in grimoire("lore").out
    assert offers.offers(Library().open()) == []
    grimoire("write", "I met Ottoline.")
    grimoire("write", "Again I met Ottoline.")
    Player().send("perform")
    Player().play("action", lambda line: line["decision"].get("default") or "So.")
    grimoire("write", "A third time I met Ottoline.")
    assert offers.offers(Library().open()) == []


def test_only_the_wizards_own_promise_is_offered():
    prose = "The clerk agreed to look away. I did not promise to stay. I swore not to look back."
    assert new_names(prose, [], {}) == [NewName("not to look back", "promise")]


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


@pytest.mark.parametrize(
    ("form", "draft"),
    [
        ("dialogue", "ME: How long?\nIT: Since the flood.\nME: And before?\nIT: Wetter."),
        ("dialogue", "— Was it you? Wen asked.\n— No.\n— The cat, then.\n— The cat."),
        ("dialogue", "texts from Dev:\nyou up\nit got out\nme: what did\nDev: guess\nme: omw"),
        ("dialogue", "[03:10] ana: where\n[03:11] bo: roof\n[03:11] ana: why\n[03:12] bo: owl"),
        ("dialogue", "ME: How long?\nTHE WELL: Since the flood."),
        ("dialogue", '"I am a wizard."\n"Love, I have known for years."'),
        ("terse", 'The sign said "shut" and the other sign said "keep out", so I went in.'),
        ("list", "Hob: the boat\nPell: the oars\nMe: the blame\nThe cat: nothing"),
        ("list", "Monday: six\nTuesday: eleven\nWednesday: nineteen\nThursday: did not count"),
        ("list", "— eggs\n— chalk\n— string\n— a word with my aunt"),
        ("verse", "first the smell,\nthen one dark coin,\nand the square\nfull of hats"),
        ("letter", "Hi all!\nArrived safe, and the room is dry.\nLove, Pip"),
        ("letter", "To the Council. Kindly send nobody else."),
        ("terse", "To Ludgate, with the money in my boot."),
    ],
)
def test_one_form_is_not_taken_for_another(form, draft):
    questions, forms = set(ranked(draft)), ("dialogue", "list", "verse", "letter", "terse")
    assert [each for each in forms if of_the_list(each, "") & questions] == [form]


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("deed", "I put the crown back"),
        ("deed", "Bought longer gloves"),
        ("standing", "I am living in the coop"),
        ("past", "Fred was very sorry"),
        ("ahead", "I will need more snails"),
        ("image", "Like being a bell after the hand has gone"),
        ("prose", "I wanted a better hat"),
        ("prose", "One goat. Pregnant. Prophetic"),
    ],
)
def test_a_quoted_line_gets_a_question_that_suits_its_kind(kind, line):
    lines = of_the_list(f"{kind}_line", "")
    assert {f"“{line}”: {q[0].lower()}{q[1:]}" for q in lines} <= set(ranked(f"{line}."))


def test_a_moment_is_found_in_a_sentence_that_leaves_its_i_out():
    assert ranked("North, then. Not telling Juno.")[0].startswith("“Not telling Juno”: ")
    assert not any("how near" in each for each in ranked("He sold the farm. Didn't ask me."))


def test_a_sure_situation_is_asked_about_before_any_question_that_suits_every_entry(player):
    grimoire("write", "The bailiff came about the rent. My debts fall due, and I cannot borrow.")
    (debt,) = (each for each in situations.situations() if each.name == "debt")
    questions = set(asked())
    assert questions & set(debt.questions) and not questions & of_the_list("any", "")
