import json
import shutil

import pytest

from tests.support import Player, grimoire, grimoire_apart, pages, usual_answer

TABLE = "turn coin corruption wounds omens deck faces hand discard removed spells goal ending"


def test_a_whole_game_keeps_the_published_shape_and_puts_every_entry_on_a_page(journals):
    lines = Player.begin(seed=3).play()
    for line in lines:
        table, decision = line["table"], line["decision"]
        assert {"head", "error", "events", "table", "decision", "offers"} == set(line)
        assert {*TABLE.split(), "wizard", "values", "slots"} <= set(table)
        held = [card for spell in table["spells"] for card in spell["cards"]]
        assert table["deck"] + len(held + table["hand"] + table["discard"] + table["removed"]) == 42
        if decision and "draft" in decision:
            assert usual_answer(line) in pages(journals)
    assert (lines[0]["table"]["turn"], lines[0]["decision"]["id"]) == (1, "action")
    assert lines[-2]["table"]["ending"] and lines[-1]["decision"] is None
    assert len({line["head"] for line in lines}) == len(lines)
    assert grimoire("status", "--json").json == lines[-1]["table"]
    assert "Written at" not in next(journals.glob("games/*/*.jsonl")).read_text(encoding="utf-8")


def test_with_no_game_it_begins_one_and_ends_quietly_with_its_input():
    (line,) = grimoire("--json").lines
    assert line["decision"]["id"] == "action"
    assert len(grimoire("games", "--json").json) == 1


def test_quitting_at_any_decision_resumes_at_that_decision():
    player = Player.begin(seed=3)
    shown = player.send()
    for _ in range(40):
        shown = player.send(usual_answer(shown))
        again = player.send()
        assert (again["head"], again["table"]) == (shown["head"], shown["table"])
        assert again["decision"] == shown["decision"]


@pytest.mark.heavy
def test_the_same_seed_and_answers_give_the_same_game_in_another_process(tmp_path, monkeypatch):
    here = Player.begin(seed=8).play(until=lambda line: line["table"]["turn"] > 12)
    monkeypatch.setenv("PYTHONHASHSEED", "99")
    other = ("--journals", tmp_path / "other")
    grimoire_apart("new", "--quick", "--seed", 8, *other)
    replies = "".join(json.dumps({"answer": usual_answer(line)}) + "\n" for line in here[:-1])
    there = grimoire_apart("play", "--json", *other, input=replies).lines
    assert [line | {"head": ""} for line in there] == [line | {"head": ""} for line in here]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("research", "not JSON"),
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('["research"]', "not a JSON object"),
        ("{}", "one of answer"),
        ('{"undo": "no"}', "one of answer"),
        ('{"answer": "research", "undo": true}', "one of answer"),
        ('{"answer": 7}', "is text"),
        ('{"answer": "dance"}', "not one of the choices"),
        ('{"answer": "heal"}', "no Wound"),
        ('{"answer": "research", "head": "00000000"}', "stale"),
        ('{"undo": true}', "no move to take back"),
        ('{"pass": true}', "no prompt to pass"),
        ('{"turn_page": true}', "not open"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_line_changes_nothing_and_says_why(line, why):
    Player.begin()
    before, after = grimoire("play", "--json", input=line + "\n").lines
    assert why in after["error"]
    assert after | {"error": None} == before


def test_a_retry_cannot_play_twice(journals):
    player = Player.begin()
    reply = {"answer": "Only once.", "head": player.play(until="entry")[-1]["head"]}
    first = player.send(reply)
    second = player.send(reply)
    assert "stale" in second["error"] and second["head"] == first["head"]
    assert pages(journals).count("Only once.") == 1


def test_prose_sent_to_a_stale_head_is_kept():
    player = Player.begin()
    head = player.play(until="entry")[-1]["head"]
    player.send("The first to arrive.", {"answer": "The second to arrive.", "head": head})
    assert "The second to arrive." in grimoire("recover").out


def test_undo_takes_back_one_answer_and_does_not_change_the_next_card():
    player = Player.begin()
    before, drawn = player.send(), player.send("research")
    assert player.send({"undo": True})["table"] == before["table"]
    assert player.send("consort")["table"]["discard"] == drawn["table"]["hand"]


def test_the_harsh_rules_forbid_going_back_past_a_draw_and_no_other_undo():
    player = Player.begin("--rules", "harsh")
    assert player.send("research", "refuse", {"undo": True})["error"] is None
    assert "past a draw" in player.send({"undo": True})["error"]
    assert grimoire("undo", "--yes").code == 1


def test_paper_play_begins_with_the_opening_face():
    player = Player.begin("--cards", "paper")
    decision = player.send()["decision"]
    assert (decision["id"], decision["kind"], "default" in decision) == ("card", "card", False)
    assert "only faces" in player.send("7h")["error"]
    table = player.send("queen of diamonds", "research", "7♥")["table"]
    assert (table["spells"][0]["face"], table["hand"], table["faces"]) == ("QD", ["7H"], 11)


def test_words_come_from_the_page_shown_and_the_journal_names_it(journals):
    player = Player.begin("--book", "macbeth")
    first = player.play(until="words")[-1]["decision"]
    assert first["default"].split() == first["page"]["suggestions"][0]
    page = player.send({"turn_page": True})["decision"]["page"]
    assert page["book"] == "Macbeth" and page["page"] != first["page"]["page"]
    player.send(" ".join(page["suggestions"][-1]))
    player.play(until="action")
    assert player.last["table"]["spells"][0]["words"] == page["suggestions"][-1]
    assert f"Macbeth, page {page['page']}" in pages(journals)


def test_a_picture_for_the_centre_is_copied_in_and_anything_else_is_refused(journals, tmp_path):
    player = Player.begin(seed=3)
    player.play(until="glyph.centre")
    (tmp_path / "notes.png").write_text("no picture")
    assert "no file" in player.send("picture", "missing.png")["error"]
    assert "not a PNG" in player.send("notes.png")["error"]
    (tmp_path / "my cat.gif").write_bytes(
        b"GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;"
    )
    assert player.send(f"'{tmp_path / 'my cat.gif'}'")["error"] is None
    assert len(list(journals.glob("pictures/my-cat-*.gif"))) == 1
    assert any("data:image/gif" in svg.read_text() for svg in journals.glob("glyphs/**/*.svg"))


def test_a_game_goes_on_with_our_prompts_if_its_pack_has_gone(tmp_path):
    assert grimoire("packs", "new", tmp_path / "mine").code == 0
    Player.begin("--pack", tmp_path / "mine")
    shutil.rmtree(tmp_path / "mine")
    result = grimoire("play", "--json", input='{"answer": "consort"}\n')
    assert result.lines[-1]["error"] is None and "is not there" in result.err
