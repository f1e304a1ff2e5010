"""End a located game by reading back what happened: the treasure, the values, and each arc."""

from dataclasses import replace

from companion.rules.engine.cards import SUITS
from companion.rules.engine.english import listed, opening
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.protocol import EntryHead
from companion.rules.grimoire.cast import condition_wording, goal
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.arcs import outcome_of
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.grimoire.story.working import prices
from companion.rules.grimoire.story_state import Arc, Recall
from companion.rules.wizard import Person, role

FAREWELLS = 3


def _ending(move: Move, step: Step) -> None:
    """First ask how things stand with those who will be read back, where that is not sure."""
    paid = {each.what for each in move.story.working.paid} if move.story.working else set()
    # A story is often about bringing someone home or setting them free, and its last page may
    # tell that in any words.
    unsure = [
        each.id
        for each in move.state.lore
        if (each.condition == "held" or (each.condition == "away" and each.part == "for"))
        and not (each.retired or _is_hidden(move, each.id) or each.id in paid)
    ]
    others = (id for id in _to_be_read_back(move) if id not in paid and id not in unsure)
    move.then(
        *(Step("lore.check", entity=id) for id in others),
        *(Step("lore.condition", entity=id) for id in unsure),
        Step("story.read_back"),
    )


def _to_be_read_back(move: Move) -> list[str]:
    """The ids of the treasure, the cast, the people of the arcs, and those who are away."""
    ids = [treasure.id] if (treasure := _treasure(move)) else []
    ids += [each.id for each in move.state.present.values()]
    ids += [arc.person for arc in move.story.arcs if arc.beats and not arc.set_aside]
    ids += [each.id for each in move.state.lore if each.condition == "away"]
    return list(dict.fromkeys(ids))


def _read_back(move: Move, step: Step) -> None:
    state, story = move.state, move.story
    brief, steps = state.rules.brief, []
    if (sake := goal.part(state, "for")) and sake.seen < state.turn:  # the ending passed them by
        steps.append(
            Step("story.look", table="looking-back", when="sake", heading="Whom it was for")
        )
    was_paid = story.working and any(each.kind == "treasure" for each in story.working.paid)
    if (treasure := _treasure(move)) and not was_paid:  # which has had its scene
        heading = "What you could not bear to lose"
        steps.append(Step("story.look", table="looking-back", entity=treasure.id, heading=heading))
    changed = story.first_values != state.wizard.values
    if changed or not brief:
        when = "changed" if changed else "unchanged"
        steps.append(
            Step("story.look", table="looking-back", when=when, heading="What you lived by")
        )
    longest: dict[str, Arc] = {}  # of each person; first the dead, and then the furthest on
    for arc in sorted(story.arcs, key=lambda arc: (not _has_died(state, arc), -arc.beats)):
        if not arc.set_aside and (arc.beats > 1 or _has_died(state, arc)):
            longest.setdefault(arc.person, arc)
    for arc in list(longest.values())[: 1 if brief else FAREWELLS]:
        steps.append(Step("story.farewell", arc=arc.id))
    move.then(*steps, Step("story.record"))


def _is_hidden(move: Move, id: str) -> bool:
    return id in move.state.entities and move.pack.hidden(move.state.entities[id].name)


def _has_died(state: State, arc: Arc) -> bool:
    return state.entities[arc.person].condition == "dead"


def _treasure(move: Move) -> Entity | None:
    treasure = next((each for each in move.state.lore if each.part == "treasure"), None)
    in_play = treasure and not (treasure.retired or move.pack.hidden(treasure.name))
    return treasure if in_play else None


def _look_back(move: Move, step: Step) -> None:
    were, are = move.story.first_values, move.state.wizard.values
    suits = [suit for suit in SUITS if were[suit] != are[suit]] or SUITS
    facts: dict[str, str | Person] = {
        "were": listed([were[suit] for suit in suits]),
        "are": listed([are[suit] for suit in suits]),
    }
    recalls = []
    if step.when not in ("changed", "unchanged", "sake"):
        if (treasure := _treasure(move)) is None:
            return
        when = "given" if treasure.condition == "given" else "lost" if treasure.lost else "kept"
        step = replace(step, when=when)
        facts["who"], recalls = treasure.as_person, [Recall("lore", treasure.id)]
    ask(move, Occasion(step, facts=facts, recalls=tuple(recalls)))


def _farewell(move: Move, step: Step) -> None:
    state = move.state
    arc = next(each for each in move.story.arcs if each.id == step.arc)
    person = state.entities[arc.person]
    # One who changed sides may still be here, in another slot.
    suit = next((suit for suit, each in state.present.items() if each.id == person.id), "")
    if suit:
        when = role(suit)
    elif person.condition == "dead":
        when = "dead"
    elif _came_back(state, arc):
        return  # there is no parting to write of, and they have no slot from which to speak
    elif person.mark == "turned" and not person.condition:
        when = "reconciled" if role(arc.suit) == "foe" else "estranged"
    else:
        when = "gone"
    heading = f"Farewell · {opening_name(person.addressed)}"
    farewell = replace(step, suit=suit, table="farewell", when=when, heading=heading)
    outcome = outcome_of(state, arc) or condition_wording.parting(person)
    facts: dict[str, str | Person] = {"who": person.as_person, "outcome": outcome}
    recall = Recall("lore", person.id) if person.condition else Recall("arc", arc.id)
    ask(move, Occasion(farewell, facts=facts, recalls=(recall,)))


def _came_back(state: State, arc: Arc) -> bool:
    """Whether its person is here again, though they had gone by the time that it closed."""
    person = state.entities[arc.person]
    has_returned = not person.condition and person.since > person.turn
    return has_returned and (arc.cut or (bool(arc.outcome) and person.since > arc.turn))


def _unfinished(suit: str) -> str:
    """Of one whose arc never closed. A foe may have been won over in prose, unseen by any rule."""
    if role(suit) == "foe":
        return "your foe, for a time at least"
    return "your friend to the end"


def _record(move: Move, step: Step) -> None:
    """Make the closing entry: how each arc ended, what became of the rest, and what is owed."""
    state, story = move.state, move.story
    lines, told = [], set[str]()
    for arc in (each for each in story.arcs if each.beats and not each.set_aside):
        person = state.entities[arc.person]
        unclosed = "still held captive" if person.condition else _unfinished(arc.suit)
        outcome = outcome_of(state, arc) or unclosed
        if arc.cut and person.condition == "dead":  # perhaps since the parting
            outcome = condition_wording.parting(person)
        elif _came_back(state, arc):
            outcome += ", and came back"
        lines.append(f"{person.addressed}: {outcome}.")
        if arc.cut or not arc.outcome or person.since <= arc.turn:
            told.add(person.id)
    for suit, who in state.present.items():
        if who.id not in told:
            lines.append(f"{who.addressed}: {_unfinished(suit)}.")
    for suit in SUITS:
        was, now = story.first_values[suit], state.wizard.values[suit]
        if was != now:
            lines.append(f"{was} gave way to {now}.")
    paid = story.working.paid if story.working else ()
    if names := [prices.name_of(state, each) for each in paid if not _is_hidden(move, each.what)]:
        lines.append(f"For the last working you gave up {listed(names)}.")
        told.update(each.what for each in paid)
    for each in state.lore:
        was_never_here = each.condition == "away" and each.since <= each.turn
        is_news = each.condition and each.id not in told and not was_never_here
        if is_news and not move.pack.hidden(each.name):
            holder = None if _is_hidden(move, each.holder) else state.entities.get(each.holder)
            lines.append(condition_wording.history(each, holder))
    if story.debt:
        lines.append(f"You left a debt of {story.debt} Coin.")
    for line in lines:
        move.note("read.back", opening(line))
    if lines:
        move.enter(EntryHead("record", "How it closed"))


STEPS: Steps = {
    "story.ending": _ending,
    "story.read_back": _read_back,
    "story.look": _look_back,
    "story.farewell": _farewell,
    "story.record": _record,
}
