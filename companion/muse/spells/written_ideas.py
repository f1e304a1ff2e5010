"""Make spell ideas with no language model, from prompts/muse/images.toml and lenses.toml.

One word of power gives an image, which has spells of several natures. The lens says whom the spell
is for or against, and what it seeks. A second word gives its price.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, Literal

from companion.muse.spells.idea import COUNT, Idea, lens_phrases, telling_words
from companion.muse.text import keywords, model_prompts

_MOST_WORDS = 12
_ENDING = re.compile(r"(?:e?st|eth|ish|less|ful|ous|ly|y|en|ness|ward)$")
# A lens's phrases are long. One that would stand in the middle of a clause goes first instead.
_LEADS = {
    "foe": ("Name {foe}.", "that person"),
    "friend": ("Cast it for {friend}.", "that person"),
    "hurt": ("Call to mind {hurt}.", "it"),
}

Part = Literal["nouns", "related", "epithets", "unknown"]
_PROMISE: dict[Part, float] = {"nouns": 3.5, "related": 2, "epithets": 1.6, "unknown": -1}


@dataclass(frozen=True)
class _Word:
    text: str  # in the form that the image lists, if it does
    image: str
    part: Part  # the list that holds it

    @property
    def lines(self) -> dict[str, Any]:
        return dict(model_prompts.table("images")[self.image])

    @property
    def noun(self) -> str:
        """What stands for `{it}` in the image's lines."""
        return self.text if self.part in ("nouns", "unknown") else self.lines["nouns"].split()[0]


def suggest(power: Sequence[str], lens: str, again: int = 0) -> list[Idea]:
    """Three ideas, and others for each `again`."""
    words = [_placed(word) for word in telling_words(power)[:_MOST_WORDS]]
    spells = list(islice(_best_first(list(dict.fromkeys(words)), lens), (again + 1) * COUNT))
    phrases = lens_phrases(lens)
    return [
        _idea(*spells[number % len(spells)], words, phrases, number)
        for number in range(again * COUNT, (again + 1) * COUNT)
        if spells
    ]


def _best_first(words: list[_Word], lens: str) -> Iterator[tuple[_Word, dict[str, str]]]:
    """Every spell that the words call up. Each differs from those just before it, if it can."""
    spare = [_Word(word.text, "any", "unknown") for word in words[:1]]
    pool = [(word, spell) for word in (*words, *spare) for spell in word.lines["spells"]]
    given: list[tuple[_Word, dict[str, str]]] = []

    def worth(choice: tuple[_Word, dict[str, str]]) -> float:
        word, spell = choice
        repeats = sum(
            1.5 * (word.image == other.image)
            + 1.5 * (spell["nature"] == told["nature"])
            + 1.0 * bool(_lens_slots(spell) & _lens_slots(told))
            for other, told in given[-(COUNT - 1) :]
        )
        chance = zlib.crc32(f"{lens}{word.text}{spell['effect']}".encode(errors="replace"))
        return _PROMISE[word.part] - repeats + chance % 100 / 200

    while pool:
        given.append(chosen := max(pool, key=worth))
        pool = [each for each in pool if each[1] is not chosen[1]]
        yield chosen


def _lens_slots(spell: dict[str, str]) -> set[str]:
    return set(re.findall(r"\{(foe|friend|prize|hurt)\}", spell["effect"]))


def _idea(
    lead: _Word, spell: dict[str, str], words: list[_Word], phrases: dict[str, Any], number: int
) -> Idea:
    others = [
        word
        for word in words
        if word.image not in (lead.image, "any")
        and word.text != lead.text
        and (word.part == "nouns" or "{it}" not in word.lines["limit"])
    ]
    others.sort(key=lambda word: -_PROMISE[word.part])
    effect = _filled(_led_in(spell["effect"]), lead, phrases)
    if others:
        second = others[number % len(others)]
        effect += " " + _filled(second.lines["limit"], second, phrases)
    epithets = [word for word in words if word.part == "epithets" and word != lead]
    epithet = epithets[number].text if number < len(epithets) else ""
    return Idea(_name(lead, epithet, spell["title"]), effect, spell["nature"])


def _led_in(effect: str) -> str:
    slots = [slot for slot in _LEADS if f"{{{slot}}}" in effect]
    if len(slots) != 1 or not re.search(rf"\{{{slots[0]}\}} (?!until|for as)", effect):
        return effect
    lead, pronoun = _LEADS[slots[0]]
    return f"{lead} {effect.replace(f'{{{slots[0]}}}', pronoun)}"


def _name(lead: _Word, epithet: str, title: str) -> str:
    """Such as `The Sleepy Raven`, `The Raven's Errand`, `Virtue's Deputy` or `The Lost Return`."""
    word = lead.text.capitalize()
    if lead.part == "unknown":  # a name wants the adjective
        word = re.sub(r"(?:(?<=ous)|(?<=ful)|(?<=ing)|(?<=ed)|(?<=ent)|(?<=ive))ly$", "", word)
    if word == title:
        return f"The {title}"
    if lead.part in ("epithets", "unknown") or word.endswith("s"):
        return f"The {word} {title}"
    if lead.part == "related":
        return f"{word}'s {title}"
    return f"The {epithet.capitalize()} {word}" if epithet else f"The {word}'s {title}"


def _filled(line: str, word: _Word, phrases: dict[str, Any]) -> str:
    if re.match("[aeiou]|hour", word.noun):
        line = re.sub(r"\b([Aa]) \{it\}", r"\1n {it}", line)
    return line.format_map(phrases | {"it": word.noun})


def _placed(text: str) -> _Word:
    """A word with the image that it calls up: as it is, without its ending, or by one half."""
    exact, by_stem = _lexicon()
    for part in (text, *reversed(text.split("-"))):
        singular = re.sub("ves$", "f", re.sub("ies$", "y", part)).removesuffix("s")
        undoubled = re.sub(r"(\w)\1(?=ed$|ing$)", r"\1", part)
        stems = (keywords.stem(form) for form in (part, undoubled, _ENDING.sub("", part)))
        found = (exact.get(part), exact.get(singular), *map(by_stem.get, stems))
        if word := next(filter(None, found), None):
            return word
    return _Word(text, "any", "unknown")


@cache
def _lexicon() -> tuple[dict[str, _Word], dict[str, _Word]]:
    """The listed words, as spelt and by their stems. One that is listed twice keeps its first."""
    parts: tuple[Part, ...] = ("nouns", "related", "epithets")
    words = [
        _Word(text, image, part)
        for part in parts
        for image, lines in model_prompts.table("images").items()
        for text in lines.get(part, "").split()
    ]
    exact: dict[str, _Word] = {}
    by_stem: dict[str, _Word] = {}
    for word in words:
        exact.setdefault(word.text, word)
        if len(stem := keywords.stem(word.text)) > 3:  # `bare` is not `barred`, nor `car` `care`
            by_stem.setdefault(stem, word)
    return exact, by_stem
