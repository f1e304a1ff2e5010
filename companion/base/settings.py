"""The player's settings: one TOML file, which `GRIMOIRE_*` variables override."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import time
from pathlib import Path
from typing import Any

from companion.base import paths
from companion.base.errors import UserError, cannot_write
from companion.base.files import read_text, write_whole

THEMES = (
    *("death", "body-horror", "children", "animals", "violence"),
    *("illness", "confinement", "madness", "drink"),
)


def _read_text_value(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("it should be text, between quotes")
    return value.strip()


def _read_yes_or_no(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "on", "yes", "1", "false", "off", "no", "0"):
        raise ValueError("it should be on or off")
    return word in ("true", "on", "yes", "1")


def _read_time(value: object) -> time:
    match = re.fullmatch(r"([01]?\d|2[0-3])(?:[:.]([0-5]\d)(?::\d\d)?)?", str(value).strip())
    if not match:
        raise ValueError("it should be a time of day, such as 04:00")
    return time(int(match[1]), int(match[2] or 0))


def theme_name(typed: str) -> str:
    """`Body horror` and `body-horror` are one theme."""
    return "-".join(typed.lower().replace("_", " ").split())


def _read_themes(value: object) -> tuple[str, ...]:
    typed = value if isinstance(value, list) else re.split("[,;]", _read_text_value(value))
    return tuple(
        name for item in typed if (name := theme_name(_read_text_value(item))) not in ("", "none")
    )


def language_tag(value: object) -> str:
    """`pt_br` is `pt-BR`, and `auto` is empty."""
    typed = _read_text_value(value).lower().replace("_", "-")
    if not re.fullmatch(r"auto|([a-z]{2,3}(-[a-z]{2})?)?", typed):
        raise ValueError("it should be a code such as de, fr or pt-BR, or auto")
    language, dash, region = typed.removeprefix("auto").partition("-")
    return language + dash + region.upper()


def _one_of(*words: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (word := _read_text_value(value).lower()) not in words:
            raise ValueError(f"it should be {' or '.join(words)}")
        return word

    return read


def _setting(help: str, read: Callable[[object], object] = _read_text_value) -> dict[str, Any]:
    """The metadata of a field of `Settings`: its help, and what reads and checks its value."""
    return {"help": help, "read": read}


@dataclass(frozen=True)
class Settings:
    journals: str = field(default="", metadata=_setting("The folder that holds your journals."))
    editor: str = field(default="", metadata=_setting("Your editor, if not VISUAL or EDITOR."))
    night_turns: time = field(
        default=time(4),
        metadata=_setting("The hour at which a new night's page begins.", _read_time),
    )
    veils: tuple[str, ...] = field(
        default=(),
        metadata=_setting(f"Themes to keep out of sight: {', '.join(THEMES)}.", _read_themes),
    )
    theme: str = field(
        default="dark", metadata=_setting("The screen: dark or light.", _one_of("dark", "light"))
    )
    rules: str = field(default="standard", metadata=_setting("The ruleset of a new game."))
    book: str = field(default="", metadata=_setting("The book of a new game, if not all seven."))
    muse: bool = field(
        default=True, metadata=_setting("Off hides the muse altogether.", _read_yes_or_no)
    )
    muse_url: str = field(
        default="",
        metadata=_setting("The server's address, for the muse: one that is OpenAI-compatible."),
    )
    muse_model: str = field(
        default="",
        metadata=_setting("The model's name, for the muse; or a repository, a GGUF file or none."),
    )
    muse_key: str = field(default="", repr=False, metadata=_setting("The server's key."))
    language: str = field(
        default="", metadata=_setting("The language that you write in, such as de.", language_tag)
    )

    def shown(self) -> dict[str, str]:
        """Each setting as a player would type it, with the key hidden."""
        shown = {name: _as_typed(getattr(self, name)) for name in HELP}
        return shown | {"muse_key": "(set)" if self.muse_key else ""}


HELP: Mapping[str, str] = {f.name: f.metadata["help"] for f in fields(Settings)}
_READERS = {f.name: f.metadata["read"] for f in fields(Settings)}


def settings_file() -> Path:
    return paths.config_dir() / "settings.toml"


def variable(name: str) -> str:
    """The environment variable that overrides a setting."""
    return f"GRIMOIRE_{name.upper()}"


def setting_name(typed: str, where: str = "") -> str:
    """The setting that a typed name means. Raises `UserError`, saying `where` it was found."""
    name = _normalised_name(typed)
    if name not in HELP:
        from companion.base.toml import suggest

        raise UserError(f"There is no setting called {typed!r}{where}. {suggest(name, HELP)}")
    return name


def _normalised_name(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(".", "_")


def load() -> Settings:
    """The settings in the file, with those that environment variables override."""
    path, values = settings_file(), {}
    if path.exists():
        from companion.base.toml import read_toml

        for key, value in read_toml(path).items():
            name = setting_name(key, f" (in {path})")
            values[name] = _checked_value(name, value, f"`{key}` in {path}")
    for name in HELP:
        if typed := os.environ.get(variable(name)):
            values[name] = _checked_value(name, typed, variable(name))
    return Settings(**values)


def change(typed_name: str, typed: str | None) -> None:
    """Store one setting, or forget it if `typed` is None. The rest of the file stays as it is."""
    import tomlkit

    from companion.base.toml import SIZE_LIMIT, read_toml

    name, path = setting_name(typed_name), settings_file()
    document = tomlkit.document()
    if path.exists():
        read_toml(path)
        document = tomlkit.parse(read_text(path, SIZE_LIMIT))
    for key in [key for key in document if _normalised_name(key) == name]:
        if typed is None or key != name:
            del document[key]
    if typed is not None:
        value = _checked_value(name, typed, f"`{name}`")
        if name == "journals" and value:
            value = str(paths.expanded(value).resolve())
        document[name] = _as_typed(value) if isinstance(value, time) else value
    try:
        write_whole(path, tomlkit.dumps(document).encode(), private=True)
    except OSError as error:
        raise cannot_write(path, error) from error


def check(name: str, typed: str, called: str) -> None:
    """Raise `UserError` if `change` would refuse this value. The error says what it is `called`."""
    _checked_value(name, typed, called)


def _checked_value(name: str, value: object, where: str) -> Any:
    try:
        return _READERS[name](value)
    except ValueError as error:
        raise UserError(f"{where} is not right: {error}.") from error


def _as_typed(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return ", ".join(value) if isinstance(value, tuple) else str(value)
