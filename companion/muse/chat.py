"""The one interface to a model, and the one wire format: OpenAI's chat completions."""

import contextlib
import http.client
import ipaddress
import json
import socket
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import urlsplit

from companion.base.errors import UserError
from companion.muse.calls import Call

PATIENCE = 90.0  # seconds for one answer; a server may have to load its model first
LONGEST_REPLY = 1_000_000  # bytes


@dataclass(frozen=True)
class Request:
    """A conversation, and the shape of the JSON object that should come next in it."""

    task: str  # "ask" or "spell"
    messages: tuple[tuple[str, str], ...]  # role and text
    fields: dict[str, dict[str, Any]]  # each key's JSON schema
    tokens: int
    temperature: float
    seed: int

    def body(self) -> dict[str, Any]:
        """The least that every server understands."""
        return {"messages": [{"role": role, "content": text} for role, text in self.messages]}

    def options(self) -> dict[str, Any]:
        """What makes a small model behave, and some servers refuse."""
        schema = {
            "type": "object",
            "properties": self.fields,
            "required": list(self.fields),
            "additionalProperties": False,
        }
        return {
            "max_tokens": self.tokens,
            "temperature": self.temperature,
            "seed": self.seed,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": self.task, "strict": True, "schema": schema},
            },
        }


class Model(Protocol):
    """A back end."""

    @property
    def name(self) -> str: ...

    def complete(self, request: Request, call: Call) -> str:
        """The model's reply. Raises Trouble, NeedsConsent or Cancelled."""

    def warm(self, request: Request, call: Call) -> None:
        """Get ready for a request that begins like this one, if that is free and private."""

    def close(self) -> None: ...


class ServerError(UserError):
    """The server answered with an error status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Endpoint:
    """A base URL and its key. No redirect is followed and no proxy is used, so that text and key
    go to the address that the player named and to no other."""

    def __init__(self, url: str, key: str = "", called: str = "") -> None:
        try:
            parts = urlsplit(url.strip())
            self._port = parts.port
            self._host = (parts.hostname or "").encode("idna").decode()
            plain = not (parts.username or parts.password or parts.query or parts.fragment)
            valid = plain and parts.scheme in ("http", "https") and bool(self._host)
        except ValueError:
            valid = False
        if not valid or any(not "!" <= c <= "~" for c in parts.path + self._host):
            raise UserError(
                "muse_url is not a base address. Set it to one like http://localhost:11434/v1, "
                "and put any key in muse_key."
            )
        self._key = key.strip()
        if any(not " " <= c <= "~" for c in self._key):
            raise UserError("muse_key holds a character that no key has. Copy it in again.")
        self._path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.secure = parts.scheme == "https"
        self.url = f"{parts.scheme}://{parts.netloc.lower()}{self._path}"
        self.called = called or f"The server at {self.url}"

    @property
    def local(self) -> bool:
        """Whether the address is this machine's own, judged without looking any name up."""
        try:
            return ipaddress.ip_address(self._host).is_loopback
        except ValueError:
            return self._host == "localhost"

    def complete(self, body: dict[str, Any], call: Call) -> str:
        reply = self.send("chat/completions", body, call)
        try:
            text = reply["choices"][0]["message"]["content"] or ""
        except (LookupError, TypeError):
            text = None
        if not isinstance(text, str):
            raise self._nonsense()
        return text

    def send(self, path: str, body: dict[str, Any] | None, call: Call) -> Any:
        """POST a body, or GET if there is none, and read the JSON that comes back.

        The path is taken from the base address, unless it begins with a slash.
        """
        path = path if path.startswith("/") else f"{self._path}/{path}"
        status, data = self._exchange(path, body, call)
        if status != 200:
            # What a server says of an error is never shown: some repeat the key in it.
            raise ServerError(f"{self.called} {_explain(status)}", status)
        try:
            reply = json.loads(data)
            if self._key:
                hidden = json.dumps(self._key)[1:-1]
                if len(hidden) > 11:  # a shorter one is a stand-in, and may be an ordinary word
                    reply = json.loads(json.dumps(reply).replace(hidden, "..."))
        except (ValueError, RecursionError):
            raise self._nonsense() from None
        return reply

    def _nonsense(self) -> UserError:
        return UserError(f"{self.called} did not answer as a model does. Check muse_url.")

    def _exchange(self, path: str, body: dict[str, Any] | None, call: Call) -> tuple[int, bytes]:
        kind = http.client.HTTPSConnection if self.secure else http.client.HTTPConnection
        connection = kind(self._host, self._port or kind.default_port, timeout=PATIENCE)
        headers = {"Content-Type": "application/json", "User-Agent": "grimoire-companion"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        sockets: list[socket.socket] = []

        def talk() -> tuple[int, bytes]:
            with contextlib.closing(connection):
                connection.connect()
                sockets.append(connection.sock)
                call.check()
                data = None if body is None else json.dumps(body).encode()
                connection.request("POST" if data else "GET", path, data, headers)
                with connection.getresponse() as response:
                    return response.status, response.read(LONGEST_REPLY)

        try:
            return call.apart(talk, PATIENCE)
        except TimeoutError:
            raise UserError(
                f"{self.called} took more than {PATIENCE:g} seconds. "
                "Try again, or choose a smaller model."
            ) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or "the connection broke"
            raise UserError(
                f"{self.called} cannot be reached ({cause}). Check that it is running."
            ) from None
        finally:
            for each in sockets:  # hanging up tells the server to stop working
                with contextlib.suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)


def _explain(status: int) -> str:
    if status in (401, 403):
        return "refused the key. Check muse_key."
    if status == 402:
        return "wants payment. Check your account there."
    if status == 429:
        return "has had too many requests (429). Wait a little and ask again."
    if status >= 500:
        return f"failed ({status}). Ask again later."
    if status == 404:
        return "knows no such model or address (404). Check muse_model and muse_url."
    if 300 <= status < 400:
        return f"points to another address ({status}). Set muse_url to the one that it means."
    return f"refused the request ({status}). Check muse_model."
