"""Ask the browser to do what Python cannot, and wait for it. `pocket/workers/tasks.js` answers."""

import json
from typing import Any

from companion.base.errors import UserError


class TaskFailed(Exception):
    """What a task was given is at fault. Each task says what its message holds."""


class Tasks:
    def __init__(self, call: Any) -> None:
        self._call = call  # `callTask` in `pocket/workers/game.js`

    def run(self, name: str, options: object, *data: bytes) -> bytes:
        """Raises `TaskFailed`, or `UserError` if the task could not be run at all."""
        reply = self._call(name, json.dumps(options), *data)
        result = bytes(reply.data.to_bytes())
        if reply.outcome == "done":
            return result
        if reply.outcome == "failed":
            raise TaskFailed(result.decode())
        raise UserError(
            "The part of the game that does this could not be loaded. Nothing is lost. "
            "Go online, open the game again, and try once more."
        )
