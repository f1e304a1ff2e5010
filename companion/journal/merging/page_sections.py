"""Cut a page into its top and its blocks, each as text that can be put on another page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from companion.base.prose import hidden_by_open_mark, parse
from companion.base.prose.word_count import count_words
from companion.journal.merging.history import digest_of
from companion.journal.merging.rival_wordings import as_private, both_kept
from companion.journal.pages import escaping, git_conflicts, page_parser, page_properties
from companion.journal.pages.merge import join
from companion.journal.pages.private_copies import merged_for_good

_PROSE = re.compile(r"(?m)^[^\S\n]*<!--\s*prose\s*-->")
_GIVEN = re.compile(rf"{page_properties.GIVEN}|---|")


@dataclass(frozen=True)
class PageBlock:
    """One block, from its marker to the next. What is private in it owes nothing to the others."""

    id: str
    text: str

    @cached_property
    def _split(self) -> tuple[str, str, str]:
        """Its marker, what stands above the prose mark, and what stands below."""
        end = self.text.index("-->") + len("-->")
        *head, body = _PROSE.split(self.text[end:], maxsplit=1)
        return self.text[:end], "".join(head).strip(), _without_closers(body.lstrip(" "))

    @property
    def head(self) -> str:
        return self._split[1]

    @property
    def body(self) -> str:
        return self._split[2]

    @cached_property
    def head_digest(self) -> str:
        """The same after a formatter has been over it, or a page that it links to has moved."""
        said = page_parser.parts(page_parser.Piece(self.id, 0, (*self.head.split("\n"),), ()))
        return digest_of(said.heading, said.prompt.split(), said.notes, said.prose)

    @property
    def digest(self) -> str:
        return digest_of(self.id, self.head_digest, self.body)

    @property
    def words(self) -> int:
        return count_words(self.body)

    def with_body(self, body: str, head: str | None = None) -> "PageBlock":
        head = self.head if head is None else head
        above = f"{self._split[0]}\n{head}\n\n{escaping.PROSE}\n"
        return PageBlock(self.id, above + _closed(f"{body}\n") if body else above)

    def with_rival(self, other: "PageBlock") -> "PageBlock":
        """The block with both wordings in it, of which only what they share is public."""
        head = min(self.head, other.head)
        if self.head_digest != other.head_digest:
            head = _rival_heads(*sorted((self.head, other.head)))
        return self.with_body(both_kept(self.body, other.body), head)

    def made_private(self) -> "PageBlock":
        return self.with_body(as_private(self.body))


@dataclass(frozen=True)
class PageTop:
    """All that stands above a page's first entry. In a note that has none, it is all the text."""

    text: str

    @cached_property
    def _split(self) -> tuple[str, str, str]:
        """The front matter, the title that the game gave, and the player's own text."""
        front = page_parser.front_matter(self.text)
        front = "" if page_properties.holds_writing(front) else front
        own = _without_closers(self.text[len(front) :])
        first, _, rest = own.partition("\n")
        titled = page_parser.TITLE.fullmatch(first)
        return (front, first, escaping.trim(rest.split("\n"))) if titled else (front, "", own)

    @property
    def own(self) -> str:
        return self._split[2]

    @property
    def _own_properties(self) -> list[str]:
        return [line for line in self._split[0].split("\n") if not _GIVEN.fullmatch(line)]

    @property
    def digest(self) -> str:
        return digest_of(self._own_properties, *self._split[1:])

    @property
    def words(self) -> int:
        return count_words(self.own)

    def with_own(self, own: str) -> "PageTop":
        front, title, _ = self._split
        opening = "\n".join(filter(None, (front.rstrip("\n"), title)))
        return PageTop(_closed("\n\n".join(filter(None, (opening, own))) + "\n"))

    def with_rival(self, other: "PageTop", *, unrelated: bool = False) -> "PageTop":
        """The top with both wordings. Those of `unrelated` pages only follow one another."""
        first, second = sorted((self, other), key=lambda top: (-len(top._split[0]), top.digest))
        if unrelated and first.own != second.own:
            own = join(first.own, second.own)
        else:
            own = both_kept(first.own, second.own)
        said = first.text.replace("%%", "").split("\n")
        lacking = [line for line in second._own_properties if line not in said]
        return first.with_own(join(own, as_private("\n".join(lacking))))


@dataclass(frozen=True)
class PageSections:
    top: PageTop
    blocks: tuple[PageBlock, ...] = ()

    @classmethod
    def of(cls, text: str) -> "PageSections":
        if "<<<<<<< " in text and len(page_parser.conflict_sides(text)) > 1:
            text = git_conflicts.resolved(text)
        markers = list(page_parser.MARKER.finditer(text))
        starts = [0, *(marker.start() for marker in markers)]
        texts = [text[a:b] for a, b in zip(starts, [*starts[1:], len(text)], strict=True)]
        # An open mark may hide whole entries below it. Each of those gets marks of its own.
        hidden = hidden_by_open_mark(["%%" in each and parse(each).unclosed for each in texts])
        blocks = []
        for at, marker in enumerate(markers, 1):
            block = PageBlock(marker[1], _closed(texts[at]))
            if at in hidden:
                block = replace(block, text=texts[at])
                block = block.with_body(as_private(block.body), as_private(block.head))
            blocks.append(block)
        return cls(PageTop(_closed(texts[0]) if markers else texts[0]), tuple(blocks))

    @property
    def text(self) -> str:
        *above, last = [self.top.text, *(block.text for block in self.blocks)]
        ended = (_closed(each) for each in above if each.strip())
        return "".join(each if each.endswith("\n\n") else f"{each}\n" for each in ended) + last


def one_of_copies(copies: Sequence[PageBlock]) -> PageBlock:
    """Copies of one block, as a sync tool leaves them, as one that publishes no more than they."""

    def both(first: PageBlock, second: PageBlock) -> PageBlock:
        head = first.head
        if first.head_digest != second.head_digest:
            head = merged_for_good(head, second.head)
        return first.with_body(merged_for_good(first.body, second.body), head)

    if len(copies) == 1:
        return copies[0]
    distinct = {copy.digest: copy for copy in reversed(copies)}
    return reduce(both, (distinct[digest] for digest in sorted(distinct)))


def _rival_heads(first: str, second: str) -> str:
    """The lines of two heads. One that only one of them has is private."""
    if any(parse(head).private for head in (first, second)):
        return both_kept(first, second)
    ours, theirs = first.split("\n"), second.split("\n")
    lines = [*ours, *(line for line in theirs if line not in ours)]
    return "\n".join(
        line if line in ours and line in theirs else as_private(line) for line in lines
    )


def _without_closers(text: str) -> str:
    return escaping.trim(escaping.without_closers(text.split("\n")))


def _closed(text: str) -> str:
    """Text that ends in a line end, and leaves no fence or mark open over what follows it."""
    if closers := escaping.closers(text):
        return text.rstrip("\n") + f"\n{closers}"
    return text if text.endswith("\n") or not text else f"{text}\n"
