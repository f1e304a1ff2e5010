"""Tell a move at brunch from the player's own words for it, and join the two."""

import re

from companion.rules.bluff import boasts
from companion.rules.bluff.boasts import CHALLENGE, CHALLENGES, Boast

ODDS, INTERRUPT = "odds", "interrupt"
INVITATION = (
    "Put it in your own words, and they go in your journal: “I turned two orcs into a wardrobe”, "
    "or “challenge: you could not bewitch an egg”."
)

_RETORT = re.compile(r"\s*(?:(?:i )?challenge\b|(?:liar|call|doubt|c)\s*[,.!—])", re.IGNORECASE)


def command(text: str) -> str:
    """`challenge`, `odds` or `interrupt`, if that is all that the text says."""
    word = " ".join(text.split()).casefold().strip("`.!? ")
    if word in CHALLENGES:
        return CHALLENGE
    return word if word in (ODDS, INTERRUPT) else ""


def joined(move: str, words: str) -> str:
    """The answer that makes a move in these words, whatever they speak of."""
    return f"{move}: {words}" if words.strip() else move


def raise_named(words: str, standing: Boast | None, in_play: int) -> Boast | None:
    """The boast that some words name, if it may be made now.

    A front end may offer it in place of its own suggestion, but makes only the move that it shows.
    """
    named = boasts.named_in(words)
    return named if named in boasts.raises(standing, in_play) else None


def own_words(answer: str) -> str:
    """What is the player's own in an answer. It is empty for a bare move."""
    if split := _split(answer):
        return split[1]
    several = answer.split(maxsplit=1)[1:] or _RETORT.match(answer)
    return answer if several and not command(answer) and not boasts.is_bare(answer) else ""


def move_of(answer: str, standing: Boast | None, in_play: int) -> str:
    """A command, or the text in which to look for a boast."""
    move = split[0] if (split := _split(answer)) else answer
    if _RETORT.match(move) and not raise_named(move, standing, in_play):
        return CHALLENGE
    return command(move) or move


def _split(answer: str) -> tuple[str, str] | None:
    """The two halves of `3 orcs: and I had a cold at the time`."""
    move, colon, words = answer.partition(":")
    fewest_words = 1 if any(map(str.isdecimal, move)) else 2  # `3x5`, or `three orcs`
    bare = boasts.is_bare(move) and len(move.split()) >= fewest_words
    if colon and (bare or command(move) == CHALLENGE):
        return move, words.removeprefix(" ") if words.strip() else ""
    return None
