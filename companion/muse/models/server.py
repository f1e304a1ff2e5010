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
from companion.muse.models.chat import Endpoint, OnText, Request
from companion.muse.models.server_errors import ServerError
from companion.muse.text.model_prompts import without_thoughts

# The forms of a request, in the order in which they are tried. Each indexes `forms` below.
_USUAL, _NO_THINKING, _NO_OPTIONS, _NO_STREAM = range(4)
_OLLAMA_PORT = 11434
# Follows the address in an agreement. It names what is sent, so a yes to less does not count.
_SCOPE = "(with the story)"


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


def _is_cloud_model(model: str) -> bool:
    """Ollama passes requests for such a model on to its makers' servers."""
    return "".join(model.split()).lower().endswith((":cloud", "-cloud"))


def _unfinished(text: str, request: Request) -> bool:
    """Whether a reply stops inside its thoughts or its JSON, as it may with no reason given."""
    said = without_thoughts(text)
    open_object = bool(request.fields) and said.count("{") > said.count("}")
    return text.count("<think>") > text.count("</think>") or open_object


class Server:
    def __init__(self, url: str, model: str, key: str) -> None:
        self._endpoint = Endpoint(url, key)
        self._model = model
        # The form of request that last worked.
        self._form = _NO_THINKING if self._endpoint.port == _OLLAMA_PORT else _USUAL

    @property
    def name(self) -> str:
        return f"{self._model or 'The model'} at {self._endpoint.url}"

    def consent(self, request: Request | None = None) -> Consent | None:
        """What the player has yet to agree to, if text would leave this machine."""
        where = self._endpoint.url
        if self._endpoint.local:
            if not _is_cloud_model(self._model):
                return None
            where = f"the cloud behind {where}"
        subject = f"{where} {_SCOPE}"
        if subject in _agreed():
            return None
        if not (self._endpoint.secure or self._endpoint.local):
            where += ", unencrypted"
        text = (
            f"Your writing would leave this machine for {where}. Each time you ask, it would get "
            "up to about 2,000 words: your entry and its prompt, recent entries and older "
            "passages, your wizard, location, cast, lore and spells. Text between %% marks never "
            "goes."
        )
        sample = request.messages[-1][1] if request else ""
        return Consent("send", subject, text, "Send it there, now and whenever you ask?", sample)

    def complete(self, request: Request, call: Call, on_text: OnText | None = None) -> str:
        if consent := self.consent(request):
            raise NeedsConsent(consent)
        call.report("Thinking", 0)
        self._model = self._model or self._only_model(call)
        body = request.body() | ({"model": self._model} if self._model else {})
        streamed = {"stream": True} if on_text else {}
        usual = body | streamed | request.options()
        # A model that thinks spends a short allowance on that, and some servers refuse options.
        no_thinking = usual | {"reasoning_effort": "none", "max_tokens": 4 * request.tokens}
        forms = (usual, no_thinking, body | streamed, body)
        form, last = self._form, _NO_STREAM if on_text else _NO_OPTIONS
        while True:
            try:
                reply = self._endpoint.reply(forms[form], call, on_text)
            except ServerError as refusal:
                if refusal.status not in (400, 422) or form >= last:
                    raise
                form = max(form + 1, _NO_OPTIONS)
                continue
            unfinished = reply.cut_short or _unfinished(reply.text, request)
            if without_thoughts(reply.text).strip() and not unfinished:
                self._form = form
                return reply.text
            if form >= _NO_OPTIONS and unfinished:
                raise UserError(
                    f"{self.name} was cut short each time. Raise the server's limit on the length "
                    "of a reply, or choose a model that thinks less."
                )
            if form >= _NO_OPTIONS:
                return ""
            form += 1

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
        names = [name for name in names if "embed" not in name and not _is_cloud_model(name)]
        if len(names) > 1:
            raise UserError(
                f"{self._endpoint.label} has several models ({', '.join(names[:5])}). "
                "Give one as the model's name in the settings."
            )
        return str(names[0]) if names else ""
