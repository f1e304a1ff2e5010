"""A player's own glyph: find its spell, print a sheet for it, and take it from a photograph."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from companion.app.reading import spell_finder
from companion.app.reading.game_reader import GameReader
from companion.app.writing.attachments import Attachment
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.base.printing import one_line
from companion.base.prose import public
from companion.glyph import drawing_files
from companion.glyph.drawing import Drawing
from companion.host.interface import Host
from companion.rules.engine import cards
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.spells.own_drawing import ROOM_FOR_IT

if TYPE_CHECKING:
    from companion.app.session import Session
    from companion.glyph.photo.ink import Ink

# A photograph's ink takes the place of our glyph, lies over it, or fills its centre.
Place = Literal["alone", "over", "centre"]
SHEET_FORMATS = ("pdf", "png", "svg")


def spell_called(game: GameReader, typed: str) -> Spell:
    """The open or finished spell that a player means by what they typed."""
    table = game.table
    spells = sorted((*table.spells, *table.finished), key=lambda spell: spell.number)
    return spell_finder.spell_called(typed, spells)


def title_of(spell: Spell) -> str:
    return one_line(public(spell.name)) or f"The {cards.name(spell.face)}"


def drawing_of(game: GameReader, spell: Spell) -> Drawing | None:
    return drawing_files.load(spell.drawing, game.journals)


def earlier_drawings(game: GameReader, spell: Spell) -> list[str]:
    """The file names of a spell's other drawings, undone ones too, the latest first."""
    with game.lock:
        events = [event for line in game.journal.log.moves.values() for event in line.events]
    own = (e for e in events if e["type"] == "glyph.drawn" and e["number"] == spell.number)
    names = dict.fromkeys(reversed([event["drawing"] for event in own]))
    return [name for name in names if name and name != spell.drawing]


def called_for(game: GameReader, spell: Spell) -> str:
    """The id of the pending decision, if a drawing on this spell would settle it."""
    with game.lock:
        decision, about = game.decision, game.table.spell
    wanted = decision and about and decision.id in ROOM_FOR_IT and about.number == spell.number
    return decision.id if decision and wanted else ""


def go_on(session: "Session", spell: Spell) -> None:
    """Settle what a card called for, now that the player has drawn it."""
    with session.lock:
        if (asked := called_for(session, spell)) == "glyph.ornament":
            session.answer(ROOM_FOR_IT[asked])
            asked = called_for(session, spell)
        if asked:
            session.answer(ROOM_FOR_IT[asked])


def sheet(host: Host, game: GameReader | None, spell: Spell | None, format: str = "pdf") -> bytes:
    """The guide to print and draw on, in one of `SHEET_FORMATS`."""
    from companion.glyph.sheet import draw
    from companion.press.formats import glyph_sheet

    own = None
    if game and spell:
        table = game.public_table()
        spell = next(s for s in (*table.spells, *table.finished) if s.number == spell.number)
        own = _strokes_to_keep(drawing_of(game, spell))
    guide = draw(spell, own)
    if format == "svg":
        return guide.encode()
    title = title_of(spell) if spell else "A glyph"
    return glyph_sheet.render(guide, title, host.typesetter, png=format == "png")


def save_sheet(data: bytes, path: Path, journals: Path, *, replace: bool = False) -> None:
    from companion.app.publishing.export import check_replaceable

    try:
        if path.exists():
            check_replaceable(path, journals, replace)
        write_whole(path, data)
    except OSError as error:
        raise UserError(
            f"The sheet cannot be written to {path} ({error.strerror}). Name another place."
        ) from error


@dataclass(frozen=True)
class Photograph:
    """The ink of a photograph, before it is kept."""

    ink: "Ink"

    @classmethod
    def read(cls, picture: Attachment) -> "Photograph":
        from companion.glyph.photo.ink import lift

        return cls(lift(picture.name, picture.data))

    @property
    def on_sheet(self) -> bool:
        return self.ink.origin is not None

    def likely_place(self, spell: Spell) -> Place:
        """Where the ink should go by default: over our glyph, unless it traces that already."""
        return "alone" if self.ink.traces(spell) else "over"

    def placed(self, spell: Spell, place: Place, before: Drawing | None) -> Drawing:
        """This ink as a spell's drawing.

        Strokes added on the pad stay, unless it stands `alone`.
        """
        from companion.glyph.geometry import RIM, centre_radius

        radius: float | None = None if self.on_sheet else RIM
        scan = self.ink.scan(centre_radius(spell.face) - 6 if place == "centre" else radius)
        if place == "alone":
            return Drawing(alone=True, scan=scan)
        return replace(_strokes_to_keep(before), scan=scan)


def _strokes_to_keep(drawing: Drawing | None) -> Drawing:
    return Drawing(drawing.strokes if drawing and not drawing.alone else ())
