"""From a manuscript to the model of the book: what goes where, and what is left out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from companion.base.prose import public
from companion.glyph import seal, svg
from companion.glyph.joins import JOINS
from companion.glyph.sigils import FINIALS, SIGILS
from companion.press import colophon
from companion.press.book_model import BookModel, Chapter, Fact, Plate, PrintedEntry, Section
from companion.press.language import journal_language
from companion.press.manuscript import ExportOptions, Manuscript, ManuscriptEntry
from companion.press.privacy_filter import PrivacyFilter, Secrets
from companion.press.prose_tree import Node, Nodes
from companion.press.typography import day, ordinal, span
from companion.rules import cards
from companion.rules.spell import EMBLEMS, ORNAMENTS, PICTURE, Spell

_CLOSING = ("ending", "farewell", "first-words")
_TITLED = ("farewell", "first-words")  # whose headings are part of the story
_INTERLUDES = ("brunch", "duel")
_UNLABELLED = ("naming", "ending", "wizard")


def compose(
    manuscript: Manuscript, options: ExportOptions, *, curl: bool, discs: bool
) -> BookModel:
    """`curl` gives a printer's quotation marks; `discs` lays each glyph on its own paper."""
    return _Composer(manuscript, options, curl, discs).book()


class _Composer:
    def __init__(
        self, manuscript: Manuscript, options: ExportOptions, curl: bool, discs: bool
    ) -> None:
        self.script, self.options, self.discs = manuscript, options, discs
        self.language = options.language or journal_language(e.prose for e in manuscript.entries)
        self.hand = PrivacyFilter(
            manuscript.folder, curl, self.language, bool(options.language), manuscript.notes
        )
        self.secrets = Secrets([text for e in manuscript.entries for text in (*e.earlier, e.prose)])
        self.line = self.hand.line
        self.spells = {spell.number: spell for spell in manuscript.spells}
        self.told = [e for e in manuscript.entries if not e.undone and not e.loose]

    def book(self) -> BookModel:
        script, line = self.script, self.line
        chapters = self._spell_chapters()
        if not self.options.spells_only:
            chapters = [
                self._wizard(),
                self._journal(),
                *chapters,
                self._ending(),
                self._appendix(),
            ]
        chapters = [chapter for chapter in chapters if chapter.sections]
        name = line(script.wizard) or "a Nameless Wizard"
        values = {suit: line(value) for suit, value in script.values.items()}
        nights = sorted({entry.night for entry in self.told})
        sources = sorted({line(spell.book) for spell in script.spells if spell.book})
        record = line(script.record) if self.options.mechanics else ""
        return BookModel(
            id=script.id,
            title=f"The {'Spells' if self.options.spells_only else 'Grimoire'} of {name}",
            wizard=name,
            goal=line(script.goal),
            reputation=line(script.reputation),
            dates=span(nights[0], nights[-1]) if nights else "",
            language=self.language,
            seal=self.hand.keep("seal", seal.draw(name, values, paper=self.discs).encode(), "svg"),
            chapters=tuple(chapters),
            colophon=colophon.write(name, nights, sources, record, finished=bool(script.ending)),
            files=self.hand.files,
            warnings=(*script.warnings, *self.hand.warnings),
        )

    def _passage(self, entry: ManuscriptEntry) -> PrintedEntry:
        prose = self.hand.prose(entry.prose, entry.page)
        heading, mechanics = self.line(entry.heading), self.options.mechanics
        scene: Sequence[str] = ()
        always_titled = entry.retitled
        if entry.kind in _INTERLUDES and entry.prompt:
            *scene, question = entry.prompt.split("\n\n")
            entry = replace(entry, prompt=question)
        elif entry.kind in _INTERLUDES:
            scene, entry, always_titled = entry.notes, replace(entry, notes=()), True
        titled = entry.kind in _TITLED or always_titled
        asked = self.options.prompts and bool(prose or entry.waiting)
        passage = PrintedEntry(
            title=heading if always_titled or (titled and (prose or asked)) else "",
            label=heading if mechanics and not titled and entry.kind not in _UNLABELLED else "",
            scene=tuple(filter(None, map(self.line, scene))),
            prompt=self.line(self.secrets.hidden_in(entry.prompt)) if asked else "",
            notes=tuple(filter(None, map(self.line, entry.notes))) if mechanics else (),
            prose=prose,
            waiting=asked and not prose,
        )
        spell = self.spells.get(entry.spell)
        if entry.kind == "naming" and spell and spell.fate == "complete" and not entry.undone:
            name = self._name(spell)
            return replace(passage, title=name, spell=_id(spell), glyph=self._glyph(spell))
        if entry.glyph and mechanics:
            return replace(passage, glyph=self._glyph(entry.glyph, small=True))
        return passage

    def _passages(
        self, entries: Sequence[ManuscriptEntry], *, initial: bool = True
    ) -> tuple[PrintedEntry, ...]:
        passages = []
        for passage in map(self._passage, entries):
            if passage.prose and initial:
                passage, initial = replace(passage, opens=_takes_initial(passage.prose)), False
            if passage.written or passage.notes or passage.spell:
                passages.append(passage)
        return tuple(passages)

    def _wizard(self) -> Chapter:
        script, line = self.script, self.line
        values = [Fact(line(script.values[s]), (), cards.SUIT_SIGNS[s]) for s in cards.SUITS]
        cast = [
            Fact(
                line(member.name),
                (Node("em", (f"{line(member.role)}.",)), f" {line(member.fragment)}".rstrip()),
                cards.SUIT_SIGNS.get(member.suit, ""),
            )
            for member in script.cast
        ]
        added = [_all_prose(e) for e in self.told if e.kind == "wizard"]
        sections = (
            Section("values", "The Values", facts=tuple(values)),
            Section("cast", "The Cast", facts=tuple(cast)),
            Section("preface", passages=self._passages(added)),
        )
        subtitle = ", ".join(filter(None, (line(script.wizard), line(script.pronouns))))
        return Chapter("wizard", "The Wizard", subtitle, _filled(sections))

    def _journal(self) -> Chapter:
        def shown(entry: ManuscriptEntry) -> ManuscriptEntry:
            """A spell's effect is set beside its glyph; the journal keeps only the notes."""
            moved = entry.kind == "spell" and entry.spell in self.spells
            return replace(entry, prose="", prompt="", waiting=False) if moved else entry

        entries = [shown(e) for e in self.told if e.kind not in ("wizard", *_CLOSING)]
        sections: list[Section] = []
        for night, of_night in groupby(entries, _night):
            if passages := self._passages(list(of_night)):
                number = len(sections) + 1
                title = f"The {ordinal(number)} Night"
                sections.append(Section(f"night-{number}", title, day(night), passages))
        return Chapter("journal", "The Journal", "", tuple(sections))

    def _spell_chapters(self) -> list[Chapter]:
        def sections(spells: Iterable[Spell], fate: str) -> tuple[Section, ...]:
            return tuple(self._spell(spell) for spell in spells if spell.fate == fate)

        spells = self.script.spells
        # A face with nothing on it yet is only named, unless there is no other spell to show.
        begun = [s for s in spells if s.cards or s.scars or s.fate != "open"] or spells
        bare = cards.signs(tuple(spell.face for spell in spells if spell not in begun))
        return [
            Chapter("spells", "The Spells", "", sections(spells, "complete")),
            Chapter(
                "unfinished",
                "Unfinished Spells",
                bare and f"Not begun: {bare}",
                sections(begun, "open"),
            ),
            Chapter("failed", "Failed Spells", "", sections(spells, "failed")),
        ]

    def _name(self, spell: Spell) -> str:
        return self.line(spell.name) or f"The {cards.name(spell.face)}"

    def _spell(self, spell: Spell) -> Section:
        kinds = ("spell", "naming", "failure") if self.options.spells_only else ("spell",)
        entries = [
            ManuscriptEntry(e.night, "spell", prose=e.prose, page=e.page)
            for e in self.told
            if e.spell == spell.number and e.kind in kinds
        ]
        if spell.fate == "complete":
            subtitle = f"{cards.name(spell.face)}, through the lens of {self.line(spell.lens)}"
        else:
            verb = "Broken at" if spell.fate == "failed" else "Standing at"
            subtitle = f"{verb} {spell.total} of {spell.target}"
        held = tuple(map(cards.sign, (spell.face, *spell.cards)))
        plate = Plate(self._glyph(spell), held, self.line(" ".join(spell.kept)))
        facts = self._facts(spell)
        return Section(
            _id(spell), self._name(spell), subtitle, self._passages(entries), facts, plate
        )

    def _facts(self, spell: Spell) -> tuple[Fact, ...]:
        facts = []
        if spell.words:
            book = Node("em", (self.line(spell.book),))
            source = (book, f", page {spell.page}") if spell.book else ("A book from the shelf",)
            facts += [Fact("Words", self._words(spell)), Fact("From", source)]
        if parts := _parts(spell):
            facts.append(Fact("Glyph", (self.line("; ".join(parts)),)))
        if spell.scars:
            facts.append(Fact("Scars", (cards.signs(spell.scars),)))
        return tuple(facts)

    def _words(self, spell: Spell) -> Nodes:
        def folded(word: str) -> str:
            return word.casefold().replace("’", "'")

        left = [folded(word) for word in spell.kept or spell.words]
        nodes: list[Node | str] = []
        for word in spell.words:
            kept = folded(word) in left
            nodes += [" ", self.line(word) if kept else Node("strike", (self.line(word),))]
            if kept:
                left.remove(folded(word))
        return tuple(nodes[1:])

    def _glyph(self, spell: Spell, *, small: bool = False) -> str:
        if small:
            spell = replace(spell, name="", words=(), kept=(), picture="")
        wanted = spell.centre == PICTURE and spell.picture
        picture = self.hand.picture(spell.picture, None) if wanted else None
        return self.hand.keep("glyph", svg.draw(spell, picture, paper=self.discs).encode(), "svg")

    def _ending(self) -> Chapter:
        entries = [e for e in self.told if e.kind in _CLOSING]
        sections = (Section("last", passages=self._passages(entries)),)
        return Chapter("ending", "The Ending", self.line(self.script.ending), _filled(sections))

    def _appendix(self) -> Chapter:
        def section(id: str, title: str, subtitle: str, entries: list[ManuscriptEntry]) -> Section:
            bare = [replace(e, notes=(), glyph=None, waiting=False) for e in entries]
            return Section(id, title, subtitle, self._passages(bare, initial=False))

        undone = [e for e in self.script.entries if e.undone and public(e.prose).strip()]
        loose = [_all_prose(e) for e in self.script.entries if e.loose and not e.undone]
        earlier = [replace(e, prose=text) for e in self.script.entries for text in _earlier(e)]
        sections = (
            section("undone", "Roads Not Taken", "Written for moves that were undone", undone),
            section("earlier", "Earlier Wordings", "Since put another way", earlier),
            section("loose", "Loose Leaves", "Found on the pages, outside any entry", loose),
        )
        return Chapter("appendix", "Appendix", "", _filled(sections))


def _earlier(entry: ManuscriptEntry) -> list[str]:
    """An entry may have been reworded so as to hide something, which older wordings then show."""
    shown: list[str] = []
    for text in (*entry.earlier, entry.prose):
        shown = [text] if "%%" in text else [*shown, text]
    return [text for text in shown[:-1] if public(text).strip()]


def _night(entry: ManuscriptEntry) -> date:
    return entry.night


def _all_prose(entry: ManuscriptEntry) -> ManuscriptEntry:
    """An entry in which what looks like a prompt or a note is the player's own text."""
    prose = "\n\n".join((entry.prompt, *entry.notes, entry.prose))
    return replace(entry, prompt="", notes=(), prose=prose)


def _id(spell: Spell) -> str:
    return f"spell-{spell.number}"


def _filled(sections: Sequence[Section]) -> tuple[Section, ...]:
    return tuple(section for section in sections if section.passages or section.facts)


def _takes_initial(prose: Nodes) -> bool:
    first = prose[0]
    if isinstance(first, str) or first.kind != "p" or first.arg or not first.children:
        return False
    return isinstance(first.children[0], str) and first.children[0][0].isupper()


def _parts(spell: Spell) -> list[str]:
    """A glyph in words, which is also where an ornament of the player's own is described."""
    parts = []
    if spell.cards:
        first = spell.cards[0]
        parts.append(f"{SIGILS[cards.rank(first) - 1].name}, with {FINIALS[cards.suit(first)][0]}")
    if len(spell.cards) > 1:
        parts.append(f"joined by t{JOINS[cards.rank(spell.cards[1]) - 1].name[1:]}")
    parts += [o.description or ORNAMENTS.get(o.kind, o.kind).lower() for o in spell.ornaments]
    if spell.centre in EMBLEMS:
        parts.append(f"{EMBLEMS[spell.centre].lower()} at the centre")
    return parts
