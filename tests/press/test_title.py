"""The player's own title and dedication are remembered."""

from companion import Library
from tests.press.test_story import read
from tests.screen.driving import new_game, on_screen, playing
from tests.support import Player, grimoire


def kept(journals):
    return journals / "games" / Library(journals).open().id / "title.txt"


def test_they_are_remembered_until_changed_and_private_text_is_not(journals):
    Player.begin("--name", "Ysolde")
    grimoire("write", input="Moths came.")
    read()
    assert not kept(journals).exists()
    logs = {log: log.read_bytes() for log in journals.glob("games/*/*.jsonl")}
    read("--title", "Lamps %%Hush%%", "--dedication", "For *Rue*,\nwho knew. %%Hush")
    assert kept(journals).read_text("utf-8") == "Lamps\n\nFor *Rue*,\nwho knew.\n"
    assert logs == {log: log.read_bytes() for log in journals.glob("games/*/*.jsonl")}
    assert ("# Lamps\n" in read(), "For *Rue*" in read()) == (True, True)
    assert grimoire("share").out.startswith("**Lamps**")
    assert grimoire("check").code == 0
    read("--title", "")
    assert ("# The Grimoire of Ysolde" in read(), "For *Rue*" in read()) == (True, True)


def test_the_file_may_be_edited(journals):
    Player.begin()
    kept(journals).write_bytes("Æther\r\n\r\nFor Rue %%Hush\r\nhush%%\r\n".encode("utf-16"))
    book = read()
    assert ("# Æther\n" in book, "For Rue" in book, "hush" in book.lower()) == (True, True, False)
    assert "hush" not in read("--title", "Ether").lower()
    assert kept(journals).read_text("utf-8") == "Ether\n\nFor Rue\n\n%%Hush\nhush%%\n"
    kept(journals).write_text("x" * 121)
    refused = grimoire("export", "-f", "md", "--force")
    assert (refused.code, "title.txt" in "".join(refused.err.split())) == (1, True)
    assert "# Short\n" in read("--title", "Short")


def test_a_title_that_cannot_be_kept_is_still_printed(journals):
    Player.begin()
    kept(journals).mkdir()
    made = grimoire("export", "-o", "a.md", "--title", "Lamps", "--json")
    assert (made.code, "cannot be kept" in made.json["warnings"][0]) == (0, True)


@playing
async def test_the_screen_has_a_field_for_each(journals):
    async with on_screen(new_game(3)) as hands:
        await hands.press("escape", "e")
        await hands.press("t", *"Lamps", "enter", "d", *"Rue", "enter")
        assert "Lamps" in await hands.reads()
        await hands.press("4")
        await hands.wait()
    (book,) = (journals / "exports").glob("*.md")
    assert "# Lamps\n" in book.read_text("utf-8") and "\nRue\n" in book.read_text("utf-8")
