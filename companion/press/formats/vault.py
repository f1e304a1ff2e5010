"""The book as linked notes for Obsidian: an index, and the nights, spells, people and lore."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import count

from companion.press.book.book_model import BookModel, Chapter, Fact, PrintedEntry, Section
from companion.press.formats.markdown import MarkdownWriter, escaped
from companion.press.prose.prose_tree import Node, Nodes

PICTURES = "Pictures"

_FORBIDDEN = re.compile(r'[\[\]#^|\\/:*?"<>%`$=~&]')  # in a file's name, or in a link
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d)(\..*)?")
_LONGEST = 60  # characters of a name


def render(book: BookModel) -> dict[str, bytes]:
    """Each file, by its path in the vault."""
    notes = {path: text.encode() for path, text in _Vault(book).notes()}
    return notes | {f"{PICTURES}/{name}": data for name, data in book.files.items()}


class _Vault:
    def __init__(self, book: BookModel) -> None:
        self.book = book
        self._taken_names: set[str] = set()
        self.lore = self._facts("names")
        # By name and not by id: a `[[link]]` finds a note by its name, so namesakes share one.
        self.cast: dict[str, list[Fact]] = {}
        for fact in self._facts("cast"):
            self.cast.setdefault(fact.name, []).append(fact)
        known = {fact.name for fact in self.lore}
        unmentioned = [name for name in self.cast if name and name not in known]
        self.lore += [Fact(name, (), lore_kind="person") for name in unmentioned]
        # Lore is named first, so that the player's own [[links]] find it.
        self.lore_notes = [self._unique_name(fact.name) for fact in self.lore]
        self.index = self._unique_name(book.name)
        self.nights: dict[str, list[Section]] = {}
        self._night_notes: dict[int, str] = {}  # by the night's number
        self.spells: dict[str, Section] = {}
        self.others: dict[str, Chapter] = {}
        self.note_of: dict[str, str] = {}  # the name of each section's note, by its id
        for chapter in book.chapters:
            self._assign_notes(chapter)

    def _facts(self, kind: str) -> list[Fact]:
        sections = (section for chapter in self.book.chapters for section in chapter.sections)
        return [fact for section in sections if section.kind == kind for fact in section.facts]

    def _unique_name(self, wanted: str) -> str:
        """A name for a note that any file system allows, and that no other note has."""
        safe = " ".join(_FORBIDDEN.sub(" ", unicodedata.normalize("NFC", wanted)).split())
        safe = safe[:_LONGEST].strip(". ") or "Unnamed"
        safe = f"The {safe}" if _WINDOWS_DEVICE.fullmatch(safe) else safe
        names = (f"{safe} {number}" if number > 1 else safe for number in count(1))
        name = next(each for each in names if each.casefold() not in self._taken_names)
        self._taken_names.add(name.casefold())
        return name

    def _assign_notes(self, chapter: Chapter) -> None:
        for section in chapter.sections if chapter.kind != "lore" else ():
            if section.spell_art:
                self.note_of[section.id] = self._unique_name(section.title)
                self.spells[self.note_of[section.id]] = section
            elif chapter.kind == "journal":
                number = section.night_number  # a night that spans two acts has two sections
                if number not in self._night_notes:
                    self._night_notes[number] = self._unique_name(f"Night {number:02}")
                name = self._night_notes[number]
                self.note_of[section.id] = name
                self.nights.setdefault(name, []).append(section)
            else:
                if chapter.id not in self.note_of:
                    self.note_of[chapter.id] = self._unique_name(chapter.title)
                self.note_of[section.id] = self.note_of[chapter.id]
                self.others[self.note_of[chapter.id]] = chapter

    def notes(self) -> Iterator[tuple[str, str]]:
        yield f"{self.index}.md", self._note("index", self._index())
        story = [*self.nights, *filter(None, [self.note_of.get("ending")])]
        for at, (name, sections) in enumerate(self.nights.items()):
            body = self._night(name, sections, story[max(at - 1, 0) : at], story[at + 1 : at + 2])
            yield f"Nights/{name}.md", self._note("night", body, sections[0].night)
        for name, section in self.spells.items():
            yield f"Spells/{name}.md", self._note("spell", self._spell(section))
        for name, fact in zip(self.lore_notes, self.lore, strict=True):
            folder = "People" if self._is_person(fact) else "Lore"
            kind = "person" if folder == "People" else "lore"
            alias = fact.name if fact.name != name else None  # its file could not have that name
            yield f"{folder}/{name}.md", self._note(kind, self._lore(fact), alias=alias)
        for name, chapter in self.others.items():
            yield f"{name}.md", self._note(chapter.id, self._chapter(chapter))

    def _note(
        self,
        kind: str,
        body: Iterable[str],
        night: date | None = None,
        alias: str | None = None,
    ) -> str:
        properties = ["grimoire-export: true", f"tags: [grimoire/{kind}]"]
        if night:
            properties.append(f"date: {night}")
        if alias is not None:
            properties.append(f"aliases: {json.dumps([alias], ensure_ascii=False)}")
        if kind != "index":
            properties.append(f"book: {json.dumps(_link(self.index), ensure_ascii=False)}")
        return "\n".join(("---", *properties, "---", "\n\n".join(filter(None, body)), ""))

    def _index(self) -> Iterator[str]:
        book, writer = self.book, MarkdownWriter(PICTURES)
        yield from writer.title_page(book)
        for chapter in book.chapters:
            if chapter.kind != "lore":
                yield f"## {escaped(chapter.full_title)}"
                lists_sections = chapter.kind == "journal" or chapter.sections[0].spell_art
                listed = chapter.sections if lists_sections else chapter.sections[:1]
                yield _list(
                    _link(self.note_of[s.id], s.title if lists_sections else "") for s in listed
                )
        for title, people in (("People", True), ("Places and Things", False)):
            named = zip(self.lore_notes, self.lore, strict=True)
            if links := [_link(n, f.name) for n, f in named if self._is_person(f) == people]:
                yield from (f"## {title}", _list(links))
        if book.colophon:
            yield from ("## Colophon", writer.blocks(book.colophon))

    def _night(
        self, name: str, sections: list[Section], before: list[str], after: list[str]
    ) -> Iterator[str]:
        writer = MarkdownWriter(f"../{PICTURES}")
        yield f"# {escaped(sections[0].title)}"
        yield " · ".join((*(f"← {_link(n)}" for n in before), *(f"{_link(n)} →" for n in after)))
        for section in sections:
            yield from self._entries(writer, section.entries)
        yield self._lore_links(name)

    def _chapter(self, chapter: Chapter) -> Iterator[str]:
        writer = MarkdownWriter(PICTURES)
        yield f"# {escaped(chapter.title)}"
        yield chapter.subtitle and f"*{escaped(chapter.subtitle)}*"
        for section in chapter.sections:
            yield from writer.section(replace(section, entries=()))
            yield from self._entries(writer, section.entries)
        yield self._lore_links(self.note_of[chapter.id])

    def _spell(self, section: Section) -> Iterator[str]:
        entries = tuple(
            replace(each, prose=self._with_lore_links(each.prose)) for each in section.entries
        )
        yield f"# {escaped(section.title)}"
        shown = replace(section, title="", entries=entries)
        yield from MarkdownWriter(f"../{PICTURES}").section(shown)
        for name, sections in self.nights.items():
            if any(entry.spell_id == section.id for each in sections for entry in each.entries):
                yield f"→ {_link(name, sections[0].title)}"

    def _lore(self, fact: Fact) -> Iterator[str]:
        writer, members = MarkdownWriter(), self.cast.get(fact.name, [])
        yield f"# {escaped(fact.name)}"
        yield from (writer.blocks((Node("p", member.text),)) for member in members)
        yield f"*{fact.lore_kind}*" if fact.lore_kind and not members else ""
        yield writer.blocks((Node("quote", (Node("p", fact.text),)),)) if fact.text else ""
        yield _list(dict.fromkeys(_link(self.note_of[id], title) for id, title in fact.places))

    def _is_person(self, fact: Fact) -> bool:
        return fact.lore_kind == "person" or fact.name in self.cast

    def _entries(self, writer: MarkdownWriter, entries: Sequence[PrintedEntry]) -> Iterator[str]:
        for entry in writer.with_unique_footnotes(entries):
            entry = replace(entry, prose=self._with_lore_links(entry.prose))
            if entry.spell_id:
                yield f"### {_link(self.note_of[entry.spell_id], entry.title)}"
                entry = replace(entry, title="")
            elif entry.title:
                yield f"### {escaped(entry.title)}"
            label = f"{entry.label}." if entry.label else ""
            if mechanics := " ".join(filter(None, (label, *entry.notes))):
                yield f"<small>{escaped(mechanics)}</small>"
            glyph = entry.glyph if entry.spell_id else ""
            yield from writer.entry(replace(entry, title="", label_parts=(), notes=(), glyph=glyph))

    def _lore_links(self, note: str) -> str:
        """The foot of a note: links to all the lore that it mentions."""
        named = zip(self.lore_notes, self.lore, strict=True)
        links = [
            _link(n, f.name)
            for n, f in named
            if note in (self.note_of[each[0]] for each in f.places)
        ]
        return f"___\n\n{' · '.join(links)}" if links else ""

    def _with_lore_links(self, nodes: Nodes) -> Nodes:
        """A link to lore leads to its note, also where the lore has since been renamed."""
        notes = {f.mention: name for name, f in zip(self.lore_notes, self.lore, strict=True)}
        done: list[Node | str] = []
        for node, after in zip(nodes, (*nodes[1:], ""), strict=False):
            if isinstance(node, Node):
                if node.kind == "wiki" and isinstance(after, Node) and after.kind == "mention":
                    name = node.arg.partition("#")[0]
                    known = name in self.lore_notes
                    node = node._replace(arg=name if known else notes.get(after.arg, name))
                node = node._replace(
                    children=self._with_lore_links(node.children) if node.children else ()
                )
            done.append(node)
        return tuple(done)


def _link(note: str, shown: str = "") -> str:
    shown = " ".join(re.sub(r"[\[\]|<>]", " ", shown).split())
    return f"[[{note}|{shown}]]" if shown and shown != note else f"[[{note}]]"


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
