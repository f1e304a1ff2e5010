"""Record which words of a name were taken from an entry, as lore is named, added or edited."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from companion.app.lore.lore_kinds import guess_kind
from companion.app.lore.new_names import pronouns_as_introduced, pronouns_of
from companion.app.lore.telling_sentences import may_name
from companion.app.privacy.lore_names import taken_from
from companion.base.name_words import ProseWords, name_words
from companion.base.prose import parse
from companion.journal.entries.entry import Entry
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import lore as lore_rules
from companion.rules.grimoire.story.lore_edits import LoreChange

if TYPE_CHECKING:
    from companion.app.privacy.public_game import PublicGame

_PRIVATE = (
    "That name stands only in private text, which never becomes lore. "
    "Take its %% marks off, or choose another."
)


def with_records(state: State, public: "PublicGame", *names: str) -> State:
    """The state with `Entity.taken` filled in for lore that lacks it.

    Lore that a wikilink alone makes needs none, unless it has one of these `names`: the player is
    about to name or edit that.
    """
    wanted = set(map(folded, names))

    def lacks(lore: Entity) -> bool:
        if lore.taken is not None or (lore.origin == "cast" and not lore.is_lore):
            return False
        return lore.origin != "link" or folded(lore.name) in wanted

    for each in filter(lacks, state.entities.values()):
        state = entities.changed(state, each, taken=public.lore.taken(each))
    return state


def recorded(state: State, source: Entry | None) -> State:
    """The state with `Entity.taken` set for lore just named from `source`, or by hand if None.

    A person is also given the pronouns that follow their name there.
    """
    for each in state.lore:
        if each.taken is None and each.origin in ("named", "added"):
            taken = taken_from(source.prose if source else "", each.names)
            state = entities.changed(state, each, taken=taken)
            story, kind = parse(source.prose).story if source else "", each.kind
            if each.part and kind == "other" and guess_kind(each.name, story) == "person":
                kind = "person"
            if kind == "person" and not each.pronouns:
                if each.origin == "named":  # in answer to a prompt that asked for someone
                    pronouns = pronouns_as_introduced(each.name, story)
                else:
                    pronouns = pronouns_of(each.name, [story])
                state = entities.changed(state, each, kind=kind, pronouns=pronouns)
    return state


def with_pronouns(state: State, prose: str) -> State:
    """The state with pronouns for each person who had none, if some public prose shows them."""
    for each in state.lore:
        if each.kind == "person" and not each.pronouns and may_name(each, prose):
            pronouns = pronouns_of(each.name, [parse(prose).story])
            state = entities.changed(state, each, pronouns=pronouns)
    return state


def named_from(state: State, entries: Sequence[Entry]) -> Entry | None:
    """The entry after which a name is being asked for."""
    prompt = state.agenda[0].prompt
    fitting = (e for e in reversed(entries) if e.about.get("prompt") == prompt and not e.undone)
    return next(fitting, None)


def before_naming(state: State, typed: str, public: "PublicGame") -> tuple[State, str]:
    """The state and the name to give the rules, for a name that may be new or known."""
    _check_public(typed, public)
    state = _without_forgotten(state, typed, public)
    name = _name_in_state(state, typed, public)
    return with_records(state, public, name), name


def before_edit(state: State, change: LoreChange, public: "PublicGame") -> tuple[State, LoreChange]:
    """The state and the change to give the rules, for an edit of lore.

    The player calls lore by its public name, which is turned back into the one that the state has.
    """
    if new := {"add": change.name, "rename": change.to}.get(change.edit):
        _check_public(new, public)
        state = _without_forgotten(state, new, public)
    name = _name_in_state(state, change.name, public)
    to = _name_in_state(state, change.to, public) if change.edit == "join" else change.to
    if whom := change.whom.strip():
        _check_public(whom, public)
        state = _without_forgotten(state, whom, public)
        whom = _name_in_state(state, whom, public)
    state = with_records(state, public, name, to, whom)
    return state, replace(change, name=name, to=to, whom=whom)


def _name_in_state(state: State, typed: str, public: "PublicGame") -> str:
    """The full name of the lore that is publicly known as `typed`; or else `typed` itself."""
    if lore_rules.find(state, typed, in_cast=True):
        return typed
    known = (each for each in state.lore if folded(public.lore.known(each)) == folded(typed))
    return next((each.name for each in known if typed.strip()), typed)


def _without_forgotten(state: State, name: str, public: "PublicGame") -> State:
    """The state without lore of this name that has left play, so that the name is free again."""
    old = lore_rules.find(state, name)
    if old is None or public.lore.known(old):
        return state
    return entities.forgotten(state, old)


def _check_public(name: str, public: "PublicGame") -> None:
    """Raise `Refusal` for a name that is found only in private text."""
    words = name_words(name)
    if not words or all(map(public.prose.has_word, words)):
        return
    for wording in public.prose.wordings.values():
        hidden = (wording.source[each.start : each.end] for each in parse(wording.source).private)
        if "%%" in wording.source and all(map(ProseWords(" ".join(hidden)).has, words)):
            raise Refusal(_PRIVATE)
