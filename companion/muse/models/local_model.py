"""The embedded back end: llama.cpp in a child process, reached on loopback with a random key."""

import contextlib
import hashlib
import os
import re
import secrets
import threading
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

from companion.base import paths
from companion.base.errors import UserError
from companion.base.prose import printable, shortened
from companion.host.computer.computer import COMPUTER
from companion.host.computer.processes import start_script
from companion.muse.calls import POLL_SECONDS, Call
from companion.muse.models import libraries
from companion.muse.models.chat import Endpoint, Request
from companion.muse.models.server_errors import ServerError

SLOTS = {"notice": 0, "spell": 1}
# SmolLM3's template puts today's date before our examples, unless it is told this. They would then
# have to be read anew each day.
_UNDATED = "/system_override"
_LOAD_ERROR = "error loading model: "
_WRONG_ENGINE = re.compile(
    r"^(Attribute|Import|ModuleNotFound|Type|OS)Error|unknown (model architecture|pre-tokenizer)"
)


def spare_cores() -> int:
    """All but one: with none to spare, llama.cpp's threads wait on each other and crawl."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min((cores or 2) - 1, 8))


def _primers() -> Path:
    """Where a model's state after reading our examples is kept. No player's text is in it."""
    return paths.cache_dir() / "primers"


class _Engine:
    """One run of the child process."""

    def __init__(self, path: Path) -> None:
        key = secrets.token_urlsafe(24)
        self.endpoint: Endpoint | None = None
        self.loaded_or_failed = threading.Event()
        self.priming = threading.Lock()
        self.primed: set[str] = set()
        script = Path(__file__).with_name("engine.py")
        self.process = start_script(
            script,
            [str(path), str(spare_cores()), str(_primers())],
            {k: v for k, v in os.environ.items() if not k.startswith(("GRIMOIRE_", "LLAMA_"))},
        )
        self._errors: deque[str] = deque(maxlen=50)  # the last lines of its standard error
        self._errors_ended = threading.Event()
        COMPUTER.start(self._read_errors)
        COMPUTER.start(lambda: self._connect(key))

    def failure(self, path: Path) -> UserError:
        """Why the model did not load, in the engine's own words."""
        self._errors_ended.wait(5)
        errors = list(self._errors)
        loading = (line.partition(_LOAD_ERROR)[2] for line in errors if _LOAD_ERROR in line)
        last = errors[-1] if errors else f"it ended with status {self.process.poll()}"
        why = shortened(next(loading, last), 200).rstrip(".")
        if libraries.lacks_windows_runtime(why):
            return UserError(f"The model cannot run here ({why}).", libraries.WINDOWS_RUNTIME)
        if _WRONG_ENGINE.search(why):
            return UserError(
                f"The model's engine, xllamacpp, cannot run it ({why}). The download is not at "
                "fault. Upgrade xllamacpp, or install grimoire-companion[muse] again."
            )
        return UserError(
            f"{path} could not be loaded ({why}). If it is damaged, delete it and download it "
            "again; if it is too much for this machine, name another in the settings."
        )

    def _read_errors(self) -> None:
        """All the time, since the child would block on a full pipe."""
        assert self.process.stderr
        with contextlib.suppress(OSError, ValueError), self.process.stderr as errors:
            for line in errors:
                if text := " ".join(printable(line.decode(errors="replace")).split()):
                    self._errors.append(text)
        self._errors_ended.set()

    def _connect(self, key: str) -> None:
        """Give the child its key, and wait for its address, which comes once it has loaded."""
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(OSError, ValueError, UserError), self.process.stdout as report:
            self.process.stdin.write(key.encode() + b"\n")
            self.process.stdin.flush()
            self.endpoint = Endpoint(report.readline().decode(), key, label="The model")
        self.loaded_or_failed.set()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with contextlib.suppress(OSError):
            self.process.stdin.close()


class LocalModel:
    """A GGUF file, loaded at first need and kept until `close`."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self._engine: _Engine | None = None
        self._lock = threading.Lock()
        self._template_has_date = False

    def complete(self, request: Request, call: Call) -> str:
        if not (self._engine and request.task in self._engine.primed):
            call.report("Waking the muse", 0)
        try:
            endpoint = self._primed(request, call)
            call.report("Thinking", 0)
            return endpoint.complete(self._body(request), call)
        except UserError:
            if (engine := self._engine) and engine.endpoint and engine.process.poll() is not None:
                raise UserError(
                    "The model stopped, perhaps for want of memory. Ask again to restart it."
                ) from None
            raise

    def warm(self, request: Request, call: Call) -> None:
        self._primed(request, call).complete(self._body(request) | {"max_tokens": 1}, call)

    def close(self) -> None:
        with self._lock:
            if self._engine:
                self._engine.stop()
            self._engine = None

    def _body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = request.body() | request.options()
        body["id_slot"] = SLOTS[request.task]
        if self._template_has_date:
            body["messages"][0]["content"] += f" {_UNDATED}"
        return body

    def _primed(self, request: Request, call: Call) -> Endpoint:
        """The model with the task's examples read. That is most of the work of a first answer,
        so it is done once, and the result kept for later runs."""
        engine, endpoint = self._ready(call)
        with call.holding(engine.priming):
            if request.task not in engine.primed:
                self._template_has_date = (
                    _UNDATED in endpoint.send("/props", None, call)["chat_template"]
                )
                examples = replace(request, messages=(*request.messages[:-1], ("user", "")))
                slot, name = f"/slots/{SLOTS[request.task]}?action=", self._primer(examples)
                try:
                    endpoint.send(slot + "restore", {"filename": name}, call)
                except ServerError:
                    call.report("Reading its examples, which it does only once", 0)
                    endpoint.complete(self._body(examples) | {"max_tokens": 1}, call)
                    with contextlib.suppress(OSError, ServerError):
                        _primers().mkdir(parents=True, exist_ok=True)
                        for stale in _primers().glob(f"{request.task}-*"):
                            stale.unlink()
                        endpoint.send(slot + "save", {"filename": name}, call)
                engine.primed.add(request.task)
        return endpoint

    def _primer(self, examples: Request) -> str:
        facts: list[object] = [examples.messages, self.path]
        with contextlib.suppress(OSError):
            facts += [self.path.stat().st_mtime_ns, self.path.stat().st_size]
        digest = hashlib.blake2b(ascii(facts).encode(), digest_size=8).hexdigest()
        return f"{examples.task}-{digest}.bin"

    def _ready(self, call: Call) -> tuple[_Engine, Endpoint]:
        with self._lock:
            call.check()
            if self._engine and self._engine.process.poll() is not None:
                self._engine.stop()
                self._engine = None
            try:
                engine = self._engine = self._engine or _Engine(self.path)
            except OSError as error:
                raise UserError(
                    f"The model cannot be started ({error.strerror}). Close other programs."
                ) from error
        while not engine.loaded_or_failed.wait(POLL_SECONDS):
            call.check()
        call.check()
        if engine.endpoint is None:
            raise engine.failure(self.path)
        return engine, engine.endpoint
