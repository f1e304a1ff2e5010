"""A browser's `Requester`. `pocket/workers/requests.js` calls `fetch`."""

import json
from collections.abc import Mapping

from companion.host.browser.tasks import Tasks
from companion.host.requester import HttpReply, NoReply


class FetchRequester:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks

    def send(
        self, url: str, headers: Mapping[str, str], body: bytes | None, seconds: float, most: int
    ) -> HttpReply:
        options = {"url": url, "headers": dict(headers), "seconds": seconds, "most": most}
        reply = json.loads(self._tasks.run("request", options, *([] if body is None else [body])))
        if reply.get("timedOut"):
            raise TimeoutError
        if "status" not in reply:
            raise NoReply(reply["origin"])
        return HttpReply(reply["status"], reply["body"].encode(), reply["retryAfter"])
