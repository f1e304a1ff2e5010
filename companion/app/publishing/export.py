"""Export a game as a book: gather its manuscript, and write the file safely."""

import re
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from companion.app.publishing import book_file
from companion.app.publishing.manuscripts import manuscript
from companion.app.publishing.night_numbers import night_named, night_titles
from companion.app.publishing.vault_folder import is_vault, write_vault
from companion.app.reading.game_reader import GameReader
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.messages import remedy
from companion.base.settings import language_tag
from companion.base.temporary import write_players_file
from companion.press.book.manuscript import BINDINGS, PAPERS, STOCKS, ExportOptions, Manuscript

# Some of these are defined in packages that front ends may not import.
__all__ = [
    "FORMATS",
    "PAPERS",
    "ExportExists",
    "ExportOptions",
    "ExportResult",
    "export",
    "file_name",
    "night_named",
    "night_titles",
]

FORMATS = ("pdf", "epub", "html", "md")  # of a book in one file
VAULT = "vault"
_OUR_PICTURE = re.compile(r"([a-z]+)-[0-9a-f]{8,}\.(\w+)")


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
    cover: Path | None = None  # a paperback's
    advice: str = ""  # on how to print it


def export(
    session: GameReader,
    format: str = "pdf",
    path: Path | None = None,
    *,
    options: ExportOptions | None = None,
    replace: bool = False,
) -> ExportResult:
    """Make the book, from the pages as they stand. `path` is a file, or a folder to put it in."""
    from companion.press.formats.printing import print_book

    asked = options or ExportOptions()
    written, options = gathered(session, format, asked)
    with writing_to(path or session.journals):
        name = file_name(session, format, options)
        if format == VAULT:
            path = _vault_destination(session, name, path, replace)
        else:
            path = destination(session, name, path, replace)
        cover = path.with_name(f"{path.stem}-cover.pdf") if options.binding == "print" else None
        cover = cover and destination(session, cover.name, cover, replace)
        folder = path.with_name(f"{slug(path.stem, 'grimoire')}-files")
        edition = print_book(
            written,
            format,
            options,
            folder.name,
            typesetter=session.host.typesetter,
            picture_opener=session.host.pictures,
        )
        warnings = edition.warnings + _remember(session, asked)
        if format == VAULT:
            return ExportResult(path, format, warnings + write_vault(path, edition.files))
        if format == "md":
            _drop_old_pictures(folder, edition.files)
        files = {folder / name: data for name, data in edition.files.items()}
        for file, data in (files | ({cover: edition.cover} if cover else {})).items():
            write_players_file(file, data)
        write_players_file(path, edition.data)
    return ExportResult(path, format, warnings, cover, edition.advice)


def gathered(
    session: GameReader,
    format: str,
    options: ExportOptions,
    unsaved: Mapping[str, str] | None = None,
) -> tuple[Manuscript, ExportOptions]:
    """What a book is made from, and the options with the player's kept choices filled in.

    `unsaved` are fields of `book_file` that an editor has changed.
    Raises `UserError` if there can be no such book.
    """
    options = with_language(session, options)
    _check(format, options)
    with session.lock:  # and not while the pages are set, which takes seconds
        choices = book_file.public_choices(session, {**(unsaved or {}), **_to_remember(options)})
        book_file.check(choices)
        options = replace(options, title=None, dedication=None).following(choices)
        written = manuscript(session, options, choices)
    covered = [each for each in written.entries if options.covers(each.night)]
    if not options.whole and all(each.left_out for each in covered):
        raise UserError("Nothing was written on those nights, or all is left out. Choose others.")
    if options.spells_only and not _has_spells(written, options):
        when = "is finished yet" if options.whole else "was finished on those nights"
        raise UserError(f"No spell {when}. Make a book of more than the spells.")
    return written, options


def _has_spells(written: Manuscript, options: ExportOptions) -> bool:
    """A book of the whole game also shows unfinished spells, unless it is `only_mine`."""
    if options.whole and not options.only_mine:
        return bool(written.spells)
    kinds = ("naming",) if options.only_mine else ("naming", "failure")
    covered = [each for each in written.entries if options.covers(each.night)]
    duelling = set() if options.only_mine else {spell.entry for spell in written.duel_spells}
    return any(e.kind in kinds or (e.id in duelling and not e.left_out) for e in covered)


def usual_paper(binding: str) -> str:
    return "6x9" if binding == "print" else "a5"


def _drop_old_pictures(folder: Path, wanted: Container[str]) -> None:
    """Delete the pictures that we copied for an earlier Markdown book: one may now be private.

    A file is ours if it is named by its content.
    """
    from companion.press import pictures

    for file in folder.iterdir() if folder.is_dir() else ():
        named = None if file.name in wanted else _OUR_PICTURE.fullmatch(file.name)
        if named and pictures.file_name(named[1], file.read_bytes(), named[2]) == file.name:
            file.unlink()


def _check(format: str, options: ExportOptions) -> None:
    if format not in (*FORMATS, VAULT) or options.paper not in PAPERS:
        raise UserError(
            f"Choose a format from {', '.join(FORMATS)}, {VAULT}, "
            f"and a paper from {', '.join(PAPERS)}."
        )
    if options.binding not in BINDINGS or options.stock not in STOCKS:
        raise UserError(f"Choose print or booklet, and a stock from {', '.join(STOCKS)}.")
    if options.binding and format != "pdf":
        raise UserError("Only a PDF can be made for a printer, or as a booklet. Choose PDF.")
    if options.since and options.until and options.since > options.until:
        raise UserError("The first night comes after the last. Swap them.")


def _to_remember(options: ExportOptions) -> dict[str, str]:
    """The options that become the player's choices, as fields of `book_file`."""
    given = {"title": options.title, "dedication": options.dedication, "design": options.design}
    return {name: text for name, text in given.items() if text is not None}


def _remember(session: GameReader, options: ExportOptions) -> tuple[str, ...]:
    """Keep them for next time. A failure is returned as a warning, and stops nothing."""
    try:
        book_file.change(session, _to_remember(options))
    except UserError as error:
        return (str(error),)
    return ()


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"The book cannot be written to {path} ({error.strerror}).", remedy("export-elsewhere")
        ) from error


def with_language(session: GameReader, options: ExportOptions) -> ExportOptions:
    """The options with their own language in its usual spelling, or else that of the settings."""
    try:
        tag = language_tag(options.language or session.settings.language)
    except ValueError as error:
        raise UserError(f"The language is not right: {error}.") from error
    return replace(options, language=tag)


def file_stem(session: GameReader) -> str:
    """The wizard's name and the game's tag, since two wizards of one name must not share a file."""
    return f"{slug(session.public_table().wizard.name)}-{session.journal.id.rpartition('-')[2]}"


def file_name(session: GameReader, format: str, options: ExportOptions) -> str:
    parts = (
        file_stem(session),
        "spells" if options.spells_only else "",
        "mine" if options.only_mine else "",
        f"since-{options.since}" if options.since else "",
        f"until-{options.until}" if options.until else "",
        options.binding,
    )
    return "-".join(filter(None, parts)) + ("-vault" if format == VAULT else f".{format}")


def _vault_destination(session: GameReader, name: str, path: Path | None, replace: bool) -> Path:
    path = paths.expanded(path or session.journals / "exports" / name).absolute()
    if path.is_dir() and path.name != name and not is_vault(path):
        path /= name
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file, and a vault is a folder.", remedy("name-export"))
    if path.exists() and not replace:
        raise ExportExists(path)
    return path


def destination(session: GameReader, name: str, path: Path | None, replace: bool) -> Path:
    """Where a file may be written. It gets `name` if `path` is a folder or None."""
    journals = session.folder.path
    path = paths.expanded(path or journals / "exports" / name).absolute()
    if path.is_dir():
        path /= name
    if not path.exists():
        return path
    check_replaceable(path, journals, replace)
    return path.resolve()


def check_replaceable(path: Path, journals: Path, replace: bool) -> None:
    """Refuse to write over this file, unless that was asked for and it is no original."""
    if not path.is_file():
        raise UserError(f"{path} is not an ordinary file.", remedy("name-export-file"))
    if _is_original(path, journals):
        raise UserError(
            f"{path} is part of your journals, and is never replaced.", remedy("name-export")
        )
    if not replace:
        raise ExportExists(path)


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
