"""A player's own drawing: on the page, on the table, in the book, and never lost."""

import io
import json
import zipfile

import pytest
from PIL import Image

from companion import Library, UserError
from companion.app.play import glyph_drawings
from companion.glyph import drawing_files, drawing_svg, svg, text_art
from companion.glyph.drawing import POINT_LIMIT, STROKE_LIMIT, Drawing, Stroke, parse
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.spell import Ornament, Spell
from companion.rules.grimoire.spells import open_spells
from tests.drawing.reading import stroked_paths
from tests.support import grimoire, pages
from tests.web.scenes import play, stopped_at

HOOK = Drawing((Stroke(True, (-1234, -5321, 60, 0, -5600, 200, 1500, -5300, 200, 0, 0, 40)),))
CROSS = Drawing(
    (Stroke(False, (-900, 0, 300, 900, 0, 300)), Stroke(False, (0, -900, 300, 0, 900, 300))), True
)
INKED = drawing_svg.elements(HOOK)


@pytest.fixture
def game(journals):
    return stopped_at(Library(journals), "entry")


def test_a_drawing_is_on_the_page_and_in_every_book(game, journals, tmp_path):
    game.set_drawing(1, HOOK)
    (shown,) = [entry for entry in game.entries() if entry.about["kind"] == "glyph"]
    assert shown.glyph in pages(journals) and INKED in (journals / shown.glyph).read_text()
    game.write(f"A sketch.\n\n![]({drawing_files.store(CROSS, journals)})")
    printed = stroked_paths(game.export("pdf", tmp_path).path)
    assert {-2468 - 10642j, -1800, -1800j} <= printed
    game.export("md", tmp_path)
    files = [file.read_text() for file in tmp_path.glob("*-files/*.svg")]
    assert all(any(part in file for file in files) for part in (INKED, drawing_svg.elements(CROSS)))
    assert game.export("html", tmp_path).warnings == ()


def test_a_glyph_that_stands_alone_fills_its_plate_in_an_epub(game, tmp_path):
    game.set_drawing(1, CROSS)
    with zipfile.ZipFile(game.export("epub", tmp_path).path) as book:
        glyphs = [book.read(name) for name in book.namelist() if "glyph-" in name]
    plate = max((Image.open(io.BytesIO(data)) for data in glyphs), key=lambda each: each.width)
    at = [plate.convert("RGB").getpixel((plate.width // 8, plate.width // y)) for y in (2, 3)]
    assert at == [(0x21, 0x1B, 0x17), (0xF8, 0xF2, 0xE4)]


def test_drawing_changes_nothing_else_and_the_words_being_written_stay(game, journals):
    twin = stopped_at(Library(journals), "entry")
    game.drafts.keep("Half a sen")
    game.set_drawing(1, HOOK)
    assert (game.draft(), game.decision) == ("Half a sen", twin.decision)
    for each in (game, twin):
        play(each, "action")
    assert game.entries()[-1].notes == twin.entries()[-1].notes
    assert game.state.deck == twin.state.deck


def test_strokes_stay_when_a_spell_gains_and_loses_cards(game, journals):
    game.set_drawing(1, HOOK)
    held = game.state.spell(1).cards
    while game.state.spell(1).cards == held:
        play(game, "action").answer("research")
    move = Move(game.state, game.pack)
    open_spells.lose_card(move, game.state.spell(1), held[0], "Ill luck")
    for spell in (game.state.spell(1), move.state.spell(1)):
        assert INKED in svg.draw(spell, drawing=drawing_files.load(spell.drawing, journals))


def test_a_dotted_guide_goes_only_where_the_player_has_drawn():
    spell = Spell("QD", 1, ("2H", "3H", "4H"), ornaments=(Ornament("4H", "own"),))
    in_the_ring = Drawing((Stroke(False, (0, -5400, 60)),))
    drawn = (svg.draw(spell, drawing=drawing) for drawing in (None, in_the_ring, HOOK))
    dotted = [[row for row in each.split("\n") if "dasharray" in row] for each in drawn]
    assert ["".join(rows).count("M") for rows in dotted] == [2, 1, 0]


def test_reset_and_undo_delete_no_drawing_and_it_can_be_had_back(game, journals):
    face = game.state.spell(1).face
    game.set_drawing(1, HOOK)
    game.set_drawing(1, CROSS)
    game.undo()
    said = grimoire("glyph", "reset", face.lower()).out
    game.refresh()
    earlier = glyph_drawings.earlier_drawings(game, game.state.spell(1))
    assert [drawing_files.load(name, journals) for name in earlier] == [CROSS, HOOK]
    over_it = grimoire("glyph", "sheet", "--force", "-o", journals / earlier[0])
    assert "never replaced" in over_it.err
    assert "ours already" in grimoire("glyph", "reset", face).out
    assert grimoire(*said.rpartition("grimoire ")[2].split()).code == 0
    game.refresh()
    assert game.state.spell(1).drawing == earlier[1]


def test_a_spell_is_found_by_its_name_and_a_wrong_one_lists_them(journals):
    game = stopped_at(Library(journals), "spell.name")
    game.answer("Aunt’s Lantern")
    spell = game.table.spell
    assert glyph_drawings.spell_called(game, " aunt's  LANTERN") == spell
    game.set_drawing(spell.number, HOOK)
    glyph_drawings.go_on(game, spell)
    naming = next(entry for entry in game.entries() if entry.about["kind"] == "naming")
    assert INKED in (journals / naming.glyph).read_text()
    wrong = grimoire("glyph", "reset", "Uncle")
    assert wrong.code == 1 and f"{spell.face} Aunt’s Lantern" in wrong.err


@pytest.mark.parametrize("harm", [b"", b'<metadata id="drawing">[1]</metadata>'])
def test_a_damaged_drawing_gives_our_glyph_and_a_warning(game, journals, harm):
    game.set_drawing(1, HOOK)
    (journals / game.state.spell(1).drawing).write_bytes(harm)
    assert ["missing or damaged" in each for each in game.export("md").warnings] == [True]


def test_the_terminal_shows_the_strokes():
    rows = text_art.draw(Spell("JD"), 30, 15, True, CROSS)
    assert rows[7].count("-") >= 24 and [row.strip() for row in rows[1:7]] == ["|"] * 6
    assert text_art.draw(Spell("JD"), 40, 20, drawing=HOOK) != text_art.draw(Spell("JD"), 40, 20)


@pytest.mark.parametrize(
    "points",
    [[], [1, 2], [1, 2, 0], [1.5, 2, 3], ['"/><script>', 2, 3], [10**9, 0, 5], None, "abc"],
)
def test_only_numbers_are_taken_for_strokes(points):
    with pytest.raises(UserError, match="cannot be read"):
        parse(json.dumps({"strokes": [{"red": False, "points": points}]}))


@pytest.mark.parametrize("strokes, points", [(STROKE_LIMIT + 1, 1), (1, POINT_LIMIT + 1)])
def test_too_many_strokes_are_refused(strokes, points):
    with pytest.raises(UserError, match="Rub some out"):
        parse(json.dumps({"strokes": [{"red": False, "points": [1, 2, 3] * points}] * strokes}))
