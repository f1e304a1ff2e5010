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

Key = tuple[int, str]  # an entry's place among the others, and a label


def labels_by_night(entries: Iterable[ManuscriptEntry]) -> defaultdict[date, set[str]]:
    labels: defaultdict[date, set[str]] = defaultdict(set)
    for entry in (entry for entry in entries if "[^" in entry.prose):
        labels[entry.night].update(_DEFINITION.findall(public(entry.prose)))
    return labels


def with_marks(nodes: Nodes, labels: Set[str]) -> Nodes:
    """Prose in which `[^moth]` is a mark, though only another entry says that it is one."""
    if not labels:
        return nodes
    done: list[Node | str] = []
    for node in nodes:
        if isinstance(node, Node):
            inside = node.children if node.kind == "image" else with_marks(node.children, labels)
            done.append(node._replace(children=inside))
            continue
        at = 0
        for found in (found for found in _MARK.finditer(node) if found[1] in labels):
            done += [node[at : found.start()], Node("note_mark", arg=found[1])]
            at = found.end()
        done.append(node[at:])
    return tuple(filter(None, done))


def without_marks(quotation: str) -> str:
    """A sentence that is quoted apart from its notes. One written in it stays, bracketed."""
    return _MARK.sub("", quotation).replace("^[", " [")


def labels_in(nodes: Nodes, kind: str) -> list[str]:
    return [node.arg for node in walk(nodes) if isinstance(node, Node) and node.kind == kind]


def homes(proses: Sequence[Nodes]) -> dict[Key, int]:
    """For each mark, the entry that has its note: its own, or the next with one to spare."""
    marks = [set(labels_in(prose, "note_mark")) for prose in proses]
    found: dict[Key, int] = {}
    spare: dict[str, int] = {}
    for at in reversed(range(len(proses))):
        notes = dict.fromkeys(labels_in(proses[at], "footnote"), at)
        known = spare | notes
        found |= {(at, label): known[label] for label in marks[at] if label in known}
        spare |= {label: at for label in notes if label not in marks[at]}
    return found


def at_the_foot(book: BookModel) -> BookModel:
    """Each note moved to its first mark, as an `at_foot`. One with no mark stays put."""
    nights: dict[object, list[PrintedEntry]] = {}
    night = None
    for chapter in book.chapters:
        for section in chapter.sections:
            night = section.night or night  # the ending goes on from the last
            key = night if chapter.kind in ("journal", "ending") else section.id
            nights.setdefault(key, []).extend(section.passages)
    signs, moved = cycle(_SIGNS), dict[int, PrintedEntry]()
    for passages in nights.values():
        proses = _Mover([passage.prose for passage in passages], book.language, signs).moved()
        moved |= {id(p): replace(p, prose=prose) for p, prose in zip(passages, proses, strict=True)}
    chapters = []
    for chapter in book.chapters:
        sections = (
            replace(s, passages=tuple(moved[id(p)] for p in s.passages)) for s in chapter.sections
        )
        chapters.append(replace(chapter, sections=tuple(sections)))
    return replace(book, chapters=tuple(chapters))


class _Mover:
    """Moves the notes of one night."""

    def __init__(self, proses: list[Nodes], language: str, signs: Iterator[str]) -> None:
        self._proses, self._language, self._signs = proses, language, signs
        self._homes = homes(proses)
        self._notes: dict[Key, tuple[Node, str, Nodes]] = {}  # the block, its language and its text
        self._labels: dict[Key, str] = {}  # of those that have moved
        for at, prose in enumerate(proses):
            for block in (block for block in prose if isinstance(block, Node)):
                own, note = language, block
                if block.kind == "language" and isinstance(inner := block.children[0], Node):
                    own, note = block.arg, inner
                if note.kind == "footnote":
                    self._notes.setdefault((at, note.arg), (block, own, note.children))

    def moved(self) -> list[Nodes]:
        proses = [self._marked(p, at, self._language) for at, p in enumerate(self._proses)]
        gone = {id(self._notes[key][0]) for key in self._labels}
        return [
            tuple(new for old, new in zip(before, after, strict=True) if id(old) not in gone)
            for before, after in zip(self._proses, proses, strict=True)
        ]

    def _marked(self, nodes: Nodes, at: int, language: str) -> Nodes:
        return tuple(n if isinstance(n, str) else self._node(n, at, language) for n in nodes)

    def _node(self, node: Node, at: int, language: str) -> Node:
        if node.kind == "aside":
            return Node("at_foot", (language, Node("p", node.children)), next(self._signs))
        if node.kind == "note_mark":
            key = (self._homes.get((at, node.arg), -1), node.arg)
            if key in self._labels or key not in self._notes:
                return node._replace(arg=self._labels.get(key, node.arg))
            _, own, blocks = self._notes[key]
            self._labels[key] = node.arg if re.search(r"\d", node.arg) else next(self._signs)
            return Node("at_foot", (own, *blocks), self._labels[key])
        if node.kind == "footnote" or not node.children:
            return node
        language = node.arg if node.kind == "language" else language
        return node._replace(children=self._marked(node.children, at, language))
