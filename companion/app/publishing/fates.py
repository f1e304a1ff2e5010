"""For the back of the book: what became of everyone, and the picture of the story."""

from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import date

from companion.app.lore.telling_sentences import MentionIndex, reminder
from companion.app.reading.game_reader import GameReader
from companion.app.story.story_chart import ChartRow, chart_svg, story_chart
from companion.base.prose.inline import plain
from companion.journal.entries.entry import Entry
from companion.press.book.manuscript import Fate, StoryPicture
from companion.rules.engine.english import opening
from companion.rules.grimoire.cast.condition_wording import parting
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.view import View

_CONDITIONS = {"away": "gone away", "held": "held captive", "given": "given away"}  # the rest as is
_ROWS_TO_A_PAGE = 13


def fates(
    table: View, named: Sequence[Entity], index: MentionIndex, hidden: Set[str]
) -> list[Fate]:
    """The people who mattered, those most written of first; and then all else that has changed.

    `index` has the entries that are printed. `hidden` are the ids of whoever is in only the others.
    """
    outcomes = {arc.person: arc.outcome for arc in table.arcs if arc.outcome}
    shown = {each.id: each for each in named if each.id not in hidden}
    cast, found = {each.id for each in table.cast}, []
    quoted: set[str] = set()
    for each in (each for each in named if each.id not in hidden):
        entries = [index.entries[at] for at in index.of(each)]
        outcome = " ".join(_told(each, outcomes.get(each.id, ""), shown))
        is_person = each.kind == "person"
        if outcome or (is_person and len(entries) > (0 if each.id in cast else 2)):
            last = _last_sentence(each, entries, quoted) if is_person else ""
            quoted.add(last)
            found.append(((not is_person, -len(entries)), Fate(each.name, outcome, last)))
    ranked = (fate for _, fate in sorted(found, key=lambda pair: pair[0]))
    return [fate for fate in ranked if fate.outcome or fate.last_words]


def _told(entity: Entity, outcome: str, others: Mapping[str, Entity]) -> Iterator[str]:
    if outcome:
        yield f"{opening(outcome)}."
    if entity.condition == "given" and (holder := others.get(entity.holder)):
        yield f"Given to {holder.addressed}."
    elif entity.condition and outcome != parting(entity):
        yield f"{opening(_CONDITIONS.get(entity.condition, entity.condition))}."


def _last_sentence(entity: Entity, entries: Sequence[Entry], quoted: Set[str]) -> str:
    """The last that says something of them, and is not `quoted` of someone else already."""
    said = (plain(reminder(entity, [entry])) for entry in reversed(entries))
    return next((each for each in said if each and each not in quoted), "")


def story_picture(
    session: GameReader, left_out: Set[str], numbers: Mapping[date, int]
) -> StoryPicture | None:
    """`numbers` are those that the book gives the nights."""
    chart = story_chart(session, left_out, numbers, _ROWS_TO_A_PAGE)
    if not chart.rows:
        return None
    svg = chart_svg(chart, "#211b17", on_paper=True)
    return StoryPicture(svg, " ".join(map(_in_words, chart.rows)))


def _in_words(row: ChartRow) -> str:
    nights = f"night {', '.join(map(str, row.nights))}" if row.nights else "the ending"
    return f"{row.name}: {'; '.join(filter(None, (nights, row.condition)))}."
