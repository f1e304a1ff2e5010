"""Find the writing that a game's pages lack: entries gone from them, and saves the log has lost."""

from collections import Counter
from collections.abc import Iterator

from companion.base.messages import joined, remedy
from companion.journal.checks import page_encodings
from companion.journal.checks.finding import Finding
from companion.journal.drafts import Draft, PendingSave
from companion.journal.entries.entry import PageContents, is_among, wordings
from companion.journal.folder_scan import not_downloaded
from companion.journal.journal import Journal
from companion.journal.logs.log_lines import Record
from companion.journal.pages import escaping

_IN_THE_CLOUD = "Download it, and have iCloud keep the journals folder on this machine."


def missing(journal: Journal) -> Iterator[Finding]:
    """A finding for each entry that was saved and can no longer be read from the pages."""
    reading = journal.reading()
    yield from _absent_from_pages(journal, reading)
    yield from _rolled_back(journal, reading)


def omission_warnings(journal: Journal) -> list[str]:
    """Warnings for the reader of a book or a recap: pages that are unread, short or misread."""
    reading = journal.reading()
    unread = {n: why for n, why in journal.catalogue.unread.items() if n in journal.log.pages}
    told: list[str] = [
        joined(f"{n} is left out.", why) for n, why in (unread | reading.unread).items()
    ]
    found = list(missing(journal))
    told += [each.message for each in found if each.kind == "unreadable"]
    lost = (each for each in found if each.kind == "deleted" or each.text)
    for page, count in Counter(each.path for each in lost if each.path).items():
        many = "An entry" if count == 1 else f"{count} entries"
        why = "the text is gone from it" if page.is_file() else "it is gone, or has not synced"
        what = f"{many} of {page.name} {'is' if count == 1 else 'are'} left out: {why}."
        told.append(joined(what, remedy("see-check")))
    return told + [each.message for each in page_encodings.in_game(journal)]


def saved_blocks(journal: Journal) -> dict[str, tuple[Draft, PendingSave]]:
    """This machine's copy of each block that it saved, by the block's id.

    With it comes the draft file that holds it, and it is given as a save of that block alone.
    """
    return {
        record.id: (draft, PendingSave(save.title, ((record, block),)))
        for draft in journal.drafts.all("saved", "saving")
        if (save := draft.pending_save())
        for record, block in save.blocks
    }


def _rolled_back(journal: Journal, reading: PageContents) -> Iterator[Finding]:
    """Entries that neither the log nor a page knows any more, as after restoring a backup."""
    if not (saves := journal.saves_lost_from_log()):
        return
    known = {*journal.log.records, *reading.copies, *journal.log.noted("forgotten")}
    said = wordings(reading.entries)
    for _, save in saves:
        for record, block in save.blocks:
            words = " ".join(block.prose.split())
            if record.id not in known and not is_among(words, said):
                what = (
                    f"“{block.heading}” of {record.night} is in no page and no log; an older copy "
                    "of the folder may have been put back."
                )
                advice = joined(remedy("recover"), remedy("forget-entry", id=record.id))
                nightly = journal.log.nights.get(record.night)
                path = journal.root / (nightly[-1].page if nightly else f"{record.night}.md")
                yield Finding(
                    "missing", what, advice, journal.id, path, None, record.id, block.prose
                )


def _absent_from_pages(journal: Journal, reading: PageContents) -> Iterator[Finding]:
    """Entries that the log knows of, and the pages do not."""
    forgotten, game = journal.log.noted("forgotten"), journal.id
    absent = [
        record
        for record in journal.log.records.values()
        if record.id not in forgotten
        and record.page not in journal.catalogue.unread
        and (record.id not in reading.copies or (record.words and not reading.prose(record.id)))
    ]
    pages = dict.fromkeys(record.page for record in absent)
    in_cloud = [
        page for page in pages if page not in reading.pages and not_downloaded(journal.root / page)
    ]
    for page in in_cloud:
        what = f"{page} is kept only in iCloud, so its entries are left out."
        yield Finding("unreadable", what, _IN_THE_CLOUD, game, journal.root / page)
    absent = [record for record in absent if record.page not in in_cloud]
    kept = saved_blocks(journal) if absent else {}
    for record in absent:
        path = journal.root / record.page
        draft, save = kept.get(record.id, (None, None))
        block = save.blocks[0][1] if save else None
        name = f"“{block.heading}”" if block and block.heading else f"Entry {record.id}"
        forget = remedy("forget-entry", id=record.id)
        if draft and draft.stage == "saving" and draft.id not in journal.log.noted("written"):
            continue
        if (
            host := _page_that_swallowed(reading, record, block.prose if block else "")
        ) is not None:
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


def _page_that_swallowed(reading: PageContents, record: Record, prose: str) -> str | None:
    """The page on which an entry that lost its marker is read as part of another, if any."""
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
