"""Beginning, keeping and playing a pack of one's own."""

import shutil

import pytest

from companion.content.packs.pack_files import TABLES, PackFolder
from companion.rules.engine.cards import NUMBERS
from companion.rules.packs.consequence import Consequence
from tests.support import Player, grimoire

MINE = """[[prompt]]
id = "mine"
card = "7H"
text = "Où est le café de {{ friend }}?"
themes = ["body-horror"]
effect = { coin = -1, lose = "friend" }
"""
WHOLE_TABLE = "replace = true\n" + "".join(
    f'[[prompt]]\nid = "{card}"\ncard = "{card}"\ntext = "Wer klopft, {{{{ wizard }}}}?"\n'
    for card in NUMBERS
)


def prompts(folder, table="research"):
    return {p.id: p for ps in PackFolder.open(folder).table(table).values() for p in ps}


def first_research_prompt(pack):
    player = Player.begin("--pack", pack, "--name", "Ash")
    player.send("research")
    player.play(
        until=lambda shown: (
            "Research" in shown["decision"]["title"] and shown["decision"]["id"] == "entry"
        )
    )
    return player.last["decision"]["prompt"]


def test_the_starter_is_sound_and_adds_to_our_prompts(tmp_path):
    assert grimoire("packs", "new", "mine").code == 0
    assert grimoire("packs", "check", "mine", "--json").json["prompts"] == 5
    assert prompts(tmp_path / "mine").keys() > prompts(None).keys()


def test_every_line_of_the_starters_ruleset_works(tmp_path):
    grimoire("packs", "new", "mine")
    file = tmp_path / "mine" / "house-rules.toml"
    lines = file.read_text().splitlines()
    file.write_text("\n".join(line.removeprefix("# ") if " = " in line else line for line in lines))
    assert "sound ruleset" in grimoire("packs", "check", file).out
    assert grimoire("new", "--quick", "--json", "--rules", file).json["table"]["coin"] == 3


def test_a_copy_holds_all_our_prompts(tmp_path):
    files = grimoire("packs", "new", "french", "--copy", "--json").json["files"]
    assert {f"{table}.toml" for table in TABLES} | {"interludes/bluff.toml"} < set(files)
    assert prompts(tmp_path / "french") == prompts(None)
    assert grimoire("packs", "check", "french").code == 0


def test_a_starter_is_never_written_over_the_players_work(pack):
    folder = pack(research=MINE)
    assert grimoire("packs", "new", folder).code == 1
    assert [file.read_text("utf-8") for file in folder.iterdir()] == [MINE]


def test_a_game_asks_the_players_prompts(pack):
    assert first_research_prompt(pack(research=WHOLE_TABLE)) == "Wer klopft, Ash?"


def test_an_added_pack_is_found_by_name_when_its_folder_is_gone(pack):
    folder = pack(research=WHOLE_TABLE)
    assert grimoire("packs", "add", folder, "--json").json["id"] == "my-pack"
    shutil.rmtree(folder)
    listed = grimoire("packs", "--json").json
    assert [(p["id"], p["prompts"]) for p in listed["packs"][1:]] == [("my-pack", 40)]
    assert first_research_prompt("My Pack") == "Wer klopft, Ash?"


def test_an_added_pack_is_replaced_only_when_asked(pack):
    folder = pack(research=WHOLE_TABLE)
    grimoire("packs", "add", folder)
    (folder / "research.toml").unlink()
    pack(quest=MINE)
    assert "--replace" in grimoire("packs", "add", folder).err
    assert grimoire("packs", "check", "my-pack", "--json").json["prompts"] == 40
    assert grimoire("packs", "add", folder, "--replace", "--json").json["prompts"] == 1


def test_a_damaged_pack_does_not_hide_the_list(pack, home):
    grimoire("packs", "add", pack(research=MINE))
    (home / "data/packs/my-pack/research.toml").write_text("[[")
    listed = grimoire("packs")
    assert listed.code == 0
    assert "not valid TOML" in listed.out
    assert "long-study" in listed.out


def test_a_translation_keeps_the_card_and_the_costs(pack):
    ours = next(p for p in prompts(None).values() if len(p.consequences) == 2)
    labels = 'choice = [{ label = "Oui" }, { label = "Non" }]'
    mine = prompts(pack(research=f'[[prompt]]\nid = "{ours.id}"\ntext = "Qui?"\n{labels}'))
    assert mine.keys() == prompts(None).keys()
    assert mine[ours.id].text == "Qui?"
    assert [vars(option) for option in mine[ours.id].consequences] == [
        vars(option) | {"label": label}
        for option, label in zip(ours.consequences, ("Oui", "Non"), strict=True)
    ]


def test_an_overlay_can_change_a_cost_alone(pack):
    ours = next(p for p in prompts(None).values() if len(p.consequences) == 2)
    mine = prompts(pack(research=f'[[prompt]]\nid = "{ours.id}"\neffect = {{ wounds = 2 }}'))
    assert (mine[ours.id].text, mine[ours.id].consequences) == (ours.text, (Consequence(wounds=2),))


SAVED = {
    "BOM": MINE.encode("utf-8-sig"),
    "CRLF": MINE.replace("\n", "\r\n").encode(),
    "UTF-16": MINE.encode("utf-16"),
    "Windows-1252": MINE.encode("cp1252"),
    "lower case": MINE.replace("7H", "7h").encode(),
    "in words": MINE.replace("7H", "Seven of hearts").encode(),
    "capitals": MINE.replace('"friend"', '"Friend"').encode(),
    "one theme": MINE.replace('["body-horror"]', '"Body horror"').encode(),
    "a quoted minus": MINE.replace("-1", '"−1"').encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_pack_reads_alike_however_it_was_saved(pack, way):
    (pack() / "Research.TOML").write_bytes(SAVED[way])
    mine = PackFolder.open(pack()).table("research")["7H"][-1]
    assert mine.text == "Où est le café de {{ friend }}?"
    assert mine.themes == ("body-horror",)
    assert mine.consequences == (Consequence(coin=-1, lose="friend"),)
