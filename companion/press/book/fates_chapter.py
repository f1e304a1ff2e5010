"""The chapter after the story: what became of everyone, and the picture of the story."""

from companion.base.printing import fit
from companion.press.book.book_model import Chapter, Fact, Section
from companion.press.book.content_converter import ContentConverter
from companion.press.book.manuscript import ExportOptions, Fate, Manuscript
from companion.press.prose.prose_tree import Node

_CAPTION = "Each dot is an entry that speaks of them. The numbers are the nights."


def fates_chapter(
    manuscript: Manuscript, options: ExportOptions, converter: ContentConverter
) -> Chapter:
    """It is of the whole game as it now stands, so a book of only some nights has none."""
    title = "What Became of Them" if manuscript.ending else "How Things Stand"
    if options.only_mine or not options.whole:
        return Chapter("fates", title, "", ())
    facts = tuple(_fact(fate, converter) for fate in manuscript.fates)
    sections = [Section("fates", "fates-list", facts=facts)]
    if drawn := manuscript.story_picture:
        file = converter.add_file("chart", fit(drawn.svg).encode(), "svg")
        picture = (file, converter.line(drawn.description))
        sections.append(
            Section("chart", "chart", "The Story at a Glance", _CAPTION, pictures=(picture,))
        )
    subtitle = "with a last word on each" if any(f.last_words for f in manuscript.fates) else ""
    return Chapter("fates", title, subtitle, tuple(each for each in sections if each.has_content))


def _fact(fate: Fate, converter: ContentConverter) -> Fact:
    last = converter.sentence(fate.last_words)
    if not fate.outcome:
        return Fact(converter.line(fate.name), last)
    outcome = Node("em", (converter.line(fate.outcome),))
    # A typeset sentence is a paragraph, and one for Markdown is only text.
    before = (Node("p", (outcome,)),) if converter.typographic else (outcome, " " if last else "")
    return Fact(converter.line(fate.name), (*before, *last))
