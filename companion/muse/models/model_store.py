"""Which models the settings mean, and where they are kept. Nothing here touches the network."""

import hashlib
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.muse.calls import Consent

LARGE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
EMBEDDER = "Xenova/all-MiniLM-L6-v2"  # the small model
EMBEDDER_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
NO_MODEL = ("none", "off")
_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:[:/](\w[\w./-]*))?", re.ASCII)
_PASTED = re.compile(r"^(https://)?(huggingface|hf)\.co/|/(blob|resolve|tree)/main|\?.*|/$")


@dataclass(frozen=True)
class ModelSource:
    """A language model: a file of the player's, or a repository and the file that it becomes."""

    name: str
    path: Path
    repository: str = ""
    wanted: str = ""  # part of the name of one of the repository's files


def can_run() -> bool:
    """Whether the `muse-large` extra, which runs a language model, is installed."""
    return all(find_spec(name) for name in ("xllamacpp", "huggingface_hub"))


def can_embed() -> bool:
    """Whether the `muse-small` extra is installed."""
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers", "huggingface_hub"))


def embedder_dir() -> Path:
    return paths.models_dir() / slug(EMBEDDER)


def has_embedder() -> bool:
    return all((embedder_dir() / Path(name).name).is_file() for name in EMBEDDER_FILES)


def source_of(setting: str) -> ModelSource:
    typed = setting.strip().strip("\"'") or LARGE
    try:
        path = paths.expanded(Path(typed))
        if path.is_file():
            with path.open("rb") as file:
                if file.read(4) != b"GGUF":
                    raise UserError(
                        f"{path} is not a GGUF model. Name one that is, in the settings."
                    )
            return ModelSource(path.name, path.absolute())
    except OSError as error:
        raise UserError(
            f"{typed} cannot be read. Check the file, and the model's name in the settings."
        ) from error
    match = _REPOSITORY.fullmatch(_PASTED.sub("", typed))
    if not match or match[1].lower().endswith(".gguf"):
        raise UserError(
            f"There is no model file at {typed}. In the settings, name a GGUF file or a repository "
            f"such as {LARGE}; for a server's model, give the server's address too."
        )
    # Players have models under these names, and would download them again if the names changed.
    mark = hashlib.blake2b(match[0].lower().encode(), digest_size=3).hexdigest()
    kept = paths.models_dir() / f"{slug(match[1].partition('/')[2])}-{mark}.gguf"
    return ModelSource(match[0], kept, match[1], match[2] or "")


def hosted_consent(size: int) -> Consent:
    """For the small model, where the host fetches it from the site that the game came from."""
    text = (
        f"The muse would download a small model ({size / 1e6:.0f} MB), to choose questions and "
        "recall passages by their meaning. It comes from this site, once, and then works offline. "
        "Nothing that you write leaves this device."
    )
    return Consent("download", EMBEDDER, text, "Download now?")


def download_consent(source: ModelSource | None, embedder: bool) -> Consent:
    names, parts = [], []
    if source:
        names.append(source.name)
        size = (
            "1.1 GB, and about 2 GB of memory while it runs"
            if source.name == LARGE
            else "its size is shown as it comes, and may be many GB"
        )
        parts.append(f"the language model {source.name} ({size})")
    if embedder:
        names.append(EMBEDDER)
        parts.append(
            "a small model (24 MB), to choose questions and recall passages by their meaning"
        )
    text = (
        f"The muse would download {' and '.join(parts)}. This is done once, and nothing that you "
        "write leaves this machine."
    )
    whence = f"From huggingface.co: {', '.join(names)}. Kept in: {paths.models_dir()}."
    return Consent("download", " ".join(names), text, "Download now?", source=whence)
