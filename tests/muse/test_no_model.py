"""The muse with no model, and its place in a night of play."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.app.quoting.muse_mark import marked, without_muse_lines
from companion.base import paths
from companion.muse import spell_ideas
from companion.muse.models import model_store
from companion.muse.models.local_model import LocalModel
from companion.muse.questions import noticing, question_bank
from companion.muse.questions.scene import Scene
from companion.muse.recall import recall_index
from companion.muse.text import model_prompts
from companion.rules.wizard import VALUES
from tests.support import grimoire, grimoire_apart, pages


def recalled(*query):
    return [p["text"] for p in grimoire("muse", "recall", *query, "--json").json["passages"]]


@pytest.mark.parametrize("why", ["no extra", "not downloaded", "set to none"])
def test_ask_draws_on_written_questions_and_says_so(player, monkeypatch, why):
    for name in ("can_run", "can_embed"):
        monkeypatch.setattr(model_store, name, lambda: why != "no extra")
    if why == "set to none":
        monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")
    grimoire("write", "I packed the jar of teeth.")
    answer = grimoire("muse", "ask", "--json").json
    assert "the jar of teeth" in answer["question"] and answer["model"] == ""
    assert len(set(answer["questions"])) == 3 and answer["questions"][0] == answer["question"]
    assert answer["note"].startswith("No model is in use")
    assert recalled("teeth") == ["I packed the jar of teeth."]
    assert not paths.models_dir().exists()


def test_setup_says_what_it_would_download_and_takes_no_for_an_answer(monkeypatch):
    for name in ("can_run", "can_embed"):
        monkeypatch.setattr(model_store, name, lambda: True)
    result = grimoire("muse", "setup", input="n\n")
    assert all(
        part in result.out for part in (model_store.DEFAULT, model_store.EMBEDDER, "GB", "no model")
    )
    assert result.out.count("[y/N]") == 1
    assert "--yes" in grimoire("muse", "setup").err
    assert not paths.models_dir().exists()


@pytest.mark.parametrize(
    ("model", "said"),
    [("gone.gguf", "no model file"), ("x/gone.gguf", "no model file"), ("a.txt", "not a GGUF")],
)
def test_a_bad_model_setting(monkeypatch, tmp_path, model, said):
    monkeypatch.setattr(model_store, "can_run", lambda: True)
    (tmp_path / "a.txt").write_text("words")
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", model)
    assert said in grimoire("muse", "setup").err


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("a/b-GGUF", ""),
        ("https://huggingface.co/a/b-GGUF/", ""),
        ("hf.co/a/b-GGUF:Q8_0", "Q8_0"),
        ("https://huggingface.co/a/b-GGUF/resolve/main/b.gguf?download=true", "b.gguf"),
    ],
)
def test_ways_to_name_a_repository(typed, wanted):
    source = model_store.source_of(typed)
    assert (source.repository, source.wanted) == ("a/b-GGUF", wanted)


def test_models_that_a_release_downloaded_are_used_without_asking(monkeypatch):
    for name in ("can_run", "can_embed"):
        monkeypatch.setattr(model_store, name, lambda: True)
    loaded = []
    monkeypatch.setattr(LocalModel, "complete", lambda model, *_: loaded.append(model.path))
    model = paths.models_dir() / "smollm2-1-7b-instruct-89cf87.gguf"
    embedder = paths.models_dir() / "xenova-all-minilm-l6-v2"
    embedder.mkdir(parents=True)
    for file in (model, embedder / "tokenizer.json", embedder / "model_quantized.onnx"):
        file.write_bytes(b"GGUF")
    ready = grimoire("muse", "setup", "--json").json
    assert ready == {"model": model_store.DEFAULT, "recall_model": model_store.EMBEDDER, "note": ""}
    assert loaded == [model]


def test_turned_off_it_is_hidden(player, monkeypatch):
    assert "An AI that asks" in grimoire("--help").out
    monkeypatch.setenv("GRIMOIRE_MUSE", "off")
    assert "An AI that asks" not in grimoire_apart("--help").out
    for command in (["ask"], ["setup"], ["recall", "x"], ["spell", "x", "--lens", "Love"]):
        assert "turned off" in grimoire("muse", *command).err
    assert grimoire("recap").code == 0


def test_other_commands_import_none_of_it(player):
    script = (
        "import sys; from companion.ui.cli import app\n"
        "for command in ('status', 'recap'): app([command], standalone_mode=False)\n"
        "sys.exit(any(name.startswith('companion.muse') for name in sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


class TestWithNone:
    @pytest.fixture(autouse=True)
    def none(self, monkeypatch, player):
        monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "none")

    def test_only_an_accepted_question_reaches_the_page_and_it_is_marked(self, player, journals):
        player.play(until="entry")
        out = grimoire("play", "--plain", input="A cold stove.\n/muse\na\n1\nMine.\n.\n").out
        first, second = (line[11:] for line in out.splitlines() if line.startswith("  Muse: 1  "))
        assert f"A cold stove.\n\n*Muse: {second}" in pages(journals)
        assert first not in pages(journals)
        assert second not in grimoire("recap").out + "".join(recalled("stove"))

    def test_a_spell_idea_can_be_edited_and_kept(self, player, journals):
        player.play(until="spell.effect")
        found = grimoire("muse", "spell", "--json").json
        assert len({idea["effect"] for idea in found["ideas"]}) == 3
        assert found["lens"] in player.last["decision"]["prompt"]
        grimoire("play", "--plain", input="/muse\n2\nThe Small Hours\n\n.\n")
        assert f"*Muse: The Small Hours. {found['ideas'][1]['effect']}*" in pages(journals)

    def test_recall_is_dated_and_knows_first_from_last(self):
        for day, text in enumerate(["Met Zebedee.", "Zebedee, Zebedee!", "Zebedee left.", "Rain."]):
            grimoire("write", text, "--night", f"2026-03-0{day + 1}")
        last = grimoire("muse", "recall", "when did I last see zebedee?", "--json").json
        assert [p["night"] for p in last["passages"]] == ["2026-03-03", "2026-03-02", "2026-03-01"]
        assert recalled("When did I first meet Zebedee?")[0] == "Met Zebedee."
        assert "3 March 2026" in grimoire("muse", "recall", "Zebedee left").out

    def test_private_text_is_neither_quoted_nor_found(self):
        grimoire("write", "A quiet day. %%I buried the spoon.%% Soup. %%and the ladle")
        assert recalled("spoon") == recalled("ladle") == recalled("%%soup%%") == []
        assert recalled("soup") == ["A quiet day. Soup."]

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
    def test_recall_follows_an_edit(self, journals, encoding):
        grimoire("write", "A heron stood there.")
        assert recalled("heron")
        page = next(journals.glob("*.md"))
        text = page.read_text(encoding="utf-8").replace("heron", "naïve stork")
        page.write_bytes(text.replace("\n", "\r\n").encode(encoding, errors="replace"))
        assert (recalled("heron"), recalled("storks")) == ([], ["A naïve stork stood there."])

    def test_recall_leaves_out_what_was_undone(self, player):
        player.play(until="entry")
        player.send("A heron stood there.")
        assert recalled("heron")
        player.send({"undo": True})
        assert recalled("heron") == []

    def test_recall_finds_late_answers_and_text_outside_any_entry(self, player, journals):
        player.play(until="entry")
        player.send("")
        grimoire("play", "--plain", input="/waiting\n1\nA heron stood there.\n.\n")
        page = next(journals.glob("*.md"))
        page.write_bytes(page.read_bytes().replace(b"<!-- entry", b"A stork.\n\n<!-- entry", 1))
        assert (recalled("heron"), recalled("stork")) == (["A heron stood there."], ["A stork."])

    def test_a_query_is_only_text(self):
        grimoire("write", "A heron stood there.")
        assert recalled('heron" OR (NEAR *') == ["A heron stood there."]


def test_every_value_has_three_purposes():
    glosses = model_prompts.table("values")
    assert all(len(set(glosses[value.lower()])) == 3 for value in VALUES)
    assert spell_ideas.request(["salt"], "Spite").messages[-1][1].endswith("to bring about spite")


@given(st.text(), st.text(), st.text())
def test_no_request_or_passage_holds_private_text(before, after, name):
    text = f"{before.replace('%', '')}%%xyzzy%%{after.replace('%', '')}"
    scene = Scene(text, text, friends=(name,), foes=(text,))
    written = question_bank.candidates(scene)
    sent = (noticing.request(scene), spell_ideas.request(text.split(), text), written)
    assert "xyzzy" not in repr(
        (sent, recall_index.passages(text), spell_ideas.written(text.split(), text))
    )


@given(st.text())
def test_whatever_is_marked_can_be_told_from_the_players_own(text):
    assert without_muse_lines(f"Mine. {marked(text)} Also mine.") == "Mine.  Also mine."
