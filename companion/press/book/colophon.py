"""The last page, which the book heads “Colophon”: who wrote the book, and to whom it is owed."""

from collections.abc import Sequence
from datetime import date

from companion.base.dates import day, day_month_year
from companion.press.prose.prose_tree import Node, Nodes

_LICENCE = "https://creativecommons.org/licenses/by/4.0/"


def write(
    wizard: str, nights: Sequence[date], books: Sequence[str], record: str, *, finished: bool
) -> Nodes:
    """`books` gave the spells their words. `record` is a sentence on the rules and counters."""
    story = f"Here {'ends' if finished else 'rests, for now,'} the grimoire of {wizard}"
    if len(nights) > 1:
        first = day_month_year(nights[0], after_day="\xa0")
        last = day_month_year(nights[-1], after_day="\xa0")
        story += f", written over {len(nights)} nights between {first} and {last}"
    elif nights:
        story += f", written on the night of {day(nights[0])}"
    paragraphs: list[Nodes] = [(f"{story}.",)]
    if record:
        paragraphs.append((record,))
    if books:
        titles = [part for book in books for part in ("; ", Node("em", (book,)))][1:]
        paragraphs.append(("Its words of power were taken from ", *titles, "."))
    paragraphs += [
        (
            "GRIMOIRE is a game by Nicholas Robinson (The Bardic Inquiry). The pub game at the "
            "Greasy Grimoire is by Nora Blake. The duel is “A Wizard Duel Minigame” from the "
            "Sycarion blog, a variant of Eli Kurtz’s Caltrops; both are under ",
            Node("link", ("CC BY 4.0",), _LICENCE),
            ", and are used with changes.",
        ),
        (
            "The glyphs were drawn and the pages set by the GRIMOIRE companion, which is "
            "unofficial, and whose own prompts are model-written. The type is EB Garamond, by the "
            "EB Garamond Project Authors, under the SIL Open Font License.",
        ),
    ]
    return tuple(Node("p", paragraph) for paragraph in paragraphs)
