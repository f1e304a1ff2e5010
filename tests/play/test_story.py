"""Fresh games, echoes, comfort, and the first entry quoted back."""

import json
from dataclasses import replace
from pathlib import Path

from companion import Library
from companion.base.settings import THEMES
from companion.content.packs.pack_loader import LoadedPack
from companion.rules import games
from companion.rules.engine.cards import NUMBERS
from companion.rules.grimoire.spell import Spell
from tests.support import Player, grimoire, pages

MARKED = "I owe the river {{ a }} *name*."


def asked(journals):
    return Library(journals).open().state.asked


def meet_the_four_of_hearts(*options):
    grimoire("new", "--quick", "--cards", "paper", *options)
    return Player().send("QD", "consort", "4H")["decision"]


def consort(prose):
    """Answers that consort at every turn, writing the same thing each time."""

    def answer(line):
        decision = line["decision"]
        if decision["id"] == "action":
            return "consort"
        return prose if "draft" in decision else decision["default"]

    return answer


def until_turn(turn):
    return lambda line: line["table"]["turn"] >= turn or line["table"]["ending"]


def test_a_new_game_prefers_prompts_that_earlier_games_have_not_asked(journals, monkeypatch):
    monkeypatch.setattr("companion.app.play.new_game.new_seed", lambda: 5)
    meet_the_four_of_hearts()
    first = asked(journals)
    meet_the_four_of_hearts("--seed", 5)
    assert asked(journals) == first
    meet_the_four_of_hearts()
    assert asked(journals) != first


def test_a_marked_sentence_comes_back_once_exactly_and_the_log_never_holds_it(journals):
    player = Player.begin()
    grimoire("write", f"Rain again. =={MARKED}== %% ==Not this.== %%")
    lines = player.play(until=until_turn(6), answer=consort("Plain."))
    echoed = [line for line in lines if MARKED in line["decision"]["prompt"]]
    assert len(echoed) == 1 and echoed[0]["decision"]["id"] == "entry"
    assert not any("Not this" in json.dumps(line) for line in lines)
    assert pages(journals).count("I owe the river") == 1
    grimoire("export", "-o", "book.md")
    assert Path("book.md").read_text(encoding="utf-8").count("I owe the river") == 2
    assert "I owe the river" not in next(journals.glob("games/*/*.jsonl")).read_text("utf-8")


def test_an_echo_changes_no_odds():
    marked = Player.begin().play(until=until_turn(9), answer=consort(f"=={MARKED}=="))
    plain = Player.begin().play(until=until_turn(9), answer=consort(MARKED))
    assert [line["table"] for line in marked] == [line["table"] for line in plain]
    assert [line["decision"] for line in marked] != [line["decision"] for line in plain]


def test_a_veiled_theme_is_never_shown_and_its_costs_stand(journals):
    pack = LoadedPack()
    card = next(c for c in NUMBERS if all(p.themes for p in pack.prompts("research", c)))

    def research():
        player = Player.begin("--cards", "paper")
        prompt = player.send("QD", "research", card, "refuse")["decision"]["prompt"]
        lines = player.play(until=lambda line: any(e["type"] == "entry" for e in line["events"]))
        return prompt, lines[-1]["table"]

    grimoire("settings", "veils", ", ".join(THEMES).replace("body-horror", "Body Horror"))
    veiled, veiled_table = research()
    written = pages(journals)
    grimoire("settings", "veils", "--reset")
    seen, seen_table = research()
    assert veiled != seen and veiled_table == seen_table
    assert seen[:30] not in written


def test_any_prompt_can_be_passed_and_it_stays_passed(journals):
    player = Player.begin()
    first = player.play(until="entry")[-1]["decision"]["prompt"]
    neutral = player.send({"pass": True})["decision"]["prompt"]
    assert neutral != first and player.send()["decision"]["prompt"] == neutral
    player.send("Something else.")
    assert neutral[:20] in pages(journals) and first[:30] not in pages(journals)


def test_the_last_prompt_quotes_the_first_entry_without_its_private_text():
    player = Player.begin()
    player.play(until="entry")
    player.send("%%A secret.%% I began with a borrowed pen and no notion of the cost. And so on.")
    player.play(until="action")
    player.send("retire")
    last = player.play()[-2]["decision"]["prompt"]
    assert "“I began with a borrowed pen and no notion of the cost.”" in last


def test_the_first_entry_is_quoted_though_it_was_written_outside_any_turn():
    player = Player.begin()
    grimoire("write", "Only this.")
    player.send("retire")
    last = player.play(answer=lambda line: "")[-2]["decision"]["prompt"]
    assert "“Only this.”" in last


def test_a_faces_serial_starts_at_its_beginning_in_every_game():
    pack = LoadedPack(familiar=["quest-faces-jh-1", "quest-faces-jh-2"])
    state = replace(Library().new_game().begin().state, spells=(Spell("JH"),), discard=("2C",))
    for answer in ("quest", "JH", "discard", "2C", "discard"):
        state, _ = games.apply(state, answer, pack)
    assert state.asking.id == "quest-faces-jh-1"
