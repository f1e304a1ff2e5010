"""Make the muse's question on what was just written, or a way into a blank page."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from companion.base.errors import UserError
from companion.base.prose import sentences
from companion.muse import keywords, model_prompts
from companion.muse.calls import Call
from companion.muse.chat import Model, Request
from companion.muse.model_prompts import cut

TRIES = 2
_NAMEABLE = re.compile(r"[\w'’ -]+")  # means itself in a pattern
_ANY_TOPIC = "[A-Z][A-Za-z' -]{2,40}"
_WAYS_IN = ("what do you first", "when did you first", "what were you", "what do you remember")
_PRAISE = re.compile(
    r"\b(great|wonderful|beautiful|lovely|vivid|excellent) (entry|writing|prose|story)\b", re.I
)


@dataclass(frozen=True)
class Scene:
    """What the muse may know of the game."""

    prompt: str = ""
    draft: str = ""
    goal: str = ""
    friends: tuple[str, ...] = ()
    foes: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()  # recalled passages, best first


def ask(model: Model, scene: Scene, call: Call, asked: Sequence[str] = ()) -> str:
    """A question that is not among those already `asked` of this scene."""
    for attempt in range(TRIES):
        reply = model.complete(request(scene, len(asked) + attempt), call)
        question = (model_prompts.read(reply, ["question"]) or [""])[0]
        if well_formed(question) and question not in asked:
            return question
    raise UserError(f"{model.name} gave no question that makes sense. Ask again.")


def well_formed(question: str) -> bool:
    """One question, and nothing before or after it."""
    body = re.sub(r"\b(Mrs?|Ms|Dr|St)\.", "", question[:-1])
    return (
        question.endswith(("?", "？"))
        and 8 <= len(question) <= 240
        and not re.search(r"[.!?]\s", body)
        and not _PRAISE.search(question)
    )


def request(scene: Scene, again: int = 0) -> Request:
    """What changes least comes first, so that a model can read it while the player writes."""
    prompt, draft = cut(scene.prompt, 130), cut(scene.draft, 420, keep_end=True)
    if not draft:  # shown the prompt's own question, a small model only says it again
        prompt = " ".join(line for line in sentences(prompt) if line[-1] != "?") or prompt
    subjects = _subjects(scene) if draft else keywords.details(prompt)
    lot = zlib.crc32(f"{prompt}\n{draft}".encode()) + again
    detail = cut(subjects[again % len(subjects)], 30) if subjects else ""
    messages = model_prompts.conversation(
        "ask",
        goal=cut(scene.goal, 50),
        friends=[cut(name, 15) for name in scene.friends[:2]],
        foes=[cut(name, 15) for name in scene.foes[:2]],
        earlier=[cut(passage, 60) for passage in scene.earlier[:2]],
        prompt=prompt,
        entry=draft,
        detail=detail,
    )
    # Made to name the detail first, a small model stays on it; left free, it wanders.
    topic = detail[:1].upper() + detail[1:] if _NAMEABLE.fullmatch(detail) else _ANY_TOPIC
    # It also begins every question with "what", if it may.
    opening = "who|why|where|when|how did" + "|what|which" * (again % 2)
    if not draft:
        opening = _WAYS_IN[lot % len(_WAYS_IN)]
    form = rf'^{topic}: ({opening}) [^"?.!\\\n]{{8,120}}\?$'
    fields = {"question": {"type": "string", "pattern": form}}
    return Request("ask", messages, fields, tokens=64, temperature=0.4, seed=lot % 2**31)


def written(scene: Scene, asked: Sequence[str] = ()) -> str:
    """A question from our own list, for when no model is in use."""
    lines = model_prompts.table("questions")
    draft = cut(scene.draft, 420, keep_end=True)
    lot = zlib.crc32(f"{cut(scene.prompt, 130)}\n{draft}".encode()) + len(asked)
    cast = [cut(name, 30) for name in (*scene.friends, *scene.foes)]
    named = [name for name in cast if keywords.shared(draft, keywords.split(name)[:1])]
    details = keywords.details(draft, scene.prompt)
    if not draft:
        kind, about = "blank", ""
    elif named and (not details or lot % 3 == 0):
        kind, about = "person", named[lot % len(named)]
    elif details and len(asked) < 2 * len(details):
        kind, about = "detail", details[len(asked) % len(details)]
    else:
        kind, about = "any", ""
    return model_prompts.fill(lines[kind][lot % len(lines[kind])], it=about)


def _subjects(scene: Scene) -> list[str]:
    """A small model asks better when the detail is chosen for it."""
    prompt, draft = cut(scene.prompt, 130), cut(scene.draft, 420, keep_end=True)
    cast = (*scene.friends, *scene.foes)
    named = [name for name in cast if keywords.shared(draft, keywords.split(name)[:1])]
    return [*keywords.details(draft, prompt), *named]
