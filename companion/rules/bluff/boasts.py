"""A boast: how it is read as people say it, what may follow it, and its exact odds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import comb

from companion.rules.engine.english import TENS, UNITS, in_words, listed, opening
from companion.rules.engine.protocol import Refusal

VICTIMS = {1: "goblin", 2: "human", 3: "orc", 4: "troll", 5: "giant", 6: "dragon"}
CHALLENGE = "challenge"
CHALLENGES = (CHALLENGE, "c", "i challenge", "call", "liar", "doubt")

_READ = 2000  # characters of a worded boast in which its count and victim are looked for
_NEAR = 3  # words before a victim within which its count must stand, in a worded boast
_EXAMPLE = "such as `2 goblins`, `two trolls` or `3x5`"
_WORD = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)?|[^\W\d_]+")
_NAMED = {name + s: face for face, name in VICTIMS.items() for s in ("", "s")}
_PIPS = {
    spelling: face
    for face in VICTIMS
    for spelling in (str(face), UNITS[face], UNITS[face] + ("es" if face == 6 else "s"))
}
_TENS = {word: 20 + 10 * at for at, word in enumerate(TENS)}
COUNTS = {word: at for at, word in enumerate(UNITS)} | _TENS
COUNTS |= {"zero": 0, "a": 1, "an": 1, "pair": 2, "couple": 2, "dozen": 12}
COUNTS |= {"hundred": 100, "thousand": 1000, "million": 1000000}
_BARE = {*_NAMED, *_PIPS, *COUNTS, "of", "and", "or", "half", "i", "bid", "boast", "raise", "to"}


@dataclass(frozen=True, order=True)
class Boast:
    """[House] Boasts are ordered by count, and then by the victim's power."""

    count: int
    face: int

    def __str__(self) -> str:
        return f"{in_words(self.count)} {VICTIMS[self.face]}{'' if self.count == 1 else 's'}"


def raises(standing: Boast | None, in_play: int) -> list[Boast]:
    """Every boast that may come next, lowest first."""
    every = _boasts(in_play)
    return list(every[(standing.count - 1) * len(VICTIMS) + standing.face if standing else 0 :])


def read(text: str, standing: Boast | None, in_play: int) -> Boast:
    """The raise that a player typed. Raises `Refusal`."""
    count, face = _parse(text[:_READ])
    if count < 1:
        raise Refusal("A boast needs at least one victim. Give a count of 1 or more.")
    if count > in_play:
        raise Refusal(f"That is too high: only {in_play} dice are in play. Boast of fewer.")
    boast = Boast(count, face)
    if standing and boast <= standing:
        higher = raises(standing, in_play)
        remedy = f"The least raise is {higher[0]}" if higher else "You can only challenge"
        raise Refusal(f"{opening(str(boast))} is too low: {standing} stands. {remedy}.")
    return boast


def is_bare(text: str) -> bool:
    """Whether it holds no more than it takes to make a boast."""
    return all(word in _BARE or word[-1].isdecimal() for word in _words(text))


def named_in(text: str) -> Boast | None:
    """The count and the victim that some words speak of, if they do."""
    try:
        return Boast(*_parse(text[:_READ])) if _NAMED.keys() & _words(text[:_READ]) else None
    except Refusal:
        return None


@cache
def at_least(count: int, unseen: int) -> Fraction:
    """The chance that at least `count` of some unseen dice show one given victim."""
    ways = sum(comb(unseen, k) * 5 ** (unseen - k) for k in range(max(count, 0), unseen + 1))
    return Fraction(ways, 6**unseen)


def odds(boast: Boast, dice: Sequence[int], in_play: int) -> Fraction:
    """The chance that a boast is true, for a wizard who holds these dice."""
    return at_least(boast.count - dice.count(boast.face), in_play - len(dice))


def likeliest(standing: Boast | None, dice: Sequence[int], in_play: int) -> Boast | None:
    """The raise that is likeliest to be true, for a wizard who holds these dice."""
    higher = reversed(raises(standing, in_play)[: len(VICTIMS)])
    return max(higher, key=lambda b: (odds(b, dice, in_play), dice.count(b.face)), default=None)


def sensible(standing: Boast | None, dice: Sequence[int], in_play: int) -> str:
    """The likeliest raise, or a challenge if that is the better risk.

    It takes the last boaster to hold one die of what they boast of.
    """
    if (best := likeliest(standing, dice, in_play)) is None:
        return CHALLENGE
    false = 1 - odds(standing, (*dice, standing.face), in_play) if standing else 0
    return CHALLENGE if false > odds(best, dice, in_play) else str(best)


def hand(dice: Sequence[int]) -> str:
    """`two goblins, one orc and two dragons`"""
    return listed([str(Boast(dice.count(face), face)) for face in sorted(set(dice))])


@cache
def _boasts(in_play: int) -> tuple[Boast, ...]:
    return tuple(Boast(count, face) for count in range(1, in_play + 1) for face in VICTIMS)


def _words(text: str) -> list[str]:
    words = [word for word in _WORD.findall(text.casefold()) if word not in ("x", "s")]
    return [word[1:] if word[0] == "x" and word[1:] in _NAMED else word for word in words]


def _parse(text: str) -> tuple[int, int]:
    """The count and the face of a boast. Of several victims, it is the first that is counted."""
    words = _words(text)
    named = [at for at, word in enumerate(words) if word in _NAMED]
    if not is_bare(text):
        counted = [at for at in named if _count(words[max(0, at - _NEAR) : at]) is not None]
        if named and not counted:
            raise Refusal(
                "Those words do not say how many. Put a whole number just before the victim, or "
                "give the boast first, as in `2 goblins: any words`."
            )
        named = counted[:1]
    if len({_NAMED[words[at]] for at in named}) > 1:
        raise Refusal(f"A boast is about one kind of victim. Choose one, {_EXAMPLE}.")
    at = named[0] if named else len(words) - 1
    count = _count(words[:at])
    if count is None:
        raise Refusal(f"A boast is a whole number and a victim, {_EXAMPLE}. Or type `challenge`.")
    face = _NAMED.get(words[at]) or _PIPS.get(words[at])
    if face is None:
        victims = ", ".join(f"{face} {name}" for face, name in VICTIMS.items())
        raise Refusal(f"“{words[at][:40]}” is not a victim. Choose from: {victims}.")
    return count, face


def _count(words: list[str]) -> int | None:
    """The last number in some words."""
    for before, word in reversed(list(zip(["", *words], words, strict=False))):
        if word in COUNTS:
            if word == "dozen":
                return 6 if "half" in words else 12 * (_count([before]) or 1)
            return COUNTS[word] + _TENS.get(before, 0)
        if word[-1].isdecimal():
            return int(word) if word.lstrip("-").isdecimal() else None
    return None
