"""What a player does besides play, through the pages' own forms and with no script."""

import io
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from string import Formatter

import pytest

from companion import GamePlan, Library
from companion.base import settings
from companion.base.errors import UserError
from companion.base.messages import REMEDIES, remedy
from companion.ui.remedies import COMMANDS
from companion.ui.web.remedies import LINKS, linked
from tests.muse.conftest import mock, serve  # noqa: F401
from tests.support import pages
from tests.web import scenes
from tests.web.serving import Server

BOOK = "The lantern of the drowned abbey burns green beneath the winter tide. " * 30


def download(client, page):
    done = client.finished(page)
    return client.get(next(link for link in done.parsed.links if link.endswith("/file")))


def test_a_game_begins_with_the_chosen_wizard_rules_book_and_cards(client, library):
    page = client.get("/")
    swapped = {"hearts.value": page.value("clubs.value"), "clubs.value": page.value("hearts.value")}
    refused = page.send("/new", name="Ysolde", goal=" ")
    assert "The goal cannot be empty" in refused.text and refused.value("name") == "Ysolde"
    page.send("/new", name="Ysolde", rules="harsh", book="tempest", cards="paper", **swapped)
    session = library.open()
    view = session.table
    assert (view.wizard.name, view.rules.name, view.paper) == ("Ysolde", "harsh", True)
    assert (view.wizard.values["H"], session.state.book) == (swapped["hearts.value"], "tempest")


def test_an_heir_inherits_and_games_can_be_switched(game, client, library):
    game.answer(scenes.PROSE)
    page = client.get(f"/new?book=heir:{game.id}")
    assert f"from the journal of {game.title}" in page.text
    assert "An heir" in page.text and "An heir" not in client.get("/new").text
    page.send("/new", name="The Heir")
    assert library.open().state.ancestor == game.title and "The Heir" in client.get("/").text
    assert f"/g/{game.id}" in client.get("/games").parsed.links
    client.get(f"/g/{game.id}")
    assert client.get("/").path == f"/g/{game.id}"


def test_a_brunch_and_a_duel_begin_from_their_forms(client, library):
    page = client.get("/new/bluff").send("name", name="Ash", count="3", rivals="Corvin, brazen")
    assert "given your dice" in page.send(answer="4").send(answer="odds").text
    seats = library.open(library.latest_id()).view.seats
    assert [seat.name for seat in seats][:2] == ["Ash", "Corvin"] and len(seats) == 4
    refused = client.get("/new/duel").send("name", name="Ash", variant=["hunter", "barbarian"])
    assert "do not go together" in refused.text and refused.value("name") == "Ash"
    refused.send("name", variant="specialist").send(part=["Ice", "Fire", "Wood", "Wind"])
    assert library.open(library.latest_id()).view.seats[0].speciality == "ice"


def test_a_grave_choice_and_an_undo_past_a_draw_ask_first(client, library):
    session = library.new_game(GamePlan(seed=3)).begin()
    assert "Retire? Ends the game." in client.get("/").send(answer="retire").text
    asking = client.get("/").send(answer="research").send(do="undo")
    session.refresh()
    assert "past a draw" in asking.text and session.decision.id == "research.place"
    assert "What do you do?" in asking.send("sure", sure="yes").text


def test_a_picture_goes_in_a_glyph(client, library):
    session = scenes.stopped_at(library, "glyph.picture", glyph_centre="picture")
    page = client.get("/")
    assert "No picture came" in page.send(line="/etc/passwd").text
    done = page.send(files=[("../../moth.png", scenes.PNG)])
    session.refresh()
    assert session.table.finished[-1].picture.startswith("pictures/moth-")
    glyph = re.search(r'srcset="(.*?)"', done.html)[1]
    assert b"data:image/png" in client.get(glyph).body


def test_the_journal_is_set_as_the_book_and_marks_private_text_or_hides_it(game, client):
    game.answer('"*Hush*," said [[Old Pell]]. %%He is\n\nmy father.%% ==Mark this.==')
    for path in ("", "/journal?public=1", "/recap", "/spells", "/cast", "/withheld"):
        assert "father" not in client.get(f"/g/{game.id}{path}").html
    page = client.get(f"/g/{game.id}/journal")
    assert "“<em>Hush</em>,” said" in page.html and "<mark>Mark this.</mark>" in page.html
    assert '<span class="private">my father.</span>' in page.html
    shown = client.get(next(link for link in page.parsed.links if "public=1" in link))
    assert "Mark this." in shown.html and "father" not in shown.html
    found = client.get("/search?q=FATHERS")
    assert "<mark>father</mark>" in found.html
    assert "data-sought" in client.get(next(a for a in found.parsed.links if "entry=" in a)).html


def test_the_cast_is_corrected_and_an_old_page_undoes_nothing(game, client):
    old = client.get(f"/g/{game.id}/cast")
    old.send("hearts.name", **{"hearts.name": "Pell"})
    old.send("hearts.name", **{"hearts.pronouns": "ve/ver"})
    crossed = old.send("hearts.name", **{"hearts.name": "Nell"})
    assert "This became “Pell”" in crossed.text and crossed.value("hearts.name") == "Nell"
    game.refresh()
    assert (game.table.slots["H"].name, game.table.slots["H"].pronouns) == ("Pell", "ve/ver")


@pytest.mark.heavy
def test_every_format_and_the_zip_download(server, game, client, journals, tmp_path):
    game.answer("For all to read. %%For nobody.%%")
    page, made = client.get(f"/g/{game.id}/book"), {}
    for format in ("pdf", "epub", "html", "md"):
        made[format] = download(client, page.send("format", format=format)).body
    assert made["pdf"].startswith(b"%PDF") and b"application/epub" in made["epub"][:80]
    assert b"For all to read." in made["html"] and b"For nobody" not in made["html"]
    names = zipfile.ZipFile(io.BytesIO(made["md"])).namelist()
    assert {name.rpartition(".")[2] for name in names} == {"md", "svg"}
    assert "Choose a format" in client.finished(page.send("format", format="doc")).text

    (tmp_path / "outside.txt").write_text("Not of the journals.")
    if os.name != "nt":  # links need a privilege on Windows
        (journals / "link.txt").symlink_to(tmp_path / "outside.txt")
    archive = download(client, client.get("/backup").send("/zip"))
    zipfile.ZipFile(io.BytesIO(archive.body)).extractall(tmp_path / "copy")
    copy = tmp_path / "copy" / "journals"
    assert pages(copy) == pages(journals) and not (copy / "link.txt").exists()
    assert Library(copy).open().head == game.head


def test_a_book_to_print_and_things_to_share(game, client):
    game.answer("For all to read. %%For nobody.%%")
    page = client.get(f"/g/{game.id}/book")
    both = download(client, page.send("format", format="print", title="Moths")).body
    assert sorted(n.rpartition("-")[2] for n in zipfile.ZipFile(io.BytesIO(both)).namelist()) == [
        *("cover.pdf", "print.pdf")
    ]
    mine = download(client, page.send("format", format="html", only_mine="yes", title="Moths"))
    assert ("<title>Moths" in mine.html, 'class="prompt"' in mine.html) == (True, False)
    assert 'value="Moths"' in client.get(f"/g/{game.id}/book").html

    journal = client.get(f"/g/{game.id}/journal")
    shared = client.get(next(link for link in journal.parsed.links if "/share" in link))
    assert ("For all to read." in shared.text, "nobody" in shared.text) == (True, False)
    entry = next(a["value"] for _, a in journal.parsed.tags if a.get("form") == "card")
    card = download(client, journal.send(f"/g/{game.id}/card", entry=entry))
    assert card.body.startswith(b"\x89PNG")


@pytest.mark.heavy
def test_a_book_is_added_used_and_removed(server, client, library):
    page = client.get("/shelf")
    for data, said in ((b"%PDF-1.7", "abbey.txt is a damaged PDF"), (b"", "is empty")):
        refused = client.finished(page.send("title", [("C:\\x\\abbey.txt", data)], title="Abbey"))
        assert said in refused.text and refused.value("title") == "Abbey"
        assert "/tmp" not in refused.text
    added = client.finished(page.send("title", [("a.txt", BOOK.encode("utf-16"))], title="Abbey"))
    book = library.books.all()[-1]
    assert "Abbey is on the shelf" in added.text and not book.source
    assert "Abbey, page" in client.get(f"/generator?seed=1&make=words&book={book.id}").text
    added.send("book", book=book.id).send("sure", sure="yes")
    assert book not in library.books.all()


def test_a_pack_is_added_as_a_zip_or_as_files_and_played(client, library):
    page, starter = client.get("/shelf"), client.get("/shelf/starter.zip").body
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../../research.toml", bytes(6_000_000))
    for file, said in (
        (("big.zip", bytes(5_000_001)), "over 5 MB"),
        (("huge.zip", bytes(12_000_000)), "over 5 MB"),
        (("bomb.zip", bomb.getvalue()), "unpacks to over 5 MB"),
        (("cut.zip", starter[:100]), "cannot be unpacked"),
        (("notes.txt", b"hello"), "no file ending in .toml"),
        (("research.toml", b"[[oops"), "research.toml"),
    ):
        refused = page.send("name", [file], name="Mine")
        assert said in refused.text and refused.value("name") == "Mine", refused.text
    assert library.packs.added() == []
    page.send("name", [("my-pack.zip", starter)], name="Mine")
    with zipfile.ZipFile(io.BytesIO(starter)) as archive:
        files = [(name, archive.read(name)) for name in archive.namelist()]
    assert "Tick the box" in page.send("name", files, name="Mine").text
    assert "is on the shelf" in page.send("name", files, name="Mine", replace="yes").text
    client.get("/new").send("/new", pack="mine")
    assert library.open().state.pack == library.packs.added()[0].path


def test_settings_are_saved_and_the_light_is_the_devices_own(client):
    page = client.get("/settings")
    assert page.send("/settings").status == 200 and not settings.settings_file().exists()
    saved = page.send("/settings", veils=["death", "drink"], rules="gentle", light="night")
    assert (settings.load().veils, settings.load().rules) == (("death", "drink"), "gentle")
    assert (
        'night.css" media="screen"' in saved.html and client.get("/new").value("rules") == "gentle"
    )
    assert "time of day" in saved.send("/settings", night_turns="late", veils="").text
    assert settings.load().veils == ("death", "drink")
    saved.send("/settings", veils="")
    assert settings.load().veils == ()


def test_settings_changed_elsewhere_hold_at_once_and_broken_ones_stop_nothing(
    game, client, library
):
    assert "data-muse>" in client.get("/").html
    library.change_setting("muse", "off")
    assert "data-muse>" not in client.get("/").html
    settings.settings_file().write_text("muse = [")
    page = client.get("/")
    assert "settings.toml" in page.text and "data-muse>" not in page.html
    assert "What do you do?" in page.send(text="Written all the same.").text


def test_a_lost_entry_is_brought_back(game, client, journals):
    game.answer("Nearly lost.")
    assert "All is well" in client.get("/repair").text
    page = game.entries()[-1].path
    page.write_text(page.read_text("utf-8").rpartition("<!-- entry")[0], "utf-8")
    found = client.get("/repair")
    assert "Nearly lost." in found.text and "Nearly lost." not in pages(journals)
    assert "All is well" in found.send("finding").text and "Nearly lost." in pages(journals)


def test_a_forked_game_asks_where_to_go_on_from(game, client, journals, tmp_path):
    client.get("/")
    there = shutil.copytree(journals, tmp_path / "there")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRIMOIRE_HOME", str(tmp_path / "another-machine"))
        (other := Library(there).open()).answer("On the other machine.")
    game.answer("On this one.")
    for log in (there / "games" / game.id).iterdir():
        if not (journals / "games" / game.id / log.name).exists():
            shutil.copy(log, journals / "games" / game.id)
    page = client.get("/")
    assert "two machines" in page.text
    assert "What do you do?" in page.send("branch", branch=other.head).text


def test_the_muse_asks_before_it_sends_and_holds_up_no_move(game, mock, monkeypatch):  # noqa: F811
    monkeypatch.setenv("GRIMOIRE_MUSE_MODEL", "scripted-cloud")  # as one that is relayed is named
    asked, go_on = threading.Event(), threading.Event()

    def slowly(handler):
        asked.set()
        go_on.wait(30)
        handler.send(500, "{}")

    mock.replies = [{"question": "Who gave you the <b>lantern</b>?"}]
    with Server() as server:
        client = server.client()
        page, muse = client.get("/"), f"/g/{game.id}/muse"
        consent = client.finished(page.send(to=muse, text="A lantern. %%Hush.%%", help="ask"))
        assert "A lantern." in consent.text and mock.requests == []
        answered = client.finished(consent.send("reply", reply="yes"))
        assert "Who gave you the" in answered.text and "<b>" not in answered.html
        assert "Hush" not in str(mock.requests)
        take = re.search(r'formaction="([^"]*/take)"', answered.html)[1]
        page = answered.send("take", to=take, take="0")
        assert page.value("text").startswith("A lantern. %%Hush.%%\n\n*Muse: Who gave")

        mock.replies = [slowly]
        thinking = page.send(to=muse, help="ask")
        assert asked.wait(30) and "write on meanwhile" in thinking.text
        assert "What do you do?" in page.send().text
        go_on.set()


def test_the_rules_name_no_command(client):
    for path in ("/rules", "/rules/story", "/rules/interludes"):
        page = client.get(path)
        assert "House" in page.text and "<table>" in page.html and "grimoire bluff" not in page.text
        assert not re.search(r"terminal|<code>(grimoire|/|--)", page.html)
        assert page.text.count("(") == page.text.count(")")
        ends = re.findall(
            r"(\S+)\s*</(?:p|li)>", page.html.partition("<main")[2].partition("</main")[0]
        )
        assert ends and not [end for end in ends if re.fullmatch(r"or|and|use|.*,", end)]


def test_each_link_is_a_remedy_and_needs_only_facts_that_it_is_given():
    def facts(text):
        return {part[1] for part in Formatter().parse(text)}

    assert all(
        facts(text) <= facts(REMEDIES[c] + COMMANDS[c]) | {None} for c, text in LINKS.items()
    )
    error = UserError("<No> game.", remedy("open-last-folder", folder="<a>"), remedy("see-games"))
    assert linked(error).count("&lt;a&gt;") == 2 and 'href="/games"' in linked(error)
    assert linked(remedy("one-worker")) == REMEDIES["one-worker"]


def test_no_other_command_loads_the_server():
    code = "import sys, companion.ui.cli.web, companion.ui.cli.status; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8"
    ).stdout
    assert "companion.ui.cli.web" in loaded
    assert not re.search("starlette|uvicorn|multipart|segno|ifaddr", loaded)


def test_the_journal_sets_prose_as_the_book_does(client, game, journals):
    (journals / "Letter.md").write_text("Wacholder. %%Hush.%%")
    game.write('Sie sagte: "Ich habe die Tür und den Schlüssel nicht."\n\n1742. A\n\n1750. B')
    game.write("היום מצאתי מפתח!\n\n![[Letter]]")
    page = client.get(f"/g/{game.id}/journal")
    assert all(each in page.text for each in ("„Ich habe", "1750. B", "Wacholder."))
    assert ("p", {"lang": "he", "dir": "rtl"}) in page.parsed.tags
    assert "Hush" not in page.text


def style_sheet(client):
    styles = next(link for link in client.get("/").parsed.links if link.endswith("styles.css"))
    return client.get(styles).html


def test_no_style_sheet_gives_text_decoration_more_than_a_line(client, game):
    """Safari before 26.2 drops the whole declaration."""
    values = [each.partition(";")[0] for each in style_sheet(client).split("text-decoration:")]
    assert {each.strip() for each in values[1:]} <= {"none", "underline", "line-through"}


def test_nothing_moves_from_under_a_pointer_that_rests_on_it(client, game):
    """At its edge it would flicker for ever, between hovered and not."""
    hovered = re.findall(r":hover \{(.*?)\}", style_sheet(client))
    assert hovered and not [each for each in hovered if re.search("translate|transform", each)]
