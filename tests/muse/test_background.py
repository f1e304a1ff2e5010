"""Where the muse starts threads and processes, and that it starts none without a model."""

import os
import subprocess
import threading

import pytest

from companion import Library
from companion.app.muse.game_muse import with_consent
from companion.base import paths
from companion.muse.models import model_store
from tests.support import grimoire


@pytest.mark.parametrize("why", ["no extra", "download refused", "set to none"])
def test_with_no_model_nothing_is_started(player, monkeypatch, why):
    for name in ("can_run", "can_embed"):
        monkeypatch.setattr(model_store, name, lambda: why != "no extra")
    if why == "set to none":
        monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")
    paths.models_dir().mkdir()
    grimoire("write", "I packed the jar of teeth for Old Pell.")
    started = []
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread))
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *given, **_: started.append(given))
    monkeypatch.setattr(os, "fork", lambda: started.append("fork"), raising=False)
    session = Library().open()
    muse = session.muse

    def without_download(work, *arguments):
        return with_consent(muse, lambda: work(*arguments), lambda _: False)

    session.warm_muse("Who is there?", "A pedlar.")
    assert len(without_download(muse.ask, "Who is there?", "A pedlar.").questions) == 3
    assert len(without_download(muse.ask_of_latest).questions) == 3
    assert len(without_download(muse.spell, ["salt"], "Duty").ideas) == 3
    assert without_download(muse.recall, "teeth").passages
    assert without_download(muse.recall, "What do I know about Pell?").passages
    muse.close()
    assert started == []


def test_warming_says_nothing_of_a_bad_setting(player, monkeypatch):
    monkeypatch.setattr(model_store, "can_run", lambda: True)
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "gone.gguf")
    muse = Library().open().muse
    muse.warm("Who is there?")
    assert not muse.warming
