"""`packs check` names the file, the prompt and the cause."""

import json

import pytest

from companion.content.packs.pack_check import check
from tests.support import grimoire


def prompt(*lines, text="Who is there?", card='card = "7H"', id="mine"):
    return "\n".join(("[[prompt]]", f'id = "{id}"', card, f"text = '''{text}'''", *lines, ""))


def plain(*lines, **keys):
    return prompt(*lines, **{"card": ""} | keys)


FAULTS = {
    "`efect` is an unknown key. Did you mean `effect`?": ("research", prompt("efect = {}")),
    "Did you mean `wounds`?": ("research", prompt("effect = { wound = 1 }")),
    "`coin` belongs inside": ("research", prompt("coin = 1")),
    "`replace` belongs at the top": ("research", prompt("replace = true")),
    "should be a whole number": ("research", prompt("effect = { coin = true }")),
    "no free option": ("quest", prompt("choice = [{ coin = -1 }, { coin = -2, wounds = -1 }]")),
    "both `effect` and `choice`": ("quest", prompt("effect = {coin = 1}", "choice = [{}, {}]")),
    "this id is repeated.": ("research", prompt() * 2),
    "`card` is missing": ("research", plain()),
    "'11H' is no card": ("research", prompt(card='card = "11H"')),
    "'QH' is not in this table": ("quest", prompt(card='card = "qh"')),
    "this table has no cards": ("omen", prompt()),
    "'victory' is not in this table": ("ending", plain('when = "victory"')),
    "have no consequence": ("heal", plain("effect = { coin = 1 }")),
    "bring in no stranger": ("stranger", plain("stranger = true")),
    "only a Quest's prompt": ("research", prompt('effect = { quest = "longer" }')),
    "only a foe": ("consort", prompt("duel = true")),
    "can have no theme": ("neutral", plain('themes = ["death"]')),
    "bad template: unexpected end": ("omen", plain(text="{{ friend")),
    "Did you mean `friend`?": (
        "omen",
        plain(text='{% if value == "Love" %}{{ freind }}{% endif %}.'),
    ),
    "when there is no word or spell yet: No first": ("omen", plain(text="{{ word|first }}?")),
    "empty when the slots are empty": ("omen", plain(text="{% if foe %}Who?{% endif %}")),
    "empty for she/her": ("omen", plain(text="{% if foe.they != 'she' %}Who?{% endif %}")),
    "two braces": ("omen", plain(text="Where is {friend}?")),
    "could run away": ("omen", plain(text="{% for a in goal %}{{ goal }}{% endfor %}")),
    "a label is a bad template": ("quest", prompt('choice = [{ label = "{{ x }}" }, {}]')),
    "only filled in for echo": ("omen", plain(text="{{ quote }}?")),
    "leaves out the player's words": ("echo", plain('when = "foe"')),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_named_with_its_file_and_prompt(pack, cause):
    table, text = FAULTS[cause]
    (fault,) = check(pack(**{table: text}))
    assert f"{table}.toml, prompt mine: " in fault
    assert cause in fault


@pytest.mark.heavy
def test_our_own_pack_is_sound():
    report = grimoire("packs", "check", "--json").json
    assert (report["ok"], report["faults"]) == (True, [])
    assert report["prompts"] >= 440


def test_every_fault_is_listed_at_once(pack):
    folder = pack(
        research=prompt("colour = 1") + prompt(text="{{ x }}", id="next"),
        omen="[[prompt]\n",
        quick_start="goals = []",
    )
    told = grimoire("packs", "check", folder)
    assert told.code == 1
    for part in ("4 faults", "`colour`", "prompt next", "omen.toml is not valid", "`goals`"):
        assert part in told.err
    as_json = grimoire("packs", "check", folder, "--json")
    assert (as_json.code, len(json.loads(as_json.out)["faults"])) == (1, 4)


@pytest.mark.parametrize(("mine", "ours"), [("research", "omen"), ("omen", "research")])
def test_an_id_from_another_table_is_blamed_on_the_players_file(pack, mine, ours):
    text = prompt(id="omen-1") if mine == "research" else plain(id="research-7h-1")
    (fault,) = check(pack(**{mine: text}))
    assert f"{mine}.toml, prompt" in fault
    assert f"repeated in {ours}.toml" in fault


def test_a_whole_pack_must_hold_every_card_and_table(whole):
    file = whole / "research.toml"
    file.write_text(file.read_text("utf-8").replace('card = "7H"', 'card = "8H"'), "utf-8")
    (whole / "heal.toml").unlink()
    card, table = check(whole)
    assert "research.toml: there is no usable prompt for 7H." in card
    assert "heal.toml is missing" in table


def test_a_table_that_replaces_ours_must_hold_every_card(pack):
    (fault,) = check(pack(research="replace = true\n" + prompt()))
    assert "no usable prompt for AH 2H 3H 4H 5H 6H 8H" in fault


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("reserch.toml", "research.toml"),
        ("quest_faces.toml", "quest-faces.toml"),
        ("research.toml.txt", "research.toml"),
        ("omen.txt", "omen.toml"),
        ("my ideas.toml", "research.toml"),
    ],
)
def test_a_file_that_would_never_be_read(pack, name, meant):
    folder = pack(pack="")
    (folder / name).write_text(prompt())
    (fault,) = check(folder)
    assert name in fault
    assert meant in fault.partition(": ")[2]


def test_notes_backups_and_rulesets_may_lie_in_a_pack(pack):
    folder = pack(research=prompt(), my_numbers="coin = 3")
    for name in ("README.md", "research.toml.bak", "._research.toml", "omen.md"):
        (folder / name).write_text("[[")
    assert check(folder) == []


def test_the_interludes_of_a_pack_are_checked_too(pack):
    (pack() / "interludes").mkdir()
    (pack() / "interludes" / "bluff.toml").write_text('boast = ["{{ nobody }}"]')
    (fault,) = check(pack())
    assert "`nobody` is not a fact" in fault


@pytest.mark.parametrize("command", [("packs", "check"), ("packs", "add"), ("simulate", "--pack")])
def test_a_folder_that_is_no_pack(pack, command):
    empty, absent = grimoire(*command, pack()), grimoire(*command, "nowhere")
    assert (empty.code, absent.code) == (1, 1)
    assert "holds no file of a pack" in empty.err
    assert "no folder or pack called 'nowhere'" in absent.err


def test_no_game_begins_with_a_faulty_pack(pack, journals):
    told = grimoire("new", "--quick", "--pack", pack(omen=plain(text="{{ 9 ** 999999999 }}")))
    assert told.code == 1
    assert "omen.toml, prompt mine" in told.err
    assert not list(journals.rglob("*.jsonl"))
