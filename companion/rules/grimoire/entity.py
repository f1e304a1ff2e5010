"""The people, places, things and promises of a story. Their fields are stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

LoreKind = Literal["person", "place", "thing", "promise", "spell", "other"]
LORE_KINDS: tuple[LoreKind, ...] = get_args(LoreKind)

# Where its name came from: a prompt's question, the player's own edit, a wikilink, a slot of the
# cast, or an ancestor's game.
Origin = Literal["named", "added", "link", "cast", "heir"]

# What has become of it. Empty is the usual condition: a person is here, and a thing is had.
Condition = Literal["", "away", "lost", "gone", "broken"]
_WHEN_LOST: Mapping[LoreKind, Condition] = {"person": "away", "place": "gone", "promise": "broken"}


def lost_condition(kind: LoreKind) -> Condition:
    """The condition of something of this kind that the story has taken from the wizard."""
    return _WHEN_LOST.get(kind, "lost")


@dataclass(frozen=True)
class Entity:
    """Someone or something with a name. Slots, arcs and prompts refer to it by its id.

    What the player wrote of it stays on the page.
    """

    id: str  # a number, which no other entity of the game has had
    name: str
    kind: LoreKind
    origin: Origin
    turn: int = 0  # on which it was named
    seen: int = 0  # and on which it last came back
    is_lore: bool = True  # it is listed, and may come back in a prompt; else it is only in the cast
    pronouns: str = ""
    condition: Condition = ""
    prompt: str = ""  # the id of the prompt that gave it
    part: str = ""  # `home` or `treasure`, from the opening
    mark: str = ""  # a word for what the story has done to it, such as `watched`
    aliases: tuple[str, ...] = ()  # its earlier names, and those joined to it
    pinned: bool = False  # it comes back before any other
    retired: bool = False  # it never does
    # The words of its names that were taken from an entry, and how each was spelt there. It is
    # known only by those that still stand in public. None if that has not been recorded.
    taken: Mapping[str, str] | None = None

    @property
    def lost(self) -> bool:
        return bool(self.condition)

    @property
    def addressed(self) -> str:
        """Its name as the game says it: `my ring` is `your ring`, unless it is inherited."""
        first, space, rest = self.name.partition(" ")
        whose = "the last wizard's" if self.origin == "heir" else "your"
        return f"{whose} {rest}" if space and first.lower() in ("my", "our") else self.name

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@dataclass(frozen=True)
class Relationship:
    """One person's time in one slot, as a friend or a foe."""

    person: str  # the id of an entity
    suit: str
    fragment: str = ""  # how it began
