"""Keep a player's picture in the journals folder, under a name made from its content."""

import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from companion.app.quoting.muse_mark import appended
from companion.base.errors import UserError
from companion.base.files import slug, write_whole
from companion.base.image_types import HEIC_REMEDY, is_heic, kind_of
from companion.host.interface import Host
from companion.host.picture_opener import DamagedPicture

if TYPE_CHECKING:
    from companion.glyph.drawing import Drawing

PICTURE_LIMIT = 10_000_000


@dataclass(frozen=True)
class Attachment:
    """A file as a front end hands it over."""

    name: str  # what the player calls it; it is never opened
    data: bytes


def store_picture(picture: Attachment, folder: Path, host: Host) -> str:
    """Check a picture and copy it into the folder. Returns its path there, for a state to hold."""
    if len(picture.data) > PICTURE_LIMIT:
        raise UserError(
            f"{picture.name} is over {PICTURE_LIMIT // 10**6} MB. Use a smaller picture."
        )
    if is_heic(picture.data):
        raise UserError(f"{picture.name} {HEIC_REMEDY}")
    if not kind_of(picture.data):
        raise UserError(f"{picture.name} is not a PNG, JPEG, GIF or WebP picture. Save it as one.")
    try:
        data = host.pictures.saved_again(picture.data)
    except DamagedPicture as error:
        raise _damaged(picture) from error
    digest = hashlib.blake2b(data, digest_size=4).hexdigest()
    kept = f"pictures/{slug(PurePath(picture.name).stem, 'picture')}-{digest}.{kind_of(data)}"
    try:
        write_whole(folder / kept, data)
    except OSError as error:
        raise UserError(
            f"The picture cannot be copied into {folder} ({error.strerror}). Check its permissions."
        ) from error
    return kept


def check_whole(picture: Attachment, host: Host) -> None:
    """Refuse a picture that begins as one but cannot be shown, as a broken download leaves it."""
    if not kind_of(picture.data):
        return  # `store_picture` says what it is
    try:
        host.pictures.verify(picture.data)
    except DamagedPicture as error:
        raise _damaged(picture) from error


def _damaged(picture: Attachment) -> UserError:
    return UserError(
        f"{picture.name} is damaged, or too large to show. Save a smaller copy, and add that."
    )


def store_drawing(drawing: "Drawing | None", folder: Path) -> str:
    """Save a drawing, and return its path inside the folder. An empty drawing has none."""
    from companion.glyph.drawing_files import store

    return store(drawing, folder) if drawing else ""


def with_picture(prose: str, picture: Attachment, folder: Path, host: Host) -> str:
    """Keep a picture, and give the prose with a paragraph that shows it and room to write on."""
    return _showing(prose, store_picture(picture, folder, host))


def with_sketch(prose: str, sketch: "Drawing", folder: Path) -> str:
    """The same, for what was drawn on the pad."""
    return _showing(prose, store_drawing(sketch, folder))


def _showing(prose: str, name: str) -> str:
    return appended(prose, f"![]({name})")
