"""Have a capable model recast a prompt around the player's own people and facts."""

import re
from dataclasses import dataclass

from companion.base.errors import UserError
from companion.base.prose import sentences
from companion.muse.calls import Call
from companion.muse.models.chat import Request
from companion.muse.models.server import Server
from companion.muse.questions.scene import Scene, StorySoFar
from companion.muse.questions.story_requests import within_budget
from companion.muse.text import keywords, model_prompts

FIELDS = {"prompt": {"type": "string"}}
TRIES = 2
_FEWEST_WORDS, _MOST_WORDS = 6, 90
_INNER_CAPITAL = re.compile(r"(?<=[\w,;] )(?!I\b)[^\W\d_a-z]\w+")
_RULES = re.compile(r"(?i)[+−-]\s?\d|\d+d\d|[♠♥♦♣]|(?-i:\b(?:Coin|Wounds?|Corruption)\b)")


@dataclass(frozen=True)
class Recast:
    text: str
    names: tuple[str, ...]  # the story's own that it uses


def recast(model: Server, scene: Scene, story: StorySoFar, call: Call, again: int) -> Recast:
    """A reply is refused unless it is a short prompt that invents no name and states no rule."""
    for attempt in range(TRIES):
        asked = request(scene, story, again * TRIES + attempt)
        (text,) = model_prompts.read(model.complete(asked, call), list(FIELDS)) or ("",)
        # What stands between curly quotes in a line of the muse's is taken for the player's words.
        text = text.replace("“", "‘").replace("”", "’")
        told = asked.messages[-1][1]
        if _is_sound(text, scene.prompt, told):
            return Recast(text, _names_in(text, scene, told))
    raise UserError(f"{model.name} gave no prompt that fits, so the first one stands. Ask again.")


def request(scene: Scene, story: StorySoFar, number: int = 0) -> Request:
    messages = model_prompts.conversation("fit", **within_budget(Scene(scene.prompt), story))
    return Request("fit", messages, FIELDS, tokens=300, temperature=0.7, seed=number)


def _is_sound(text: str, first: str, told: str) -> bool:
    words = set(re.findall(r"\w+", told))
    return (
        _FEWEST_WORDS <= len(text.split()) <= _MOST_WORDS
        and keywords.split(text.lower()) != keywords.split(first.lower())
        and bool(re.search(r"(?i)\byour?\b|\?", text))
        and text.rstrip("’'\")").endswith((".", "?", "!"))
        and words.issuperset(_INNER_CAPITAL.findall(text))
        and set(_RULES.findall(text)) <= set(_RULES.findall(first))
    )


def _names_in(text: str, scene: Scene, told: str) -> tuple[str, ...]:
    """Its proper names, those that open a sentence too."""
    known = " ".join(each.name for each in scene.known)
    proper = {*_INNER_CAPITAL.findall(f"{told} {text}"), *re.findall(r"\w+", known)}
    runs = (
        run
        for sentence in sentences(text)
        for run in re.findall(r"[^\W\d_a-z]\w+(?: [^\W\d_a-z]\w+)*", sentence)
    )
    named = (
        " ".join(word for word in run.split() if word in proper and keywords.content_words(word))
        for run in runs
    )
    return tuple(dict.fromkeys(filter(None, named)))
