"""A name rests while the writing only hints at what has become of it."""

import random
from types import SimpleNamespace

import pytest

from companion.app.lore import doubts
from companion.app.lore.epithets import with_epithets
from companion.app.lore.told_changes import told_changes
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.story.partings import CAPTIVITY
from tests.story.telling import at_a_prompt, opened
from tests.story.watching import lore, until_turn
from tests.support import grimoire, usual_answer


def callbacks_after(text, *next_turn):
    player = at_a_prompt()
    player.send(text)
    player.play("action")
    player.send(*next_turn)
    lines = player.play(until_turn(20), lambda line: line["decision"].get("default") or "So.")
    decisions = (line["decision"] for line in lines if line["decision"])  # a lucky game is over
    return {name for decision in decisions for name in decision.get("callbacks", ())}


def test_one_whose_fate_is_only_hinted_at_is_not_brought_back_as_if_nothing_had_happened():
    assert "the attic" in callbacks_after("I went to see the roof of the attic.")
    assert "the attic" not in callbacks_after("I went to see the ruins of the attic.")
    assert lore()["the attic"]["condition"] == "open"


@pytest.mark.parametrize(
    ("said", "hints"), [("You moved the urn, Cuthbert.", False), ("Cuthbert has moved.", True)]
)
def test_to_move_a_thing_is_no_hint_of_leaving(said, hints):
    cuthbert = Entity("1", "Cuthbert Nayar", "person", "cast")
    assert bool(doubts.hint(cuthbert, [doubts.Answer("", said)])) == hints


@pytest.mark.parametrize(
    ("said", "hints"),
    [
        ("I was holding Nan's hand, under the table.", False),
        ("I believe they may be holding Nan somewhere.", True),
        ("I let Nan finish a sentence.", False),
        ("Nan is in for a long sentence.", True),
    ],
)
def test_an_everyday_use_of_a_word_is_no_hint_of_prison(said, hints):
    assert (
        bool(doubts.hint(Entity("1", "Nan", "person", "cast"), [doubts.Answer("", said)])) == hints
    )


def test_a_hint_is_settled_by_the_players_word():
    still_open = {"lore": {"edit": "condition", "name": "the attic", "to": "open"}}
    assert "the attic" in callbacks_after("I went to see the ruins of the attic.", still_open)


def test_a_friend_whose_fate_is_hinted_at_is_asked_about_before_a_meeting():
    player = opened()
    slots = player.play("action")[-1]["table"]["slots"].values()
    hints = [f"{each['name']} went up to the gallows field." for each in slots]
    grimoire("write", " ".join(hints))
    decision = player.send("consort")["decision"]
    assert decision["id"] == "lore.condition" and any(x in decision["prompt"] for x in hints)
    shown = player.send("dead")
    assert "parting" in next(e["prompt"] for e in shown["events"] if e["type"] == "dealt")


def test_another_persons_fate_puts_nobody_else_in_doubt():
    temmu = Entity("1", "Temmu", "person", "cast", pronouns="they/them")
    story = "Temmu was right. Zael drowned there with the chisel in their hand."
    assert doubts.hint(temmu, [doubts.Answer("", story)]) == ""
    zael = Entity("2", "Zael", "person", "cast", pronouns="they/them")
    assert [(each.entity, each.to) for each in told_changes(story, [temmu, zael])] == [
        (zael, "dead")
    ]


@pytest.mark.parametrize("seed", range(5))
def test_doubts_follow_entries_that_are_added_edited_and_undone(seed):
    tom, chance = Entity("1", "Tom", "person", "named"), random.Random(seed)
    stories = (
        "Tom went over the wall.",
        "Tom pours the tea.",
        "My brother Tom hums.",
        "We buried my brother.",
        "It rained.",
    )
    entries, kept, verdicts = [], doubts.Doubts(), set()
    for _ in range(60):
        entry = SimpleNamespace(about={"turn": 1}, prompt="", prose=chance.choice(stories))
        at = chance.randrange(len(entries) + 1)
        edited = [*entries[:at], entry, *entries[at + 1 :]]
        entries = chance.choice([[*entries, entry], [*entries, entry], edited, entries[:-1]])
        unsaved = doubts.Answer("", chance.choice(("", "", *stories)))
        kept.update(entries, unsaved)
        (known,) = with_epithets([tom], entries)
        expected = bool(doubts.hint(known, [unsaved, *doubts.answers_since_told(known, entries)]))
        assert (tom in kept) == expected
        verdicts.add(expected)
    assert verdicts == {True, False}


def test_the_last_beat_of_one_who_may_be_back_waits_until_the_player_has_said():
    player = opened()
    name = player.play("action")[-1]["table"]["slots"]["H"]["name"]
    player.send({"lore": {"edit": "condition", "name": name, "to": "held"}})

    def answer(shown):
        if shown["decision"]["id"] == "entry" and shown["table"]["turn"] > CAPTIVITY:
            return f"I unlocked the cell, and set {name} free."
        return usual_answer(shown)

    lines = player.play(
        lambda shown: shown["table"]["turn"] > CAPTIVITY + 4,
        lambda shown: "here" if shown["decision"]["id"] == "lore.condition" else answer(shown),
    )
    dealt = [e["prompt"] for line in lines for e in line["events"] if e["type"] == "dealt"]
    assert not [id for id in dealt if "parting" in id and "held" in id]
    assert lines[-1]["table"]["slots"]["H"]["condition"] == "here"


def test_a_fate_that_is_told_before_the_name_puts_it_in_doubt():
    anton = Entity("1", "Anton Brill", "person", "link")
    answer = doubts.Answer("", "They hang him at noon. His name was Anton Brill.")
    assert doubts.hint(anton, [answer]) == "They hang him at noon."


@pytest.mark.parametrize(("prompt", "is_doubted"), [("It snows.", True), ("Visit Mirela.", False)])
@pytest.mark.parametrize("condition", ["held", "away"])
def test_one_who_is_not_here_and_is_seen_at_work_may_be_back(condition, prompt, is_doubted):
    mirela = Entity("1", "Mirela", "person", "added", condition=condition)
    answer = doubts.Answer(prompt, "Mirela splints my fingers with a spoon.")
    assert bool(doubts.hint(mirela, [answer])) == is_doubted


@pytest.mark.parametrize(("about", "is_doubted"), [({}, True), ({"words": "1.3"}, False)])
def test_a_boast_puts_nobody_in_doubt(about, is_doubted):
    aud = Entity("1", "Aud", "person", "added")
    entry = SimpleNamespace(about=about, prompt="", prose="I have Aud in a cage.")
    assert bool(doubts.hint(aud, doubts.answers_since_told(aud, [entry]))) == is_doubted


def test_no_visit_is_paid_to_the_cell_of_one_who_may_have_been_let_out():
    player = opened()
    cast = [each["name"] for each in player.play("action")[-1]["table"]["slots"].values()]
    player.send(*({"lore": {"edit": "condition", "name": name, "to": "held"}} for name in cast))
    player.play(
        until_turn(3),
        lambda line: "research" if line["decision"]["id"] == "action" else usual_answer(line),
    )
    player.play("entry")
    player.send(" ".join(f"{name}, let out that morning, stood in the porch." for name in cast))
    player.play("action")
    assert player.send("consort")["decision"]["id"] == "lore.condition"
