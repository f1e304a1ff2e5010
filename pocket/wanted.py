"""Make the parts of the site that come only when wanted: the muse's small model, and rarer fonts.

`companion/host/browser/wanted_files.py` fetches them.
"""

import gzip
import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from fontTools.ttLib import TTFont

from companion.muse.calls import Call
from companion.muse.models import model_store
from companion.muse.models.backends import situations_in
from companion.muse.questions import situations

FOLDER = "wanted/"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # of `model_store.EMBEDDER`
_DIGESTS = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_PIECE = 3_000_000  # bytes; a download that breaks loses one piece at most
_GOOGLE = "@expo-google-fonts/{}/400Regular/{}_400Regular.ttf"
# The likeliest first, for a character that several have.
_FONTS = {
    "NotoEmoji": _GOOGLE.format("noto-emoji", "NotoEmoji"),
    "DejaVuSans": "dejavu-fonts-ttf/ttf/DejaVuSans.ttf",
    "NotoSerifSC": _GOOGLE.format("noto-serif-sc", "NotoSerifSC"),
    "NotoSerifJP": _GOOGLE.format("noto-serif-jp", "NotoSerifJP"),
    "NotoSerifKR": _GOOGLE.format("noto-serif-kr", "NotoSerifKR"),
}

Files = dict[str, bytes]


def files(npm: Path) -> Files:
    """The parts, each in a folder of its own; their index; and what each font can print."""
    parts = {"muse": _muse(npm)}
    parts |= {name: _in_pieces("font", (npm / path).read_bytes()) for name, path in _FONTS.items()}
    made, index = {}, dict[str, dict[str, int]]()
    for part, held in parts.items():
        for name, data in held.items():
            made[path := f"{FOLDER}{part}/{name}"] = data
            index.setdefault(part, {})[path] = len(gzip.compress(data, 4))  # near enough to show
    coverage = {name: _pattern(TTFont(npm / path).getBestCmap()) for name, path in _FONTS.items()}
    return made | {
        "wanted.json": json.dumps(index).encode(),
        "typst/fonts.json": json.dumps(coverage, ensure_ascii=False).encode(),
    }


def _model_in(folder: Path) -> Path:
    """Put the pinned model there, as the muse keeps it on a computer."""
    from huggingface_hub import hf_hub_download

    for name, digest in _DIGESTS.items():
        file = Path(hf_hub_download(model_store.EMBEDDER, name, revision=REVISION))
        if hashlib.sha256(file.read_bytes()).hexdigest() != digest:
            raise SystemExit(f"{file} is not the file that is pinned. Delete it, and build again.")
        shutil.copy(file, folder / Path(name).name)
    return folder


def _muse(npm: Path) -> Files:
    if not model_store.can_embed():
        raise SystemExit("The site needs the small model's extra: pip install -e '.[muse-small]'")
    from companion.muse.models.onnx_embedder import OnnxEmbedder

    runtime = npm / "onnxruntime-web" / "dist"
    with tempfile.TemporaryDirectory() as temporary:
        model, cache = _model_in(Path(temporary)), Path(temporary, "situations.sqlite")
        situations_in(OnnxEmbedder(model), cache).likeness("", situations.examples(), Call())
        return {
            "runtime.mjs": (runtime / "ort.wasm.bundle.min.mjs").read_bytes(),
            "tokenizers.mjs": (
                npm / "@huggingface/tokenizers/dist/tokenizers.min.mjs"
            ).read_bytes(),
            "tokenizer.json": (model / "tokenizer.json").read_bytes(),
            "situations.sqlite": cache.read_bytes(),
            "runtime.wasm": (runtime / "ort-wasm-simd-threaded.wasm").read_bytes(),
            **_in_pieces("model", (model / "model_quantized.onnx").read_bytes()),
        }


def _in_pieces(name: str, data: bytes) -> Files:
    starts = range(0, len(data), _PIECE)
    return {f"{name}.{number}": data[at : at + _PIECE] for number, at in enumerate(starts)}


def _pattern(code_points: Iterable[int]) -> str:
    """A regular expression for any one of these characters."""
    runs = groupby(enumerate(sorted(code_points)), lambda pair: pair[1] - pair[0])
    spans = ([re.escape(chr(point)) for _, point in run] for _, run in runs)
    return "[{}]".format("".join(f"{s[0]}-{s[-1]}" if s[1:] else s[0] for s in spans))
