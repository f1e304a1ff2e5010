"""Decide, for each entry, page and file, which of two copies stands."""

from typing import Literal

from companion.journal.merging.history import VersionHistory
from companion.journal.merging.journal_copy import JournalCopy
from companion.journal.merging.ledger import Ledger

# keep      ours stands
# take      theirs is new or newer; if it is gone there, it goes here
# rivals    both have changed, or one has changed and the other is deleted
# undated   they differ, and theirs has no history
# left-out  it was deleted here, and stays so
# revive    it was deleted here, and the player wants it back
Verdict = Literal["keep", "take", "rivals", "undated", "left-out", "revive"]


class Judge:
    """Compares two copies by their histories, and builds the ledger that follows the merge.

    With `undelete`, whatever either side has is kept, though the other deleted it.
    """

    def __init__(
        self,
        ours: JournalCopy,
        theirs: JournalCopy,
        our_ledger: Ledger,
        their_histories: dict[str, VersionHistory],
        *,
        dated: bool,
        undelete: bool,
    ) -> None:
        self.ours, self.theirs, self.undelete = ours, theirs, undelete
        self._ours, self._theirs, self.dated = our_ledger, their_histories, dated
        self.ledger = Ledger(
            dict(our_ledger.histories), {*our_ledger.awaited}, {*our_ledger.absorbed}
        )

    def keys(self, kind: str) -> list[str]:
        """What they have, or once had: the names of one kind, or with none the ids of blocks."""
        found = (key.partition(":") if ":" in key else ("", "", key) for key in self._theirs)
        return sorted(name for its_kind, _, name in found if its_kind == kind)

    def has_known(self, key: str) -> bool:
        """Whether we have this, or once had."""
        return key in self._ours.histories

    def they_have_known(self, key: str) -> bool:
        return key in self._theirs

    def absorb(self, key: str) -> bool:
        """Record that theirs is merged into another key of ours. Returns whether that is new."""
        theirs = self._theirs[key]
        self.ledger.absorbed |= {f"{version} {key}" for version in theirs.versions}
        return not all(f"{version} {key}" in self._ours.absorbed for version in theirs.present)

    def verdict(self, key: str) -> Verdict:
        ours, theirs = self._ours.histories.get(key), self._theirs.get(key)
        deleted: Verdict = "revive" if self.undelete else "left-out"
        if theirs is None or (ours is None and theirs.gone):
            return "keep"
        if ours is None:
            # Our log has it and our pages do not, so it went before any backup saw it.
            return deleted if key in self.ours.logged and key not in self._ours.awaited else "take"
        newer = ours.newer(theirs)
        if newer == "same":
            return "keep"
        if ours.gone and (newer == "ours" or not self.dated or self.undelete):
            return "take" if newer == "theirs" else deleted
        if newer == "ours" or (theirs.gone and self.undelete):
            return "keep"
        if newer == "theirs":
            return "take"
        return "rivals" if self.dated else "undated"

    def changed_before_deletion(self, key: str) -> bool:
        """Whether what we deleted had another wording by then than theirs has."""
        ours = self._ours.histories.get(key)
        return bool(ours and ours.last_digest != self._theirs[key].digest)

    def settle(self, key: str, digest: str | None) -> None:
        """Record what a key holds after the merge. None means that it is gone."""
        ours, theirs = self._ours.histories.get(key), self._theirs.get(key)
        if theirs is None:
            if ours or digest:
                self.ledger.histories[key] = (ours or VersionHistory()).seen_as(digest)
        elif ours:
            self.ledger.histories[key] = ours.merged(theirs, digest)
        elif digest or theirs.gone:
            self.ledger.histories[key] = theirs.seen_as(digest)
