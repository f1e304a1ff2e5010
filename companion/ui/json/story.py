"""Carry out the JSON protocol's replies that are no answer: `lore`, `scene` and `oracle`."""

from dataclasses import asdict
from typing import Any

from companion.app.session import Session
from companion.rules.engine.protocol import Event, Refusal
from companion.rules.grimoire.story.lore_edits import LoreChange

_EXAMPLES = {
    "lore": '{"lore": {"edit": "add", "name": "Old Pell", "to": "person"}}',
    "scene": '{"scene": {"with": "Old Pell", "text": "We talked."}}',
    "oracle": '{"oracle": "likely"}',
}
REQUESTS = tuple(_EXAMPLES)


def carry_out(session: Session, request: str, given: Any, head: str | None) -> list[Event]:
    """Carry out one of `REQUESTS`, whose JSON value is `given`, and return its events."""
    all_text = isinstance(given, dict) and all(isinstance(value, str) for value in given.values())
    if request == "oracle" and isinstance(given, str):
        answer = asdict(session.oracle(given))
        return [Event("oracle", answer.pop("text"), answer)]
    if request == "lore" and all_text and {"edit", "name"} <= set(given) <= {"edit", "name", "to"}:
        return session.change_lore(LoreChange(**given), head=head)
    if request == "scene" and all_text and "with" in given:
        scene = session.scene_with(given["with"])
        if "text" in given:
            session.write_scene(scene, given["text"])
        return [Event("scene", scene.prompt, {"name": scene.who, "written": "text" in given})]
    raise Refusal(f"That is not a reply of its kind. Send one such as {_EXAMPLES[request]}.")
