"""The packs that the player has added, and has not taken off the shelf."""

from pathlib import Path

from companion.base import paths

REMOVED = ".removed"  # an empty file, in the folder of a pack that is no longer offered


def kept() -> list[Path]:
    folders = paths.packs_dir().glob("*")
    return sorted(each for each in folders if each.is_dir() and not (each / REMOVED).exists())
