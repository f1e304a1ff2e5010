"""What a prompt or an ending takes for granted is so, even where no role says it."""

import pytest

from tests.story.telling import location, opened
from tests.story.watching import condition, dealt
from tests.support import Player, grimoire


def adding(name, kind, **more):
    return {"lore": {"edit": "add", "name": name, "to": kind, **more}}


def researching(text, *replies, written=""):
    """A player at the first prompt of a Research, where the location's only one has this text."""
    where = location(research=f'id = "ours"\ntext = "{text}"')
    player = Player.begin("--location", where)
    player.send("Here.", "the attic")
    player.play("action")
    player.send(*replies)
    if written:
        grimoire("write", written)
    player.send("research")
    player.play("entry")
    return player


def is_asked(text, *replies, written=""):
    return text in researching(text, *replies, written=written).last["decision"]["prompt"]


@pytest.mark.parametrize(
    ("text", "name", "kind", "fate"),
    [
        ("Mrs Oddie calls.", "Mrs Oddie", "person", "dead"),
        ("Mr Lumb calls.", "Lumb", "person", "away"),
        ("Mrs Mossop calls.", "Ada Mossop", "person", "held"),
        ("The Institute is lit up.", "the Institute", "place", "gone"),
    ],
)
def test_a_name_in_a_prompts_text_is_the_lore_of_that_name(text, name, kind, fate):
    player = researching(text, adding(name, kind))
    assert text in player.last["decision"]["prompt"]
    assert name in player.last["decision"]["callbacks"]
    assert text not in player.send(condition(name, fate))["decision"]["prompt"]


def test_one_who_is_not_lore_rests_too_if_the_writing_tells_of_their_going():
    assert is_asked("Mr Lumb calls.", written="Mr Lumb had two slices.")
    assert not is_asked("Mr Lumb calls.", written="Mr Lumb has been sent to Swindon for good.")


def test_a_name_that_is_also_a_word_keeps_no_prompt_away():
    assert is_asked("Will you go?", adding("Will", "person", condition="dead"))


def test_a_wizard_whose_home_is_gone_has_no_porch():
    assert is_asked("A parcel is in your porch.")
    assert not is_asked("A parcel is in your porch.", condition("the attic", "gone"))


def test_the_ending_asks_after_a_treasure_that_the_writing_has_put_in_doubt():
    player = opened()
    player.play("action")
    grimoire("write", "I left my father's razor with the barber.")
    player.send("retire")
    decision = player.play("lore.condition")[-1]["decision"]
    assert "your father's razor" in decision["prompt"] and "barber" in decision["prompt"]
    lines = [player.send("given"), *player.play()]
    assert any("looking-back-given" in id for id in dealt(lines))


def test_the_ending_asks_after_a_friend_who_is_in_doubt_and_after_no_other(journals):
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"].values()
    name = next(each["name"] for each in slots if each)
    grimoire("write", f"I have ordered a headstone for {name}.")
    player.send("retire")
    assert name in player.play("lore.condition")[-1]["decision"]["prompt"]
    lines = [player.send("dead"), *player.play()]
    assert not any(
        line["decision"] and line["decision"]["id"] == "lore.condition" for line in lines
    )
    assert f"{name} is dead." in "".join(each.read_text("utf-8") for each in journals.glob("*.md"))


def test_the_ending_asks_whether_the_one_it_was_for_has_come_home(journals):
    player = opened()
    player.play("action")
    player.send(condition("Ilse", "away"), "retire")
    assert "Ilse" in player.play("lore.condition")[-1]["decision"]["prompt"]
    player.send("here")
    player.play()
    assert "went away" not in "".join(each.read_text("utf-8") for each in journals.glob("*.md"))


def test_the_default_is_not_taken_from_a_first_entry_that_the_player_has_since_overruled():
    player = Player.begin("--location", "athanasia")
    player.send("Here.", "the attic", "Ilse has been arrested.", "Ilse", "held")
    player.play("action")
    player.send("research")
    player.play("action")
    player.send(condition("Ilse", "away"), "retire")
    assert player.play("lore.condition")[-1]["decision"]["default"] == "away"
