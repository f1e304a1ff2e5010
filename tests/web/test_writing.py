"""No word lost, as the server alone promises it: drafts, stale moves, retries and rewording."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.app.writing.editor_drafts import EditorDrafts
from tests.support import Player, grimoire, pages
from tests.web import scenes


class Tab:
    """A page whose script sends drafts."""

    def __init__(self, client, path):
        self.page, self.url = client.get(path), "/".join([*path.split("/")[:3], "draft"])
        self.replaces = self.page.value("replaces")

    def type(self, text):
        fields = {"place": self.page.value("place"), "text": text, "replaces": self.replaces}
        reply = self.page.client.post(self.url, fields)
        self.replaces = re.search(r'"replaces":"(\w+)"', reply.html)[1]

    def done(self, text, **more):
        return self.page.send("place", text=text, replaces=self.replaces, **more)


def strays(game):
    game.refresh()
    return sorted(stray.text for stray in EditorDrafts(game).strays())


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
    assert strays(game) == ["The heron stood in the way.", "The heron stood in the weir all night."]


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
    assert strays(game) == ["Not for keeping."]
    asking.send("sure", sure="yes")
    assert strays(game) == []


@pytest.mark.parametrize("page", ["", "/write"])
@pytest.mark.heavy
def test_the_same_form_sent_many_times_is_one_move(game, server, client, journals, page):
    tab = Tab(client, f"/g/{game.id}{page}")
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(tab.done, ["Once."] * 4))
    server.stop()
    server.start()
    tab.type("Once")
    replies.append(tab.done("Once."))
    assert pages(journals).count("Once.") == 1 and strays(game) == []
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
    assert strays(game) == ["Half a thought, and"]
    late = client.get(f"/g/{game.id}/entries/{game.waiting()[0].id}")
    assert "A whole thought." in late.send("place", text="A whole thought.").text
    game.refresh()
    assert game.waiting() == []


def test_an_entry_over_the_limit_is_refused_and_given_back(game, client):
    text = "So long. " * 120_000
    page = client.get("/").send(text=text)
    assert page.status == 422 and "1 MB at most" in page.text and page.value("text") == text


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
