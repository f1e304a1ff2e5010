"""What the muse needs of its small model, wherever that runs.

A vector is `WIDTH` floats of 32 bits, as bytes, since a browser has no numpy.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from companion.base.progress import Progress

WIDTH = 384
TOKENS = 256  # what the model was made for; its tokenizer's file says 128


class Embedder(Protocol):
    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        """The mean of each text's first `TOKENS` tokens, at unit length.

        Each is run alone: in a batch, a quantized model's vectors depend on their company.
        """
        ...

    def cosines(self, vectors: bytes, vector: bytes) -> list[float]:
        """The product of each of these vectors, which lie end to end, with one other."""
        ...


class HostedEmbedder(Embedder, Protocol):
    """A small model that the host itself fetches and runs. Any method may raise `UserError`."""

    def is_kept(self) -> bool:
        """Whether it can run with no download."""
        ...

    def download_size(self) -> int:
        """In bytes."""
        ...

    def download(self, progress: Progress) -> None: ...

    def situations_cache(self) -> Path:
        """A cache, as `Embeddings` writes one, with the vectors of the written situations."""
        ...
