"""Worlds of the player's own: made, played, changed, shared and inherited."""

import os
import shutil
from pathlib import Path

import pytest

from companion import Library
from companion.app.play import own_world
from companion.app.story import worlds
from companion.app.story.world_maker import KEYS, WorldMaker
from companion.base import paths
from companion.base.errors import UserError
from companion.content.packs import location_files
from companion.content.packs.pack_loader import LoadedPack
from companion.rules.engine.protocol import Refusal
from companion.rules.packs.storylet import VOICES
from tests.story.telling import MANIFEST, begin, location, moves, naming, until
from tests.support import Player, grimoire, grimoire_apart

SHIP = {
    "voice": "bleak",
    "name": "Patience",
    "description": "A ship, two centuries out.",
    "threat": "the Drift",
    "wants": "everyone asleep",
    "sign": "frost on the hull",
    "commons": "the Long Galley",
    "retreat": "the seed vault",
    "forbidden": "Deck Nine",
    "custom": "the Reading",
    "power": "the Captain (she/her)",
    "emblem": "key",
}


def made(**answers):
    typed = (f"{key}={text}" for key, text in (SHIP | answers).items())
    return grimoire("worlds", "new", "--json", *typed).json["id"]


def kept():
    return grimoire("worlds", "--json").json


def storybook(world):
    return LoadedPack(setting=location_files.read(location_files.find(world)).setting).storybook


def prompts_of_a_game(world, seed=1):
    return [each.prompt for each, _, _ in moves(*begin(world, seed)) if each.id == "entry"]


def test_a_world_is_made_by_answering_and_the_game_begins_in_it():
    typed = "\n".join((SHIP | {"threat": "The Drift.", "retreat": "r\n"}).values())
    result = grimoire("new", "--location", "own", "--seed", 1, input=f"{typed}\n\n\n")
    assert "“The Drift wants…”" in result.out and "Patience · Act I" in result.out
    rolled = WorldMaker(1, {"voice": "bleak"}, {"retreat": 1}).answers["retreat"]
    assert kept() == [{"id": "patience", **SHIP, "retreat": rolled, "prompts": [], "struck": []}]
    assert Player().send()["table"]["location"] == "patience"


def test_empty_answers_make_the_world_that_quick_rolls_and_it_is_kept_once():
    grimoire("new", "--location", "own", "--seed", 7, input="\n" * (len(KEYS) + 2))
    table = grimoire("new", "--location", "own", "--seed", 7, "--json").json["table"]
    assert [each["id"] for each in kept()] == [table["location"]]


@pytest.mark.heavy
def test_a_world_that_is_given_up_or_only_simulated_is_not_kept():
    assert grimoire("new", "--location", "own", input="wry\nHalf\n").code != 0
    assert grimoire("new", "--location", "own", "--quick", "--rules", "none").code != 0
    assert grimoire("simulate", "--location", "own", "--games", 1, "--workers", 1).code == 0
    assert kept() == []


@pytest.mark.parametrize("voice", VOICES)
def test_rolling_again_gives_another_answer_that_a_world_can_hold(voice):
    maker = WorldMaker(1, {"voice": voice})
    for key in KEYS[1:]:
        before = maker.answers[key]
        maker.roll_again(key)
        assert maker.answers[key] != before
    assert worlds.keep(maker).answers == maker.answers


@pytest.mark.parametrize(
    "text", ['{{ 7*7 }} {% x "\\', "静かな海", "الريح (القديمة)", "{name} {0}"]
)
def test_any_answer_is_text(text):
    world = made(**dict.fromkeys(set(SHIP) - {"voice", "emblem"}, text))
    assert kept()[0]["threat"] == text
    state, pack = begin(world)
    assert text in until(state, pack, lambda s: s.asking and text in s.asking.text).asking.text


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("voice=grim", "is no voice"),
        ("thret=x", "Did you mean `threat`?"),
        ("power=a %%b%%", "no private text"),
        ("name=" + "x" * 200, "Trim it"),
        ("threat", "KEY=TEXT"),
    ],
)
def test_a_bad_answer_is_refused_with_its_remedy(answer, said):
    result = grimoire("worlds", "new", answer)
    assert result.code != 0 and said in result.err and kept() == []


@pytest.mark.parametrize("name", ["Athanasia", "classic", "own", "../..", "Patience"])
def test_a_new_world_never_takes_the_place_of_another_location(name):
    first, second = made(), made(name=name, threat="the Other")
    assert second not in (first, "athanasia", "classic", "own")
    assert [worlds.find(each).answers["threat"] for each in (first, second)] == [
        "the Drift",
        "the Other",
    ]


@pytest.mark.parametrize(
    ("threat", "read"),
    [
        ("the Drift", "The Drift is near it."),
        ("the Inspectors", "The Inspectors are near them."),
        ("Lord Vane (he/him)", "Lord Vane is near him."),
        ("my brother (he)", "Your brother is near him."),
    ],
)
def test_a_threat_has_its_own_number_and_pronouns(threat, read):
    text = "{{ threat }} {{ threat.does('is') }} near {{ threat.them }}."
    opening = f'id = "a"\nwhen = "home"\ntext = "{text}"'
    state, _ = begin(location(manifest=MANIFEST.replace("the Damp", threat), opening=opening))
    assert state.asking.text == read


def test_a_world_is_dealt_only_the_shared_prompts_in_its_voice():
    voices = {each.prompt.voices for each in storybook(made()).storylets("research")}
    assert () in voices and ("bleak",) in voices
    assert all("bleak" in each for each in voices if each)


def test_the_power_joins_the_lore_when_met_and_is_not_dealt_once_dead():
    manifest = 'power = "the Captain (she/her)"\n' + MANIFEST
    opening = "---".join(
        f'id = "{when}"\nwhen = "{when}"\ntext = "{{{{ power }}}} has {{{{ power.their }}}} way."'
        for when in ("home", "why")
    )
    player = Player.begin("--location", location(manifest=manifest, opening=opening))
    assert player.send()["decision"]["prompt"] == "The Captain has her way."
    assert [(x["name"], x["part"]) for x in player.last["table"]["lore"]] == [
        ("the Captain", "power")
    ]
    assert player.send("Words.")["decision"]["prompt"].startswith("The Captain has her way.")
    shown = player.send({"lore": {"edit": "condition", "name": "the Captain", "to": "dead"}})
    assert "Captain" not in shown["decision"]["prompt"]


def test_a_quest_that_sets_out_for_one_of_its_places_arrives_there():
    quest = """
    id = "out"\nwhen = "first"\nact = [1, 2, 3]\ntext = "You make for {{ forbidden }}."
    ---
    id = "in"\nwhen = "last"\nfollows = "out"\ntext = "You are {{ forbidden.at }} {{ forbidden }}."
    """
    manifest = 'forbidden = "Deck Nine"\n' + MANIFEST
    state, pack = begin(location(manifest=manifest, quest=quest))
    state = until(state, pack, lambda s: s.asking and s.asking.text == "You make for Deck Nine.")
    assert until(state, pack, lambda s: s.asking and s.asking.arrives).asking.text == (
        "You are on Deck Nine."
    )


@pytest.mark.heavy
def test_a_foe_who_was_never_won_over_is_dealt_only_where_a_foe_is_asked_for():
    tables = {
        "arcs": 'id = "a"\narc = "feud"\nwhen = "1"\ntext = "{{ foe }} gives up."\n'
        'effect = { closes = "gave up", becomes = "foe:here" }',
        "research": "---".join(
            f'id = "{id}"\nneeds = ["{need}"]\ntext = "{id}: {{{{ person }}}}"'
            for id, need in (*((f"Fond{n}", "person") for n in range(20)), ("Cold", "person:foe"))
        ),
    }
    state, pack = begin(location(manifest=MANIFEST.replace("[]", '["feud"]'), **tables))
    foes = {state.slots[suit].name for suit in "CS"}
    texts = [each.prompt.partition(": ") for each, _, _ in moves(state, pack) if each.id == "entry"]
    assert {id for id, _, name in texts if name in foes} == {"Cold"}


def test_a_world_is_sent_as_one_file_with_its_prompts():
    world = made()
    worlds.add_prompt(world, "Who waters the beans?")
    worlds.strike(world, "story:research-mend")
    before = kept()
    assert grimoire("worlds", "save", world).code == 0
    assert "already there" in grimoire("worlds", "save", world).err
    shutil.rmtree(paths.packs_dir())
    file = Path("patience.world.toml")
    file.write_bytes(file.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16"))
    grimoire("worlds", "add", file)
    grimoire("worlds", "add", file)
    assert kept() == before


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ('book = "notes.txt"', "`book` is not one of ours"),
        ('folder = "elsewhere"', "unknown key"),
        ("[[prompt]]\ntext = 'x'\neffect = { coin = 9 }", "unknown key"),
        ("[[prompt]]\ntext = 'a %% b'", "private text"),
        ("= =", "not valid TOML"),
    ],
)
def test_a_friends_file_holds_a_world_and_nothing_else(more, said):
    Path("sent.toml").write_text(WorldMaker(1).text + more, encoding="utf-8")
    result = grimoire("worlds", "add", "sent.toml")
    assert result.code != 0 and said in result.err and kept() == []


def test_a_file_that_was_edited_by_hand_is_read_or_says_what_it_lacks():
    text = WorldMaker(1, SHIP).text
    assert worlds.add(text.replace("bleak", "Bleak").encode(), "x").answers == SHIP
    with pytest.raises(UserError, match="has no `custom`"):
        worlds.add(text.replace("custom =", "# custom =").encode(), "x")


@pytest.mark.heavy
def test_a_world_is_kept_where_file_names_are_only_ascii():
    Path("sent.toml").write_text(WorldMaker(1, {"name": "Élan"}).text, encoding="utf-8")
    bare = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert grimoire_apart("worlds", "add", "sent.toml", "--json", env=bare).json["name"] == "Élan"


def test_a_prompt_of_the_players_own_is_dealt_as_it_was_typed():
    world, text = made(), "Who wrote {{ goal }} and {% raw %} on the {wall}?"
    worlds.add_prompt(world, text)
    assert text in prompts_of_a_game(world)
    with pytest.raises(Refusal, match="empty"):
        worlds.add_prompt(world, " ")


def test_a_struck_prompt_is_passed_and_never_dealt_until_it_is_restored(journals):
    world = made()
    Player.begin("--location", world)
    session = Library(journals).open()
    struck = own_world.strikable(session)
    own_world.strike_from_game(session)

    def is_dealt():
        return struck in [each.prompt.id for each in storybook(world).storylets("opening")]

    assert own_world.strikable(session) != struck and not is_dealt()
    assert list(worlds.struck_texts(worlds.find(world))) == [struck]
    worlds.restore(world, struck)
    assert is_dealt()


def test_an_arc_with_a_struck_beat_is_not_begun():
    world = made()
    worlds.strike(world, "story:arcs-rival-2")
    barred = [id for id, plan in storybook(world).arcs.items() if not plan.may_begin]
    assert barred == ["story:foe-rival"]


@pytest.mark.parametrize(
    "mishap",
    [
        lambda world: grimoire("worlds", "edit", world, "threat=the Damp", "voice=wry"),
        lambda world: grimoire("worlds", "remove", world),
        lambda world: shutil.rmtree(paths.packs_dir()),
        lambda world: (paths.packs_dir() / world / "location.toml").write_text("= ="),
    ],
    ids=["edited", "removed", "deleted", "broken"],
)
@pytest.mark.heavy
def test_a_game_goes_on_in_the_world_in_which_it_began(mishap):
    world = made()
    player = Player.begin("--location", world, "--rules", "one-evening")
    mishap(world)
    lines = player.play(answer=naming)
    told = " ".join(line["decision"]["prompt"] for line in lines if line["decision"])
    assert player.last["decision"] is None and "the Drift" in told and "Damp" not in told


@pytest.mark.heavy
def test_an_heir_has_the_world_with_what_happened_in_it():
    player = Player.begin("--location", made())

    def places(shown):
        return [x for x in shown["table"]["lore"] if x["part"] in ("commons", "retreat")]

    def at_length(shown):
        words = " ".join(f"word{n}" for n in range(200))
        return f"The ship went on. {words}." if "draft" in shown["decision"] else naming(shown)

    player.play(until=places, answer=at_length)
    name = places(player.last)[0]["name"]
    player.send({"lore": {"edit": "condition", "name": name, "to": "gone"}})
    player.play(answer=at_length)
    ancestor = grimoire("games", "--json").json[0]["id"]
    table = grimoire("new", "--inherit", ancestor, "--json").json["table"]
    assert table["location"] == "patience"
    assert [x["condition"] for x in table["lore"] if x["name"] == name] == ["gone"]
