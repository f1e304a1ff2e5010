"""What has become of people and things, and that the prompts keep to it."""

import random

import pytest

from companion.rules import games
from companion.rules.grimoire import game as rules
from companion.rules.grimoire.cast import entities, meetings_and_partings
from companion.rules.grimoire.conditions import CONDITIONS
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import arcs, fates
from companion.rules.grimoire.story.lore_edits import LoreChange
from companion.rules.grimoire.story.roles import Casting
from tests.story.telling import BUNDLED, MANIFEST, begin, location, moves, naming, opened, until
from tests.story.watching import condition, dealt, lore, prompts, until_turn
from tests.support import Player, grimoire, mostly_heavy, pages


def test_a_condition_is_given_by_a_command_and_taken_back_by_undo():
    opened()
    assert grimoire("lore", "condition", "Ilse", "dead").out.strip() == "Ilse is dead."
    assert (lore()["Ilse"]["condition"], lore()["Ilse"]["lost"]) == ("dead", True)
    assert "Dead: Ilse." in grimoire("recap").out
    assert Player().send({"undo": True})["table"]["lore"][1]["condition"] == "here"


def test_a_condition_that_does_not_fit_is_refused_with_those_that_do():
    opened()
    result = grimoire("lore", "condition", "the attic", "dead")
    assert result.code and "A place cannot be “dead”. Choose open, barred or gone." in result.err
    assert lore()["the attic"]["condition"] == "open"


def test_a_thing_is_given_to_someone_who_then_joins_the_lore():
    opened()
    said = grimoire("lore", "condition", "my father's razor", "given", "--whom", "Old Pell").out
    assert "Your father's razor is given to Old Pell." in said
    assert lore()["my father's razor"]["whom"] == "Old Pell" and "Old Pell" in lore()


def test_lore_of_no_known_kind_takes_its_kind_from_its_condition():
    opened()
    grimoire("lore", "add", "Zib")
    grimoire("lore", "condition", "Zib", "dead")
    assert lore()["Zib"]["kind"] == "person"


def test_a_friend_who_dies_has_one_last_beat_and_then_the_slot_is_empty(journals):
    player = opened()
    friend = player.play("action")[-1]["table"]["slots"]["H"]["name"]
    shown = player.send(condition(friend, "dead"))
    assert shown["table"]["slots"]["H"]["condition"] == "dead"
    lines = player.play(lambda line: line["table"]["slots"]["H"] is None, naming)
    assert sum("parting" in id for id in dealt(lines)) == 1
    assert lines[-1]["table"]["turn"] <= 2
    assert f"Without {friend}, Hearts stands empty." in pages(journals)
    assert player.send(condition(friend, "here"))["table"]["slots"]["H"]["name"] == friend


@pytest.mark.parametrize("where", BUNDLED)
def test_a_group_is_given_no_arc_that_needs_an_individual(where):
    state, pack = begin(where)
    for person in filter(None, state.slots.values()):
        change = LoreChange("pronouns", person.name, "they/them, a group")
        state = rules.edit_lore(state, change, pack)[0]
    cast = {person.id for person in state.slots.values()}
    *_, (_, _, ended) = moves(state, pack)
    begun = {arc.id for arc in ended.story.arcs if arc.person in cast}
    bodily = {beat.arc for beat in pack.storybook.storylets("arcs") if "individual" in beat.needs}
    assert begun and bodily and not begun & bodily


def test_a_prompt_about_the_absent_is_withdrawn_if_the_player_says_again_that_they_are_away():
    player = opened()
    player.send(condition("Ilse", "away"))
    shown = player.play(lambda line: "Ilse" in line["decision"].get("callbacks", ()), naming)[-1]
    after = player.send(condition("Ilse", "away"))
    assert after["decision"]["prompt"] != shown["decision"]["prompt"]


def test_a_prompt_that_is_no_longer_true_gives_way_to_another_at_no_cost(journals):
    player = opened()
    shown = player.play(lambda line: "Ilse" in line["decision"].get("callbacks", ()), naming)[-1]
    after = player.send(condition("Ilse", "dead"))
    assert after["decision"]["prompt"] != shown["decision"]["prompt"]
    assert "redealt" in [event["type"] for event in after["events"]]
    counters = ("turn", "coin", "wounds", "corruption", "spells")
    assert [after["table"][key] for key in counters] == [shown["table"][key] for key in counters]
    assert player.send({"undo": True})["decision"]["prompt"] == shown["decision"]["prompt"]


def test_plain_play_asks_what_is_true():
    opened().play(lambda line: line["decision"].get("callbacks") == ["Ilse"], naming)
    said = grimoire("play", "--plain", input="/untrue\ndead\n").out
    assert "type /untrue" in said and "Ilse is dead." in said and "withdrawn" in said


def test_an_older_pack_is_never_given_the_dead():
    research = """id = "r"\nneeds = ["person"]\ntext = "Visit {{ person }}."
        ---\nid = "l"\nneeds = ["lost"]\ntext = "Back comes {{ lost }}."\neffect.restores = "lost"
    """
    player = opened(where=location(research=research))
    player.play("action")
    player.send(condition("Ilse", "dead"))
    asked = " ".join(prompts(player.play(until_turn(20))))
    assert "Visit Ilse" not in asked and "Back comes Ilse" not in asked and "Ilse" in asked


def test_a_prompt_says_what_it_does_and_then_it_is_so():
    research = """
        id = "pay"\nneeds = ["treasure", "friend"]\ntext = "{{ friend }} wants {{ treasure }}."
        effect = { becomes = ["treasure:given", "friend:held"], to = "friend" }
    """
    player = opened(where=location(research=research))
    shown = player.play(lambda line: " wants " in line["decision"]["prompt"])[-1]
    assert "will be given away" in shown["decision"]["note"]
    table = player.send("So be it.")["table"]
    razor = next(each for each in table["lore"] if "razor" in each["name"])
    held = [each["name"] for each in table["slots"].values() if each["condition"] == "held"]
    assert (razor["condition"], [razor["whom"]]) == ("given", held)


def test_kin_in_the_cast_are_your_own_in_every_line(journals):
    player = opened()
    grimoire("amend", "hearts.name", "my mother")
    player.play(until_turn(30), naming)
    later = pages(journals).partition("Turn 2")[2]
    ours = [line for line in later.splitlines() if line.startswith(">") and "mother" in line]
    assert ours and [line for line in ours if "my mother" in line.lower()] == []


def test_passing_the_first_question_still_introduces_the_place_and_names_a_home():
    player = Player.begin("--location", "athanasia")
    first = player.send()["decision"]["prompt"]
    asked = [player.send({"pass": True})["decision"]["prompt"] for _ in range(5)]
    assert asked[0] != first
    assert all("Athanasia" in each or "allowed to have died" in each for each in asked)
    assert player.send("I live in a cellar.", "the cellar")["table"]["lore"][0]["part"] == "home"


ARC = """
    id = "a1"\narc = "one"\nwhen = "1"\ntext = "Will you?"
    choice = [{ label = "Yes", sets = ["yes"] }, { label = "No", coin = -1 }]
    ---\nid = "a2"\narc = "one"\nwhen = "2"\nrequires = ["yes"]\ntext = "You said yes."
    effect.closes = "went"
    ---\nid = "a2n"\narc = "one"\nwhen = "2"\nunless = ["yes"]\ntext = "You said no."
    effect.closes = "went"\nthemes = ["death"]
"""


def test_a_passed_beat_takes_neither_branch():
    where = location(manifest='friend_arcs = ["one"]' + MANIFEST, arcs=ARC)
    player = Player.begin("--location", where)
    player.play(lambda line: line["decision"]["prompt"] == "Will you?")
    player.send({"pass": True})
    assert not {"ground:a2", "ground:a2n"} & set(dealt(player.play(until_turn(30))))


def test_an_arc_carries_the_themes_of_all_its_beats():
    where = location(manifest='friend_arcs = ["one"]' + MANIFEST, arcs=ARC)
    grimoire("settings", "veils", "death")
    lines = Player.begin("--location", where).play(until_turn(30))
    assert "Will you?" not in prompts(lines) and any("arcs" in id for id in dealt(lines))


@pytest.mark.parametrize("where", BUNDLED)
def test_a_quest_that_finds_nothing_tells_of_no_find(where):
    state, pack = begin(where)
    state = until(state, pack, lambda s: s.spells[0].cards and games.pending(s).id == "action")
    state = state.changed(coin=9)
    for answer in ("quest", state.spells[0].face, "draw", None, "discard"):
        while games.pending(state).prose:
            state = games.apply(state, "Words.", pack)[0]
        state = games.apply(state, answer or games.pending(state).default, pack)[0]
    last = until(state, pack, lambda s: s.asking and s.asking.arrives).asking
    by_id = {each.prompt.id: each for each in pack.storybook.storylets("quest")}
    assert by_id[last.id].when == "empty"


def test_if_everyone_is_dead_the_game_still_plays_to_an_end():
    state, pack = begin()
    while decision := games.pending(state):
        if decision.id == "action":
            for each in state.entities.values():
                if each.kind == "person" and not each.condition:
                    state = rules.edit_lore(
                        state, LoreChange("condition", each.name, "dead"), pack
                    )[0]
        state = next(moves(state, pack))[2]
    assert state.ending and state.departures


@pytest.mark.parametrize("seed", mostly_heavy(range(24), quick=4))
def test_whatever_is_said_at_any_moment_no_prompt_contradicts_it(seed):
    chance = random.Random(seed)
    state, pack = begin(BUNDLED[seed % 4], seed)
    tables = (
        "research",
        "quest",
        "perform",
        "heal",
        "discover",
        "trial",
        "omen",
        "arcs",
        "consort",
    )
    storylets = {x.prompt.id: x for table in tables for x in pack.storybook.storylets(table)}
    while games.pending(state):
        if not chance.randrange(12):
            each = chance.choice(list(state.entities.values()))
            change = LoreChange("condition", each.name, chance.choice(CONDITIONS[each.kind]))
            if not games.pending(state).id.startswith(("duel", "bluff")):
                state = rules.edit_lore(state, change, pack)[0]
        elif state.asking and not state.asking.neutral and not chance.randrange(20):
            state = rules.pass_prompt(state, pack)[0]
        else:
            state = next(moves(state, pack))[2]
        asking = state.asking
        if asking and asking.id in storylets and storylets[asking.id].when != "held":
            for entity in (state.entities[id] for id in asking.named):
                role = next((role for role, id in asking.roles.items() if id == entity.id), "")
                assert not entity.condition or role in (entity.condition, "lost"), asking.text


def test_check_doubts_a_prompt_that_kills_and_does_not_say_so():
    text = 'id = "r"\nneeds = ["person"]\ntext = "Today {{ person }} dies. Write the notice."'
    doubts = grimoire("packs", "check", location(research=text), "--json").json["doubts"]
    assert len(doubts) == 1 and 'becomes = "person:dead"' in doubts[0]
    said = location(research=text + '\neffect.becomes = "person:dead"')
    assert grimoire("packs", "check", said, "--json").json["doubts"] == []
    wrong = grimoire("packs", "check", location(research=text + '\neffect.becomes = "person:gone"'))
    assert wrong.code and "here, away, held, dead" in wrong.err


@pytest.mark.parametrize("where", mostly_heavy(BUNDLED))
def test_our_locations_leave_nothing_in_doubt(where):
    assert grimoire("packs", "check", where, "--json").json["doubts"] == []


@pytest.mark.parametrize("answers", range(3))
def test_one_who_comes_back_during_a_meeting_takes_their_slot_again(answers):
    state, pack = begin("athanasia")
    state = until(state, pack, lambda each: games.pending(each).id == "action")
    name = state.slots["H"].name
    state = rules.edit_lore(state, LoreChange("condition", name, "away"), pack)[0]
    state = until(state, pack, lambda each: not each.slots["H"] and each.agenda[0].do == "action")
    state = games.apply(state, "meet", pack)[0]
    for _ in range(answers):
        state = games.apply(state, games.pending(state).default, pack)[0]
    assert games.pending(state).id.startswith("slot.")
    state = rules.edit_lore(state, LoreChange("condition", name, "here"), pack)[0]
    assert state.slots["H"].name == name and games.pending(state).id == "action"


def test_a_stranger_is_not_given_a_first_name_that_the_story_has():
    state, pack = begin()
    cast = {each.name for each in state.slots.values() if each}
    free = next(each for each in pack.quick_start.friends if each.name not in cast)
    for each in pack.quick_start.friends:
        if each != free:
            state = entities.created(state, f"{each.name} the Elder", "person", "added")[0]
    move = Move(state, pack)
    meetings_and_partings.answer_slot(move, Step("slot.choose"), "H")
    assert move.state.agenda[0].person.name == free.name


def test_one_who_is_let_out_does_not_take_up_their_arc_as_if_nothing_had_happened():
    state, pack = begin()
    state = until(state, pack, lambda each: each.story.arcs and games.pending(each).id == "action")
    arc = state.story.arcs[0]
    held = fates.as_told(state, state.entities[arc.person], "held")
    at_once, later = held, held.changed(turn=held.turn + 2)
    freed = (fates.as_told(each, each.entities[arc.person], "") for each in (at_once, later))
    assert [arcs.arc_of(each, arc.suit) for each in freed] == [arc, None]


@pytest.mark.parametrize(("died", "is_dealt"), [(1, False), (6, True)])
def test_one_who_was_dead_from_the_start_is_not_said_to_have_died_since(died, is_dealt):
    state, pack = begin("farness")
    (storylet,) = (x for x in pack.storybook.storylets("quest") if "dead-news" in x.prompt.id)
    tam = Entity("99", "Tam", "person", "added", turn=1, condition="dead", since=died)
    state = state.changed(turn=30, entities={**state.entities, tam.id: tam})
    assert (Casting(Move(state, pack)).filled(storylet) is not None) is is_dealt


@pytest.mark.parametrize(("suit", "is_dealt"), [("H", True), ("S", False)])
def test_nobody_is_both_the_foe_of_a_prompt_and_whom_the_goal_is_for(suit, is_dealt):
    state, pack = begin()
    (storylet,) = (x for x in pack.storybook.storylets("consort") if "consort-sake" in x.prompt.id)
    person = state.entities[state.slots[suit].id]
    state = entities.changed(entities.remembered(state, person), person, part="for")
    assert (Casting(Move(state, pack), is_plot=True).filled(storylet) is not None) == is_dealt
