"""Pair each footnote with its mark, which may be in another entry of the same night."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from datetime import date
from itertools import cycle

from companion.base.prose import public
from companion.press.book.book_model import BookModel, PrintedEntry
from companion.press.book.manuscript import ManuscriptEntry
from companion.press.prose.prose_tree import Node, Nodes, walk

_MARK = re.compile(r"\[\^([^\s\[\]]{1,40})\]")
_DEFINITION = re.compile(f"(?m)^{_MARK.pattern}:")
_SIGNS = "†‡§¶"  # for notes that have no number

FootnoteKey = tuple[int, str]  # an entry's index among those of its night, and a footnote's label


def labels_by_night(entries: Iterable[ManuscriptEntry]) -> defaultdict[date, set[str]]:
    labels: defaultdict[date, set[str]] = defaultdict(set)
    for entry in (entry for entry in entries if "[^" in entry.prose):
        labels[entry.night].update(labels_defined(entry.prose))
    return labels


def labels_defined(markdown: str) -> set[str]:
    return set(_DEFINITION.findall(public(markdown)))


def with_marks(nodes: Nodes, labels: Set[str]) -> Nodes:
    """Turn `[^moth]` into a mark if `moth` is among the `labels` that the night defines.

    The parser sees one entry at a time, and leaves a mark as text if its note is in another.
    """
    if not labels:
        return nodes
    result: list[Node | str] = []
    for node in nodes:
        if isinstance(node, Node):
            inside = node.children if node.kind == "image" else with_marks(node.children, labels)
            result.append(node._replace(children=inside))
            continue
        at = 0
        for found in (found for found in _MARK.finditer(node) if found[1] in labels):
            result += [node[at : found.start()], Node("note_mark", arg=found[1])]
            at = found.end()
        result.append(node[at:])
    return tuple(filter(None, result))


def without_marks(quotation: str) -> str:
    """Remove the marks from text that is quoted without its notes. `^[Inline]` ones stay."""
    return _MARK.sub("", quotation).replace("^[", " [")


def labels_in(nodes: Nodes, kind: str) -> list[str]:
    return [node.arg for node in walk(nodes) if isinstance(node, Node) and node.kind == kind]


def note_locations(proses: Sequence[Nodes]) -> dict[FootnoteKey, int]:
    """For each mark, the index of the entry that has its note.

    That is the mark's own entry, or else the next to have such a note and no mark for it.
    """
    marks = [set(labels_in(prose, "note_mark")) for prose in proses]
    found: dict[FootnoteKey, int] = {}
    unclaimed: dict[str, int] = {}
    for at in reversed(range(len(proses))):
        notes = dict.fromkeys(labels_in(proses[at], "footnote"), at)
        known = unclaimed | notes
        found |= {(at, label): known[label] for label in marks[at] if label in known}
        unclaimed |= {label: at for label in notes if label not in marks[at]}
    return found


def moved_to_page_foot(book: BookModel) -> BookModel:
    """For a format with pages: each note takes the place of its first mark, as an `at_foot` node.

    A note that has no mark stays where it was written.
    """
    nights: dict[object, list[PrintedEntry]] = {}
    night = None
    for chapter in book.chapters:
        for section in chapter.sections:
            night = section.night or night  # the ending belongs to the last night
            key = night if chapter.kind in ("journal", "ending") else section.id
            nights.setdefault(key, []).extend(section.entries)
    signs, moved = cycle(_SIGNS), dict[int, PrintedEntry]()
    for entries in nights.values():
        proses = _FootnoteMover([entry.prose for entry in entries], book.language, signs).moved()
        moved |= {
            id(each): replace(each, prose=prose)
            for each, prose in zip(entries, proses, strict=True)
        }
    chapters = []
    for chapter in book.chapters:
        sections = (
            replace(section, entries=tuple(moved[id(each)] for each in section.entries))
            for section in chapter.sections
        )
        chapters.append(replace(chapter, sections=tuple(sections)))
    return replace(book, chapters=tuple(chapters))


class _FootnoteMover:
    """Moves the notes of one night."""

    def __init__(self, proses: list[Nodes], language: str, signs: Iterator[str]) -> None:
        self._proses, self._language, self._signs = proses, language, signs
        self._locations = note_locations(proses)
        # Of each note: the block that holds it, its language, and its content.
        self._notes: dict[FootnoteKey, tuple[Node, str, Nodes]] = {}
        self._labels: dict[FootnoteKey, str] = {}  # what is printed for each note that has moved
        for at, prose in enumerate(proses):
            for block in (block for block in prose if isinstance(block, Node)):
                note_language, note = language, block
                if block.kind == "language" and isinstance(inner := block.children[0], Node):
                    note_language, note = block.arg, inner
                if note.kind == "footnote":
                    self._notes.setdefault((at, note.arg), (block, note_language, note.children))

    def moved(self) -> list[Nodes]:
        proses = [
            self._with_notes(each, at, self._language) for at, each in enumerate(self._proses)
        ]
        moved_blocks = {id(self._notes[key][0]) for key in self._labels}
        return [
            tuple(
                new for old, new in zip(before, after, strict=True) if id(old) not in moved_blocks
            )
            for before, after in zip(self._proses, proses, strict=True)
        ]

    def _with_notes(self, nodes: Nodes, at: int, language: str) -> Nodes:
        return tuple(n if isinstance(n, str) else self._with_note(n, at, language) for n in nodes)

    def _with_note(self, node: Node, at: int, language: str) -> Node:
        if node.kind == "aside":
            return Node("at_foot", (language, Node("p", node.children)), next(self._signs))
        if node.kind == "note_mark":
            key = (self._locations.get((at, node.arg), -1), node.arg)
            if key in self._labels or key not in self._notes:
                return node._replace(arg=self._labels.get(key, node.arg))
            _, note_language, blocks = self._notes[key]
            self._labels[key] = node.arg if re.search(r"\d", node.arg) else next(self._signs)
            return Node("at_foot", (note_language, *blocks), self._labels[key])
        if node.kind == "footnote" or not node.children:
            return node
        language = node.arg if node.kind == "language" else language
        return node._replace(children=self._with_notes(node.children, at, language))
