"""What the rules need from a location: its prompts with their conditions, its goals and arcs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from companion.rules.packs.consequence import Prompt
from companion.rules.packs.venue import Venue

# Roles that a prompt fills from the lore. After colons may come marks or a kind: `lost:person`.
CONDITION_ROLES = ("dead", "away", "held", "given", "destroyed", "barred", "gone", "kept", "broken")
GOAL_ROLES = {"sake": "for", "need": "need", "obstacle": "obstacle"}  # and the part that each takes
# What a location may say of itself. A prompt that uses any of these needs it.
WORLD_ROLES = {"commons": "place", "retreat": "place", "forbidden": "place", "power": "person"}
WORLD_WORDS = ("wants", "sign", "custom")
WORLD_FACTS = (*WORLD_WORDS, *WORLD_ROLES)
VOICES = ("wry", "grave", "bleak", "mythic")
LORE_ROLES = (
    *("person", "place", "thing", "promise", "anything", "lost"),
    *("home", "treasure", "heirloom", "old_spell"),
    *CONDITION_ROLES,
    *GOAL_ROLES,
    *WORLD_ROLES,
    "holder",  # whoever was given the prompt's thing, or is owed its promise
)
SIDES = ("friend", "foe")
# A standing at Wizard Tower, from brunch. A prompt may need one, or be kept away by it.
STANDINGS = ("adept", "charlatan", "arcane", "mundane")
# What may have happened at the last brunch: the wizard was caught bluffing, or doubted wrongly, or
# a mishap broke it up.
AT_BRUNCH = ("caught", "doubted", "mishap")
# What else a prompt may need.
OTHER_NEEDS = (
    *SIDES,
    "spell",
    "word",
    "ancestor",
    "debt",
    "wound",
    "boast",
    "working",
    "individual",
    *STANDINGS,
    *AT_BRUNCH,
    *WORLD_WORDS,
)


@dataclass(frozen=True)
class Storylet:
    """A prompt that says when it applies, whom or what it needs, and what it gives."""

    prompt: Prompt
    when: str = ""  # its occasion; empty for any
    card: str = ""
    suit: str = ""
    acts: tuple[int, ...] = ()
    goal: str = ""  # the id of one of the location's goals
    arc: str = ""
    follows: str = ""  # the id of a prompt already asked; on a Quest, of the one it set out with
    needs: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()  # flags
    unless: tuple[str, ...] = ()
    gives: str = ""  # a kind of lore, and after a colon its mark, part or condition: `place:home`
    owed_to: str = ""  # the role of whoever is owed the promise that it gives
    side: str = ""  # what its stranger could become, or what the one who is parted from was
    ask: str = ""  # the question that names it
    natures: tuple[str, ...] = ()  # for which a trial calls
    presses: bool = False  # a trial presses on a spell's limit
    together: bool = False  # a trial takes two spells
    optional: bool = False  # a beat that its arc can do without, when time is short
    uses: frozenset[str] = frozenset()  # the facts that its templates mention
    own: bool = False  # it is the location's
    added: bool = False  # by the player, to their world or in their pack


@dataclass(frozen=True)
class Goal:
    id: str
    text: str
    values: tuple[str, ...] = ()  # suggested, one for each suit
    parts: Mapping[str, str] = field(default_factory=dict)  # a suggested name for each


@dataclass(frozen=True)
class ArcPlan:
    id: str
    role: str  # friend or foe
    length: int
    own: bool = False
    may_begin: bool = True  # the player has struck out none of its beats


class Storybook(Protocol):
    @property
    def introduction(self) -> str:
        """What the location is, if the opening would not otherwise show it."""

    @property
    def venue(self) -> Venue | None: ...

    @property
    def goals(self) -> Sequence[Goal]: ...

    @property
    def arcs(self) -> Mapping[str, ArcPlan]: ...

    def storylets(self, table: str) -> Sequence[Storylet]:
        """The location's, the shared ones, and the classic prompts that suit it."""
