"""A half-made drawing: one for each place, which stays there and takes nothing off a glyph."""

import json

import pytest

from companion import Library
from companion.app.play import glyph_drawings, shortcuts
from companion.app.writing.drawing_drafts import DrawingDraft, PadDrawing, glyph_place, sketch_place
from companion.base import paths
from companion.glyph import drawing_files
from companion.glyph.drawing import Drawing, Scan, Stroke, as_data
from tests.web.scenes import PNG, play, stopped_at

A, B, C = (Stroke(False, (0, 0, 60, 900, y, 60)) for y in (100, 200, 300))
PHOTOGRAPH = Scan(PNG, (-900, -900, 900, 900), 1200)


@pytest.fixture
def game(journals):
    return stopped_at(Library(journals), "entry")


@pytest.fixture
def draft(game):
    return DrawingDraft(game, glyph_place(1))


def drawn(*strokes, base="", **version):
    return PadDrawing(strokes, base=base, version=version)


def test_the_newest_drawing_wins_however_late_a_save_comes(draft):
    assert draft.save(drawn(A, B, one=2)) is None
    draft.save(drawn(A, one=3))
    draft.save(drawn(A, C, one=3, two=1))  # after a reload
    draft.save(drawn(A, B, one=2))
    assert draft.load().strokes == (A, C)
    draft.end(drawn(A, one=3, two=2))
    draft.save(drawn(A, C, one=3, two=1))
    assert draft.load() is None


def test_two_pads_that_drew_apart_lose_no_stroke_and_it_is_said_once(draft):
    draft.save(drawn(A, one=1))
    draft.save(drawn(A, B, one=2))
    together = draft.save(drawn(A, C, one=1, two=1))
    assert set(together.strokes) == set(draft.load().strokes) == {A, B, C}
    assert draft.save(drawn(*together.strokes[1:], one=2, two=2)) is None
    draft.end(drawn(A, B, one=2))
    assert draft.load().strokes == together.strokes[1:]


def test_an_old_draft_adds_to_a_newer_drawing_and_takes_nothing_off(game, draft):
    game.set_drawing(1, Drawing((A,)))
    draft.save(drawn(B, base=draft.kept.base, one=1))  # A was rubbed out
    game.set_drawing(1, Drawing((A, C), True, PHOTOGRAPH))
    name = game.state.spell(1).drawing
    assert draft.load() == PadDrawing((A, C, B), True, name, name)


def test_a_sketch_stays_with_its_prompt_through_a_pass_and_when_left_for_later(game):
    place = sketch_place(game, f"head:{game.head}")
    game.pass_prompt()
    assert sketch_place(game, f"head:{game.head}") == place
    game.answer("")
    assert sketch_place(game, f"entry:{game.waiting()[0].id}") == place
    assert sketch_place(play(game, "entry"), f"head:{game.head}") != place


def test_each_free_entry_and_scene_has_its_own_sketch_whatever_anyone_is_called(game):
    friend, foe = (game.table.slots[suit].name for suit in "HS")
    places = [sketch_place(game, each) for each in ("free", f"scene:{friend}", f"scene:{foe}")]
    game.amend("hearts.name", "Pell")
    assert sketch_place(game, "scene:Pell") == places[1]
    game.write("One.")
    game.write_scene(game.scene_with("Pell"), "Two.")
    assert len({*places, sketch_place(game, "free"), sketch_place(game, "scene:Pell")}) == 5


def test_the_drafts_of_release_1_1_are_taken_in(game, draft):
    folder = paths.data_dir() / "drawing-drafts" / game.id
    for name, stroke in (("spell-1/one-4", A), ("spell-1/two-1", B), ("sketch/one-2", C)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(as_data(Drawing((stroke,))) | {"scan": ""})
        (folder / f"{name}.json").write_text(text, encoding="utf-8")
    game.set_drawing(1, Drawing(scan=PHOTOGRAPH))
    assert (draft.load().strokes, draft.load().scan) == ((A, B), game.state.spell(1).drawing)
    first, second = (DrawingDraft(game, sketch_place(game, each)) for each in ("free", "scene:x"))
    assert first.load().strokes == (C,) and second.load() is None and first.load().strokes == (C,)


@pytest.mark.parametrize("asked", ["glyph.ornament", "glyph.centre"])
def test_undo_after_keeping_returns_to_the_question_and_gives_the_drawing_back(journals, asked):
    game = stopped_at(Library(journals), asked)
    before, spell = game.state, game.table.spell
    game.set_drawing(spell.number, Drawing((A,), scan=PHOTOGRAPH))
    glyph_drawings.go_on(game, spell)
    [event] = shortcuts.undo(game)
    assert game.state == before and "change to the glyph" in event.text
    back = DrawingDraft(game, glyph_place(spell.number)).load()
    assert back.strokes == (A,) and drawing_files.load(back.scan, journals).scan == PHOTOGRAPH
