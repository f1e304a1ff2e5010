"""The story so far, made only of the player's own dated sentences and the game's facts.

No model has a part in it: a small one's summaries drop facts and swap them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Literal

from companion.app.game_reader import GameReader
from companion.base.prose import parse, sentences, shortened
from companion.journal.entries import Entry
from companion.rules import cards
from companion.rules.endings import ENDINGS
from companion.rules.view import View
from companion.rules.wizard import role

MOMENTS = 12
LATEST = 3
LONGEST = 240  # characters of a quotation
_OF_A_KIND = 3  # open threads
# How much an entry of each kind matters to the story. Any other counts for 0.
_WEIGHTS = {"spell": 4, "ending": 4, "progress": 3, "failure": 2, "omen": 2, "duel": 2}
_TITLES = frozenset(
    ("the", "old", "young", "little", "brother", "sister", "mother", "father", "aunt", "uncle")
) | {"lady", "lord", "sir", "master", "mistress", "doctor", "dr", "captain", "widow", "of"}


@dataclass(frozen=True)
class Quote:
    night: date
    heading: str
    text: str
    entry: str


@dataclass(frozen=True)
class Thread:
    """Something not yet settled: a fact of the game, and the player's last word on it."""

    kind: Literal["spell", "friend", "foe", "waiting", "marked", "question"]
    fact: str
    quote: Quote | None = None


@dataclass(frozen=True)
class Recap:
    wizard: str
    goal: str
    facts: tuple[str, ...]
    story: tuple[Quote, ...]  # oldest first
    threads: tuple[Thread, ...]
    warnings: tuple[str, ...] = ()  # what it lacks


_Told = Sequence[tuple[Entry, str]]  # each entry with the prose of it that may be quoted


def recap(session: GameReader) -> Recap:
    view = session.public_table()
    entries = [entry for entry in session.public_entries() if not entry.undone]
    told = [(entry, text) for entry in entries if _has_words(text := parse(entry.prose).story)]
    threads = [] if view.ending else [*_spells(view, told), *_cast(view, told), *_musings(told)]
    waiting = [entry for entry in entries if entry.waiting]
    for entry in waiting[-_OF_A_KIND:]:
        prompt = shortened(" ".join(entry.prompt.split()), LONGEST)
        threads.append(Thread("waiting", f"Left for later ({entry.heading}): {prompt}"))
    if (more := len(waiting) - _OF_A_KIND) > 0:
        threads.append(Thread("waiting", f"And {more} more left for later."))
    name, goal = view.wizard.name.strip(), view.wizard.goal.strip()
    return Recap(name, goal, _facts(view), _story(view, told), (*threads,), (*session.omissions(),))


def _facts(view: View) -> tuple[str, ...]:
    now = f"Turn {view.turn}"
    if view.ending:
        now = f"{ENDINGS[view.ending][0]}, on turn {view.turn}"
    facts = [
        f"{now}. Coin {view.coin}, Wounds {view.wounds}, Corruption {view.corruption}, "
        f"omens {view.omens}."
    ]
    complete = [spell for spell in view.finished if spell.fate == "complete"]
    made = [f"{spell.name} ({cards.sign(spell.face)})" for spell in complete]
    failed = [cards.sign(s.face) for s in view.finished if s.fate == "failed"]
    gone = [person.name for person in view.departed]
    for label, names in (("Spells made", made), ("Spells failed", failed), ("Gone", gone)):
        if names:
            facts.append(f"{label}: {', '.join(names)}.")
    return tuple(facts)


def _story(view: View, told: _Told) -> tuple[Quote, ...]:
    """The first entry, the latest few, and from each stretch between them the weightiest."""

    def weight(pair: tuple[Entry, str]) -> tuple[int, int]:
        entry, text = pair
        kind = _WEIGHTS.get(entry.about.get("kind", ""), 0)
        return kind + 3 * bool(parse(entry.prose).marks), len(text)

    chosen = list(told)
    if len(told) > MOMENTS:
        middle, room = told[1:-LATEST], MOMENTS - LATEST - 1
        edges = [len(middle) * n // room for n in range(room + 1)]
        picks = [max(middle[a:b], key=weight) for a, b in pairwise(edges)]
        chosen = [told[0], *picks, *told[-LATEST:]]
    names = {spell.number: spell.name for spell in view.finished}
    story = []
    for entry, text in chosen:
        name = names.get(entry.about.get("spell", 0)) if entry.about.get("kind") == "spell" else ""
        story.append(replace(_quote(entry, _gist(entry, text)), heading=name or entry.heading))
    return tuple(story)


def _spells(view: View, told: _Told) -> list[Thread]:
    threads = []
    for spell in view.spells:
        fact = f"The {cards.name(spell.face)} stands at {spell.total} of {spell.target}"
        fact += f", with the words “{' '.join(spell.words)}”." if spell.words else "."
        about_it = (pair for pair in reversed(told) if pair[0].about.get("spell") == spell.number)
        quote = next((_quote(entry, _gist(entry, text)) for entry, text in about_it), None)
        threads.append(Thread("spell", fact, quote))
    return threads


def _cast(view: View, told: _Told) -> list[Thread]:
    threads = []
    for suit, person in view.slots.items():
        if person:
            side: Literal["friend", "foe"] = "friend" if role(suit) == "friend" else "foe"
            name, fragment = person.name.strip(), person.fragment.strip()
            fact = f"{name}, a {side}" + (f": {fragment}" if fragment else "")
            threads.append(Thread(side, fact, _last_mention(name, told) if name else None))
    return threads


def _last_mention(name: str, told: _Told) -> Quote | None:
    """The latest sentence with any proper part of the name, or the latest answer about them."""
    parts = [p for p in re.findall(r"\w\w+", name) if not p.islower() and p.lower() not in _TITLES]
    named = re.compile("|".join(rf"(?<!\w){re.escape(part)}(?!\w)" for part in (name, *parts)))
    for entry, text in reversed(told):
        if named.search(text) and (found := [s for s in sentences(text) if named.search(s)]):
            return _quote(entry, found[-1])
        if entry.about.get("kind") == "consort" and name in " ".join(entry.prompt.split()):
            return _quote(entry, _gist(entry, text))
    return None


def _musings(told: _Told) -> list[Thread]:
    """The latest lines that the player marked, and the latest questions that they asked."""
    marked: list[Thread] = []
    asked: list[Thread] = []
    for entry, text in reversed(told):
        for line in reversed(parse(entry.prose).marks) if len(marked) < _OF_A_KIND else ():
            marked.append(Thread("marked", "You marked this.", _quote(entry, line)))
        for line in reversed(sentences(text)) if "?" in text and len(asked) < _OF_A_KIND else ():
            if line.endswith("?") and len(line.split()) > 3:
                asked.append(Thread("question", "You wondered.", _quote(entry, line)))
    return [*reversed(marked[:_OF_A_KIND]), *reversed(asked[:_OF_A_KIND])]


def _gist(entry: Entry, text: str) -> str:
    """The line that the player marked, or else the opening: enough of it to stand alone."""
    if marks := parse(entry.prose).marks:
        return marks[0]
    opening = ""
    for sentence in filter(_has_words, sentences(text)):
        if len(opening) >= 60 or (opening and len(opening + sentence) >= LONGEST):
            break
        opening = f"{opening} {sentence}".lstrip()
    return opening


def _quote(entry: Entry, text: str) -> Quote:
    return Quote(entry.night, entry.heading, shortened(text, LONGEST), entry.id)


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
