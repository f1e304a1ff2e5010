"""Write a page that PDFium has drawn as a PNG. Pillow would do it, but a browser has no Pillow."""

import struct
import zlib
from typing import Any

_COLOUR_TYPES = {"RGB": 2, "RGBA": 6}


def png_of(bitmap: Any, ppi: int | None = None) -> bytes:
    """`bitmap` is from pypdfium2's `render`, with `rev_byteorder`."""
    pixels, row = bytes(bitmap.buffer), bitmap.width * bitmap.n_channels
    starts = range(0, bitmap.stride * bitmap.height, bitmap.stride)
    header = struct.pack(">IIBBxxx", bitmap.width, bitmap.height, 8, _COLOUR_TYPES[bitmap.mode])
    chunks = [b"IHDR" + header]
    if ppi:
        chunks.append(b"pHYs" + struct.pack(">IIB", round(ppi / 0.0254), round(ppi / 0.0254), 1))
    rows = b"".join(b"\0" + pixels[at : at + row] for at in starts)
    chunks += [b"IDAT" + zlib.compress(rows, 2), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in chunks
    )
