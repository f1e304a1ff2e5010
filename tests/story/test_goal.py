"""A goal of the player's own has three parts, and the prompts are about them."""

import pytest

from companion.base import paths
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.story.roles import Casting
from tests.story.telling import BUNDLED, begin, moves, naming
from tests.story.watching import lore, prompts, until_turn
from tests.support import Player, grimoire, mostly_heavy

GOAL = "to teach the moon to waltz"
PARTS = {"for": "Aunt Bea", "need": "a very long ladder", "obstacle": "the Astronomer Royal"}


def with_own_goal(where="much-obliged", seed=1):
    player = Player.begin("--location", where, "--goal", GOAL, seed=seed)
    player.send("A shed.", "the shed", "For Aunt Bea.", PARTS["for"], "here")
    player.send("A ladder.", PARTS["need"], "He objects.", PARTS["obstacle"], "A hat.", "the hat")
    return player


def test_the_opening_is_five_prompts_and_names_the_three_parts():
    shown = with_own_goal().last
    assert shown["decision"]["id"] == "action" and shown["table"]["wizard"]["goal"] == GOAL
    assert {card["part"]: name for name, card in lore().items()}.items() >= PARTS.items()


@pytest.mark.parametrize("where", mostly_heavy(BUNDLED))
def test_each_part_comes_back_and_the_goal_is_never_pasted(where):
    asked = prompts(with_own_goal(where).play(until_turn(16), naming))
    ours = " ".join(each.partition("\n\n")[0] for each in asked)
    assert all(name.lower() in ours.lower() for name in PARTS.values()) and GOAL not in ours


def test_no_prompt_of_ours_pastes_the_goal():
    folders = (paths.bundled("prompts") / name for name in ("locations", "story"))
    files = (file for folder in folders for file in folder.rglob("*.toml"))
    assert [file for file in files if "{{ goal" in file.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("where", BUNDLED)
def test_our_own_goals_come_with_their_parts(where):
    state, pack = begin(where)
    assert all(all(goal.parts.values()) for goal in pack.storybook.goals)
    goal = next(each for each in pack.storybook.goals if each.id == state.story.goal)
    played = zip(range(12), moves(state, pack), strict=False)
    offered = [decision.default for _, (decision, _, _) in played if decision.id == "lore.name"]
    assert offered[1:4] == list(goal.parts.values())


def test_a_goal_that_is_too_long_is_refused():
    result = grimoire("new", "--quick", "--location", "farness", "--goal", "x" * 700)
    assert result.code and "600 characters" in result.err


def test_a_spell_of_another_suit_that_serves_the_goal_is_noticed():
    def serving(shown):
        is_effect = shown["decision"]["id"] == "spell.effect"
        return "It puts the Astronomer Royal to sleep." if is_effect else naming(shown)

    def is_aside(line):
        return line["decision"]["title"].endswith("By another road")

    last = with_own_goal().play(is_aside, serving)[-1]
    assert is_aside(last) and last["table"]["finished"][-1]["name"] in last["decision"]["prompt"]


def test_an_obstacle_who_has_become_a_friend_stands_in_the_way_no_longer():
    state, pack = begin("erstwhile")
    (omen,) = (s for s in pack.storybook.storylets("omen") if s.prompt.id.endswith("-cause"))

    def is_dealt(suit):
        person = state.entities[state.slots[suit].id]
        made = entities.changed(state, person, is_lore=True, part="obstacle")
        return Casting(Move(made, pack), is_plot=True).filled(omen) is not None

    assert is_dealt("C") and not is_dealt("H")


@pytest.mark.parametrize(
    ("prose", "is_ours"), [("A long ladder.", True), ("[[the Ladder]].", False)]
)
def test_a_name_in_brackets_is_suggested_for_the_need_before_ours(prose, is_ours):
    player = Player.begin("--location", "erstwhile")
    decision = player.send("A cart.", "", "Nobody.", "", prose)["decision"]
    assert decision["id"] == "lore.name" and decision["default"]
    assert ("ladder" not in decision["default"].lower()) == is_ours
