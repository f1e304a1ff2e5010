"""Choose the prompt for an occasion: of those that apply, the most specific."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from companion.rules.engine import cards
from companion.rules.grimoire.cast.friends_and_foes import empty_slots
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.prompts.costs import at_limit
from companion.rules.grimoire.prompts.prompting import (
    OPTIONAL,
    facts_for,
    make_neutral,
    stops_ahead,
)
from companion.rules.grimoire.state import Asking, State, Step
from companion.rules.grimoire.story import lore as lore_rules
from companion.rules.grimoire.story import roles as role_rules
from companion.rules.grimoire.story_state import Lore
from companion.rules.packs.pack import Consequence, Facts, Unrenderable
from companion.rules.packs.storylet import LORE_ROLES, OTHER_NEEDS, STANDINGS, Storylet
from companion.rules.wizard import role

# In these tables a location's own prompt always comes before a shared one.
ORDERED = ("opening", "omen", "progress", "ending", "arcs")
PLOT = ("omen", "progress", "ending")
LAST_ACT = 3
ONE_IN = 4  # prompts may ask for a name, at most
ADVANCE = 10  # prompts that the first act borrows from the later ones, for lore is wanted early
LONG_SILENCE = 3  # turns with no word of the goal or the threat
FOR_THIS_CARD = 3  # points of specificity
IN_A_ROW = 2  # prompts that hold the player's own things, after which a plain one is a rest


@dataclass(frozen=True)
class Occasion:
    """`step` is as for a classic prompt: its table, heading, occasion, card, spell and suit."""

    step: Step
    arc: str = ""
    facts: Mapping[str, str] = field(default_factory=dict)
    recalls: tuple[str, ...] = ()  # besides those of its roles


@dataclass(frozen=True)
class _Candidate:
    storylet: Storylet
    roles: dict[str, Lore]


def deal(move: Move, occasion: Occasion) -> bool:
    """Put a prompt on the table, if any applies. The caller plans the steps that answer it."""
    lore, state = role_rules.available(move), move.state
    goal = next((g.id for g in move.pack.storybook.goals if g.text == state.wizard.goal), "")
    has = _has(state, occasion.step)
    candidates = [
        _Candidate(storylet, roles)
        for storylet in move.pack.storybook.storylets(occasion.step.table)
        if _applies(state, storylet, occasion, goal, has)
        and (roles := role_rules.filled(storylet, lore)) is not None
    ]
    asked = frozenset(state.asked)
    ranked = [(_rank(move, each, occasion.step.table, asked), each) for each in candidates]
    while ranked:
        best = max(rank for rank, _ in ranked)
        chosen = move.choose([each for rank, each in ranked if rank == best])
        try:
            _lay(move, occasion, chosen)
        except Unrenderable:  # a location is edited while it is played
            ranked = [pair for pair in ranked if pair[1] is not chosen]
        else:
            return True
    return False


def ask(move: Move, occasion: Occasion) -> bool:
    """Deal a prompt, and put it to the player."""
    if not deal(move, occasion):
        return False
    assert move.state.asking is not None
    choice = len(move.state.asking.consequences) > 1
    move.then(*[Step("consequence")] * choice, Step("entry"))
    return True


def may_ask_a_name(state: State) -> bool:
    assert state.story is not None
    advance = ADVANCE if state.story.act == 1 else 0
    return (state.story.namings + 1) * ONE_IN <= state.story.dealt + advance


def _has(state: State, step: Step) -> set[str]:
    """Which of `OTHER_NEEDS` are met."""
    assert state.story is not None
    at_hand = (state.spell(step.spell),) if step.spell else state.spells
    met = {role(suit) for suit, person in state.slots.items() if person}
    facts = {
        "spell": state.goal,
        "word": any(spell.words for spell in at_hand),
        "ancestor": state.ancestor,
        "debt": state.story.debt,
        "wound": state.wounds,
        "boast": state.story.boast,
        **dict.fromkeys(state.reputation.kinds, True),
    }
    return met | {need for need, fact in facts.items() if fact}


def _applies(
    state: State, storylet: Storylet, occasion: Occasion, goal: str, has: set[str]
) -> bool:
    story, step = state.story, occasion.step
    assert story is not None
    if storylet.when not in ("", step.when) or storylet.arc != occasion.arc:
        return False
    if storylet.card not in ("", step.card) or storylet.goal not in ("", goal):
        return False
    if occasion.arc and _is_fatal(state, storylet):
        return False  # an arc can wait
    if storylet.follows:
        earlier = (story.departure,) if step.table == "quest" else state.asked[:-2]
        if storylet.follows not in earlier:
            return False
    return (
        storylet.suit in ("", cards.suit(step.card) if step.card else step.suit)
        and (not storylet.acts or story.act in storylet.acts)
        and all(flag in story.flags for flag in storylet.requires)
        and not any(flag in story.flags for flag in storylet.unless)
        and not any(kind in has for kind in storylet.unless if kind in STANDINGS)
        and all(need in has for need in storylet.needs if need in OTHER_NEEDS)
    )


def _rank(move: Move, candidate: _Candidate, table: str, asked: frozenset[str]) -> tuple[int, ...]:
    """What must not come twice, or be seen at all, counts before how specific a prompt is."""
    storylet, state = candidate.storylet, move.state
    prompt = storylet.prompt
    continues = bool(storylet.follows or storylet.requires)
    names = storylet.gives or prompt.stranger
    return (
        not _is_fatal(state, storylet),
        prompt.id not in asked,
        not move.pack.veiled(prompt),
        table in ORDERED and storylet.own,
        table in ORDERED and bool(storylet.goal),
        not names
        or continues
        or table in ("opening", "discover")
        or may_ask_a_name(state)
        or _fills_a_slot(state, storylet),
        continues,
        not move.pack.familiar(prompt),
        _specificity(state, candidate),
    )


def _is_fatal(state: State, storylet: Storylet) -> bool:
    """Whether it would end the game whatever the player chose, before the last act."""
    assert state.story is not None
    options = storylet.prompt.consequences if state.story.act < LAST_ACT else ()
    return bool(options) and all(at_limit(state, option) for option in options)


def _fills_a_slot(state: State, storylet: Storylet) -> bool:
    lately = state.story is not None and state.story.stranger_turn == state.turn
    return storylet.prompt.stranger and not lately and bool(empty_slots(state))


def _specificity(state: State, candidate: _Candidate) -> int:
    """A point for each condition, and more for what the story is in want of just now."""
    story, storylet = state.story, candidate.storylet
    assert story is not None
    conditions = (
        storylet.acts,
        storylet.goal,
        storylet.suit,
        storylet.own,
        storylet.when.isdigit(),
    )
    points = sum(map(bool, conditions)) + sum(":" in need for need in storylet.needs)
    points += FOR_THIS_CARD * bool(storylet.card)
    points += sum(need in ("debt", "heirloom", "old_spell", "treasure") for need in storylet.needs)
    points += sum(4 * (need == "boast") + 3 * (need in STANDINGS) for need in storylet.needs)
    if _remembers(candidate):
        points += 2 if story.remembering < IN_A_ROW else -2
        points += any(each.pinned for each in candidate.roles.values())
    if state.turn - story.plot_turn > LONG_SILENCE and _speaks_of_plot(storylet):
        points += 4
    if kind := storylet.gives.partition(":")[0]:
        known = sum(each.kind == kind and not (each.lost or each.part) for each in state.lore)
        points += max(0, 4 - known)
    return points + 5 * _fills_a_slot(state, storylet)


def _remembers(candidate: _Candidate) -> bool:
    return bool(candidate.roles) or "spell" in candidate.storylet.needs


def _speaks_of_plot(storylet: Storylet) -> bool:
    return not storylet.uses.isdisjoint(("goal", "threat"))


def _lay(move: Move, occasion: Occasion, chosen: _Candidate) -> None:
    step, storylet, prompt = occasion.step, chosen.storylet, chosen.storylet.prompt
    friend, foe, facts = facts_for(move, step)
    facts = replace(facts, story=_story_facts(move.state, occasion, chosen.roles))
    text = move.pack.render(prompt.text, facts)
    consequences = tuple(_as_things_stand(move, each, step, facts) for each in prompt.consequences)
    recalls = (*_recalls(move.state, chosen, facts), *occasion.recalls)
    if "boast" in storylet.needs:
        recalls = (f"boast:{move.story.boast}", *recalls)
        move.set_story(boast="")
    asking = Asking(
        prompt.id,
        step.table,
        step.text,
        text,
        step.card,
        step.spell,
        consequences,
        friend,
        foe,
        optional=step.table in (*OPTIONAL, "looking-back"),
        stranger=prompt.stranger,
        duel=prompt.duel,
        roles={name: each.number for name, each in chosen.roles.items()},
        gives=storylet.gives or ("thing" if step.table == "discover" else ""),
        ask=move.pack.render(storylet.ask, facts),
        suit=step.suit,
        recalls=recalls,
        arrives=storylet.when == "last",
    )
    for each in chosen.roles.values():
        move.state = lore_rules.changed(move.state, each, seen=move.state.turn)
    story, asked = move.story, move.state.asked
    move.set(asking=asking, asked=asked if prompt.id in asked else (*asked, prompt.id))
    plot = step.table in PLOT or _speaks_of_plot(storylet)
    own = bool(occasion.recalls) or any(each.origin != "cast" for each in chosen.roles.values())
    own = own or step.table == "trial" or ("spell" in storylet.uses and bool(facts.spell))
    move.set_story(
        dealt=story.dealt + 1,
        remembering=story.remembering + 1 if _remembers(chosen) else 0,
        stranger_turn=move.state.turn if prompt.stranger else story.stranger_turn,
        plot_turn=move.state.turn if plot else story.plot_turn,
    )
    move.tell("dealt", prompt=prompt.id, table=step.table, plot=plot, own=own)
    if move.pack.veiled(prompt):
        make_neutral(move)


def _story_facts(state: State, occasion: Occasion, roles: Mapping[str, Lore]) -> dict[str, str]:
    assert state.story is not None
    setting, person = state.story.setting, state.slots.get(occasion.step.suit)
    return {
        **{name: roles[name].addressed if name in roles else "" for name in LORE_ROLES},
        "threat": setting.threat,
        "location": setting.name,
        "began": (person.fragment or "Neither of you remembers.") if person else "",
        **occasion.facts,
    }


def _recalls(state: State, chosen: _Candidate, facts: Facts) -> Sequence[str]:
    found = [f"lore:{each.number}" for each in chosen.roles.values()]
    if "spell" in chosen.storylet.uses:
        found += [f"spell:{s.number}" for s in state.finished if s.name and s.name == facts.spell]
    return found


def _as_things_stand(move: Move, consequence: Consequence, step: Step, facts: Facts) -> Consequence:
    """A consequence with its words filled in. A Quest always keeps its last stop."""
    ahead = len(stops_ahead(move.state)) if step.table == "quest" else 0
    quest = consequence.quest if ahead > (consequence.quest == "shorter") else ""
    present = facts.friend if consequence.lose == "friend" else facts.foe
    return replace(
        consequence,
        label=move.pack.render(consequence.label, facts),
        then=move.pack.render(consequence.then, facts),
        closes=move.pack.render(consequence.closes, facts),
        quest=quest,
        lose=consequence.lose if present else "",
    )
