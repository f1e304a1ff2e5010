"""`packs check` on locations."""

import pytest

from tests.story.telling import BUNDLED, MANIFEST, location, naming
from tests.support import Player, grimoire, mostly_heavy

ARC = MANIFEST.replace("foe_arcs = []", 'foe_arcs = ["feud"]')


def beat(number, more=""):
    return f'id = "b{number}{len(more)}"\narc = "feud"\nwhen = "{number}"\ntext = "Words."\n{more}'


LAST = 'effect = { closes = "left" }'


@pytest.mark.parametrize(
    ("table", "prompt", "fault"),
    [
        ("research", 'requires = ["sworn"]', "never be dealt: it requires `sworn`"),
        ("research", 'needs = ["place:burnt"]', "never be dealt: it needs `place:burnt`"),
        (
            "research",
            'goal = "drie"',
            "never be dealt: there is no goal `drie`. Choose from: dry.",
        ),
        ("research", 'follows = "nothing"', "never be dealt: it follows `nothing`"),
        ("heal", 'card = "7H"', "never be dealt: this table has no cards"),
        ("opening", 'when = "home"\nact = 3', "never be dealt: the opening"),
        ("research", 'needs = ["plaice"]', "Did you mean `place`?"),
        ("research", "act = 4", "`act` is not right"),
        ("research", 'gives = "idea"', "`gives` should begin with"),
        ("research", 'effect = { takes = "thing" }', "it changes `thing`, which it does not have"),
        ("research", 'effect = { closes = "left" }', "only a beat of an arc"),
        ("research", 'ask = "{{ place }}?"', "the role `place` has no fallback"),
        ("research", 'ask = "{{ foe }}?"', "the role `foe` has no fallback"),
        ("research", 'ask = "{{ thret }}?"', "Did you mean `threat`?"),
        ("research", 'ask = "{{ outcome }}?"', "only filled in for farewell"),
        ("trial", "", "a trial needs a `choice` of two"),
        ("ending", "", "`when` is missing"),
        ("omen", 'when = "2"', "omen 1 is missing"),
        ("omen", 'when = "1"', "the last omen is missing"),
        ("progress", 'when = "2"\ngoal = "dry"', "goal dry: milestone 1 is missing"),
        ("reserch", "", "Did you mean `research.toml`?"),
    ],
)
def test_each_fault_is_named(table, prompt, fault):
    folder = location(**{table: f'id = "one"\ntext = "Words."\n{prompt}'})
    result = grimoire("packs", "check", folder)
    assert result.code == 1 and fault in result.err and f"{table}.toml" in result.err
    refused = grimoire("new", "--quick", "--location", folder)
    assert refused.code == 1 and f"{table}.toml" in refused.err


@pytest.mark.parametrize(
    ("beats", "fault"),
    [
        ((beat(1), beat(3, LAST)), "arc feud: beat 2 is missing"),
        ((beat(1, 'needs = ["place"]'), beat(2, LAST)), "beat 1 has no fallback"),
        ((beat(1), beat(2)), "is its last beat. Give each choice `closes`"),
        ((beat(1, LAST), beat(2, LAST)), "no beat can be dealt after"),
    ],
)
def test_a_broken_arc_is_named(beats, fault):
    result = grimoire("packs", "check", location(manifest=ARC, arcs="---".join(beats)))
    assert result.code == 1 and fault in result.err


def test_a_role_that_is_worded_both_ways_needs_nothing():
    text = 'text = "You see {% if place %}{{ place }}{% else %}nothing{% endif %}."'
    assert grimoire("packs", "check", location(research=f'id = "one"\n{text}')).code == 0


@pytest.mark.parametrize("where", mostly_heavy(BUNDLED))
def test_our_locations_are_sound(where):
    assert grimoire("packs", "check", where, "--json").json["faults"] == []


def test_the_starter_location_can_be_added_listed_and_played_to_its_end(tmp_path):
    assert "--location salt" in grimoire("packs", "new", "salt", "--location").out
    assert grimoire("packs", "add", "salt").code == 0
    (tmp_path / "salt").rename(tmp_path / "gone")
    listed = {each["id"]: each for each in grimoire("locations", "--json").json}
    assert listed["salt"]["goals"] == ["to bring rain back to the lake"]
    lines = Player.begin("--location", "salt", "--rules", "one-evening").play(answer=naming)
    dealt = [event["prompt"] for line in lines for event in line["events"] if "prompt" in event]
    assert lines[-1]["decision"] is None and "salt:overseer-1" in dealt


def test_a_packs_own_prompts_are_dealt_in_any_location(tmp_path):
    (tmp_path / "mine").mkdir()
    location(
        "mine/story",
        research='id = "one"\nact = 1\ncard = "4S"\ntext = "Mine, under {{ threat }}."',
    )
    (tmp_path / "mine" / "story" / "location.toml").unlink()
    player = Player.begin("--location", "athanasia", "--pack", "mine")
    player.play(until="action")
    player.send("research")
    assert player.play(until="entry")[-1]["decision"]["prompt"] == "Mine, under the Perpetuity."


def test_a_file_that_cannot_be_read_is_not_said_to_lack_its_beats():
    folder = location(manifest=ARC, arcs="id = “one”")
    said = " ".join(grimoire("packs", "check", folder).err.split())
    assert "straight quotes" in said and "is missing" not in said


def test_an_empty_text_is_named_in_plain_words():
    folder = location(research='id = "one"\ntext = ""')
    assert "`text` is empty" in " ".join(grimoire("packs", "check", folder).err.split())


def test_a_book_may_be_named_with_a_capital():
    folder = location(manifest=f'book = "Tempest"\n{MANIFEST}')
    assert grimoire("packs", "check", folder).code == 0
