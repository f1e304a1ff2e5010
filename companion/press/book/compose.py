"""From a manuscript to the model of the book: what goes where, and what is left out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from companion.base.language import journal_language
from companion.base.picture_opener import PictureOpener
from companion.base.prose.inline import MUSE
from companion.base.typesetter import Typesetter
from companion.glyph import seal
from companion.press.book import colophon, footnotes, margin_notes
from companion.press.book.book_model import (
    LABEL_SEPARATOR,
    BookModel,
    Chapter,
    Fact,
    PrintedEntry,
    Section,
)
from companion.press.book.lore_index import LoreIndex
from companion.press.book.manuscript import (
    ExportOptions,
    Manuscript,
    ManuscriptEntry,
    numbered_nights,
    story_and_ending,
)
from companion.press.book.privacy_filter import PrivacyFilter
from companion.press.book.spell_pages import SpellPages, spell_id
from companion.press.prose.prose_tree import Node, Nodes
from companion.press.typography import day, day_and_month, day_month_year, night_title, span
from companion.rules.engine import cards
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.story.pacing import act_number

_TITLED = ("looking-back", "farewell", "first-words")  # whose headings are part of the story
_INTERLUDES = ("brunch", "duel")
_UNLABELLED = ("naming", "ending", "wizard")
_Place = tuple[str, str]  # a section's id, and what the index calls it


def compose(
    manuscript: Manuscript,
    options: ExportOptions,
    *,
    typographic: bool,
    glyph_backgrounds: bool,
    typesetter: Typesetter | None,
    picture_opener: PictureOpener,
) -> BookModel:
    """`typographic` is for a format that lays out pages, as Markdown does not: it curls quotation
    marks, gives each paragraph its language, and shortens the game's notes for the margin.

    `glyph_backgrounds` puts a pale disc behind each glyph, for a page that may be dark.
    `typesetter` and `picture_opener` are used only on the player's pictures.
    """
    if options.only_mine:
        options = replace(options, prompts=False, mechanics=False)
    privacy = PrivacyFilter(
        manuscript.folder,
        notes=manuscript.notes,
        language=options.language or journal_language(e.prose for e in manuscript.entries),
        settled=bool(options.language),
        typographic=typographic,
        glyph_backgrounds=glyph_backgrounds,
        typesetter=typesetter,
        picture_opener=picture_opener,
    )
    return _Composer(manuscript, options, privacy).book()


class _Composer:
    def __init__(
        self, manuscript: Manuscript, options: ExportOptions, privacy: PrivacyFilter
    ) -> None:
        self.script, self.options, self.privacy = manuscript, options, privacy
        self.line = self.privacy.line
        self.pages = SpellPages(self.privacy, bare=options.only_mine)
        self.index = LoreIndex(manuscript.lore)
        self.entries = [entry for entry in manuscript.entries if options.covers(entry.night)]
        self.labels = footnotes.labels_by_night([*self.entries, *manuscript.superseded])
        self.told = [e for e in self.entries if not e.loose]
        self.story, self.closing = (
            [entry for entry in part if options.covers(entry.night)]
            for part in story_and_ending(manuscript.entries)
        )
        ended = {entry.spell for entry in self.told if entry.kind in ("naming", "failure")}
        self.spells = {s.number: s for s in manuscript.spells if options.whole or s.number in ended}
        self.acts = () if options.only_mine else manuscript.acts

    def book(self) -> BookModel:
        script, options, line = self.script, self.options, self.line
        ours = not options.only_mine
        if options.spells_only:
            chapters = self._spell_chapters()
        else:
            story = [self._wizard(), *self._journal(), self._ending()]
            index = self.index.chapter(self.privacy, whole=options.whole, kinds=ours)
            chapters = [*story, *self._spell_chapters(), index, self._appendix()]
        name = line(script.wizard) or "a Nameless Wizard"
        values = {suit: line(value) * ours for suit, value in script.values.items()}
        nights = sorted({entry.night for entry in self.told})
        sources = sorted({line(spell.book) for spell in self.spells.values() if spell.book})
        record = line(script.record) if options.mechanics and not options.until else ""
        finished = bool(script.ending) and (options.whole or self.closing != [])
        return BookModel(
            id=script.id,
            wizard=name,
            goal=line(script.goal) if ours or script.own_goal else "",
            reputation=line(script.reputation) * ours,
            dates=span(nights[0], nights[-1]) if nights else "",
            language=self.privacy.language,
            seal=self.privacy.keep(
                "seal",
                seal.draw(name, values, paper=self.privacy.glyph_backgrounds).encode(),
                "svg",
            ),
            chapters=tuple(chapter for chapter in chapters if chapter.sections),
            colophon=colophon.write(name, nights, sources, record, finished=finished) * ours,
            files=self.privacy.files,
            warnings=(*script.warnings, *self.privacy.warnings),
            own_title=line(options.title or ""),
            dedication=self.privacy.prose(options.dedication or "", None),
            only_mine=options.only_mine,
            spells_only=options.spells_only,
        )

    def _passage(self, entry: ManuscriptEntry) -> PrintedEntry:
        mine, mechanics = self.options.only_mine, self.options.mechanics
        typed = re.sub(MUSE, "", entry.prose) if mine else entry.prose
        prose = footnotes.with_marks(
            self.privacy.prose(typed, entry.page), self.labels[entry.night]
        )
        heading = self.line(entry.heading) if entry.retitled or not mine else ""
        scene: Sequence[str] = ()
        always_titled = entry.retitled
        if entry.kind in _INTERLUDES and entry.prompt:
            *scene, question = entry.prompt.split("\n\n")
            entry = replace(entry, prompt=question)
        elif entry.kind in _INTERLUDES:
            scene, entry, always_titled = entry.notes, replace(entry, notes=()), True
        titled = entry.kind in _TITLED or always_titled
        asked = self.options.prompts and bool(prose or entry.waiting)
        labelled = heading and mechanics and not titled and entry.kind not in _UNLABELLED
        passage = PrintedEntry(
            title=heading if always_titled or (titled and (prose or asked)) else "",
            label_parts=tuple(heading.split(LABEL_SEPARATOR)) if labelled else (),
            scene=() if mine else tuple(filter(None, map(self.privacy.prompt, scene))),
            prompt=self.privacy.prompt(entry.prompt) if asked else "",
            notes=self._notes(entry) if mechanics else (),
            prose=prose,
            waiting=asked and not prose,
        )
        spell = self.spells.get(entry.spell)
        if entry.kind == "naming" and spell and spell.fate == "complete" and not entry.undone:
            name, glyph = self.pages.name(spell), self.pages.glyph(spell)
            return replace(passage, title=name, spell=spell_id(spell), glyph=glyph)
        if entry.glyph and mechanics:
            return replace(passage, glyph=self.pages.glyph(entry.glyph, small=True))
        return passage

    def _notes(self, entry: ManuscriptEntry) -> tuple[str, ...]:
        """Markdown has no margin, and keeps them whole."""
        openings = [f"{act_number(act)}: {name}." for act, name in enumerate(self.acts, 1)]
        notes = [note for note in entry.notes if note not in openings]
        short = margin_notes.shortened(notes) if self.privacy.typographic else notes
        return tuple(filter(None, map(self.line, short)))

    def _passages(
        self, entries: Sequence[ManuscriptEntry], place: _Place | None = None, initial: bool = True
    ) -> tuple[PrintedEntry, ...]:
        """Those that have a `place` are in the index."""
        passages = []
        for entry in entries:
            passage = self._passage(entry)
            if passage.prose and initial:
                passage, initial = replace(passage, opens=_takes_initial(passage.prose)), False
            if place:
                prose = self.index.marked(passage.prose, entry, place)
                passage = replace(passage, prose=prose)
            if passage.written or passage.notes or passage.spell:
                passages.append(passage)
        return tuple(passages)

    def _wizard(self) -> Chapter:
        script, line = self.script, self.line
        opening = [entry for entry in self.told if entry.kind == "wizard"]
        if self.options.only_mine:
            given = (*cards.SUIT_SIGNS.values(), script.wizard)
            opening = [
                replace(e, notes=tuple(note for note in e.notes if not note.startswith(given)))
                for e in opening
            ]
        added = self._passages(list(map(_all_prose, opening)), ("preface", "The Wizard"))
        preface = Section("preface", "preface", passages=added)
        if self.options.only_mine:
            return Chapter("wizard", "The Wizard", "", _filled((preface,)))
        values = [Fact(line(script.values[s]), (), cards.SUIT_SIGNS[s]) for s in cards.SUITS]
        cast = [
            Fact(
                line(member.name),
                (Node("em", (f"{line(member.role)}.",)), f" {line(member.fragment)}".rstrip()),
                cards.SUIT_SIGNS.get(member.suit, ""),
            )
            for member in script.cast
        ]
        sections = (
            Section("values", "values", "The Values", facts=tuple(values)),
            Section("cast", "cast", "The Cast", facts=tuple(cast)),
            preface,
        )
        subtitle = ", ".join(filter(None, (line(script.wizard), line(script.pronouns))))
        return Chapter("wizard", "The Wizard", subtitle, _filled(sections))

    def _journal(self) -> list[Chapter]:
        """A chapter for each act. A night in which an act begins is in both."""
        numbers = numbered_nights(self.script.entries)
        story = [entry for entry in self.story if entry.night in numbers]
        known = (min(max(entry.act, 1), len(self.acts)) for entry in story)
        dated = list(zip(accumulate(known, max), story, strict=True))
        acts: dict[int, list[Section]] = {}
        begun: list[int] = []
        for (act, night), run in groupby(dated, lambda each: (each[0], each[1].night)):
            number = numbers[night]
            id = f"night-{number}" + f"-{begun.count(number) + 1}" * (number in begun)
            if self.options.only_mine:
                title, subtitle, contents_date = day_month_year(night), "", ""
            else:
                title, subtitle, contents_date = (
                    night_title(number),
                    day(night),
                    day_and_month(night),
                )
            if passages := self._passages([entry for _, entry in run], (id, title)):
                title += ", continued" * (number in begun and not self.options.only_mine)
                section = Section(
                    "night",
                    id,
                    title,
                    subtitle,
                    passages,
                    night=night,
                    night_number=number,
                    contents_date=contents_date,
                )
                acts.setdefault(act, []).append(section)
                begun.append(number)
        return [
            Chapter("journal", act_number(act), self.line(self.acts[act - 1]), tuple(sections), act)
            if act
            else Chapter("journal", "The Journal", "", tuple(sections))
            for act, sections in acts.items()
        ]

    def _spell_chapters(self) -> list[Chapter]:
        def sections(spells: Iterable[Spell], fate: str) -> tuple[Section, ...]:
            return tuple(self._spell(spell) for spell in spells if spell.fate == fate)

        spells = list(self.spells.values())
        finished = Chapter("spells", "The Spells", "", sections(spells, "complete"))
        if self.options.only_mine:
            return [finished]
        # A face with nothing on it yet is only named, unless there is no other spell to show.
        begun = [s for s in spells if s.cards or s.scars or s.fate != "open"] or spells
        bare = cards.signs(tuple(spell.face for spell in spells if spell not in begun))
        unbegun = bare and f"Not begun: {bare}"
        return [
            finished,
            self._duel_spells(),
            Chapter("unfinished", "Unfinished Spells", unbegun, sections(begun, "open")),
            Chapter("failed", "Failed Spells", "", sections(spells, "failed")),
        ]

    def _duel_spells(self) -> Chapter:
        told, sections = {entry.id: entry for entry in self.told}, []
        for number, spell in enumerate(self.script.duel_spells, 1):
            if entry := told.get(spell.entry):
                bare = ManuscriptEntry(entry.night, "spell", prose=entry.prose, page=entry.page)
                name, school = self.line(spell.name), f"A spell of {self.line(spell.school)}"
                passages = self._passages([bare], initial=False)
                sections.append(Section("duelling", f"duelling-{number}", name, school, passages))
        return Chapter("duelling", "Duelling Spells", "", tuple(sections))

    def _spell(self, spell: Spell) -> Section:
        kinds = ("spell", "naming", "failure") if self.options.spells_only else ("spell",)
        entries = [
            ManuscriptEntry(e.night, "spell", prose=e.prose, page=e.page)
            for e in self.told
            if e.spell == spell.number and e.kind in kinds
        ]
        return self.pages.section(spell, self._passages(entries))

    def _ending(self) -> Chapter:
        last = Section(
            "last", "last", passages=self._passages(self.closing, ("last", "The Ending"))
        )
        subtitle = "" if self.options.only_mine else self.line(self.script.ending)
        return Chapter("ending", "The Ending", subtitle, _filled((last,)))

    def _appendix(self) -> Chapter:
        def section(id: str, title: str, subtitle: str, entries: list[ManuscriptEntry]) -> Section:
            bare = [replace(e, notes=(), glyph=None, waiting=False) for e in entries]
            subtitle *= not self.options.only_mine
            return Section(id, id, title, subtitle, self._passages(bare, initial=False))

        superseded = [e for e in self.script.superseded if self.options.covers(e.night)]
        undone = [e for e in superseded if e.undone and e.prose.strip()]
        loose = [_all_prose(e) for e in self.entries if e.loose]
        earlier = [replace(e, prose=text) for e in superseded for text in e.earlier if text.strip()]
        sections = (
            section("undone", "Roads Not Taken", "Written for moves that were undone", undone),
            section("earlier", "Earlier Wordings", "Since put another way", earlier),
            section("loose", "Loose Leaves", "Found on the pages, outside any entry", loose),
        )
        return Chapter("appendix", "Appendix", "", _filled(sections))


def _all_prose(entry: ManuscriptEntry) -> ManuscriptEntry:
    """An entry in which what looks like a prompt or a note is the player's own text."""
    prose = "\n\n".join((entry.prompt, *entry.notes, entry.prose))
    return replace(entry, prompt="", notes=(), prose=prose)


def _filled(sections: Sequence[Section]) -> tuple[Section, ...]:
    return tuple(section for section in sections if section.passages or section.facts)


def _takes_initial(prose: Nodes) -> bool:
    first = prose[0]
    if isinstance(first, str) or first.kind != "p" or first.arg or not first.children:
        return False
    return isinstance(first.children[0], str) and first.children[0][0].isupper()
