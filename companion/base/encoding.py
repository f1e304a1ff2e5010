"""Decode text in whatever encoding it was saved, or refuse it: never pass garbled text on."""

import codecs
import re
from itertools import islice

from companion.base.errors import UserError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 65_536
# The patterns are compiled when first used: nearly every file is plain UTF-8.
_CONTROL = rb"[\x00-\x06]"
_WIDE_STOP = "[。，、！？]"
# Not the phonetic signs and rare scripts that pairs of Latin-1 letters spell by accident.
_LIKELY = "[\xa0-\u017f\u0218-\u021b\u0370-\u06ff\u0900-\u30ff\u4e00-\ufffc\U0001f000-\U0001faff]"
_CUT_OFF = rb"\xe2[\x80\x99]|\xf0\x9f|[\xc2\xc3\xd0\xd1\xe2\xf0]\Z|[a-z]\xc3(?![A-Z])"
_ESCAPES = ((b"\x1b$B", "iso2022_jp"), (b"\x1b$)C", "iso2022_kr"))
_STRAY = "[\udc80-\udcff]+"  # bytes that are not UTF-8, as `surrogateescape` gives them


def encoding_of(data: bytes) -> str:
    """The name of the codec that most likely wrote these bytes.

    UTF-8 with a damaged or cut-off character is still UTF-8, so decode with `errors="replace"`.
    """
    if unicode := _unicode(data):
        return unicode
    from companion.base.code_pages import guess

    return guess(data).codec


def decode(data: bytes, name: str = "") -> str:
    """Text from bytes in any ordinary encoding, with every line ending in a line feed.

    Given the `name` of a file, it refuses what it cannot be sure of. Otherwise it does its best.
    """
    encoding = _unicode(data)
    if encoding and not encoding.startswith("utf-8"):
        text = data.decode(encoding, errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = _mixed(data, name, mostly_utf8=bool(encoding))
    # CR CR LF is CR LF translated twice.
    return re.sub("\r(?:\r?\n)?", "\n", text) if "\r" in text else text


def _unicode(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if wide := _unmarked(data[:_SAMPLE]):
        return wide
    for escape, encoding in _ESCAPES:  # these are valid UTF-8 too
        if escape in data and data.isascii():
            return encoding
    return "utf-8" if _is_utf8(data) else None


def _unmarked(sample: bytes) -> str | None:
    """In UTF-16 and UTF-32 the high byte of a letter, space or line end is a control character."""
    if not re.search(_CONTROL, sample):
        return None
    for encoding, letters in (
        ("utf-32-le", rb"(?s)(?:..[\0\1]\0)+"),
        ("utf-32-be", rb"(?s)(?:\0[\0\1]..)+"),
    ):
        if re.fullmatch(letters, sample) and sample.strip(b"\0"):
            return encoding
    sample = re.sub(rb"(?:\x00\x00){2,}", b"", sample)  # what a crash leaves in any file
    even, odd = (len(re.findall(_CONTROL, sample[side::2])) for side in (0, 1))
    if max(even, odd) > max(2 * min(even, odd), len(sample) / 5, 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    if b"\x00" in sample or even + odd > len(sample) / 100:  # Chinese and Japanese have few
        for encoding in ("utf-16-le", "utf-16-be"):
            text = sample.decode(encoding, errors="replace")
            if len(re.findall(_WIDE_STOP, text)) > len(text) / 60 and not _is_utf8(sample):
                return encoding
    return None


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        text = data.decode("utf-8", errors="replace")
    else:
        return True
    damaged = text.count("\ufffd")
    sound = sum(1 for _ in islice(re.finditer(_LIKELY, text), damaged))
    # With no sound character to go by: the first bytes of one, which spell nothing in Latin-1.
    return sound == damaged or (damaged == 1 and bool(re.search(_CUT_OFF, data)))


def _mixed(data: bytes, name: str, *, mostly_utf8: bool) -> str:
    """Bytes that are not all UTF-8. Two programs may each have written some of the lines."""
    from companion.base.code_pages import guess

    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    older = {at for at, line in enumerate(lines) if not (line.isascii() or _is_utf8(line))}
    newer = b"".join(line for at, line in enumerate(lines) if at not in older)
    # A short line in a code page can be UTF-8 by chance, but it then spells no dash or suit.
    if not (mostly_utf8 or re.search(rb" \xc2\xb7 |\xe2[\x80\x99][\x80-\xbf]", newer)):
        older = set(range(len(lines)))
    codec, doubt = guess(b"".join(lines[at] for at in sorted(older)))
    if doubt and name and len(older) > mostly_utf8:
        raise UserError(
            f"{name} is not in UTF-8, and {doubt}, so it is not read. Open it in the program "
            "that wrote it, and save it as UTF-8."
        )
    return "".join(
        line.decode(codec, errors="replace") if at in older else _patched(line, codec)
        for at, line in enumerate(lines)
    )


def _patched(line: bytes, codec: str) -> str:
    """A line of UTF-8, into which a letter may have been typed in a code page."""

    def stray(found: re.Match[str]) -> str:
        raw = found[0].encode(errors="surrogateescape")
        # The first bytes of a character that was cut off are no letters.
        cut = re.match(rb"[\xe0-\xf4][\x80-\xbf]|[\xc2\xc3\xd0\xd1]$", raw)
        return raw.decode("utf-8" if cut else codec, errors="replace")

    return re.sub(_STRAY, stray, line.decode(errors="surrogateescape"))
