"""Find a game's own pack or location after a backup has carried both to another device."""

from pathlib import Path, PureWindowsPath

from companion.base import paths


def where_now(stored: str) -> Path:
    """The folder that a game names; or, if that was on another device's shelf, the one on ours."""
    was = PureWindowsPath(stored)  # which reads either kind of slash
    ours = paths.packs_dir() / was.name
    carried = not Path(stored).is_dir() and was.parent.name == ours.parent.name and ours.is_dir()
    return ours if carried else Path(stored)
