"""Work out which pages there are after a merge, what stands at their tops, and where blocks go.

A block stays on its page here. One that is new, or whose page is gone, goes where they have it.
"""

import codecs
from collections.abc import Iterator

from companion.base import encoding
from companion.journal.merging.changes import FileChange, MergeCounts
from companion.journal.merging.entry_merge import EntryMerge
from companion.journal.merging.journal_copy import JournalCopy
from companion.journal.merging.page_sections import PageBlock, PageSections, PageTop
from companion.journal.merging.rival_wordings import as_private
from companion.journal.merging.verdicts import Judge
from companion.journal.pages import page_parser
from companion.journal.pages.page_writer import in_line_ends_of
from companion.journal.pages.private_copies import hiding_all


class PageMerge:
    def __init__(self, judge: Judge, entries: EntryMerge, counts: MergeCounts) -> None:
        self._judge, self._entries, self._counts = judge, entries, counts
        self._ours, self._theirs = judge.ours, judge.theirs
        self._taken: set[str] = set()  # pages whose top is as they have it
        self._rewritten: dict[str, PageTop] = {}
        self._removed: set[str] = set()
        self._rivals: set[str] = set()
        self._undated = {self._theirs.places[id][0] for id in entries.undated}
        self._arrivals: dict[str, list[str]] = {}  # of each page, the blocks that it gains
        self._logged = self._theirs.logged | self._ours.logged

    def changes(self) -> list[FileChange]:
        """In an order that is safe to stop anywhere: what hides comes first, and removals last."""
        names = self._judge.keys("page")
        verdicts = {name: self._judge.verdict(f"page:{name}") for name in names}
        for name in sorted(names, key=lambda name: verdicts[name] == "rivals"):
            self._merge_top(name)
        self._place_blocks()
        idle = set(filter(self._would_be_empty, self._taken))
        self._taken -= idle
        written = [change for name in self._touched() if (change := self._written(name))]
        written.sort(key=lambda change: change.name not in self._rivals)
        for name in {*names, *self._rewritten} - idle:
            self._judge.settle(f"page:{name}", self._digest(name))
        self._counts.rivals = sorted(self._rivals & {change.name for change in written})
        self._counts.undecided += sorted(self._undated)
        return [
            *(FileChange(name, copies=(name,), aside=True) for name in sorted(self._undated)),
            *written,
            *(FileChange(name, displaces=True) for name in sorted(self._removed)),
        ]

    def _merge_top(self, name: str) -> None:
        ours, theirs, counts = self._ours, self._theirs, self._counts
        key, here, there = f"page:{name}", name in ours.pages, name in theirs.pages
        verdict = self._judge.verdict(key)
        renamed = "" if here == there else self._renamed(name)
        if verdict in ("left-out", "revive") and renamed:
            return
        if verdict == "take" and not self._judge.has_known(key):
            if renamed and not self._judge.they_have_known(f"page:{renamed}"):
                self._merge_differently_named(name, renamed)
                return
            if self._went_unseen(name):
                verdict = "left-out"
        if verdict == "left-out":
            counts.left_out_entries += bool(theirs.pages[name].own_words)
        elif verdict == "take" and not there:
            self._removed.add(name)
            counts.removed_entries += bool(ours.pages[name].own_words and not renamed)
        elif verdict == "revive" and self._judge.changed_before_deletion(key):
            self._keep_privately(name, theirs)
        elif verdict in ("take", "revive"):
            self._taken.add(name)
            counts.reworded += here
            if not (here or renamed):
                counts.entries += bool(theirs.pages[name].own_words)
                counts.words += theirs.pages[name].own_words
        elif verdict == "rivals" and here and there:
            self._merge_rival_tops(name)
        elif verdict == "rivals" and renamed and self._stands(renamed):
            edited = (ours if here else theirs).sections(name).top
            self._keep_rival(renamed, self._top(renamed).with_rival(edited))
            self._removed |= {name} & ours.pages.keys()
        elif verdict == "rivals":
            self._keep_privately(name, ours if here else theirs)
        elif verdict == "undated":
            self._keep_ours(name, name)

    def _went_unseen(self, name: str) -> bool:
        """Whether a page of theirs was deleted here before any backup saw it, as the log shows."""
        first = self._theirs.pages[name].ids[:1]
        judge = self._judge
        return any(not judge.has_known(id) and judge.verdict(id) == "left-out" for id in first)

    def _merge_differently_named(self, their_name: str, our_name: str) -> None:
        """Merge the tops of one page whose two names have no history in common. Ours is kept."""
        ours, theirs = self._top(our_name), self._theirs.sections(their_name).top
        if not self._judge.absorb(f"page:{their_name}") or ours.digest == theirs.digest:
            return
        if self._judge.dated:
            self._keep_rival(our_name, ours.with_rival(theirs))
        else:
            self._keep_ours(their_name, our_name)

    def _keep_ours(self, their_name: str, our_name: str) -> None:
        """Set their page aside, and take from its top only what it hides."""
        self._undated.add(their_name)
        top, theirs = self._top(our_name), self._theirs.sections(their_name).top
        if (own := hiding_all(top.own, [theirs.own])) != top.own:
            self._keep_rival(our_name, top.with_own(own))

    def _merge_rival_tops(self, name: str) -> None:
        ours, theirs = self._ours.pages[name].ids, self._theirs.pages[name].ids
        shared = any(map(self._judge.has_known, theirs)) or any(map(self._theirs.logged.get, ours))
        unrelated = bool(ours and theirs and not shared)  # each side began this night's page
        top = self._ours.sections(name).top
        merged = top.with_rival(self._theirs.sections(name).top, unrelated=unrelated)
        if unrelated:
            self._rewritten[name] = merged
        else:
            self._keep_rival(name, merged)

    def _keep_privately(self, name: str, side: JournalCopy) -> None:
        top = side.sections(name).top
        self._keep_rival(name, top.with_own(as_private(top.own)))

    def _keep_rival(self, name: str, top: PageTop) -> None:
        self._taken.discard(name)
        self._rewritten[name] = top
        if "%%" in top.text and top.digest != self._ours.digests.get(f"page:{name}"):
            self._rivals.add(name)

    def _renamed(self, name: str) -> str:
        """For a page that only one side has, the page on which the other has its blocks."""
        ours, theirs = self._ours, self._theirs
        side, other = (ours, theirs) if name in ours.pages else (theirs, ours)
        pages = (page for id in side.pages[name].ids for page in other.places.get(id, ()))
        return next((page for page in pages if page not in side.pages), "")

    def _stands(self, name: str) -> bool:
        here = name in self._ours.pages and name not in self._removed
        return here or name in self._taken or name in self._rewritten

    def _top(self, name: str) -> PageTop:
        side = self._theirs if name in self._taken else self._ours
        return self._rewritten.get(name) or side.sections(name).top

    def _digest(self, name: str) -> str | None:
        if name in self._rewritten:
            return self._rewritten[name].digest
        side = self._theirs if name in self._taken else self._ours
        return side.digests[f"page:{name}"] if self._stands(name) else None

    def _place_blocks(self) -> None:
        """Find a page for each block that stands, and is on no page of ours that does."""
        ours, theirs = self._ours, self._theirs
        for name in sorted(self._removed):  # we wrote on a page that they have renamed or deleted
            ids = (id for id in ours.pages[name].ids if id not in theirs.places)
            self._place(list(filter(self._is_homeless, ids)), name, ours)
        for name, page in theirs.pages.items():
            self._place(list(filter(self._is_homeless, page.ids)), name, theirs)

    def _is_homeless(self, id: str) -> bool:
        return self._entries.stands(id) and not any(
            map(self._stands, self._ours.places.get(id, ()))
        )

    def _place(self, ids: list[str], name: str, side: JournalCopy) -> None:
        """Put blocks on the page that one side has them on, or on that page under its new name.

        If neither stands, it stays for their sake, with nothing of the player's at its top.
        """
        if not ids:
            return
        target = name if self._stands(name) else self._renamed(name)
        if not self._stands(target):
            target, self._rewritten[name] = name, side.sections(name).top.with_own("")
            self._removed.discard(name)
        self._arrivals.setdefault(target, []).extend(dict.fromkeys(ids))

    def _would_be_empty(self, name: str) -> bool:
        """Whether a new page would be only a title, since its blocks are on other pages here."""
        page = self._theirs.pages[name]
        wanted = name in self._ours.pages or name in self._arrivals or page.own_words
        return bool(page.ids and not wanted)

    def _touched(self) -> Iterator[str]:
        entries = self._entries
        changed = (*entries.taken, *entries.rewritten, *entries.removed)
        names = {name for id in changed for name in self._ours.places.get(id, ())}
        names |= {*self._taken, *self._rewritten, *self._arrivals}
        return iter(sorted(filter(self._stands, names)))

    def _written(self, name: str) -> FileChange | None:
        """A page as it is to be, unless that is how it is."""
        if self._is_as_they_have_it(name):
            return FileChange(name, copies=(name,))
        blocks = self._blocks_on(name)
        if any(block.id in self._entries.rivals for block in blocks):
            self._rivals.add(name)
        page = PageSections(self._top(name), tuple(blocks))
        if name not in self._ours.pages:
            return FileChange(name, page.text.encode())
        if page == (before := self._ours.sections(name)):
            return None
        old, text = self._ours.bytes_of(name), page.text
        if text == before.text:
            return None
        if not encoding.is_valid(old, "utf-8"):
            return FileChange(name, text.encode(), displaces=True)
        mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
        only_gains = page.top == before.top and set(before.blocks) <= set(blocks)
        as_it_was = before.text.split() == page_parser.text_of(old).split()
        data = mark + in_line_ends_of(old, text)
        return FileChange(name, data, displaces=not (only_gains and as_it_was))

    def _is_as_they_have_it(self, name: str) -> bool:
        """Whether a page is new, with all that is on it. It is then copied byte for byte."""
        if name in self._ours.pages or name not in self._taken:
            return False
        ids = dict.fromkeys(self._theirs.pages[name].ids)
        arriving = self._arrivals.get(name, [])
        return arriving == list(ids) and all(id in self._entries.taken for id in ids)

    def _blocks_on(self, name: str) -> list[PageBlock]:
        entries, blocks = self._entries, list[PageBlock]()
        placed: set[str] = set()
        for block in self._ours.sections(name).blocks if name in self._ours.pages else ():
            if not entries.changes(block.id):
                blocks += [block] if entries.stands(block.id) else []
            elif block.id not in placed:
                blocks.append(entries.block(block.id))
            placed.add(block.id)
        for id in self._arrivals.get(name, ()):
            if id not in placed:
                blocks.insert(self._place_for(id, blocks), entries.block(id))
                placed.add(id)
        return blocks

    def _place_for(self, id: str, blocks: list[PageBlock]) -> int:
        """Where a block goes among a page's: in the order of its game's log, or else last."""
        at, arriving = len(blocks), self._logged.get(id)
        while at and arriving and (above := self._logged.get(blocks[at - 1].id)):
            if above.game != arriving.game or above.rank < arriving.rank:
                break
            at -= 1
        return at
