"""A SmolLM2 or SmolLM3 model's safetensors as one quantized GGUF file, for when no GGUF can be had."""

import json
import re
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from companion.base.errors import UserError
from companion.muse.calls import Call

Kind = gguf.GGMLQuantizationType
SMALL = 1_000_000_000  # bytes of weights below which 4 bits would spoil more than they save
# By a model's class: llama.cpp's names for it and for its pre-tokenizer, and the steps of that.
_LAYOUTS = {
    "LlamaForCausalLM": ("llama", "smollm", ["Digits", "ByteLevel"]),
    "SmolLM3ForCausalLM": ("smollm3", "smaug-bpe", ["Split", "ByteLevel"]),
}


def check(folder: Path, name: str) -> None:
    """Refuse a model of another layout from its small files, before its weights are fetched."""
    config = _json(folder / "config.json")
    steps = (_json(folder / "tokenizer.json").get("pre_tokenizer") or {}).get("pretokenizers", [])
    if (
        not (layout := _layout(config))
        or config.get("rope_scaling")
        or config.get("torch_dtype", config.get("dtype")) != "bfloat16"
        or [step.get("type") for step in steps] != layout[2]
        or not _chat_template(folder)
    ):
        raise UserError(
            f"{name} has no GGUF file, and only SmolLM2 and SmolLM3 can be converted. "
            "Set muse_model to a repository that holds a GGUF file."
        )


def convert(folder: Path, target: Path, call: Call) -> None:
    """Write `target` a tensor at a time, so that the whole model is never in memory."""
    config = _json(folder / "config.json")
    shards = sorted(folder.glob("model*.safetensors"))
    bulk = Kind.Q8_0 if sum(shard.stat().st_size for shard in shards) < SMALL else Kind.Q4_0
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    part = target.with_suffix(".part")
    architecture, pre_tokenizer, _ = _LAYOUTS[config["architectures"][0]]
    writer = gguf.GGUFWriter(part, architecture)
    try:
        _describe(writer, config, folder, pre_tokenizer)
        tensors = {name: about for shard in shards for name, about in _tensors(shard).items()}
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
            data = _read(about)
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


def _layout(config: dict[str, Any]) -> tuple[str, str, list[str]] | None:
    return _LAYOUTS.get(str((config.get("architectures") or [""])[0]))


def _chat_template(folder: Path) -> str:
    """Less the tags that mark a reply for training, which only Hugging Face's Jinja knows."""
    file, config = folder / "chat_template.jinja", _json(folder / "tokenizer_config.json")
    template = file.read_text("utf-8") if file.is_file() else config.get("chat_template", "")
    return re.sub(r"\s*{%-? (end)?generation -?%}\s*", "", str(template))


def _tensors(shard: Path) -> dict[str, dict[str, Any]]:
    with shard.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        listed = json.loads(file.read(length))
    listed.pop("__metadata__", None)
    return {name: about | {"shard": shard, "base": 8 + length} for name, about in listed.items()}


def _read(about: dict[str, Any]) -> Any:
    start, end = about["data_offsets"]
    narrow = np.fromfile(about["shard"], "<u2", (end - start) // 2, offset=about["base"] + start)
    wide = narrow.astype(np.uint32)
    wide <<= 16  # a bfloat16 is the upper half of a float32
    return wide.view(np.float32).reshape(about["shape"])


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any], folder: Path, pre: str) -> None:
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
    added = {
        each["content"]: gguf.TokenType.CONTROL if each["special"] else gguf.TokenType.USER_DEFINED
        for each in tokenizer["added_tokens"]
    }
    vocabulary = tokenizer["model"]["vocab"] | {
        token["content"]: token["id"] for token in tokenizer["added_tokens"]
    }
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre)
    writer.add_token_list(tokens)
    writer.add_token_types([added.get(token, gguf.TokenType.NORMAL) for token in tokens])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    if config.get("bos_token_id") is not None:
        writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_chat_template(folder))
