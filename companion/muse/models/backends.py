"""Choose the models in use, from the settings, what is installed and what is agreed to."""

import contextlib
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from companion.base import paths
from companion.base.errors import UserError
from companion.base.messages import joined, remedy
from companion.base.settings import Settings
from companion.host.embedder import Embedder
from companion.host.interface import Host
from companion.muse.calls import Call, Consent, NeedsConsent
from companion.muse.models import libraries, model_store, server
from companion.muse.models.chat import Model
from companion.muse.models.local_model import LocalModel

if TYPE_CHECKING:
    from companion.muse.recall.embeddings import Embeddings

_FROM_WRITTEN_LISTS = "No model is in use, so this comes from written lists."
_BY_KEYWORDS = "No model is in use, so these were found by their words, and by words like them."
_INSTALL_SMALL = "To run one, install grimoire-companion[muse-small]."
_INSTALL_LARGE = (
    "The large model's library is not installed. Run `make large-muse` in the companion's folder, "
    "or install grimoire-companion[muse]."
)
_SET_UP = remedy("muse-setup")


class _SharedModel:
    """The one embedded model of this process, which takes gigabytes, and who is using it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loaded: tuple[model_store.ModelSource, LocalModel] | None = None
        self._users: WeakSet[object] = WeakSet()

    def take(self, user: object, source: model_store.ModelSource) -> LocalModel:
        with self._lock:
            if self._loaded is None or self._loaded[0] != source:
                self._unload()
                self._loaded = (source, LocalModel(source.path, source.name))
            self._users.add(user)
            return self._loaded[1]

    def release(self, user: object) -> None:
        with self._lock:
            if user in self._users:
                self._users.remove(user)
                if not self._users:
                    self._unload()

    def _unload(self) -> None:
        if self._loaded:
            self._loaded[1].close()
        self._loaded = None
        self._users.clear()


SHARED_MODEL = _SharedModel()


def situations_in(model: Embedder, cache: Path) -> "Embeddings":
    from companion.muse.recall.embeddings import Embeddings

    return Embeddings(model, cache, "Reading its questions, which it does once")


class Backends:
    def __init__(self, settings: Callable[[], Settings], host: Host) -> None:
        self._settings, self.host = settings, host
        self._answers: dict[str, bool] = {}  # to this session's questions of consent, by subject
        self._lock = threading.Lock()
        self._remote: tuple[object, server.Server] | None = None
        self._for_questions: Embeddings | None = None

    def check_wanted(self) -> None:
        if not self._settings().muse:
            raise UserError("The muse is turned off.", remedy("muse-on"))

    def decide(self, consent: Consent, agreed: bool) -> None:
        if consent.kind == "send" and agreed:
            server.agree(consent.subject)
        else:
            subjects = consent.subject.split() if consent.kind == "download" else [consent.subject]
            self._answers.update(dict.fromkeys(subjects, agreed))

    def remote(self) -> tuple[server.Server | None, str]:
        """The server, if one is set and has not been refused; and a note, if it has been."""
        if self._set_to_none() or not self._settings().muse_url:
            return None, ""
        remote = self._server()
        return (None, "Nothing was sent.") if self._refused(remote) else (remote, "")

    def model(self, call: Call, *, large: bool = False) -> tuple[Model | None, str]:
        """The language model, downloaded if need be; or none, with a note if one was wanted.

        Ours is used if it is on this machine, and is fetched only if the player asks for the
        `large` one.
        """
        settings = self._settings()
        if settings.muse_url:
            return self.remote()
        if self._none_of_its_own():
            return None, ""
        if not (settings.muse_model or large or model_store.source_of("").path.is_file()):
            return None, ""
        if not model_store.can_run():
            return None, _INSTALL_LARGE
        source = model_store.source_of(settings.muse_model)
        if not source.path.is_file():
            if source.name not in self._answers:
                raise NeedsConsent(
                    model_store.download_consent(source, self._would_ask_for_embedder())
                )
            if not self._answers[source.name]:
                if large:  # the player may think again
                    del self._answers[source.name]
                return None, "" if large else _SET_UP
            # In a process of its own, as when it runs, since a library that does not suit the
            # processor may crash.
            failure = self.host.in_process(partial(libraries.load_failure, libraries.LARGE))
            libraries.raise_for(libraries.LARGE, failure)
            from companion.muse.models import download

            if self._answers.get(model_store.EMBEDDER):
                self._download_embedder(call)
            download.download_model(source, call)
        return self.embedded(), ""

    def can_offer_large(self) -> bool:
        """Whether the player has chosen no language model, and could have ours."""
        settings = self._settings()
        chosen = settings.muse_url or settings.muse_model or self._embedded_source()
        return self.host.runs_models and not chosen

    def embedded(self) -> LocalModel | None:
        """The embedded model, if it is the one in use and is on this machine already."""
        source = self._embedded_source()
        return SHARED_MODEL.take(self, source) if source else None

    def can_warm(self) -> bool:
        """Whether a model on this machine is in use. Asking loads nothing, and never fails."""
        with contextlib.suppress(UserError, OSError):
            return self.can_recall() or self._embedded_source() is not None
        return False

    def embedder(self, call: Call, *, recalling: bool = True) -> tuple[str, str]:
        """The name of the small model, downloaded if need be; or none, and a note that says so."""
        without = _BY_KEYWORDS if recalling else _FROM_WRITTEN_LISTS
        hosted = self.host.embedder
        if self._set_to_none() or not (hosted or self.host.runs_models):
            return "", without
        if not (hosted or model_store.can_embed()):
            return "", f"{without} {_INSTALL_SMALL}"
        if not self.can_recall():
            if model_store.EMBEDDER not in self._answers:
                raise NeedsConsent(
                    model_store.hosted_consent(hosted.download_size())
                    if hosted
                    else model_store.download_consent(None, embedder=True)
                )
            if not self._answers.get(model_store.EMBEDDER):
                return "", joined(without, _SET_UP)
            self._download_embedder(call)
        return model_store.EMBEDDER, ""

    def chooser(self, call: Call) -> "tuple[Embeddings | None, str]":
        """The small model, to choose among the written questions; or none, and a note.

        Those serve without it, so a download that fails costs only the note.
        """
        try:
            name, note = self.embedder(call, recalling=False)
            return (self.for_questions() if name else None), note
        except NeedsConsent:
            raise
        except UserError as error:
            return None, joined(_FROM_WRITTEN_LISTS, error)

    def for_questions(self) -> "Embeddings":
        """The small model, which must be here, with its vectors of the written situations."""
        if self._for_questions is None:
            cache = paths.cache_dir() / "situations.2.sqlite"
            if hosted := self.host.embedder:  # it would take a phone half a minute to read them
                cache = hosted.situations_cache()
            self._for_questions = situations_in(self._small_model(), cache)
        return self._for_questions

    def can_recall(self) -> bool:
        """Whether passages can be compared by meaning, with no more ado."""
        if hosted := self.host.embedder:
            return not self._set_to_none() and hosted.is_kept()
        return (
            not self._none_of_its_own() and model_store.has_embedder() and model_store.can_embed()
        )

    def embeddings(self, cache: Path, doing: str) -> "Embeddings":
        from companion.muse.recall.embeddings import Embeddings

        return Embeddings(self._small_model(), cache, doing)

    def close(self) -> None:
        SHARED_MODEL.release(self)

    def _small_model(self) -> Embedder:
        if hosted := self.host.embedder:
            return hosted
        libraries.raise_for(libraries.SMALL, libraries.load_failure(libraries.SMALL))
        from companion.muse.models.onnx_embedder import OnnxEmbedder

        return OnnxEmbedder(model_store.embedder_dir())

    def _download_embedder(self, call: Call) -> None:
        if hosted := self.host.embedder:
            return hosted.download(call.report)
        libraries.raise_for(libraries.SMALL, libraries.load_failure(libraries.SMALL))
        from companion.muse.models import download

        return download.download_embedder(call)

    def _embedded_source(self) -> model_store.ModelSource | None:
        settings = self._settings()
        if settings.muse_url or self._none_of_its_own() or not model_store.can_run():
            return None
        source = model_store.source_of(settings.muse_model)
        return source if source.path.is_file() else None

    def _refused(self, remote: server.Server) -> bool:
        consent = remote.consent()
        return consent is not None and self._answers.get(consent.subject) is False

    def _set_to_none(self) -> bool:
        return self._settings().muse_model.lower() in model_store.NO_MODEL

    def _none_of_its_own(self) -> bool:
        return self._set_to_none() or not self.host.runs_models

    def _would_ask_for_embedder(self) -> bool:
        return model_store.can_embed() and not (
            model_store.has_embedder() or model_store.EMBEDDER in self._answers
        )

    def _server(self) -> server.Server:
        """The same one for as long as the settings stay the same."""
        settings = self._settings()
        key = (settings.muse_url, settings.muse_model, settings.muse_key)
        SHARED_MODEL.release(self)
        with self._lock:
            if self._remote is None or self._remote[0] != key:
                self._remote = (key, server.Server(*key))
            return self._remote[1]
