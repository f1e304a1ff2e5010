"""The book knows the game's own lines on a page, and keeps up with how the rules word them."""

import random
import re

from companion import GamePlan, Library
from companion.app.publishing.manuscripts import manuscript
from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import load_ruleset
from companion.press.book.choices import BookChoices
from companion.press.book.margin_notes import SHORTER
from companion.rules import games
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast.slots import with_cast
from companion.rules.grimoire.cast.wizard_sheet import roll_sheet
from companion.rules.grimoire.state import State
from tests.conformance import random_answer

PACK = LoadedPack()


def test_the_prompt_after_a_brunch_is_no_part_of_its_scene_under_any_heading(journals):
    game = Library(journals).new_game(GamePlan(3, "gentle")).begin()
    game.answer("bluff")
    while not game.state.asking:
        game.answer(game.decision.default)
    while not game.decision.prose:
        game.answer(game.decision.default)
    game.answer("I walked home.")
    page, heading = game.page_file(), game.entries()[-1].heading
    assert manuscript(game).entries[-1].kind == "aftermath"
    page.write_text(page.read_text("utf-8").replace(heading, "The walk home"), "utf-8")
    last = manuscript(Library(journals).open()).entries[-1]
    assert (last.heading, last.kind) == ("The walk home", "aftermath")


def test_each_pattern_for_the_margin_matches_a_note_that_the_rules_write():
    unmatched = set(SHORTER)
    for seed in range(40):
        sheet, luck = roll_sheet(PACK.quick_start, seed), random.Random(seed)
        blank = with_cast(State(load_ruleset("gentle"), sheet.wizard, seed), sheet.slots)
        state, _ = grimoire.begin(blank, PACK)
        while unmatched and (decision := games.pending(state)):
            state, events = games.apply(state, random_answer(state, decision, luck), PACK)
            notes = [note for event in events if event.entry for note in event.entry.notes]
            unmatched -= {each for each in unmatched for note in notes if re.fullmatch(each, note)}
    assert unmatched == set()


def test_a_rival_does_not_repeat_a_boast_that_is_left_out_of_the_book(journals):
    game = Library(journals).new_game(GamePlan(3, "gentle")).begin()
    game.answer("bluff")
    while not game.state.asking:
        decision = game.decision
        game.answer(
            f"{decision.default} Zebras wept for me." if decision.spoken else decision.default
        )
    entries = game.public_entries()
    assert any("Zebras" in entry.prompt for entry in entries)
    first = next(entry for entry in entries if "Zebras" in entry.prose)
    quoting = [e.id for e in game.journal.entries() if first.id in e.prompt]
    written = manuscript(game, choices=BookChoices(entries_left_out=frozenset({first.id})))
    prompts = [entry.prompt for entry in written.entries if entry.id in quoting]
    assert prompts and all(prompts) and "Zebras" not in "".join(prompts)
