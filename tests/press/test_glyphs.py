import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.glyph import colours, geometry, letter_outlines, sigils, strokes, svg, text_art
from companion.rules.engine.cards import FACES, NUMBERS
from companion.rules.grimoire.spell import EMBLEMS, ORNAMENTS, OWN, Ornament, Spell
from tests.press.reading import png

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
SPELL = Spell("QD", cards=("3H", "5S"))


@st.composite
def spells(draw):
    cards = tuple(draw(st.lists(st.sampled_from(NUMBERS), max_size=9, unique=True)))
    kinds = st.sampled_from([*ORNAMENTS, OWN])
    return Spell(
        draw(st.sampled_from(FACES)),
        cards=cards,
        ornaments=tuple(Ornament(card, draw(kinds)) for card in cards[2:]),
        scars=tuple(draw(st.lists(st.sampled_from(NUMBERS), max_size=3))),
        fate=draw(st.sampled_from(["open", "complete", "failed"])),
    )


def shape(marks):
    """Marks without their colour, as a printer with only black ink has them."""
    return tuple(strokes.coloured(marks, False))


def test_forty_sigils_and_forty_joins_differ_in_black_and_white():
    assert len({shape(sigils.sigil(card)) for card in NUMBERS}) == 40
    assert len({shape(geometry.join(card, 150, 60)) for card in NUMBERS}) == 40


def test_the_face_gives_the_shape():
    assert [len(geometry.corners(face)) for face in ("JH", "QH", "KH")] == [3, 4, 5]


def test_every_choice_shows():
    variants = [
        SPELL,
        *(replace(SPELL, ornaments=(Ornament("4D", kind),)) for kind in (*ORNAMENTS, OWN)),
        *(replace(SPELL, centre=emblem) for emblem in EMBLEMS),
        *(replace(SPELL, scars=NUMBERS[:count]) for count in (1, 2, 9)),
        replace(SPELL, fate="failed"),
    ]
    assert len({shape(geometry.figure(spell).marks) for spell in variants}) == len(variants)


@settings(max_examples=12)
@given(spells())
def test_a_glyph_keeps_within_its_bounds_and_leaves_its_centre_free(spell):
    drawn = geometry.figure(spell)
    reach = [abs(curve[0]) for mark in drawn.marks for c in mark.contours for curve in c]
    assert max(reach) <= drawn.radius + 4
    assert spell.fate == "failed" or min(reach) >= geometry.centre_radius(spell.face) - 1


@pytest.mark.parametrize(
    "name", ["</title><script>&", "Тишина λόγος", "西遊記 🧙", "שלום", "\x00\x1b\ufffe", "W" * 600]
)
def test_any_name_stays_text(name):
    root = ElementTree.fromstring(svg.draw(replace(SPELL, name=f"A {name}", words=(name,))))
    tags = {element.tag.partition("}")[2] for element in root.iter()}
    assert tags <= {"svg", "title", "circle", "g", "path", "text"}
    assert root[0].text == (f"A {name}" if name.isprintable() else "A")


def test_a_name_in_the_bundled_alphabets_needs_no_font():
    assert "<text" not in svg.draw(replace(SPELL, name="Тишина λόγος Ærø"))
    assert ">西</text>" in svg.draw(replace(SPELL, name="西"))


def test_a_glyph_brings_its_own_paper_and_picture():
    assert colours.PAPER in svg.draw(SPELL)
    pictured = replace(SPELL, centre="picture")
    assert 'href="data:image/png;base64,' in svg.draw(pictured, png())
    assert "<image" not in svg.draw(pictured, b"<svg/>")


@settings(max_examples=40)
@given(spells(), st.integers(0, 70), st.integers(0, 32), st.booleans())
def test_the_terminal_glyph_fills_its_box_exactly(spell, columns, rows, ascii):
    lines = text_art.draw(spell, columns, rows, ascii)
    assert [len(line) for line in lines] == [columns] * rows
    ink = set("".join(lines)) - {" "}
    assert all(c.isascii() if ascii else "\u2800" <= c <= "\u28ff" for c in ink)
    assert ink or columns < 4 or rows < 2


@pytest.mark.parametrize("ascii", [False, True])
def test_shapes_and_sigils_differ_even_when_small(ascii):
    small = [Spell(face, cards=(card,)) for face in FACES[:3] for card in NUMBERS[:10]]
    assert len({tuple(text_art.draw(spell, 16, 8, ascii)) for spell in small}) == 30


def test_the_manuals_tables_are_up_to_date():
    def elements(text):
        """Not the figures, whose last digit may differ from one machine to the next."""
        return [(e.tag, e.get("d", "").count("M")) for e in ElementTree.fromstring(text).iter()]

    for name, picture in runpy.run_path(str(PICTURES / "glyph_tables.py"))["pictures"]():
        assert elements((PICTURES / f"glyph-{name}.svg").read_bytes()) == elements(picture)


def test_the_letters_traced_beforehand_are_the_fonts_own():
    assert letter_outlines.TRACED.read_text(encoding="utf-8") == letter_outlines.table()


def test_a_glyph_with_common_letters_opens_no_font():
    sample = (
        "import sys; from companion.glyph import svg"
        "\nfrom companion.rules.grimoire.spell import Spell"
        "\nsvg.draw(Spell('QD', cards=('2H',), name='Salt', words=('self-same', 'heav\\u2019n')))"
        "\nsys.exit('fontTools' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", sample], check=False).returncode == 0
