"""Gather a game's manuscript for the press: its public entries, spells, cast and lore."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace

from companion.app.lore.spell_story import spells_cast
from companion.app.lore.telling_sentences import MentionIndex, first_sentence
from companion.app.publishing import book_file, story_lines
from companion.app.publishing.cast_history import CastHistory
from companion.app.publishing.embedded_notes import embedded_notes
from companion.app.publishing.fates import fates, story_picture
from companion.app.publishing.interlude_scenes import kind_of
from companion.app.publishing.left_out import without_quotations_of
from companion.app.quoting import mentions
from companion.app.quoting.mentions import last_about
from companion.app.reading.entry_queries import FREE_HEADING
from companion.app.reading.game_reader import GameReader
from companion.app.saves.states import load_spells, load_state
from companion.base.prose import public
from companion.base.prose.inline import plain
from companion.base.prose.words import words
from companion.journal.entries.entry import Entry
from companion.press.book.choices import BookChoices
from companion.press.book.manuscript import (
    CastMember,
    ExportOptions,
    Manuscript,
    ManuscriptDuelSpell,
    ManuscriptEntry,
    ManuscriptLore,
    numbered_nights,
)
from companion.rules.engine.cards import SUITS
from companion.rules.grimoire.endings import ENDINGS
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import introduction
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.pacing import act_note
from companion.rules.grimoire.story_state import Setting
from companion.rules.grimoire.view import View


def manuscript(
    session: GameReader, options: ExportOptions | None = None, choices: BookChoices | None = None
) -> Manuscript:
    """Gather all that a book needs, with every public entry of the game.

    `options` say which nights the lore's sentences are taken from, and whether what was undone or
    reworded is wanted. `choices` must be public; by default they are those in the game's file.
    """
    options = options or ExportOptions()
    table = session.public_table()
    assert isinstance(session.state, State)
    story, cast = session.state.story, CastHistory(session.state, table)
    choices = choices or book_file.public_choices(session)
    left_out = choices.entries_left_out
    standing = without_quotations_of(left_out, session.public_entries(), session.public.entries)
    covered = [each for each in standing if options.covers(each.night) and each.id not in left_out]
    superseded = list(session.public.entries.superseded()) if options.appendix else []
    if superseded:
        both = without_quotations_of(left_out, [*standing, *superseded], session.public.entries)
        superseded = both[len(standing) :]
    superseded = [entry for entry in superseded if entry.id not in left_out]
    named, index = _named(session, table), MentionIndex(covered)
    news, given_names = story_lines.news(session, cast), story_lines.names(named, covered)
    entries = tuple(
        replace(
            entry,
            left_out=entry.id in left_out,
            news=news.get(entry.id, ()),
            names=given_names.get(entry.id, ""),
        )
        for entry in _entries(session, standing)
    )
    essays = f"{choices.dedication}\n\n{choices.foreword}\n\n{choices.afterword}"
    around = Entry("", session.night, book_file.path_of(session), prose=essays)
    # A spell whose heading was changed on the page goes by its new name.
    names = {e.spell: e.heading for e in entries if e.kind == "naming" and e.retitled}
    spells = [replace(s, name=names.get(s.number, s.name)) for s in table.finished + table.spells]
    values = table.first_values or table.wizard.values
    record = (
        f"The rules were “{table.rules.name}”. At turn {table.turn} the count stood at Coin "
        f"{table.coin}, Wounds {table.wounds}, Corruption {table.corruption}, Omens {table.omens}."
    )
    return Manuscript(
        id=session.journal.id,
        folder=session.folder.path,
        wizard=table.wizard.name,
        location=story.setting.name if story else "",
        goal=table.wizard.goal,
        values={suit: value or "Untold" for suit, value in values.items()},
        cast=_first_cast(session, cast),
        fates=tuple(fates(table, named, index, _only_in(left_out, standing, named, index))),
        story_picture=story_picture(session, left_out, numbered_nights(entries))
        if options.whole
        else None,
        reputation=table.standing,
        duel_spells=tuple(_duel_spells(session, table)),
        ending=ENDINGS[table.ending][0] if table.ending else "",
        record=record,
        spells=tuple(spells),
        entries=entries,
        superseded=tuple(_entries(session, superseded)),
        warnings=tuple(session.omissions()),
        notes=embedded_notes(session, [*covered, *superseded, around]),
        acts=story.setting.acts if story else (),
        act_notes=_act_notes(story.setting) if story else (),
        lore=tuple(_lore(named, index)),
        own_goal=options.only_mine and table.wizard.goal not in session.pack.quick_start.goals,
        choices=choices,
    )


def _act_notes(setting: Setting) -> tuple[str, ...]:
    return tuple(act_note(setting, act) for act in range(1, len(setting.acts) + 1))


def _named(session: GameReader, table: View) -> list[Entity]:
    """All that the player has named, and then the rest of the cast."""
    named = list(session.present_lore())
    known = {name.casefold() for each in named for name in each.names}
    for person in table.cast:
        if person.name and not person.is_lore and person.name.casefold() not in known:
            known.add(person.name.casefold())
            named.append(person)
    return [each for each in named if not each.retired]


def _only_in(
    left_out: Set[str], entries: list[Entry], named: list[Entity], printed: MentionIndex
) -> set[str]:
    """The ids of whatever the player wrote of only in the entries that are left out."""
    gone = MentionIndex([entry for entry in entries if entry.id in left_out])
    return {e.id for e in named if first_sentence(e, gone) and not first_sentence(e, printed)}


def _lore(named: list[Entity], index: MentionIndex) -> Iterator[ManuscriptLore]:
    for each in named:
        clues = mentions.clues(each.names, person=each.kind == "person")
        told = first_sentence(each, index)
        pattern = mentions.pattern(each.names, each.kind == "person")
        sentence = plain(told[1]) if told else ""
        origin = told[0].id if told and not pattern.search(told[0].prose) else ""
        yield ManuscriptLore(each.name, each.kind, sentence, pattern, clues, origin)


def _duel_spells(session: GameReader, table: View) -> Iterator[ManuscriptDuelSpell]:
    for spell in table.duel_spells:
        if spell.name and (entry := last_about(session.public_entries(), "words", spell.key)):
            yield ManuscriptDuelSpell(spell.name, spell.school_name, entry.id)


def _first_cast(session: GameReader, cast: CastHistory) -> tuple[CastMember, ...]:
    first = load_state(session.journal.lineage()[0].state, session.journal.id)
    assert isinstance(first, State)
    return tuple(filter(None, (cast.member(first, suit) for suit in SUITS)))


def _entries(session: GameReader, entries: list[Entry]) -> Iterator[ManuscriptEntry]:
    if not entries:
        return
    lineage = session.journal.lineage()
    headings = {FREE_HEADING, *(e.get("heading", "") for line in lineage for e in line.events)}
    written = {_letters(heading) for heading in headings}
    moves = {record.id: i for i, line in enumerate(lineage) for record in line.entries}
    sketches = list(_last_changed_spells(session))

    def state(move: int) -> State:
        loaded = load_state(lineage[move].state, session.journal.id)
        assert isinstance(loaded, State)
        return loaded

    spell_names = [spell.name for spell in session.public_table().completed]
    titles = {entry.id: entry.heading for entry in session.journal.entries()}
    for entry in entries:
        kind, move = kind_of(entry, session), moves.get(entry.id, 0)
        glyph: Spell | None = None
        shown = entry.about.get("spell", 0) if kind == "glyph" and move else sketches[move]
        if entry.glyph and shown:
            glyph = session.public.spell(state(move).spell(shown))
        yield ManuscriptEntry(
            entry.night,
            kind,
            entry.heading,
            story_lines.without_reminders(entry.prompt, spell_names),
            _rewritten_notes(entry, state(max(move - 1, 0)), session)
            if kind == "wizard"
            else entry.notes,
            entry.prose,
            spell=entry.about.get("spell", 0),
            cast=spells_cast(entry),
            glyph=glyph,
            page=entry.path,
            retitled=not entry.undone and _letters(titles.get(entry.id, "")) not in written,
            undone=entry.undone,
            waiting=entry.waiting,
            loose=entry.loose,
            earlier=entry.earlier,
            act=entry.about.get("act", 0),
            turn=entry.about.get("turn", 0),
            id=entry.id,
        )


def _letters(heading: str) -> str:
    """Only a heading's letters and digits, to compare it even if an editor has spoilt its suits."""
    return re.sub(r"[\W_]", "", public(heading))


def _last_changed_spells(session: GameReader) -> Iterator[int]:
    """For each move, the number of the spell that was last changed: the one its glyph shows."""
    known: dict[int, object] = {}
    latest = 0
    for line in session.journal.lineage():
        for spell in load_spells(line.state):
            drawn = (spell.cards, spell.ornaments, spell.fate)
            if known.setdefault(spell.number, drawn) != drawn:
                known[spell.number], latest = drawn, spell.number
        yield latest


def _rewritten_notes(opening: Entry, state: State, session: GameReader) -> tuple[str, ...]:
    """The lines of the opening record that the player has rewritten. The book lists the rest."""
    given = map(session.public.lines.as_amended, introduction(state).notes)
    lines = [set(words(line)) for line in given]
    return tuple(note for note in opening.notes if not any(map(set(words(note)).issubset, lines)))
