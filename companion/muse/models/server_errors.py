"""Tell what a server's error means, and word its remedy.

What the server says is searched and never shown: some repeat the key in it.
"""

import math
import re
import ssl
import time
from email.utils import parsedate_to_datetime
from typing import Any

from companion.base.errors import UserError

# Services give these faults under other statuses: OpenAI an empty account as 429, Anthropic as 400,
# Gemini and xAI a bad key as 400, and Ollama a model that is too big as 500.
_SIGNS_OF_STATUS = {
    402: re.compile(r"insufficient.(quota|credit|balance|funds)|credit.balance|spend.limit", re.I),
    401: re.compile(
        r"api.key.(is.)?(not.valid|invalid|expired)|(invalid|incorrect|valid).(x-)?api.key", re.I
    ),
    507: re.compile(r"requires more system memory|out of memory|insufficient memory", re.I),
    413: re.compile(r"context.(length|size|window)|prompt is too long", re.I),
}
_EXPLANATIONS = {
    401: "refused the key. Check the server's key in the settings.",
    402: "says that your account has no credit left. Add some there.",
    403: "refused the key. Check the server's key in the settings, and that it may use this model.",
    404: "knows no such model or address (404). Check both in the settings.",
    413: "has too little room for the story. Raise its context length, or choose another model.",
    429: "has had too many requests (429). Wait a little and ask again.",
    507: "has too little memory for this model. Choose a smaller one in the settings.",
}


class ServerError(UserError):
    """The server answered with an error. `status` is the one that the fault should have had."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def status_error(label: str, status: int, body: str) -> ServerError:
    status = next((meant for meant, sign in _SIGNS_OF_STATUS.items() if sign.search(body)), status)
    if status in _EXPLANATIONS:
        why = _EXPLANATIONS[status]
    elif status >= 500:
        why = f"failed ({status}). Ask again later."
    elif 300 <= status < 400:
        why = f"points to another address ({status}). Give that one in the settings."
    else:
        why = f"refused the request ({status}). Check the model's name in the settings."
    return ServerError(f"{label} {why}", status)


def check_body(label: str, reply: Any) -> None:
    """Raise the error inside a 200: a server that has begun to answer cannot change its status."""
    reply = reply[0] if isinstance(reply, list) and reply else reply
    if not isinstance(reply, dict):
        return
    choices = reply.get("choices")
    for holder in (reply, *(choices[:1] if isinstance(choices, list) else ())):
        if isinstance(holder, dict) and (
            (error := holder.get("error")) or holder.get("finish_reason") == "error"
        ):
            code = str(error.get("code")) if isinstance(error, dict) else ""
            raise status_error(
                label, int(code) if re.fullmatch("[45][0-9]{2}", code) else 500, str(error)
            )


def connection_error(label: str, error: BaseException) -> UserError:
    """A fault of the connection, worded from the system's own error beneath the client's."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, OSError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        why = str(getattr(cause, "verify_message", "") or "it is not trusted").rstrip(".")
        return UserError(
            f"{label} has a certificate that this computer does not accept ({why}), so nothing "
            "was sent. Check its address and the computer's clock; if the server is your own, add "
            "its certificate to the system's."
        )
    if isinstance(cause, ssl.SSLError):
        return UserError(f"{label} made no secure connection. Check the https:// in its address.")
    why = getattr(cause, "strerror", "") or "the connection broke"
    return UserError(f"{label} cannot be reached ({why}). Check that it is running.")


def browser_error(label: str, origin: str, *, secure: bool, local: bool) -> UserError:
    """No reply reached a page of this origin. Its browser does not say why."""
    is_mixed = origin.startswith("https:") and not secure
    if is_mixed and not local:
        return UserError(
            f"{label} cannot be reached, because a browser does not let a secure page call an "
            "address that begins with http://. Give the server an https:// address."
        )
    return UserError(
        f"{label} cannot be reached, or it refuses calls from a browser. Check that you are online "
        f"and that it is running. It must also allow pages from {origin}, in its CORS setting "
        "(for Ollama, OLLAMA_ORIGINS)." + " Safari needs an https:// address." * is_mixed
    )


def seconds_to_wait(retry_after: str) -> float | None:
    """A `Retry-After` header is a number of seconds or a date."""
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
