"""Have a model write one question on a detail, from little text; and tell a well-formed one."""

import re
import zlib
from collections.abc import Sequence

from companion.base.errors import UserError
from companion.base.prose import sentences
from companion.muse import keywords, model_prompts, question_bank
from companion.muse.calls import Call
from companion.muse.chat import Model, Request
from companion.muse.model_prompts import cut
from companion.muse.scene import Scene as Scene

COUNT = 3
TRIES = 2
_NAMEABLE = re.compile(r"[\w'’ -]+")  # means itself in a pattern
_ANY_TOPIC = "[A-Z][A-Za-z' -]{2,40}"
_WAYS_IN = ("what do you first", "when did you first", "what were you", "what do you remember")
_PRAISE = re.compile(
    r"\b(great|wonderful|beautiful|lovely|vivid|excellent) (entry|writing|prose|story)\b", re.I
)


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
    body = re.sub(r'\b(Mrs?|Ms|Dr|St)\.|[“„«"][^“”»"]*[“”»"]', "", question[:-1])
    return (
        bool(re.search(r"[?？؟\u037e][”»」]?$|[α-ωά-ώ];$", question))
        and len(question.encode(errors="replace")) >= 8
        and len(question) <= 300
        and not re.search(r"[.!?]\s|。", body)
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
    """The best of our own questions that is not among those `asked`."""
    pool = question_bank.candidates(scene)
    return max(pool, key=lambda each: (each.text not in asked, each.score)).text


def _subjects(scene: Scene) -> list[str]:
    """A small model asks better when the detail is chosen for it."""
    prompt, draft = cut(scene.prompt, 130), cut(scene.draft, 420, keep_end=True)
    cast = (*scene.friends, *scene.foes)
    named = [name for name in cast if keywords.shared(draft, keywords.split(name)[:1])]
    return [*keywords.details(draft, prompt), *named]
