"""Take the metadata out of a picture, its location above all, by saving it again with Pillow.

What is needed to show it is kept: its colours, its transparency, its frames and which way is up.
"""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from companion.base.image_types import kind_of
from companion.host.picture_opener import DamagedPicture

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = {"png": "PNG", "jpg": "JPEG", "gif": "GIF", "webp": "WEBP"}
_FOR_SHOWING = {"icc_profile", "transparency", "duration", "loop", "dpi"}  # of Pillow's `info`
_PNG_FOR_SHOWING = b"IHDR PLTE IDAT tRNS gAMA cHRM sRGB iCCP pHYs acTL fcTL fdAT".split()
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_ORIENTATION = 0x0112
_MOST_PIXELS = 175_000_000  # in all its frames; about what Pillow allows for one
_SIGNATURE = 12  # bytes, which are enough for `kind_of`


def without_metadata(data: bytes) -> bytes:
    """What is no picture is given back. Of a damaged one, only enough is left to tell its kind."""
    try:
        return saved_again(data) if kind_of(data) else data
    except DamagedPicture:
        return data[:_SIGNATURE]


@lru_cache(maxsize=8)  # a glyph with a picture is drawn many times
def saved_again(data: bytes) -> bytes:
    """A picture of a kind that `kind_of` knows, with no metadata. Raises DamagedPicture.

    A PNG that holds none is given back without being decoded.
    """
    with _opened(data) as image:
        kind = kind_of(data)
        if kind == "jpg":
            return _jpeg(image)
        if image.width * image.height * getattr(image, "n_frames", 1) > _MOST_PIXELS:
            raise DamagedPicture
        if kind == "png" and _is_bare_png(data):
            return data
        is_lossless = kind != "webp" or b"VP8L" in data
        return _frames(image, _FORMATS[kind], lossless=is_lossless)


def verify(data: bytes) -> None:
    """Raise DamagedPicture unless it can be shown."""
    with _opened(saved_again(data)) as image:
        image.verify()


@contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            yield Image.open(io.BytesIO(data), formats=[_FORMATS[kind_of(data)]])
    except (
        *(OSError, SyntaxError, ValueError, EOFError, LookupError, TypeError, struct.error),
        *(RuntimeError, Image.DecompressionBombError),
    ) as error:
        raise DamagedPicture from error


def _jpeg(image: Any) -> bytes:
    """Saved with its own tables, and not turned, so that it loses next to nothing."""
    from PIL import Image, JpegImagePlugin

    exif = Image.Exif()
    if orientation := _orientation(image):
        exif[_ORIENTATION] = orientation
    return _saved(
        _only_for_showing(image),
        "JPEG",
        qtables=image.quantization,
        subsampling=JpegImagePlugin.get_sampling(image),
        exif=exif.tobytes() if exif else b"",
    )


def _frames(image: "Image", format: str, *, lossless: bool) -> bytes:
    """A still or an animation, turned upright. Only WebP heeds `lossless` and `quality`."""
    from PIL import ImageOps, ImageSequence

    orientation = _orientation(image)
    frames = [_only_for_showing(frame.copy()) for frame in ImageSequence.Iterator(image)]
    for frame in frames if orientation else ():
        frame.getexif()[_ORIENTATION] = orientation
        ImageOps.exif_transpose(frame, in_place=True)
    options: dict[str, Any] = {"lossless": lossless, "quality": 90}
    if len(frames) > 1:
        options["save_all"] = True
        options["append_images"] = frames[1:]
        options["duration"] = [frame.info.get("duration", 0) for frame in frames]
    if len(frames) > 1 and format == "GIF" and frames[0].has_transparency_data:
        options["disposal"] = 2  # or each frame would show through the next
    return _saved(frames[0], format, **options)


def _orientation(image: "Image") -> int | None:
    """How its EXIF says to turn it, if that can be read and it is not upright already."""
    image.load()  # so that an error below is one of the metadata alone
    try:
        orientation = image.getexif().get(_ORIENTATION)
    except (SyntaxError, ValueError, OSError, struct.error):
        return None
    return orientation if isinstance(orientation, int) and 2 <= orientation <= 8 else None


def _is_bare_png(data: bytes) -> bool:
    """Whether it holds nothing to take out, as is so of one that the game has already kept."""
    from PIL.PngImagePlugin import ChunkStream

    file = io.BytesIO(data)
    file.seek(8)  # past the signature
    chunks = ChunkStream(file)
    while file.tell() < len(data) - len(_PNG_END):
        name, start, length = chunks.read()
        if name not in _PNG_FOR_SHOWING:
            return False
        file.seek(start + length + 4)  # past its checksum
    return data.endswith(_PNG_END)


def _only_for_showing(image: "Image") -> "Image":
    """Pillow would write some of the rest again unasked, such as a comment."""
    image.info = {key: value for key, value in image.info.items() if key in _FOR_SHOWING}
    return image


def _saved(image: "Image", format: str, **options: Any) -> bytes:
    file = io.BytesIO()
    kept = {key: image.info[key] for key in _FOR_SHOWING if key in image.info}
    image.save(file, format, **(kept | options))
    return file.getvalue()
