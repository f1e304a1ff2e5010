"""Move each friend and foe along an arc, beat by beat, and close it."""

from dataclasses import replace
from typing import Any

from companion.rules.engine.cards import SUIT_NAMES, SUITS
from companion.rules.grimoire.cast import entities, slots
from companion.rules.grimoire.cast.meetings_and_partings import lose_person
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import lore
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.grimoire.story_state import Arc, Recall
from companion.rules.packs.consequence import Consequence
from companion.rules.wizard import role


def arc_of(state: State, suit: str) -> Arc | None:
    """The arc of whoever is in a slot now."""
    assert state.story is not None
    person = state.slots[suit]
    under_way = (arc for arc in state.story.arcs if arc.suit == suit and not arc.outcome)
    return next((arc for arc in under_way if person and arc.person == person.id), None)


def outcome_of(state: State, arc: Arc) -> str:
    """How an arc closed, if it has. One whose person has left their slot closes with that."""
    person = state.slots[arc.suit]
    return arc.outcome or ("" if person and person.id == arc.person else "went out of the story")


def most_to_say(state: State, side: str) -> list[str]:
    """The suits of the friends, or of the foes, with the arc that is furthest on first."""
    suits = [suit for suit in SUITS if state.slots[suit] and role(suit) == side]
    return sorted(suits, key=lambda suit: -arc.beats if (arc := arc_of(state, suit)) else 0)


def next_beat(move: Move, suit: str, heading: str = "", card: str = "") -> bool:
    """Ask the next beat of a slot's arc, if it has one that applies now."""
    person = move.state.slots[suit]
    if person is None or (arc := _arc_for(move, suit)) is None:
        return False
    last = arc.beats + 1 >= arc.length
    if (arc.beats and move.state.turn <= arc.turn + 1) or (last and move.story.act == 1):
        return False
    heading = heading or move.heading(person.name)
    step = Step("prompt", card, suit=suit, table="arcs", when=str(arc.beats + 1), heading=heading)
    recalls = (Recall("arc", arc.id),) if arc.beats else ()
    if not ask(move, Occasion(step, arc.id, recalls=recalls)):
        return False
    _store_arc(move, replace(arc, beats=arc.beats + 1, turn=move.state.turn))
    move.tell("arc.beat", suit=suit, beat=arc.beats + 1, last=last)
    return True


def close(move: Move, suit: str, consequence: Consequence) -> None:
    """Close a slot's arc, and empty the slot. One who turns takes a free slot on the other side."""
    person, arc = move.state.slots[suit], arc_of(move.state, suit)
    if person is None:
        return
    if arc:
        _store_arc(move, replace(arc, outcome=consequence.closes))
    move.tell("arc.closed", suit=suit, name=person.name, outcome=consequence.closes)
    lose_person(move, suit)
    across = [s for s in slots.empty_slots(move.state) if role(s) != role(suit)]
    if consequence.turns and across:
        turned = replace(person, fragment=f"Once your {role(suit)}: {consequence.closes}.")
        move.state = slots.filled(move.state, across[0], turned)
        text = f"{person.opens('becomes')} your {role(across[0])} in {SUIT_NAMES[across[0]]}."
        move.note("slot.filled", text, suit=across[0], name=person.name)
        return
    entity = move.state.entities[person.id]
    fate: dict[str, Any] = {"mark": "turned"} if consequence.turns else {"condition": "away"}
    if not entity.is_lore and lore.has_room_for(move.state, entity):
        fate |= {"is_lore": True, "turn": move.state.turn}
    move.state = entities.changed(move.state, entity, seen=move.state.turn, **fate)


def _arc_for(move: Move, suit: str) -> Arc | None:
    """A slot's arc, begun now if need be: if it can be, one that no game has used."""
    state, plans = move.state, move.pack.storybook.arcs
    if (arc := arc_of(state, suit)) and arc.id in plans:
        return replace(arc, length=plans[arc.id].length)
    used = {each.id for each in move.story.arcs}
    left = [plan for plan in plans.values() if plan.role == role(suit) and plan.id not in used]
    if not left:
        return None
    firsts = [s for s in move.pack.storybook.storylets("arcs") if s.when == "1"]
    familiar = {s.arc for s in firsts if move.pack.familiar(s.prompt)}
    beats = move.pack.storybook.storylets("arcs")
    veiled = {s.arc for s in beats if move.pack.veiled(s.prompt)}
    ranks = {plan.id: (plan.id not in veiled, plan.own, plan.id not in familiar) for plan in left}
    plan = move.choose([each for each in left if ranks[each.id] == max(ranks.values())])
    person = state.slots[suit]
    assert person is not None
    return Arc(plan.id, suit, person.id, length=plan.length)


def _store_arc(move: Move, arc: Arc) -> None:
    """Store an arc, in the place of the one that its slot has."""
    old, arcs = arc_of(move.state, arc.suit), move.story.arcs
    move.set_story(
        arcs=tuple(arc if each is old else each for each in arcs) if old else (*arcs, arc)
    )
