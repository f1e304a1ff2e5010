"""The JSON front end: print one line, read one line, until the input ends."""

import json
import sys
from typing import Any

from companion.app.reading.snapshot import Snapshot
from companion.app.saves.states import dump_event
from companion.app.session import Session
from companion.base.errors import CompanionError
from companion.base.limits import STORED_LIMIT
from companion.rules.engine.protocol import Decision, Event, Refusal
from companion.rules.grimoire.view import View
from companion.ui import terminal
from companion.ui.json import story
from companion.ui.json.table import table
from companion.ui.picture_path import send_typed
from companion.ui.remedies import worded

LINE_LIMIT = STORED_LIMIT
# The rest of an overlong line is skipped in chunks. After so many bytes it is taken to be endless.
_MOST_SKIPPED = 4 * LINE_LIMIT
_CHUNK = 100_000

_REQUESTS = ("answer", "undo", "pass", "turn_page", *story.REQUESTS)
_FLAGS = ("undo", "pass", "turn_page")
_EXAMPLE = 'Send one line such as {"answer": "research"} or {"undo": true}.'


def play(session: Session) -> None:
    events: list[Event] = []
    error = None
    while True:
        report = _report(session.snapshot(), events, error) | {"offers": story.offers(session)}
        print(json.dumps(report), flush=True)
        try:
            events, error = _carry_out(session, _read_request()), None
        except EOFError:
            return
        except CompanionError as refusal:
            events, error = [], worded(refusal)


def _read_request() -> dict[str, Any]:
    """Read one line of input as a JSON object. Raises `EOFError` when the input ends."""
    line = sys.stdin.buffer.readline(LINE_LIMIT)
    if not line:
        raise EOFError
    if len(line) == LINE_LIMIT and not line.endswith(b"\n"):
        rest = (sys.stdin.buffer.readline(_CHUNK) for _ in range(_MOST_SKIPPED // _CHUNK))
        if all(part and not part.endswith(b"\n") for part in rest):
            raise terminal.EndlessInput(LINE_LIMIT)
        raise Refusal(f"That line is over {LINE_LIMIT // 10**6} MB, and was not read. Shorten it.")
    try:
        request = json.loads(terminal.decoded(line))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"That line is not JSON. {_EXAMPLE}") from error
    if not isinstance(request, dict):
        raise Refusal(f"That line is not a JSON object. {_EXAMPLE}")
    return request


def _carry_out(session: Session, request: dict[str, Any]) -> list[Event]:
    """Check a request and make its move. Its `head`, if any, must be the game's present one."""
    asked = [key for key in _REQUESTS if request.get(key) is not None and request[key] is not False]
    if len(asked) != 1 or (asked[0] in _FLAGS and request[asked[0]] is not True):
        raise Refusal(
            f"A reply holds one of answer, undo, pass and turn_page, "
            f"or of lore, scene and oracle. {_EXAMPLE}"
        )
    answer = request.get("answer")
    if asked == ["answer"] and not isinstance(answer, str):
        raise Refusal(f"An answer is text, between quotes. {_EXAMPLE}")
    head = None if request.get("head") is None else str(request["head"])
    if isinstance(answer, str):
        if head in (None, session.head):
            return send_typed(session, answer)
        return session.answer(answer, head=head)  # the session judges an answer for another head
    if asked[0] in story.REQUESTS:
        return story.carry_out(session, asked[0], request[asked[0]], head)
    moves = {"undo": session.undo, "pass": session.pass_prompt, "turn_page": session.turn_page}
    return moves[asked[0]](head=head)


def _report(now: Snapshot, events: list[Event], error: str | None) -> dict[str, Any]:
    """The line that is printed before each request: what happened, and what is asked next."""
    return {
        "head": now.head,
        "error": error,
        "events": [dump_event(event) for event in events],
        "table": table(now.view),
        "decision": now.decision and _decision_fields(now, now.decision),
    }


def _decision_fields(now: Snapshot, decision: Decision) -> dict[str, Any]:
    shown: dict[str, Any] = {"id": decision.id, "kind": decision.kind, "prompt": decision.prompt}
    if decision.default is not None:
        shown["default"] = decision.default
    shown["options"] = [
        {"id": o.id, "label": o.label, "enabled": o.enabled, "note": o.note, "warning": o.warning}
        for o in decision.options
    ]
    shown |= {"title": decision.title, "note": decision.note, "passable": decision.passable}
    if isinstance(now.view, View) and now.view.callbacks:
        shown["callbacks"] = [each.name for each in now.view.callbacks]
    if decision.alone:
        shown["alone"] = decision.alone
    if decision.prose:
        shown["draft"] = now.draft
    if words := now.words:
        shown["page"] = {
            "book": words.page.title,
            "page": words.page.number,
            "text": words.page.text,
            "suggestions": [list(words.page.run(start, words.count)) for start in words.starts],
        }
    return shown
