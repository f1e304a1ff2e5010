"""What the muse may know of a game. All of it is public text."""

from dataclasses import dataclass

from companion.muse.recall.recall_index import Passage


@dataclass(frozen=True)
class StorySoFar:
    """What only a capable model is told."""

    facts: tuple[str, ...] = ()  # the wizard, the location, the act, the cast and their arcs
    lore: tuple[str, ...] = ()  # what the entry names comes first
    spells: tuple[str, ...] = ()
    recalled: tuple[Passage, ...] = ()
    recent: tuple[Passage, ...] = ()  # whole entries, the newest first


@dataclass(frozen=True)
class Scene:
    prompt: str = ""
    draft: str = ""
    friends: tuple[str, ...] = ()
    foes: tuple[str, ...] = ()
    lore: tuple[tuple[str, str], ...] = ()  # the name and kind of each piece that the draft names
    noticed: tuple[tuple[str, str], ...] = ()  # and of what else was noticed in it
