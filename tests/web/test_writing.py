"""No word lost, as the server alone promises it: drafts, stale moves, retries and rewording."""

import hashlib
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import Library
from companion.app.writing.editor_drafts import EditorDrafts, digest
from companion.rules.grimoire.story.lore_edits import LoreChange
from companion.ui.web import attached
from tests.support import Player, grimoire, pages
from tests.web import scenes

REGRETTED = "I never liked my sister, and I was glad of the flood that took her goats. " * 4


class Tab:
    """A page whose script counts its changes, and sends drafts."""

    def __init__(self, client, path):
        self.page, self.url = client.get(path), "/".join([*path.split("/")[:3], "draft"])
        own, _, self.began = self.page.value("replaces").partition(" ")
        self.name, self.count, self.text = own.partition(":")[0], 0, self.page.value("text")

    def change(self, text):
        """Gives the draft that the script would send."""
        self.count, self.text = self.count + (text != self.text), text
        replaces = f"{self.name}:{self.count} {self.began}"
        return {"place": self.page.value("place"), "text": text, "replaces": replaces}

    def save(self, draft):
        reply = self.page.client.post(self.url, draft)
        assert reply.status == 200, reply.html
        return json.loads(reply.html)

    def type(self, text):
        return self.save(self.change(text))

    def done(self, text, **more):
        return self.page.send("place", text=text, replaces=self.change(text)["replaces"], **more)


def strays(game):
    game.refresh()
    return sorted(stray.text for stray in EditorDrafts(game).strays())


def on_disk(game):
    game.refresh()
    return sorted(draft.text() for draft in game.journal.unsaved_drafts())


@pytest.mark.heavy
def test_a_draft_survives_a_kill_and_passes_between_browser_and_terminal(game, server, client):
    tab = Tab(client, f"/g/{game.id}")
    for text in ("The her", "The heron stood", "The heron stod", "\n  The heron stood.\n"):
        tab.type(text)
    server.stop(kill=True)
    server.start()
    assert client.get("/").value("text") == "\n  The heron stood.\n"
    assert Player().send()["decision"]["draft"] == "\n  The heron stood.\n"
    tab.done("The heron stood still.")
    assert strays(game) == [] and game.entries()[-1].prose == "The heron stood still."


def test_no_editor_writes_over_anothers_draft(game, client):
    phone, desk, free = (Tab(client, f"/g/{game.id}{page}") for page in ("", "", "/write"))
    phone.type("The heron stood in the weir all night.")
    free.type("The heron stood in the way.")
    client.get(f"/g/{game.id}")
    desk.type("The")
    desk.done("The heron")
    assert strays(game) == ["The heron stood in the weir all night."]
    assert client.get(f"/g/{game.id}/write").value("text") == "The heron stood in the way."


def test_a_move_made_in_the_terminal_refuses_the_tabs_and_offers_its_text(game, client, journals):
    tab = Tab(client, f"/g/{game.id}")
    tab.type("From the sofa")
    game.answer("From the terminal.")
    scenes.play(game, "entry")
    head, before = game.head, pages(journals)
    page = tab.done("From the sofa, late.")
    assert "moved on" in page.text and "From the sofa, late." in page.text
    assert strays(game) == ["From the sofa, late."] and (game.head, pages(journals)) == (
        head,
        before,
    )
    page = client.get(f"/g/{game.id}/unsaved").send("draft", do="use")
    assert page.value("text") == "From the sofa, late." and strays(game) == []


def test_stray_writing_is_thrown_away_only_when_the_player_is_sure(game, client):
    Tab(client, f"/g/{game.id}/write").type("Not for keeping.")
    asking = client.get(f"/g/{game.id}/unsaved").send("draft", do="drop")
    assert on_disk(game) == ["Not for keeping."]
    asking.send("sure", sure="yes")
    assert on_disk(game) == []


@pytest.mark.parametrize("page", ["", "/write"])
@pytest.mark.heavy
def test_the_same_form_sent_many_times_is_one_move(game, server, client, journals, page):
    tab = Tab(client, f"/g/{game.id}{page}")
    late, _ = tab.change("Once"), tab.change("Once.")
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(tab.done, ["Once."] * 4))
    server.stop()
    server.start()
    tab.save(late)
    replies.append(tab.done("Once."))
    assert pages(journals).count("Once.") == 1 and on_disk(game) == []
    assert not any("moved on" in reply.text for reply in replies)


def test_begin_sent_twice_makes_one_game(client, library):
    page = client.get("/")
    assert page.send("/new").path == page.send("/new").path and len(library.game_ids()) == 1


def test_an_entry_reworded_here_and_edited_elsewhere_keeps_both_wordings(game, client, journals):
    game.answer("The first wording.")
    entry = game.entries()[-1]
    tab = Tab(client, f"/g/{game.id}/entries/{entry.id}")
    assert tab.page.value("text") == "The first wording."
    entry.path.write_text(
        entry.path.read_text("utf-8").replace("first wording", "editor's wording"), "utf-8"
    )
    page = tab.done("The browser's wording.")
    assert "Both wordings are kept" in page.text
    assert "browser’s wording" in page.text and "editor’s wording" in page.text
    assert "browser's wording" in pages(journals) and "editor's wording" in pages(journals)


def test_saving_an_untouched_entry_undoes_no_edit_made_elsewhere(game, client):
    game.answer("The first wording.")
    entry = game.entries()[-1]
    tab = Tab(client, f"/g/{game.id}/entries/{entry.id}")
    entry.path.write_text(entry.path.read_text("utf-8").replace("first", "better"), "utf-8")
    tab.done("The first wording.")
    game.refresh()
    assert game.entries()[-1].prose == "The better wording."


def test_passing_undoing_and_leaving_for_later_keep_what_was_typed(game, client):
    page = client.get("/")
    assert "Nothing is written yet" in page.send(text=" ").text
    passed = page.send(text="Half a thought", do="pass")
    assert passed.value("text") == "Half a thought" and passed.value("head") != page.value("head")
    undone = passed.send(text="Half a thought, and", do="undo")
    assert undone.value("text") == "Half a thought, and"
    assert "1 prompt left for later" in undone.send(do="nothing").text
    assert strays(game) == [] and "Half a thought, and" in client.get(f"/g/{game.id}/unsaved").text
    late = client.get(f"/g/{game.id}/entries/{game.waiting()[0].id}")
    assert late.value("text") == "Half a thought, and"
    assert "A whole thought." in late.send("place", text="A whole thought.").text
    game.refresh()
    assert game.waiting() == [] and on_disk(game) == []


def test_an_entry_over_the_limit_is_refused_and_given_back(game, client):
    text = "So long. " * 120_000
    page = client.get("/").send(text=text)
    assert page.status == 422 and "1 MB at most" in page.text and page.value("text") == text
    page.send(text="Short after all.")
    assert on_disk(game) == []


@pytest.mark.heavy
def test_the_limits_are_the_same_in_any_script_and_any_kind_of_form(game, client):
    tab = Tab(client, f"/g/{game.id}")
    for text in ("Ночь тиха. " * 85_000, "я\n" * 1_300_000):  # 1.6 MB, and 3.9
        tab.type(text.replace("\n", "\r\n"))
        assert on_disk(game) == [text]
    text = "Ночь тиха. " * 222_000  # 4.2 MB
    for files in ((), [("", b"")]):
        page = tab.done(text, files=files)
        assert page.status == 422 and "over 4 MB" in page.text and page.value("text") == text
    page.send("place", text="Ночь.")
    assert on_disk(game) == []


def test_a_draft_that_cannot_be_written_is_not_called_saved(game, client, home):
    tab = Tab(client, f"/g/{game.id}")
    shutil.rmtree(home / "data" / "drafts", ignore_errors=True)
    (home / "data" / "drafts").write_text("in the way")
    reply = client.post(tab.url, {"place": tab.page.value("place"), "text": "Nowhere to go."})
    assert reply.status == 422 and "cannot be written" in reply.html
    assert "Nowhere to go." in tab.done("Nowhere to go.").text


def test_a_folder_that_has_gone_gives_the_text_back(game, client, journals):
    tab = Tab(client, f"/g/{game.id}")
    journals.rename(journals.with_name("moved"))
    page = tab.done("Written into the void.")
    assert "moved or renamed" in page.text and "Written into the void." in page.text


def test_line_ends_and_every_script_arrive_as_typed(game, client):
    text = "  Indented, & 100% + more;\n\nשלום 月 🧙‍♀️ e\u0301\n\tend"
    client.get("/").send(text=text.replace("\n", "\r\n"))
    game.refresh()
    assert game.entries()[-1].prose == text and grimoire("check").code == 0


@pytest.mark.parametrize("where", ["", "/write", "/entries"])
def test_what_is_deleted_is_deleted_and_no_late_save_brings_it_back(game, client, where):
    if where == "/entries":
        game.answer("The first wording.")
        where += f"/{game.entries()[-1].id}"
    tab = Tab(client, f"/g/{game.id}{where}")
    tab.type(f"Rain.\n\n{REGRETTED}")
    stalled = [tab.change(f"Rain.\n\n{REGRETTED}{more}") for more in ("And", "And the hens.")]
    tab.type("Sun.")
    tab.save(stalled[1])
    assert on_disk(game) == ["Sun."]
    page = tab.done("Sun!")
    tab.save(stalled[0])
    assert on_disk(game) == [] and "goats" not in page.text


def test_a_page_that_is_reloaded_goes_on_from_what_the_browser_kept(game, client):
    first = Tab(client, f"/g/{game.id}")
    first.type(REGRETTED)
    stalled = first.change(f"{REGRETTED} And the hens.")
    second = Tab(client, f"/g/{game.id}")
    second.began = stalled["replaces"]
    second.type("Sun.")
    assert second.save(stalled | {"left": "yes"})["newer"]["text"] == "Sun."
    assert on_disk(game) == ["Sun."]
    first.type("But this tab was open still.")
    assert on_disk(game) == ["But this tab was open still.", "Sun."]


def test_a_one_line_answer_that_comes_late_changes_nothing(game, client):
    for count, line in ((2, "Rite"), (1, "Wri")):
        fields = {"place": f"head:{game.head}", "line": line, "replaces": f"{'a' * 12}:{count}"}
        client.post(f"/g/{game.id}/draft", fields)
    assert game.journal.line_draft() == "Rite"


def test_a_conflict_is_said_once_and_undo_gives_back_the_finished_answer(game, client):
    phone, desk = (Tab(client, f"/g/{game.id}") for _ in range(2))
    desk.type(REGRETTED)
    desk.type("As it was finished.")
    phone.type("From the phone.")
    assert "From the phone." in desk.done("As it was finished.").text
    page = client.get(f"/g/{game.id}")
    assert "From the phone." not in page.text
    assert page.send(do="undo").value("text") == "As it was finished."
    assert "From the phone." in client.get(f"/g/{game.id}/unsaved").text


def test_an_undone_answer_that_is_deleted_stays_deleted(game, client):
    client.get("/").send(text=REGRETTED).send(do="undo")
    tab = Tab(client, f"/g/{game.id}")
    assert tab.text == REGRETTED
    tab.type("")
    assert client.get("/").value("text") == ""


def test_a_draft_comes_back_from_later_when_that_is_undone(game, client):
    page = client.get("/").send(text="Half a thought", do="nothing")
    assert "Half a thought" not in page.text
    assert page.send(do="undo").value("text") == "Half a thought"


def test_drafts_stay_where_they_are_when_someone_is_renamed(library, client):
    game = scenes.stopped_at(library, "entry", scenes.LOCATED)
    game.change_lore(LoreChange("add", "Old Pell", "person"))
    url, friend = f"/g/{game.id}", game.table.slots["H"].name
    answer, *others = (
        Tab(client, url + page)
        for page in ("", f"/scene?with={quote(friend)}", "/scene?with=Old%20Pell")
    )
    for number, tab in enumerate((answer, *others)):
        tab.type(f"First try {number}")
    game.amend("hearts.name", "Bracken")
    game.change_lore(LoreChange("rename", "Old Pell", to="Young Pell"))
    for number, tab in enumerate((answer, *others)):
        assert not tab.type(f"Text {number}")["passed"]
    for number, page in enumerate(("", "/scene?with=Bracken", "/scene?with=Young%20Pell")):
        assert client.get(url + page).value("text") == f"Text {number}"
    assert len(on_disk(game)) == 3


def test_the_drafts_of_release_1_1_open_in_their_places(game, client):
    game.answer("The first wording.")
    entry, friend = game.entries()[-1].id, game.table.slots["H"].name
    places = {
        f"/entries/{entry}": f"entry:{entry}",
        f"/scene?with={quote(friend)}": f"scene:{friend}",
    }
    keys = {page: hashlib.sha256(at.encode()).hexdigest()[:16] for page, at in places.items()}
    for page, key in (keys | {"/write": "free"}).items():
        (game.journal.drafts.folder / f"{key}.0badf00d.md").write_text(f"Für {key}", "utf-8")
        tab = Tab(client, f"/g/{game.id}{page}")
        assert tab.text == f"Für {key}"
        tab.done("Quite other words.")
    assert on_disk(game) == []


def test_the_same_words_on_another_page_are_another_entry(game, client, journals):
    for _ in range(2):
        Tab(client, f"/g/{game.id}/write").done("Rain again. No boat.")
    assert pages(journals).count("Rain again. No boat.") == 2
    stale = Tab(client, f"/g/{game.id}")
    game.answer("From the terminal.")
    assert "moved on" in stale.done("Rain again. No boat.").text


def test_half_an_answer_from_the_browser_is_finished_in_the_players_editor(
    game, client, tmp_path, monkeypatch
):
    client.get("/").send(text="Half a thought", do="nothing")
    (script := tmp_path / "editor.py").write_text(
        "import pathlib, sys; file = pathlib.Path(sys.argv[1])\n"
        "file.write_bytes(file.read_bytes().replace(b'Half a', b'A whole'))"
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    assert grimoire("edit", "1").code == 0
    assert on_disk(game) == [] and game.entries()[-1].prose == "A whole thought"


def test_a_terminals_editor_deletes_what_the_player_deletes(game):
    game.drafts.keep(REGRETTED)
    later = Library().open()
    later.drafts.keep("Sun.", was=later.draft())
    assert on_disk(game) == ["Sun."]


_PIECES = ("![](pictures/a.png)", "![A <b>](drawings/b.json)", "\n", "\n\n", " ", "%%", "Ink")


@settings(max_examples=100)
@given(st.lists(st.sampled_from(_PIECES)).map("".join))
def test_parting_a_text_at_its_pictures_changes_no_word_and_no_paragraph(text):
    above, pictures = attached.at_pictures(text)
    fields = {
        name: [getattr(p, name) for p in pictures] for name in ("caption", "address", "below")
    }
    again = attached.from_form(above, fields | {"attached": fields["address"]})
    assert again.replace("\n", "") == text.replace("\n", "")
    assert digest(again) == digest(text) or "\n\n\n" in text
