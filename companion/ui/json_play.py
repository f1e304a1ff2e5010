"""The JSON front end: print one line, read one line, until the input ends."""

import json
import sys
from typing import Any

from companion.base.errors import Trouble
from companion.rules.protocol import Decision, Event, Refusal
from companion.sitting import saves
from companion.sitting.sitting import Sitting
from companion.ui import terminal
from companion.ui.json_table import table

LINE_LIMIT = 16_000_000  # bytes: room for the longest entry, with every character escaped

_REQUESTS = ("answer", "undo", "pass", "turn_page")
_FORM = 'Send one line such as {"answer": "research"} or {"undo": true}.'


def play(sitting: Sitting) -> None:
    events: list[Event] = []
    error = None
    while True:
        print(json.dumps(_report(sitting, events, error)), flush=True)
        try:
            events, error = _carry_out(sitting, _request()), None
        except EOFError:
            return
        except (Refusal, Trouble) as refusal:
            events, error = [], str(refusal)


def _request() -> dict[str, Any]:
    line = sys.stdin.buffer.readline(LINE_LIMIT)
    if not line:
        raise EOFError
    if len(line) == LINE_LIMIT and not line.endswith(b"\n"):
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(LINE_LIMIT)
        raise Refusal(f"That line is over {LINE_LIMIT // 10**6} MB, and was not read. Shorten it.")
    try:
        request = json.loads(terminal.decoded(line))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"That line is not JSON. {_FORM}") from error
    if not isinstance(request, dict):
        raise Refusal(f"That line is not a JSON object. {_FORM}")
    return request


def _carry_out(sitting: Sitting, request: dict[str, Any]) -> list[Event]:
    asked = [key for key in _REQUESTS if request.get(key) is not None and request[key] is not False]
    if len(asked) != 1 or (asked != ["answer"] and request[asked[0]] is not True):
        raise Refusal(f"A reply holds one of answer, undo, pass and turn_page. {_FORM}")
    answer = request.get("answer")
    if asked == ["answer"] and not isinstance(answer, str):
        raise Refusal(f"An answer is text, between quotes. {_FORM}")
    if request.get("head") not in (None, sitting.head):
        if isinstance(answer, str):
            sitting.keep_stray(answer, str(request["head"]))
        raise Refusal(
            f"That reply is stale: the game has moved on, and its head is now {sitting.head}. "
            "Answer the decision as it stands."
        )
    if isinstance(answer, str):
        return sitting.answer(answer)
    return {"undo": sitting.undo, "pass": sitting.pass_prompt, "turn_page": sitting.turn_page}[
        asked[0]
    ]()


def _report(sitting: Sitting, events: list[Event], error: str | None) -> dict[str, Any]:
    decision = sitting.decision
    return {
        "head": sitting.head,
        "error": error,
        "events": [saves.dump_event(event) for event in events],
        "table": table(sitting.view),
        "decision": decision and _decision(sitting, decision),
    }


def _decision(sitting: Sitting, decision: Decision) -> dict[str, Any]:
    shown: dict[str, Any] = {"id": decision.id, "kind": decision.kind, "prompt": decision.prompt}
    if decision.default is not None:
        shown["default"] = decision.default
    shown["options"] = [
        {"id": o.id, "label": o.label, "enabled": o.enabled, "note": o.note, "warning": o.warning}
        for o in decision.options
    ]
    shown |= {"title": decision.title, "note": decision.note, "passable": decision.passable}
    if decision.alone:
        shown["alone"] = decision.alone
    if decision.prose:
        shown["draft"] = sitting.draft()
    if page := sitting.page:
        count = sitting.words_wanted
        shown["page"] = {
            "book": page.title,
            "page": page.number,
            "text": page.text,
            "suggestions": [list(page.run(start, count)) for start in page.suggestions(count)],
        }
    return shown
