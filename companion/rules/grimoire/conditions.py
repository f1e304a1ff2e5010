"""[House] What can become of a person, a thing, a place or a promise, and how that is said."""

from collections.abc import Mapping
from typing import Literal, cast

from companion.rules.engine.english import listed
from companion.rules.engine.protocol import Refusal

# Empty is the usual condition of every kind.
Condition = Literal[
    "", "away", "held", "dead", "given", "lost", "destroyed", "barred", "gone", "kept", "broken"
]

# Each kind's conditions, the usual one first.
CONDITIONS: Mapping[str, tuple[str, ...]] = {
    "person": ("here", "away", "held", "dead"),
    "thing": ("had", "given", "lost", "destroyed"),
    "place": ("open", "barred", "gone"),
    "promise": ("open", "kept", "broken"),
    "spell": ("had", "lost"),
}
UNUSUAL = tuple(dict.fromkeys(word for words in CONDITIONS.values() for word in words[1:]))
_WHEN_LOST: Mapping[str, Condition] = {"person": "away", "place": "gone", "promise": "broken"}

# Each condition as a button has it.
_LABELS = {
    "here": "Here",
    "away": "Gone away",
    "held": "Held captive",
    "dead": "Dead",
    "had": "Still mine",
    "given": "Given away",
    "lost": "Lost",
    "destroyed": "Destroyed",
    "open": "Open",
    "barred": "Barred to me",
    "gone": "Gone",
    "kept": "Kept",
    "broken": "Broken",
}
_LABELS_OF_ANY_KIND = {
    "here": "As before",
    "away": "Someone, gone away",
    "dead": "Someone, dead",
    "given": "A thing, given away",
    "lost": "A thing, lost",
    "gone": "A place, gone",
}


def words_for(kind: str) -> tuple[str, ...]:
    """A kind's conditions. Lore of no known kind may turn out to be of any."""
    return CONDITIONS.get(kind) or ("here", "had", "open", *UNUSUAL)


def labels(kind: str) -> dict[str, str]:
    """What a player may choose from. For lore of no known kind it is only the likeliest."""
    if kind not in CONDITIONS:
        return dict(_LABELS_OF_ANY_KIND)
    return {each: _LABELS[each] for each in CONDITIONS[kind]}


def word(kind: str, condition: str) -> str:
    """A condition by name, also if it is the usual one."""
    return condition or words_for(kind)[0]


def kind_having(condition: str) -> str:
    return next(kind for kind, words in CONDITIONS.items() if condition in words)


def when_lost(kind: str) -> Condition:
    """The condition of something of this kind that a prompt `takes`."""
    return _WHEN_LOST.get(kind, "lost")


def stored(typed: str) -> Condition:
    return cast(Condition, typed if typed in UNUSUAL else "")


def read(kind: str, typed: str) -> Condition:
    """The condition that a player typed. Raises `Refusal` if it does not fit the kind."""
    wanted, words = typed.strip().lower(), words_for(kind)
    if wanted not in words:
        what = "Lore" if kind == "other" else f"A {kind}"
        raise Refusal(f"{what} cannot be “{typed[:40]}”. Choose {listed(words, 'or')}.")
    return stored(wanted)
