"""Work out the wording that each block has after a merge, on whatever page it lies."""

from collections.abc import Iterable
from functools import reduce

from companion.journal.merging.changes import MergeCounts
from companion.journal.merging.journal_copy import JournalCopy, LoggedAmendment
from companion.journal.merging.page_sections import PageBlock
from companion.journal.merging.rival_wordings import only_shared, with_rivals
from companion.journal.merging.verdicts import Judge
from companion.journal.pages.merge import join
from companion.journal.pages.private_copies import hiding_all


class EntryMerge:
    """A block of ours that none of `taken`, `rewritten` and `removed` names stays as it is."""

    def __init__(self, judge: Judge, counts: MergeCounts) -> None:
        self._judge, self._counts = judge, counts
        self._ours, self._theirs = judge.ours, judge.theirs
        self.taken: set[str] = set()  # as they have it
        self.rewritten: dict[str, PageBlock] = {}  # in a wording that is made of both
        self.removed: set[str] = set()
        self.undated: set[str] = set()  # ours stands, and their page is set aside
        self.rivals: set[str] = set()  # those of `rewritten` in which something is now private
        ids = judge.keys("")
        for id in ids:
            self._merge(id)
        for family in _reworded_entries({**self._theirs.amendments, **self._ours.amendments}):
            self._merge_rewordings(*family)
        for id in {*ids, *self.rewritten}:
            judge.settle(id, self._digest(id))
        learnt = self._theirs.logged.keys() - self._ours.logged.keys()
        judge.ledger.awaited |= learnt
        judge.ledger.awaited -= judge.ledger.histories.keys()

    def stands(self, id: str) -> bool:
        """Whether a block is on some page after the merge."""
        return self.changes(id) or (id in self._ours.places and id not in self.removed)

    def changes(self, id: str) -> bool:
        return id in self.taken or id in self.rewritten

    def block(self, id: str) -> PageBlock:
        """A block that stands, in its wording after the merge."""
        return self.rewritten.get(id) or (self._theirs if id in self.taken else self._ours).block(
            id
        )

    def _digest(self, id: str) -> str | None:
        if id in self.rewritten:
            return self.rewritten[id].digest
        side = self._theirs if id in self.taken else self._ours
        return side.digests[id] if self.stands(id) else None

    def _merge(self, id: str) -> None:
        ours, theirs, counts = self._ours, self._theirs, self._counts
        verdict, here, there = self._judge.verdict(id), id in ours.places, id in theirs.places
        emptied = here and not ours.words[id] and bool(theirs.words.get(id))
        if verdict == "keep" and emptied:
            verdict = "revive" if self._judge.undelete else "left-out"
        if verdict == "left-out":
            counts.left_out_entries += bool(theirs.words[id])
        elif verdict == "take" and not there:
            self.removed.add(id)
            counts.removed_entries += bool(ours.words[id])
        elif verdict == "revive" and not here and self._judge.changed_before_deletion(id):
            self._keep_rival(theirs.block(id).made_private())
        elif verdict in ("take", "revive"):
            self.taken.add(id)
            if here and not emptied:
                counts.reworded += 1
            else:
                counts.entries += bool(theirs.words[id])
                counts.words += theirs.words[id]
        elif verdict == "rivals" and here and there:
            self._keep_rival(ours.block(id).with_rival(theirs.block(id)))
        elif verdict == "rivals":
            self._keep_rival((ours if here else theirs).block(id).made_private())
        elif verdict == "undated":
            self.undated.add(id)
            block = ours.block(id)
            if (body := hiding_all(block.body, [theirs.block(id).body])) != block.body:
                self._keep_rival(block.with_body(body))

    def _keep_rival(self, block: PageBlock) -> None:
        self.taken.discard(block.id)
        self.rewritten[block.id] = block
        if block.digest != self._ours.digests.get(block.id) and "%%" in block.text:
            self.rivals.add(block.id)

    def _merge_rewordings(self, entry: str, amendments: list[LoggedAmendment]) -> None:
        """Treat an entry as one text if it has rewordings, and each side has changed some block.

        Otherwise the latest rewording would stand, though the other side hid or deleted a sentence
        of it in another block.
        """
        ours, theirs = self._ours, self._theirs
        ids = [entry, *(each.id for each in amendments)]
        verdicts = {
            id: self._judge.verdict(id)
            for id in ids
            if ours.digests.get(id) != theirs.digests.get(id)
        }
        only_logged_by = [
            any(each.id not in other.amendments for each in amendments) for other in (theirs, ours)
        ]
        we_changed = only_logged_by[0] or any(each != "take" for each in verdicts.values())
        they_changed = only_logged_by[1] or not {"take", "rivals"}.isdisjoint(verdicts.values())
        if not (we_changed and they_changed and entry in ours.logged and entry in theirs.logged):
            return
        wordings = [_present_wording(side, entry, amendments) for side in (ours, theirs)]
        if wordings[0] == wordings[1]:
            return
        latest = max(each.n for each in amendments if each.replaces)
        for each in amendments:
            if each.n >= latest and self.stands(each.id):
                block = self.block(each.id)
                body = (with_rivals if each.replaces else only_shared)(block.body, wordings)
                if body != block.body:
                    self._keep_rival(block.with_body(body))


def _reworded_entries(
    amendments: dict[str, LoggedAmendment],
) -> Iterable[tuple[str, list[LoggedAmendment]]]:
    """Each entry that has a rewording, with all its amendments in the order of the log."""
    originals: dict[str, str] = {}
    families: dict[str, list[LoggedAmendment]] = {}
    for each in sorted(amendments.values()):
        originals[each.id] = originals.get(each.amends, each.amends)
        families.setdefault(originals[each.id], []).append(each)
    return (family for family in families.items() if any(each.replaces for each in family[1]))


def _present_wording(side: JournalCopy, entry: str, amendments: list[LoggedAmendment]) -> str:
    """An entry's prose on one side: its last rewording there, and what was added after that."""
    blocks = [entry]
    for each in sorted(side.amendments[a.id] for a in amendments if a.id in side.amendments):
        blocks = [each.id] if each.replaces else [*blocks, each.id]
    return reduce(join, (side.block(id).body for id in blocks if id in side.places), "")
