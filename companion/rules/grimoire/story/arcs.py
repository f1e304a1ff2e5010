"""Move each friend and foe along an arc, beat by beat, and close it."""

from dataclasses import replace

from companion.rules.engine.cards import SUIT_NAMES, SUITS
from companion.rules.grimoire.cast import condition_wording, entities, slots
from companion.rules.grimoire.cast.meetings_and_partings import lose_person
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import fates
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.grimoire.story_state import Arc, Recall
from companion.rules.packs.consequence import Consequence
from companion.rules.wizard import role

WELL_ON = 2  # finished spells


def arc_of(state: State, suit: str) -> Arc | None:
    """The arc of whoever is in a slot now."""
    assert state.story is not None
    person = state.slots[suit]
    under_way = (
        arc for arc in state.story.arcs if arc.suit == suit and not (arc.outcome or arc.set_aside)
    )
    return next((arc for arc in under_way if person and arc.person == person.id), None)


def outcome_of(state: State, arc: Arc) -> str:
    """How an arc closed, if it has. One whose person has left their slot closes with that."""
    person, entity = state.slots[arc.suit], state.entities[arc.person]
    goes_on = person and person.id == arc.person and person.condition in ("", "held")
    return arc.outcome or ("" if goes_on else condition_wording.parting(entity))


def most_to_say(state: State, side: str) -> list[str]:
    """The suits of the friends, or of the foes, with the arc that is furthest on first."""
    suits = [suit for suit in SUITS if suit in state.present and role(suit) == side]
    return sorted(suits, key=lambda suit: -arc.beats if (arc := arc_of(state, suit)) else 0)


def next_beat(move: Move, suit: str, heading: str = "", card: str = "") -> bool:
    """Ask the next beat of a slot's arc, if it has one that applies now."""
    person = move.state.present.get(suit)
    if person is None or (arc := _arc_for(move, suit)) is None:
        return False
    if _skips_a_beat(move, arc):
        arc = replace(arc, beats=arc.beats + 1)
    last = arc.beats + 1 >= arc.length
    if (arc.beats and move.state.turn <= arc.turn + 1) or (last and move.story.act == 1):
        return False
    heading = heading or move.heading(person.name)
    step = Step("prompt", card, suit=suit, table="arcs", when=str(arc.beats + 1), heading=heading)
    recalls = (Recall("arc", arc.id),) if arc.beats else ()
    before = move.state
    _store_arc(move, replace(arc, beats=arc.beats + 1, turn=move.state.turn))
    if not ask(move, Occasion(step, arc.id, recalls=recalls)):
        move.state = before
        return False
    move.tell("arc.beat", suit=suit, beat=arc.beats + 1, last=last)
    return True


def _skips_a_beat(move: Move, arc: Arc) -> bool:
    """Once the story is well on, an optional beat is left out, so that its arc can still close."""
    beats = move.pack.storybook.storylets("arcs")
    due = [beat for beat in beats if beat.arc == arc.id and beat.when == str(arc.beats + 1)]
    return len(move.state.goal) >= WELL_ON and bool(due) and all(beat.optional for beat in due)


def take_back_beat(move: Move, suit: str) -> None:
    """Undo `next_beat`, for a beat that is withdrawn unanswered. It may be asked again at once."""
    if arc := arc_of(move.state, suit):
        _store_arc(move, replace(arc, beats=arc.beats - 1, turn=move.state.turn - 2))


def close(move: Move, suit: str, consequence: Consequence) -> None:
    """Close a slot's arc, and empty the slot. One who turns takes a free slot on the other side.

    Its person goes away, unless they turn or the consequence says what becomes of them.
    """
    person = move.state.slots[suit]
    if person is None:
        return
    _end(move, suit, consequence.closes, cut=False)
    across = slots.empty_across(move.state, suit)
    entity = move.state.entities[person.id]
    if consequence.turns and across:
        turned = replace(person, fragment=f"Once your {role(suit)}: {consequence.closes}.")
        move.state = slots.filled(move.state, across[0], turned)
        text = f"{person.opens('becomes')} your {role(across[0])} in {SUIT_NAMES[across[0]]}."
        move.note("slot.filled", text, suit=across[0], name=person.name)
        return
    if consequence.turns:
        move.state = entities.changed(move.state, entity, mark="turned")
    elif not any(spec.startswith(f"{role(suit)}:") for spec in consequence.becomes):
        move.state = fates.with_condition(move.state, entity, "away")
    move.state = entities.changed(
        entities.remembered(move.state, move.state.entities[person.id]),
        entity,
        seen=move.state.turn,
    )


def cut_short(move: Move, suit: str, outcome: str) -> None:
    """Close the arc of one who has died or left, and empty their slot."""
    person = move.state.slots[suit]
    assert person is not None
    _end(move, suit, outcome, cut=True)
    move.state = entities.changed(move.state, move.state.entities[person.id], seen=move.state.turn)


def _end(move: Move, suit: str, outcome: str, *, cut: bool) -> None:
    person, arc = move.state.slots[suit], arc_of(move.state, suit)
    assert person is not None
    if arc:
        _store_arc(move, replace(arc, outcome=outcome, cut=cut))
    move.tell("arc.closed", suit=suit, name=person.name, outcome=outcome)
    lose_person(move, suit, absent=cut)


def _arc_for(move: Move, suit: str) -> Arc | None:
    """A slot's arc, begun now if need be: if it can be, one that no game has used.

    None is begun that has a veiled theme in any of its beats, nor for a group if one of them
    needs an individual.
    """
    state, plans = move.state, move.pack.storybook.arcs
    if (arc := arc_of(state, suit)) and arc.id in plans:
        return replace(arc, length=plans[arc.id].length)
    person = state.slots[suit]
    assert person is not None
    if any(each.person == person.id and each.outcome for each in move.story.arcs):
        return None  # one who has changed sides has had their story, and a second would forget it
    used = {each.id for each in move.story.arcs}
    beats = move.pack.storybook.storylets("arcs")
    barred = used | {beat.arc for beat in beats if move.pack.veiled(beat.prompt)}
    barred |= {plan.id for plan in plans.values() if not plan.may_begin}
    if person.is_group:
        barred |= {beat.arc for beat in beats if "individual" in beat.needs}
    left = [plan for plan in plans.values() if plan.role == role(suit) and plan.id not in barred]
    if not left:
        return None
    familiar = {beat.arc for beat in beats if beat.when == "1" and move.pack.familiar(beat.prompt)}
    ranks = {plan.id: (plan.id not in familiar, plan.own) for plan in left}
    plan = move.choose([each for each in left if ranks[each.id] == max(ranks.values())])
    return Arc(plan.id, suit, person.id, length=plan.length)


def _store_arc(move: Move, arc: Arc) -> None:
    """Store an arc, in the place of the one that its slot has."""
    old, arcs = arc_of(move.state, arc.suit), move.story.arcs
    move.set_story(
        arcs=tuple(arc if each is old else each for each in arcs) if old else (*arcs, arc)
    )
