"""A computer's `Embedder`: the small model that the muse has downloaded, under ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

# The library would otherwise report on its use to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.host.embedder import TOKENS, WIDTH


@lru_cache(maxsize=1)
def _load(model: Path) -> tuple[Any, Any]:
    """The tokenizer and the model, which every game shares."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.disable_telemetry_events()
    try:
        tokenizer = Tokenizer.from_str((model / "tokenizer.json").read_text("utf-8"))
        session = onnxruntime.InferenceSession(
            model / "model_quantized.onnx", options, providers=["CPUExecutionProvider"]
        )
    except Exception as error:  # both libraries raise the bare class
        raise UserError(f"The model in {model} is damaged.", remedy("muse-delete-model")) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(TOKENS)
    return tokenizer, session


class OnnxEmbedder:
    def __init__(self, model: Path) -> None:
        self._tokenizer, self._session = _load(model)

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        return [self._embed(text) for text in texts]

    def cosines(self, vectors: bytes, vector: bytes) -> list[float]:
        matrix = np.frombuffer(vectors, np.float32).reshape(-1, WIDTH)
        return list((matrix @ np.frombuffer(vector, np.float32)).tolist())

    def _embed(self, text: str) -> bytes:
        ids = np.array([self._tokenizer.encode(text).ids], "i8")
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vector = self._session.run(None, feed)[0][0].mean(axis=0)
        return bytes((vector / np.linalg.norm(vector)).astype(np.float32).tobytes())
