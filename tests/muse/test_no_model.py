"""The muse with no model, and its place in a night of play."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.app.quoting.muse_mark import marked, without_muse_lines
from companion.base import paths
from companion.host.computer.computer import COMPUTER
from companion.muse.models import extras_wanted, libraries, model_store
from companion.muse.models.local_model import LocalModel
from companion.muse.questions import noticing, question_bank
from companion.muse.questions.scene import Known, Scene
from companion.muse.recall import recall_index
from companion.muse.spells import model_ideas, written_ideas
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
    grimoire("lore", "add", "the jar of teeth", "--kind", "thing")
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
    assert all(part in result.out for part in (model_store.EMBEDDER, "24 MB", "no model"))
    assert model_store.LARGE not in result.out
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
    assert ready == {"model": model_store.LARGE, "recall_model": model_store.EMBEDDER, "note": ""}
    assert loaded == [model]


@pytest.mark.parametrize(
    ("module", "model"), [(libraries.SMALL, ""), (libraries.LARGE, "a/b")], ids=["small", "large"]
)
def test_a_library_that_windows_cannot_load_is_named_first(monkeypatch, module, model):
    def refuse(name):
        assert name == module
        raise ImportError("DLL load failed while importing x: The module could not be found.")

    for name in ("can_run", "can_embed"):
        monkeypatch.setattr(model_store, name, lambda: True)
    monkeypatch.setattr(libraries, "import_module", refuse)
    monkeypatch.setattr(type(COMPUTER), "in_process", lambda _, work: work())
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", model)
    assert "Visual C++ Redistributable" in grimoire("muse", "setup", "--yes").err
    assert not paths.models_dir().exists()


def test_questions_come_even_if_the_small_model_cannot_be_had(player, monkeypatch):
    monkeypatch.setattr(model_store, "can_embed", lambda: True)
    monkeypatch.setattr(libraries, "load_failure", lambda _: "DLL load failed")
    answer = grimoire("muse", "ask", "--yes", "--json").json
    assert len(answer["questions"]) == 3 and answer["model"] == ""
    assert "Visual C++" in answer["note"]


def test_make_installs_the_large_library_only_for_a_player_who_uses_it(monkeypatch, capsys):
    def wanted(**variables):
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(f"GRIMOIRE_MUSE_{name}", value)
            extras_wanted.main()
        return capsys.readouterr().out.strip()

    assert wanted() == wanted(MODEL="none") == wanted(MODEL="x", URL="http://localhost/v1") == ""
    assert wanted(MODEL="a/b") == "large"
    paths.models_dir().mkdir(parents=True)
    model_store.source_of("").path.write_bytes(b"GGUF")
    assert wanted() == "large"
    monkeypatch.setattr(model_store, "can_run", lambda: False)
    assert "make large-muse" in grimoire("muse", "spell", "salt", "--lens", "Duty").out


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
    def none(self, monkeypatch, same_pages, player):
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

    def test_recall_finds_what_an_entry_shows_and_does_not_name(self):
        shown = {
            "When was I in jail?": "The turnkey brought water to my cell, and rattled the bars.",
            "the time I was seasick": "Three days over the rail, and the deck heaving.",
            "When did I gamble?": "The dice were cold, and I wagered my boots.",
        }
        hidden = "%%The bride wore a veil to the altar, and the groom had the ring.%% Rain."
        for text in (*shown.values(), hidden, "Weeded the beans.", "Darned a sock."):
            grimoire("write", text)
        for question, text in shown.items():
            found = grimoire("muse", "recall", question, "--json").json
            assert [each["text"] for each in found["passages"]] == [text]
            assert found["note"].startswith("No entry has those words")
        assert recalled("When was the wedding?") == recalled("Who painted my portrait?") == []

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

    @pytest.mark.parametrize(
        "query",
        ["What do I know about Pell?", "tell me about pell", "When did Pell ring the bell?"],
    )
    def test_recall_says_when_a_name_is_in_no_entry(self, query):
        grimoire("write", "I know that the Bell rang. %%Pell rang it.%%")
        found = grimoire("muse", "recall", query, "--json").json
        assert found["passages"] == [] and found["note"].lower().endswith("speaks of pell.")

    def test_a_new_name_in_a_prompt_or_a_misspelt_one_does_not_stop_recall(self):
        grimoire("write", "Ysolde rang the bell.")
        assert recalled("You hear Pell ring a bell.") == recalled("Did Isolde ring the bell?") != []

    def test_recall_finds_an_entry_under_a_name_that_has_since_changed(self):
        grimoire("write", "The ferryman would not take my coin.", "--night", "2026-03-01")
        grimoire("lore", "add", "the ferryman", "--kind", "person")
        grimoire("lore", "rename", "the ferryman", "Old Pell")
        assert recalled("Why was Pell so stiff?") == ["The ferryman would not take my coin."]
        grimoire("write", "Pell has sold the boat.", "--night", "2026-03-02")
        assert recalled("When did I first meet Pell?")[0].startswith("The ferryman")
        assert recalled("When did I last see the ferryman?")[0] == "Pell has sold the boat."

    def test_a_query_is_only_text(self):
        grimoire("write", "A heron stood there.")
        assert recalled('heron" OR (NEAR *') == ["A heron stood there."]


@given(st.text(), st.text(), st.text())
def test_no_request_or_passage_holds_private_text(before, after, name):
    text = f"{before.replace('%', '')}%%xyzzy%%{after.replace('%', '')}"
    scene = Scene(text, text, (Known(name, "person", side="friend"), Known(text, "person", "dead")))
    written = question_bank.candidates(scene)
    sent = (noticing.request(scene), model_ideas.request(text.split(), text), written)
    assert "xyzzy" not in repr(
        (sent, recall_index.passages(text), written_ideas.suggest(text.split(), text))
    )


@given(st.text())
def test_whatever_is_marked_can_be_told_from_the_players_own(text):
    assert without_muse_lines(f"Mine. {marked(text)} Also mine.") == "Mine.  Also mine."
