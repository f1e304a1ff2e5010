"""Find what is wrong in a journals folder. Nothing here writes to it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.base.errors import UserError
from companion.base.messages import joined, remedy
from companion.base.progress import Progress
from companion.journal import drafts
from companion.journal.checks import page_encodings
from companion.journal.checks.finding import Finding
from companion.journal.checks.missing_writing import missing
from companion.journal.drafts import Drafts
from companion.journal.entries.entry import Entry, PageContents, is_among, wordings
from companion.journal.folder import Folder
from companion.journal.folder_scan import TAG
from companion.journal.journal import Journal
from companion.journal.logs.log import SYNC_ADVICE, Fork, Unsynced
from companion.journal.night import night_in_name
from companion.journal.pages import escaping, page_parser

# These need no action: they are reported, and do not make the check fail.
NOTICES = ("waiting", "deleted", "encoding")


def survey(
    folder: Folder, only: str | None = None, progress: Progress | None = None
) -> list[Finding]:
    """Everything amiss with one game, or with the whole folder."""
    folder.catalogue.refresh(thoroughly=True, progress=progress)
    found: list[Finding] = []
    tags = {"export"}
    games = [only] if only else folder.ids()
    for done, game in enumerate(games):
        if progress and len(games) > 10:
            progress("Checking your games", done / len(games))
        try:
            log = folder.log(game)
            tags.add(log.tag)
            try:
                head = log.head()
            except (Fork, Unsynced) as error:
                kind = "fork" if isinstance(error, Fork) else "unsynced"
                found.append(finding_from(kind, error, game, log.folder))
                head = log.heads[0]
        except UserError as error:
            found += [finding_from("unreadable", error, game, folder.path / "games" / game)]
            found += _stranded_drafts(folder, game)
            continue
        for each in log.damage():
            kind = "newer" if each.kind == "newer" else "damage"
            found += [
                replace(finding_from(kind, each, game, each.path), line=each.number, id=each.mark)
            ]
        journal = Journal(folder.catalogue, log, head, folder.host)
        reading = journal.reading()
        found += [*_page_faults(journal, reading), *missing(journal), *_unsaved_drafts(journal)]
        if only:
            found += page_encodings.in_game(journal)
    for name, why in folder.catalogue.unread.items():
        found.append(finding_from("unreadable", why, None, folder.path / name))
    if only:
        return found
    return [*found, *page_encodings.in_folder(folder.catalogue), *_without_a_game(folder, tags)]


def reminders(journal: Journal) -> list[str]:
    """What a player should hear before playing on: that writing is astray, or a log is behind."""
    found = [*missing(journal), *_unsaved_drafts(journal)]
    astray = [each for each in found if each.kind in ("missing", "draft") and each.text]
    offer = joined("Some of your writing is on no page.", remedy("recover"))
    return [
        each
        for each in (
            journal.log_behind_warning(),
            offer if astray else "",
            _later_page_warning(journal),
        )
        if each
    ]


def _later_page_warning(journal: Journal) -> str:
    """A warning, if a page later than this game's last has come without its own game's log."""
    catalogue, last = journal.catalogue, max(journal.log.nights, default=None)
    others = set(catalogue.all_tags()) - {"export", journal.log.tag}
    others -= {game[-TAG:] for game in Folder(journal.root).ids()} if others else set()
    for name in sorted(name for tag in others for name in catalogue.pages(tag)):
        if last and (night := night_in_name(Path(name))) and night > last:
            return joined(f"{name} belongs to a game whose log has not come.", SYNC_ADVICE)
    return ""


def finding_from(kind: str, trouble: object, game: str | None, path: Path) -> Finding:
    """A finding from a message whose first sentence is the cause, and the rest the remedy."""
    message = joined(trouble)
    what, *advice = re.split(r"(?<=\.) (?=[A-Z])", message, maxsplit=1)
    return Finding(kind, message.part(what), message.part("".join(advice)), game, path)


def answer_in(text: str, entries: Sequence[Entry]) -> tuple[Entry | None, str]:
    """The entry whose prompt a draft quotes at its top, and the text below that quotation.

    If it quotes none, these are None and the whole draft.
    """
    for entry in reversed(entries):
        if (answer := drafts.without_quoted_prompt(entry.prompt, text)) != text:
            return entry, answer
    return None, text


def _without_a_game(folder: Folder, tags: set[str]) -> Iterator[Finding]:
    """Findings for pages and drafts whose game is not in the folder. `tags` are those that are."""
    for tag in sorted(set(folder.catalogue.all_tags()) - tags):
        name, *more = sorted(folder.catalogue.pages(tag))
        others = f" (and {len(more)} more)" if more else ""
        yield Finding(
            "no-log",
            f"{name}{others} holds entries of a game that has no log in {folder.path / 'games'}.",
            f"{SYNC_ADVICE} Search finds the writing meanwhile.",
            path=folder.path / name,
        )
    games = folder.ids()
    for game, root in drafts.games_with_drafts():
        if game not in games and (root == folder.path or not (games or root.exists())):
            yield from _stranded_drafts(folder, game)


def _stranded_drafts(folder: Folder, game: str) -> Iterator[Finding]:
    """Findings for this machine's drafts and saved copies of a game that cannot be opened."""
    texts = {escaping.clean(draft.text()): draft for draft in Drafts(game).all("md", "saving")}
    for text, draft in texts.items():
        what = f"Draft {draft.name} waits for {game}, which cannot be opened here."
        advice = remedy("drafts-folder-moved")
        if text:
            yield Finding("homeless", what, advice, game, draft.path, None, draft.name, text)
    yield from _oversize_drafts(Drafts(game), game)
    blocks = [
        pair
        for draft in sorted(Drafts(game).all("saved"), key=lambda draft: draft.time)
        if (save := draft.pending_save())
        and not save.belongs_elsewhere(folder.path / "games" / game)
        for pair in save.blocks
    ]
    there: set[str] = set()
    for name in folder.catalogue.pages(blocks[0][0].id[:TAG]) if blocks else ():
        with suppress(OSError, UserError):
            there.update(
                page_parser.marker_ids(page_parser.text_of(page_parser.read(folder.path / name)))
            )
    if lost := [block.prose for record, block in blocks if block.prose and record.id not in there]:
        what = f"{game} cannot be opened here, and this machine has copies of its writing."
        advice = joined(remedy("drafts-folder-moved"), remedy("forget-entry", id=game))
        place, text = Drafts(game).folder, "\n\n".join(lost)
        yield Finding("homeless", what, advice, game, place, None, game, text)


def _oversize_drafts(kept: Drafts, game: str) -> Iterator[Finding]:
    for draft in kept.oversize():
        what = f"Draft {draft.name} is too big to open: {draft.path} is {draft.size / 1e6:.0f} MB."
        advice = remedy("oversize-draft", id=draft.name)
        yield Finding("oversize", what, advice, game, draft.path, None, draft.name)


def _page_faults(journal: Journal, reading: PageContents) -> Iterator[Finding]:
    """Findings for git conflicts, lost or doubled markers, and copies of pages.

    There is also one if the pages hold entries that the log does not know of.
    """

    def at(kind: str, page: str, line: int, what: str, advice: str) -> Finding:
        path = journal.root / page
        return Finding(kind, f"{page}, line {line}: {what}", advice, journal.id, path, line)

    for name, page in reading.pages.items():
        if page.scan.conflict:
            advice: str = remedy("resolve-conflict")
            yield at("conflict", name, page.scan.conflict, "git has left conflict marks.", advice)
        for piece in {piece.line: piece for piece in page.scan.doubled}.values():
            what = f"the marker of entry {piece.id} is doubled."
            yield at("doubled", name, piece.line, what, "Its text is shown once. Delete the spare.")
    pairs: dict[tuple[str, str], int] = {}
    for block, (first, *others) in reading.copies.items():
        if block.startswith("loose") and first.piece.head is None:
            continue
        for copy in others:
            if copy.page != first.page:
                pairs.setdefault((first.page, copy.page), copy.piece.line)
        if not any(copy.piece.id for copy in (first, *others)):
            what = f"the marker above “{first.parts.heading or 'Undone'}” is gone."
            advice = "Its text is still read."
            if block in journal.log.records:
                advice += f" To mend it, put this line above it:\n<!-- entry {block} -->"
            yield at("marker", first.page, first.piece.line, what, advice)
        elif all(copy.piece.head is None for copy in (first, *others)):
            what = f"entry {block} has lost its prose marker, so its prompt counts as your writing."
            advice = f"To mend it, put this line above your words:\n{escaping.PROSE}"
            yield at("marker", first.page, first.piece.line, what, advice)
    for (original, other), line in pairs.items():
        what = f"this page repeats entries of {original}, as a conflicted copy does."
        advice = "Both are read, and nothing is shown twice. Join them into one when you can."
        yield at("copy", other, line, what, advice)
    if strays := journal.strays():
        copy = reading.copies[strays[0]][0]
        finding = finding_from(
            "ahead", journal.log_behind_warning(), journal.id, journal.root / copy.page
        )
        yield replace(finding, line=copy.piece.line, id=strays[0])


def _unsaved_drafts(journal: Journal) -> Iterator[Finding]:
    """Findings for interrupted saves, and for drafts whose text is on no page."""
    game, said = journal.id, []
    for draft in journal.drafts.all("saving"):
        if journal.is_logged(draft) and draft.id not in journal.log.noted("written"):
            what, text = f"A save of {game} was interrupted.", draft.text()
            advice: str = remedy("finish-save")
            said.append(" ".join(text.split()))
            yield Finding("unfinished", what, advice, game, draft.path, None, draft.id, text)
    yield from _oversize_drafts(journal.drafts, game)
    spare = sorted(journal.unsaved_drafts(), key=lambda draft: draft.time, reverse=True)
    if not spare:
        return
    key, entries = journal.key, journal.entries()
    said += wordings(entries)
    for draft in spare:
        text = escaping.clean(draft.text())
        words = " ".join(answer_in(text, entries)[1].split())
        if words and draft.key == key:
            kind, key, advice = "waiting", "", "Play on, and it is offered back."
            what = f"Draft {draft.name} waits at the prompt where {game} stopped."
        elif not is_among(words, said):
            kind, what = "draft", f"Draft {draft.name} of {game} never reached a page."
            advice = remedy("file-draft", id=draft.name)
        else:
            continue
        said.append(words)
        yield Finding(kind, what, advice, game, draft.path, None, draft.name, text)
