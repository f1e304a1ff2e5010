"""Give a capable model the story, for questions in its own words and for a rereading."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from companion.base.errors import UserError
from companion.muse.calls import Call
from companion.muse.models.chat import Request
from companion.muse.models.server import Server
from companion.muse.questions.question_form import COUNT, well_formed
from companion.muse.questions.scene import Scene, StorySoFar
from companion.muse.recall.recall_index import Passage
from companion.muse.text import model_prompts
from companion.muse.text.model_prompts import cut, size

# In tokens as `cut` overcounts them: about 2,000 words, which fit Ollama's least context.
BUDGET = 4000
TRIES = 2
_LISTED = re.compile(r"^\W*\d[.)]\s*|^\s*[-•*]\s+")
_SHORTEST_QUOTE = 8  # characters


@dataclass(frozen=True)
class StoryFinding:
    kind: Literal["contradiction", "thread"]
    question: str
    quotes: tuple[Passage, ...]  # the player's own words; of a contradiction, the earlier first


def ask(
    model: Server,
    scene: Scene,
    story: StorySoFar,
    call: Call,
    asked: Sequence[str],
    again: int,
    on_question: Callable[[str], None],
) -> None:
    """Tell `on_question` of up to three new questions, as soon as its line is whole."""
    given: list[str] = []

    def take(lines: Iterable[str]) -> None:
        for question in map(_question, lines):
            if well_formed(question) and question not in (*asked, *given) and len(given) < COUNT:
                given.append(question)
                on_question(question)

    def on_text(text: str) -> None:
        take(model_prompts.without_thoughts(text).split("\n")[:-1])

    for attempt in range(TRIES):
        reply = model.complete(interview(scene, story, asked, again + attempt), call, on_text)
        found = model_prompts.json_object(reply)  # some models answer in JSON unasked
        listed = found.get("questions") or [found.get("question")]
        take(line for line in listed if isinstance(line, str))
        take(() if found else model_prompts.without_thoughts(reply).split("\n"))
        if given:
            return
    raise UserError(f"{model.name} gave no question that makes sense. Ask again.")


def interview(
    scene: Scene, story: StorySoFar, asked: Sequence[str] = (), again: int = 0
) -> Request:
    every = model_prompts.table("questions")["angles"]
    angles = [every[(again * COUNT + step) % len(every)] for step in range(COUNT)]
    facts = within_budget(scene, story, asked[-6:])
    messages = model_prompts.conversation("interview", angles=angles, **facts)
    return Request("interview", messages, {}, tokens=400, temperature=0.8, seed=again)


def reread(
    model: Server, scene: Scene, story: StorySoFar, now: Passage, call: Call
) -> list[StoryFinding]:
    """A finding is kept only if the player really wrote what it quotes."""
    found = model_prompts.json_object(model.complete(rereading(scene, story), call))
    if not {"contradictions", "threads"} & found.keys():
        raise UserError(f"{model.name} gave no reading that makes sense. Ask again.")
    earlier, findings = (*story.recalled, *story.recent), []
    for item in _objects(found.get("contradictions")):
        old, new = _quoted(item.get("earlier"), earlier), _quoted(item.get("now"), [now])
        if old and new:
            findings.append(StoryFinding("contradiction", _asked_of(item), (old, new)))
    for item in _objects(found.get("threads")):
        if quote := _quoted(item.get("quote"), (*earlier, now)):
            findings.append(StoryFinding("thread", _asked_of(item), (quote,)))
    return findings


def rereading(scene: Scene, story: StorySoFar) -> Request:
    def listing(*keys: str) -> dict[str, Any]:
        texts = {key: {"type": "string"} for key in (*keys, "question")}
        item = {"properties": texts, "required": list(texts), "additionalProperties": False}
        return {"type": "array", "items": {"type": "object"} | item}

    fields = {"contradictions": listing("now", "earlier"), "threads": listing("quote")}
    messages = model_prompts.conversation("reread", **within_budget(scene, story))
    return Request("reread", messages, fields, tokens=900, temperature=0.2, seed=0)


def within_budget(scene: Scene, story: StorySoFar, asked: Sequence[str] = ()) -> dict[str, Any]:
    """Each part has its share, and the recent entries have all that is left."""
    left: float = BUDGET

    def fitted(lines: Iterable[str], line_room: int, share: float) -> list[str]:
        nonlocal left
        kept = []
        for line in filter(None, (cut(line, line_room) for line in lines)):
            if (share := share - size(line) - 2) < 0:
                break
            kept.append(line)
            left -= size(line) + 2
        return kept

    def dated(passages: Iterable[Passage]) -> Iterable[str]:
        return (f"({passage.night}) {passage.text}" for passage in passages)

    prompt, entry = cut(scene.prompt, 200), cut(scene.draft, 1000, keep_end=True)
    left -= size(prompt + entry)
    newest = {passage.entry for passage in story.recent[:3]}
    return {
        "prompt": prompt,
        "entry": entry,
        "asked": fitted(asked, 60, 250),
        "facts": fitted(story.facts, 80, 500),
        "lore": fitted(story.lore, 80, 600),
        "spells": fitted(story.spells, 70, 250),
        "recalled": fitted(dated(p for p in story.recalled if p.entry not in newest), 150, 500),
        "recent": fitted(dated(story.recent), 450, left)[::-1],
    }


def _question(line: str) -> str:
    """Without its number or its marks, but with a quotation that opens it."""
    text = _LISTED.sub("", line).strip(" *_")
    opens_with_quotation = text.startswith(('"', "“")) and not text.endswith(('"', "”"))
    opening_mark = text[0] if opens_with_quotation else ""
    return opening_mark + model_prompts.plain(text)


def _objects(listed: object) -> list[dict[str, Any]]:
    return (
        [each for each in listed if isinstance(each, dict)][:3] if isinstance(listed, list) else []
    )


def _asked_of(item: dict[str, Any]) -> str:
    question = _question(str(item.get("question") or ""))
    return question if well_formed(question) else ""


def _quoted(quote: object, passages: Iterable[Passage]) -> Passage | None:
    """The words as the player wrote them, whatever a model has done to their marks."""
    words = re.findall(r"\w+", quote) if isinstance(quote, str) else []
    if len("".join(words)) < _SHORTEST_QUOTE:
        return None
    pattern = re.compile(r"\W+".join(map(re.escape, words)) + "[.!?。]?", re.IGNORECASE)
    for passage in passages:
        if found := pattern.search(passage.text):
            return replace(passage, text=" ".join(found[0].split()))
    return None
