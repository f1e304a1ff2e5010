"""Join the entries of a duel or a brunch into one scene, under one title."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from companion.base.prose import sentences
from companion.press.book.manuscript import ManuscriptEntry

INTERLUDES = ("brunch", "duel")  # kinds of entry

# A brunch cannot be followed without its one rule.
ABOUT_BRUNCH = (
    "At this table they play a game: each in turn boasts of having bewitched more creatures than "
    "the last, and a boast that is doubted is put to the dice."
)


def kept_entries(entries: Iterable[ManuscriptEntry]) -> Iterator[ManuscriptEntry]:
    """Those that are not left out. Of a scene, only the first keeps a heading of the game's.

    That heading is the scene's title, also if the entry that had it is left out.
    """
    for (kind, _), grouped in groupby(entries, lambda each: (each.kind, each.turn)):
        run = list(grouped)
        title = "" if run[0].left_out and run[0].retitled else run[0].heading
        for at, entry in enumerate(each for each in run if not each.left_out):
            if kind not in INTERLUDES:
                yield entry
                continue
            heading = entry.heading if entry.retitled else "" if at else title
            yield replace(entry, heading=heading, opens_scene=not at)


def parted(kind: str, prompt: str, notes: Sequence[str]) -> tuple[Sequence[str], str]:
    """What the game tells of an interlude in an entry, and what it then asks.

    It tells in all but the last paragraph of the prompt or, with no prompt, in the notes.
    """
    if kind not in INTERLUDES:
        return (), prompt
    *told, question = prompt.split("\n\n")
    return (told if prompt else notes), question


def without_the_asking(prompt: str, *, follows_a_blow: bool) -> str:
    """A duel's prompt as narration: it ends by asking for something, and that sentence goes.

    A plain question about a blow stays, since its answer is often only a phrase.
    """
    *told, asked = sentences(prompt) or [""]
    if asked.endswith("”") or (follows_a_blow and asked.endswith("?")):
        return prompt
    return prompt[: prompt.rfind(asked)].strip() if told else ""


def without_the_tally(account: Sequence[str]) -> Sequence[str]:
    """A duel's closing account goes through the rounds again. Only its last sentence is news."""
    return [*account[:-1], *(sentences(account[-1])[-1:] if account else ())]
