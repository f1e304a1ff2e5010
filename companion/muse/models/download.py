"""Fetch models from the Hugging Face hub, with `huggingface_hub`.

Its `hf_hub_download` deletes a download that is stopped or breaks, and checks no digest. So this
calls `http_get`, the function beneath it, which retries and can go on from part of a file.
"""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import filelock
import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined,unused-ignore]

from companion.base import paths
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.sizes import file_size
from companion.muse.calls import Call
from companion.muse.models import model_store

_QUANTIZATIONS = ("q4_k_m", "q4_0", "q4_k", "q4", "q5", "q8")  # best first
# A publisher's GGUF files are usually in `owner/name-GGUF`. These are elsewhere.
_GGUF_REPOSITORIES = {"HuggingFaceTB/SmolLM3-3B": "ggml-org/SmolLM3-3B-GGUF"}
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|imatrix|-\d+-of-\d+", re.IGNORECASE)
_SHA256_LENGTH = 64


def download_model(source: model_store.ModelSource, call: Call) -> None:
    def get() -> None:
        if not source.path.is_file():
            repository, name = _find_gguf(source)
            _fetch(repository, name, source.path, call)

    _download(source.name, get, call)


def download_embedder(call: Call) -> None:
    def get() -> None:
        for name in model_store.EMBEDDER_FILES:
            if not (target := model_store.embedder_dir() / Path(name).name).is_file():
                _fetch(model_store.EMBEDDER, name, target, call)

    _download(model_store.EMBEDDER, get, call)


def _download(model: str, get: Callable[[], None], call: Call) -> None:
    """One download at a time, which the player can stop even when it stalls."""

    def get_under_lock() -> None:
        paths.models_dir().mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(paths.models_dir() / "download.lock")
        while True:
            try:
                with lock.acquire(timeout=0.5):
                    return get()
            except filelock.Timeout:
                call.report("Waiting for another download", 0)

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    call.report(f"Looking for {model}", 0)
    try:
        call.in_thread(get_under_lock)
    except (httpx2.HTTPError, OSError, ValueError) as error:
        cause, advice = _explained(error)
        raise UserError(f"{model} could not be downloaded ({cause}).", advice) from error


def _explained(error: Exception) -> tuple[str, str]:
    """The cause of a failure, and its remedy."""
    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set", "Unset it, and ask again."
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        if status in (401, 403, 404):
            return f"it was refused, with status {status}", (
                "If its page asks you to accept terms, do so and set HF_TOKEN. Otherwise, in "
                "the settings, name another repository, a GGUF file on this machine, or none."
            )
        return f"huggingface.co failed, with status {status}", remedy("muse-resume")
    if isinstance(error, OSError) and error.strerror:
        return error.strerror, f"Check that {paths.models_dir()} has room and can be written to."
    return "no connection, or it broke", remedy("muse-resume")


def _find_gguf(source: model_store.ModelSource) -> tuple[str, str]:
    """The repository and the name of the file: in the one named, or in its publisher's other."""
    other = _GGUF_REPOSITORIES.get(source.repository, f"{source.repository}-GGUF")
    exists = False
    for repository in (source.repository, other):
        try:
            about = hub.HfApi().model_info(
                repository, timeout=hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
            )
        except HfHubHTTPError as error:
            if error.response.status_code in (401, 404):  # 401 may mean private, or not there
                continue
            raise
        exists = True
        models = [file.rfilename for file in about.siblings or () if _is_model(file.rfilename)]
        if matching := [name for name in models if source.wanted.lower() in name.lower()]:
            return repository, min(matching, key=_preference)
        if models:
            likeliest = min(models, key=_preference)
            raise UserError(
                f"{repository} has no GGUF file with {source.wanted} in its name. In the "
                f"settings, name one that it has, such as {repository}:{likeliest}."
            )
    if exists:
        raise UserError(
            f"{source.repository} is not published as one GGUF file, which is what the muse runs. "
            "In the settings, name a repository that holds one or such a file, or clear the "
            "model's name to use ours."
        )
    raise UserError(
        f"huggingface.co serves no model under the name {source.repository}. Check the model's "
        "name in the settings; if the repository is private, set HF_TOKEN."
    )


def _is_model(name: str) -> bool:
    return name.lower().endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(name)


def _preference(name: str) -> tuple[int, int]:
    """Lowest for the file nearest to 4 bits, and among equals for the shortest name."""
    ranks = (rank for rank, mark in enumerate(_QUANTIZATIONS) if mark in name.lower())
    return next(ranks, len(_QUANTIZATIONS)), len(name)


def _fetch(repository: str, name: str, target: Path, call: Call) -> None:
    """One file, taken up where an earlier try stopped, and checked before it gets its name."""
    url = hub.hf_hub_url(repository, name)
    about = hub.get_hf_file_metadata(url)
    if not (about.size and about.etag):
        raise ValueError(f"{url} has no size or no version")
    size, version = about.size, re.sub(r"\W", "", about.etag)
    part = target.with_name(f"{target.name}.{version[:12]}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    for outdated in set(target.parent.glob(f"{target.name}.*.part")) - {part}:
        outdated.unlink()
    with part.open("ab") as file:

        def report(_bytes_received: int = 0) -> None:
            call.report(f"Downloading {repository} ({file_size(size)})", file.tell() / size)

        def progress_bar(**_options: object) -> Any:
            return nullcontext(SimpleNamespace(update=report))

        if shutil.disk_usage(target.parent).free < size - file.tell():
            raise UserError(f"{name} needs {file_size(size)} in {target.parent}. Make room there.")
        if file.tell() < size:
            report()
            http_get(
                url,
                file,
                resume_size=file.tell(),
                expected_size=size,
                headers=build_hf_headers() | {"Accept-Encoding": "identity"},
                tqdm_class=cast(Any, progress_bar),
            )
    call.report(f"Checking {repository}", 0)
    if not _is_intact(part, size, version):
        part.unlink()
        raise UserError(f"{repository} arrived damaged.", remedy("muse-setup-again"))
    part.replace(target)


def _is_intact(path: Path, size: int, version: str) -> bool:
    """The version of a large file is its SHA-256. Of a small one, only the size is known."""
    if len(version) != _SHA256_LENGTH:
        return path.stat().st_size == size
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == version
