"""The wizard's goal in a located game: which of the location's it is, and what serves it."""

from collections.abc import Iterator
from dataclasses import replace

from companion.base.prose import public
from companion.base.prose.small_words import SMALL
from companion.base.prose.words import words
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Pack
from companion.rules.packs.storylet import GOAL_ROLES

_TELLING = 5  # letters; a shorter word of the goal, such as `find`, could be in any spell


def with_goal_id(state: State, pack: Pack) -> State:
    """The state with its goal's id. That is looked up only for a new goal, or an old save's."""
    if state.story is None or state.story.goal is not None:
        return state
    ids = (goal.id for goal in pack.storybook.goals if goal.text == state.wizard.goal)
    return state.changed(story=replace(state.story, goal=next(ids, "")))


def part(state: State, name: str) -> Entity | None:
    """The lore that the opening named as this part, such as `need` or `treasure`."""
    return next((each for each in state.lore if each.part == name), None)


def is_served_by(state: State, description: str) -> bool:
    """Whether what a spell does is plainly about the goal: it names a part, or uses its words."""
    said = set(_telling_words(public(description), 3))
    parts = filter(None, (part(state, name) for name in GOAL_ROLES.values()))
    if any((named := set(_telling_words(each.name, 3))) and named <= said for each in parts):
        return True
    return len(said.intersection(_telling_words(state.wizard.goal, _TELLING))) > 1


def _telling_words(text: str, shortest: int) -> Iterator[str]:
    folded = (word.casefold() for word in words(text))
    return (word for word in folded if len(word) >= shortest and word not in SMALL)
