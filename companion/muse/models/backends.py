"""Choose the models in use, from the settings, what is installed and what is agreed to."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from companion.base.errors import UserError
from companion.base.messages import joined, remedy
from companion.base.settings import Settings
from companion.host.interface import Host
from companion.muse.calls import Call, Consent, NeedsConsent
from companion.muse.models import model_store, server
from companion.muse.models.chat import Model
from companion.muse.models.local_model import LocalModel

if TYPE_CHECKING:
    from companion.muse.recall.embeddings import Embeddings

_FROM_WRITTEN_LISTS = "No model is in use, so this comes from written lists."
_BY_KEYWORDS = "No model is in use, so these were found by their words alone."
_INSTALL = "To run one, install grimoire-companion[muse]."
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

    def unload(self) -> None:
        with self._lock:
            self._unload()

    def _unload(self) -> None:
        if self._loaded:
            self._loaded[1].close()
        self._loaded = None
        self._users.clear()


SHARED_MODEL = _SharedModel()


class Backends:
    def __init__(self, settings: Callable[[], Settings], host: Host) -> None:
        self._settings, self.host = settings, host
        self._answers: dict[str, bool] = {}  # to this session's questions of consent, by subject
        self._lock = threading.Lock()
        self._remote: tuple[object, server.Server] | None = None

    def check_wanted(self) -> None:
        if not self._settings().muse:
            raise UserError("The muse is turned off.", remedy("muse-on"))

    def decide(self, consent: Consent, agreed: bool) -> None:
        if consent.kind == "send" and agreed:
            server.agree(consent.subject)
        else:
            subjects = consent.subject.split() if consent.kind == "download" else [consent.subject]
            self._answers.update(dict.fromkeys(subjects, agreed))

    def model(self, call: Call) -> tuple[Model | None, str]:
        """The language model, downloaded if need be; or none, and a note that says so."""
        settings = self._settings()
        if self._set_to_none():
            return None, _FROM_WRITTEN_LISTS
        if settings.muse_url:
            remote = self._server()
            if self._refused(remote):
                return None, f"{_FROM_WRITTEN_LISTS} Nothing was sent."
            return remote, ""
        if self._none_of_its_own():
            return None, _FROM_WRITTEN_LISTS
        if not model_store.can_run():
            return None, f"{_FROM_WRITTEN_LISTS} {_INSTALL}"
        source = model_store.source_of(settings.muse_model)
        if not source.path.is_file():
            if source.name not in self._answers:
                raise NeedsConsent(
                    model_store.download_consent(source, self._would_ask_for_embedder())
                )
            if not self._answers[source.name]:
                return None, joined(_FROM_WRITTEN_LISTS, _SET_UP)
            from companion.muse.models import download

            if self._answers.get(model_store.EMBEDDER):
                download.download_embedder(call)
            download.download_model(source, call)
        return self.embedded(), ""

    def embedded(self) -> LocalModel | None:
        """The embedded model, if it is the one in use and is on this machine already."""
        source = self._embedded_source()
        return SHARED_MODEL.take(self, source) if source else None

    def can_warm(self) -> bool:
        """Whether a model on this machine is in use. Asking loads nothing, and never fails."""
        with contextlib.suppress(UserError, OSError):
            return self.can_recall() or self._embedded_source() is not None
        return False

    def embedder(self, call: Call) -> tuple[str, str]:
        """The name of recall's model, downloaded if need be; or none, and a note that says so."""
        if self._none_of_its_own():
            return "", _BY_KEYWORDS
        if not model_store.can_embed():
            return "", f"{_BY_KEYWORDS} {_INSTALL}"
        if self._would_ask_for_embedder():
            raise NeedsConsent(model_store.download_consent(None, embedder=True))
        if not model_store.has_embedder():
            if not self._answers.get(model_store.EMBEDDER):
                return "", joined(_BY_KEYWORDS, _SET_UP)
            from companion.muse.models import download

            download.download_embedder(call)
        return model_store.EMBEDDER, ""

    def can_recall(self) -> bool:
        """Whether passages can be compared by meaning, with no more ado."""
        return (
            not self._none_of_its_own() and model_store.has_embedder() and model_store.can_embed()
        )

    def embeddings(self, cache: Path) -> "Embeddings":
        try:
            from companion.muse.recall.embeddings import Embeddings
        except ImportError as error:
            raise UserError(
                f"Recall's model cannot run here ({error.name or 'a library'} does not load). "
                "Install grimoire-companion[muse] again, or set muse_model to none."
            ) from error
        return Embeddings(model_store.embedder_dir(), cache)

    def close(self) -> None:
        SHARED_MODEL.release(self)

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
