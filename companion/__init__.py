"""The GRIMOIRE companion. Its Python API is `__all__`: see docs/reference/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from companion.app.attachments import Attachment
    from companion.app.export import ExportOptions
    from companion.app.game_finder import NoGame
    from companion.app.library import Library
    from companion.app.plans import GamePlan, InterludePlan
    from companion.app.session import Session, StaleHead
    from companion.app.snapshot import Snapshot
    from companion.base.errors import CompanionError, UserError
    from companion.journal.entries import Entry
    from companion.journal.log import Fork
    from companion.rules.protocol import Decision, Event, Option, Refusal
    from companion.rules.story.lore import LoreChange

__version__ = "1.1.0"
__all__ = [
    "Attachment",
    "CompanionError",
    "Decision",
    "Entry",
    "Event",
    "ExportOptions",
    "Fork",
    "GamePlan",
    "InterludePlan",
    "Library",
    "LoreChange",
    "NoGame",
    "Option",
    "Refusal",
    "Session",
    "Snapshot",
    "StaleHead",
    "UserError",
]

# Each is imported when it is first asked for, since every command starts by importing this.
_HOMES = {
    "app.library": ("Library",),
    "app.session": ("Session", "StaleHead"),
    "app.snapshot": ("Snapshot",),
    "app.plans": ("GamePlan", "InterludePlan"),
    "app.attachments": ("Attachment",),
    "app.export": ("ExportOptions",),
    "app.game_finder": ("NoGame",),
    "journal.log": ("Fork",),
    "journal.entries": ("Entry",),
    "rules.protocol": ("Decision", "Event", "Option", "Refusal"),
    "rules.story.lore": ("LoreChange",),
    "base.errors": ("CompanionError", "UserError"),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
