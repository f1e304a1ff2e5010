"""The game notices a change in the player's writing, and asks."""

import tomllib
from types import SimpleNamespace

import pytest

from benchmarks.noticing import CASES, offered
from companion.app.lore import doubts
from companion.app.lore.change_phrases import cues, phrases
from companion.app.lore.new_names import pronouns_of
from companion.app.lore.told_changes import told_changes
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity
from tests.story.telling import at_a_prompt
from tests.story.watching import lore
from tests.support import grimoire

NAMES = {"person": "Osla", "thing": "the spoon", "place": "the mill", "promise": "to come"}


EXAMPLES = [
    (kind, each.condition, each.example) for kind in NAMES for each in (*phrases(kind), *cues(kind))
]


def test_each_phrase_notices_its_own_example():
    def noticed(kind, condition, example):
        before = "" if conditions.stored(condition) else conditions.when_lost(kind)
        entity = Entity("1", NAMES[kind], kind, "added", condition=before)
        return [each.to for each in told_changes(example, [entity])] == [condition]

    assert [each for each in EXAMPLES if not noticed(*each)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Osla died laughing.",
        "Osla's brother died on Tuesday.",
        "I was afraid that Osla had died.",
        "Is Osla dead?",
        "Osla is not dead.",
        "Osla left her hat.",
        "Osla came to see Hanno. He died that night.",
        "Osla was dead. Then I woke.",
        "I told Osla to go left at the well, and left again, and left at the stack.",
        "Osla says the number four hundred in her sleep.",
    ],
)
def test_what_only_sounds_like_a_change_is_left_alone(text):
    assert told_changes(text, [Entity("1", "Osla", "person", "added", pronouns="she/her")]) == []


def test_a_thing_that_is_held_or_cleaned_is_neither_given_nor_destroyed():
    tin = Entity("1", "the tin", "thing", "added")
    assert told_changes("Clean the tin with lemon and ash.", [tin]) == []
    assert (
        told_changes("I give Wend the hat to hold.", [Entity("1", "the hat", "thing", "added")])
        == []
    )


def test_the_held_out_cases_meet_their_aims():
    cases = tomllib.loads((CASES / "held-out.toml").read_text(encoding="utf-8"))["case"]
    offers = [(offer, case.get("change")) for case in cases if (offer := offered(case))]
    right = sum(offer == wanted for offer, wanted in offers)
    assert right >= 0.8 * len(offers) and right >= 0.6 * sum("change" in case for case in cases)


def test_an_offer_comes_with_the_reply_and_can_be_sent_back_as_it_is():
    player = at_a_prompt()
    shown = player.send("It rained. We buried Ilse this morning.")
    quote = "We buried Ilse this morning."
    assert shown["offers"] == [{"edit": "condition", "name": "Ilse", "to": "dead", "quote": quote}]
    assert lore()["Ilse"]["condition"] == "here"
    after = player.send({"lore": shown["offers"][0]})
    assert after["offers"] == [] and lore()["Ilse"]["condition"] == "dead"


def test_an_offer_ends_when_the_player_says_otherwise_or_writes_on():
    player = at_a_prompt()
    assert player.send("Ilse has emigrated.")["offers"]
    assert not player.send({"lore": {"edit": "condition", "name": "Ilse", "to": "held"}})["offers"]
    assert player.send({"undo": True})["offers"]
    lines = player.play(
        lambda line: line["table"]["turn"] > 3,
        lambda line: line["decision"].get("default") or "So.",
    )
    assert lines[-1]["offers"] == [] and lore()["Ilse"]["condition"] == "here"


def test_private_text_is_never_read():
    assert at_a_prompt().send("It rained. %%We buried Ilse this morning.%%")["offers"] == []


def test_a_gift_is_offered_with_whom_it_went_to():
    offer = at_a_prompt().send("I gave the razor to Ilse.")["offers"][0]
    assert (offer["name"], offer["to"], offer["whom"]) == ("my father's razor", "given", "Ilse")


def test_plain_play_makes_the_same_offer():
    at_a_prompt().send("Ilse died in the night.")
    said = grimoire("play", "--plain", input="/remember\n").out
    assert "“Ilse died in the night.” Has Ilse died?" in said and "Ilse is dead." in said


@pytest.mark.parametrize(
    ("name", "kind", "text", "to"),
    [
        ("my mother", "person", "Mam went in her sleep on Friday.", "dead"),
        ("Hesper", "person", "Hesper died a little before five.", "dead"),
        ("the Great Library", "place", "The Provost has banned me from the Library.", "barred"),
        ("Dad's tuning fork", "thing", "Somebody has walked off with the fork.", "lost"),
    ],
)
def test_a_name_is_known_by_its_short_forms(name, kind, text, to):
    assert [each.to for each in told_changes(text, [Entity("1", name, kind, "added")])] == [to]


def test_a_pronoun_for_whoever_is_speaking_is_not_taken_for_the_name():
    story = "The other says that they arrested Edda Quill, and would he like the mustard."
    assert pronouns_of("Edda Quill", [story]) == ""


def test_a_short_form_that_two_things_share_means_neither():
    known = [
        Entity("1", "the red lamp", "thing", "added"),
        Entity("2", "the tin lamp", "thing", "added"),
    ]
    assert told_changes("I smashed the lamp.", known) == []


def test_a_diary_in_the_present_tense_is_read_too():
    assert (
        at_a_prompt().send("On Monday the ushers brick up the attic.")["offers"][0]["to"]
        == "barred"
    )


@pytest.mark.parametrize(
    "kind, text, to",
    [
        ("person", "The ushers seize Osla at the gate.", "held"),
        ("person", "Osla perishes in the snow.", "dead"),
        ("person", "Osla goes over the wall and is shot on the wire.", "dead"),
        ("person", "Osla sighs. At the frost she flies south, and does not come back.", "away"),
        ("person", "The house is empty without Osla, who had died there in May.", "dead"),
        ("person", "He tells me, as nobody else would, that Osla died at four.", "dead"),
        ("person", "Osla died on the path, and we found her in the morning.", "dead"),
        ("promise", "I came before the count, as I had sworn.", "kept"),
        ("thing", "I trade the spoon for a loaf.", "given"),
        ("thing", "I give them my mother's spoon.", "given"),
        ("thing", "The clerk confiscates the spoon.", "lost"),
        ("place", "The river sweeps the mill away.", "gone"),
        ("place", "He tells me that the Grass has taken the mill, wheel and all.", "gone"),
        ("place", "The mill fell silent.", None),
    ],
)
def test_any_verb_of_a_phrase_is_read_in_any_tense_and_clause(kind, text, to):
    changes = told_changes(text, [Entity("1", NAMES[kind], kind, "added")])
    assert [each.to for each in changes] == ([to] if to else [])


def test_a_promise_to_someone_else_is_not_the_one_that_is_known():
    known = [Entity("1", "to do it for Liese", "promise", "added")]
    assert told_changes("I have broken my promise.", known)
    assert not told_changes("I have broken my promise to my mother.", known)


def test_one_who_is_made_by_a_link_is_read_for_their_condition():
    offers = at_a_prompt().send("Poor [[Aunt Lettice]] died eleven years ago.")["offers"]
    assert [(each["name"], each["to"]) for each in offers] == [("Aunt Lettice", "dead")]


def test_one_who_is_named_after_a_prompt_is_meant_by_its_pronouns():
    tom = Entity("1", "Tom", "person", "named", prompt="p")
    entry = SimpleNamespace(about={"prompt": "p"}, prompt="Who?", prose="He lives in Swindon.")
    assert doubts.hint(tom, doubts.answers_since_told(tom, [entry]))


def test_a_change_is_noticed_across_since():
    osla = Entity("1", "Osla", "person", "added")
    assert [each.to for each in told_changes("Osla has since fled the city.", [osla])] == ["away"]


@pytest.mark.parametrize(
    ("kind", "was", "text", "to"),
    [
        ("person", "", "Osla had died in her chair, in the quiet she asked for.", "dead"),
        ("person", "", "Osla left for good. Her boots pace, and I wake them each dusk.", "away"),
        ("person", "", "The lightning killed Osla where she stood.", "dead"),
        ("thing", "", "I pressed the spoon into Mrs Dravec's hand.", "given"),
        ("place", "", "The river carried the mill away, knocker and all.", "gone"),
        ("person", "", "Osla has shut up her house.", "away"),
        ("person", "", "Osla has been transferred to Swindon.", "away"),
        ("thing", "given", "She opens her basket and gives the spoon back to me.", "had"),
    ],
)
def test_a_change_is_neither_missed_nor_mistaken_for_another(kind, was, text, to):
    entity = Entity("1", NAMES[kind], kind, "added", condition=was)
    assert [each.to for each in told_changes(text, [entity])] == [to]


def test_kin_who_have_a_name_are_known_by_their_kinship_too():
    def offers(*texts):
        player = at_a_prompt()
        for text in texts:
            grimoire("write", text)
        return [(x["name"], x["to"]) for x in player.send("My sister died at dawn.")["offers"]]

    assert offers("My sister Ilse keeps bees.") == [("Ilse", "dead")]
    assert offers("My sister Ilse keeps bees.", "So does my sister Wren.") == []


@pytest.mark.parametrize(
    "earlier, expected",
    [
        ("She is a midwife, [[Ilse]], with mud to her knees.", [("Ilse", "dead")]),
        ("I met Ilse, the midwife, and Wren, a midwife.", []),
        ("I met Ilse, the baker.", []),
    ],
)
def test_someone_is_known_by_a_trade_that_nobody_else_has(earlier, expected):
    player = at_a_prompt()
    grimoire("write", earlier)
    offers = player.send("So the midwife is dead.")["offers"]
    assert [(each["name"], each["to"]) for each in offers if each["edit"] != "add"] == expected


def test_what_is_said_of_a_thing_is_not_taken_for_a_person_nearby():
    known = [Entity("1", "Ilka", "person", "added"), Entity("2", "the line", "thing", "added")]
    story = "I snagged the line; I shall never see it again. Ilka would wake at six."
    assert "Ilka" not in [each.entity.name for each in told_changes(story, known)]


def test_a_promise_that_is_settled_does_not_pass_its_fate_to_the_one_that_is_left():
    told = Entity("1", "never to tell the village", "promise", "added", condition="broken")
    other = Entity("2", "to show her the sea", "promise", "added")
    assert told_changes("I broke my promise never to tell the village.", [told, other]) == []


@pytest.mark.parametrize(
    "text",
    ["Pell died, and Osla and I buried her by the wall.", "Osla counts the years she has left."],
)
def test_a_mourner_is_not_buried_and_what_is_left_is_no_leaving(text):
    assert told_changes(text, [Entity("1", "Osla", "person", "added", pronouns="she/her")]) == []


def test_a_group_is_not_meant_by_him():
    ushers = Entity("1", "the ushers", "person", "added")
    assert told_changes("I saw the ushers go by. They hang him at noon.", [ushers]) == []


@pytest.mark.parametrize(
    "text",
    ["Osla and I rowed out, and she drowned.", "Osla and I went to the weir, and they shot her."],
)
def test_one_who_was_with_the_wizard_can_die_later_in_the_sentence(text):
    osla = Entity("1", "Osla", "person", "added", pronouns="she/her")
    assert [each.to for each in told_changes(text, [osla])] == ["dead"]


def test_what_is_destroyed_is_not_then_lost():
    spoon = Entity("1", "the spoon", "thing", "added", condition="destroyed")
    assert told_changes("The spoon is gone.", [spoon]) == []


@pytest.mark.parametrize("text", ["Osla is out of prison.", "Osla, let out that morning, sang."])
def test_a_release_is_noticed(text):
    osla = Entity("1", "Osla", "person", "added", condition="held")
    assert [each.to for each in told_changes(text, [osla])] == ["here"]
