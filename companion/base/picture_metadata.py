"""Take the metadata out of a picture, its location above all, and leave each pixel as it is.

Only the parts that are known to be needed for showing it are kept. A JPEG keeps which way is up.
"""

import re
import struct
import warnings
from collections.abc import Iterator

from companion.base.image_types import kind_of

_PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP sBIT cICP pHYs acTL fcTL fdAT".split()
_PNG_TEXT = re.compile(rb"eXIf|tEXt|[iz]TXt")
_WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_KEPT = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_ORIENTATION = 0x0112


def without_metadata(data: bytes) -> bytes:
    """Of a picture that is cut short, what there is. What is no picture is given back."""
    parts = {"png": _png, "jpg": _jpeg, "gif": _gif, "webp": _webp}.get(kind_of(data))
    return b"".join(parts(data)) if parts else data


def _png(data: bytes) -> Iterator[bytes]:
    yield data[:8]
    at, kind = 8, b""
    while kind != b"IEND" and (kind := data[at + 4 : at + 8]).isalpha():
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if kind in _PNG_KEPT:
            yield data[at:end]
        at = end
    if kind != b"IEND" and (end := data.find(b"IEND", at)) >= 0:  # a chunk's length was wrong
        yield _PNG_TEXT.split(data[at : end + 8], 1)[0]


def _jpeg(data: bytes) -> Iterator[bytes]:
    """Whatever follows the end goes too: phones put films and second pictures there."""
    yield data[:2]
    at, scanning = 2, False
    while found := _JPEG_MARKER.search(data, at):
        start, marker = found.start(), found[0][1]
        if scanning:
            yield data[at:start]
        if marker == 0xD9:
            yield found[0]
            return
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        body, scanning = data[start + 4 : at], marker == 0xDA
        if marker == 0xE0 and body.startswith(b"JFIF\0"):
            yield _segment(marker, body[:12] + b"\0\0")  # with no thumbnail
        elif marker == 0xE1 and body.startswith(b"Exif\0\0"):
            yield _way_up(body)
        elif marker < 0xE0 or (marker in _JPEG_KEPT and body.startswith(_JPEG_KEPT[marker])):
            yield data[start:at]
    if scanning:
        yield data[at:]


def _segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def _way_up(body: bytes) -> bytes:
    from PIL import Image

    given, kept = Image.Exif(), Image.Exif()
    try:
        with warnings.catch_warnings(action="ignore"):
            given.load(body)
            way = given.get(_ORIENTATION)
    except (SyntaxError, ValueError, OSError, struct.error):
        return b""
    if way is None or way not in range(2, 9):
        return b""
    kept[_ORIENTATION] = int(way)
    return _segment(0xE1, kept.tobytes())


def _gif(data: bytes) -> Iterator[bytes]:
    def after_colours(flags: int, at: int) -> int:
        packed = int.from_bytes(data[flags : flags + 1])
        return at + (6 << (packed & 7) if packed & 0x80 else 0)

    at = after_colours(10, 13)
    yield data[:at]
    while (kind := data[at : at + 1]) in (b",", b"!"):
        end = after_colours(at + 9, at + 11) if kind == b"," else at + 2
        while end < len(data) and data[end]:
            end += data[end] + 1
        if data.startswith((b",", b"!\xf9", b"!\xff\x0bNETSCAPE2.0"), at):
            yield data[at : end + 1]
        at = end + 1
    yield b";"


def _webp(data: bytes) -> Iterator[bytes]:
    at, kept = 12, bytearray(b"WEBP")
    while (kind := data[at : at + 4]).strip(b"\0"):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        chunk = bytearray(data[at : (at := at + 8 + size + size % 2)])
        if kind == b"VP8X" and len(chunk) > 8:
            chunk[8] &= 0xF3  # it no longer has EXIF or XMP
        if kind in _WEBP_KEPT:
            kept += chunk
    yield b"RIFF" + len(kept).to_bytes(4, "little") + kept
