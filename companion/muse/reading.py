"""Have the small model on this machine read an entry, and then do short tasks on it.

Reading is most of the work, so every task comes last in the same conversation: the engine keeps
what it has read, and goes on from where the words first differ.
"""

import json
import re
import zlib

from companion.base.language import draft_language
from companion.muse import keywords, model_prompts
from companion.muse.calls import Call
from companion.muse.chat import Model, Request
from companion.muse.model_prompts import cut
from companion.muse.questions import well_formed
from companion.muse.scene import Scene

_LEAST = 8  # words: of fewer, the model can only make something up
_LONGEST_QUESTION = 28  # words


def request(scene: Scene, task: str = "", tokens: int = 1, grammar: str = "") -> Request:
    prompt, entry = cut(scene.prompt, 130), _entry(scene)
    messages = model_prompts.conversation("read", prompt=prompt, entry=entry, order=task)
    return Request("read", messages, {}, tokens, temperature=0, seed=0, grammar=grammar)


def can_read(scene: Scene) -> bool:
    """Given another language, it answers in broken English."""
    entry = _entry(scene)
    return len(entry.split()) >= _LEAST and draft_language(entry) == "en"


def name(model: Model, scene: Scene, kind: str, call: Call) -> str:
    """What the model takes for the person, place or thing that the prompt asked about."""
    task = f"Name the {kind} that answers the prompt."
    return _line(model.complete(request(scene, task, tokens=14), call))


def question(model: Model, scene: Scene, number: int, call: Call) -> str:
    """The model's ending to one of our openings; or nothing, if it is not about this entry.

    Left to begin as it likes, it asks what the entry has already said.
    """
    openings = model_prompts.table("questions")["openings"]
    first = zlib.crc32(scene.draft.encode(errors="replace"))  # so that each entry begins elsewhere
    opening = openings[(first + number) % len(openings)]
    grammar = f'root ::= {json.dumps(opening + " ")} [^?.!\\n]+ "?"'
    task = f'Ask a question that begins "{opening}".'
    asked = _line(model.complete(request(scene, task, 40, grammar), call))
    ending, read = asked.removeprefix(opening), f"{scene.prompt} {scene.draft}"
    invented = set(re.findall(r"\b[A-Z][a-z]+", ending)) - set(re.findall(r"\w+", read.title()))
    of_itself = re.search(r"\b(I|me|my)\b", ending)  # the muse is nobody in the story
    fits = keywords.shared(scene.draft, keywords.telling(ending)) and not (invented or of_itself)
    return asked if fits and well_formed(asked) and len(asked.split()) <= _LONGEST_QUESTION else ""


def _entry(scene: Scene) -> str:
    return cut(scene.draft, 420, keep_end=True)


def _line(reply: str) -> str:
    return model_prompts.plain(model_prompts.without_thoughts(reply).strip().partition("\n")[0])
