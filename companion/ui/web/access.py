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
from datetime import date, datetime
from itertools import chain, count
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
NAME_LIMIT = 60  # characters in a device's name
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is mistaken for another


class TooSoon(UserError):
    """A code was tried before the pause after the last wrong one was over."""


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    paired: str  # a date and a time, in ISO form
    proof: str  # a hash of its cookie
    used: str = ""  # the date on which it last came in

    @property
    def paired_at(self) -> datetime:
        return datetime.fromisoformat(self.paired)

    @property
    def used_on(self) -> date:
        return date.fromisoformat(self.used) if self.used else self.paired_at.date()


def home_of(journals: Path) -> Path:
    """Where the server of a journals folder keeps its secrets. Pairing is for one folder."""
    return paths.data_dir() / "web" / _hashed(str(journals.resolve()))[:12]


class Access:
    """Who may use a journals folder's server.

    The secrets are kept in a file, so that a bookmark outlives the server and any process can pair
    a device.
    """

    def __init__(self, home: Path) -> None:
        self.token = secrets.token_urlsafe(24)
        self.home, self._file = home, home / "access.json"
        self._guess_lock = threading.Lock()
        self._wrong_guesses, self._next_guess = 0, 0.0
        with self._editing_file() as stored:
            # Release 1.1 listed devices under this key. Their cookies were sent unencrypted.
            stored.pop("devices", None)
            stored.setdefault("cookie", secrets.token_urlsafe(32))
            # Cookies take no notice of ports, so each folder's has a name of its own.
            self.cookie_name: str = stored.setdefault("name", f"grimoire-{secrets.token_hex(4)}")

    def visitor(self, cookie: str) -> str:
        """Whose cookie this is: `COMPUTER`, a paired device's id, or "" for a stranger."""
        stored, proof = self._read(), _hashed(cookie)
        if cookie and secrets.compare_digest(proof, _hashed(stored.get("cookie", ""))):
            return COMPUTER
        known = (d for d in stored.get("paired", ()) if secrets.compare_digest(d["proof"], proof))
        if (device := next(known, None)) is None:
            return ""
        if device.get("used") != (today := date.today().isoformat()):
            with suppress(UserError):  # a full disk shuts nobody out
                self._change(device["id"], used=today)
        return str(device["id"])

    def is_token(self, token: str) -> bool:
        return secrets.compare_digest(_hashed(token), _hashed(self.token))

    def computer_cookie(self) -> str:
        with self._editing_file() as stored:
            return str(stored.setdefault("cookie", secrets.token_urlsafe(32)))

    def new_code(self) -> str:
        """Make a code that pairs one device. It takes the place of any earlier one."""
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))
        with self._editing_file() as stored:
            stored["code"] = {"proof": _hashed(code), "until": time.time() + CODE_SECONDS}
        return f"{code[:4]}-{code[4:]}"

    def pair(self, typed: str, name: str) -> str:
        """Use up the typed code, and return a cookie for the device called `name`.

        After `FREE_GUESSES` wrong codes, each further try must wait twice as long as the last.
        """
        proof = _hashed("".join(filter(str.isalnum, typed.upper())))
        with self._guess_lock:
            if (pause := math.ceil(self._next_guess - time.monotonic())) > 0:
                raise TooSoon(f"Too many wrong codes were tried. Try again in {pause} s.")
            with self._editing_file() as stored:
                code = stored.get("code", {"proof": "", "until": 0})
                right = secrets.compare_digest(code["proof"], proof) and time.time() < code["until"]
                if right:
                    del stored["code"]
            self._wrong_guesses = 0 if right else self._wrong_guesses + 1
            if self._wrong_guesses >= FREE_GUESSES:
                pause = min(2 ** min(self._wrong_guesses - FREE_GUESSES + 1, 10), LONGEST_PAUSE)
                self._next_guess = time.monotonic() + pause
        if not right:
            raise UserError(
                "That code is wrong, used, or over ten minutes old. "
                "Get a new one on the computer, and try again."
            )
        return self.admit(name)

    def admit(self, name: str) -> str:
        """Add a device to the list, under a name that no other has, and give its cookie."""
        cookie, now = secrets.token_urlsafe(32), datetime.now().isoformat(timespec="minutes")
        name = " ".join(name.split())[:NAME_LIMIT]
        with self._editing_file() as stored:
            taken = {device["name"] for device in stored.get("paired", ())}
            names = chain([name], (f"{name} {number}" for number in count(2)))
            name = next(each for each in names if each not in taken)
            device = Device(secrets.token_hex(4), name, now, _hashed(cookie))
            stored.setdefault("paired", []).append(asdict(device))
        return cookie

    def devices(self) -> list[Device]:
        return [Device(**device) for device in self._read().get("paired", ())]

    def forget(self, id: str) -> None:
        with self._editing_file() as stored:
            stored["paired"] = [device for device in stored.get("paired", ()) if device["id"] != id]

    def _change(self, id: str, **fields: str) -> None:
        with self._editing_file() as stored:
            for device in stored.get("paired", ()):
                if device["id"] == id:
                    device.update(fields)

    def _read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            if isinstance(stored := json.loads(self._file.read_bytes()), dict):
                return stored
        return {}

    @contextmanager
    def _editing_file(self) -> Iterator[dict[str, Any]]:
        """Lock the file and yield its contents, which are written back if they are changed."""
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._file.with_suffix(".lock")):
                before = json.dumps(stored := self._read())
                yield stored
                if (after := json.dumps(stored)) != before:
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
