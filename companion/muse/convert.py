"""A SmolLM2 model's safetensors as one quantized GGUF file, for when no GGUF can be had."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import gguf
import numpy as np

from companion.base.errors import UserError
from companion.muse.calls import Call

Kind = gguf.GGMLQuantizationType
SMALL = 1_000_000_000  # bytes of weights below which 4 bits would spoil more than they save


def check(folder: Path, name: str) -> None:
    """Refuse a model of another layout from its small files, before its weights are fetched."""
    config = _json(folder / "config.json")
    steps = (_json(folder / "tokenizer.json").get("pre_tokenizer") or {}).get("pretokenizers", [])
    if (
        config.get("architectures") != ["LlamaForCausalLM"]
        or config.get("rope_scaling")
        or config.get("torch_dtype", config.get("dtype")) != "bfloat16"
        or [step.get("type") for step in steps] != ["Digits", "ByteLevel"]
        or "chat_template" not in _json(folder / "tokenizer_config.json")
    ):
        raise UserError(
            f"{name} has no GGUF file, and only SmolLM2's instruct models can be converted. "
            "Set muse_model to a repository that holds a GGUF file."
        )


def convert(folder: Path, target: Path, call: Call) -> None:
    """Write `target` a tensor at a time, so that the whole model is never in memory."""
    config = _json(folder / "config.json")
    weights = folder / "model.safetensors"
    bulk = Kind.Q8_0 if weights.stat().st_size < SMALL else Kind.Q4_0
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    part = target.with_suffix(".part")
    writer = gguf.GGUFWriter(part, "llama")
    try:
        _describe(writer, config, folder)
        with weights.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            tensors = json.loads(file.read(length))
            tensors.pop("__metadata__", None)
            for name, about in tensors.items():
                kind = _kind(name, about["shape"], bulk)
                size = int(np.prod(gguf.quant_shape_to_byte_shape(about["shape"], kind)))
                known = names.get_name(name, try_suffixes=(".weight",)) or name
                writer.add_tensor_info(known, about["shape"], np.dtype("f4"), size, kind)
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            for done, (name, about) in enumerate(tensors.items()):
                call.report("Converting the model", done / len(tensors))
                data = _read(file, 8 + length, about)
                if count := heads.get(name.split(".")[-2]):
                    # llama.cpp rotates neighbouring pairs, where the original rotates halves.
                    data = data.reshape(count, 2, -1, data.shape[1]).swapaxes(1, 2)
                    data = data.reshape(about["shape"])
                writer.write_tensor_data(gguf.quantize(data, _kind(name, about["shape"], bulk)))
        writer.close()
        part.replace(target)
    finally:
        writer.close()
        part.unlink(missing_ok=True)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _kind(name: str, shape: list[int], bulk: Kind) -> Kind:
    if len(shape) == 1:
        return Kind.F32
    return Kind.Q8_0 if "embed_tokens" in name or "lm_head" in name else bulk


def _read(file: BinaryIO, base: int, about: dict[str, Any]) -> Any:
    start, end = about["data_offsets"]
    file.seek(base + start)
    wide = np.frombuffer(file.read(end - start), "<u2").astype(np.uint32)
    wide <<= 16  # a bfloat16 is the upper half of a float32
    return wide.view(np.float32).reshape(about["shape"])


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
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(folder / "tokenizer_config.json")["chat_template"])
