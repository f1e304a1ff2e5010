"""Rank the prompts that apply: the new, the specific, and what the story wants just now."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.rules.grimoire.cast.slots import empty_slots
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.prompts.costs import at_limit
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story_state import LAST_ACT
from companion.rules.packs.storylet import (
    AT_BRUNCH,
    CONDITION_ROLES,
    GOAL_ROLES,
    STANDINGS,
    WORLD_FACTS,
    WORLD_ROLES,
    Storylet,
)

# In these tables a location's own prompt comes before a shared one that is as new to the player.
ORDERED = ("opening", "omen", "progress", "ending", "arcs", "parting", "working", "trial")
# And in these it comes first even if it has been seen, since each builds on what went before.
CONTINUOUS = ("progress", "ending", "arcs", "parting")
OWN_POINTS = 4  # so that in other tables the shared prompts come as the location's own run out
PROMPTS_PER_NAMING = 4  # at most one prompt in so many asks the player to name something
# Lore is wanted early, so the first act asks for names as if this many more prompts had been dealt.
FIRST_ACT_ADVANCE = 10
LONG_SILENCE = 3  # turns with no word of the goal or the threat
FRESH = 12  # prompts after which one of the world's facts is welcome again
IN_A_ROW = 2  # prompts that hold the player's own things, after which a plain one is a rest


@dataclass(frozen=True)
class CastStorylet:
    """A storylet that applies, with the lore that would fill its roles."""

    storylet: Storylet
    roles: dict[str, Entity]


class _Rank(NamedTuple):
    """Prompts are compared by each of these in turn, and the greater is the better."""

    survivable: bool  # it does not end the game whatever the player chooses
    unasked: bool  # in this game
    unveiled: bool
    unseen_first: bool  # it is unfamiliar, in a table where that outweighs whose it is
    location_first: bool  # it is the location's own, in a table where those come first
    goal_first: bool  # and written for this goal
    naming_allowed: bool  # it asks for no name, or one may be asked for now
    continues: bool  # it follows from an earlier prompt or choice
    unfamiliar: bool  # the player has not met it in a recent game
    specificity: int


def rank_of(move: Move, candidate: CastStorylet, table: str, asked: frozenset[str]) -> _Rank:
    storylet, state = candidate.storylet, move.state
    prompt = storylet.prompt
    continues = bool(storylet.follows or storylet.requires or (table == "parting" and storylet.arc))
    asks_a_name = storylet.gives or prompt.stranger
    unfamiliar = not move.pack.familiar(prompt)
    return _Rank(
        survivable=not is_fatal(state, storylet),
        unasked=prompt.id not in asked,
        unveiled=not move.pack.veiled(prompt),
        unseen_first=table in ORDERED and table not in CONTINUOUS and unfamiliar,
        location_first=table in ORDERED and storylet.own,
        goal_first=table in ORDERED and bool(storylet.goal),
        naming_allowed=not asks_a_name
        or continues
        or table in ("opening", "discover")
        or may_ask_a_name(state)
        or _fills_a_slot(state, storylet),
        continues=continues,
        unfamiliar=unfamiliar,
        specificity=_specificity(state, candidate),
    )


def is_fatal(state: State, storylet: Storylet) -> bool:
    """Whether it would end the game whatever the player chose, before the last act."""
    assert state.story is not None
    options = storylet.prompt.consequences if state.story.act < LAST_ACT else ()
    if storylet.natures and not any(each.nature in storylet.natures for each in state.castable):
        options = options[1:]  # a trial's first is for a spell that fits
    return bool(options) and all(at_limit(state, option) for option in options)


def _fills_a_slot(state: State, storylet: Storylet) -> bool:
    lately = state.story is not None and state.story.stranger_turn == state.turn
    return storylet.prompt.stranger and not lately and bool(empty_slots(state))


def _specificity(state: State, candidate: CastStorylet) -> int:
    """A point for each condition, and more for what the story is in want of just now."""
    story, storylet = state.story, candidate.storylet
    assert story is not None
    conditions = (
        storylet.acts,
        storylet.goal,
        storylet.suit,
        storylet.prompt.voices,
        storylet.when.isdigit(),
    )
    points = sum(map(bool, conditions)) + sum(map(_points_for_need, storylet.needs))
    if storylet.own or storylet.added:
        points += OWN_POINTS * (storylet.own + storylet.added)
    elif any(_points_for_need(need) > 1 for need in storylet.needs):
        points += OWN_POINTS - 1  # its moment may not come again, so it does not wait
    if storylet.card:
        points += 3
    if remembers(candidate):
        points += 2 if story.remembering < IN_A_ROW else -2
        if any(each.pinned for each in candidate.roles.values()):
            points += 1
    if state.turn - story.plot_turn > LONG_SILENCE and speaks_of_plot(storylet):
        points += 4
    if names_a_part(candidate):
        points += 8 if state.turn - story.part_turn > LONG_SILENCE else 1
    if facts := storylet.uses.intersection(WORLD_FACTS):
        heard = [story.heard[fact] for fact in facts if fact in story.heard]
        points += -3 if heard and story.dealt - max(heard) < FRESH else 2
    points += _points_for_trial(state, storylet)
    if kind := storylet.gives.partition(":")[0]:
        known = sum(each.kind == kind and not (each.lost or each.part) for each in state.lore)
        points += max(0, 4 - known)
    if _fills_a_slot(state, storylet):
        points += 5
    return points


def _points_for_trial(state: State, storylet: Storylet) -> int:
    """The best trial is one in which it matters which spell is cast."""
    if not storylet.natures:
        return 0
    fits = {
        spell.nature in storylet.natures
        for spell in state.castable
        if spell.limited or not storylet.presses
    }
    return 4 * len(fits) + 2 * (True in fits) + 2 * (storylet.presses or storylet.together)


def names_a_part(candidate: CastStorylet) -> bool:
    return any(each.part in GOAL_ROLES.values() for each in candidate.roles.values())


def _points_for_need(need: str) -> int:
    """The more seldom a need is met, the more a prompt that has it should be dealt when it is."""
    if need == "boast":
        return 4
    if need in (*STANDINGS, *AT_BRUNCH, "promise"):
        return 3
    if need.partition(":")[0] in (*CONDITION_ROLES, "lost"):
        return 2 + need.count(":")
    has_mark = ":" in need
    return 1 if has_mark or need in ("debt", "heirloom", "old_spell", "treasure") else 0


def remembers(candidate: CastStorylet) -> bool:
    """Whether a prompt brings back something of the player's: lore, or a spell."""
    return bool(candidate.roles.keys() - WORLD_ROLES.keys()) or "spell" in candidate.storylet.needs


def speaks_of_plot(storylet: Storylet) -> bool:
    return not storylet.uses.isdisjoint(("goal", "threat", "sign", *GOAL_ROLES))


def may_ask_a_name(state: State) -> bool:
    assert state.story is not None
    advance = FIRST_ACT_ADVANCE if state.story.act == 1 else 0
    return (state.story.namings + 1) * PROMPTS_PER_NAMING <= state.story.dealt + advance
