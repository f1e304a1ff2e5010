"""The player's own changes to the lore and to what has become of the cast. They use no turn."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from companion.rules.engine.english import opening
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast import condition_wording, entities
from companion.rules.grimoire.cast.entities import changed
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story import calling_off, fates, redealing
from companion.rules.grimoire.story.lore import added, checked_name, find, kind_named
from companion.rules.wizard import one_line

LoreEdit = Literal[
    "add", "rename", "kind", "condition", "pronouns", "join", "pin", "unpin", "retire", "restore"
]
LORE_EDITS: tuple[LoreEdit, ...] = get_args(LoreEdit)
_FOR_THE_CAST_TOO = ("condition", "pronouns")


@dataclass(frozen=True)
class LoreChange:
    edit: LoreEdit
    name: str
    to: str = ""  # its kind, new name, condition or pronouns, or the lore to join it to
    entry: str = ""  # the id of the entry from which a name that is added was taken, if it was
    whom: str = ""  # with a condition: who was given the thing, or is owed the promise
    pronouns: str = ""  # of a person who is added
    condition: str = ""  # of what is added, if the player says how it stands


def edit(move: Move, change: LoreChange) -> None:
    """Make the change. If the prompt on the table no longer fits, another is dealt."""
    if change.edit not in LORE_EDITS:
        raise Refusal(f"Lore cannot be changed that way. Choose from: {', '.join(LORE_EDITS)}.")
    state, about = move.state, dict[str, str]()
    if change.edit == "add":
        name, kind = _unused_name(state, change.name), kind_named(change.to or "other")
        pronouns = {"pronouns": _pronouns(change.pronouns)} if change.pronouns.strip() else {}
        move.state = added(state, name, kind, "added", **pronouns)
        new = _named(move.state, name)
        told = f"{opening(new.addressed if kind == 'person' else name)} is remembered."
        if kind == "promise":  # its name is what was promised, and cannot be a subject
            told = f"The promise is remembered: {name}."
        if kind == "promise" and change.whom.strip():
            move.state, holder = _person_named(move.state, change.whom)
            move.state = changed(move.state, new, holder=holder)
        if change.condition.strip():
            move.state, stands = _with_condition(
                move.state, new, replace(change, to=change.condition)
            )
            told += f" {stands}" if move.state.entities[new.id].condition else ""
            about = {"entity": new.id}
    else:
        lore = _named(state, change.name, in_cast=change.edit in _FOR_THE_CAST_TOO)
        if lore.origin == "link":  # the player has taken it up, so it outlasts its link
            state = changed(state, lore, origin="added")
        move.state, told = _edited(state, lore, change)
        about = {"entity": lore.id} if change.edit == "condition" else {}
    move.tell("lore.edited", told, edit=change.edit, **about)
    if redealing.is_outdated(move.before, move.state, about.get("entity", "")):
        redealing.deal_another(move)
    calling_off.call_off_interlude(move)


def _edited(state: State, lore: Entity, change: LoreChange) -> tuple[State, str]:
    name = opening(lore.name)
    match change.edit:
        case "rename":
            new = _unused_name(state, change.to, lore)
            return entities.renamed(state, lore, new), f"{name} is now {new}."
        case "kind":
            return _with_kind(state, lore, change.to)
        case "condition":
            return _with_condition(state, lore, change)
        case "pronouns":
            pronouns = _pronouns(change.to)
            kind = "person" if lore.kind == "other" else lore.kind
            if kind != "person":
                raise Refusal(f"{name} is filed as a {kind}. To give pronouns, make it a person.")
            return changed(state, lore, kind=kind, pronouns=pronouns), f"{name}: {pronouns}."
        case "join":
            return _joined(state, lore, _named(state, change.to))
        case "pin" | "unpin":
            pinned = change.edit == "pin"
            if pinned and not state.story:
                raise Refusal("Only a game in a location brings lore back, so this has no pins.")
            told = "will come back before other lore" if pinned else "takes its turn again"
            state = changed(state, lore, pinned=pinned, retired=lore.retired and not pinned)
            return state, f"{name} {told}."
    retired = change.edit == "retire"
    told = "will not come back" if retired else "may come back again"
    return changed(state, lore, retired=retired, pinned=False), f"{name} {told}."


def _with_kind(state: State, lore: Entity, typed: str) -> tuple[State, str]:
    """What was out of reach stays so, in the way of its new kind."""
    kind, condition = kind_named(typed), lore.condition
    if kind != "person" and state.is_in_cast(lore):
        raise Refusal(f"{opening(lore.name)} is one of your cast, and so stays a person.")
    if condition not in ("", *conditions.words_for(kind)):
        condition = conditions.when_lost(kind) if lore.lost else ""
    holder = lore.holder if kind == lore.kind else ""
    state = changed(state, lore, kind=kind, condition=condition, holder=holder)
    return state, f"{opening(lore.name)} is filed under “{kind}”."


def _with_condition(state: State, lore: Entity, change: LoreChange) -> tuple[State, str]:
    condition = conditions.read(lore.kind, change.to)
    if state.is_in_cast(lore) and condition:
        _check_free_to_go(state, lore)
    holder = ""
    if change.whom.strip():
        if condition != "given" and lore.kind != "promise":
            raise Refusal("Only a gift or a promise is to someone. Leave out the second name.")
        state, holder = _person_named(state, change.whom)
    state = fates.as_told(state, lore, condition, holder)
    return state, condition_wording.statement(state.entities[lore.id], state.entities)


def _check_free_to_go(state: State, person: Entity) -> None:
    if not state.story:
        raise Refusal(
            f"In the classic game only the cards take a friend or a foe away, so {person.name} "
            "keeps their slot. You can put another in it by amending the name."
        )


def _person_named(state: State, typed: str) -> tuple[State, str]:
    """The id of whoever is named. One whom the story does not know joins the lore."""
    name = checked_name(typed)
    if known := find(state, name, in_cast=True):
        origin = "added" if known.origin == "link" else known.origin
        return changed(state, known, origin=origin), known.id
    state = added(state, name, "person", "added")
    return state, _named(state, name).id


def _joined(state: State, lore: Entity, other: Entity) -> tuple[State, str]:
    if other.id == lore.id:
        raise Refusal(f"Both of those are {lore.name}. Name two pieces of lore.")
    if state.is_in_cast(lore) and state.is_in_cast(other):
        raise Refusal(f"{opening(lore.name)} and {other.name} each hold a slot, so they stay two.")
    if state.was_ever_in_cast(lore) and not state.is_in_cast(other):
        state = changed(
            state, other, kind="person", pronouns=lore.pronouns, condition=lore.condition
        )
    elif lore.condition and not other.condition and lore.kind == other.kind:
        state = fates.with_condition(state, other, lore.condition, lore.holder)
    state = changed(
        entities.absorbed(state, lore, other),
        other,
        aliases=other.aliases + lore.names,
        origin="added" if other.origin == "link" else other.origin,
        part=other.part or lore.part,
        pinned=other.pinned or lore.pinned,
        seen=max(other.seen, lore.seen),
        taken={**(lore.taken or {}), **(other.taken or {})},
    )
    return state, f"{opening(lore.name)} is another name for {other.name}."


def _named(state: State, name: str, *, in_cast: bool = False) -> Entity:
    if lore := find(state, name, in_cast=in_cast):
        return lore
    raise Refusal(f"No lore is called “{name[:40]}”. Check the name against the list.")


def _unused_name(state: State, typed: str, but: Entity | None = None) -> str:
    """A typed name, checked. Raises `Refusal` if any lore `but` this one has it."""
    name = checked_name(typed)
    if (other := find(state, name)) and (but is None or other.id != but.id):
        raise Refusal(
            f"{opening(other.name)} is in the lore already. Choose another name, or join the two."
        )
    return name


def _pronouns(typed: str) -> str:
    return one_line(typed, "The pronouns")
