"""Carry out the JSON protocol's replies that are no answer: `lore`, `scene` and `oracle`."""

from dataclasses import asdict
from typing import Any

from companion.app.session import Session
from companion.app.story import noticing
from companion.rules.engine.protocol import Event, Refusal
from companion.rules.grimoire.story.lore_edits import LoreChange

_EXAMPLES = {
    "lore": '{"lore": {"edit": "add", "name": "Old Pell", "to": "person"}}',
    "scene": '{"scene": {"with": "Old Pell", "text": "We talked."}}',
    "oracle": '{"oracle": "likely"}',
}
REQUESTS = tuple(_EXAMPLES)
_LORE_KEYS = {"edit", "name", "to", "whom", "pronouns", "condition", "entry", "quote"}


def offers(session: Session) -> list[dict[str, str]]:
    """What the game has noticed, as lore edits that can be sent back as they are."""
    edits = (asdict(each.change) | {"quote": each.quote} for each in noticing.offers(session))
    return [{key: text for key, text in edit.items() if text} for edit in edits]


def carry_out(session: Session, request: str, given: Any, head: str | None) -> list[Event]:
    """Carry out one of `REQUESTS`, whose JSON value is `given`, and return its events."""
    all_text = isinstance(given, dict) and all(isinstance(value, str) for value in given.values())
    if request == "oracle" and isinstance(given, str):
        answer = asdict(session.oracle(given))
        return [Event("oracle", answer.pop("text"), answer)]
    if request == "lore" and all_text and {"edit", "name"} <= set(given) <= _LORE_KEYS:
        change = LoreChange(**{key: text for key, text in given.items() if key != "quote"})
        return session.change_lore(change, head=head)
    if request == "scene" and all_text and "with" in given:
        scene = session.scene_with(given["with"])
        if "text" in given:
            session.write_scene(scene, given["text"])
        return [Event("scene", scene.prompt, {"name": scene.who, "written": "text" in given})]
    raise Refusal(f"That is not a reply of its kind. Send one such as {_EXAMPLES[request]}.")
