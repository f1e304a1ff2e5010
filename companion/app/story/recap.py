"""The story so far, made only of the player's own dated sentences and the game's facts.

No model has a part in it: a small one's summaries drop facts and swap them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Literal

from companion.app.lore.lore_list import LoreCard
from companion.app.quoting.mentions import LONGEST, gist, last_about, mentions, quotable
from companion.app.reading.game_reader import GameReader
from companion.base.prose import quotable_sentences, sentences, shortened
from companion.journal.entries.entry import Entry
from companion.rules.engine import cards
from companion.rules.engine.grammar import opening_name
from companion.rules.grimoire.endings import ENDINGS
from companion.rules.grimoire.story.pacing import act_title
from companion.rules.grimoire.view import View
from companion.rules.wizard import role

MOMENTS = 12
LATEST = 3
_GRAVEST = 6  # the weight from which a moment is kept wherever it falls
_OF_A_KIND = 3  # open threads
_FATES = {"dead": "Dead", "held": "Held captive", "away": "Away", "given": "Given away"}
_FATES |= {"lost": "Lost", "destroyed": "Destroyed", "barred": "Barred to you", "gone": "Gone"}
_FATES |= {"kept": "Promises kept", "broken": "Promises broken"}
# How much an entry of each kind matters to the story. Any other counts for 0.
_WEIGHTS = {"spell": 3, "ending": 4, "progress": 3, "failure": 2, "omen": 3, "duel": -2}
_WEIGHTS |= {"opening": 4, "arcs": 2, "trial": 2, "value": 3, "looking-back": 1}
# What the player tells of counts for more than where they told it.
_GRAVE = re.compile(
    r"(?i)\b(died|dies|dead|death|dying|killed|murdered|drowned|buried|funeral|betrayed|arrested|"
    r"married|forgave|confessed|was born|left me|is gone)\b"
)
_KIN = re.compile(
    r"(?i)\b(?:my|our) (?:own )?(mother|father|sister|brother|son|daughter|child|wife|husband|love)"
)


@dataclass(frozen=True)
class Quote:
    night: date
    heading: str
    text: str
    entry: str
    act: int = 0


@dataclass(frozen=True)
class Thread:
    """Something not yet settled: a fact of the game, and the player's last word on it."""

    kind: Literal["spell", "friend", "foe", "promise", "waiting", "marked", "question"]
    fact: str
    quote: Quote | None = None


@dataclass(frozen=True)
class ArcTold:
    """How far a relationship has come, and the player's last word on it."""

    name: str
    role: str
    beats: int
    length: int
    outcome: str  # empty until it has closed
    quote: Quote | None


@dataclass(frozen=True)
class Recap:
    wizard: str
    goal: str
    facts: tuple[str, ...]
    story: tuple[Quote, ...]  # oldest first
    threads: tuple[Thread, ...]
    warnings: tuple[str, ...] = ()  # what it lacks
    lore: tuple[LoreCard, ...] = ()
    acts: tuple[str, ...] = ()  # in a located game, the title of each so far
    arcs: tuple[ArcTold, ...] = ()


# Each entry with the prose of it that may be quoted.
_EntriesWithProse = Sequence[tuple[Entry, str]]


def recap(session: GameReader) -> Recap:
    view = session.public_table()
    entries = session.public_entries()
    told = [(entry, text) for entry in entries if _has_words(text := quotable(entry).story)]
    threads = (
        []
        if view.ending
        else [
            *_spell_threads(view, told),
            *_cast_threads(view, told),
            *_promises(view),
            *_marks_and_questions(told),
        ]
    )
    waiting = [entry for entry in entries if entry.waiting]
    for entry in waiting[-_OF_A_KIND:]:
        prompt = shortened(" ".join(entry.prompt.split()), LONGEST)
        threads.append(Thread("waiting", f"Left for later ({entry.heading}): {prompt}"))
    if (more := len(waiting) - _OF_A_KIND) > 0:
        threads.append(Thread("waiting", f"And {more} more left for later."))
    name, goal = view.wizard.name.strip(), view.wizard.goal.strip()
    return Recap(
        name,
        goal,
        _facts(view),
        _key_moments(view, told, _losses(session)),
        tuple(threads),
        tuple(session.omissions()),
        lore=tuple(card for card in session.lore() if not (card.retired or card.inherited)),
        acts=tuple(act_title(view.location, n) for n in range(1, view.act + 1) if view.location),
        arcs=_arcs(view, told),
    )


def _facts(view: View) -> tuple[str, ...]:
    now = f"Turn {view.turn}"
    if view.ending:
        now = f"{ENDINGS[view.ending][0]}, on turn {view.turn}"
    facts = [
        f"{now}. Coin {view.coin}, Wounds {view.wounds}, Corruption {view.corruption}, "
        f"omens {view.omens}."
    ]
    if view.location:
        facts.insert(
            0, f"{opening_name(view.location.name)}, {act_title(view.location, view.act)}."
        )
        values = ((view.first_values[suit], now) for suit, now in view.wizard.values.items())
        facts += [f"{was} gave way to {value}." for was, value in values if was and value != was]
    complete = view.completed
    made = [f"{spell.name or 'a spell'} ({cards.sign(spell.face)})" for spell in complete]
    failed = [cards.sign(s.face) for s in view.finished if s.fate == "failed"]
    lists = {"Spells made": made, "Spells failed": failed, **_fates(view)}
    facts += [f"{label}: {', '.join(names)}." for label, names in lists.items() if names]
    return tuple(facts)


def _fates(view: View) -> dict[str, list[str]]:
    """The names of those to whom something has happened, under what it was."""
    if not view.location:
        return {"Gone": [person.name or "someone" for person in view.former]}
    named = [each for each in view.entities if each.name and not each.retired]
    return {
        label: [each.addressed for each in named if each.condition == condition]
        for condition, label in _FATES.items()
    }


def _losses(session: GameReader) -> set[str]:
    """The ids of the entries in which something was lost, or after which the player said so."""
    found, last = set[str](), list[str]()
    for move in session.journal.lineage():
        last = [record.id for record in move.entries] or last
        if any(event["type"] == "lore.lost" or "entity" in event for event in move.events):
            found.update(last)
    return found


def _key_moments(view: View, told: _EntriesWithProse, losses: set[str]) -> tuple[Quote, ...]:
    """Choose the entries that tell the story, with a quotation from each.

    They are the first, the latest few, the gravest, and the weightiest of each stretch between.
    """
    named = {each.prompt for each in view.lore if each.prompt}

    def weight(pair: tuple[Entry, str]) -> tuple[int, int]:
        entry, text = pair
        points = _WEIGHTS.get(entry.about.get("kind", ""), 0)
        if quotable(entry).marks:
            points += 3
        if entry.id in losses:
            points += 3
        if entry.about.get("prompt") in named:
            points += 1
        return points + max(map(_gravity, sentences(text)), default=0), len(text)

    chosen = list(told)
    if len(told) > MOMENTS:
        middle = told[1:-LATEST]
        gravest = sorted((pair for pair in middle if weight(pair)[0] >= _GRAVEST), key=weight)[-3:]
        middle = [pair for pair in middle if pair not in gravest]
        room = MOMENTS - LATEST - 1 - len(gravest)
        edges = [len(middle) * n // room for n in range(room + 1)]
        picks = [max(middle[a:b], key=weight) for a, b in pairwise(edges)]
        kept = {entry.id for entry, _ in (told[0], *gravest, *picks, *told[-LATEST:])}
        chosen = [pair for pair in told if pair[0].id in kept]
    names = {spell.number: spell.name for spell in view.finished}
    story = []
    for entry, text in chosen:
        name = names.get(entry.about.get("spell", 0)) if entry.about.get("kind") == "spell" else ""
        gravest_line = max(quotable_sentences(text), key=_gravity)
        grave = _gravity(gravest_line) and not quotable(entry).marks
        quote = _quote(entry, gravest_line if grave else gist(entry))
        story.append(replace(quote, heading=name or entry.heading))
    return tuple(story)


def _gravity(sentence: str) -> int:
    """Points for a sentence that tells of a death or the like: more if it is in the family."""
    if not _GRAVE.search(sentence):
        return 0
    return 8 if _KIN.search(sentence) else 3


def _arcs(view: View, told: _EntriesWithProse) -> tuple[ArcTold, ...]:
    entries = [entry for entry, _ in told]
    lasts = ((arc, last_about(entries, "arc", arc.id)) for arc in view.arcs if arc.name)
    return tuple(
        ArcTold(
            arc.name,
            role(arc.suit),
            arc.beats,
            arc.length,
            arc.outcome,
            _quote(last, gist(last)) if last else None,
        )
        for arc, last in lasts
    )


def _spell_threads(view: View, told: _EntriesWithProse) -> list[Thread]:
    threads = []
    for spell in view.spells:
        fact = f"The {cards.name(spell.face)} stands at {spell.total} of {spell.target}"
        fact += f", with the words “{' '.join(spell.words)}”." if spell.words else "."
        about_it = (pair for pair in reversed(told) if pair[0].about.get("spell") == spell.number)
        quote = next((_quote(entry, gist(entry)) for entry, _ in about_it), None)
        threads.append(Thread("spell", fact, quote))
    return threads


def _cast_threads(view: View, told: _EntriesWithProse) -> list[Thread]:
    threads = []
    in_arcs = {arc.suit for arc in view.arcs if not arc.outcome}
    for suit, person in view.slots.items():
        if person and not person.condition and suit not in in_arcs:
            side: Literal["friend", "foe"] = "friend" if role(suit) == "friend" else "foe"
            name, fragment = person.name.strip(), person.fragment.strip()
            who = f"{name}, a {side}" if name else f"A {side}"
            fact = f"{who}: {fragment}" if fragment else who
            threads.append(Thread(side, fact, _last_mention(name, told) if name else None))
    return threads


def _promises(view: View) -> list[Thread]:
    owed = (x for x in view.lore if x.kind == "promise" and not (x.condition or x.retired))
    return [Thread("promise", f"You have promised: {each.name}.") for each in owed][-_OF_A_KIND:]


def _last_mention(name: str, told: _EntriesWithProse) -> Quote | None:
    """The latest sentence with any proper part of the name, or the latest answer about them."""
    for entry, _ in reversed(told):
        for _, found in mentions([name], [entry], person=True):
            return _quote(entry, found[-1])
        if entry.about.get("kind") == "consort" and name in " ".join(entry.prompt.split()):
            return _quote(entry, gist(entry))
    return None


def _marks_and_questions(told: _EntriesWithProse) -> list[Thread]:
    """The latest lines that the player marked, and the latest questions that they asked."""
    marked: list[Thread] = []
    asked: list[Thread] = []
    for entry, text in reversed(told):
        for line in reversed(quotable(entry).marks) if len(marked) < _OF_A_KIND else ():
            marked.append(Thread("marked", "You marked this.", _quote(entry, line)))
        for line in reversed(sentences(text)) if "?" in text and len(asked) < _OF_A_KIND else ():
            if line.endswith("?") and len(line.split()) > 3:
                asked.append(Thread("question", "You wondered.", _quote(entry, line)))
    return [*reversed(marked[:_OF_A_KIND]), *reversed(asked[:_OF_A_KIND])]


def _quote(entry: Entry, text: str) -> Quote:
    return Quote(
        entry.night, entry.heading, shortened(text, LONGEST), entry.id, entry.about.get("act", 0)
    )


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
