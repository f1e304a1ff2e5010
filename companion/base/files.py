"""Reading text in whatever encoding it was saved, and writing files whole or not at all."""

import codecs
import os
import re
import tempfile
import unicodedata
from pathlib import Path

from companion.base.errors import Trouble

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def encoding_of(data: bytes) -> str:
    """The name of the codec that most likely wrote these bytes."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes) -> str:
    """Text from bytes in any ordinary encoding, with every line ending in a line feed."""
    text = data.decode(encoding_of(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """A player's text file, refused before it is read if it is over `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise Trouble(f"{path} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
        return decode(path.read_bytes())
    except OSError as error:
        raise Trouble(
            f"{path} cannot be read ({error.strerror}). Check its name and permissions."
        ) from error


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that a crash leaves the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=path.name[:40], suffix=".part")
    part = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not private:
            part.chmod(0o644)
        part.replace(path)
    except BaseException:
        part.unlink(missing_ok=True)
        raise


def slug(name: str, fallback: str = "wizard") -> str:
    """A name as part of a file name that Windows, macOS and Linux all accept."""
    plain = unicodedata.normalize("NFC", name).lower()
    kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain)
    short = "-".join(kept.split())[:40].strip("-")
    return short if short and not _DEVICES.fullmatch(short) else fallback
