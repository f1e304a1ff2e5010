"""Finding what is amiss in a journals folder. Nothing here writes to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from companion.base.errors import Trouble
from companion.journal import drafts, markup
from companion.journal.drafts import Draft, Drafts, Parcel, key_of
from companion.journal.entries import Reading
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.journal.lines import Record
from companion.journal.log import Fork, Unsynced

# These need no action: they are reported, and do not make the check fail.
NOTICES = ("waiting", "deleted")
# `recover` can set these right, or note that the player knows.
MENDABLE = ("missing", "draft", "unfinished", "damage", "ahead", "deleted")


@dataclass(frozen=True)
class Finding:
    """One thing that is amiss, in a sentence that says what to do."""

    kind: str
    message: str
    game: str | None = None
    path: Path | None = None
    line: int | None = None
    id: str | None = None  # names it to `recover`
    text: str = ""  # the writing at stake


def survey(folder: Folder, only: str | None = None) -> list[Finding]:
    """Everything amiss with one game, or with the whole folder."""
    folder.catalogue.look(thoroughly=True)
    found: list[Finding] = []
    tags = {"export"}
    for game in [only] if only else folder.ids():
        try:
            log = folder.log(game)
            tags.add(log.tag)
            try:
                head = log.head()
            except (Fork, Unsynced) as error:
                kind = "fork" if isinstance(error, Fork) else "unsynced"
                found.append(Finding(kind, str(error), game, log.folder))
                head = log.heads[0]
        except Trouble as error:
            found.append(Finding("unreadable", str(error), game, folder.path / "games" / game))
            found += _homeless(game)
            continue
        for each in log.damage():
            kind = "newer" if each.kind == "newer" else "damage"
            found.append(Finding(kind, str(each), game, each.path, each.number, each.mark))
        journal = Journal(folder.catalogue, log, head)
        reading = journal.reading()
        found += [*_marks(journal, reading), *_absent(journal, reading), *_drafts(journal)]
    return found if only else [*found, *_folder(folder, tags)]


def _folder(folder: Folder, tags: set[str]) -> Iterator[Finding]:
    for name, why in folder.catalogue.unread.items():
        yield Finding("unreadable", why, path=folder.path / name)
    for tag in sorted(set(folder.catalogue.all_tags()) - tags):
        name, *more = sorted(folder.catalogue.pages(tag))
        others = f" (and {len(more)} more)" if more else ""
        message = (
            f"{name}{others} holds entries of a game whose log is not in {folder.path / 'games'}. "
            "Wait for it to sync, or copy it there. Search finds the writing meanwhile."
        )
        yield Finding("no-log", message, path=folder.path / name)
    games = folder.ids()
    for game, root in drafts.homes():
        if game not in games and (root == folder.path or not (games or root.exists())):
            yield from _homeless(game)


def _homeless(game: str) -> Iterator[Finding]:
    for draft in Drafts(game).all("md", "saving"):
        if text := draft.text().strip():
            message = (
                f"A draft waits for {game}, which cannot be opened here. If its journals folder "
                "has moved, put it back or name it with --journals."
            )
            yield Finding("homeless", message, game, draft.path, id=draft.name, text=text)


def _marks(journal: Journal, reading: Reading) -> Iterator[Finding]:
    """Markers that are gone or doubled, and copies of pages."""

    def at(kind: str, page: str, line: int, what: str) -> Finding:
        return Finding(kind, f"{page}, line {line}: {what}", journal.id, journal.root / page, line)

    for name, page in reading.pages.items():
        if page.scan.conflict:
            what = (
                "git has left conflict marks. Both sides are read; delete the marks when you can."
            )
            yield at("conflict", name, page.scan.conflict, what)
        for piece in {piece.line: piece for piece in page.scan.doubled}.values():
            what = f"the marker of entry {piece.id} is doubled. Its text is shown once."
            yield at("doubled", name, piece.line, what)
    pairs: dict[tuple[str, str], int] = {}
    for block, copies in reading.copies.items():
        first = copies[0]
        if block.startswith("loose") and first.piece.head is None:
            continue
        for copy in copies:
            if copy.page != first.page:
                pairs.setdefault((first.page, copy.page), copy.piece.line)
        if not any(copy.piece.id for copy in copies):
            what = f"the marker above “{first.parts.heading}” is gone. Its text is still read."
            if block in journal.log.records:
                what += f" To mend it, put this line above it: <!-- entry {block} -->"
            yield at("marker", first.page, first.piece.line, what)
        elif all(copy.piece.head is None for copy in copies):
            what = (
                f"entry {block} has lost its prose mark, so its heading and prompt count as your "
                f"writing. To mend it, put this line above your words: {markup.PROSE}"
            )
            yield at("marker", first.page, first.piece.line, what)
    for (first_page, other), line in pairs.items():
        what = (
            f"this page repeats entries of {first_page}, as a conflicted copy does. Both are read, "
            "and nothing is shown twice. Move what you want into one, then delete the other."
        )
        yield at("copy", other, line, what)
    if strays := journal.strays():
        copy = reading.copies[strays[0]][0]
        path = journal.root / copy.page
        yield Finding("ahead", journal.ahead(), journal.id, path, copy.piece.line, strays[0])


def _absent(journal: Journal, reading: Reading) -> Iterator[Finding]:
    """Entries that the log knows of, and the pages do not."""
    forgotten = journal.log.noted("forgotten")
    absent = [
        record
        for record in journal.log.records.values()
        if record.id not in forgotten
        and record.page not in journal.catalogue.unread
        and (record.id not in reading.copies or (record.words and not reading.prose(record.id)))
    ]
    kept = saved_blocks(journal) if absent else {}
    for record in absent:
        path = journal.root / record.page
        draft, parcel = kept.get(record.id, (None, None))
        block = parcel.blocks[0][1] if parcel else None
        name = f"“{block.heading}”" if block and block.heading else f"Entry {record.id}"
        if draft and draft.stage == "saving":
            continue
        if (host := _host(reading, record, block.prose if block else "")) is not None:
            message = (
                f"{host}: {name} has lost its markers, so it is read as part of the text above "
                f"it. To mend it, put this line above its heading: <!-- entry {record.id} -->"
            )
            yield Finding("marker", message, journal.id, journal.root / host)
        elif block:
            message = (
                f"{name} is missing from {record.page}: an editor may have saved an old copy over "
                f"it. `grimoire recover` brings it back. If you deleted it yourself, run "
                f"`grimoire recover --forget {record.id}`."
            )
            yield Finding("missing", message, journal.id, path, None, record.id, block.prose)
        elif record.words:
            message = (
                f"{name} is not on {record.page}, and this machine has no copy of it. Unless you "
                "deleted it, wait for it to sync, or run `grimoire recover` where you wrote it."
            )
            yield Finding("deleted", message, journal.id, path, None, record.id)


def saved_blocks(journal: Journal) -> dict[str, tuple[Draft, Parcel]]:
    """This machine's copies of the blocks that it saved, each as a parcel of one."""
    return {
        record.id: (draft, Parcel(parcel.title, ((record, block),)))
        for draft in journal.drafts.all("saved", "saving")
        if (parcel := draft.parcel())
        for record, block in parcel.blocks
    }


def _host(reading: Reading, record: Record, prose: str) -> str | None:
    """The page on which an entry stands, unmarked, inside other text."""
    words = " ".join(prose.split())
    for entry in reading.entries:
        headings = (line for line in entry.prose.split("\n") if line.startswith("## "))
        headed = any(markup.fingerprint(line) == record.heading for line in headings)
        if headed and entry.night == record.night and words in " ".join(entry.prose.split()):
            return reading.copies[entry.id][0].page
    return None


def _drafts(journal: Journal) -> Iterator[Finding]:
    """Text that is on no page."""
    for draft in journal.drafts.all("saving"):
        if journal.logged(draft) and draft.id not in journal.log.noted("written"):
            message = "A save was interrupted. `grimoire recover`, or playing on, finishes it."
            yield Finding(
                "unfinished", message, journal.id, draft.path, None, draft.id, draft.text()
            )
    spare = [(draft, markup.clean(draft.text())) for draft in journal.spare()]
    spare = sorted((each for each in spare if each[1]), key=lambda each: -each[0].time)
    key = key_of(journal.head.state) if spare else ""
    said = [" ".join(text.split()) for e in journal.entries() for text in (e.prose, *e.earlier)]
    for draft, text in spare:
        words = " ".join(text.split())
        if draft.key == key:
            kind, key = "waiting", ""
            message = "A draft waits at the prompt where you stopped. Play on, and it is offered."
        elif any(other.startswith(words) or (len(words) > 40 and words in other) for other in said):
            continue
        else:
            kind = "draft"
            message = "A draft never reached a page. `grimoire recover` puts it on tonight's."
        said.append(words)
        yield Finding(kind, message, journal.id, draft.path, None, draft.name, text)
