"""The index of people, places and things, and the marks in the prose that give it its pages."""

import re
from collections.abc import Sequence
from itertools import pairwise
from unicodedata import category

from companion.press.book.book_model import Chapter, Fact, Section
from companion.press.book.content_converter import ContentConverter
from companion.press.book.manuscript import ManuscriptEntry, ManuscriptLore
from companion.press.prose.prose_tree import Node, Nodes

_ARTICLE = re.compile(r"(?i)^(?:the|an?|my|our) ")
_FIRST_WORD = re.compile(r"\A\s*\S+")
_KINDS = ("person", "place", "thing", "promise", "spell")


class LoreIndex:
    def __init__(self, lore: Sequence[ManuscriptLore]) -> None:
        self._lore = list(lore)
        # For each piece of lore, the title of each section that mentions it, by the section's id.
        self._places: list[dict[str, str]] = [{} for _ in lore]

    def with_mentions(self, prose: Nodes, entry: ManuscriptEntry, place: tuple[str, str]) -> Nodes:
        """The prose with a `mention` after each name. `place` is its section's id and title."""
        lower = entry.prose.lower()
        for number, lore in enumerate(self._lore):
            # Lore that no prose calls by name is indexed at the start of the entry it came from.
            is_its_origin = bool(lore.entry) and lore.entry == entry.id
            if is_its_origin or any(clue in lower for clue in lore.clues):
                name = _FIRST_WORD if is_its_origin else lore.pattern
                with_marks = _with_mark_after_each(prose, name, Node("mention", arg=str(number)))
                if with_marks != prose:
                    prose = with_marks
                    self._places[number].setdefault(*place)
        return prose

    def named_in(self, prompt: str, place: tuple[str, str]) -> tuple[str, ...]:
        """The mentions that a prompt makes. They count only for what the player has written of."""
        lower, found = prompt.lower(), []
        for number, lore in enumerate(self._lore):
            may_name = lore.sentence and any(clue in lower for clue in lore.clues)
            if may_name and lore.pattern.search(prompt):
                self._places[number].setdefault(*place)
                found.append(str(number))
        return tuple(found)

    def chapter(self, converter: ContentConverter, *, whole_book: bool, only_mine: bool) -> Chapter:
        """A book of only some nights lists only the lore that those nights mention."""
        facts = []
        for number, lore in enumerate(self._lore):
            places = tuple(self._places[number].items())
            if places or (whole_book and lore.sentence):
                fact = Fact(
                    converter.line(lore.name),
                    converter.sentence(lore.sentence),
                    lore_kind=lore.kind if lore.kind in _KINDS and not only_mine else "",
                    mention=str(number),
                    places=places,
                )
                facts.append(fact)
        facts.sort(key=lambda fact: _ARTICLE.sub("", fact.name).casefold())
        sections = (Section("names", "names", facts=tuple(facts)),) if facts else ()
        return Chapter("lore", "People, Places and Things", "", sections)


def _with_mark_after_each(nodes: Nodes, name: re.Pattern[str], mark: Node) -> Nodes:
    done: list[Node | str] = []
    for node in nodes:
        if isinstance(node, str):
            ends = (found.end() for found in name.finditer(node))
            # A vowel sign after the name makes it another word, which must not be cut.
            cuts = [0, *(end for end in ends if category(node[end : end + 1] or " ")[0] != "M")]
            for start, end in pairwise(cuts):
                done += [node[start:end], mark]
            done += [node[cuts[-1] :]] if node[cuts[-1] :] else []
        elif node.kind == "wiki":
            named = name.search(f"{node.arg}\n{node.children[0]}")
            done += [node, mark] if named else [node]
        elif node.children and node.kind != "image":
            done.append(node._replace(children=_with_mark_after_each(node.children, name, mark)))
        else:
            done.append(node)
    return tuple(done)
