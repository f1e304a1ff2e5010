"""What a player wrote is what the book prints."""

import base64
import random
import re
import textwrap
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import pypdfium2
import pytest
from pypdf import PdfReader

from companion.base.language import language_of
from companion.base.prose import public
from companion.glyph import typeface
from companion.host.typesetter import AvailableFont
from companion.press import script_fonts
from companion.press.book.manuscript import ManuscriptEntry
from companion.press.prose.prose_tree import Node, parse, walk
from companion.press.prose.quotation_marks import curled
from tests.press.reading import FORMATS, Page, markup_of, squeezed, text_of
from tests.press.samples import NIGHT, manuscript
from tests.press.test_formats import written
from tests.support import Player, grimoire

SIGNS = [
    *("\n", "\n", "\n\n", "\n\n", "\n    ", "\n\t", "  \n", "\\\n", "\n- ", "\n- [x] ", "\n> "),
    *("\n# ", "\n---\n", "\n===\n", "\n```", "\n```\n", "\n> [!note] ", "\n[^1]: ", "[^1]", "^["),
    *("*", "**", "_", "==", "~~", "`", '"', "'", "[", "]", "(", ")", ": ", "<", ">", "$", "#", "&"),
    *(" | ", "\n|-|-|\n", "[[", "]]", "\\", ". "),
]


def any_prose(rng, words):
    """Markup at random, among words and numbers that each stand once. Gives both."""
    text, said = "", []
    for _ in range(rng.randrange(4, 24)):
        roll = rng.random()
        if roll < 0.45:
            text += rng.choice(SIGNS)
        elif roll < 0.8:
            said.append(next(words))
            text += rng.choice(("", " ")) + said[-1] + rng.choice(("", " "))
        else:
            number = rng.randrange(1000, 9000)
            for step in rng.choice(([0], [0, 1], [0, 0], [0, 8, 3])):
                said += [f"{rng.choice(('', '', '', '0'))}{number + step}", next(words)]
                text += f"\n{said[-2]}{rng.choice('..)')} {said[-1]}"
    return text, said


def book_of(folder, *proses):
    entries = tuple(ManuscriptEntry(NIGHT, "free", prose=prose) for prose in proses)
    return replace(manuscript(folder), spells=(), entries=entries)


def export(prose, name, *options):
    Player.begin()
    assert grimoire("write", input=prose).code == 0
    result = grimoire("export", "-o", name, "--json", *options)
    return Path(name), result.json["warnings"]


@pytest.mark.parametrize("format", FORMATS)
def test_every_word_and_number_of_any_prose_is_printed_in_order(tmp_path, format):
    rng = random.Random(1)
    words = ("zu" + "".join(letters) for letters in product("bdgkmnprv", repeat=4))
    proses = [any_prose(rng, words) for _ in range(150)]
    proses = [each for each in proses if not re.search(r"\[\[[^\]]*\|", each[0])]  # an alias
    path = tmp_path / f"a.{format}"
    written(book_of(tmp_path, *(text for text, _ in proses)), format, path)
    printed = text_of(path)

    def read(words, at):
        for word in words:
            at = printed.find(word, at)
            assert at >= 0, (word, words)
            at += len(word)
        return at

    at = 0
    for text, said in proses:
        for note in notes_of(parse(text)) if format == "pdf" else ():
            said = without_note(said, note, read)
        at = read(said, at)


def notes_of(nodes):
    for node in (node for node in nodes if isinstance(node, Node)):
        yield from [str(node)] if node.kind in ("footnote", "aside") else notes_of(node.children)


def without_note(said, note, read):
    """A note at the foot of a page is read by itself. A number goes with the word after it."""
    words = [each if each.isalpha() else said[at + 1] for at, each in enumerate(said)]
    read([each for each, word in zip(said, words, strict=True) if word in note], 0)
    return [each for each, word in zip(said, words, strict=True) if word not in note]


def verse(text):
    sign = {"br": "/", "indent": ">"}
    return "".join(n if isinstance(n, str) else sign.get(n.kind, "") for n in walk(parse(text)))


def test_verse_keeps_its_lines_and_indents():
    long = (
        "I heard the long grey water knocking at the boathouse door all night,\n"
        "And all the little lamps along the towpath guttered out of sight,\n"
        "And no one came to tell me if the ferryman was right."
    )
    for lines in (long, long.lower(), long.replace(",", "")):
        assert verse(lines) == lines.replace("\n", "/")
    assert verse("Up,\n    down,  \n\t*round*") == "Up,/>down,/>round"
    assert verse(public("Up,\n%%aside,%%\nand down")) == "Up,/and down"
    assert verse("    Up, it goes\nand down") == ">Up, it goes/and down"


@pytest.mark.parametrize("width", [60, 72, 80])
def test_prose_wrapped_by_an_editor_flows(width):

    prose = (
        "The ferryman would not take my coin, and asked instead for the name of Pell's dog. I gave "
        "it to him, having no other, and we crossed in silence while the lamps went out one by one."
    )
    assert verse(textwrap.fill(prose, width)) == prose


@pytest.mark.parametrize(
    ("language", "typed", "printed"),
    [
        ("en", 'He said:"go". She turned—"now."', "He said:“go”. She turned—“now.”"),
        ("en", '"Wait—" and "—then"', "“Wait—” and “—then”"),
        ("en", "of 'cause and effect', 'cause I", "of ‘cause and effect’, ’cause I"),
        ("en", "rock 'n' roll, the dogs' bone", "rock ’n’ roll, the dogs’ bone"),
        ("en", "5'10\" tall, a \" b, 1750's", '5\'10" tall, a " b, 1750’s'),
        ("en", '"In 1750" and "...so"', "“In 1750” and “...so”"),
        ("en", '„Komm", sagte sie.', "„Komm“, sagte sie."),
        ("de", "\"Sag 'ja', geht's?\"", "„Sag ‚ja‘, geht’s?“"),
        ("fr", '"C\'est tout."', "«\xa0C’est tout.\xa0»"),
        ("pl", '„Chodź" i "idź"', "„Chodź” i „idź”"),
        ("zh", '他说:"不要"然后', "他说:“不要”然后"),
        ("he", 'צה"ל "כן"', 'צה"ל "כן"'),
    ],
)
def test_quotation_marks_curl_the_right_way_or_stay(language, typed, printed):
    assert curled(typed, language=language) == printed


def test_a_quotation_is_followed_through_emphasis():
    path, _ = export('She turned—"*now*." "`x`" and \'*so*\'', "a.html")
    assert "turned—“<em>now</em>.” “<code>x</code>” and ‘<em>so</em>’" in markup_of(path)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Words."),
        ("en", "La Belle Dame sans Merci was at the door, and I let her in."),
        ("de", "Sie öffnete die Tür und fand einen Schlüssel, den sie nicht kannte."),
        ("es", "Ayer encontré una llave bajo el puente y no sabía de quién era."),
        ("fr", "Je suis allée au marché et je ne sais pas ce que la nuit veut."),
        ("ru", "Вчера я нашла ключ."),
        ("uk", "Вона знайшла ключ під мостом і не знала, що це, але він був там."),
        ("ar", "وجدت مفتاحًا قرب Pell"),
        ("hi", "आज मुझे एक चाबी मिली।"),
        ("ja", "鍵を見つけた。"),
    ],
)
def test_the_language_is_found(code, text):
    assert language_of(text) == code


def test_the_language_can_be_set(monkeypatch):
    path, _ = export('"Ja."', "a.html", "--language", "DE_ch")
    assert ('<html lang="de-CH"' in markup_of(path), "«Ja.»" in markup_of(path)) == (True, True)
    monkeypatch.setenv("GRIMOIRE_LANGUAGE", "de")
    assert grimoire("export", "-o", "b.html").code == 0
    assert "„Ja.“" in markup_of(Path("b.html"))
    refused = grimoire("export", "--language", "German")
    assert (refused.code, "such as de" in refused.err) == (1, True)


def test_right_to_left_runs_right_to_left_in_fonts_that_can_shape_it(tmp_path):
    sample = book_of(tmp_path, "היום מצאתי מפתח!", "وجدت مفتاحًا", "श्रद्धा ने कहा", "Left. " * 30)
    sample = replace(sample, wizard="श्रद्धा")
    for format in ("html", "epub"):
        written(sample, format, tmp_path / f"a.{format}")
        tags = Page(markup_of(tmp_path / f"a.{format}")).tags
        ways = [(a["lang"], a.get("dir")) for tag, a in tags if tag == "p" and "lang" in a]
        prompt = ("en", None)  # of the undone entry in the appendix
        assert ways == [("he", "rtl"), ("ar", "rtl"), ("hi", "ltr"), prompt]
    assert written(sample, "pdf", tmp_path / "a.pdf").warnings == ()
    at = next(
        i for i, p in enumerate(PdfReader(tmp_path / "a.pdf").pages) if "Left" in p.extract_text()
    )
    page = pypdfium2.PdfDocument(tmp_path / "a.pdf")[at].get_textpage()
    lefts = {page.get_text_range(i, 1): page.get_charbox(i)[0] for i in range(page.count_chars())}
    assert 200 < lefts["!"] < lefts["ה"]
    fonts = PdfReader(tmp_path / "a.pdf").pages[at]["/Resources"]["/Font"].values()
    names = " ".join(font.get_object()["/BaseFont"] for font in fonts)
    assert all(name in names for name in ("NaskhArabic", "SerifHebrew", "SerifDevanagari"))
    assert b"Math" not in (tmp_path / "a.pdf").read_bytes(), "nor is the name on the seal"


def test_a_font_that_has_the_letters_and_cannot_shape_them_is_not_chosen():

    def font(family, path):
        return AvailableFont(family, "normal", 400, path)

    garamond = font("Garamond Emoji", typeface.file(typeface.REGULAR))
    able = font("Able", script_fonts.FOLDER / "NotoSerifDevanagari-Regular.ttf")
    assert script_fonts.choose("", set("कि"), lambda: [garamond, able]).families == ("Able",)
    chosen = script_fonts.choose("🧙‍♀️", set("कि🧙"), lambda: [garamond])
    assert (chosen.unshaped, chosen.unjoined) == (("Devanagari",), ("🧙‍♀️",))


def test_a_joined_emoji_is_whole_or_reported(tmp_path):
    warnings = written(book_of(tmp_path, "A 😺‍⬛ came."), "pdf", tmp_path / "a.pdf").warnings
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert "U+1F63A U+200D U+2B1B" in "".join(warnings) or b"Emoji" in pdf


def test_marks_work_beside_chinese_punctuation():
    nodes = parse("他说：**不要开门。**然后*「走」*了。==那条河。==后来~~忘了！~~吧")
    assert [n.kind for n in nodes[0].children if isinstance(n, Node)] == [
        *("strong", "em", "mark", "strike")
    ]


OBSIDIAN = """---
mood: grey
---

> [!warning]- The *cellar*
> Do not go down.

> [!tip]
> Or do.

The heron knew.[^1] It said 2 ^10 times.^[Twice.] ^a1b2c3

See [[Pell#The debt]], [[Pell#^a1b2c3]].

- [x] Oil
- [ ] Salt

[^1]: From the gulls.
"""


@pytest.mark.parametrize("format", ["pdf", "epub", "html"])
def test_what_obsidian_writes_is_understood(tmp_path, format):
    written(book_of(tmp_path, OBSIDIAN), format, tmp_path / f"a.{format}")
    expected = (
        "mood: grey The cellar Do not go down. Tip Or do. The heron knew.1 It said 2 ^10 times. "
        "[Twice.] See Pell > The debt, Pell. Oil Salt 1 From the gulls."
    )
    if format == "pdf":
        expected = expected.replace("[Twice.]", "†") + " † Twice."
    assert squeezed(expected) in re.sub("[☐☑]", "", text_of(tmp_path / f"a.{format}"))


def test_markdown_is_still_obsidians_and_two_footnotes_do_not_collide(tmp_path):
    text = written(book_of(tmp_path, OBSIDIAN, OBSIDIAN), "md", tmp_path / "a.md").data.decode()
    for kept in ("> [!warning] The *cellar*\n> Do", "- [x] Oil", "[^1]: From", "knew.[^1-2]"):
        assert kept in text
    assert "[[Pell#The debt|Pell > The debt]]" in text
    assert not any(isinstance(n, Node) and n.kind == "h" for n in parse(f"So.\n\n{OBSIDIAN}"))


def test_an_embedded_note_is_printed_or_reported(journals):
    journals.mkdir()
    note = "---\ntags: x\n---\n# One\nJuniper. %%Burn it.%%\n\n# Two\n\nQuince. ^abc123"
    (journals / "Letter.md").write_bytes(note.replace("\n", "\r\n").encode("utf-16"))
    Path("Outside.md").write_text("Elsewhere.")
    prose = "A ![[Letter#One]] B ![[Letter#^abc123]] C ![[../Outside]] ![[Gone]]"
    path, warnings = export(prose, "a.html")
    assert squeezed("A One Juniper. B Quince. C") in text_of(path)
    assert not re.search("burn|tags|elsewhere", text_of(path).partition("juniper")[2][:200])
    assert [re.search("“(.*?)”", each)[1] for each in warnings] == ["../Outside", "Gone"]


def test_a_long_word_stays_in_its_cell(tmp_path):
    table = "|a|b|c|d|e|f|\n|-|-|-|-|-|-|\n|`" + "q" * 27 + "`|" + "Zzzzzzzzzzzzz|" * 5
    written(book_of(tmp_path, table), "pdf", tmp_path / "a.pdf")
    pages = (page.get_textpage() for page in pypdfium2.PdfDocument(tmp_path / "a.pdf"))
    page = next(page for page in pages if page.get_text_range().count("q") > 26)
    boxes = [(page.get_text_range(i, 1), page.get_charbox(i)) for i in range(page.count_chars())]
    assert max(b[2] for c, b in boxes if c == "q") < min(b[0] for c, b in boxes if c == "Z")


def test_the_epub_suits_apple_books_and_kindle(tmp_path):

    webp = base64.b64decode("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
    (tmp_path / "dot.webp").write_bytes(webp)
    sample = manuscript(tmp_path)
    entry = ManuscriptEntry(NIGHT, "free", prose="![Dot](dot.webp)")
    written(replace(sample, entries=(*sample.entries, entry)), "epub", tmp_path / "a.epub")
    shown = [a for tag, a in Page(markup_of(tmp_path / "a.epub")).tags if tag == "img"]
    assert "Dot" in [each["alt"] for each in shown]
    with zipfile.ZipFile(tmp_path / "a.epub") as archive:
        assert b'"ibooks:specified-fonts">true' in archive.read("book/package.opf")
        assert not [name for name in archive.namelist() if name.endswith((".svg", ".webp"))]
        assert all(archive.read(f"book/{each['src']}")[1:4] == b"PNG" for each in shown)
