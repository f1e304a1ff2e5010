"""Fetching models from the Hugging Face hub.

The hub's own downloader throws a broken download away, so only its addresses, credentials and
connection are used here.
"""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import filelock
import huggingface_hub as hub
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined,unused-ignore]

from companion.base import paths
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Cancelled
from companion.muse.calls import Call
from companion.muse.models import model_store

_QUANTS = ("q4_k_m", "q4_0", "q4_k", "q4", "q5", "q8")  # best first
_TO_CONVERT = ("config.json", "tokenizer.json", "tokenizer_config.json")
_PUBLISHED = {"HuggingFaceTB/SmolLM3-3B": "ggml-org/SmolLM3-3B-GGUF"}  # where its GGUF is
_GATED = "If its page asks you to accept terms, do so and set HF_TOKEN; or choose another model."
_RESUMES = remedy("muse-resume")


def get_model(source: model_store.ModelSource, call: Call) -> None:
    _guarded(source.name, lambda: _get_model(source, call), call)


def get_embedder(call: Call) -> None:
    def get() -> None:
        for name in model_store.EMBEDDER_FILES:
            fetch(model_store.EMBEDDER, name, model_store.embedder_dir() / Path(name).name, call)

    _guarded(model_store.EMBEDDER, get, call)


def _guarded(name: str, work: Callable[[], None], call: Call) -> None:
    """One download at a time, cancellable even when it stalls, with any fault as a sentence."""

    def alone() -> None:
        paths.models_dir().mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(paths.models_dir() / "download.lock")
        while True:
            try:
                with lock.acquire(timeout=0.5):
                    return work()
            except filelock.Timeout:
                call.report("Waiting for another download", 0)

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    call.report(f"Looking for {name}", 0)
    try:
        call.apart(alone)
    except (UserError, Cancelled):
        raise
    except Exception as error:  # the hub's HTTP library differs from one version to the next
        if isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        else:
            cause = f"status {_status(error)}" if _status(error) else "no connection, or it broke"
        advice = _GATED if _status(error) in (401, 403) else _RESUMES
        raise UserError(f"{name} could not be downloaded ({cause}).", advice) from error


def _status(error: Exception) -> int:
    return int(getattr(getattr(error, "response", None), "status_code", 0))


def _files(repository: str) -> list[str]:
    """A repository's files, or none if the hub does not serve it."""
    try:
        return list(hub.HfApi().list_repo_files(repository))
    except hub.errors.HfHubHTTPError as error:
        if _status(error) in (401, 403, 404):
            return []
        raise


def _get_model(source: model_store.ModelSource, call: Call) -> None:
    if source.path.is_file():
        return
    own = _files(source.repository)
    sibling = _PUBLISHED.get(source.repository, f"{source.repository}-GGUF")
    if name := choose(own, source.wanted):
        return fetch(source.repository, name, source.path, call)
    if name := choose(_files(sibling), source.wanted):
        return fetch(sibling, name, source.path, call)
    shards = [name for name in own if re.fullmatch(r"model(-\d+-of-\d+)?\.safetensors", name)]
    if source.wanted or not shards or not set(_TO_CONVERT) <= set(own):
        raise UserError(
            f"huggingface.co serves no model in one GGUF file under the name {source.name}. "
            "Check muse_model."
        )
    from companion.muse.models import convert

    folder = source.path.with_suffix(".source")
    for name in (*_TO_CONVERT, *{"chat_template.jinja"} & set(own)):
        fetch(source.repository, name, folder / name, call)
    convert.check(folder, source.name)
    for name in shards:
        fetch(source.repository, name, folder / name, call)
    convert.convert(folder, source.path, call)
    shutil.rmtree(folder, ignore_errors=True)


def choose(files: list[str], wanted: str = "") -> str:
    """The whole GGUF model that is asked for, or else the one nearest to 4 bits."""
    whole = [
        name
        for name in sorted(files, key=len)
        if name.lower().endswith(".gguf")
        and wanted.lower() in name.lower()
        and not re.search(r"mmproj|imatrix|-\d+-of-\d+", name.lower())
    ]
    best = (name for quant in _QUANTS for name in whole if quant in name.lower())
    return next(best, whole[0] if whole else "")


def fetch(repository: str, name: str, target: Path, call: Call) -> None:
    """One file, taken up where an earlier try stopped, and checked before it gets its name."""
    if target.is_file():
        return
    url = hub.hf_hub_url(repository, name)
    about = hub.get_hf_file_metadata(url)
    size, version = about.size or 0, re.sub(r"\W", "", about.etag or "")
    part = target.with_name(f"{target.name}.{version[:12]}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    for stale in target.parent.glob(f"{target.name}.*.part"):
        if stale != part:
            stale.unlink()
    have = part.stat().st_size if part.exists() else 0
    if shutil.disk_usage(target.parent).free < size - have:
        raise UserError(f"{name} needs {_amount(size)} in {target.parent}. Make room there.")
    if have < size or not size:
        _stream(url, part, have, size, f"Downloading {repository} ({_amount(size)})", call)
    if part.stat().st_size < size:
        raise UserError(f"The download of {repository} broke off.", _RESUMES)
    if len(version) == 64:  # a large file's version is its SHA-256
        call.report(f"Checking {repository}", 0)
        with part.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if digest != version:
            part.unlink()
            raise UserError(f"{repository} arrived damaged.", remedy("muse-setup-again"))
    part.replace(target)


def _stream(url: str, part: Path, have: int, size: int, doing: str, call: Call) -> None:
    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
    patience = max(30, hub.constants.HF_HUB_DOWNLOAD_TIMEOUT)
    with hub.get_session().stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=patience
    ) as response:
        response.raise_for_status()
        with part.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                call.report(doing, file.tell() / size if size else 0)


def _amount(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"
