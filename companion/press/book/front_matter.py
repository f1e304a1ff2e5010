"""What comes before the story. None of it may tell of anything that happens in the story."""

import re
from collections.abc import Sequence

from companion.base.prose import parse
from companion.base.prose.inline import MUSE
from companion.glyph import seal
from companion.press.book.book_model import Chapter, Fact, PrintedEntry, Section
from companion.press.book.content_converter import ContentConverter
from companion.press.book.manuscript import ExportOptions, Manuscript, ManuscriptEntry
from companion.press.book.spell_pages import SpellPages
from companion.press.prose.prose_tree import Node
from companion.rules.engine import cards


def cover_picture(
    manuscript: Manuscript, converter: ContentConverter, wizard: str, *, only_mine: bool
) -> str:
    """The name of its file in the book, or nothing. The seal stands in for one that is missing."""
    choices = manuscript.choices
    if choices.cover == "none":
        return ""
    for spell in manuscript.spells:
        if choices.cover == f"spell {spell.number}":
            return SpellPages(converter, only_mine=only_mine).glyph(spell)
    wants_own = choices.picture and not choices.cover
    if wants_own and (own := converter.picture_file(choices.picture, None)):
        return own
    values = {
        suit: "" if only_mine else converter.line(value)
        for suit, value in manuscript.values.items()
    }
    svg = seal.draw(wizard, values, paper=converter.glyph_backgrounds)
    return converter.add_file("seal", svg.encode(), "svg")


def note_to_reader(
    wizard: str, options: ExportOptions, entries: Sequence[ManuscriptEntry]
) -> Chapter:
    """All that a stranger to the game needs to know."""
    paragraphs = [
        f"This is the journal of {wizard}. It was written with a game that asks questions of a "
        "wizard. Each “night” is one sitting at the desk, and its date is that of "
        "the writing. Weeks may pass in it."
    ]
    if options.prompts:
        paragraphs.append(
            "The passages in small italics are the game’s. They tell the wizard, as “you”, what "
            "has happened, and ask for the rest. What follows each is the wizard’s answer."
        )
    if any(re.search(MUSE, entry.prose) for entry in entries):
        paragraphs[-1] += " A line headed “Muse” is one more question, put while the wizard wrote."
    if any("==" in entry.prose and parse(entry.prose).marks for entry in entries):
        paragraphs[-1] += " The wizard marked some sentences, for the game to bring back later."
    paragraphs.append(
        "The wizard is always at work on some spell, and learns what it does only when it is "
        "finished. Its words are taken by chance from an old book, and need not make sense. It is "
        "drawn as a sign called a glyph, and is seen through the “lens” of one of the four values "
        "that the wizard lives by."
    )
    if options.mechanics:
        paragraphs.append(
            "The notes in the margin record the playing cards that were drawn, and what they cost. "
            "The story can be read without them."
        )
    note = PrintedEntry(prose=tuple(Node("p", (each,)) for each in paragraphs))
    return Chapter("note", "To the Reader", "", (Section("note", "note-text", entries=(note,)),))


def wizard_chapter(
    manuscript: Manuscript,
    options: ExportOptions,
    converter: ContentConverter,
    preface: Sequence[PrintedEntry],
) -> Chapter:
    """The wizard and the cast as they began. `preface` is what the player wrote of them then."""
    line, sections = converter.line, []
    if manuscript.goal and (manuscript.own_goal or not options.only_mine):
        goal = PrintedEntry(prose=(Node("p", (line(manuscript.goal),)),))
        sections.append(
            Section("goal", "goal", "" if options.only_mine else "The Goal", "", (goal,))
        )
    subtitle = ""
    if not options.only_mine:
        subtitle = ", of ".join(filter(None, (line(manuscript.wizard), line(manuscript.location))))
        values = [Fact(line(manuscript.values[s]), (), cards.SUIT_SIGNS[s]) for s in cards.SUITS]
        cast = [
            Fact(
                line(member.name),
                (Node("em", (f"{line(member.role)}.",)), f" {line(member.fragment)}".rstrip()),
                cards.SUIT_SIGNS.get(member.suit, "") if options.mechanics else "",
            )
            for member in manuscript.cast
        ]
        sections.append(Section("values", "values", "The Values", facts=tuple(values)))
        sections.append(Section("cast", "cast", "The Cast", facts=tuple(cast)))
    sections.append(Section("preface", "preface", entries=tuple(preface)))
    return Chapter("wizard", "The Wizard", subtitle, tuple(s for s in sections if s.has_content))
