"""Name the places in which a player can write, and find the keys of each one's draft."""

import hashlib

from companion.app.reading.game_reader import GameReader
from companion.journal.draft_keys import key_at
from companion.journal.drafts import FREE
from companion.journal.journal import Journal
from companion.rules.duel.game import round_ahead
from companion.rules.games import AnyState, interlude_of
from companion.rules.grimoire.state import State

# The moves that leave a decision's draft where it is, since they answer nothing.
_BESIDE_THE_DECISION = {"amend", "lore", "drawing", "pass"}


def at_head(head: str) -> str:
    """The place of an answer to the decision at this head."""
    return f"head:{head}"


def at_entry(entry: str) -> str:
    """The place of a late answer to this entry, or of its new wording."""
    return f"entry:{entry}"


def at_scene(who: str) -> str:
    """The place of a scene with someone from the cast or the lore."""
    return f"scene:{who}"


def in_round(state: AnyState) -> dict[str, str]:
    """The places of a spell's name, its description and the role-play, while a round is ahead."""
    duel = interlude_of(state)
    if duel is None or duel.kind != "duel" or (at := round_ahead(duel)) is None:
        return {}
    where = f"round:{duel.seed}.{len(duel.exchanges)}.{at}"
    return {part: f"{where}.{part}" for part in ("name", "describe", "roleplay")}


def keys_of(game: GameReader, place: str) -> list[str]:
    """The keys in `Drafts` under which a place's draft may lie. A new one takes the first."""
    kind, _, name = place.partition(":")
    if kind == "head":
        return [_key_of_head(game.journal, name)]
    if kind == "scene":
        return scene_keys(game).get(name, [_key_named(place)])
    return [_key_named(place) if kind in ("entry", "round") else FREE]


def entry_key(entry: str) -> str:
    """The key of a late answer to this entry, or of its new wording."""
    return _key_named(at_entry(entry))


def scene_keys(game: GameReader) -> dict[str, list[str]]:
    """The keys of a scene with each of the cast and the lore, by their present name.

    The first is made from their id, so the draft follows a new name. The rest are made from their
    names, for a wikilink, which has no lasting id, and for the drafts of release 1.1.
    """
    if not isinstance(state := game.state, State):
        return {}
    cast = [state.entities[person.id] for person in state.slots.values() if person]
    found = {}
    for each in (*game.present_lore(), *cast):
        names = [f"scene#{each.id}"] if each.id in state.entities else []
        found[each.name] = [_key_named(name) for name in (*names, *map(at_scene, each.names))]
    return found


def has_passed(game: GameReader, place: str) -> bool:
    """Whether the place is that of a decision from which the game has moved on."""
    return place.startswith(at_head("")) and keys_of(game, place) != [game.journal.key]


def _key_of_head(journal: Journal, head: str) -> str:
    log = journal.log
    if (move := log.moves.get(head)) is None:
        return FREE
    if head == journal.head.id or move.state == journal.head.state:
        return journal.key
    since = log.in_force(journal.head)
    while _BESIDE_THE_DECISION & since.answer.keys() and (earlier := log.before(since)):
        if earlier.id == log.in_force(move).id:
            return journal.key
        since = earlier
    return key_at(log, move)


def _key_named(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
