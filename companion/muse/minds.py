"""Which models are in use, given the settings, what is installed and what has been agreed to."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from companion.base.errors import Trouble
from companion.base.settings import Settings
from companion.muse import server, store
from companion.muse.calls import Call, Consent, NeedsConsent
from companion.muse.chat import Model
from companion.muse.embedded import Embedded

if TYPE_CHECKING:
    from companion.muse.meaning import Meanings

_WRITTEN = "No model is in use, so this comes from written lists."
_KEYWORDS = "No model is in use, so these were found by their words alone."
_INSTALL = "To run one, install grimoire-companion[muse]."
_SET_UP = "`grimoire muse setup` sets one up."


class Minds:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._answers: dict[str, bool] = {}  # to this sitting's questions of consent, by subject
        self._lock = threading.Lock()
        self._model: tuple[object, Embedded | server.Server] | None = None

    def check_wanted(self) -> None:
        if not self._settings().muse:
            raise Trouble("The muse is turned off. `grimoire settings muse on` brings it back.")

    def decide(self, consent: Consent, agreed: bool) -> None:
        if consent.kind == "send" and agreed:
            server.agree(consent.subject)
        else:
            subjects = consent.subject.split() if consent.kind == "download" else [consent.subject]
            self._answers.update(dict.fromkeys(subjects, agreed))

    def model(self, call: Call) -> tuple[Model | None, str]:
        """The language model, downloaded if need be; or none, and a note that says so."""
        settings = self._settings()
        if self._none():
            return None, _WRITTEN
        if settings.muse_url:
            remote = self._server()
            if (consent := remote.consent()) and self._answers.get(consent.subject) is False:
                return None, f"{_WRITTEN} Nothing was sent."
            return remote, ""
        if not store.can_run():
            return None, f"{_WRITTEN} {_INSTALL}"
        source = store.source_of(settings.muse_model)
        if not source.path.is_file():
            if source.name not in self._answers:
                raise NeedsConsent(store.download_consent(source, self._would_ask_for_embedder()))
            if not self._answers[source.name]:
                return None, f"{_WRITTEN} {_SET_UP}"
            from companion.muse import download

            if self._answers.get(store.EMBEDDER):
                download.get_embedder(call)
            download.get_model(source, call)
        return self.embedded(), ""

    def embedded(self) -> Embedded | None:
        """The embedded model, if it is the one in use and is on this machine already."""
        settings = self._settings()
        if settings.muse_url or self._none() or not store.can_run():
            return None
        source = store.source_of(settings.muse_model)
        if not source.path.is_file():
            return None
        model = self._kept(source, lambda: Embedded(source.path, source.name))
        assert isinstance(model, Embedded)
        return model

    def embedder(self, call: Call) -> tuple[str, str]:
        """The name of recall's model, downloaded if need be; or none, and a note that says so."""
        if self._none():
            return "", _KEYWORDS
        if not store.can_embed():
            return "", f"{_KEYWORDS} {_INSTALL}"
        if self._would_ask_for_embedder():
            raise NeedsConsent(store.download_consent(None, embedder=True))
        if not store.has_embedder():
            if not self._answers.get(store.EMBEDDER):
                return "", f"{_KEYWORDS} {_SET_UP}"
            from companion.muse import download

            download.get_embedder(call)
        return store.EMBEDDER, ""

    def can_recall(self) -> bool:
        """Whether passages can be compared by meaning, with no more ado."""
        return not self._none() and store.has_embedder() and store.can_embed()

    def meanings(self, cache: Path) -> "Meanings":
        try:
            from companion.muse.meaning import Meanings
        except ImportError as error:
            raise Trouble(
                f"Recall's model cannot run here ({error.name or 'a library'} does not load). "
                "Install grimoire-companion[muse] again, or set muse_model to none."
            ) from error
        return Meanings(store.embedder_dir(), cache)

    def close(self) -> None:
        with self._lock:
            if self._model:
                self._model[1].close()
            self._model = None

    def _none(self) -> bool:
        return self._settings().muse_model.lower() in store.NO_MODEL

    def _would_ask_for_embedder(self) -> bool:
        return store.can_embed() and not (store.has_embedder() or store.EMBEDDER in self._answers)

    def _server(self) -> server.Server:
        settings = self._settings()
        key = (settings.muse_url, settings.muse_model, settings.muse_key)
        model = self._kept(key, lambda: server.Server(*key))
        assert isinstance(model, server.Server)
        return model

    def _kept(self, key: object, make: Callable[[], Embedded | server.Server]) -> Model:
        """The same back end for as long as the settings stay the same."""
        with self._lock:
            if self._model is None or self._model[0] != key:
                if self._model:
                    self._model[1].close()
                self._model = (key, make())
            return self._model[1]
