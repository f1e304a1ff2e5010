"""The default muse, with its real model: behind the web page, and choosing by meaning."""

import os
import shutil

import pytest

from companion.base import paths
from companion.muse.calls import Call
from companion.muse.models import model_store
from companion.muse.questions import situations
from tests.support import grimoire, grimoire_apart, pages
from tests.web.conftest import browse, chromium, game, library, server  # noqa: F401
from tests.web.driving import press

pytestmark = pytest.mark.heavy

# It has none of the words by which a parting is known.
PARTING = "She went away this morning for good, and I watched the cart until it was out of sight."


def questions_of(name):
    (found,) = (each for each in situations.situations() if each.name == name)
    return found.questions


@pytest.fixture(scope="module")
def downloaded(tmp_path_factory):
    from companion.muse.models import download

    home = tmp_path_factory.mktemp("small-model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRIMOIRE_HOME", str(home))
        download.download_embedder(Call())
        return paths.models_dir()


@pytest.fixture
def small_model(downloaded, home):
    shutil.copytree(downloaded, paths.models_dir(), copy_function=os.link)


def test_it_chooses_by_meaning_where_words_alone_cannot(small_model, player, monkeypatch):
    assert not next(s for s in situations.situations() if s.name == "parting").signs.search(PARTING)
    grimoire("write", PARTING)
    result = grimoire_apart("muse", "ask", "--json")
    assert (result.json["model"], result.json["note"], result.err) == (model_store.EMBEDDER, "", "")
    assert set(result.json["questions"]) & set(questions_of("parting"))
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")
    by_words = grimoire("muse", "ask", "--json").json["questions"]
    assert not set(by_words) & set(questions_of("parting"))


def test_recall_says_when_it_has_only_a_likeness(small_model, player):
    grimoire("write", "Flames took my notebook.")
    near = grimoire("muse", "recall", "When was there a blaze?", "--json").json
    assert len(near["passages"]) == 1 and "nearest in meaning" in near["note"]
    assert grimoire("muse", "recall", "my notebook", "--json").json["note"] == ""
    stray = grimoire("muse", "recall", "Who took the bishop to the harbour?", "--json").json
    assert not stray["passages"] or "may not bear on it" in stray["note"]


def test_a_damaged_model_costs_no_question(small_model, player):
    file = model_store.embedder_dir() / "model_quantized.onnx"
    file.unlink()  # it is a link to the one that the other tests use
    file.write_bytes(b"cut short")
    answer = grimoire("muse", "ask", "--json").json
    assert len(answer["questions"]) == 3 and "is damaged" in answer["note"]


def test_behind_the_web_page_it_asks_downloads_questions_and_recalls(game, browse, journals):  # noqa: F811
    for text in ("Flames took my notebook.", "A goose bit me."):
        game.write(text)
    page = browse("phone")
    panel = page.locator(".muse")
    page.locator("#text").fill(f"{PARTING} %%I was glad.%%")
    press(page, "[data-muse]")
    panel.get_by_text("24 MB").wait_for()
    assert "GB" not in panel.inner_text() and not paths.models_dir().exists()
    panel.get_by_role("button", name="Yes").click()
    panel.get_by_role("button", name="Other questions").wait_for(timeout=180_000)
    asked = [each.replace("’", "'") for each in panel.locator(".offer em").all_inner_texts()]
    assert len(asked) == 3 and set(asked) & set(questions_of("parting"))
    assert "No model" not in panel.inner_text() and "glad" not in panel.inner_text()
    assert model_store.has_embedder() and not list(paths.models_dir().glob("*.gguf*"))
    panel.get_by_role("button", name="Put it in my entry").first.click()
    panel.wait_for(state="detached")
    press(page, "[data-done]")
    page.locator("#text").wait_for(state="detached")
    assert f"*Muse: {asked[0]}*" in pages(journals)

    page.goto(f"{page.url.partition('/g/')[0]}/g/{game.id}/muse")
    for query, said in (
        ("Something is on fire", "Flames took"),
        ("Who is Pell?", "speaks of Pell"),
    ):
        page.get_by_label("Or recall from your pages").fill(query)
        page.get_by_role("button", name="Recall").last.click()
        panel.get_by_text(said).wait_for()
    assert panel.locator("blockquote").count() == 0


def test_the_panel_takes_the_focus_and_escape_gives_it_back(small_model, game, browse):  # noqa: F811
    page = browse()
    page.locator("#text").fill("The heron had my hat.")
    page.locator(".bar [data-muse]").focus()
    page.keyboard.press("Enter")
    page.locator(".muse:focus:not([data-more])").wait_for()
    for _ in range(2):
        page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "Put it in my entry"
    page.keyboard.press("Escape")
    page.locator(".muse").wait_for(state="detached")
    assert page.locator("#text:focus").input_value() == "The heron had my hat."


def test_recall_gives_nothing_for_a_question_that_no_entry_answers(small_model, player):
    for text in ("I went down to the market and bought eggs.", "I spent the night in the lock-up."):
        grimoire("write", text)
    found = grimoire("muse", "recall", "When was I in jail?", "--json").json["passages"]
    assert found[0]["text"] == "I spent the night in the lock-up."
    assert grimoire("muse", "recall", "Who painted my portrait?", "--json").json["passages"] == []
    grimoire(
        "write", "I weeded the beans and mended the gate. " * 40 + "\n\nAn artist drew my face."
    )
    (late,) = grimoire("muse", "recall", "Who painted my portrait?", "--json").json["passages"]
    assert "An artist drew my face." in late["text"]
