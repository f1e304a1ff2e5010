"""The one interface to a model, and the one wire format: OpenAI's chat completions."""

import contextlib
import ipaddress
import json
import math
import socket
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import urlsplit

from companion.base.errors import UserError
from companion.muse.calls import Call
from companion.muse.models import server_errors
from companion.muse.models.server_errors import ServerError

PATIENCE = 90.0  # seconds for one answer; a server may have to load its model first
LONGEST_REPLY = 1_000_000  # bytes
LONGEST_WAIT = 20.0  # seconds of a `Retry-After` that are sat out; of more, the player is told
RETRIES = 2

Heard = Callable[[str], None]  # is given all of a reply's text so far


@dataclass(frozen=True)
class Request:
    """A conversation, and the shape of the JSON object that should come next in it."""

    task: str  # a table of prompts/muse/examples.toml
    messages: tuple[tuple[str, str], ...]  # role and text
    fields: dict[str, dict[str, Any]]  # each key's JSON schema; empty for a reply in free words
    tokens: int
    temperature: float
    seed: int

    def body(self) -> dict[str, Any]:
        """The least that every server understands."""
        return {"messages": [{"role": role, "content": text} for role, text in self.messages]}

    def options(self) -> dict[str, Any]:
        """What makes a small model behave, and some servers refuse."""
        options = {"max_tokens": self.tokens, "temperature": self.temperature}
        if not self.fields:
            return options
        schema = {
            "type": "object",
            "properties": self.fields,
            "required": list(self.fields),
            "additionalProperties": False,
        }
        return options | {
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
        """The model's reply. Raises UserError, NeedsConsent or Cancelled."""

    def warm(self, request: Request, call: Call) -> None:
        """Get ready for a request that begins like this one, if that is free and private."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Reply:
    text: str
    cut_short: bool = False  # the server stopped it for its length


class Endpoint:
    """A base URL and its key. No redirect is followed and no proxy is used, so that text and key
    go to the address that the player named and to no other."""

    def __init__(self, url: str, key: str = "", called: str = "") -> None:
        try:
            parts = urlsplit(url.strip())
            self.port = parts.port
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
        self._origin = f"{parts.scheme}://{parts.netloc.lower()}"
        self._not_before = 0.0
        self.secure = parts.scheme == "https"
        self.url = self._origin + self._path
        self.called = called or f"The server at {self.url}"

    @property
    def local(self) -> bool:
        """Whether the address is this machine's own, judged without looking any name up."""
        try:
            return ipaddress.ip_address(self._host).is_loopback
        except ValueError:
            return self._host == "localhost"

    def complete(self, body: dict[str, Any], call: Call) -> str:
        return self.reply(body, call).text

    def reply(self, body: dict[str, Any], call: Call, heard: Heard | None = None) -> Reply:
        """If the server streams its reply, `heard` is told as it grows, from another thread."""
        streamed: list[Reply] = []

        def event(data: str) -> None:
            call.check()
            if data.strip() in ("", "[DONE]"):
                return
            chunk = self._parsed(data)
            if isinstance(chunk, dict) and chunk.get("choices"):
                more, last = self._choice(chunk, "delta"), streamed[0] if streamed else Reply("")
                text = self._keyless(last.text + more.text)
                streamed[:] = [Reply(text, last.cut_short or more.cut_short)]
                if len(text) > LONGEST_REPLY:
                    raise self._nonsense()
                if heard and more.text:
                    heard(text)

        data = self._fetch("chat/completions", body, call, event)
        return streamed[0] if streamed else self._choice(self._parsed(data), "message")

    def send(self, path: str, body: dict[str, Any] | None, call: Call) -> Any:
        """POST a body, or GET if there is none, and read the JSON that comes back.

        The path is taken from the base address, unless it begins with a slash.
        """
        return self._parsed(self._fetch(path, body, call, lambda _: None))

    def _choice(self, reply: Any, key: str) -> Reply:
        try:
            choice = reply["choices"][0]
            text = (choice.get(key) or {}).get("content") or ""
            if isinstance(text, list):  # Mistral's parts, of which some are its thoughts
                text = "".join(part["text"] for part in text if part.get("type") == "text")
        except (LookupError, TypeError, AttributeError):
            raise self._nonsense() from None
        if not isinstance(text, str) or (key == "message" and key not in choice):
            raise self._nonsense()
        return Reply(text, choice.get("finish_reason") == "length")

    def _parsed(self, data: str | bytes) -> Any:
        try:
            reply = json.loads(self._keyless(json.dumps(json.loads(data))))
        except (ValueError, RecursionError):
            raise self._nonsense() from None
        server_errors.check_body(self.called, reply)
        return reply

    def _keyless(self, text: str) -> str:
        if len(self._key) <= 11:  # so short a one is a stand-in, and may be an ordinary word
            return text
        return text.replace(json.dumps(self._key)[1:-1], "...").replace(self._key, "...")

    def _nonsense(self) -> UserError:
        return UserError(f"{self.called} did not answer as a model does. Check muse_url.")

    def _fetch(self, path: str, body: dict[str, Any] | None, call: Call, event: Heard) -> bytes:
        """The body of a good answer, after any wait that the server asks for."""
        path = path if path.startswith("/") else f"{self._path}/{path}"
        retries = RETRIES
        while True:
            self._wait(call)
            status, data, retry_after = self._exchange(path, body, call, event)
            if status == 200:
                return data
            error = server_errors.refusal(self.called, status, data.decode(errors="replace"))
            wait = server_errors.seconds_to_wait(retry_after)
            if wait is None or not (error.status == 429 or error.status >= 500):
                raise error
            self._not_before = time.monotonic() + wait
            if (retries := retries - 1) < 0:
                raise error

    def _wait(self, call: Call) -> None:
        seconds = self._not_before - time.monotonic()
        if seconds > LONGEST_WAIT:
            amount = f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes"
            raise ServerError(f"{self.called} is busy. Ask again in {amount}.", 429)
        if seconds > 0:
            call.report(f"The server asks for a wait of {math.ceil(seconds)} s", 0)
            call.pause(seconds)

    def _exchange(
        self, path: str, body: dict[str, Any] | None, call: Call, event: Heard
    ) -> tuple[int, bytes, str]:
        """The status, the body and any `Retry-After`. A stream goes to `event`, and has no body."""
        import httpx2

        headers = {"Content-Type": "application/json", "User-Agent": "grimoire-companion"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        sockets: list[socket.socket] = []

        def trace(step: str, about: dict[str, Any]) -> None:
            if step.endswith(("connect_tcp.complete", "start_tls.complete")):
                sockets.append(about["return_value"].get_extra_info("socket"))
            elif step.endswith("send_request_headers.started"):
                call.check()

        def talk() -> tuple[int, bytes, str]:
            # The system's certificates take a while to read, and plain HTTP has no use for them.
            bare = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            trusted = httpx2.create_ssl_context() if self.secure else bare
            with (
                httpx2.Client(verify=trusted, trust_env=False, timeout=PATIENCE) as client,
                client.stream(
                    "GET" if body is None else "POST",
                    self._origin + path,
                    content=None if body is None else json.dumps(body).encode(),
                    headers=headers,
                    extensions={"trace": trace},
                ) as response,
            ):
                data, kind = b"", response.headers.get("Content-Type", "").lower()
                if response.status_code == 200 and kind.startswith("text/event-stream"):
                    for each in httpx2.EventSource(response):
                        event(each.data)
                else:
                    for chunk in response.iter_bytes():
                        if len(data := data + chunk) > LONGEST_REPLY:
                            break
                return response.status_code, data, response.headers.get("Retry-After", "")

        try:
            return call.in_thread(talk, PATIENCE)
        except (TimeoutError, httpx2.TimeoutException):
            raise UserError(
                f"{self.called} took more than {PATIENCE:g} seconds. "
                "Try again, or choose a smaller model."
            ) from None
        except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise server_errors.unreached(self.called, error) from None
        finally:
            for each in sockets:  # hanging up tells the server to stop working
                with contextlib.suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)
