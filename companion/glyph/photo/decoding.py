"""Decode a photograph within the limits, the right way up, and with nothing but its pixels."""

import io
import warnings

from PIL import Image, ImageOps, UnidentifiedImageError

from companion.base.errors import UserError
from companion.base.image_types import HEIC_REMEDY, is_heic, kind_of
from companion.base.limits import PHOTO_LIMIT, PIXEL_LIMIT

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP")
_LONGEST = 4200  # pixels; a larger picture is made smaller at once
_SHORTEST = 32


def open_photo(name: str, data: bytes) -> Image.Image:
    """In RGB. Raises `UserError`."""
    if len(data) > PHOTO_LIMIT:
        raise UserError(f"{name} is over {PHOTO_LIMIT // 10**6} MB. Save a smaller copy as JPEG.")
    if is_heic(data):
        raise UserError(f"{name} {HEIC_REMEDY}")
    too_many = f"{name} has over {PIXEL_LIMIT // 10**6} million pixels. Save a smaller copy."
    damaged = f"{name} is damaged. Copy it again, or take another photograph."
    try:
        with warnings.catch_warnings(action="ignore"):
            photo = Image.open(io.BytesIO(data), formats=_FORMATS)
            if photo.width * photo.height > PIXEL_LIMIT:
                raise UserError(too_many)
            if min(photo.size) < max(_SHORTEST, max(photo.size) / 20):
                raise UserError(f"{name} is too small or narrow to read. Use a larger picture.")
            if max(photo.size) > _LONGEST:
                photo.draft("RGB", (photo.width // 2, photo.height // 2))
            ImageOps.exif_transpose(photo, in_place=True)
            return _on_white(photo)
    except UserError:
        raise
    except Image.DecompressionBombError as error:
        raise UserError(too_many) from error
    except UnidentifiedImageError as error:
        unknown = f"{name} is not a JPEG, PNG, WebP, GIF, TIFF or BMP picture. Save it as JPEG."
        raise UserError(damaged if kind_of(data) else unknown) from error
    except Exception as error:  # Pillow's decoders raise errors of many kinds
        raise UserError(damaged) from error


def _on_white(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I;16"):
        photo = photo.convert("I").point(lambda value: value / 257).convert("L")
    mode = "RGBA" if photo.has_transparency_data else "RGB"
    if photo.mode not in (mode, "L") or "transparency" in photo.info:
        photo = photo.convert(mode)
    if (factor := -(-max(photo.size) // _LONGEST)) > 1:
        photo = photo.reduce(factor)
    paper = Image.new("RGB", photo.size, "white")
    paper.paste(photo, mask=photo if mode == "RGBA" else None)
    return paper
