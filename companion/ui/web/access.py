"""Who may come in: the token, the cookies, pairing codes and the list of paired devices."""

import hashlib
import json
import math
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any

from filelock import FileLock

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import write_whole

COMPUTER = "computer"  # the visitor who came in by the token, on loopback
CODE_SECONDS = 600
FREE_GUESSES = 3
LONGEST_PAUSE = 60
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is mistaken for another


class TooSoon(UserError):
    """A code was tried before the pause after the last wrong one was over."""


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    paired: str  # a date
    proof: str  # a hash of its cookie


def home_of(journals: Path) -> Path:
    """Where the server of a journals folder keeps its secrets. Pairing is for one folder."""
    return paths.data_dir() / "web" / _hashed(str(journals.resolve()))[:12]


class Access:
    """It is kept in a file, so that a bookmark outlives the server and any process can pair."""

    def __init__(self, home: Path) -> None:
        self.token = secrets.token_urlsafe(24)
        self._file = home / "access.json"
        self._guessing = threading.Lock()
        self._wrong, self._next_guess = 0, 0.0
        with self._changing() as kept:
            kept.pop("devices", None)  # release 1.1's, whose cookies crossed the Wi-Fi in the clear
            kept.setdefault("cookie", secrets.token_urlsafe(32))
            # Cookies take no notice of ports, so each folder's has a name of its own.
            self.cookie_name: str = kept.setdefault("name", f"grimoire-{secrets.token_hex(4)}")

    def visitor(self, cookie: str) -> str:
        """`COMPUTER`, a device's id, or nothing for a stranger."""
        kept, proof = self._read(), _hashed(cookie)
        if cookie and secrets.compare_digest(proof, _hashed(kept.get("cookie", ""))):
            return COMPUTER
        known = (d for d in kept.get("paired", ()) if secrets.compare_digest(d["proof"], proof))
        return next((device["id"] for device in known), "")

    def is_token(self, token: str) -> bool:
        return secrets.compare_digest(_hashed(token), _hashed(self.token))

    def computer_cookie(self) -> str:
        with self._changing() as kept:
            return str(kept.setdefault("cookie", secrets.token_urlsafe(32)))

    def new_code(self) -> str:
        """A code for one device. It takes the place of any earlier one."""
        code = "".join(secrets.choice(_LETTERS) for _ in range(8))
        with self._changing() as kept:
            kept["code"] = {"proof": _hashed(code), "until": time.time() + CODE_SECONDS}
        return f"{code[:4]}-{code[4:]}"

    def pair(self, typed: str, name: str) -> str:
        """Spend a code, and give the device's cookie."""
        proof = _hashed("".join(filter(str.isalnum, typed.upper())))
        with self._guessing:
            if (pause := math.ceil(self._next_guess - time.monotonic())) > 0:
                raise TooSoon(f"Too many wrong codes were tried. Try again in {pause} s.")
            with self._changing() as kept:
                code = kept.get("code", {"proof": "", "until": 0})
                right = secrets.compare_digest(code["proof"], proof) and time.time() < code["until"]
                if right:
                    del kept["code"]
            self._wrong = 0 if right else self._wrong + 1
            if self._wrong >= FREE_GUESSES:
                pause = min(2 ** min(self._wrong - FREE_GUESSES + 1, 10), LONGEST_PAUSE)
                self._next_guess = time.monotonic() + pause
        if not right:
            raise UserError(
                "That code is wrong, used, or over ten minutes old. "
                "Get a new one on the computer, and try again."
            )
        return self.admit(name)

    def admit(self, name: str) -> str:
        """Add a device to the list, and give its cookie."""
        cookie = secrets.token_urlsafe(32)
        device = Device(secrets.token_hex(4), name, date.today().isoformat(), _hashed(cookie))
        with self._changing() as kept:
            kept.setdefault("paired", []).append(asdict(device))
        return cookie

    def devices(self) -> list[Device]:
        return [Device(**device) for device in self._read().get("paired", ())]

    def forget(self, id: str) -> None:
        with self._changing() as kept:
            kept["paired"] = [device for device in kept.get("paired", ()) if device["id"] != id]

    def _read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            if isinstance(kept := json.loads(self._file.read_bytes()), dict):
                return kept
        return {}

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Any]]:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._file.with_suffix(".lock")):
                before = json.dumps(kept := self._read())
                yield kept
                if (after := json.dumps(kept)) != before:
                    write_whole(self._file, after.encode(), private=True)
        except OSError as error:
            raise UserError(
                f"{self._file} cannot be written ({error.strerror}). Check its permissions."
            ) from error


def device_name(user_agent: str) -> str:
    """`Safari on iPhone`, as far as a browser tells."""
    systems = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")
    browsers = {"Firefox": "Firefox", "FxiOS": "Firefox", "Edg": "Edge", "CriOS": "Chrome"}
    browsers |= {"Chrome": "Chrome", "Safari": "Safari"}
    browser = next((name for mark, name in browsers.items() if mark in user_agent), "A browser")
    return next((f"{browser} on {system}" for system in systems if system in user_agent), browser)


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
