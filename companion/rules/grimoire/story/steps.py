"""The steps that a located game adds to the classic ones, or takes in their place."""

from companion.rules.grimoire.move import Steps
from companion.rules.grimoire.story import (
    answering,
    ending,
    fates,
    interludes,
    lore,
    natures,
    pacing,
    strangers,
    trials,
    values,
)
from companion.rules.grimoire.story.working import steps as working

_PARTS = (
    answering,
    ending,
    fates,
    interludes,
    lore,
    natures,
    pacing,
    strangers,
    trials,
    values,
    working,
)
STEPS: Steps = {do: step for part in _PARTS for do, step in part.STEPS.items()}
