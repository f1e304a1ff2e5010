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
class Known:
    """A piece of lore or one of the cast, and what has become of it."""

    name: str  # as the game says it: `your ring`
    kind: str  # person, place, thing or promise; nothing is asked about another kind
    # Empty for the usual one. Else away, held or dead; given, lost or destroyed; barred or gone;
    # kept or broken.
    condition: str = ""
    holder: str = ""  # the name of whoever was given the thing, or is owed the promise
    side: str = ""  # friend or foe, of one who holds a slot
    spellings: tuple[str, ...] = ()  # the words by which the draft names it, if it does
    prompted: bool = False  # the prompt names it


@dataclass(frozen=True)
class Scene:
    prompt: str = ""
    draft: str = ""
    known: tuple[Known, ...] = ()
    lines: tuple[str, ...] = ()  # the draft's, as they were broken; they tell a list from prose
