"""Tell which of a location's goals the wizard's is, so that its own prompts can be dealt."""

from dataclasses import replace

from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Pack


def with_goal_id(state: State, pack: Pack) -> State:
    """The state with its goal's id. That is looked up only for a new goal, or an old save's."""
    if state.story is None or state.story.goal is not None:
        return state
    ids = (goal.id for goal in pack.storybook.goals if goal.text == state.wizard.goal)
    return state.changed(story=replace(state.story, goal=next(ids, "")))
