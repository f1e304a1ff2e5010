"""`grimoire glyph`: print a sheet to draw on, and give a spell the player's own drawing."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.app.play import glyph_drawings
from companion.app.play.glyph_drawings import SHEET_FORMATS, Photograph
from companion.base import paths
from companion.base.limits import PHOTO_LIMIT
from companion.glyph import drawing_files, text_art
from companion.host.computer.computer import COMPUTER
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals
from companion.ui.terminal import say

if TYPE_CHECKING:
    from companion.app.session import Session

glyph = typer.Typer(
    no_args_is_help=True, help="Draw a glyph yourself, on paper. `grimoire web` has a drawing pad."
)
_SPELL_HELP = "A face, such as QD, or a name."
SpellArgument = Annotated[str, typer.Argument(metavar="SPELL", help=_SPELL_HELP)]


class Placing(StrEnum):
    ALONE = "alone"
    OVER = "over"
    CENTRE = "centre"


_PLACING_NOTES = {
    "alone": "It takes the place of ours. With --place over or --place centre, ours stays.",
    "over": "It lies over ours. With --place alone, it stands by itself.",
    "centre": "It fills the centre.",
}


@glyph.command("sheet")
def sheet(
    spell: Annotated[
        str | None, typer.Argument(metavar="[SPELL]", help=f"{_SPELL_HELP} By default, bare rings.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A PDF, PNG or SVG file.")
    ] = Path("glyph-sheet.pdf"),
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    journals: Journals = None,
    game: GameName = None,
) -> None:
    """Make a guide to print and draw on."""
    if (format := output.suffix.lower()[1:]) not in SHEET_FORMATS:
        raise typer.BadParameter("End the name after -o with .pdf, .png or .svg.")
    session = None if spell is None else options.open_session(journals, game)
    found = glyph_drawings.spell_called(session, spell or "") if session else None
    path = paths.expanded(output).absolute()
    made = glyph_drawings.sheet(COMPUTER, session, found, format)
    glyph_drawings.save_sheet(made, path, options.open_library(journals).path, replace=force)
    say(f"Print it, draw, and photograph it: {path}")
    say(f"Then: grimoire glyph set {found.face if found else 'SPELL'} PHOTO", "dim")


@glyph.command("set")
def set_drawing(
    spell: SpellArgument,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A photograph or a scan.")],
    place: Annotated[
        Placing | None,
        typer.Option(
            case_sensitive=False, help="By default alone, or over ours if you added to a sheet."
        ),
    ] = None,
    journals: Journals = None,
    game: GameName = None,
) -> None:
    """Take a spell's glyph from a picture of your drawing."""
    from companion.ui.picture_path import read_picture

    session = options.open_session(journals, game)
    found = glyph_drawings.spell_called(session, spell)
    drawing = drawing_files.load(f"drawings/{Path(file).name}", session.journals)
    note = ""
    if not drawing:
        photograph = Photograph.read(read_picture(file, session.journals, PHOTO_LIMIT))
        where = place.value if place else photograph.likely_place(found)
        drawing = photograph.placed(found, where, glyph_drawings.drawing_of(session, found))
        note = _PLACING_NOTES[where]
    events = session.set_drawing(found.number, drawing)
    _print_glyph(session, spell)
    say(f"{events[0].text} {note}" if events else "It has that drawing already.")


@glyph.command("reset")
def reset(spell: SpellArgument, journals: Journals = None, game: GameName = None) -> None:
    """Go back to our glyph. Your drawing is not deleted."""
    session = options.open_session(journals, game)
    found = glyph_drawings.spell_called(session, spell)
    if not (events := session.set_drawing(found.number, None)):
        return say("That glyph is ours already.")
    say(events[0].text)
    say(f"To have yours back: grimoire glyph set {found.face} {found.drawing}", "dim")


@glyph.command("show")
def show(spell: SpellArgument, journals: Journals = None, game: GameName = None) -> None:
    """Show a glyph, as well as a terminal can."""
    _print_glyph(options.open_session(journals, game), spell)
    say("To draw on it, open its spell in `grimoire web`, or print `grimoire glyph sheet`.", "dim")


def _print_glyph(session: "Session", typed: str) -> None:
    """Print the glyph of the spell whose face or name was typed, with any drawing on it."""
    spell = glyph_drawings.spell_called(session, typed)
    drawing = glyph_drawings.drawing_of(session, spell)
    if spell.drawing and not drawing:
        terminal.complain(drawing_files.lost(spell.drawing))
    for row in text_art.draw(spell, 44, 22, not terminal.has_unicode(), drawing):
        print(row.rstrip())


commands = typer.Typer()
commands.add_typer(glyph, name="glyph", rich_help_panel="Your journal")
