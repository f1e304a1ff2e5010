"""The record, kept in the log with each entry, of what its prompt and notes took from the player.

    "woven": {"lore": [{"name": "Hob Tarry", "kind": "person", "as": "Hob", "taken": {...}}],
              "unquoted": {"3fa97c21e0b4-38-9c41d07e": "You cast Stone Fist."}}

`lore` is each name that they hold, and how they spell it. `unquoted` is, for each link in the
prompt, the wording of its paragraph without those words; with none, the paragraph goes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.rules.grimoire.entity import Entity

KEY = "woven"


class WovenLore(NamedTuple):
    """A piece of lore that an entry's heading, prompt or notes name."""

    lore: Entity
    written: str  # as the entry's lines have it


@dataclass(frozen=True)
class Woven:
    """All that one entry's heading, prompt and notes took from the player."""

    lore: tuple[WovenLore, ...] = ()
    unquoted: Mapping[str, str] = field(default_factory=dict)

    def about(self) -> dict[str, Any]:
        """This as JSON for the entry's record.

        Even an empty one is stored, to tell it from none.
        """
        lore = [
            {"name": each.name, "kind": each.kind, "as": written, "taken": dict(each.taken or {})}
            for each, written in self.lore
        ]
        parts = {"lore": lore, "unquoted": dict(self.unquoted)}
        return {KEY: {name: part for name, part in parts.items() if part}}


def recorded(about: Mapping[str, Any]) -> Woven | None:
    """Read a `Woven` from an entry's `about`.

    It is None if the entry is from an earlier release, or its record is gone or damaged.
    """
    try:
        found = about[KEY]
        lore = tuple(
            WovenLore(
                Entity("", str(each["name"]), each["kind"], "named", taken=dict(each["taken"])),
                str(each["as"]),
            )
            for each in found.get("lore", ())
        )
        return Woven(lore, {key: str(text) for key, text in found.get("unquoted", {}).items()})
    except (KeyError, TypeError, ValueError, AttributeError):
        return None
