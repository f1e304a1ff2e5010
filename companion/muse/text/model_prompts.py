"""Build what is said to a model, from prompts/muse/, and read its reply."""

import json
import math
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from companion.base.paths import bundled
from companion.base.prose import printable, public

_CHAT_MARKS = re.compile(r"<\|[^<>]{0,40}\|>|</?s>|\[/?INST\]|<\w+_of_turn>")
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((bundled("prompts") / "muse" / f"{name}.toml").read_text("utf-8"))


@cache
def _templates() -> SandboxedEnvironment:
    return SandboxedEnvironment(
        loader=FileSystemLoader(bundled("prompts") / "muse"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **facts: Any) -> str:
    return _templates().get_template(f"{template}.jinja").render(facts).strip()


def conversation(task: str, **facts: Any) -> tuple[tuple[str, str], ...]:
    """The task's instructions, its worked examples, and the real case in the examples' form."""
    about = table("examples")[task]
    turns = [("system", about["instructions"].strip())]
    for example in about.get("example", ()):
        turns.append(("user", render(task, **(dict.fromkeys(facts) | example))))
        reply = example["reply"]
        turns.append(("assistant", reply if isinstance(reply, str) else json.dumps(reply)))
    return (*turns, ("user", render(task, **facts)))


def cut(text: str, room: int, *, keep_end: bool = False) -> str:
    """A player's text as it may go into a request: public, on one line, and within `room` tokens.

    Tokens are overcounted, since each model has its own: three letters, or one byte of the rest.
    """
    line = " ".join(_CHAT_MARKS.sub(" ", printable(public(text))).split())
    used = 0.0
    for kept, character in enumerate(reversed(line) if keep_end else line):
        used += _tokens(character)
        if used > room:
            part = line[:kept]
            if keep_end:
                # The cut moves in strides, so a model that has read a draft need not start again.
                stride = 256 if kept > 600 else 1
                part = line[math.ceil((len(line) - kept) / stride) * stride :]
                return "…" + (part.partition(" ")[2] if " " in part[:30] else part)
            return (part.rpartition(" ")[0] if " " in part[-30:] else part) + "…"
    return line


def size(text: str) -> float:
    """In tokens, as `cut` counts them."""
    return sum(map(_tokens, text))


def _tokens(character: str) -> float:
    cheap = character.isascii() and (character.isalpha() or character == " ")
    return 1 / 3 if cheap else len(character.encode(errors="replace"))


def plain(text: str) -> str:
    """A model's words as one line that neither a terminal nor a Markdown reader obeys."""
    line = " ".join(printable(_CHAT_MARKS.sub(" ", text)).split())
    line = re.sub(r"[*_`<>\[\]{}\\\ufffd\u202a-\u202e\u2066-\u2069]", "", line)
    return re.sub("%+", "%", line).strip(' "“”#')


def without_thoughts(reply: str) -> str:
    """A model's template may open the thoughts itself, so that a reply holds only their end."""
    return _THOUGHTS.sub("", reply).rpartition("</think>")[2]


def json_object(reply: str) -> dict[str, Any]:
    """The one in a reply, whatever stands around it; empty if there is none."""
    reply = without_thoughts(reply)
    try:
        return dict(json.loads(reply[reply.find("{") : reply.rfind("}") + 1], strict=False))
    except (ValueError, RecursionError):
        return {}


def read(reply: str, keys: Sequence[str]) -> list[str] | None:
    """The named texts of the JSON object in a reply. A server that ignores the schema may put it
    in a fence, or give a lone text bare."""
    reply = without_thoughts(reply)
    if not (found := json_object(reply)):
        return [plain(reply)] if len(keys) == 1 and "{" not in reply else None
    texts: list[Any] = [found.get(key) for key in keys]
    return [plain(text) for text in texts] if all(isinstance(t, str) for t in texts) else None
