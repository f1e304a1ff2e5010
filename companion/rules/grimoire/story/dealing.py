"""Find the prompts that apply to an occasion, and put the best of them on the table."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from companion.rules.engine import cards
from companion.rules.engine.english import sentences
from companion.rules.engine.grammar import addressed
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.goal import with_goal_id
from companion.rules.grimoire.cast.slots import empty_slots
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.prompts.costs import in_role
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
from companion.rules.grimoire.story.ranking import (
    CastStorylet,
    is_fatal,
    names_a_part,
    rank_of,
    remembers,
    speaks_of_plot,
)
from companion.rules.grimoire.story.roles import Casting
from companion.rules.grimoire.story_state import THREAT_RETURNS, Recall
from companion.rules.packs.consequence import Consequence
from companion.rules.packs.pack import Facts, Unrenderable
from companion.rules.packs.storylet import (
    AT_BRUNCH,
    OTHER_NEEDS,
    SIDES,
    STANDINGS,
    WORLD_FACTS,
    WORLD_ROLES,
    WORLD_WORDS,
    Storylet,
)
from companion.rules.wizard import Person, role

PLOT = ("opening", "omen", "progress", "working", "ending")
# The occasions, besides an ending, on which the player is reminded of the goal in their own words.
_ABOUT_THE_GOAL = (*(("opening", when) for when in PART_OF), ("working", "call"))
_AGAIN = "The last wizard had {} to face. Now, in your day, it is all beginning again."


@dataclass(frozen=True)
class Occasion:
    """`step` is as for a classic prompt: its table, heading, occasion, card, spell and suit."""

    step: Step
    arc: str = ""
    facts: Mapping[str, str | Person] = field(default_factory=dict)
    recalls: tuple[Recall, ...] = ()  # besides those of its roles
    avoiding: str = ""  # the id of a prompt that has just been passed


def deal(move: Move, occasion: Occasion) -> bool:
    """Put a prompt on the table, if any applies. The caller plans the steps that answer it."""
    move.state = with_goal_id(move.state, move.pack)
    if (venue := move.pack.storybook.venue) and venue != move.story.setting.venue:
        move.set_story(setting=replace(move.story.setting, venue=venue))
    casting, state = Casting(move, is_plot=occasion.step.table in PLOT), move.state
    has = _needs_met(state, occasion.step, move.surely_present())
    candidates = [
        CastStorylet(storylet, roles)
        for storylet in move.pack.storybook.storylets(occasion.step.table)
        if _applies(state, storylet, occasion, has)
        and (roles := casting.filled(storylet)) is not None
    ]
    asked = frozenset(state.asked)
    ranked = [(rank_of(move, each, occasion.step.table, asked), each) for each in candidates]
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
    if step.table == "arcs" and is_fatal(state, storylet):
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


def _put_on_table(move: Move, occasion: Occasion, chosen: CastStorylet) -> None:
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
    plot = step.table in PLOT or speaks_of_plot(storylet)
    named = (each for name, each in chosen.roles.items() if name not in WORLD_ROLES)
    own = bool(occasion.recalls) or any(each.origin != "cast" for each in named)
    own = own or step.table == "trial" or ("spell" in storylet.uses and bool(facts.spell))
    move.set_story(
        dealt=story.dealt + 1,
        heard={
            **story.heard,
            **{fact: story.dealt for fact in WORLD_FACTS if fact in storylet.uses},
        },
        remembering=story.remembering + 1 if remembers(chosen) else 0,
        stranger_turn=move.state.turn if prompt.stranger else story.stranger_turn,
        plot_turn=move.state.turn if plot else story.plot_turn,
        part_turn=move.state.turn if names_a_part(chosen) else story.part_turn,
    )
    move.tell(
        "dealt", prompt=prompt.id, table=step.table, plot=plot, own=own, part=names_a_part(chosen)
    )


def _named(state: State, chosen: CastStorylet, occasion: Occasion, facts: Facts) -> tuple[str, ...]:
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


def _recalls(state: State, chosen: CastStorylet, facts: Facts) -> Sequence[Recall]:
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
