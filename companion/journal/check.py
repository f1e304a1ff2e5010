"""Finding what is amiss in a journals folder. Nothing here writes to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from companion.base.errors import UserError
from companion.base.messages import joined, remedy
from companion.journal import drafts, escaping
from companion.journal.drafts import Draft, Drafts, PendingSave, key_of
from companion.journal.entries import Entry, PageContents
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.journal.log import Fork, Unsynced
from companion.journal.log_lines import Record

# These need no action: they are reported, and do not make the check fail.
NOTICES = ("waiting", "deleted")


@dataclass(frozen=True)
class Finding:
    """One thing that is amiss."""

    kind: str
    what: str
    remedy: str
    game: str | None = None
    path: Path | None = None
    line: int | None = None
    id: str | None = None  # names it to `recover`
    text: str = ""  # the writing at stake

    @property
    def message(self) -> str:
        """What is amiss, and what to do."""
        both = joined(self.what, self.remedy)
        return both.part(both.replace("\n", " ").strip())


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
                found.append(told(kind, error, game, log.folder))
                head = log.heads[0]
        except UserError as error:
            found += [told("unreadable", error, game, folder.path / "games" / game)]
            found += _homeless(game)
            continue
        for each in log.damage():
            kind = "newer" if each.kind == "newer" else "damage"
            found += [replace(told(kind, each, game, each.path), line=each.number, id=each.mark)]
        journal = Journal(folder.catalogue, log, head)
        reading = journal.reading()
        found += [*_marks(journal, reading), *_absent(journal, reading), *_drafts(journal)]
    for name, why in folder.catalogue.unread.items():
        found.append(told("unreadable", why, None, folder.path / name))
    return found if only else [*found, *_gameless(folder, tags)]


def reminders(journal: Journal) -> list[str]:
    """What a player should hear before playing on: that writing is astray, or a log is behind."""
    found = [*_absent(journal, journal.reading()), *_drafts(journal)]
    astray = [each for each in found if each.kind in ("missing", "draft") and each.text]
    offer = joined("Some of your writing is on no page.", remedy("recover"))
    return [each for each in (journal.ahead(), offer if astray else "") if each]


def told(kind: str, trouble: object, game: str | None, path: Path) -> Finding:
    """A finding from a message whose first sentence is the cause, and the rest the remedy."""
    message = joined(trouble)
    what, *advice = re.split(r"(?<=\.) (?=[A-Z])", message, maxsplit=1)
    return Finding(kind, message.part(what), message.part("".join(advice)), game, path)


def saved_blocks(journal: Journal) -> dict[str, tuple[Draft, PendingSave]]:
    """This machine's copies of the blocks that it saved, each as a parcel of one."""
    return {
        record.id: (draft, PendingSave(parcel.title, ((record, block),)))
        for draft in journal.drafts.all("saved", "saving")
        if (parcel := draft.parcel())
        for record, block in parcel.blocks
    }


def answer_in(text: str, entries: Sequence[Entry]) -> tuple[Entry | None, str]:
    """If a draft opens by quoting a prompt: whose it is, and the text below it."""
    for entry in reversed(entries):
        if (answer := drafts.below(entry.prompt, text)) != text:
            return entry, answer
    return None, text


def _gameless(folder: Folder, tags: set[str]) -> Iterator[Finding]:
    """Pages and drafts whose game is not here."""
    for tag in sorted(set(folder.catalogue.all_tags()) - tags):
        name, *more = sorted(folder.catalogue.pages(tag))
        others = f" (and {len(more)} more)" if more else ""
        yield Finding(
            "no-log",
            f"{name}{others} holds entries of a game that has no log in {folder.path / 'games'}.",
            "Wait for it to sync, or copy it there. Search finds the writing meanwhile.",
            path=folder.path / name,
        )
    games = folder.ids()
    for game, root in drafts.homes():
        if game not in games and (root == folder.path or not (games or root.exists())):
            yield from _homeless(game)


def _homeless(game: str) -> Iterator[Finding]:
    texts = {escaping.clean(draft.text()): draft for draft in Drafts(game).all("md", "saving")}
    for text, draft in texts.items():
        what = f"Draft {draft.name} waits for {game}, which cannot be opened here."
        advice = remedy("drafts-folder-moved")
        if text:
            yield Finding("homeless", what, advice, game, draft.path, None, draft.name, text)


def _marks(journal: Journal, reading: PageContents) -> Iterator[Finding]:
    """Markers that are gone or doubled, and copies of pages."""

    def at(kind: str, page: str, line: int, what: str, advice: str) -> Finding:
        path = journal.root / page
        return Finding(kind, f"{page}, line {line}: {what}", advice, journal.id, path, line)

    for name, page in reading.pages.items():
        if page.scan.conflict:
            advice = "Both sides are read. Delete the marks when you can."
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
        finding = told("ahead", journal.ahead(), journal.id, journal.root / copy.page)
        yield replace(finding, line=copy.piece.line, id=strays[0])


def _absent(journal: Journal, reading: PageContents) -> Iterator[Finding]:
    """Entries that the log knows of, and the pages do not."""
    forgotten, game = journal.log.noted("forgotten"), journal.id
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
        forget = remedy("forget-entry", id=record.id)
        if draft and draft.stage == "saving" and draft.id not in journal.log.noted("written"):
            continue
        if (host := _host(reading, record, block.prose if block else "")) is not None:
            what = f"{host}: {name} has lost its marker, so it is read as part of another entry."
            advice = f"To mend it, put this line above its heading:\n<!-- entry {record.id} -->"
            yield Finding("marker", what, advice, game, journal.root / host)
        elif block:
            what = f"{name} is missing from {record.page}; an editor may have saved an old copy."
            advice = joined(remedy("recover"), forget)
            yield Finding("missing", what, advice, game, path, None, record.id, block.prose)
        elif record.words:
            what = f"{name} is missing from {record.page}, and this machine has no copy of it."
            advice = joined(remedy("recover-elsewhere"), forget)
            yield Finding("deleted", what, advice, game, path, None, record.id)


def _host(reading: PageContents, record: Record, prose: str) -> str | None:
    """The page on which an entry stands, unmarked, inside other text."""
    words = " ".join(prose.split())
    for entry in reading.entries:
        if entry.night == record.night or record.id in reading.copies:
            headings = (line for line in entry.prose.split("\n") if line.startswith("## "))
            headed = any(escaping.fingerprint(line) == record.heading for line in headings)
            # The same words under another prompt are no reason not to bring an entry back.
            sure = headed or (words and record.id in reading.copies)
            if sure and words in " ".join(entry.prose.split()):
                return reading.copies[entry.id][0].page
    return None


def _drafts(journal: Journal) -> Iterator[Finding]:
    """Text that is on no page."""
    game, said = journal.id, []
    for draft in journal.drafts.all("saving"):
        if journal.logged(draft) and draft.id not in journal.log.noted("written"):
            what, text = f"A save of {game} was interrupted.", draft.text()
            advice: str = remedy("finish-save")
            said.append(" ".join(text.split()))
            yield Finding("unfinished", what, advice, game, draft.path, None, draft.id, text)
    spare = sorted(journal.spare(), key=lambda draft: draft.time, reverse=True)
    if not spare:
        return
    key, entries = key_of(journal.head.state), journal.entries()
    said += [" ".join(text.split()) for e in entries for text in (e.prose, *e.earlier)]
    for draft in spare:
        text = escaping.clean(draft.text())
        words = " ".join(answer_in(text, entries)[1].split())
        known = any(each.startswith(words) or (len(words) > 40 and words in each) for each in said)
        if words and draft.key == key:
            kind, key, advice = "waiting", "", "Play on, and it is offered back."
            what = f"Draft {draft.name} waits at the prompt where {game} stopped."
        elif words and not known:
            kind, what = "draft", f"Draft {draft.name} of {game} never reached a page."
            advice = remedy("file-draft", id=draft.name)
        else:
            continue
        said.append(words)
        yield Finding(kind, what, advice, game, draft.path, None, draft.name, text)
