"""Work out what a merge does with each file that is neither a page nor a log. It stays whole."""

import re
from collections.abc import Iterator

from companion.journal.merging.changes import FileChange, MergeCounts
from companion.journal.merging.ledger import OUTSIDE, any_under
from companion.journal.merging.verdicts import Judge

_OWN = re.escape(OUTSIDE)
_ON_THE_SHELF = re.compile(rf"{_OWN}(?:books|packs/[^/]+)(?=/)")
# A book's card says when it was added, and `line` is the last one-line answer that was typed.
_DIFFERS_ANYWAY = re.compile(rf"{_OWN}(?:books/.*\.json|drafts/[^/]+/line)")
# It holds none of the player's words, so no copy of it is worth setting aside.
_DRAFT_LEDGER = re.compile(rf"{_OWN}drafts/[^/]+/ledger")
_DRAFT = re.compile(rf"{_OWN}(?:drawing-)?drafts/")


def file_changes(judge: Judge, counts: MergeCounts) -> Iterator[FileChange]:
    ours, theirs = judge.ours.digests, judge.theirs.digests
    for name in judge.keys("file"):
        key, verdict = f"file:{name}", judge.verdict(f"file:{name}")
        digest = ours.get(key)
        # A draft goes whenever its entry is saved, so its going is no news, and no accident.
        is_news, has_words = not _DRAFT.match(name), not _DRAFT_LEDGER.fullmatch(name)
        if verdict == "take" and key not in theirs:
            if _left_only_their_shelf(judge, name):
                continue
            yield FileChange(name, displaces=has_words)
            counts.removed_files += is_news
            digest = None
        elif verdict in ("left-out", "revive") and not is_news:
            pass
        elif verdict == "left-out":
            counts.left_out_files += 1
        elif verdict in ("take", "revive") or (verdict == "rivals" and key not in ours):
            yield FileChange(name, copies=(name,), displaces=has_words and key in ours)
            counts.files += 1
            digest = theirs[key]
        elif (
            verdict != "keep"
            and key in theirs
            and has_words
            and not _DIFFERS_ANYWAY.fullmatch(name)
        ):
            yield FileChange(name, copies=(name,), aside=True)
            counts.undecided.append(name.removeprefix(OUTSIDE))
        judge.settle(key, digest)


def _left_only_their_shelf(judge: Judge, name: str) -> bool:
    """Whether a whole book or pack is gone there. A game in another folder here may need it."""
    if not (item := _ON_THE_SHELF.match(name)):
        return False
    return item[0].endswith("/books") or not any_under(judge.theirs.source.sizes, [item[0]])
