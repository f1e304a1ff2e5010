"""Make a GGUF file from a SmolLM2 model's safetensors, for a model that is published without one.

`python -m tests.muse.convert REPOSITORY` puts it where the muse keeps that repository's model.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

from companion.muse.models import model_store

Kind = gguf.GGMLQuantizationType
SMALL = 1_000_000_000  # bytes of weights below which 4 bits would spoil more than they save
_ROWS = 4096  # of a tensor, quantized at a time
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def install(repository: str) -> None:
    target = model_store.source_of(repository).path
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in _FILES:
            hf_hub_download(repository, name, local_dir=folder)
        convert(Path(folder), target)


def convert(folder: Path, target: Path) -> None:
    """Write `target` a tensor at a time, so that the whole model is never in memory."""
    config = _json(folder / "config.json")
    tensors = dict(_tensors(folder))
    bulk = Kind.Q8_0 if sum(each.nbytes for each in tensors.values()) < SMALL else Kind.Q4_0
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    part = target.with_suffix(".part")
    writer = gguf.GGUFWriter(part, "llama")
    try:
        _describe(writer, config, folder)
        for name, data in tensors.items():
            kind = _kind(name, data.shape, bulk)
            size = int(np.prod(gguf.quant_shape_to_byte_shape(data.shape, kind)))
            known = names.get_name(name, try_suffixes=(".weight",)) or name
            writer.add_tensor_info(known, data.shape, np.dtype("f4"), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, data in tensors.items():
            shape = data.shape
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring pairs, where the original rotates halves.
                data = data.reshape(count, 2, -1, shape[1]).swapaxes(1, 2).reshape(shape)
            writer.write_tensor_data(_quantized(data, _kind(name, shape, bulk)))
        writer.close()
        part.replace(target)
    finally:
        writer.close()
        part.unlink(missing_ok=True)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _kind(name: str, shape: tuple[int, ...], bulk: Kind) -> Kind:
    if len(shape) == 1:
        return Kind.F32
    return Kind.Q8_0 if "embed_tokens" in name or "lm_head" in name else bulk


def _tensors(folder: Path) -> Iterator[tuple[str, Any]]:
    """Each tensor's bfloat16 numbers, mapped from its file."""
    for shard in sorted(folder.glob("model*.safetensors")):
        data = np.asarray(np.memmap(shard, mode="r"))
        base = 8 + int.from_bytes(data[:8].tobytes(), "little")
        for name, about in json.loads(data[8:base].tobytes()).items():
            if name != "__metadata__":
                start, end = about["data_offsets"]
                yield name, data[base + start : base + end].view("<u2").reshape(about["shape"])


def _quantized(data: Any, kind: Kind) -> Any:
    parts = []
    for start in range(0, len(data), _ROWS):
        wide = data[start : start + _ROWS].astype(np.uint32)
        wide <<= 16  # a bfloat16 is the upper half of a float32
        parts.append(gguf.quantize(wide.view(np.float32), kind))
    return np.concatenate(parts)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any], folder: Path) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    tokenizer = _json(folder / "tokenizer.json")
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | added
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = dict.fromkeys(added, gguf.TokenType.USER_DEFINED)
    kinds |= dict.fromkeys(special, gguf.TokenType.CONTROL)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(folder / "tokenizer_config.json")["chat_template"])


if __name__ == "__main__":
    install(sys.argv[1])
