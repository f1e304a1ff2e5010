"""Tell which of a location's goals the wizard's is, so that its own prompts can be dealt."""

from dataclasses import replace

from companion.rules.grimoire.state import State
from companion.rules.packs.pack import Pack


def with_goal_id(state: State, pack: Pack) -> State:
    """A goal is looked up once: when it is new, or is from a save that has no id for it."""
    if state.story is None or state.story.goal is not None:
        return state
    ids = (goal.id for goal in pack.storybook.goals if goal.text == state.wizard.goal)
    return state.changed(story=replace(state.story, goal=next(ids, "")))
