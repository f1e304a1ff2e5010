"""What the ending asks, and tells, of those whom the story has changed."""

from dataclasses import replace

from companion.rules import games
from companion.rules.grimoire.cast.slots import vacated
from companion.rules.grimoire.story import fates
from tests.story.telling import begin, moves, opened, until
from tests.story.watching import condition, dealt
from tests.support import grimoire, pages


def test_the_closing_record_asks_after_a_person_in_doubt_and_tells_the_rest_as_history(journals):
    player = opened()
    player.play("action")
    grimoire("lore", "add", "Wren", "--kind", "person")
    player.send(condition("Wren", "held"), condition("the attic", "barred"))
    player.send("research")
    player.play("action")
    player.send("research")
    player.play("entry")
    player.send("Wren went into Tuesday's batch, with no funeral. The attic is a heap of ash.")
    player.play("action")
    player.send("retire")
    asked = [(each["decision"] or {}).get("prompt", "") for each in player.play()]
    assert any(each.startswith("How do things stand with Wren") for each in asked)
    assert "You were barred from the attic." in pages(journals).partition("How it closed")[2]


def test_the_ending_and_a_scene_know_the_facts(journals):
    player = opened()
    player.play("action")
    player.send(condition("Ilse", "dead"), condition("my father's razor", "given"))
    assert "from before" in player.send({"scene": {"with": "Ilse"}})["events"][0]["text"]
    player.send("retire")
    lines = player.play()
    assert any("looking-back-given" in id for id in dealt(lines))
    assert "Ilse is dead." in pages(journals)


def test_the_record_knows_of_a_death_after_a_parting(journals):
    player = opened()
    line = player.play(lambda line: any(e["type"] == "arc.beat" for e in line["events"]))[-1]
    name = line["decision"]["callbacks"][0]
    player.play("action")
    player.send(condition(name, "away"))
    player.play(lambda line: any(e["type"] == "arc.closed" for e in line["events"]))
    player.play("action")
    player.send(condition(name, "dead"), "retire")
    player.play()
    assert f"{name}: died." in pages(journals)


def test_the_closing_record_tells_that_one_who_left_came_back():
    player = opened()
    player.play(lambda shown: shown["table"]["arcs"] and shown["decision"]["id"] == "action")
    arc = player.last["table"]["arcs"][0]
    player.send({"lore": {"edit": "condition", "name": arc["name"], "to": "away"}})
    player.play(lambda x: not x["table"]["slots"][arc["suit"]] and x["decision"]["id"] == "action")
    player.send("meet")
    player.play("action")
    player.send({"lore": {"edit": "condition", "name": arc["name"], "to": "here"}}, "retire")
    events = [event for line in (player.last, *player.play()) for event in line["events"]]
    record = [event["text"] for event in events if event["type"] == "read.back"]
    assert f"{arc['name']}: went away, and came back." in record


def test_one_who_left_and_came_back_with_no_slot_has_no_farewell_as_one_who_is_gone():
    state, pack = begin()
    state = until(state, pack, lambda each: each.story.arcs and games.pending(each).id == "action")
    arc = state.story.arcs[0]
    closed = replace(arc, beats=2, outcome="went away", cut=True)
    state = state.changed(story=replace(state.story, arcs=(closed,)), turn=state.turn + 2)
    state = fates.with_condition(vacated(state, arc.suit), state.entities[arc.person], "away")

    def farewells(state):
        dealt = moves(games.apply(state, "retire", pack)[0], pack)
        return [each.title for each, _, _ in dealt if each.title.startswith("Farewell")]

    assert farewells(state)
    assert not farewells(fates.with_condition(state, state.entities[arc.person], ""))


def test_the_ending_asks_after_all_who_are_held_and_nobody_went_who_was_never_here(journals):
    player = opened()
    player.play("action")
    for name, stands in (("Wren", "held"), ("Tibbie", "away")):
        player.send({"lore": {"edit": "add", "name": name, "to": "person", "condition": stands}})
    asked = [
        (x["decision"] or {}).get("prompt", "") for x in (player.send("retire"), *player.play())
    ]
    assert "How do things stand with Wren now?" in asked
    record = pages(journals).partition("How it closed")[2]
    assert "Wren was held captive." in record and "Tibbie" not in record
