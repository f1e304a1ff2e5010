"""Say where more is left out than the player marked private, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from companion.base.messages import Message, joined, remedy

Reason = Literal[
    "unclosed",
    "doubtful",
    "repeated",
    "copies",
    "outdated",
    "quotation",
    "muse",
    "name",
    "lore",
    "words",
]


class Explanation(NamedTuple):
    title: str
    why: str


_EXPLANATIONS: dict[Reason, Explanation] = {
    "unclosed": Explanation(
        "A mark that is not closed",
        "A %% mark is not closed, so it hides the rest of its entry, or all up to the next such "
        "mark on the page. Close it where the private text ends.",
    ),
    "doubtful": Explanation(
        "Marks that can be read two ways",
        "The %% marks can be read in two ways, and what either way would hide is left out. Look "
        "for a stray mark, or one inside code.",
    ),
    "repeated": Explanation(
        "A sentence that is private elsewhere",
        "The same sentence, word for word, is private in another place. To show it, take the "
        "marks off there.",
    ),
    "copies": Explanation(
        "Copies that differ",
        "Your pages hold copies of the entry that differ, and only those with private text are "
        "used. Join them into one.",
    ),
    "outdated": Explanation(
        "A wording that you replaced",
        "You reworded the entry, and the newer wording is not on your pages. Put its page back, "
        "or reword the entry again.",
    ),
    "quotation": Explanation(
        "A prompt's quotation",
        "The prompt quoted words of yours that are now private, changed or gone, so it does "
        "without them. Put the words back, and the quotation returns.",
    ),
    "muse": Explanation(
        "A line of the muse's",
        "The muse used words of yours that are now private, changed or gone, so its line is left "
        "out. Your answer stays.",
    ),
    "name": Explanation(
        "A name in a prompt",
        "The prompt or its notes used a name that is now private or gone. They say as much of it "
        "as is still public, or else “someone” or “something”.",
    ),
    "lore": Explanation(
        "A name in the lore",
        "The name came from an entry, and some or all of it is now private, changed or gone. It "
        "comes back if you write it in any entry. If you have changed it, give the lore its "
        "new name.",
    ),
    "words": Explanation(
        "Words of power",
        "They came from an earlier wizard's journal, where they are now private, changed or gone.",
    ),
}


@dataclass(frozen=True)
class Withheld:
    """One place where something is left out. It holds none of the words."""

    reason: Reason
    entry: str = ""  # its id; empty if the entry is gone
    page: str = ""  # the name of its file
    night: date | None = None
    heading: str = ""
    detail: str = ""  # which lore it is, or where the sentence is private

    @property
    def why(self) -> str:
        return _EXPLANATIONS[self.reason].why


def by_reason(found: Sequence[Withheld]) -> dict[Explanation, list[Withheld]]:
    """The places grouped under the explanation of each, in a fixed order."""
    places = {told: [w for w in found if w.reason == each] for each, told in _EXPLANATIONS.items()}
    return {told: some for told, some in places.items() if some}


def summary(found: Sequence[Withheld], game: str) -> Message:
    """A warning that counts the places, and says how to list them."""
    places = "one place" if len(found) == 1 else f"{len(found)} places"
    told = f"Besides what you marked private, words are withheld in {places}."
    return joined(told, remedy("see-withheld", game=game))
