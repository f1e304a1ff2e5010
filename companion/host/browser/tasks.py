"""Ask for what Python cannot do, and wait for it. `pocket/scripts/task_client.js` has it done."""

import json
import time
from typing import Any

from companion.base.errors import UserError

_BETWEEN_REPORTS = 0.2  # seconds


class TaskFailed(Exception):
    """What a task was given is at fault. Each task says what its message holds."""


class Tasks:
    def __init__(self, call: Any) -> None:
        self._call = call  # `callTask` in `pocket/workers/game.js`
        self._reported = ("", 0.0)  # what, and when

    def show_progress(self, doing: str, done: float) -> None:
        if doing != self._reported[0] or time.monotonic() > self._reported[1] + _BETWEEN_REPORTS:
            self._call("progress", json.dumps({"doing": doing, "fraction": done}))
            self._reported = (doing, time.monotonic())

    def run(self, name: str, options: object, *data: bytes) -> bytes:
        """Raises `TaskFailed`, or `UserError` if the task was stopped or could not be run."""
        reply = self._call(name, json.dumps(options), *data)
        result = bytes(reply.data.to_bytes())
        if reply.outcome == "done":
            return result
        if reply.outcome == "failed":
            raise TaskFailed(result.decode())
        if reply.outcome == "stopped":
            raise UserError("It was stopped. Nothing is lost.")
        raise UserError(
            "The part of the game that does this could not be loaded. Nothing is lost. "
            "Go online, open the game again, and try once more."
        )
