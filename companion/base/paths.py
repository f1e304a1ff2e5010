"""Find the folders in which things are kept: the bundled data, and the platform's own."""

import os
from pathlib import Path

import platformdirs

APP = "grimoire"


def bundled(name: str) -> Path:
    """A folder that ships with the program: inside the wheel, or else in the checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parent / name


def expanded(typed: str | Path) -> Path:
    """A typed path with `~` as the home folder. Path's own method raises for an unknown user."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def _app_dir(kind: str, usual: str) -> Path:
    """The platform's `usual` folder, or the subfolder `kind` of `GRIMOIRE_HOME` if that is set."""
    home = os.environ.get("GRIMOIRE_HOME")
    return Path(home) / kind if home else Path(usual)


def config_dir() -> Path:
    """Settings."""
    return _app_dir("config", platformdirs.user_config_dir(APP, appauthor=False))


def data_dir() -> Path:
    """What must be kept: drafts, added books, the machine's id."""
    return _app_dir("data", platformdirs.user_data_dir(APP, appauthor=False))


def cache_dir() -> Path:
    """What can be deleted at any time and made again."""
    return _app_dir("cache", platformdirs.user_cache_dir(APP, appauthor=False))


def documents_dir() -> Path:
    """The user's documents."""
    return _app_dir("documents", platformdirs.user_documents_dir())


def models_dir() -> Path:
    return cache_dir() / "models"


def packs_dir() -> Path:
    return data_dir() / "packs"
