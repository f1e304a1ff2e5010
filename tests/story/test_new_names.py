"""The game notices a new person, place or promise, and offers to remember it."""

import pytest

from companion.app.lore.lore_suggestions import proper_names, sworn
from companion.app.lore.new_names import new_names, pronouns_of
from companion.base import paths
from tests.story.telling import opened
from tests.story.watching import lore
from tests.support import Player, grimoire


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


def test_a_promise_of_what_another_will_see_is_offered():
    (found,) = new_names("I promised him that he would hear the bell again.", (), {})
    assert (found.name, found.kind) == ("that he would hear the bell again", "promise")


def test_kin_who_are_given_a_name_are_offered_at_once():
    player = opened()
    grimoire("write", "I walked my daughter Liesl to school.")
    (offer,) = player.send()["offers"]
    assert (offer["name"], offer["pronouns"]) == ("Liesl", "she/her")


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


def test_a_feast_is_no_person_and_an_oath_is_not_named_for_its_hearer():
    assert new_names("I swear to you, by the light. He may walk it until Lady Day.", [], {}) == []


@pytest.mark.parametrize(
    ("prose", "kind"),
    [
        ("Her name is [[Osla Mouat]], and she stood in my doorway.", "person"),
        ("The passenger was Magnus's widow, [[Kirsty Rendall]], going out.", "person"),
        ("They have called her [[Little Davina]].", "person"),
        ("Farmer [[Ned Garlick]] begins with four pages.", "person"),
        ("The woman who calls is [[Odile Marsh]], a laundress.", "person"),
        ("Madam, your son [[Ferrant]] is late.", "person"),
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


def test_the_capitals_of_an_inscription_are_no_name():
    assert new_names("The stone says MIND the SHOE, and I kept the SHOE.", [], {}) == []


def test_a_title_after_a_word_for_kin_is_no_name():
    player = opened()
    player.play("entry")
    player.send("Put down my mother, Mrs Oddie. She never learned to swim.")
    assert "Mrs" not in [each["name"] for each in player.play("action")[-1]["offers"]]


def test_a_promise_that_names_someone_is_offered_and_is_kept_to_the_one_it_was_made_to():
    player = opened()
    grimoire("lore", "add", "Wren", "--kind", "person")
    player.play("entry")
    player.send("I promised Ilse that I would bring Wren home. I swore to Wren that I would sing.")
    player.play("action")
    grimoire("write", "I promised Wren that I would mend the roof.")
    for _ in range(3):
        promises = [each for each in player.send()["offers"] if each["to"] == "promise"]
        player.send(*({"lore": each} for each in promises))
    owed = {each["name"]: each["whom"] for each in player.send()["table"]["lore"]}
    assert owed["mend the roof"] == "Wren"
    grimoire("write", "I promised Ilse that I would bring Wren to her.")
    player.send(*({"lore": each} for each in player.send()["offers"]))
    grimoire("write", "So I have kept my promise to Ilse.")
    kept = [each["name"] for each in player.send()["offers"] if each["to"] == "kept"]
    assert len(kept) == 1 and kept[0].startswith("bring Wren")
    assert "Your promise to Ilse is kept" in grimoire("lore", "condition", kept[0], "kept").out


@pytest.mark.parametrize(
    "story", ["Slightly smoked.", "Please feed the cat.", "It says: Dear Mother, do come."]
)
def test_a_word_that_only_opens_a_sentence_is_no_name(story):
    assert proper_names(story) == []


@pytest.mark.parametrize(
    ("prose", "pronouns"),
    [
        ("She is in the churchyard, and she never learned to swim.", "she/her"),
        ("She has a boy, and she cannot make the child grow.", ""),
        ("She sent him to the churchyard, and she stayed behind.", ""),
    ],
)
def test_one_who_is_named_after_an_entry_has_the_only_pronouns_in_it(prose, pronouns):
    player = Player.begin("--location", "athanasia")
    table = player.send("A loft.", "the loft", prose, "Adaeze Okafor")["table"]
    assert [x["pronouns"] for x in table["lore"] if x["kind"] == "person"] == [pronouns]
