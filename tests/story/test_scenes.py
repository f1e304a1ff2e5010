"""Scenes and the oracle, through the commands that a player types."""

from tests.story.telling import opened
from tests.story.watching import lore
from tests.support import Player, grimoire, pages


def test_lore_scenes_and_the_oracle_in_json_play_use_no_turn(journals):
    player = opened()
    before = player.last["decision"]
    assert player.send({"lore": {"edit": "kind", "name": "Ilse", "to": "other"}})["error"] is None
    (scene,) = player.send({"scene": {"with": "ilse", "text": "We sat."}})["events"]
    (oracle,) = player.send({"oracle": "likely"})["events"]
    assert oracle["answer"] in ("yes", "no") and player.last["decision"] == before
    assert "## A scene · Ilse" in pages(journals) and scene["text"] in pages(journals)
    for bad in (
        {"lore": "x"},
        {"lore": {"edit": "burn", "name": "Ilse"}},
        {"scene": {}},
        {"oracle": "no"},
    ):
        assert player.send(bad)["error"]


def test_lore_scenes_and_the_oracle_in_plain_play(journals):
    Player.begin("--location", "athanasia")
    typed = "In the attic.\n.\n-\nFor [[Ilse]].\n.\n\n/lore\nrename 1\nIlse Varga\n"
    typed += "/scene\nilse\nWe sat.\n.\n/oracle\nname\n"
    result = grimoire("--plain", input=typed)
    assert result.err == "" and "The oracle: " in result.out
    assert list(lore()) == ["Ilse Varga"] and "A scene · Ilse Varga" in pages(journals)


def test_a_scene_can_be_written_in_the_classic_game_too(journals):
    friend = Player.begin().send()["table"]["slots"]["H"]["name"]
    assert friend in grimoire("scene").out
    assert grimoire("scene", friend, input="We sat.").code == 0 and "We sat." in pages(journals)
    assert "Choose from" in grimoire("scene", "nobody", "Words.").err


def test_the_oracle_keeps_its_odds_and_needs_no_game():
    def yeses(odds):
        asked = (grimoire("oracle", "--json", "--odds", odds, "--seed", n) for n in range(60))
        return sum(result.json["answer"] == "yes" for result in asked)

    assert yeses("remote") < 12 and 20 < yeses("even") < 40 and yeses("near-certain") > 48
    assert len(grimoire("oracle", "--words", "--json").json["answer"].split()) == 2
    assert grimoire("oracle", "--name", "--json").json["answer"]
    assert "Choose from" in grimoire("oracle", "--odds", "long").err
