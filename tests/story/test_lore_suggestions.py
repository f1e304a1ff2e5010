"""The names that are suggested and offered for lore, and their kinds."""

import pytest

from companion import Library
from companion.app.lore.lore_suggestions import suggest
from companion.app.lore.new_names import NewName, new_names
from companion.app.story import worlds
from companion.app.story.noticing import offers
from companion.app.story.world_maker import WorldMaker
from tests.story.telling import opened
from tests.story.watching import lore
from tests.support import Player, grimoire, usual_answer


def test_a_name_is_suggested_from_the_entry_and_comes_with_its_sentence():
    player = Player.begin("--location", "athanasia")
    decision = player.send("It is cold. I sleep in a dry attic over the dyer.")["decision"]
    assert (decision["id"], decision["kind"], decision["default"]) == (
        "lore.name",
        "text",
        "the dry attic",
    )
    (place,) = player.send(decision["default"])["table"]["lore"]
    assert (place["name"], place["kind"], place["part"]) == ("the dry attic", "place", "home")
    assert lore()["the dry attic"]["sentence"] == "I sleep in a dry attic over the dyer."
    assert len(player.send("For nobody.", "")["table"]["lore"]) == 1


@pytest.mark.parametrize(
    ("kind", "prose", "name"),
    [
        ("person", "They came for Ilse Varga in March. Ilse had done nothing.", "Ilse Varga"),
        ("person", "Pell said so. It was my sister who paid.", "my sister"),
        ("person", "I asked [[Old Tam|him]] twice.", "Old Tam"),
        ("place", "She put them down, in a pile, with the water climbing round the brim.", ""),
        ("promise", "I swore never to sing again.", "never to sing again"),
        ("promise", "She begged me not to tell him.", "not to tell him"),
        ("promise", "She could not ask to my face.", ""),
        ("place", "We meet at the Eel Steps, at night.", "the Eel Steps"),
        ("thing", "It is my father's razor, with the split handle.", "my father's razor"),
        ("thing", "That morning I bought a brass key from a man.", "the brass key"),
        ("promise", "I swore to bring her son home, and I will.", "to bring her son home"),
        ("thing", "A box of lighthouse matches, with four left.", "the box of lighthouse matches"),
        ("thing", "The ticket. On the back is the word later.", "the ticket"),
        ("person", "Dear Ishbel, all is well.", "Ishbel"),
        ("person", "It was Amber who rowed.", "Amber"),
        ("thing", "Nothing much. %%A brass key.%%", ""),
    ],
)
def test_suggestions(kind, prose, name):
    assert suggest(prose, kind, ["Pell"]) == name


@pytest.mark.parametrize(
    ("sentence", "name", "kind"),
    [
        ("I sleep in {}.", "the Oil Store", "place"),
        ("I was born in {}.", "Marlby", "place"),
        ("It was in {}'s hand.", "Idris", "person"),
        ("{} laughed.", "Dot", "person"),
        ("I confided in {}.", "Marta", "person"),
        ("I ran into {} at the well.", "Marta", "person"),
        ("I met {}.", "April", "person"),
        ("It was in {}.", "April", "other"),
        ("I live in {}.", "the Settlement", "place"),
        ("I wrote to {}.", "my sister", "person"),
        ("I carried {} home.", "the theorbo", "thing"),
        ("It is in {}.", "the kettle", "thing"),
        ("She hides ashes in {}.", "the Blue Teapot", "thing"),
        ("We drank at {}.", "the Blue Teapot", "place"),
        ("Do not come at {}.", "Yule", "other"),
        ("It came with {}.", "Compliments", "other"),
        ("I had a first in {}.", "Hydromancy", "other"),
    ],
)
def test_a_link_and_a_bare_name_are_given_the_same_kind(sentence, name, kind):
    opened()
    grimoire("write", sentence.format(f"[[{name}]]"))
    assert lore()[name]["kind"] == kind
    offered = new_names(sentence.format(name), [], {})
    assert offered == [NewName(name, kind)] * (kind != "other" and not name.islower())


def test_a_name_from_any_entry_of_the_last_turn_is_offered():
    opened()
    session, texts = Library().open(), ["I met Mrs Tuckwell.", "It rained."]

    def take_a_turn(action):
        session.answer(action)
        while (decision := session.decision).id != "action":
            usual = "" if decision.id == "lore.name" else decision.default
            session.answer((texts.pop(0) if texts else "So.") if decision.prose else usual)

    take_a_turn("quest")
    assert not texts and [each.question for each in offers(session)] == [
        "Remember Mrs Tuckwell as a person?"
    ]
    take_a_turn("perform")
    assert offers(session) == []


def test_a_part_of_the_name_of_a_worlds_custom_is_not_suggested_for_a_person():
    made = worlds.keep(WorldMaker(1, {"custom": "the Changing of Shoulders"}))
    player = Player.begin("--location", made.id)
    prose = "My grandmother. At the Changing of Shoulders, while it hung there, I saw her weep."
    decision = player.send("It is cold.", "", prose)["decision"]
    assert (decision["id"], decision["default"]) == ("lore.name", "my grandmother")


def test_a_stranger_is_offered_the_name_and_pronouns_that_the_entry_gave():
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"].values()
    player.send({"lore": {"edit": "condition", "name": next(iter(slots))["name"], "to": "dead"}})

    def answer(shown):
        if shown["decision"]["id"] == "entry":
            return "Her name is Rika Soll, and she will not sit down."
        return "" if shown["decision"]["id"] == "lore.name" else usual_answer(shown)

    assert player.play("slot.name", answer)[-1]["decision"]["default"] == "Rika Soll"
    assert player.send("Rika Soll")["decision"]["default"] == "she/her"


def promise_offered_after(text):
    player = opened()
    player.play("action")
    player.send("research")
    player.play("entry")
    player.send(text)
    (offer,) = (x for x in player.play("action")[-1]["offers"] if x["to"] == "promise")
    return offer


def test_a_promise_that_is_kept_before_it_is_offered_is_offered_as_kept():
    offer = promise_offered_after(
        "I promised Ilse to bring him home. He came, so that is my promise to Ilse kept."
    )
    assert offer["condition"] == "kept"


def test_a_new_promise_is_not_broken_with_one_that_was_made_to_another():
    offer = promise_offered_after(
        "I swore to her that spring would be easier, and then I broke my promise to Bo."
    )
    assert "condition" not in offer


def test_a_person_in_brackets_is_not_suggested_for_a_thing():
    prose = "It glows at [[Miss Tibb]]'s, so I keep [[the trophy]] under a cloth."
    assert suggest(prose, "thing", []) == "the trophy"
    assert suggest(prose, "person", []) == "Miss Tibb"


def test_a_linked_child_is_not_suggested_as_a_thing():
    prose = "It is a tin whistle with a dent. The child is [[Peedie Ann]]."
    assert suggest(prose, "thing", []) == "the tin whistle"
    assert suggest(prose, "person", []) == "Peedie Ann"


def test_a_linked_landlord_is_no_home_and_a_thing_may_have_a_proper_name():
    assert (
        suggest("I live over the shop of [[Old Pell]], who sells oars.", "place", []) != "Old Pell"
    )
    assert (
        suggest("I need the Green Ledger, which a clerk keeps.", "thing", []) == "the Green Ledger"
    )


def test_what_the_player_calls_a_thing_is_suggested_for_it():
    prose = "It is the undertaker's top hat. I shall call it the Long Goodbye."
    assert suggest(prose, "thing", []) == "the Long Goodbye"


def test_a_linked_name_is_not_suggested_as_what_was_promised():
    assert suggest("I promised [[Magnus Flett]] to mind his boat.", "promise", []) != "Magnus Flett"
