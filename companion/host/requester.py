"""What the muse needs of a host that has no sockets, to ask the server that the player names."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol


class HttpReply(NamedTuple):
    status: int
    body: bytes
    retry_after: str


class NoReply(Exception):
    """A browser does not tell a server that is down from one that does not allow this page."""

    def __init__(self, origin: str) -> None:
        super().__init__(origin)
        self.origin = origin  # of the page, which the server must allow


class Requester(Protocol):
    def send(
        self, url: str, headers: Mapping[str, str], body: bytes | None, seconds: float, most: int
    ) -> HttpReply:
        """POST a body, or GET if there is none. No redirect is followed, and no cookie is sent.

        Reading stops past `most` bytes. Raises `NoReply`, or `TimeoutError` after `seconds`.
        """
        ...
