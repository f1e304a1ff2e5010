"""End a located game by reading back what happened: the treasure, the values, and each arc."""

from companion.rules.engine.cards import SUITS
from companion.rules.engine.english import listed, opening
from companion.rules.engine.protocol import EntryHead
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.arcs import outcome_of
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.grimoire.story_state import Arc, Recall
from companion.rules.wizard import role

FAREWELLS = 3


def _ending(move: Move, step: Step) -> None:
    state, story = move.state, move.story
    brief, steps = state.rules.brief, []
    treasure = next((each for each in state.lore if each.part == "treasure"), None)
    if treasure and not (treasure.retired or move.pack.hidden(treasure.name)):
        when, heading = "lost" if treasure.lost else "kept", "What you could not bear to lose"
        steps.append(Step("story.look", table="looking-back", when=when, heading=heading))
    changed = story.first_values != state.wizard.values
    if changed or not brief:
        when = "changed" if changed else "unchanged"
        steps.append(
            Step("story.look", table="looking-back", when=when, heading="What you lived by")
        )
    longest: dict[str, Arc] = {}  # of each person, with the furthest on first
    for arc in sorted(story.arcs, key=lambda arc: -arc.beats):
        if arc.beats > 1:
            longest.setdefault(arc.person, arc)
    for arc in list(longest.values())[: 1 if brief else FAREWELLS]:
        steps.append(Step("story.farewell", arc=arc.id))
    move.then(*steps, Step("story.record"))


def _look_back(move: Move, step: Step) -> None:
    were, are = move.story.first_values, move.state.wizard.values
    suits = [suit for suit in SUITS if were[suit] != are[suit]] or SUITS
    facts = {"were": listed([were[s] for s in suits]), "are": listed([are[s] for s in suits])}
    recalls = []
    for each in move.state.lore if step.when in ("kept", "lost") else ():
        if each.part == "treasure":
            facts["who"], recalls = each.addressed, [Recall("lore", each.id)]
    ask(move, Occasion(step, facts=facts, recalls=tuple(recalls)))


def _farewell(move: Move, step: Step) -> None:
    state = move.state
    arc = next(each for each in move.story.arcs if each.id == step.arc)
    name = state.entities[arc.person].name
    # One who changed sides is still here, in another slot.
    suit = next((each.suit for each in state.cast if each.person == arc.person), "")
    when = role(suit) if suit else "gone"
    farewell = Step("prompt", suit=suit, table="farewell", when=when, heading=f"Farewell · {name}")
    facts = {"who": name, "outcome": outcome_of(state, arc)}
    ask(move, Occasion(farewell, facts=facts, recalls=(Recall("arc", arc.id),)))


def _record(move: Move, step: Step) -> None:
    """Make the closing entry: how each arc ended, what was lost, and what is owed."""
    state, story = move.state, move.story
    lines = []
    for arc in (each for each in story.arcs if each.beats):
        outcome = outcome_of(state, arc) or f"your {role(arc.suit)} to the end"
        lines.append(f"{state.entities[arc.person].name}: {outcome}.")
    for suit in SUITS:
        was, now = story.first_values[suit], state.wizard.values[suit]
        if was != now:
            lines.append(f"{was} gave way to {now}.")
    lost = (x for x in state.lore if x.lost and x.origin != "cast" and not move.pack.hidden(x.name))
    if names := [each.addressed for each in lost]:
        lines.append(f"Lost on the way: {listed(names)}.")
    if story.debt:
        lines.append(f"You left a debt of {story.debt} Coin.")
    for line in lines:
        move.note("read.back", opening(line))
    if lines:
        move.enter(EntryHead("record", "How it closed"))


STEPS: Steps = {
    "story.ending": _ending,
    "story.look": _look_back,
    "story.farewell": _farewell,
    "story.record": _record,
}
