"""Reading text in whatever encoding it was saved, and writing files whole or not at all."""

import codecs
import os
import re
import stat
import sys
import time
import unicodedata
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from companion.base.errors import UserError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 65_536
_OTHERS = ("cp1251", "koi8_r", "cp866", "cp1253", "gb18030", "big5", "cp932", "euc_jp", "euc_kr")
_CONTROL = re.compile(rb"[\x00-\x06]")
_WIDE_STOP = re.compile("[。，、！？]")
# Not the phonetic signs and rare scripts that pairs of Latin-1 letters spell by accident.
_LIKELY = re.compile("[\xa0-\u017f\u0370-\u06ff\u0900-\u30ff\u4e00-\ufffc\U0001f000-\U0001faff]")
_CUT_OFF = re.compile(rb"\xe2[\x80\x99]|\xf0\x9f|[\xc2\xc3\xd0\xd1\xe2\xf0]\Z|[a-z]\xc3(?![A-Z])")
_HIGH = re.compile(rb"[\x80-\xff]")
_HIGH_WORD = re.compile(rb"(?=[\x80-\xff]{0,2}[\x81-\x83\xc0-\xff])[\x80-\xff]{3,}")
_ACCENT = re.compile(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]")
_MAC = re.compile(rb"[a-z][\x87-\x89\x8d-\x90\x9f\xd5][a-z]")
_WINDOWS = re.compile(rb"[a-z][\x92\xdf-\xff]")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def encoding_of(data: bytes) -> str:
    """The name of the codec that most likely wrote these bytes.

    UTF-8 with a damaged or cut-off character is still UTF-8, so decode with `errors="replace"`.
    """
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if wide := _unmarked_utf16(data[:_SAMPLE]):
        return wide
    if _is_utf8(data):
        return "utf-8"
    first = _HIGH.search(data)
    start = max(0, first.start() - 100) if first else 0
    return _legacy(data[start : start + _SAMPLE], data)


def _unmarked_utf16(sample: bytes) -> str | None:
    """In UTF-16 the high byte of a letter, space or line end is a control character."""
    sample = re.sub(rb"(?:\x00\x00){2,}", b"", sample)  # what a crash leaves in any file
    even, odd = (len(_CONTROL.findall(sample[side::2])) for side in (0, 1))
    if max(even, odd) > max(2 * min(even, odd), len(sample) / 5, 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    if b"\x00" in sample or even + odd > len(sample) / 100:  # Chinese and Japanese have few
        for encoding in ("utf-16-le", "utf-16-be"):
            text = sample.decode(encoding, errors="replace")
            if len(_WIDE_STOP.findall(text)) > len(text) / 60 and not _is_utf8(sample):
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
    sound = sum(1 for _ in islice(_LIKELY.finditer(text), damaged))
    # With no sound character to go by: the first bytes of one, which spell nothing in Latin-1.
    return sound == damaged or (damaged == 1 and bool(_CUT_OFF.search(data)))


def _legacy(sample: bytes, data: bytes) -> str:
    """Western letters stand among ASCII ones; other alphabets make whole words of high bytes."""
    in_words = sum(map(len, _HIGH_WORD.findall(sample)))
    if in_words <= len(_ACCENT.findall(sample)):
        if len(_MAC.findall(sample)) > len(_WINDOWS.findall(sample)):
            return "mac-roman"
        return _western(data)
    russian = sample.decode("cp1251", errors="replace")
    common = sum(russian.lower().count(letter) for letter in "оеаинтсрвлі")
    odd_capitals = len(re.findall("[а-я][А-Я]|[А-Я]{2}[а-я]", russian))
    lower = len(re.findall("[а-я]", russian))
    if common > 0.45 * in_words and lower > in_words / 2 and odd_capitals <= in_words / 50:
        return "cp1251"
    for encoding in ("cp932", "euc_jp"):  # a short text in these passes for Chinese
        text = sample.decode(encoding, errors="replace")
        if text.count("\ufffd") <= 1 and len(re.findall("[ぁ-ん]", text)) > in_words / 8:
            return encoding

    from charset_normalizer import from_bytes

    whole_lines = sample[: sample.rfind(b"\n") + 1] if len(sample) == _SAMPLE else sample
    best = from_bytes(whole_lines or sample, cp_isolation=list(_OTHERS)).best()
    return best.encoding if best else _western(data)


def _western(data: bytes) -> str:
    """Windows-1252 is Latin-1 with quotes and dashes where that has unused control characters."""
    unassigned = any(byte in data for byte in b"\x81\x8d\x8f\x90\x9d")
    return "latin-1" if unassigned and not re.search(rb"[\x91-\x94\x96\x97]", data) else "cp1252"


def decode(data: bytes) -> str:
    """Text from bytes in any ordinary encoding, with every line ending in a line feed."""
    text = data.decode(encoding_of(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """A player's text file, refused before it is read if it is over `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise UserError(f"{path} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
        return decode(path.read_bytes())
    except OSError as error:
        raise UserError(
            f"{path} cannot be read ({error.strerror}). Check its name and permissions."
        ) from error


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f"{path.name[:40]}{os.urandom(6).hex()}.part")
    try:
        opener = partial(os.open, mode=0o600 if private else 0o666)
        with open(part, "xb", opener=opener) as file:
            if not private:
                with suppress(OSError):  # a file that was closed to others stays so
                    part.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(part, path)
    except BaseException:
        part.unlink(missing_ok=True)
        raise


def _replace(part: Path, path: Path) -> None:
    """Windows refuses for as long as a virus scanner or a sync tool has either file open."""
    for pause in (0.02, 0.1, 0.4) if sys.platform == "win32" else ():
        with suppress(PermissionError):
            part.replace(path)
            return
        time.sleep(pause)
    part.replace(path)


def slug(name: str, fallback: str = "wizard") -> str:
    """A name as part of a file name that Windows, macOS and Linux all accept."""
    plain = unicodedata.normalize("NFC", name).lower()
    kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain)
    short = "-".join(kept.split())[:40].strip("-")
    return short if short and not _DEVICES.fullmatch(short) else fallback
