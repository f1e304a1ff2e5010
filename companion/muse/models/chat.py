"""The one interface to a model, and the one wire format: OpenAI's chat completions.

The `openai` client is not used. It repeats a request that an empty account has failed, adds
headers from OPENAI_* variables whatever the server, and knows no other service's errors.
"""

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
from urllib.parse import SplitResult, urlsplit

from companion.base.errors import UserError
from companion.host.requester import NoReply, Requester
from companion.muse.calls import Call
from companion.muse.models import server_errors
from companion.muse.models.server_errors import ServerError

TIMEOUT = 90.0  # seconds for one answer; a server may have to load its model first
LONGEST_REPLY = 1_000_000  # bytes
LONGEST_WAIT = 20.0  # seconds of a `Retry-After` that are sat out; of more, the player is told
RETRIES = 2

OnText = Callable[[str], None]  # is given all of a reply's text so far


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


def check_address(url: str) -> None:
    """Raise `UserError` unless it is a server's base address."""
    try:
        parts = urlsplit(url.strip())
        host, _ = _host_of(parts), parts.port  # either may raise
        plain = not (parts.username or parts.password or parts.query or parts.fragment)
        valid = plain and parts.scheme in ("http", "https") and bool(host)
    except ValueError:
        valid = False
    if not valid or any(not "!" <= c <= "~" for c in parts.path + host):
        raise UserError(
            "The server's address should be one like http://localhost:11434/v1. A key does not "
            "go in it, but in a setting of its own."
        )


def check_key(key: str) -> None:
    if any(not " " <= c <= "~" for c in key.strip()):
        raise UserError("The server's key holds a character that no key has. Copy it in again.")


def _host_of(parts: SplitResult) -> str:
    return (parts.hostname or "").encode("idna").decode()


class Endpoint:
    """A base URL and its key. No redirect is followed and no proxy is used, so that text and key
    go to the address that the player named and to no other."""

    def __init__(self, url: str, key: str = "", label: str = "") -> None:
        check_address(url)
        check_key(key)
        parts = urlsplit(url.strip())
        self.port, self._host, self._key = parts.port, _host_of(parts), key.strip()
        self._path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._origin = f"{parts.scheme}://{parts.netloc.lower()}"
        self._not_before = 0.0
        self.secure = parts.scheme == "https"
        self.url = self._origin + self._path
        self.label = label or f"The server at {self.url}"  # what an error calls it

    @property
    def local(self) -> bool:
        """Whether the address is this machine's own, judged without looking any name up."""
        try:
            return ipaddress.ip_address(self._host).is_loopback
        except ValueError:
            return self._host == "localhost"

    def complete(self, body: dict[str, Any], call: Call) -> str:
        return self.reply(body, call).text

    def reply(self, body: dict[str, Any], call: Call, on_text: OnText | None = None) -> Reply:
        """If the server streams its reply, `on_text` is told as it grows, from another thread."""
        streamed: Reply | None = None

        def on_event(data: str) -> None:
            nonlocal streamed
            call.check()
            if data.strip() in ("", "[DONE]"):
                return
            chunk = self._parsed(data)
            if isinstance(chunk, dict) and chunk.get("choices"):
                so_far, more = streamed or Reply(""), self._choice(chunk, "delta")
                text = self._without_key(so_far.text + more.text)
                streamed = Reply(text, so_far.cut_short or more.cut_short)
                if len(text) > LONGEST_REPLY:
                    raise self._not_a_model()
                if on_text and more.text:
                    on_text(text)

        data = self._fetch("chat/completions", body, call, on_event)
        return streamed or self._choice(self._parsed(data), "message")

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
            raise self._not_a_model() from None
        if not isinstance(text, str) or (key == "message" and key not in choice):
            raise self._not_a_model()
        return Reply(text, choice.get("finish_reason") == "length")

    def _parsed(self, data: str | bytes) -> Any:
        try:
            reply = json.loads(self._without_key(json.dumps(json.loads(data))))
        except (ValueError, RecursionError):
            raise self._not_a_model() from None
        server_errors.check_body(self.label, reply)
        return reply

    def _without_key(self, text: str) -> str:
        if len(self._key) <= 11:  # so short a one is a stand-in, and may be an ordinary word
            return text
        return text.replace(json.dumps(self._key)[1:-1], "...").replace(self._key, "...")

    def _not_a_model(self) -> UserError:
        return UserError(
            f"{self.label} did not answer as a model does. Check its address in the settings."
        )

    def _fetch(
        self, path: str, body: dict[str, Any] | None, call: Call, on_event: Callable[[str], None]
    ) -> bytes:
        """The body of a good answer, after any wait that the server asks for."""
        path = path if path.startswith("/") else f"{self._path}/{path}"
        retries_left = RETRIES
        while True:
            self._wait(call)
            status, data, retry_after = self._exchange(path, body, call, on_event)
            if status == 200:
                return data
            error = server_errors.status_error(self.label, status, data.decode(errors="replace"))
            wait = server_errors.seconds_to_wait(retry_after)
            if wait is None or not (error.status == 429 or error.status >= 500):
                raise error
            self._not_before = time.monotonic() + wait
            if retries_left == 0:
                raise error
            retries_left -= 1

    def _wait(self, call: Call) -> None:
        seconds = self._not_before - time.monotonic()
        if seconds > LONGEST_WAIT:
            amount = f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes"
            raise ServerError(f"{self.label} is busy. Ask again in {amount}.", 429)
        if seconds > 0:
            call.report(f"The server asks for a wait of {math.ceil(seconds)} s", 0)
            call.pause(seconds)

    def _exchange(
        self, path: str, body: dict[str, Any] | None, call: Call, on_event: Callable[[str], None]
    ) -> tuple[int, bytes, str]:
        """The status, the body and any `Retry-After`. A stream goes to `on_event` instead."""
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        if requester := call.host.requester:
            return self._through_host(requester, path, headers, body)
        import httpx2

        headers["User-Agent"] = "grimoire-companion"
        sockets: list[socket.socket] = []

        def trace(step: str, about: dict[str, Any]) -> None:
            if step.endswith(("connect_tcp.complete", "start_tls.complete")):
                sockets.append(about["return_value"].get_extra_info("socket"))
            elif step.endswith("send_request_headers.started"):
                call.check()

        def exchange() -> tuple[int, bytes, str]:
            # The system's certificates take a while to read, and plain HTTP has no use for them.
            no_certificates = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            trusted = httpx2.create_ssl_context() if self.secure else no_certificates
            with (
                httpx2.Client(verify=trusted, trust_env=False, timeout=TIMEOUT) as client,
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
                        on_event(each.data)
                else:
                    for chunk in response.iter_bytes():
                        if len(data := data + chunk) > LONGEST_REPLY:
                            break
                return response.status_code, data, response.headers.get("Retry-After", "")

        try:
            return call.in_thread(exchange, TIMEOUT)
        except (TimeoutError, httpx2.TimeoutException):
            raise self._too_slow() from None
        except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise server_errors.connection_error(self.label, error) from None
        finally:
            for each in sockets:  # hanging up tells the server to stop working
                with contextlib.suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

    def _through_host(
        self, requester: Requester, path: str, headers: dict[str, str], body: dict[str, Any] | None
    ) -> tuple[int, bytes, str]:
        """The host waits for the whole reply, so no stream is asked for."""
        whole = {name: value for name, value in (body or {}).items() if name != "stream"}
        content = None if body is None else json.dumps(whole).encode()
        try:
            return requester.send(self._origin + path, headers, content, TIMEOUT, LONGEST_REPLY)
        except TimeoutError:
            raise self._too_slow() from None
        except NoReply as error:
            raise server_errors.browser_error(
                self.label, error.origin, secure=self.secure, local=self.local
            ) from None

    def _too_slow(self) -> UserError:
        return UserError(
            f"{self.label} took more than {TIMEOUT:g} seconds. "
            "Try again, or choose a smaller model."
        )
