"""Compare passages by the vectors of all-mpnet-base-v2, which is slower and sees further.

It is run in NumPy from the publisher's own weights, mapped from their file.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.muse.calls import Call
from companion.muse.embeddings import TOKENS, Embeddings

LAYERS, HEADS = 12, 12
_FIRST_POSITION = 2


class LargeEmbeddings(Embeddings):
    width = 768

    def likeness(self, query: str, texts: Sequence[str], call: Call) -> list[float]:
        self.learn(texts, call)
        return list((self._matrix @ self._embed(query)).tolist())

    def _open(self, model: Path) -> tuple[Any, Any]:
        return _load(model)

    def _vector(self, text: str, source: str) -> Any:
        return self._embed(text)

    def _embed(self, text: str) -> Any:
        ids = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        vector = _Network(self._session).states(ids).mean(axis=0)
        return (vector / np.linalg.norm(vector)).astype(np.float32)


class _Network:
    def __init__(self, weights: dict[str, Any]) -> None:
        self._weights = weights

    def states(self, ids: list[int]) -> Any:
        positions = self._weights["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
        words = self._weights["embeddings.word_embeddings.weight"][ids]
        state = self._normal(words + positions[: len(ids)], "embeddings")
        bias = self._weights["encoder.relative_attention_bias.weight"][_buckets(len(ids))]
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            attended = self._attention(state, f"{layer}.attention.attn", bias.transpose(2, 0, 1))
            state = self._normal(state + attended, f"{layer}.attention")
            wide = self._linear(state, f"{layer}.intermediate.dense")
            wide *= 0.5 * (1 + np.tanh(0.79788 * (wide + 0.044715 * wide * wide * wide)))  # GELU
            narrow = self._linear(wide, f"{layer}.output.dense")
            state = self._normal(state + narrow, f"{layer}.output")
        return state

    def _attention(self, state: Any, name: str, bias: Any) -> Any:
        query, key, value = (
            self._linear(state, f"{name}.{part}").reshape(len(state), HEADS, -1).swapaxes(0, 1)
            for part in "qkv"
        )
        shares = query @ key.swapaxes(1, 2) * query.shape[2] ** -0.5 + bias
        shares = np.exp(shares - shares.max(axis=2, keepdims=True))
        mixed = (shares / shares.sum(axis=2, keepdims=True)) @ value
        return self._linear(mixed.swapaxes(0, 1).reshape(state.shape), f"{name}.o")

    def _linear(self, state: Any, name: str) -> Any:
        return (self._weights[f"{name}.weight"] @ state.T).T + self._weights[f"{name}.bias"]

    def _normal(self, state: Any, name: str) -> Any:
        state = (state - state.mean(1, keepdims=True)) / np.sqrt(state.var(1, keepdims=True) + 1e-5)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return state * scale + shift


def _buckets(count: int) -> Any:
    """For each pair of tokens, one of 32 kinds of distance: 16 each way, coarser beyond eight."""
    offset = np.arange(count)[:, None] - np.arange(count)
    far = 8 + (np.log(np.maximum(abs(offset), 1) / 8) / np.log(16) * 8).astype(int)
    return 16 * (offset < 0) + np.where(abs(offset) < 8, abs(offset), np.minimum(far, 15))


@lru_cache(maxsize=1)
def _load(model: Path) -> tuple[Any, dict[str, Any]]:
    """A safetensors file is the length of a JSON table of contents, that table, and the numbers."""
    try:
        tokenizer = Tokenizer.from_str((model / "tokenizer.json").read_text("utf-8"))
        data = np.asarray(np.memmap(model / "model.safetensors", mode="r"))
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        weights = {}
        for name, about in json.loads(data[8:start].tobytes()).items():
            if about.get("dtype") == "F32":
                first, last = about["data_offsets"]
                numbers = data[start + first : start + last].view("<f4")
                # Numbers that are not aligned in the file are copied, or they would be slow.
                weights[name] = np.require(numbers, requirements="A").reshape(about["shape"])
    except Exception as error:  # the tokenizer raises the bare class
        raise UserError(f"The model in {model} is damaged.", remedy("muse-delete-model")) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(TOKENS)
    return tokenizer, weights
