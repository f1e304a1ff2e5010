"""A person is one entity, in a slot, an arc and the lore; and a goal is known by its id."""

import pytest

from companion import GamePlan, Library, LoreChange, Refusal
from companion.app.play.new_game import store
from companion.app.privacy.lore_names import LoreNames
from companion.journal.folder import Folder
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.slots import vacated
from companion.rules.grimoire.entity import Entity


def play(session, until):
    while not until(session):
        decision = session.decision
        usual = "" if decision.id == "lore.name" else decision.default or ""
        session.answer("Words." if decision.prose else usual)
    return session


def at_the_action(session):
    return session.decision.id == "action"


@pytest.fixture
def session():
    """A located game at its first action, with Hearts empty and Hob Tarry in the lore."""
    library = Library()
    first = play(library.new_game(GamePlan(1, location="farness")).begin(), at_the_action)
    state = vacated(first.state, "H")
    session = store(Folder(library.path), library.settings, "a game", state, [])
    session.write("I met [[Hob Tarry]] at the ferry.")
    session.change_lore(LoreChange("kind", "Hob Tarry", "person"))
    return session


def befriend(session, name="Hob Tarry"):
    session.answer("meet")
    session.answer("H")
    for answer in (name, "he/him", "We shared an oar."):
        session.answer(answer)


def test_one_who_takes_a_slot_is_renamed_there_and_in_the_lore_at_once(session):
    befriend(session)
    session.change_lore(LoreChange("rename", "Hob Tarry", "Old Hob"))
    assert session.table.slots["H"].name == "Old Hob"
    session.amend("hearts.name", "Hobb")
    (hob,) = (each for each in session.table.lore if each.kind == "person")
    assert (hob.name, hob.pronouns, hob.id) == ("Hobb", "he/him", session.table.slots["H"].id)
    book = session.export("md").path.read_text(encoding="utf-8")
    assert "I met [[Hob Tarry]] at the ferry." in book and "into the story: Hobb." in book


def test_a_name_that_is_typed_for_a_slot_finds_the_one_who_has_it(session):
    session.answer("meet")
    for answer in ("H", "new", "Hob Tarry", "he/him", "We shared an oar."):
        session.answer(answer)
    assert [each.name for each in session.state.entities.values()].count("Hob Tarry") == 1


def test_a_slot_follows_a_join_and_two_of_the_cast_cannot_be_joined(session):
    befriend(session)
    session.change_lore(LoreChange("add", "the ferryman"))
    session.change_lore(LoreChange("join", "Hob Tarry", "the ferryman"))
    friend = session.table.slots["H"]
    assert (friend.name, friend.pronouns) == ("the ferryman", "he/him")
    other = session.table.slots["D"].name
    session.change_lore(LoreChange("add", other, "person"))
    with pytest.raises(Refusal, match="each hold a slot"):
        session.change_lore(LoreChange("join", other, "the ferryman"))


def test_a_name_that_came_from_an_entry_is_hidden_in_its_slot_even_after_a_renaming(session):
    befriend(session)
    session.change_lore(LoreChange("rename", "Hob Tarry", "Grey Tarry"))
    written = next(entry for entry in session.entries() if "ferry" in entry.prose)
    session.write("%%I met Hob Tarry at the ferry.%%", written)
    assert session.table.slots["H"].name == "Someone"
    book = session.export("md").path.read_text(encoding="utf-8")
    assert "Tarry" not in book and "Hob" not in book


def test_an_arc_goes_by_the_name_that_its_person_has_now(session):
    (arc, *_) = play(session, lambda s: s.table.arcs and at_the_action(s)).table.arcs
    suit = {"H": "hearts", "D": "diamonds", "C": "clubs", "S": "spades"}[arc.suit]
    session.amend(f"{suit}.name", "Zed")
    assert (session.table.arcs[0].name, session.table.arcs[0].beats) == ("Zed", arc.beats)


def test_a_goal_keeps_its_id_when_it_is_touched_and_not_when_it_is_replaced(session):
    goal, id = session.table.wizard.goal, session.state.story.goal
    assert id
    session.amend("goal", goal.replace("e", "é", 1) + ".")
    assert session.state.story.goal == id
    session.amend("goal", "to keep bees")
    assert session.state.story.goal == ""
    other = next(each for each in session.pack.storybook.goals if each.id != id)
    session.amend("goal", other.text)
    assert session.state.story.goal == other.id


def test_two_of_the_cast_with_one_name_are_both_in_the_vault(session):
    session.amend("clubs.name", "Zed")
    with pytest.raises(Refusal, match="Another of your cast is called Zed"):
        session.amend("spades.name", "Zed")
    foe = session.state.entities[session.state.slots["S"].id]
    session.state = entities.changed(
        session.state, foe, name="Zed"
    )  # as an earlier release allowed
    for suit, fragment in (("clubs", "We fought."), ("spades", "We fell out.")):
        session.amend(f"{suit}.fragment", fragment)
    (note,) = session.export("vault").path.rglob("Zed.md")
    assert all(each in note.read_text("utf-8") for each in ("We fought.", "We fell out."))


def hide_the_ferry(session):
    written = next(entry for entry in session.entries() if "ferry" in entry.prose)
    session.write("%%I met Hob Tarry at the ferry.%%", written)


@pytest.mark.parametrize("edit", ["join", "rename"])
def test_a_stranger_who_is_edited_while_being_named_stays_so_and_can_be_hidden(session, edit):
    if edit == "join":
        session.change_lore(LoreChange("add", "the Netmender", "person"))
    for answer in ("meet", "H", "Hob Tarry"):
        session.answer(answer)
    (told,) = session.change_lore(LoreChange(edit, "Hob Tarry", "the Netmender"))
    assert told.text.startswith("Hob Tarry is ") and told.text.endswith(" the Netmender.")
    session.answer("he/him")
    session.answer("We shared an oar.")
    hide_the_ferry(session)
    assert session.table.slots["H"].name == "the Netmender"
    assert "Tarry" not in session.export("md").path.read_text(encoding="utf-8")


@pytest.mark.parametrize("fate", ["hidden", "renamed"])
def test_a_new_person_may_have_a_name_that_was_anothers(session, fate):
    if fate == "hidden":
        hide_the_ferry(session)
    else:
        session.change_lore(LoreChange("rename", "Hob Tarry", "Old Hob"))
    (hob,) = (each for each in session.state.lore if each.kind == "person")
    session.answer("meet")
    session.answer("H")
    if session.decision.id == "slot.who":
        session.answer("new")
    for answer in ("Hob Tarry", "she/her", "We shared an oar."):
        session.answer(answer)
    assert session.table.slots["H"].name == "Hob Tarry"
    assert session.state.entities[hob.id] == hob


def test_a_link_that_was_pinned_in_the_last_release_goes_with_its_sentence(monkeypatch):
    session = play(Library().new_game(GamePlan(1, location="farness")).begin(), at_the_action)
    session.write("[[Orrable]] said hello. It rained.")
    with monkeypatch.context() as release:  # which kept no record of where a name came from
        release.setattr(LoreNames, "taken", lambda names, lore: None)
        release.setattr("companion.app.session.lore_sources.recorded", lambda state, _: state)
        session.change_lore(LoreChange("pin", "Orrable"))
    assert [each.taken for each in session.state.lore if each.pinned] == [None]
    page = session.page_file()
    page.write_text(page.read_text("utf-8").replace("[[Orrable]] said hello. ", ""), "utf-8")
    assert "Orrable" not in [card.name for card in Library().open().lore()]


@pytest.mark.parametrize(
    ("name", "kind", "said"),
    [
        ("tin whistle", "thing", "the tin whistle"),
        ("Drowned Lamp", "thing", "the Drowned Lamp"),
        ("Excalibur", "thing", "Excalibur"),
        ("Father's hat", "thing", "Father's hat"),
        ("three feathers", "thing", "three feathers"),
        ("Gull Island", "place", "Gull Island"),
    ],
)
def test_a_thing_that_was_named_with_no_article_is_given_one(name, kind, said):
    assert Entity("1", name, kind, "link").addressed == said


def test_a_plural_thing_is_plural_with_capitals_too():
    assert Entity("1", "the Homing Clogs", "thing", "link").is_plural
