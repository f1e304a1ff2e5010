"""Books, pages and settings in the encodings that editors write."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.app.library import Library
from companion.base.encoding import decode, detect
from tests.books.making import added, plain, words_of
from tests.journal.table import findings
from tests.support import Player, grimoire

pytestmark = pytest.mark.usefixtures("same_pages")

EXAMPLE = Path(__file__).parents[2] / "journals" / "example"
ENGLISH = "It wasn’t there.\n"
FRENCH = "Où est passé l'été ? La sorcière a brûlé son grimoire à Noël.\n"
GERMAN = "»Groß« ist die Kröte, und süß ihr Gift.\n"
RUSSIAN = "Ведьма спрятала серебряный ключ под корнями старого дуба, и ночь стала тише.\n"
CHINESE = "山中有一座古老的石塔，夜裡常有白鶴飛來。老人說，那是月亮的影子。\n" * 4
JAPANESE = "古い井戸の底で、銀の狐が月を食べていた。村の人は誰も知らない。\n" * 4


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("text", [ENGLISH, FRENCH, RUSSIAN, CHINESE, JAPANESE], ids=range(5))
def test_a_book_in_unicode_is_read_with_or_without_its_mark(text, encoding):
    data = text.encode(encoding)
    assert decode(data, detect(data)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ENGLISH, "cp1252"),
        ("“Wait…”—she said—“no.”", "cp1252"),
        ("A café", "cp1252"),
        ("“CAFÉ” and the café’s cœur, for 5 €", "cp1252"),
        ("SÃO JOÃO", "latin-1"),
        (FRENCH, "latin-1"),
        (GERMAN, "latin-1"),
        (FRENCH + ENGLISH, "mac-roman"),
        (RUSSIAN, "cp1251"),
        ("Ярослава", "cp1251"),
        (RUSSIAN * 3, "koi8-r"),
        (CHINESE, "big5"),
        (CHINESE, "gb18030"),
        (JAPANESE, "cp932"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_older_encodings_are_told_apart(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("word", ["naïve", "Zoë", "Brontë", "Siobhán", "señor", "déjà", "½", "£5"])
def test_an_english_page_with_one_accent_is_read_as_windows_saved_it(word):
    pages = [page.read_text(encoding="utf-8") for page in EXAMPLE.glob("*.md")]
    assert pages
    for page in pages:
        data = f"{page[:1500]} And {word} too.".encode("cp1252", "replace")
        assert decode(data) == data.decode("cp1252")


@pytest.mark.parametrize("text", [ENGLISH, FRENCH, RUSSIAN, CHINESE], ids=range(4))
def test_a_page_that_is_cut_short_keeps_every_whole_character(text):
    title = "# Yen · 25 December 2026\n\n".encode()
    data = title + text.encode()[:120]
    for end in range(len(title), len(data)):
        assert decode(data[:end]).rstrip("\ufffd") == data[:end].decode(errors="ignore")


def test_the_zeros_that_a_crash_leaves_do_not_make_utf16():
    assert decode(FRENCH.encode() + bytes(4001)) == FRENCH + "\0" * 4001


@given(st.binary(max_size=60))
def test_any_bytes_decode_and_hold_no_carriage_return(data):
    assert "\r" not in decode(data)


POLISH = "Księżyc świecił nad łąką, a żółty płomień drżał w oknie wieży, gdzie czapla śpi."
HEBREW = "היום ראיתי אנפה ליד הנהר והיא אמרה לי שהמפתח נמצא בתוך הפעמון הישן."
SENTENCES = {
    "cp1250 iso8859_2": POLISH,
    "cp1250 iso8859_2 cp852": "Měsíc svítil nad řekou a žlutý plamen se chvěl v okně staré věže.",
    "cp1250": "A vén boszorkány a hűvös erdőben őrizte a kulcsot, és senki sem tudta, hogy miért.",
    "cp1254 iso8859_9": "Yaşlı büyücü ırmağın kıyısında gümüş bir anahtar buldu ve onu kuşa verdi.",
    "cp1255 iso8859_8": HEBREW,
    "cp1253 iso8859_7": "Άναψε η μάγισσα το λυχνάρι και έκρυψε το κλειδί κάτω από τη γέρικη ελιά.",
    "cp1256 iso8859_6": "رأيت اليوم طائرا قرب النهر وقال لي إن المفتاح داخل الجرس القديم.",
    "cp1257": "Senoji ragana paslėpė sidabrinį raktą po ąžuolo šaknimis, ir naktis tapo tylesnė.",
    "cp1251 koi8_r cp866 iso8859_5": RUSSIAN.strip(),
    "cp1251 koi8_u": "Відьма сховала срібний ключ під корінням старого дуба, і ніч її почула.",
    "cp949": "늙은 마녀는 은 열쇠를 오래된 참나무 뿌리 아래에 숨겼고 밤은 더 조용해졌다.",
    "cp1252 mac_roman": "La bruja escondió la llave más pequeña bajo el árbol, y allí soñó un año.",
    "cp1252": "The naïve señor left his crème brûlée at the café, for Zoë to find at Noël.",
}
SAVED = [(encoding, text) for each, text in SENTENCES.items() for encoding in each.split()]
each_encoding = pytest.mark.parametrize(("encoding", "text"), SAVED, ids=[e for e, _ in SAVED])


@each_encoding
def test_a_book_is_the_same_in_an_older_encoding(encoding, text):
    header = "Title: A Book\n\n*** START OF THE PROJECT GUTENBERG EBOOK A BOOK ***\n\n"
    assert words_of(added(header + f"{text}\n\n" * 3, encoding=encoding)) == plain(f"{text} " * 3)


def a_page(journals, text):
    Player.begin()
    assert grimoire("write", text).code == 0
    return next(journals.glob("*.md"))


def exported():
    result = grimoire("export", "-o", "book.md", "--force")
    return Path("book.md").read_text(encoding="utf-8") if result.code == 0 else result.err


@each_encoding
def test_a_page_is_the_same_in_an_older_encoding(encoding, text, journals):
    page = a_page(journals, text)
    page.write_bytes(page.read_text(encoding="utf-8").encode(encoding, "replace"))
    assert text in exported()
    assert text.split()[0] in grimoire("search", text.split()[1].strip(",")).out


@pytest.mark.parametrize(
    ("encoding", "folder"),
    [("cp1250", "Księga zaklęć"), ("cp1251", "Мой гримуар"), ("cp1252", "Zoë"), ("utf-16", "書")],
    ids=range(4),
)
def test_settings_are_the_same_in_an_older_encoding(encoding, folder, home):
    (home / "config").mkdir()
    (home / "config" / "settings.toml").write_bytes(f'book = "{folder}"\r\n'.encode(encoding))
    assert folder in grimoire("settings").out


def warnings_of_export():
    result = grimoire("export", "-o", "book.md", "--force")
    assert result.code == 0
    return " ".join((result.out + result.err).split())


def resaved(page):
    return page.read_text(encoding="utf-8").encode("cp1251", "replace")


def with_a_line_in_another_encoding(page):
    return page.read_bytes() + f"\n{POLISH}\n".encode("cp1250")


def cut_inside_a_character(page):
    return page.read_bytes() + "луна".encode()[:-1]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (resaved, "is not in UTF-8. It is read as cp1251"),
        (with_a_line_in_another_encoding, "is not in UTF-8"),
        (cut_inside_a_character, "has damaged characters"),
    ],
)
def test_a_page_that_may_be_misread_is_named_and_left_alone(edit, said, journals):
    page = a_page(journals, RUSSIAN * 3)
    page.write_bytes(saved := edit(page))
    (finding,) = findings()
    assert (finding["kind"], finding["path"]) == ("encoding", str(page))
    for arguments in (["check"], ["check", "--game", Library(journals).game_ids()[0]]):
        checked = grimoire(*arguments)
        assert checked.code == 0
        assert " ".join(checked.out.split()).count(f"{page.name} {said}") == 1
    assert f"{page.name} {said}" in warnings_of_export()
    assert grimoire("write", "And on.").code == 0
    assert page.read_bytes() == saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_page_in_unicode_is_not_named(encoding, journals):
    page = a_page(journals, RUSSIAN)
    page.write_bytes(page.read_text(encoding="utf-8").encode(encoding))
    assert findings() == []
    assert page.name not in warnings_of_export()
    assert RUSSIAN.strip() in exported()


def test_check_names_any_note_and_an_export_only_the_pages_of_its_game(journals):
    a_page(journals, "Moths came.")
    for number in range(12):  # enough for the catalogue to be cached
        (journals / f"note {number}.md").write_bytes(FRENCH.encode("cp1252"))
    for _ in ("read", "cached"):
        assert [finding["kind"] for finding in findings()] == ["encoding"] * 12
    assert "UTF-8" not in warnings_of_export()


def test_an_open_game_sees_that_a_page_was_saved_in_another_encoding(journals):
    page = a_page(journals, RUSSIAN * 3)
    session = Library(journals).open()
    sound = page.read_bytes()
    assert session.omissions() == []
    page.write_bytes(resaved(page))
    assert page.name in session.omissions()[0]
    page.write_bytes(sound)
    assert session.omissions() == []


def test_a_game_in_utf8_never_loads_chardet(journals):
    a_page(journals, RUSSIAN)
    for arguments in (["status"], ["check"], ["words"]):
        command = [sys.executable, "-X", "importtime", "-m", "companion", *arguments]
        loaded = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
        assert "companion.base.encoding" in loaded and "chardet" not in loaded
