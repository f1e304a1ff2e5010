"""The game notices a change or a name in the player's writing, and asks."""

import random
import tomllib
from types import SimpleNamespace

import pytest

from benchmarks.noticing import CASES, offered
from companion.app.lore import doubts
from companion.app.lore.change_phrases import cues, phrases
from companion.app.lore.lore_suggestions import proper_names, sworn
from companion.app.lore.new_names import new_names, pronouns_of, with_kinship
from companion.app.lore.told_changes import told_changes
from companion.base import paths
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.story.partings import CAPTIVITY
from tests.story.telling import opened
from tests.story.watching import lore, until_turn
from tests.support import Player, grimoire, usual_answer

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


def at_a_prompt():
    player = opened()
    player.play("entry")
    return player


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


@pytest.mark.parametrize(
    ("first", "second", "name", "pronouns"),
    [
        ("Mother would not eat.", "I sat with Mother all day.", "Mother", "she/her"),
        ("I met Hanno, and he lied.", "Then Hanno came. He was sorry.", "Hanno", "he/him"),
    ],
)
def test_a_name_that_recurs_is_offered_with_its_pronouns(first, second, name, pronouns):
    player = opened()
    grimoire("settings", "muse", "off")
    player.play("action")
    grimoire("write", first)
    assert player.send()["offers"] == []
    grimoire("write", second)
    (offer,) = player.send()["offers"]
    assert (offer["name"], offer["to"], offer["pronouns"]) == (name, "person", pronouns)
    player.send({"lore": offer})
    assert lore()[name]["pronouns"] == pronouns


def test_plain_play_makes_the_same_offer():
    at_a_prompt().send("Ilse died in the night.")
    said = grimoire("play", "--plain", input="/remember\n").out
    assert "“Ilse died in the night.” Has Ilse died?" in said and "Ilse is dead." in said


def callbacks_after(text, *next_turn):
    player = at_a_prompt()
    player.send(text)
    player.play("action")
    player.send(*next_turn)
    lines = player.play(until_turn(20), lambda line: line["decision"].get("default") or "So.")
    decisions = (line["decision"] for line in lines if line["decision"])  # a lucky game is over
    return {name for decision in decisions for name in decision.get("callbacks", ())}


def test_one_whose_fate_is_only_hinted_at_is_not_brought_back_as_if_nothing_had_happened():
    assert "the attic" in callbacks_after("I went to see the roof of the attic.")
    assert "the attic" not in callbacks_after("I went to see the ruins of the attic.")
    assert lore()["the attic"]["condition"] == "open"


@pytest.mark.parametrize(
    ("said", "hints"), [("You moved the urn, Cuthbert.", False), ("Cuthbert has moved.", True)]
)
def test_to_move_a_thing_is_no_hint_of_leaving(said, hints):
    cuthbert = Entity("1", "Cuthbert Nayar", "person", "cast")
    assert bool(doubts.hint(cuthbert, [doubts.Answer("", said)])) == hints


def test_a_hint_is_settled_by_the_players_word():
    still_open = {"lore": {"edit": "condition", "name": "the attic", "to": "open"}}
    assert "the attic" in callbacks_after("I went to see the ruins of the attic.", still_open)


def test_a_friend_whose_fate_is_hinted_at_is_asked_about_before_a_meeting():
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"].values()
    hints = [f"{each['name']} went up to the gallows field." for each in slots]
    grimoire("write", " ".join(hints))
    decision = player.send("consort")["decision"]
    assert decision["id"] == "lore.condition" and any(x in decision["prompt"] for x in hints)
    shown = player.send("dead")
    assert "parting" in next(e["prompt"] for e in shown["events"] if e["type"] == "dealt")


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


def test_another_persons_fate_puts_nobody_else_in_doubt():
    temmu = Entity("1", "Temmu", "person", "cast", pronouns="they/them")
    story = "Temmu was right. Zael drowned there with the chisel in their hand."
    assert doubts.hint(temmu, [doubts.Answer("", story)]) == ""
    zael = Entity("2", "Zael", "person", "cast", pronouns="they/them")
    assert [(each.entity, each.to) for each in told_changes(story, [temmu, zael])] == [
        (zael, "dead")
    ]


def test_a_pronoun_for_whoever_is_speaking_is_not_taken_for_the_name():
    story = "The other says that they arrested Edda Quill, and would he like the mustard."
    assert pronouns_of("Edda Quill", [story]) == ""


def test_a_promise_of_what_another_will_see_is_offered():
    (found,) = new_names("I promised him that he would hear the bell again.", (), {})
    assert (found.name, found.kind) == ("that he would hear the bell again", "promise")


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


def test_kin_who_are_given_a_name_are_offered_at_once():
    player = opened()
    grimoire("write", "I walked my daughter Liesl to school.")
    (offer,) = player.send()["offers"]
    assert (offer["name"], offer["pronouns"]) == ("Liesl", "she/her")


def test_a_promise_to_someone_else_is_not_the_one_that_is_known():
    known = [Entity("1", "to do it for Liese", "promise", "added")]
    assert told_changes("I have broken my promise.", known)
    assert not told_changes("I have broken my promise to my mother.", known)


def test_a_name_ends_at_its_possessive_and_kin_give_their_pronouns():
    assert proper_names("We went in Mr Lumb's Austin.") == ["Mr Lumb"]
    assert proper_names("Meanwhile Edwin Finch was out.") == ["Edwin Finch"]
    assert new_names("We rowed to Saint Osyth's Chapel.", (), {}) == []
    assert pronouns_of("Inga", ["Our mother Inga finished it after he sailed."]) == "she/her"
    assert pronouns_of("Eric", ["It is for her son Eric, where she can read it."]) == "he/him"


@pytest.mark.parametrize(
    ("prose", "kinds"),
    [
        ("He came with his dog Corporal. Corporal waited.", []),
        ("I have a goat called Biddy. Biddy laughed at me.", []),
        ("I walked with Tansy, my mare. Tansy limped.", []),
        ("I gave my dog Osla's dinner, and then I told Osla.", ["person"]),
    ],
)
def test_an_animal_is_not_offered_as_a_person(prose, kinds):
    assert [each.kind for each in new_names(prose, [], {})] == kinds


def with_a_new_person(text):
    player = opened()
    player.play("action")
    grimoire("write", text)
    return player


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("I thought of my sister Lettice, who died forty years ago.", "dead"),
        ("It was knitted for my son Lettice, who is aboard.", "away"),
        ("I had tea with my sister Lettice.", None),
    ],
)
def test_a_new_person_is_offered_as_they_stand_and_one_undo_takes_it_back(text, condition):
    player = with_a_new_person(text)
    (offer,) = player.send()["offers"]
    assert offer.get("condition") == condition
    assert player.send({"lore": offer})["offers"] == []
    assert lore()["Lettice"]["condition"] == (condition or "here")
    player.send({"undo": True})
    assert "Lettice" not in lore()


def test_a_condition_that_does_not_fit_adds_nothing():
    change = {"edit": "add", "name": "Pell", "to": "person", "condition": "barred"}
    assert "cannot be “barred”" in opened().send({"lore": change})["error"]
    assert "Pell" not in lore()


def test_plain_play_asks_how_a_new_person_stands():
    with_a_new_person("I had a letter from my sister Lettice.")
    said = grimoire("play", "--plain", input="/remember\ngaol\nheld\n").out
    assert "Type here, away, held" in said and lore()["Lettice"]["condition"] == "held"


def test_one_who_is_made_by_a_link_is_read_for_their_condition():
    offers = at_a_prompt().send("Poor [[Aunt Lettice]] died eleven years ago.")["offers"]
    assert [(each["name"], each["to"]) for each in offers] == [("Aunt Lettice", "dead")]


def test_one_who_is_named_after_a_prompt_is_meant_by_its_pronouns():
    tom = Entity("1", "Tom", "person", "named", prompt="p")
    entry = SimpleNamespace(about={"prompt": "p"}, prompt="Who?", prose="He lives in Swindon.")
    assert doubts.hint(tom, doubts.answers_since_told(tom, [entry]))


@pytest.mark.parametrize("seed", range(5))
def test_doubts_follow_entries_that_are_added_edited_and_undone(seed):
    tom, chance = Entity("1", "Tom", "person", "named"), random.Random(seed)
    stories = (
        "Tom went over the wall.",
        "Tom pours the tea.",
        "My brother Tom hums.",
        "We buried my brother.",
        "It rained.",
    )
    entries, kept, verdicts = [], doubts.Doubts(), set()
    for _ in range(60):
        entry = SimpleNamespace(about={"turn": 1}, prompt="", prose=chance.choice(stories))
        at = chance.randrange(len(entries) + 1)
        edited = [*entries[:at], entry, *entries[at + 1 :]]
        entries = chance.choice([[*entries, entry], [*entries, entry], edited, entries[:-1]])
        unsaved = doubts.Answer("", chance.choice(("", "", *stories)))
        kept.update(entries, unsaved)
        (known,) = with_kinship([tom], entries)
        expected = bool(doubts.hint(known, [unsaved, *doubts.answers_since_told(known, entries)]))
        assert (tom in kept) == expected
        verdicts.add(expected)
    assert verdicts == {True, False}


def test_a_no_lasts_for_that_name_and_no_copy_of_the_name_is_kept():
    player = with_a_new_person("I had tea with my sister Lettice.")
    grimoire("play", "--plain", input="/remember\nno\n")
    assert "Lettice" not in lore() and player.send()["offers"] == []
    grimoire("write", "I rowed out with my sister Lettice and my brother Wilf.")
    assert [each["name"] for each in player.send()["offers"]] == ["Wilf"]
    (kept,) = paths.data_dir().glob("drafts/*/declined")
    assert "lettice" not in kept.read_text(encoding="utf-8").lower()


@pytest.mark.parametrize(
    ("prose", "people"),
    [
        ("It said LITTLE SNORING 2, and two miles later there was Little Snoring.", []),
        ("I said that Snoring has one n in the middle.", []),
        ("I am Wizard to this Procession, who made the dead knock.", []),
        ("Monday. Subject rose at six. Tuesday. Subject has no interest in the coffin.", []),
        ("Then Little Tom said that it was late.", ["Little Tom"]),
        ("It was from Great Aunt Maud.", ["Great Aunt Maud"]),
        ("At noon I met Fleming.", ["Fleming"]),
    ],
)
def test_a_village_or_a_common_noun_is_not_offered_as_a_person(prose, people):
    assert [each.name for each in new_names(prose, [], {}) if each.kind == "person"] == people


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


def test_a_feast_is_no_person_and_an_oath_is_not_named_for_its_hearer():
    assert new_names("I swear to you, by the light. He may walk it until Lady Day.", [], {}) == []


def test_what_is_said_of_a_thing_is_not_taken_for_a_person_nearby():
    known = [Entity("1", "Ilka", "person", "added"), Entity("2", "the line", "thing", "added")]
    story = "I snagged the line; I shall never see it again. Ilka would wake at six."
    assert "Ilka" not in [each.entity.name for each in told_changes(story, known)]


@pytest.mark.parametrize(
    ("prose", "kind"),
    [
        ("Her name is [[Osla Mouat]], and she stood in my doorway.", "person"),
        ("The passenger was Magnus's widow, [[Kirsty Rendall]], going out.", "person"),
        ("They have called her [[Little Davina]].", "person"),
        ("Farmer [[Ned Garlick]] begins with four pages.", "person"),
        ("The woman who calls is [[Odile Marsh]], a laundress.", "person"),
        ("I showed the farmer [[Gallows Down]].", "other"),
    ],
)
def test_a_link_that_is_introduced_as_someone_is_a_person(prose, kind):
    (lore,) = Player.begin("--location", "farness").send(prose)["table"]["lore"]
    assert lore["kind"] == kind


@pytest.mark.parametrize(
    ("prose", "promises"),
    [
        ("I promised her on the slip that I would send the account.", ["send the account"]),
        (
            "I have since promised Pell that she shall be buried dry.",
            ["that she shall be buried dry"],
        ),
        ("I promised nothing and said that I would think it over.", []),
    ],
)
def test_a_promise_is_found_across_a_few_words(prose, promises):
    assert sworn(prose) == promises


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


def test_the_last_beat_of_one_who_may_be_back_waits_until_the_player_has_said():
    player = opened()
    name = player.play("action")[-1]["table"]["slots"]["H"]["name"]
    player.send({"lore": {"edit": "condition", "name": name, "to": "held"}})

    def answer(shown):
        if shown["decision"]["id"] == "entry" and shown["table"]["turn"] > CAPTIVITY:
            return f"I unlocked the cell, and set {name} free."
        return usual_answer(shown)

    lines = player.play(
        lambda shown: shown["table"]["turn"] > CAPTIVITY + 4,
        lambda shown: "here" if shown["decision"]["id"] == "lore.condition" else answer(shown),
    )
    dealt = [e["prompt"] for line in lines for e in line["events"] if e["type"] == "dealt"]
    assert not [id for id in dealt if "parting" in id and "held" in id]
    assert lines[-1]["table"]["slots"]["H"]["condition"] == "here"


def test_a_group_is_not_meant_by_him():
    ushers = Entity("1", "the ushers", "person", "added")
    assert told_changes("I saw the ushers go by. They hang him at noon.", [ushers]) == []


def test_a_fate_that_is_told_before_the_name_puts_it_in_doubt():
    anton = Entity("1", "Anton Brill", "person", "link")
    answer = doubts.Answer("", "They hang him at noon. His name was Anton Brill.")
    assert doubts.hint(anton, [answer]) == "They hang him at noon."
