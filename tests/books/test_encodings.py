import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.base.encoding import decode, encoding_of
from companion.base.errors import UserError
from tests.books.making import added, plain, words_of
from tests.support import Player, grimoire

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
def test_unicode_is_read_with_or_without_its_mark(text, encoding):
    assert decode(text.encode(encoding)) == text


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
        (RUSSIAN.upper(), "cp1251"),
        ("Ярослава", "cp1251"),
        ("<!-- entry 7f3a -->\n## Turn 7\n" * 50 + "Я не сплю.", "cp1251"),
        ("An English header.\n" * 5000 + RUSSIAN, "cp1251"),
        (RUSSIAN * 3, "koi8-r"),
        (CHINESE, "big5"),
        (CHINESE, "gb18030"),
        (JAPANESE, "cp932"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_older_encodings_are_told_apart(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", [ENGLISH, FRENCH, RUSSIAN, CHINESE], ids=range(4))
def test_utf8_stays_utf8_wherever_it_is_cut_or_loses_a_byte(text):
    data = text.encode()[:120]
    for at in range(len(data)):
        if data[:at].isascii() or text is not CHINESE or at > 3:
            assert encoding_of(data[:at]) == "utf-8", data[:at]
        if text is not ENGLISH:
            assert encoding_of(data[:at] + data[at + 1 :]) == "utf-8", at


def test_the_zeros_that_a_crash_leaves_do_not_make_utf16():
    assert encoding_of(FRENCH.encode() + bytes(4001)) == "utf-8"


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


@pytest.mark.parametrize(("encoding", "text"), [("cp1250", POLISH), ("cp1255", HEBREW)], ids="ab")
def test_a_line_added_to_a_page_in_another_encoding_is_read(encoding, text, journals):
    page = a_page(journals, RUSSIAN)
    page.write_bytes(page.read_bytes() + f"\n{text}\n".encode(encoding))
    assert text in exported() and RUSSIAN.strip() in exported()


@pytest.mark.parametrize(
    ("encoding", "folder"),
    [("cp1250", "Księga zaklęć"), ("cp1251", "Мой гримуар"), ("cp1252", "Zoë"), ("utf-16", "書")],
    ids=range(4),
)
def test_settings_are_the_same_in_an_older_encoding(encoding, folder, home):
    (home / "config").mkdir()
    (home / "config" / "settings.toml").write_bytes(f'book = "{folder}"\r\n'.encode(encoding))
    assert folder in grimoire("settings").out


UNTELLABLE = [(RUSSIAN * 3).encode("cp855"), f"{HEBREW[::-1]}\n".encode("iso8859_8") * 3]


@pytest.mark.parametrize("data", UNTELLABLE, ids=["an uncommon encoding", "Hebrew backwards"])
def test_a_book_that_would_be_garbled_is_refused_by_name(data):
    Path("old.txt").write_bytes(data)
    result = grimoire("books", "add", "old.txt")
    assert result.code == 1
    assert re.search(r"old.txt is not in UTF-8.*\(.*\).*save it as UTF-8", result.err, re.DOTALL)


def test_a_page_that_would_be_garbled_is_named_and_left_alone(journals):
    page = a_page(journals, RUSSIAN * 3)
    page.write_bytes(saved := page.read_text(encoding="utf-8").encode("cp855", "replace"))
    checked = grimoire("check")
    assert f"{page.name} is not in UTF-8" in " ".join((checked.out + checked.err).split())
    assert grimoire("write", "And on.").code == 0
    assert page.read_bytes() == saved


def test_what_a_file_declares_or_the_computer_writes_settles_a_near_thing(monkeypatch):
    text = "naďve"
    assert decode(text.encode("cp1250")) == "naïve"
    declared = f'<meta charset="windows-1250">\n{text}'
    assert decode(declared.encode("cp1250"), "a.html") == declared
    monkeypatch.setattr("locale.getencoding", lambda: "cp1250")
    assert decode(text.encode("cp1250"), "a.txt") == text
    assert decode(FRENCH.encode("cp1252"), "a.txt") == FRENCH


@given(st.binary(max_size=60))
def test_any_bytes_are_read_or_refused_in_a_sentence(data):
    try:
        assert decode(data, "a.txt") == decode(data)
    except UserError as error:
        assert str(error).startswith("a.txt is not in UTF-8")
