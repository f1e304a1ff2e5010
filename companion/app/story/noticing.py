"""Say what an entry names that is not yet lore. No model is called: its finds are only read."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from companion.app.lore import lore_suggestions
from companion.app.lore.lore_kinds import guess_kind
from companion.app.quoting.mentions import pattern
from companion.app.reading.game_reader import GameReader
from companion.base.prose import parse
from companion.journal.entries.entry import Entry
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.lore_edits import LoreChange
from companion.rules.grimoire.view import View

_OFFERS = 2


@dataclass(frozen=True)
class NewName:
    name: str
    kind: str
    entry: str = field(default="", compare=False)  # the id of the one that names it

    @property
    def remembered(self) -> LoreChange:
        """What to give `Session.change_lore` if the player accepts it."""
        return LoreChange("add", self.name, self.kind, self.entry)


def known_names(view: View) -> list[str]:
    known = [name for each in view.lore for name in each.names]
    known += [view.wizard.name, *view.wizard.values.values()]
    known += [each.name for each in (*view.slots.values(), *view.departed) if each]
    known += [spell.name for spell in view.finished]
    return known + ([view.location.name, view.location.threat] if view.location else [])


def offers(game: GameReader) -> list[NewName]:
    """What a located game's latest writing names for the first time, while a turn is chosen.

    Since it is the first time, an offer that is ignored is not made for any later entry.
    """
    with game.lock:
        state, decision = game.state, game.decision
        located = isinstance(state, State) and state.story
        if not (game.settings.muse and located and decision and decision.id == "action"):
            return []
        written = [e for e in game.public_entries() if e.prose.strip() and not e.loose]
        known, found = known_names(game.public_table()), list[NewName]()
        for at in _latest_indexes(game, written):
            names = new_names(written[at].prose, known, game.noticed)
            fresh = [
                n for n in names if _is_worth_offering(n, written[at]) and _is_first(n, written, at)
            ]
            found += [replace(each, entry=written[at].id) for each in fresh]
            known += [each.name for each in fresh]
        return found[:_OFFERS]


def _latest_indexes(game: GameReader, written: Sequence[Entry]) -> range:
    """The last entry's index; or all of the last turn's, as nothing is offered between them."""
    moves = reversed(game.journal.lineage())
    turn = takewhile(lambda move: move.answer.get("decision") != "action", moves)
    ids = {record.id for move in turn for record in move.entries}
    count = sum(1 for _ in takewhile(lambda entry: entry.id in ids, reversed(written)))
    return range(max(len(written) - max(count, 1), 0), len(written))


def _is_first(new: NewName, written: Sequence[Entry], at: int) -> bool:
    """Whether a name is in no earlier entry, nor in the prompt of the entry at this index."""
    bare = folded(new.name)
    earlier = (written[at].prompt, *(entry.prose for entry in reversed(written[:at])))
    return not any(bare in text.casefold() for text in earlier)


def _is_worth_offering(new: NewName, entry: Entry) -> bool:
    """Whether it is a proper name, a promise, or said twice. A model notices every teapot."""
    again = entry.prose.casefold().count(folded(new.name).rpartition(" ")[2]) > 1
    return again or new.kind == "promise" or not new.name.islower()


def new_names(prose: str, known: Collection[str], by_model: Mapping[str, str]) -> list[NewName]:
    """The proper names in some public prose, what a model noticed there, and its promises."""
    story = parse(prose).story
    taken = [pattern((name,), True) for name in known if name.strip()]
    found: dict[str, NewName] = {}
    for name, kind in _named(story, by_model):
        if not any(each.search(name) for each in taken):
            found.setdefault(folded(name), NewName(name, kind))
    return list(found.values())


def _named(story: str, by_model: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    standing = lore_suggestions.standing_in(story, by_model)
    kinds = {folded(name): kind for name, kind in standing.items()}
    for name in lore_suggestions.proper_names(story):
        if (kind := kinds.get(folded(name)) or guess_kind(name, story)) != "other":
            yield name, kind
    yield from standing.items()
    yield from ((promise, "promise") for promise in lore_suggestions.sworn(story))
