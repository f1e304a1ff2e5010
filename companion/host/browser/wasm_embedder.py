"""A browser's small model: the same file as a computer's, under ONNX Runtime Web."""

from array import array
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from companion.base.errors import UserError
from companion.base.progress import Progress
from companion.host.browser.tasks import Tasks
from companion.host.browser.wanted_files import NotFetched, WantedFiles
from companion.host.embedder import TOKENS, WIDTH

_PART = "muse"
_SIZE = WIDTH * 4  # bytes of a vector


class WasmEmbedder:
    def __init__(self, tasks: Tasks, files: WantedFiles) -> None:
        self._tasks, self._files = tasks, files
        self._sent, self._key = b"", 0

    def is_kept(self) -> bool:
        return not self._files.lacking(_PART)

    def download_size(self) -> int:
        return self._files.size(_PART)

    def download(self, progress: Progress) -> None:
        try:
            self._files.keep(_PART, "Downloading the muse’s model", progress)
        except NotFetched as error:
            raise UserError(
                "The muse's model could not be downloaded. Check your connection, and that this "
                "device has room. Then ask again: it goes on from where it stopped."
            ) from error

    def situations_cache(self) -> Path:
        return self._files.as_file("situations.sqlite", ["wanted/muse/situations.sqlite"])

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        options = {"texts": list(texts), "tokens": TOKENS, "paths": self._files.paths(_PART)}
        joined = self._tasks.run("embed", options)
        return [joined[at : at + _SIZE] for at in range(0, len(joined), _SIZE)]

    def cosines(self, vectors: bytes, vector: bytes) -> list[float]:
        """The vectors are megabytes, and are sent only if the worker does not hold them already."""
        if vectors != self._sent:
            self._sent, self._key = vectors, self._key + 1
        run = partial(self._tasks.run, "cosines", self._key, vector)
        return array("f", run() or run(vectors)).tolist()
