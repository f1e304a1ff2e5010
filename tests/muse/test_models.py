"""Real models, downloaded into a temporary folder."""

import os
import shutil
from contextlib import closing

import pytest

from companion.app.muse.game_muse import Muse
from companion.app.session import Session
from companion.base import paths, settings
from companion.base.progress import Cancelled
from companion.journal.folder import Folder
from companion.muse.calls import Call
from companion.muse.models import chat, model_store
from companion.muse.models.local_model import LocalModel
from companion.muse.models.server_errors import ServerError
from companion.muse.questions import noticing
from companion.muse.questions.scene import Scene
from companion.muse.spells import model_ideas
from tests.support import grimoire

pytestmark = pytest.mark.heavy
AT_THE_DOOR = "He stood at the door in the rain, and would not come in."
SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def downloaded(tmp_path_factory):
    """The smallest model has no GGUF file of its publisher's, so one is made."""
    from tests.muse import convert

    home = tmp_path_factory.mktemp("models")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GRIMOIRE_MUSE", "GRIMOIRE_MUSE_URL"):
            patch.delenv(name, raising=False)
        patch.setenv("GRIMOIRE_HOME", str(home))
        patch.setenv("HF_HOME", str(home / "hub"))
        patch.setenv("GRIMOIRE_MUSE_MODEL", SMALL)
        convert.install(SMALL)
        ready = grimoire("muse", "setup", "--yes", "--json").json
        assert ready == {"model": SMALL, "recall_model": model_store.EMBEDDER, "note": ""}
        return paths.models_dir()


@pytest.fixture
def models(downloaded, home, monkeypatch, player):
    shutil.copytree(downloaded, paths.models_dir(), copy_function=os.link)
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", SMALL)


def recalled(query):
    found = grimoire("muse", "recall", query, "--json").json
    assert found["model"] == model_store.EMBEDDER
    return [passage["text"] for passage in found["passages"]]


def test_the_embedded_model_suggests_spells(models):
    found = grimoire("muse", "spell", "lantern", "--lens", "Wealth", "--json").json
    assert found["model"] == SMALL and found["ideas"]
    assert all("lantern" in str(idea).lower() for idea in found["ideas"])


def test_the_converted_model_knows_what_the_original_does_and_wants_its_key(models):
    model = LocalModel(model_store.source_of(SMALL).path, SMALL)
    try:
        _, endpoint = model._ready(Call())
        asked = {"messages": [{"role": "user", "content": "What is the capital of France?"}]}
        asked |= {"temperature": 0, "max_tokens": 12}
        assert "Paris" in endpoint.complete(asked, Call())
        heard = []
        streamed = endpoint.reply(asked | {"stream": True, "max_tokens": 3}, Call(), heard.append)
        assert streamed.cut_short and len(heard) > 1 and heard[-1] == streamed.text
        assert endpoint.local
        with pytest.raises(ServerError, match="refused the key"):
            chat.Endpoint(endpoint.url).complete(asked, Call())
    finally:
        model.close()


def test_it_survives_a_cancel_and_a_crash_and_ends_with_its_input(models, journals):
    muse = Muse(Session.open(Folder(journals), None, settings.load()))
    muse.warm("Who is there?")
    with pytest.raises(Cancelled):
        muse.spell(["lantern"], "Wealth", lambda *_: muse.cancel())
    assert muse.spell(["lantern"], "Wealth").ideas
    model = muse._backends.embedded()
    model._engine.process.kill()
    model._engine.process.wait()
    assert muse.spell(["lantern"], "Wealth").ideas
    model._engine.process.stdin.close()
    assert model._engine.process.wait(60) == 0


def test_the_longest_request_fits_the_context(models, journals):
    long = "9☃ " * 3000
    scene = Scene(long, long)
    model = LocalModel(model_store.source_of(SMALL).path, SMALL)
    try:
        assert model.complete(model_ideas.request([long, long], long), Call()).startswith("{")
        assert model.complete(noticing.request(scene), Call())
    finally:
        model.close()


def test_the_examples_are_read_once_and_kept_without_the_players_text(models, journals, home):
    def reads_them(draft):
        muse, doings = Muse(Session.open(Folder(journals), None, settings.load())), []
        with closing(muse):
            call = Call(lambda doing, _: doings.append(doing))
            scene = Scene("Who is there?", f"{draft} {AT_THE_DOOR}")
            noticing.by_model(muse._backends.embedded(), scene, "person", call)
        return any("examples" in doing for doing in doings)

    assert reads_them("A pedlar.") and not reads_them("A tinker.")
    (primer,) = (home / "cache" / "primers").iterdir()
    kept = primer.read_bytes()
    primer.write_bytes(kept[: len(kept) // 2])
    assert reads_them("A much longer draft, about a tinker and a tray of glass eyes.")
    assert primer.stat().st_size == len(kept)


def test_a_damaged_model(player, tmp_path, monkeypatch):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF" + bytes(100))
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "cut.gguf")
    said = grimoire("muse", "setup", input="n\n").err
    assert "could not be loaded (" in said and "Upgrade" not in said


def test_recall_by_meaning_follows_edits_and_keeps_secrets(models, journals, home):
    def scored(query):
        return Muse(Session.open(Folder(journals), None, settings.load())).recall(query).passages

    for text in ("Flames took my notebook.", "A goose bit me.", "Sums. %%My sister wrote.%%"):
        grimoire("write", text)
    assert recalled("Something is on fire")[0] == "Flames took my notebook."
    page, with_secret = next(journals.glob("*.md")), scored("My sister wrote")
    page.write_bytes(page.read_bytes().replace(b" %%My sister wrote.%%", b""))
    assert scored("My sister wrote") == with_secret
    page.write_bytes(page.read_bytes().replace(b"A goose bit me.", b"The ferry sank under me."))
    assert recalled("a shipwreck")[0] == "The ferry sank under me."
    (cache,) = (home / "cache" / "recall").iterdir()
    assert b"ferry" not in cache.read_bytes()
    cache.write_bytes(b"damaged" * 1000)
    assert recalled("a shipwreck")[0] == "The ferry sank under me."


def test_a_passage_is_embedded_only_once(models, monkeypatch):
    from companion.muse.models.onnx_embedder import OnnxEmbedder

    grimoire("write", "Flames took my notebook.")
    recalled("fire")
    embed, seen = OnnxEmbedder._embed, []
    monkeypatch.setattr(OnnxEmbedder, "_embed", lambda m, text: seen.append(text) or embed(m, text))
    assert recalled("a blaze") == ["Flames took my notebook."] and seen == ["a blaze", "blaze"]
