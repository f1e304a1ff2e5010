"""From a manuscript to the model of the book: what goes where, and what is left out."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import accumulate, groupby

from companion.base.dates import day, day_and_month, day_month_year, night_title
from companion.base.language import journal_language
from companion.base.prose.inline import MUSE
from companion.host.picture_opener import PictureOpener
from companion.host.typesetter import Typesetter
from companion.press.book import colophon, footnotes, front_matter, margin_notes, scenes
from companion.press.book.book_model import (
    BookModel,
    Chapter,
    PrintedEntry,
    Section,
)
from companion.press.book.content_converter import ContentConverter
from companion.press.book.fates_chapter import fates_chapter
from companion.press.book.lore_index import LoreIndex
from companion.press.book.manuscript import (
    ExportOptions,
    Manuscript,
    ManuscriptEntry,
    numbered_nights,
    story_and_ending,
)
from companion.press.book.spell_pages import SpellPages, has_players_own_work, section_id
from companion.press.prose.prose_tree import Nodes
from companion.rules.engine import cards
from companion.rules.engine.protocol import HEADING_SEPARATOR
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.story.pacing import act_number

# Kinds of entry.
_WITH_STORY_TITLES = ("looking-back", "farewell", "first-words")  # other headings are mechanics
_WITHOUT_LABELS = ("naming", "ending", "wizard")  # the book has a heading of its own for these

_IndexPlace = tuple[str, str]  # a section's id, and what the index calls that section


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
    options = options.following(manuscript.choices)
    if options.only_mine:
        options = replace(options, prompts=False, mechanics=False)
    converter = ContentConverter(
        manuscript.folder,
        notes=manuscript.notes,
        language=options.language or journal_language(e.prose for e in manuscript.entries),
        settled=bool(options.language),
        typographic=typographic,
        glyph_backgrounds=glyph_backgrounds,
        typesetter=typesetter,
        picture_opener=picture_opener,
    )
    return _Composer(manuscript, options, converter).book()


class _Composer:
    def __init__(
        self, manuscript: Manuscript, options: ExportOptions, converter: ContentConverter
    ) -> None:
        self.manuscript, self.options, self.converter = manuscript, options, converter
        self.spell_pages = SpellPages(
            converter, only_mine=options.only_mine, mechanics=bool(options.mechanics)
        )
        self.index = LoreIndex(manuscript.lore)
        self.choices = manuscript.choices
        # A book of only the player's words has acts if they have given those titles of their own.
        self.acts = () if options.only_mine and not self.choices.acts else manuscript.acts

        covered = self._covered(manuscript.entries)
        self.entries = [entry for entry in covered if not entry.loose]
        self.loose_entries = [entry for entry in covered if entry.loose]
        self.story, self.ending = map(self._covered, story_and_ending(manuscript.entries))
        self.footnote_labels = footnotes.labels_by_night([*covered, *manuscript.superseded])

        # A book of only some nights has the spells that were finished or failed on those nights.
        ends = (entry for entry in manuscript.entries if entry.kind in ("naming", "failure"))
        ended = {entry.spell for entry in ends if options.covers(entry.night)}
        self.spells = {s.number: s for s in manuscript.spells if options.whole or s.number in ended}

    def _covered(self, entries: Iterable[ManuscriptEntry]) -> list[ManuscriptEntry]:
        """Those of the nights that this book is to have, less what is left out."""
        return [entry for entry in scenes.kept_entries(entries) if self.options.covers(entry.night)]

    def book(self) -> BookModel:
        manuscript, options, line = self.manuscript, self.options, self.converter.line
        wizard = line(manuscript.wizard) or "a Nameless Wizard"
        chapters = self._chapters(wizard)
        nights = sorted({entry.night for entry in self.entries})
        dedication = self.converter.prose(options.dedication or "", None)
        return BookModel(
            id=manuscript.id,
            wizard=wizard,
            language=self.converter.language,
            cover=front_matter.cover_picture(
                manuscript, self.converter, wizard, only_mine=options.only_mine
            ),
            chapters=tuple(chapter for chapter in chapters if chapter.sections),
            colophon=() if options.only_mine else self._colophon(wizard, nights),
            files=self.converter.files,
            warnings=(*manuscript.warnings, *self.converter.warnings),
            own_title=line(options.title or ""),
            author=line(self.choices.author),
            design=options.design or self.choices.design,
            mechanics=bool(options.mechanics),
            dedication=dedication,
            only_mine=options.only_mine,
            spells_only=options.spells_only,
        )

    def _chapters(self, wizard: str) -> list[Chapter]:
        options, choices = self.options, self.choices
        if options.spells_only:
            return self._spell_chapters()
        has_note = choices.note_to_reader and not options.only_mine
        return [
            self._essay("foreword", "Foreword", choices.foreword),
            *([front_matter.note_to_reader(wizard, options, self.entries)] if has_note else []),
            self._wizard_chapter(),
            *self._journal_chapters(),
            self._ending_chapter(),
            self._essay("afterword", "Afterword", choices.afterword),
            fates_chapter(self.manuscript, options, self.converter),
            *self._spell_chapters(),
            # After the story, since composing that is how the index learns where each name is.
            self.index.chapter(
                self.converter, whole_book=options.whole, only_mine=options.only_mine
            ),
            self._appendix(),
        ]

    def _essay(self, kind: str, title: str, markdown: str) -> Chapter:
        """A foreword or an afterword."""
        labels = footnotes.labels_defined(markdown)
        prose = footnotes.with_marks(self.converter.prose(markdown, None), labels)
        if not prose:
            return Chapter(kind, title, "", ())
        entry = PrintedEntry(prose=prose, large_initial=_begins_with_a_capital(prose))
        return Chapter(kind, title, "", (Section("essay", f"{kind}-text", entries=(entry,)),))

    def _colophon(self, wizard: str, nights: Sequence[date]) -> Nodes:
        options, line = self.options, self.converter.line
        books = sorted({line(spell.book) for spell in self.spells.values() if spell.book})
        # The record is of the game as it now stands, which a book that stops earlier does not show.
        standing = self.manuscript.reputation and f"By reputation: {self.manuscript.reputation}."
        shows_record = options.mechanics and not options.until
        record = line(f"{self.manuscript.record} {standing}") if shows_record else ""
        finished = bool(self.manuscript.ending) and (options.whole or bool(self.ending))
        return colophon.write(wizard, nights, books, record, finished=finished)

    def _printed_entry(self, entry: ManuscriptEntry) -> PrintedEntry:
        options, converter = self.options, self.converter
        markdown = re.sub(MUSE, "", entry.prose) if options.only_mine else entry.prose
        prose = footnotes.with_marks(
            converter.prose(markdown, entry.page), self.footnote_labels[entry.night]
        )
        heading = converter.line(entry.heading) if entry.retitled or not options.only_mine else ""

        # What the game tells of an interlude is story, and is printed even with no prompts or
        # mechanics.
        scene, question = scenes.parted(entry.kind, entry.prompt, entry.notes)
        in_scene = entry.kind in scenes.INTERLUDES
        always_titled = entry.retitled or in_scene
        if in_scene and entry.prompt:
            if entry.kind == "duel" and prose and not options.mechanics:
                follows_a_blow = bool(scene) and not entry.opens_scene
                question = scenes.without_the_asking(question, follows_a_blow=follows_a_blow)
            entry = replace(entry, prompt=question)
        elif in_scene:
            entry = replace(entry, notes=())
            if entry.kind == "duel" and not (entry.opens_scene or options.mechanics):
                scene = scenes.without_the_tally(scene)
        if not options.mechanics:
            scene = (*entry.news, *scene)
        if entry.kind == "brunch" and entry.opens_scene:
            scene = (scenes.ABOUT_BRUNCH, *scene)

        wants_prompt = options.prompts and entry.id not in self.choices.prompts_left_out
        shows_prompt = bool(wants_prompt and (prose or entry.waiting))
        heading_is_title = always_titled or entry.kind in _WITH_STORY_TITLES
        shows_title = always_titled or (heading_is_title and (prose or shows_prompt))
        shows_label = (
            options.mechanics and not heading_is_title and entry.kind not in _WITHOUT_LABELS
        )
        # The label is cut from the heading on the page, and not built from the entry's record:
        # that lacks parts such as a person's name, which may also have been hidden since.
        printed = PrintedEntry(
            title=heading if shows_title else "",
            label_parts=tuple(heading.split(HEADING_SEPARATOR)) if heading and shows_label else (),
            scene=() if options.only_mine else tuple(filter(None, map(converter.prompt, scene))),
            prompt=converter.prompt(entry.prompt) if shows_prompt else "",
            notes=self._notes(entry) if options.mechanics else (),
            prose=prose,
            postscript=converter.line(entry.names)
            if entry.names and prose and options.prompts
            else "",
            unanswered=shows_prompt and not prose,
            in_scene=in_scene,
            id=entry.id,
        )
        spell = self.spells.get(entry.spell)
        if entry.kind == "naming" and spell and spell.fate == "complete" and not entry.undone:
            name, glyph = self.spell_pages.name(spell), self.spell_pages.glyph(spell)
            return replace(printed, title=name, spell_id=section_id(spell), glyph=glyph)
        if entry.glyph and options.mechanics:
            return replace(printed, glyph=self.spell_pages.glyph(entry.glyph, small=True))
        return printed

    def _notes(self, entry: ManuscriptEntry) -> tuple[str, ...]:
        """The note that an act has begun is left out, since its chapter's heading says so.

        A note on a page is only text. If the player has reworded this one, it is printed.
        """
        act_notes = self.manuscript.act_notes if self.acts else ()
        notes = [note for note in entry.notes if note not in act_notes]
        if self.converter.typographic:  # Markdown has no margin, and keeps them whole
            notes = margin_notes.shortened(notes)
        return tuple(filter(None, map(self.converter.line, notes)))

    def _printed_entries(
        self,
        entries: Sequence[ManuscriptEntry],
        index_place: _IndexPlace | None = None,
        *,
        large_initial: bool = True,
    ) -> tuple[PrintedEntry, ...]:
        """The entries of one section, less those that have nothing to print.

        With an `index_place`, the names in them go into the index. With `large_initial`, the
        section's first prose begins with a large letter if it can.
        """
        kept = []
        for entry in entries:
            printed = self._printed_entry(entry)
            if printed.prose and large_initial:
                printed = replace(printed, large_initial=_begins_with_a_capital(printed.prose))
                large_initial = False
            if index_place:
                prose = self.index.with_mentions(printed.prose, entry, index_place)
                asked = self.index.named_in(printed.prompt, index_place)
                printed = replace(printed, prose=prose, prompt_mentions=asked)
            if printed.has_text or printed.notes or printed.spell_id:
                kept.append(printed)
        return tuple(kept)

    def _wizard_chapter(self) -> Chapter:
        manuscript = self.manuscript
        opening = [entry for entry in self.entries if entry.kind == "wizard"]
        if self.options.only_mine:
            # The game's own lines in the opening entry begin with the wizard's name or a suit.
            starts = (*cards.SUIT_SIGNS.values(), manuscript.wizard)
            opening = [
                replace(e, notes=tuple(note for note in e.notes if not note.startswith(starts)))
                for e in opening
            ]
        entries = self._printed_entries(list(map(_all_prose, opening)), ("preface", "The Wizard"))
        return front_matter.wizard_chapter(manuscript, self.options, self.converter, entries)

    def _journal_chapters(self) -> list[Chapter]:
        """A chapter for each act. A night in which an act begins has a section in both."""
        numbers = numbered_nights(self.manuscript.entries)
        story = [entry for entry in self.story if entry.night in numbers]
        # Acts only go forward, so an entry that names none is in the act of the one before it.
        # A game with no acts is all act 0.
        acts = accumulate((min(max(entry.act, 1), len(self.acts)) for entry in story), max)
        runs = groupby(zip(acts, story, strict=True), lambda pair: (pair[0], pair[1].night))
        sections_by_act: dict[int, list[Section]] = {}
        sections_of_night: Counter[date] = Counter()
        for (act, night), run in runs:
            entries = [entry for _, entry in run]
            section = self._night_section(
                night, numbers[night], sections_of_night[night] + 1, entries
            )
            if section.entries:
                sections_by_act.setdefault(act, []).append(section)
                sections_of_night[night] += 1
        chapters = []
        for act, sections in sections_by_act.items():
            if act:
                usual = "" if self.options.only_mine else self.acts[act - 1]
                title = act_number(act)
                subtitle = self.converter.line(self.choices.acts.get(str(act)) or usual)
            else:
                title, subtitle = "The Journal", ""
            chapters.append(
                Chapter("journal", title, subtitle, tuple(sections), act, lists_sections=True)
            )
        return chapters

    def _night_section(
        self, night: date, number: int, part: int, entries: Sequence[ManuscriptEntry]
    ) -> Section:
        """`part` counts the sections of this night, from 1."""
        id = f"night-{number}-{part}" if part > 1 else f"night-{number}"
        if self.options.only_mine:
            title, subtitle, contents_date = day_month_year(night), "", ""
        else:
            # A list of dates would be taken for the span of the story.
            contents_date = day_and_month(night) if self.options.mechanics else ""
            title, subtitle = night_title(number), day(night)
        if own := self.converter.line(self.choices.nights.get(str(night), "")):
            title, subtitle = own, subtitle or title
        is_continued = part > 1 and not self.options.only_mine
        return Section(
            "night",
            id,
            f"{title}, continued" if is_continued else title,
            subtitle,
            self._printed_entries(entries, (id, title)),
            night=night,
            night_number=number,
            contents_date=contents_date,
        )

    def _spell_chapters(self) -> list[Chapter]:
        def sections(spells: Iterable[Spell], fate: str) -> tuple[Section, ...]:
            return tuple(self._spell_section(spell) for spell in spells if spell.fate == fate)

        spells = list(self.spells.values())
        alone = self.options.spells_only
        finished = Chapter(
            "spells", "The Spells", "", sections(spells, "complete"), lists_sections=alone
        )
        if self.options.only_mine:
            return [finished]
        # Once the story is over, a spell that came to nothing is only a part of the game's record.
        if self.manuscript.ending and not (alone or self.options.mechanics):
            spells = list(filter(has_players_own_work, spells))
        # A spell with no cards yet is only listed, unless there is no other spell to show.
        begun = [s for s in spells if s.cards or s.scars or s.fate != "open"] or spells
        not_begun = tuple(spell.face for spell in spells if spell not in begun)
        subtitle = (
            f"Not begun: {cards.signs(not_begun)}" if not_begun and self.options.mechanics else ""
        )
        others = [
            self._duelling_chapter(),
            Chapter("unfinished", "Unfinished Spells", subtitle, sections(begun, "open")),
            Chapter("failed", "Failed Spells", "", sections(spells, "failed")),
        ]
        return [finished, *(replace(chapter, listed=alone) for chapter in others)]

    def _duelling_chapter(self) -> Chapter:
        line, sections = self.converter.line, []
        entries_by_id = {entry.id: entry for entry in self.entries}
        for number, spell in enumerate(self.manuscript.duel_spells, 1):
            if entry := entries_by_id.get(spell.entry):
                name, school = line(spell.name), f"A spell of {line(spell.school)}"
                entries = self._printed_entries([_only_prose(entry)], large_initial=False)
                sections.append(Section("duelling", f"duelling-{number}", name, school, entries))
        return Chapter("duelling", "Duelling Spells", "", tuple(sections))

    def _spell_section(self, spell: Spell) -> Section:
        kinds = ("spell", "limit", *(("naming", "failure") if self.options.spells_only else ()))
        entries = [
            _only_prose(e) for e in self.entries if e.spell == spell.number and e.kind in kinds
        ]
        numbers = numbered_nights(self.manuscript.entries)
        nights = (e.night for e in self.entries if spell.number in e.cast and e.night in numbers)
        cast_on = sorted({numbers[night] for night in nights})
        return self.spell_pages.section(spell, self._printed_entries(entries), cast_on)

    def _ending_chapter(self) -> Chapter:
        entries = self._printed_entries(self.ending, ("last", "The Ending"))
        section = Section("last", "last", entries=entries)
        # The ending's name says how it turns out.
        subtitle = self.converter.line(self.manuscript.ending) if self.options.mechanics else ""
        return Chapter("ending", "The Ending", subtitle, _not_empty((section,)))

    def _appendix(self) -> Chapter:
        def section(
            kind: str, title: str, subtitle: str, entries: list[ManuscriptEntry]
        ) -> Section:
            without_mechanics = [replace(e, notes=(), glyph=None, waiting=False) for e in entries]
            printed = self._printed_entries(without_mechanics, large_initial=False)
            return Section(kind, kind, title, "" if self.options.only_mine else subtitle, printed)

        superseded = self._covered(self.manuscript.superseded)
        undone = [e for e in superseded if e.undone and e.prose.strip()]
        loose = [_all_prose(entry) for entry in self.loose_entries]
        earlier = [replace(e, prose=text) for e in superseded for text in e.earlier if text.strip()]
        sections = (
            section("undone", "Roads Not Taken", "Written for moves that were undone", undone),
            section("earlier", "Earlier Wordings", "Since put another way", earlier),
            section("loose", "Loose Leaves", "Found on the pages, outside any entry", loose),
        )
        return Chapter("appendix", "Appendix", "", _not_empty(sections))


def _all_prose(entry: ManuscriptEntry) -> ManuscriptEntry:
    """For an entry in which what looks like a prompt or a note is the player's own text."""
    prose = "\n\n".join((entry.prompt, *entry.notes, entry.prose))
    return replace(entry, prompt="", notes=(), prose=prose)


def _only_prose(entry: ManuscriptEntry) -> ManuscriptEntry:
    """An entry as a spell's own page repeats it: with no heading, prompt or notes."""
    return ManuscriptEntry(entry.night, "spell", prose=entry.prose, page=entry.page)


def _not_empty(sections: Sequence[Section]) -> tuple[Section, ...]:
    return tuple(section for section in sections if section.has_content)


def _begins_with_a_capital(prose: Nodes) -> bool:
    """Whether it opens with an ordinary paragraph, and that with a plain capital letter."""
    first = prose[0]
    if isinstance(first, str) or first.kind != "p" or first.arg or not first.children:
        return False
    return isinstance(first.children[0], str) and first.children[0][0].isupper()
