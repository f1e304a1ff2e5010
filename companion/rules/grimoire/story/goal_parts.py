"""[House] The goal's three parts: whom it is for, what it needs, and what stands in the way."""

from collections.abc import Iterator

from companion.base.prose import public
from companion.base.prose.small_words import SMALL
from companion.base.prose.words import words
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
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
_TELLING = 5  # letters; a shorter word of the goal, such as `find`, could be in any spell


def part(state: State, name: str) -> Entity | None:
    return next((each for each in state.lore if each.part == name), None)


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


def is_served_by(state: State, description: str) -> bool:
    """Whether what a spell does is plainly about the goal: it names a part, or uses its words."""
    said = set(_telling_words(public(description), 3))
    parts = filter(None, (part(state, name) for name in PART_OF.values()))
    if any((named := set(_telling_words(each.name, 3))) and named <= said for each in parts):
        return True
    return len(said.intersection(_telling_words(state.wizard.goal, _TELLING))) > 1


def _telling_words(text: str, shortest: int) -> Iterator[str]:
    folded = (word.casefold() for word in words(text))
    return (word for word in folded if len(word) >= shortest and word not in SMALL)
