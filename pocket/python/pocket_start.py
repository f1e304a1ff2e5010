"""Start the game under Pyodide. Large libraries are unpacked when they are first imported."""

import gc
import json
import random
import sys
from importlib import invalidate_caches
from pathlib import Path
from typing import Any


class LaterLibraries:
    """An import hook that finds nothing itself, but puts a library where the next one looks."""

    def __init__(self, call_task: Any, unpack: Any) -> None:
        self._call_task, self._unpack = call_task, unpack
        self._archives = json.loads(Path(__file__).with_name("later.json").read_bytes())

    def find_spec(self, name: str, *_: object) -> None:
        from companion.host.browser.tasks import Tasks

        if archive := self._archives.get(name):
            self._unpack(Tasks(self._call_task).run("fetched", archive))
            self._archives = {k: v for k, v in self._archives.items() if v != archive}
            invalidate_caches()


def load() -> None:
    """Load all that is the same for every player. A snapshot of the memory is then kept."""
    gc.disable()  # imports make much that lasts, and next to no garbage
    from companion.ui.web.pocket import serving

    serving.load_shared()
    gc.freeze()
    gc.enable()


def start(call_task: Any, unpack: Any) -> Any:
    from companion.ui.web.pocket.serving import Pocket

    random.seed()  # or every start from one snapshot would have the same numbers
    sys.meta_path.insert(0, LaterLibraries(call_task, unpack))
    return Pocket(call_task)
