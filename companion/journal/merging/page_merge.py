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
        self._arrivals: dict[str, list[tuple[str, str]]] = {}  # ids, each with their page for it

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
            self._undated.add(name)
            top = ours.sections(name).top
            if (own := hiding_all(top.own, [theirs.sections(name).top.own])) != top.own:
                self._keep_rival(name, top.with_own(own))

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
        ours, theirs, entries = self._ours, self._theirs, self._entries
        homeless = {
            id
            for id in ours.places.keys() | theirs.places.keys()
            if entries.stands(id) and not any(map(self._stands, ours.places.get(id, ())))
        }
        for id in sorted(homeless - theirs.places.keys()):  # written on a page that they gave up
            page = ours.places[id][0]
            if page not in self._removed:
                continue
            if (renamed := self._renamed(page)) and self._stands(renamed):
                continue  # it follows its neighbours, below
            self._removed.discard(page)
            self._rewritten[page] = ours.sections(page).top.with_own("")
        homeless = {id for id in homeless if not any(map(self._stands, ours.places.get(id, ())))}
        for name, page in theirs.pages.items():
            if not (ids := [id for id in dict.fromkeys(page.ids) if id in homeless]):
                continue
            target = name if self._stands(name) or name in ours.pages else self._renamed(name)
            if not (target and self._stands(target)):
                target, self._rewritten[name] = name, theirs.sections(name).top.with_own("")
                self._removed.discard(name)
            self._arrivals.setdefault(target, []).extend((id, name) for id in ids)
        for name in sorted(self._removed):
            for id in dict.fromkeys(ours.pages[name].ids):
                if id in homeless and id not in theirs.places and name == ours.places[id][0]:
                    self._arrivals.setdefault(self._renamed(name), []).append((id, ""))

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
        arriving = [id for id, _ in self._arrivals.get(name, ())]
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
        for id, their_page in self._arrivals.get(name, ()):
            if id in placed:
                continue
            # It goes before the first block that follows it on their page and is here already.
            order = self._theirs.pages[their_page].ids if their_page else (id,)
            later = set(order[order.index(id) + 1 :])
            at = next((at for at, block in enumerate(blocks) if block.id in later), len(blocks))
            blocks.insert(at, entries.block(id))
            placed.add(id)
        return blocks
