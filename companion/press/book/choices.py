"""What the player has chosen for their book. No choice changes a page of the journal."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# Each design's id, its name, and what it looks like. designs.typ and designs.css have the rest.
DESIGNS = {
    "grimoire": ("Grimoire", "red and black, with a framed title"),
    "novel": ("Novel", "plain black, each night on a new page"),
    "notebook": ("Notebook", "blue ink, ranged left, with more air"),
}


@dataclass(frozen=True)
class BookChoices:
    title: str = ""
    author: str = ""  # the player's own name, for the cover
    design: str = "grimoire"
    cover: str = ""  # `seal`, `none` or `spell 2`; if empty, `picture`, or else the seal
    picture: str = ""  # the player's own, by its path in the journals folder
    prompts: bool = True
    mechanics: bool = False
    note_to_reader: bool = True
    dedication: str = ""  # Markdown, as are the next two
    foreword: str = ""
    afterword: str = ""
    entries_left_out: frozenset[str] = frozenset()  # by id
    prompts_left_out: frozenset[str] = frozenset()  # by the id of their entry
    acts: Mapping[str, str] = field(default_factory=dict)  # titles, by number
    nights: Mapping[str, str] = field(default_factory=dict)  # titles, by date: `2026-12-25`
