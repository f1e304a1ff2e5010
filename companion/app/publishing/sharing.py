"""Small things to share: a night as text for a forum, and a spell or an entry as a PNG card."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from companion.app.publishing import book_file
from companion.app.publishing.export import (
    ExportResult,
    destination,
    file_stem,
    with_language,
    writing_to,
)
from companion.app.publishing.manuscripts import manuscript
from companion.app.reading.game_reader import GameReader
from companion.app.reading.spell_finder import spell_called
from companion.base.dates import day, night_title
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.printing import one_line
from companion.base.prose.words import words
from companion.base.temporary import write_players_file
from companion.host.interface import Host
from companion.press.book.book_model import BookModel, Section
from companion.press.book.compose import compose
from companion.press.book.manuscript import (
    ExportOptions,
    Manuscript,
    ManuscriptEntry,
    numbered_nights,
)
from companion.press.book.scenes import parted
from companion.press.formats import forum_text
from companion.press.formats.forum_text import STYLES

CARD_LIMIT = 6000  # characters of prose


@dataclass(frozen=True)
class SharedText:
    night: date
    text: str
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class ShareCard:
    name: str  # for its file
    png: bytes
    warnings: tuple[str, ...]


def night_text(
    session: GameReader, night: date, style: str = "markdown", options: ExportOptions | None = None
) -> SharedText:
    if style not in STYLES:
        raise UserError(f"Choose a style from {', '.join(STYLES)}.")
    options = replace(options or ExportOptions(mechanics=False), since=night, until=night)
    written, options = _manuscript_and_options(session, options)
    book = _composed(session.host, replace(written, acts=()), options, typographic=False)
    if not any(chapter.kind in ("journal", "ending") for chapter in book.chapters):
        raise UserError(f"Nothing public was written on {day(night)}. Choose another night.")
    pictured = any(name.startswith("picture") for name in book.files)
    pictures = ("Text cannot hold your pictures. Attach them to the post.",) if pictured else ()
    return SharedText(night, forum_text.render(book, style), (*book.warnings, *pictures))


def spell_card(session: GameReader, typed: str, options: ExportOptions | None = None) -> ShareCard:
    """A spell as a PNG. `typed` is a finished spell's name or some of it, its face, or `last`."""
    written, options = _manuscript_and_options(session, options or ExportOptions())
    if not (finished := [spell for spell in written.spells if spell.fate == "complete"]):
        raise UserError("No spell is finished yet. Share an entry or a night until one is.")
    last = words(typed) == ["last"]
    spell = finished[-1] if last else spell_called(typed, finished, "finished spell")
    entries = tuple(e for e in written.entries if e.kind == "spell" and e.spell == spell.number)
    written = replace(written, spells=(spell,), entries=entries)
    book = _composed(session.host, written, replace(options, spells_only=True), typographic=True)
    book = replace(book, spells_only=False)  # a card is signed with the whole book's title
    return _card(session, book, book.chapters[0].sections[0], entries)


def entry_card(session: GameReader, typed: str, options: ExportOptions | None = None) -> ShareCard:
    """An entry as a PNG. `typed` is its id, a few of its words, or `last`."""
    written, options = _manuscript_and_options(
        session, replace(options or ExportOptions(), mechanics=False)
    )
    entry = _entry_named(typed, written.entries)
    number = numbered_nights(written.entries).get(entry.night)
    title = night_title(number) if number and not options.only_mine else day(entry.night)
    title = one_line(written.choices.nights.get(str(entry.night), "")) or title
    _, asked = parted(entry.kind, entry.prompt, entry.notes)
    alone = replace(entry, kind="free", prompt=asked, act=0, loose=False, left_out=False, news=())
    book = _composed(session.host, replace(written, entries=(alone,)), options, typographic=True)
    sections = [
        s for chapter in book.chapters if chapter.kind == "journal" for s in chapter.sections
    ]
    if not sections:
        raise UserError("That entry has none of your own words. Choose another.")
    return _card(session, book, replace(sections[0], title=title), (entry,))


def save(
    session: GameReader, card: ShareCard, path: Path | None = None, *, replace: bool = False
) -> ExportResult:
    """Write a card. `path` is a file, or a folder to put it in."""
    with writing_to(path or session.journals):
        path = destination(session, card.name, path, replace)
        write_players_file(path, card.png)
    return ExportResult(path, "png", card.warnings)


def _manuscript_and_options(
    session: GameReader, options: ExportOptions
) -> tuple[Manuscript, ExportOptions]:
    """Of the player's choices, only the titles, the design and what is left out bear on these."""
    with session.lock:
        choices = replace(
            book_file.public_choices(session),
            cover="none",
            dedication="",
            foreword="",
            afterword="",
            prompts=True,
            mechanics=False,
        )
        written = replace(manuscript(session, options, choices), lore=())
    return written, with_language(session, options)


def _composed(
    host: Host, written: Manuscript, options: ExportOptions, *, typographic: bool
) -> BookModel:
    return compose(
        written,
        options,
        typographic=typographic,
        glyph_backgrounds=False,
        typesetter=host.typesetter,
        picture_opener=host.pictures,
    )


def _card(
    session: GameReader, book: BookModel, section: Section, shown: tuple[ManuscriptEntry, ...]
) -> ShareCard:
    from companion.press.formats import share_card

    if (length := sum(len(entry.prose) for entry in shown)) > CARD_LIMIT:
        raise UserError(
            f"That has {length:,} characters, and a card holds {CARD_LIMIT:,}. "
            "Share its night as text."
        )
    png, unprinted = share_card.render(book, section, session.host.typesetter)
    what = section.title if section.spell_art else " ".join(words(shown[0].prose)[:4])
    name = f"{file_stem(session)}-{slug(what, 'card')}.png"
    return ShareCard(name, png, (*book.warnings, *unprinted))


def _entry_named(typed: str, entries: tuple[ManuscriptEntry, ...]) -> ManuscriptEntry:
    """The entry with this id; or the latest that has these words; or the `last`."""
    written, wanted = [entry for entry in entries if entry.prose.strip()], words(typed)
    found = [entry for entry in written if entry.id == typed] or [
        entry for entry in written if wanted and (wanted == ["last"] or _holds(entry.prose, wanted))
    ]
    if not found:
        raise UserError(
            f"No public entry has the words “{typed[:60]}”. Give a few as they stand, or “last”."
        )
    return found[-1]


def _holds(text: str, wanted: list[str]) -> bool:
    return f" {' '.join(wanted)} " in f" {' '.join(words(text))} "
