"""`grimoire share`, and the vault of linked notes."""

import json
import random
import re
import struct
from itertools import product
from pathlib import Path

import pytest

from companion.host.computer.typst_typesetter import TypstTypesetter
from companion.press.book.compose import compose
from companion.press.book.manuscript import ExportOptions
from companion.press.formats import forum_text
from companion.press.formats.forum_text import STYLES
from tests.press.samples import COMPUTER
from tests.press.test_export import export
from tests.press.test_faithful import any_prose, book_of
from tests.support import Player, grimoire


def test_a_night_is_text_for_a_forum(story):
    first = grimoire("share", "--night", "1").out
    assert "**The First Night · Monday, 2 November 2026**" in first
    assert "I met the bookseller." in first and "told them" not in first
    last = grimoire("share", "--json", "--only-mine").json
    assert last["night"] == str(story[-1][0])
    assert [p for _, _, p in story if f"\n{p}\n" in last["text"]] == [
        prose for night, _, prose in story if night == story[-1][0]
    ]
    assert ">" not in last["text"]


def test_the_players_brackets_are_not_bbcode():
    Player.begin()
    grimoire("write", input="A *moth* said [b]so[/b], [sic].\x1b[2J")
    text = grimoire("share", "--style", "bbcode").out
    assert "[i]moth[/i] said [\u200bb]so[\u200b/b]" in text and "\x1b" not in text
    assert "A moth said [b]so[/b], [sic]." in grimoire("share", "--style", "plain").out


@pytest.mark.parametrize("style", STYLES)
def test_every_word_and_number_reaches_the_forum(tmp_path, style):
    rng = random.Random(2)
    words = ("zu" + "".join(letters) for letters in product("bdgkmnprv", repeat=4))
    proses = [any_prose(rng, words) for _ in range(100)]
    proses = [each for each in proses if not re.search(r"\[\[[^\]]*\|", each[0])]
    sample = book_of(tmp_path, *(text for text, _ in proses))
    book = compose(sample, ExportOptions(), typographic=False, glyph_backgrounds=False, **COMPUTER)
    text = forum_text.render(book, style)
    assert re.search(".*?".join(word for _, said in proses for word in said), text, re.DOTALL)


def test_a_spell_and_an_entry_are_cards(story, monkeypatch):
    compiled, png_pages = [], TypstTypesetter.png_pages

    def recording(typesetter, document, ppi):
        compiled.append(document.inputs["book"])
        return png_pages(typesetter, document, ppi=ppi)

    monkeypatch.setattr(TypstTypesetter, "png_pages", recording)
    for asked in (("--spell", "last"), ("--entry", "took ILSE")):
        png = Path(grimoire("share", *asked, "--json").json["path"]).read_bytes()
        assert (png[1:4], struct.unpack(">I", png[16:20])[0]) == (b"PNG", 1198)
    effect = [prose for _, decision, prose in story if decision.id == "spell.effect"][-1]
    assert (effect in compiled[0], "Varga" in compiled[0]) == (True, False)
    assert ("Varga" in compiled[1], "told them" in compiled[1]) == (True, False)
    assert grimoire("share", "--spell", "last").code == 1, "the file is there already"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--spell", "nonesuch"), "No finished spell is called"),
        (("--entry", "told them where"), "No public entry"),
        (("--night", "2001-01-01"), "Nothing public was written"),
    ],
)
def test_what_cannot_be_shared_gets_a_sentence(story, options, said):
    result = grimoire("share", *options)
    assert (result.code, said in " ".join(result.err.split())) == (1, True)


def notes_of(vault):
    return {
        path.relative_to(vault).as_posix(): path.read_text("utf-8") for path in vault.rglob("*.md")
    }


def test_a_vault_is_notes_whose_links_all_lead_somewhere(story):
    assert grimoire("lore", "add", 'Con/tra: "band" #1').code == 0
    assert grimoire("write", input='I hid Con/tra: "band" #1 away.').code == 0
    vault = export("-f", "vault")
    notes = notes_of(vault)
    assert {"Nights/Night 01.md", "People/Ilse.md", "Lore/the attic.md"} <= set(notes)
    assert "Lore/Con tra band 1.md" in notes and any(n.startswith("Spells/") for n in notes)
    linked = {link for text in notes.values() for link in re.findall(r"\[\[([^\]|]+)", text)}
    assert linked == {Path(name).stem for name in notes}
    for name, text in notes.items():
        for picture in re.findall(r"!\[.*?\]\((.*?)\)", text):
            assert ((vault / name).parent / picture).is_file()
    everything = "".join(notes.values())
    assert all(prose in everything for _, _, prose in story[3:]) and "told them" not in everything
    assert "> They took Ilse Varga in March." in notes["People/Ilse.md"]
    assert "Nights" not in json.dumps(grimoire("search", "Moth", "--json").json)


def test_a_vault_made_again_drops_what_is_now_private_and_keeps_what_was_changed(story, journals):
    vault = export("-f", "vault")
    assert grimoire("export", "-f", "vault").code == 1
    (vault / "Mine.md").write_text("My own.")
    (vault / "Lore/the attic.md").write_text("Reworked.")
    for page in journals.glob("*.md"):
        hidden = re.sub(r"(?m)I met \[\[.*$", r"%%\g<0>%%", page.read_text("utf-8"))
        page.write_text(hidden, "utf-8")
    (warning,) = [
        w
        for w in grimoire("export", "-f", "vault", "--force", "--json").json["warnings"]
        if "changed" in w
    ]
    notes = notes_of(vault)
    assert (notes["Mine.md"], notes["Lore/the attic.md"]) == ("My own.", "Reworked.")
    assert "the attic" in warning
    assert "Pell" not in "".join((*notes, *notes.values()))
