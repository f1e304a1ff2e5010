"""Export a game as a book: gather its manuscript, and write the file safely."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from companion.app.embedded_notes import embedded_notes
from companion.app.game_reader import GameReader
from companion.app.saves.states import load_spells, load_state
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug, write_whole
from companion.base.messages import remedy
from companion.base.prose import public
from companion.base.settings import language_tag
from companion.journal.entries import Entry
from companion.press.manuscript import (
    PAPERS,
    CastMember,
    ExportOptions,
    Manuscript,
    ManuscriptEntry,
)
from companion.rules.cards import SUITS
from companion.rules.endings import ENDINGS
from companion.rules.spell import Spell
from companion.rules.state import State
from companion.rules.wizard import Person, role

__all__ = [
    "FORMATS",
    "PAPERS",
    "ExportExists",
    "ExportOptions",
    "ExportResult",
    "export",
    "file_name",
    "manuscript",
]

FORMATS = ("pdf", "epub", "html", "md")

_FREE_HEADING = "Between turns"


class ExportExists(UserError):
    """There is a file at the path already, and `replace` was not given."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is there already.", remedy("replace-export", path=path))
        self.path = path


@dataclass(frozen=True)
class ExportResult:
    path: Path
    format: str
    warnings: tuple[str, ...]  # sentences for the player, such as that a picture is missing


def export(
    session: GameReader,
    format: str = "pdf",
    path: Path | None = None,
    *,
    options: ExportOptions | None = None,
    replace: bool = False,
) -> ExportResult:
    """Make the book, from the pages as they stand. `path` is a file, or a folder to put it in."""
    from companion.press.formats import print_book

    options = options or ExportOptions()
    if format not in FORMATS or options.paper not in PAPERS:
        raise UserError(
            f"Choose a format from {', '.join(FORMATS)}, and a paper from {', '.join(PAPERS)}."
        )
    options = _with_language(options, options.language or session.settings.language)
    try:
        path = _destination(session, format, path, options, replace)
        folder = path.with_name(f"{slug(path.stem, 'grimoire')}-files")
        with session.lock:  # and not while the pages are set, which takes seconds
            written = manuscript(session)
        edition = print_book(written, format, options, folder.name)
        for name, data in edition.files.items():
            write_whole(folder / name, data)
        write_whole(path, edition.data)
    except OSError as error:
        raise UserError(
            f"The book cannot be written to {path or session.folder.path} ({error.strerror}).",
            remedy("export-elsewhere"),
        ) from error
    return ExportResult(path, format, edition.warnings)


def _with_language(options: ExportOptions, typed: str) -> ExportOptions:
    try:
        return replace(options, language=language_tag(typed))
    except ValueError as error:
        raise UserError(f"The language is not right: {error}.") from error


def file_name(session: GameReader, format: str, options: ExportOptions) -> str:
    """With the game's tag, since two wizards of one name must not share a file."""
    stem = f"{slug(session.public_table().wizard.name)}-{session.journal.id.rpartition('-')[2]}"
    return f"{stem}{'-spells' * options.spells_only}.{format}"


def _destination(
    session: GameReader, format: str, path: Path | None, options: ExportOptions, replace: bool
) -> Path:
    journals = session.folder.path
    name = file_name(session, format, options)
    path = paths.expanded(path or journals / "exports" / name).absolute()
    if path.is_dir():
        path /= name
    if not path.exists():
        return path
    if not path.is_file():
        raise UserError(f"{path} is not an ordinary file.", remedy("name-export-file"))
    if _is_original(path, journals):
        raise UserError(
            f"{path} is part of your journals, and is never replaced.", remedy("name-export")
        )
    if not replace:
        raise ExportExists(path)
    return path.resolve()


def _is_original(path: Path, journals: Path) -> bool:
    """Whether this is a page, wherever it lies, or any other file of the journals but a book."""
    with path.open("rb") as file:
        start = file.read(65536)
    if (
        start.startswith((b"%PDF", b"PK\3\4", b"<!DOCTYPE html>"))
        or b"grimoire-export:" in start[:200]
    ):
        return False
    inside, exports = path.resolve().is_relative_to, journals.resolve() / "exports"
    return b"<!-- entry " in start or (inside(journals.resolve()) and not inside(exports))


def manuscript(session: GameReader) -> Manuscript:
    table = session.public_table()
    entries = tuple(_entries(session))
    # A spell whose heading was changed on the page goes by its new name.
    names = {e.spell: e.heading for e in entries if e.kind == "naming" and e.retitled}
    spells = [replace(s, name=names.get(s.number, s.name)) for s in table.finished + table.spells]
    cast = [_member(p, f"A {role(s)}", s) for s in SUITS if (p := table.slots[s])]
    cast += [_member(person, "Gone from the story") for person in table.departed]
    record = (
        f"The rules were “{table.rules.name}”. At turn {table.turn} the count stood at Coin "
        f"{table.coin}, Wounds {table.wounds}, Corruption {table.corruption}, Omens {table.omens}."
    )
    return Manuscript(
        id=session.journal.id,
        folder=session.folder.path,
        wizard=table.wizard.name,
        pronouns=table.wizard.pronouns,
        goal=table.wizard.goal,
        values=table.wizard.values,
        cast=tuple(cast),
        reputation=str(table.reputation),
        ending=ENDINGS[table.ending][0] if table.ending else "",
        record=record,
        spells=tuple(spells),
        entries=entries,
        warnings=tuple(session.omissions()),
        notes=embedded_notes(session, session.public_entries()),
    )


def _member(person: Person, part: str, suit: str = "") -> CastMember:
    return CastMember(person.name, f"{part} ({person.pronouns})", person.fragment, suit)


def _entries(session: GameReader) -> Iterator[ManuscriptEntry]:
    lineage = session.journal.lineage()
    headings = {_FREE_HEADING, *(e.get("heading", "") for line in lineage for e in line.events)}
    written = {_letters(heading) for heading in headings}
    moves = {record.id: i for i, line in enumerate(lineage) for record in line.entries}
    sketches = list(_sketches(session))

    def state(move: int) -> State:
        loaded = load_state(lineage[move].state, session.journal.id)
        assert isinstance(loaded, State)
        return loaded

    titles = {entry.id: entry.heading for entry in session.entries()}
    for entry in session.public_entries():
        kind, move = entry.about.get("kind", ""), moves.get(entry.id, 0)
        glyph: Spell | None = None
        if entry.glyph and sketches[move]:
            glyph = state(move).spell(sketches[move])
        yield ManuscriptEntry(
            entry.night,
            kind,
            entry.heading,
            entry.prompt,
            _edited(entry, state(max(move - 1, 0))) if kind == "wizard" else entry.notes,
            entry.prose,
            spell=entry.about.get("spell", 0),
            glyph=glyph,
            page=entry.path,
            retitled=not entry.undone and _letters(titles.get(entry.id, "")) not in written,
            undone=entry.undone,
            waiting=entry.waiting,
            loose=entry.loose,
            earlier=entry.earlier,
        )


def _letters(heading: str) -> str:
    """A heading as it is known again, even after an editor has turned its suits into `?`."""
    return re.sub(r"[\W_]", "", public(heading))


def _sketches(session: GameReader) -> Iterator[int]:
    """For each move, the number of the spell that was last changed: the one its glyph shows."""
    known: dict[int, object] = {}
    latest = 0
    for line in session.journal.lineage():
        for spell in load_spells(line.state):
            drawn = (spell.cards, spell.ornaments, spell.fate)
            if known.setdefault(spell.number, drawn) != drawn:
                known[spell.number], latest = drawn, spell.number
        yield latest


def _edited(opening: Entry, state: State) -> tuple[str, ...]:
    """The lines of the opening record that the player has rewritten. The book lists the rest."""
    wizard = state.wizard
    endings = [wizard.goal, *(f"{value}." for value in wizard.values.values())]
    endings += [p.fragment or f"({p.pronouns})." for p in state.slots.values() if p]
    given = tuple(filter(None, (public(each).rstrip() for each in endings)))
    return tuple(note for note in opening.notes if not note.rstrip().endswith(given))
