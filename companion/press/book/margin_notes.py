"""Shorten the game's notes to fit a margin.

Notes are read from the player's pages, where they are only text, so they are known by pattern.
One that the player has reworded matches no pattern, and is left whole.
"""

import re
from collections.abc import Iterable

from companion.rules.engine import cards

_FACES = {cards.name(rank + suit): cards.sign(rank + suit) for rank in "JQK" for suit in "HDCS"}
_FACE = f"(?:{'|'.join(_FACES)})"
_CARD = r"\w\w?[♥♦♣♠]"
# A note, and what takes its place. An empty replacement leaves the note out.
SHORTER = {
    rf"The ({_FACE}) opens a spell of \d+ points\.": r"A new spell: \1.",
    rf"The ({_CARD}) joins the ({_FACE}), (\d+) of (\d+)\.": "\\1 to \\2: \\3\xa0of\xa0\\4.",
    rf"The {_FACE} is complete, through the lens of (.*)": r"Through \1",
    rf"You (?:find|take) the ({_CARD}) (?:in|from) the discard pile\.": r"\1 from the pile.",
    r"(?:Discover|Quest|Heal|You perform|You are with a friend): ([+−]\d.*)": r"\1",
    r"A joker: omen (\d+ of \d+\.)": r"Omen \1",
    r"(.* is your (?:friend|foe) no longer): \w+ stands empty\.": r"\1.",
    # These stand on the spell's own page, or are of no use once the game is over.
    r"Words of power: “.*”, from .*|The words are arranged: “.*”\.|The glyph gains .*": "",
    r"The rest of the pile leaves the game: [\w♥♦♣♠ ]*\.": "",
}


def shortened(notes: Iterable[str]) -> list[str]:
    return [short for note in notes if (short := _short(note))]


def _short(note: str) -> str:
    for pattern, shorter in SHORTER.items():
        if found := re.fullmatch(pattern, note):
            return re.sub(_FACE, lambda face: _FACES[face[0]], found.expand(shorter))
    return note
