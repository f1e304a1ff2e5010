"""The back end for an OpenAI-compatible server that the player has named."""

import contextlib
from pathlib import Path
from typing import Any

from companion.base import paths
from companion.base.encoding import decode
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.base.prose import printable
from companion.muse.calls import Call, Consent, NeedsConsent
from companion.muse.chat import Endpoint, Request, ServerError


def agreements_file() -> Path:
    """The places that the player has agreed to send text to, one a line."""
    return paths.config_dir() / "muse-may-send.txt"


def agree(subject: str) -> None:
    path = agreements_file()
    try:
        write_whole(path, "".join(f"{s}\n" for s in sorted({*_agreed(), subject})).encode())
    except OSError as error:
        raise UserError(
            f"{path} cannot be written ({error.strerror}). Check its permissions."
        ) from error


def _agreed() -> list[str]:
    with contextlib.suppress(OSError):
        return [line.strip() for line in decode(agreements_file().read_bytes()).splitlines()]
    return []


def _relayed(model: str) -> bool:
    """Ollama passes requests for such a model on to its makers' servers."""
    return "".join(model.split()).lower().endswith((":cloud", "-cloud"))


class Server:
    def __init__(self, url: str, model: str, key: str) -> None:
        self._endpoint = Endpoint(url, key)
        self._model = model
        self._plain = False  # the server refuses the options of a request

    @property
    def name(self) -> str:
        return f"{self._model or 'The model'} at {self._endpoint.url}"

    def consent(self, request: Request | None = None) -> Consent | None:
        """What the player has yet to agree to, if text would leave this machine."""
        where = self._endpoint.url
        if self._endpoint.local:
            if not _relayed(self._model):
                return None
            where = f"the cloud behind {where}"
        if where in _agreed():
            return None
        bare = not (self._endpoint.secure or self._endpoint.local)
        text = (
            f"Your writing would leave this machine for {where}{', unencrypted' * bare}. "
            "Each time you ask, it would get the prompt, the end of your entry, up to two earlier "
            "passages, the goal and the names of the cast; for a spell, its words and its lens. "
            "Text between %% marks never goes."
        )
        sample = request.messages[-1][1] if request else ""
        return Consent("send", where, text, "Send it there, now and whenever you ask?", sample)

    def complete(self, request: Request, call: Call) -> str:
        if consent := self.consent(request):
            raise NeedsConsent(consent)
        call.report("Thinking", 0)
        self._model = self._model or self._only_model(call)
        body = request.body() | ({"model": self._model} if self._model else {})
        if not self._plain:
            try:
                if reply := self._endpoint.complete(body | request.options(), call):
                    return reply
            except ServerError as refusal:
                if refusal.status not in (400, 422):
                    raise
        # Some servers know no schemas, and a model that reasons spends a short allowance on that.
        reply = self._endpoint.complete(body, call)
        self._plain = self._plain or bool(reply)
        return reply

    def warm(self, request: Request, call: Call) -> None:
        """Nothing goes to a server until the player asks."""

    def close(self) -> None:
        """No connection outlasts its request."""

    def _only_model(self, call: Call) -> str:
        """With no model named, the one that the server has."""
        try:
            listed: Any = self._endpoint.send("models", None, call)
            names = [" ".join(printable(each["id"]).split()) for each in listed["data"]]
        except ServerError as refusal:
            if refusal.status not in (404, 405, 501):
                raise
            return ""
        except (LookupError, TypeError, AttributeError):
            return ""
        names = [name for name in names if "embed" not in name and not _relayed(name)]
        if len(names) > 1:
            raise UserError(
                f"{self._endpoint.called} has several models ({', '.join(names[:5])}). "
                "Set muse_model to one of them."
            )
        return str(names[0]) if names else ""
