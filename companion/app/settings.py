"""Check a setting against the books, rulesets and themes that there are, and save it."""

import os

from companion.base import paths, settings
from companion.base.settings import Settings


def change(name: str, typed: str | None) -> None:
    """Save a setting, or go back to its default if nothing is given. A bad value is refused."""
    name, typed = settings.setting_name(name), (typed or "").strip()
    settings.change(name, usable(name, typed) if typed else None)


def check(name: str, typed: str, called: str) -> None:
    """Raise what `change` would, and save nothing. The error says what the setting is `called`."""
    if typed := typed.strip():
        settings.check(name, usable(name, typed), called)


def usable(setting: str, typed: str) -> str:
    """A value as the settings should hold it: checked, and if it is a file, found from anywhere."""
    if setting in ("muse_url", "muse_key"):
        from companion.muse.models import chat

        (chat.check_address if setting == "muse_url" else chat.check_key)(typed)
    if setting == "book":
        from companion.content.books import shelf

        return shelf.resolve(typed)
    if setting == "rules":
        from companion.content.packs.rulesets import BUNDLED, load_ruleset

        if typed.lower() not in BUNDLED:
            rules, file = load_ruleset(typed), paths.expanded(typed)
            return str(file.resolve()) if file.is_file() else rules.name
    return typed


def overriding_variable(name: str) -> str:
    """The environment variable that now stands in the place of a saved setting, if one does."""
    variable = settings.variable(name)
    return variable if os.environ.get(variable) else ""


def veil_warning(now: Settings) -> str:
    """A sentence on the veils that none of our prompts has, if there are any."""
    unknown = [theme for theme in now.veils if theme not in settings.THEMES]
    if not unknown:
        return ""
    return (
        f"Our own prompts have no theme called {' or '.join(unknown)}. "
        f"Theirs are: {', '.join(settings.THEMES)}."
    )
