"""Glyphs for the night's page, and the picture that a player puts at the centre of one."""

import hashlib
import shlex
from pathlib import Path

from companion.base.errors import Trouble
from companion.base.files import slug, write_whole
from companion.press import pictures
from companion.rules.spell import Spell

PICTURE_LIMIT = 10_000_000


def sketch(spell: Spell, folder: Path) -> bytes:
    from companion.press.glyph import svg

    picture = None
    if spell.picture:
        path = (folder / spell.picture).resolve()
        if path.is_relative_to(folder.resolve()) and path.is_file():
            picture = path.read_bytes()
    return svg.draw(spell, picture).encode()


def adopt_picture(typed: str, folder: Path) -> str:
    """Copy a picture into the journals folder, and give its path there."""
    try:
        source = _named(typed.strip(), folder)
        if source.stat().st_size > PICTURE_LIMIT:
            raise Trouble(f"{source} is over {PICTURE_LIMIT // 10**6} MB. Use a smaller picture.")
        data = source.read_bytes()
        if not (kind := pictures.kind_of(data)):
            raise Trouble(f"{source} is not a PNG, JPEG, GIF or WebP picture. Save it as one.")
        digest = hashlib.blake2b(data, digest_size=4).hexdigest()
        kept = f"pictures/{slug(source.stem, 'picture')}-{digest}.{kind}"
        write_whole(folder / kept, data)
    except OSError as error:
        raise Trouble(
            f"The picture cannot be copied into {folder} ({error.strerror}). Check both."
        ) from error
    return kept


def _named(typed: str, folder: Path) -> Path:
    """The file meant by a path that was typed, or quoted by dragging it into the terminal."""
    spellings = [typed, typed.strip("\"'")]
    if "\\ " in typed and "'" not in typed and '"' not in typed:
        spellings += shlex.split(typed.rstrip("\\"))[:1]
    for spelling in spellings:
        own = Path.home() / spelling[2:] if spelling.startswith("~/") else Path(spelling)
        for path in (own, folder / own):
            if path.is_file():
                return path
    raise Trouble(f"There is no file at {typed}. Check the path, or give nothing for no picture.")
