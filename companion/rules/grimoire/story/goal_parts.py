"""[House] The goal's three parts: whom it is for, what it needs, and what stands in the way."""

from companion.rules.grimoire.cast.goal import part
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.step import Step

# Each opening question's occasion, with its heading.
OPENING = {
    "home": "Where you live",
    "why": "Whom it is for",
    "need": "What it needs",
    "obstacle": "What stands in the way",
    "treasure": "What you could lose",
}
PART_OF = {"why": "for", "need": "need", "obstacle": "obstacle"}  # by occasion


def opening(move: Move, step: Step) -> None:
    move.set_story(goal_asked=True)
    move.then(*map(_question, OPENING))


def ask_if_never_asked(move: Move) -> None:
    """A game that an earlier release began has no parts yet."""
    if not move.story.goal_asked:
        move.set_story(goal_asked=True)
        move.then(
            *(_question(when) for when, name in PART_OF.items() if not part(move.state, name))
        )


def _question(when: str) -> Step:
    return Step("prompt", table="opening", when=when, heading=OPENING[when])


def suggested(move: Move, name: str) -> str:
    """The name with which one of a location's own goals comes, for this part."""
    goals = (goal for goal in move.pack.storybook.goals if goal.id == move.story.goal)
    return next((goal.parts.get(name, "") for goal in goals), "")
