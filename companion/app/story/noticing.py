"""Offer what the player's latest writing tells: a change of fact, or a name that is not yet lore.

Only public text is read, nothing is applied unasked, and no decision waits on an offer.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from companion.app.lore.doubts import is_named_after, tells_of_events
from companion.app.lore.epithets import with_epithets
from companion.app.lore.new_names import (
    NewName,
    is_unknown,
    new_names,
    recurring_names,
)
from companion.app.lore.references import is_in_prompt, sentences_about
from companion.app.lore.telling_sentences import is_subject, may_name
from companion.app.lore.told_changes import condition_as_introduced, told_changes
from companion.app.quoting.mentions import quotable
from companion.app.reading.game_reader import GameReader
from companion.base.prose import sentences
from companion.journal.entries.entry import Entry
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast import condition_wording
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.lore_edits import LoreChange
from companion.rules.grimoire.view import View

_NAMES_AT_ONCE = 2
_OWED_TO = re.compile(r"\b(?:promise|word|oath|vow) to ([A-Z]\w+)")
_MADE_TO = re.compile(r"\b(?:promised?|sw[eo]a?re?|sworn|vowed) (?:to )?§(\d+)\b(?!')")
_told_changes = lru_cache(maxsize=64)(told_changes)  # each move of a turn asks about its entries


@dataclass(frozen=True)
class Offer:
    change: LoreChange  # what to give `Session.change_lore` if the player accepts it
    question: str
    quote: str  # the player's sentence that led to it

    @property
    def standings(self) -> tuple[str, ...]:
        """The conditions that take the place of a plain yes. Only a new person has any."""
        is_new_person = self.change.edit == "add" and self.change.to == "person"
        return conditions.words_for("person") if is_new_person else ()

    def standing(self, condition: str) -> LoreChange:
        """The change that accepts it with one of its `standings`."""
        return replace(self.change, condition=condition)


def known_names(view: View) -> list[str]:
    known = [name for each in view.lore for name in each.names]
    known += [view.wizard.name, *view.wizard.values.values()]
    known += [each.name for each in (*view.slots.values(), *view.departed) if each]
    known += [spell.name for spell in view.finished]
    return known + ([view.location.name, view.location.threat] if view.location else [])


def offers(game: GameReader) -> list[Offer]:
    """In a located game: one change of fact at most, and between turns, new names.

    They are about this turn's writing, or if there is none yet, about the last entry.
    """
    with game.lock:
        state, decision = game.state, game.decision
        if not (isinstance(state, State) and state.story and decision) or state.interlude:
            return []
        written = [e for e in game.public_entries() if e.prose.strip() and not e.loose]
        view, latest = game.public_table(), _latest_indexes(game, written)
        changes = _change_offers(game, view, written, latest)
        names = _name_offers(game, view, written, latest) if decision.id == "action" else []
        changes, names = ([x for x in some if x not in game.declined] for some in (changes, names))
        names = [x for x in names if not game.journal.drafts.is_declined(folded(x.change.name))]
        return ([] if decision.id == "lore.condition" else changes[:1]) + names[:_NAMES_AT_ONCE]


def decline(game: GameReader, offer: Offer) -> None:
    """Do not offer this name again; or this change of fact, while the game is open."""
    with game.lock:
        game.declined.add(offer)
        if offer.change.edit == "add":
            game.journal.drafts.decline_name(folded(offer.change.name))


def _latest_indexes(game: GameReader, written: Sequence[Entry]) -> range:
    """Those of the entries written since a turn was last begun; or else the last entry's."""
    moves = reversed(game.journal.lineage())
    turn = takewhile(lambda move: move.answer.get("decision") != "action", moves)
    ids = {record.id for move in turn for record in move.entries}
    first = next((at for at, entry in enumerate(written) if entry.id in ids), len(written) - 1)
    return range(max(first, 0), len(written))


def _change_offers(
    game: GameReader, view: View, written: Sequence[Entry], latest: range
) -> list[Offer]:
    """The latest first. None is about anyone whose condition the player has given since."""
    # When each was last dealt has no bearing, and would have an entry read again at every prompt.
    known = tuple(replace(each, seen=0) for each in with_epithets(_in_this_story(view), written))
    found = []
    for entry in filter(tells_of_events, (written[at] for at in reversed(latest))):
        asked = tuple(
            each.id
            for each in known
            if is_in_prompt(each, entry.prompt) or is_named_after(each, entry)
        )
        for told in _told_changes(quotable(entry).story, known, asked):
            if told.entity.id not in _settled_since(game, entry):
                whom = told.whom.name if told.whom else ""
                change = LoreChange("condition", told.entity.name, told.to, whom=whom)
                question = condition_wording.question(told.entity, told.to)
                found.append(Offer(change, question, told.quote))
    return found


def _in_this_story(view: View) -> list[Entity]:
    """Those that have a name, and are not an ancestor's."""
    return [each for each in view.entities if each.name and each.origin != "heir"]


def _settled_since(game: GameReader, entry: Entry) -> set[str]:
    """The ids of those whose condition was given with this entry, or after it."""
    settled: set[str] = set()
    for move in reversed(game.journal.lineage()) if entry.about.get("prompt") else ():
        settled.update(event["entity"] for event in move.events if "entity" in event)
        if any(record.id == entry.id for record in move.entries):
            return settled
    return set()  # a free entry belongs to no move, so which came first is not known


def _name_offers(
    game: GameReader, view: View, written: Sequence[Entry], latest: range
) -> list[Offer]:
    """A name is offered when it first recurs; or when it first comes, if the muse is on."""
    known, found = known_names(view), list[Offer]()
    promises = [name for each in view.lore if each.kind == "promise" for name in each.names]
    for at in reversed(latest):
        names = recurring_names(written[: at + 1], known)
        if game.settings.muse:
            names += [
                each
                for each in new_names(written[at].prose, known, game.noticed)
                if _is_worth_offering(each, written[at]) and _is_first(each, written, at)
            ]
        for each in names:
            if is_unknown(each.name, promises if each.kind == "promise" else known):
                change = LoreChange("add", each.name, each.kind, written[at].id, "", each.pronouns)
                if each.kind == "person":
                    change = replace(change, condition=_as_written(each, view, written))
                elif each.kind == "promise":
                    stands = _how_it_stands(each, written[at:])
                    change = replace(change, condition=stands, whom=_promised_to(each, view))
                found.append(Offer(change, f"Remember {each.name} as a {each.kind}?", each.quote))
                (promises if each.kind == "promise" else known).append(each.name)
    return found


def _as_written(new: NewName, view: View, written: Sequence[Entry]) -> str:
    """A new person's condition, if the entries that name them tell it."""
    person = Entity("", new.name, "person", "added", pronouns=new.pronouns)
    others = _in_this_story(view)
    naming = [entry for entry in written if may_name(person, entry.prose)]
    for entry in reversed(naming):
        story = quotable(entry).story
        if condition := condition_as_introduced(person, story, others):
            return conditions.stored(condition)
        if any(is_subject(person, sentence) for sentence in sentences(story)):
            break  # they go about their business, whatever was said before
    return ""


def _promised_to(new: NewName, view: View) -> str:
    """The known person whom the sentence names, as in `I promised Osla that…`."""
    people = [each for each in _in_this_story(view) if each.kind == "person"]
    for sentence in sentences_about(new.quote, people, ()):
        if found := _MADE_TO.search(sentence.marked):
            return people[int(found[1])].name
    return ""


def _how_it_stands(new: NewName, since: Sequence[Entry]) -> str:
    """`kept` or `broken`, if that is told of a promise before it could be offered."""
    promise = Entity("", new.name, "promise", "added")
    making = quotable(since[0]).story.partition(new.name)[0]
    told = (change for entry in since for change in told_changes(quotable(entry).story, [promise]))
    own = (each for each in told if all(who in making for who in _OWED_TO.findall(each.quote)))
    return next((change.to for change in own), "")


def _is_first(new: NewName, written: Sequence[Entry], at: int) -> bool:
    """Whether a name is in no earlier entry, nor in the prompt of the entry at this index."""
    bare = folded(new.name)
    earlier = (written[at].prompt, *(entry.prose for entry in reversed(written[:at])))
    return not any(bare in text.casefold() for text in earlier)


def _is_worth_offering(new: NewName, entry: Entry) -> bool:
    """Whether it is a proper name, a promise, or said twice. A model notices every teapot."""
    again = entry.prose.casefold().count(folded(new.name).rpartition(" ")[2]) > 1
    return again or new.kind == "promise" or not new.name.islower()
