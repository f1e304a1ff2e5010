"""The GRIMOIRE companion. Its Python API is `__all__`: see docs/reference/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from companion.app.library import Library
    from companion.app.play.plans import GamePlan, InterludePlan
    from companion.app.publishing.export import ExportOptions
    from companion.app.reading.snapshot import Snapshot
    from companion.app.saves.game_finder import NoGame
    from companion.app.session import Session, StaleHead
    from companion.app.writing.attachments import Attachment
    from companion.base.errors import CompanionError, UserError
    from companion.journal.entries.entry import Entry
    from companion.journal.logs.log import Fork
    from companion.rules.engine.protocol import Decision, Event, Option, Refusal
    from companion.rules.grimoire.story.lore_edits import LoreChange

__version__ = "2.0.0"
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
    "app.reading.snapshot": ("Snapshot",),
    "app.play.plans": ("GamePlan", "InterludePlan"),
    "app.writing.attachments": ("Attachment",),
    "app.publishing.export": ("ExportOptions",),
    "app.saves.game_finder": ("NoGame",),
    "journal.logs.log": ("Fork",),
    "journal.entries.entry": ("Entry",),
    "rules.engine.protocol": ("Decision", "Event", "Option", "Refusal"),
    "rules.grimoire.story.lore_edits": ("LoreChange",),
    "base.errors": ("CompanionError", "UserError"),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
