"""Choose the prompt for an occasion: of those that apply, the most specific."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from companion.rules.engine import cards
from companion.rules.engine.english import sentences
from companion.rules.engine.grammar import addressed
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.goal import with_goal_id
from companion.rules.grimoire.cast.slots import empty_slots
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.prompts.costs import at_limit, in_role
from companion.rules.grimoire.prompts.prompting import (
    OPTIONAL,
    answering_steps,
    facts_for,
    pass_if_veiled,
    stops_ahead,
)
from companion.rules.grimoire.state import Asking, State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import assumptions, world
from companion.rules.grimoire.story.goal_parts import PART_OF
from companion.rules.grimoire.story.roles import Casting
from companion.rules.grimoire.story_state import LAST_ACT, THREAT_RETURNS, Recall
from companion.rules.packs.consequence import Consequence
from companion.rules.packs.pack import Facts, Unrenderable
from companion.rules.packs.storylet import (
    AT_BRUNCH,
    CONDITION_ROLES,
    GOAL_ROLES,
    OTHER_NEEDS,
    SIDES,
    STANDINGS,
    WORLD_FACTS,
    WORLD_ROLES,
    WORLD_WORDS,
    Storylet,
)
from companion.rules.wizard import Person, role

# In these tables a location's own prompt comes before a shared one that is as new to the player.
ORDERED = ("opening", "omen", "progress", "ending", "arcs", "parting", "working", "trial")
# And in these it comes first even if it has been seen, since each builds on what went before.
CONTINUOUS = ("progress", "ending", "arcs", "parting")
OWN_POINTS = 4  # so that in other tables the shared prompts come as the location's own run out
PLOT = ("opening", "omen", "progress", "working", "ending")
# The occasions, besides an ending, on which the player is reminded of the goal in their own words.
_ABOUT_THE_GOAL = (*(("opening", when) for when in PART_OF), ("working", "call"))
_AGAIN = "The last wizard had {} to face. Now, in your day, it is all beginning again."
PROMPTS_PER_NAMING = 4  # at most one prompt in so many asks the player to name something
# Lore is wanted early, so the first act asks for names as if this many more prompts had been dealt.
FIRST_ACT_ADVANCE = 10
LONG_SILENCE = 3  # turns with no word of the goal or the threat
FRESH = 12  # prompts after which one of the world's facts is welcome again
IN_A_ROW = 2  # prompts that hold the player's own things, after which a plain one is a rest


@dataclass(frozen=True)
class Occasion:
    """`step` is as for a classic prompt: its table, heading, occasion, card, spell and suit."""

    step: Step
    arc: str = ""
    facts: Mapping[str, str | Person] = field(default_factory=dict)
    recalls: tuple[Recall, ...] = ()  # besides those of its roles
    avoiding: str = ""  # the id of a prompt that has just been passed


@dataclass(frozen=True)
class _CastStorylet:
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


def deal(move: Move, occasion: Occasion) -> bool:
    """Put a prompt on the table, if any applies. The caller plans the steps that answer it."""
    move.state = with_goal_id(move.state, move.pack)
    if (venue := move.pack.storybook.venue) and venue != move.story.setting.venue:
        move.set_story(setting=replace(move.story.setting, venue=venue))
    casting, state = Casting(move, is_plot=occasion.step.table in PLOT), move.state
    has = _needs_met(state, occasion.step, move.surely_present())
    candidates = [
        _CastStorylet(storylet, roles)
        for storylet in move.pack.storybook.storylets(occasion.step.table)
        if _applies(state, storylet, occasion, has)
        and (roles := casting.filled(storylet)) is not None
    ]
    asked = frozenset(state.asked)
    ranked = [(_rank(move, each, occasion.step.table, asked), each) for each in candidates]
    while ranked:
        best = max(rank for rank, _ in ranked)
        chosen = move.choose([each for rank, each in ranked if rank == best])
        if assumptions.still_hold(move, chosen.storylet.prompt.text):
            with suppress(Unrenderable):  # a location is edited while it is played
                _put_on_table(move, occasion, chosen)
                return True
        ranked = [pair for pair in ranked if pair[1] is not chosen]
    return False


def ask(move: Move, occasion: Occasion) -> bool:
    """Deal a prompt, and put it to the player."""
    if not deal(move, occasion):
        return False
    assert move.state.asking is not None
    move.then(*answering_steps(move.state.asking))
    pass_if_veiled(move)
    return True


def may_ask_a_name(state: State) -> bool:
    assert state.story is not None
    advance = FIRST_ACT_ADVANCE if state.story.act == 1 else 0
    return (state.story.namings + 1) * PROMPTS_PER_NAMING <= state.story.dealt + advance


def _needs_met(state: State, step: Step, present: list[str]) -> set[str]:
    """Which of `OTHER_NEEDS` are met."""
    assert state.story is not None
    at_hand = (state.spell(step.spell),) if step.spell else state.spells
    met = {role(suit) for suit in state.present if suit in present or suit == step.suit}
    facts = {
        "spell": state.goal,
        "word": any(spell.words for spell in at_hand),
        "ancestor": state.ancestor,
        "debt": state.story.debt,
        "wound": state.wounds,
        "working": state.story.working,
        "boast": state.story.boast,
        "individual": (person := state.slots.get(step.suit)) and not person.is_group,
        **{word: state.story.setting.facts.get(word) for word in WORLD_WORDS},
        **dict.fromkeys((*state.reputation.kinds, *state.story.brunch), True),
    }
    return met | {need for need, fact in facts.items() if fact}


def _applies(state: State, storylet: Storylet, occasion: Occasion, has: set[str]) -> bool:
    story, step = state.story, occasion.step
    assert story is not None
    if storylet.when not in ("", step.when) or storylet.prompt.id == occasion.avoiding:
        return False
    if storylet.arc != occasion.arc and (storylet.arc or step.table != "parting"):
        return False
    if storylet.together and len(state.castable) < 3:
        return False  # with two, there would be nothing to choose
    if storylet.presses and not any(spell.limited for spell in state.castable):
        return False
    if step.when == "aside" and not storylet.when:
        return False  # it is no milestone
    if storylet.side and not _has_room_for_side(state, storylet, step):
        return False
    if storylet.card not in ("", step.card) or storylet.goal not in ("", story.goal):
        return False
    if step.table == "arcs" and _is_fatal(state, storylet):
        return False  # an arc can wait
    if storylet.follows:
        earlier = (story.departure,) if step.table == "quest" else state.asked[:-2]
        if storylet.follows not in earlier or storylet.follows in story.passed:
            return False
    return (
        storylet.suit in ("", cards.suit(step.card) if step.card else step.suit)
        and (not storylet.acts or story.act in storylet.acts)
        and all(flag in story.flags for flag in storylet.requires)
        and not any(flag in story.flags for flag in storylet.unless)
        and f"goal:{story.goal}" not in storylet.unless
        and not any(fact in has for fact in storylet.unless if fact in (*STANDINGS, *AT_BRUNCH))
        and all(need in has for need in storylet.needs if need in OTHER_NEEDS)
    )


def _has_room_for_side(state: State, storylet: Storylet, step: Step) -> bool:
    """A stranger who is written as a friend is not dealt when only a foe's slot is empty."""
    if not storylet.prompt.stranger:
        return storylet.side == role(step.suit)
    empty = set(map(role, empty_slots(state)))
    return not empty or storylet.side in empty


def _rank(move: Move, candidate: _CastStorylet, table: str, asked: frozenset[str]) -> _Rank:
    storylet, state = candidate.storylet, move.state
    prompt = storylet.prompt
    continues = bool(storylet.follows or storylet.requires or (table == "parting" and storylet.arc))
    asks_a_name = storylet.gives or prompt.stranger
    unfamiliar = not move.pack.familiar(prompt)
    return _Rank(
        survivable=not _is_fatal(state, storylet),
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


def _is_fatal(state: State, storylet: Storylet) -> bool:
    """Whether it would end the game whatever the player chose, before the last act."""
    assert state.story is not None
    options = storylet.prompt.consequences if state.story.act < LAST_ACT else ()
    if storylet.natures and not any(each.nature in storylet.natures for each in state.castable):
        options = options[1:]  # a trial's first is for a spell that fits
    return bool(options) and all(at_limit(state, option) for option in options)


def _fills_a_slot(state: State, storylet: Storylet) -> bool:
    lately = state.story is not None and state.story.stranger_turn == state.turn
    return storylet.prompt.stranger and not lately and bool(empty_slots(state))


def _specificity(state: State, candidate: _CastStorylet) -> int:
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
    if _remembers(candidate):
        points += 2 if story.remembering < IN_A_ROW else -2
        if any(each.pinned for each in candidate.roles.values()):
            points += 1
    if state.turn - story.plot_turn > LONG_SILENCE and _speaks_of_plot(storylet):
        points += 4
    if _names_a_part(candidate):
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


def _names_a_part(candidate: _CastStorylet) -> bool:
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


def _remembers(candidate: _CastStorylet) -> bool:
    """Whether a prompt brings back something of the player's: lore, or a spell."""
    return bool(candidate.roles.keys() - WORLD_ROLES.keys()) or "spell" in candidate.storylet.needs


def _speaks_of_plot(storylet: Storylet) -> bool:
    return not storylet.uses.isdisjoint(("goal", "threat", "sign", *GOAL_ROLES))


def _put_on_table(move: Move, occasion: Occasion, chosen: _CastStorylet) -> None:
    """Fill in the chosen prompt, make it the one being asked, and note that in the story."""
    step, storylet, prompt = occasion.step, chosen.storylet, chosen.storylet.prompt
    for name in filter(chosen.roles.__contains__, WORLD_ROLES):
        move.state, chosen.roles[name] = world.met(move.state, name)
    friend, foe, facts = facts_for(move, step)
    facts = replace(facts, story=_story_facts(move.state, occasion, chosen.roles))
    text = move.pack.render(prompt.text, facts)
    if (step.table, step.when) == ("opening", "home"):
        if THREAT_RETURNS in move.story.flags:
            text = sentences(_AGAIN.format(addressed(move.story.setting.threat)), text)
        if not storylet.own:
            text = sentences(move.pack.storybook.introduction, text)
    consequences = tuple(_as_things_stand(move, each, step, facts) for each in prompt.consequences)
    recalls = (*_recalls(move.state, chosen, facts), *occasion.recalls)
    if step.table == "ending" or (step.table, step.when) in _ABOUT_THE_GOAL:
        recalls = (Recall("goal", ""), *recalls)
    if "boast" in storylet.needs and move.story.boast:
        recalls = (move.story.boast, *recalls)
        move.set_story(boast=None)
    asking = Asking(
        prompt.id,
        step.table,
        step.heading,
        text,
        step.card,
        step.spell,
        consequences,
        friend,
        foe,
        optional=step.table in (*OPTIONAL, "looking-back"),
        stranger=prompt.stranger,
        duel=prompt.duel,
        themes=prompt.themes,
        roles={name: each.id for name, each in chosen.roles.items()},
        gives=storylet.gives or ("thing" if step.table == "discover" else ""),
        ask=move.pack.render(storylet.ask, facts),
        suit=step.suit,
        recalls=recalls,
        arrives=storylet.when in ("last", "empty"),
        people={
            side: who.id for side, who in zip(SIDES, (facts.friend, facts.foe), strict=True) if who
        },
        named=_named(move.state, chosen, occasion, facts),
        occasion=replace(step, heading=""),
        natures=storylet.natures,
        presses=storylet.presses,
        together=storylet.together,
    )
    if owed := in_role(move.state, asking, storylet.owed_to):
        asking = replace(asking, owed_to=owed.id)
    for each in chosen.roles.values():
        move.state = entities.changed(move.state, each, seen=move.state.turn)
    story, asked = move.story, move.state.asked
    move.set(asking=asking, asked=asked if prompt.id in asked else (*asked, prompt.id))
    plot = step.table in PLOT or _speaks_of_plot(storylet)
    named = (each for name, each in chosen.roles.items() if name not in WORLD_ROLES)
    own = bool(occasion.recalls) or any(each.origin != "cast" for each in named)
    own = own or step.table == "trial" or ("spell" in storylet.uses and bool(facts.spell))
    move.set_story(
        dealt=story.dealt + 1,
        heard={
            **story.heard,
            **{fact: story.dealt for fact in WORLD_FACTS if fact in storylet.uses},
        },
        remembering=story.remembering + 1 if _remembers(chosen) else 0,
        stranger_turn=move.state.turn if prompt.stranger else story.stranger_turn,
        plot_turn=move.state.turn if plot else story.plot_turn,
        part_turn=move.state.turn if _names_a_part(chosen) else story.part_turn,
    )
    move.tell(
        "dealt", prompt=prompt.id, table=step.table, plot=plot, own=own, part=_names_a_part(chosen)
    )


def _named(
    state: State, chosen: _CastStorylet, occasion: Occasion, facts: Facts
) -> tuple[str, ...]:
    """The ids of everyone and everything that a prompt speaks of."""
    ids = [each.id for each in chosen.roles.values()]
    people = {"friend": facts.friend, "foe": facts.foe, **occasion.facts}
    for fact, person in people.items():
        is_subject = fact in SIDES and bool(occasion.arc) and fact == role(occasion.step.suit)
        if isinstance(person, Person) and (fact in chosen.storylet.uses or is_subject):
            ids.append(person.id)
    ids += [each.id for each in assumptions.named_in(state, chosen.storylet.prompt.text)]
    return tuple(dict.fromkeys(ids))


def _story_facts(
    state: State, occasion: Occasion, roles: Mapping[str, Entity]
) -> dict[str, str | Person]:
    assert state.story is not None
    setting, person = state.story.setting, state.slots.get(occasion.step.suit)
    return {
        **{name: each.as_person for name, each in roles.items()},
        **{word: addressed(setting.facts.get(word, "")) for word in WORLD_WORDS},
        "threat": Person(addressed(setting.threat), setting.pronouns.get("threat", "it")),
        "location": setting.name,
        "tower": state.venue.tower,
        "began": (person.fragment or "Neither of you remembers.") if person else "",
        **occasion.facts,
    }


def _recalls(state: State, chosen: _CastStorylet, facts: Facts) -> Sequence[Recall]:
    found = [Recall("lore", each.id) for each in chosen.roles.values()]
    if "spell" in chosen.storylet.uses:
        named = (spell for spell in state.finished if spell.name and spell.name == facts.spell)
        found += [Recall("spell", str(spell.number)) for spell in named]
    return found


def _as_things_stand(move: Move, consequence: Consequence, step: Step, facts: Facts) -> Consequence:
    """A consequence with its words filled in. A Quest always keeps its last stop."""
    ahead = len(stops_ahead(move.state)) if step.table == "quest" else 0
    needed = 2 if consequence.quest == "shorter" else 1
    quest = consequence.quest if ahead >= needed else ""
    present = facts.friend if consequence.lose == "friend" else facts.foe
    return replace(
        consequence,
        label=move.pack.render(consequence.label, facts),
        then=move.pack.render(consequence.then, facts),
        closes=move.pack.render(consequence.closes, facts),
        quest=quest,
        lose=consequence.lose if present else "",
    )
