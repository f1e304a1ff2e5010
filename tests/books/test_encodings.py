import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.base.files import decode, encoding_of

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
