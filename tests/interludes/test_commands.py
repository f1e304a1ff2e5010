import json
import re

import pytest

from companion.base import paths
from companion.content.packs import interlude_stock
from tests.support import Player, grimoire, pages, usual_answer

TWO_PEOPLE = ("--wizard", "Ash, ve/ver", "--wizard", "Pell, he/him")


def begun(command, *options):
    """A player who comes back with the bare command, as one does."""
    player = Player(command=command)
    player.last = grimoire(command, "--json", "--seed", 1, *options).lines[-1]
    return player


def inventive(shown):
    if shown["decision"]["id"] == "duel.name":
        return f"Charm {shown['head']}"
    return usual_answer(shown)


@pytest.mark.parametrize("command", ["bluff", "duel"])
def test_an_interlude_is_played_to_its_end_and_all_the_writing_is_kept(command, journals):
    lines = begun(command).play(answer=inventive)
    assert lines[-1]["decision"] is None and lines[-1]["table"]["winner"] is not None
    written = [usual_answer(line) for line in lines[:-1] if "draft" in line["decision"]]
    assert written == re.findall(r"^Written at .*", pages(journals), re.MULTILINE)


@pytest.mark.parametrize("command", ["bluff", "duel"])
def test_the_same_seed_gives_the_same_game(command):
    first, second = ([line["events"] for line in begun(command).play()] for _ in range(2))
    assert first == second


@pytest.mark.parametrize("command", ["bluff", "duel"])
def test_the_bare_command_resumes_until_it_is_over(command):
    player = begun(command)
    stopped = player.send(player.last["decision"]["default"])
    assert player.send()["head"] == stopped["head"]
    assert Player("--new", command=command).send()["head"] != stopped["head"]
    player.play()
    assert player.send()["decision"] is not None


def test_an_earlier_one_is_resumed_by_its_id(journals):
    head = begun("duel").last["head"]
    (game,) = (journals / "games").iterdir()
    begun("duel")
    assert Player("--game", game.name, command="duel").send()["head"] == head
    assert "is not a bluff" in grimoire("bluff", "--game", game.name).err


def test_seats_are_as_typed_and_the_rest_is_rolled():
    rival = "Corvin, Brazen, the Salt Faculty, he/him"
    options = ("--wizard", "Ash, ve/ver", "--rival", rival, "--rivals", 5, "--strength", "master")
    seats = begun("bluff", *options, "--short").last["table"]["seats"]
    assert [seats[0][key] for key in ("name", "pronouns", "rival")] == ["Ash", "ve/ver", None]
    assert (seats[1]["school"], seats[1]["pronouns"]) == ("the Salt Faculty", "he/him")
    assert seats[1]["rival"] == {"strength": "master", "temper": "brazen"}
    assert len({seat["name"] for seat in seats}) == 6
    assert all(seat["dice"] == 3 and seat["school"] for seat in seats)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("bluff", "--rivals", 0), "for 2 to 6 wizards"),
        (("bluff", "--rivals", 5, *TWO_PEOPLE), "this makes 7"),
        (("bluff", "--rivals", 1, "--rival", "A", "--rival", "B"), "You name 2 rivals"),
        (("bluff", "--wizard", "Ash", "--rival", "ash"), "Two wizards are called"),
        (("bluff", "--wizard", "Ash, master"), "Only a rival"),
        (("bluff", "--wizard", "A" * 500), "Trim it"),
        (("duel", "--foe", "Corvin", *TWO_PEOPLE), "between two"),
        (("duel", "--foe", "Corvin, grandmaster"), "a strength (novice"),
        (("duel", "--variant", "ninja"), "Choose from: five-schools"),
        (("duel", "--rules", "nothing"), "no ruleset"),
        (("duel", "--pack", "nowhere"), "no folder or pack"),
    ],
)
def test_a_bad_table_is_refused_and_nothing_is_stored(arguments, why, journals):
    result = grimoire(*arguments)
    assert result.code == 1 and why in result.err
    assert not list(journals.glob("games/*"))


def test_a_refused_boast_costs_nothing():
    player = begun("bluff")
    before, after = player.send("1"), player.send("99 orcs")
    assert "too high" in after["error"]
    assert (after["head"], after["table"]) == (before["head"], before["table"])


def test_undo_stops_at_dice_that_have_been_seen():
    player = begun("bluff", *TWO_PEOPLE)
    assert "looked at" in player.send("1", {"undo": True})["error"]
    assert player.send("1 orc", {"undo": True})["table"]["boasts"] == []
    assert "have been shown" in player.send("1 orc", "challenge", {"undo": True})["error"]


def test_undo_stops_at_spells_that_have_been_shown():
    player = begun("duel")
    assert player.send("no", "fire", {"undo": True})["decision"]["id"] == "duel.school"
    assert "have been shown" in player.send("ice", "", "", {"undo": True})["error"]
    shared = begun("duel", *TWO_PEOPLE)
    assert "have been shown" in shared.send("no", "no", "fire", "ice", {"undo": True})["error"]


def test_a_shared_keyboard_shows_the_next_seat_nothing_of_the_last_choice():
    fire, ice = (begun("duel", *TWO_PEOPLE).send("no", "no", school) for school in ("fire", "ice"))
    assert fire | {"head": ""} == ice | {"head": ""}
    assert fire["decision"]["alone"] == "Pell"


def test_a_shared_keyboard_keeps_dice_to_the_decision():
    shown = begun("bluff", *TWO_PEOPLE).send("1", "1 orc", "odds")
    assert (shown["table"]["dice"], shown["table"]["odds"]) == (None, None)
    assert shown["events"] == [{"type": "bluff.odds", "seat": 1}]
    assert shown["decision"]["alone"] == "Pell" and "exactly" in shown["decision"]["note"]


def test_plain_play_asks_for_the_keyboard_before_it_shows_dice():
    out = grimoire("bluff", "--plain", "--seed", 1, *TWO_PEOPLE, input="1\n\ntwo trolls\n\n").out
    order = re.findall(r"keyboard to \w+|Your dice", out)
    assert order == ["keyboard to Ash", "Your dice", "keyboard to Pell", "Your dice"]


def test_a_name_is_only_ever_text(journals):
    name = "{{ 7*7 }} [b]"
    lines = begun("duel", "--wizard", name, "--variant", "barbarian").play()
    assert f"What does {name} hate" in json.dumps(lines)
    assert "49" not in re.sub(r"<!--.*|Written at.*|^game:.*", "", pages(journals), flags=re.M)


@pytest.mark.parametrize(("action", "kind"), [("bluff", "bluff"), ("duel", "duel")])
def test_inside_a_game_it_is_saved_resumed_and_written_up(action, kind, journals):
    player = Player.begin()
    player.send(action)
    player.play(lambda shown: shown["table"]["interlude"])
    assert grimoire("status", "--json").json["interlude"]["kind"] == kind
    assert player.play("action")[-1]["table"]["interlude"] is None
    assert re.search("## Turn 1 · After (brunch|the duel)", pages(journals))


def own_pack(tmp_path, name, text, encoding="utf-8"):
    folder = tmp_path / "pack"
    (folder / "interludes").mkdir(parents=True)
    (folder / "pack.toml").write_text('name = "Mine"')
    (folder / "interludes" / name).write_text(text, encoding=encoding, newline="\r\n")
    return folder


def test_a_players_own_lines_are_used_after_resuming_too(tmp_path):
    """Nothing is said on the topic `youngest` now, but an older pack may have it."""
    pack = own_pack(tmp_path, "bluff.toml", 'youngest = ["x"]\nsetting = ["Voilà."]', "utf-16")
    assert begun("bluff", "--pack", pack).send("1")["events"][0]["text"].startswith("Voilà.")


def test_a_players_own_school_can_be_played(tmp_path):
    school = '[tea]\nname = "Strong Tea"\nspell = "Scald"\nbeats = ["ice"]'
    player = begun("duel", "--pack", own_pack(tmp_path, "schools.toml", school))
    player.play(answer=lambda s: "tea" if s["decision"]["id"] == "duel.school" else usual_answer(s))
    assert player.last["table"]["exchanges"][0]["spells"][0] == "Scald"


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("bluff.toml", 'boasts = ["x"]', "Did you mean `boast`?"),
        ("bluff.toml", "boast = []", "write a list of lines"),
        ("bluff.toml", 'boast = ["{{ spell }}"]', "It may use: speaker, victims"),
        ("duels.toml", "", "Did you mean `duel.toml`?"),
        ("schools.toml", '[fire]\nbeats = ["earth"]', "beat each other"),
        ("schools.toml", '[fire]\nbeats = ["tea"]', "`tea` is no school"),
        ("schools.toml", '[tea]\nname = "Tea"', "`spell` is missing"),
        ("variants.toml", "[boon]\nextra = [1]", "of 4 to 100 sides"),
        ("variants.toml", "[boon]\nextras = [4]", "Did you mean `extra`?"),
        ("variants.toml", "[boon]\nspeciality = [4]", "`knows` is too low"),
        ("inventions.toml", "[fire]\nSpark = 3", "write each spell as"),
    ],
)
def test_a_fault_in_a_players_stock_is_named_before_play(tmp_path, name, text, why):
    result = grimoire("duel", "--pack", own_pack(tmp_path, name, text))
    assert result.code == 1 and why in result.err


def test_our_own_stock_is_sound_and_wide():
    stock = interlude_stock.LoadedStock()
    assert interlude_stock.check(paths.bundled("prompts")) == []
    assert all("victims" in line for topic, line in stock.templates() if topic == "bluff.boast")
    assert all(len(stock.inventions(school)) >= 5 for school in stock.schools)


def test_a_misspelt_school_among_a_packs_injuries_is_named(tmp_path):
    (tmp_path / "mine" / "interludes").mkdir(parents=True)
    (tmp_path / "mine/interludes/duel.toml").write_text('[injury]\nfier = ["Singed."]\n')
    result = grimoire("packs", "check", tmp_path / "mine")
    assert result.code == 1 and "Did you mean `fire`" in result.out + result.err
