"""The people, places, things and promises of a story. Their fields are stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from companion.base.plurals import is_plural
from companion.base.prose.small_words import SMALL
from companion.rules.engine import grammar
from companion.rules.grimoire import conditions
from companion.rules.grimoire.conditions import Condition
from companion.rules.wizard import Person

LoreKind = Literal["person", "place", "thing", "promise", "spell", "other"]
LORE_KINDS: tuple[LoreKind, ...] = get_args(LoreKind)

# Where its name came from: a prompt's question, the player's own edit, a wikilink, a slot of the
# cast, or an ancestor's game.
Origin = Literal["named", "added", "link", "cast", "heir"]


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
    since: int = 0  # the turn on which it came to be in that condition
    told: int = 0  # and on which the game was last told of its condition
    holder: str = ""  # the id of whoever was given this thing, or is owed this promise
    prompt: str = ""  # the id of the prompt that gave it
    # From the opening: `home`, `treasure`, or the goal's `for`, `need` or `obstacle`.
    part: str = ""
    mark: str = ""  # a word for what the story has done to it, such as `watched`
    aliases: tuple[str, ...] = ()  # its earlier names, and those joined to it
    pinned: bool = False  # it comes back before any other
    retired: bool = False  # it never does
    # The words of its names that were taken from an entry, and how each was spelt there. It is
    # known only by those that still stand in public. None if that has not been recorded.
    taken: Mapping[str, str] | None = None

    @property
    def lost(self) -> bool:
        return self.condition not in ("", "kept")

    @property
    def condition_word(self) -> str:
        return conditions.word(self.kind, self.condition)

    @property
    def is_plural(self) -> bool:
        """Whether its name takes a plural verb, as a group's does, or `the spectacles`."""
        if self.kind == "person":
            return grammar.is_group(self.name, self.pronouns)
        if self.kind == "thing" and " " in self.name:  # `the Homing Clogs`
            return is_plural(self.name.lower())
        return self.kind != "promise" and is_plural(self.name)

    @property
    def addressed(self) -> str:
        """Its name as the game says it: `my ring` is `your ring`, unless it is inherited.

        `a ring`, once it is in the story, is `the ring`. So is `The ring`, whose capital only
        began a sentence. And `tin whistle`, as a link has it, is `the tin whistle`.
        """
        first, _, rest = self.name.partition(" ")
        opened_a_sentence = first in ("A", "An", "The") and rest.islower() and self.kind != "spell"
        first = first.lower() if opened_a_sentence else first
        if first in ("a", "an") and rest and self.kind == "thing" and self.part != "need":
            return f"the {rest}"
        if opened_a_sentence:
            return f"{first} {rest}"
        if self.kind == "thing" and self.part in ("", "treasure") and _lacks_article(self.name):
            return f"the {self.name}"
        return grammar.addressed(
            self.name, "the last wizard's" if self.origin == "heir" else "your"
        )

    @property
    def as_person(self) -> Person:
        """What a template is given: the name that the game says, with pronouns for any kind."""
        if self.kind == "person":
            return Person(self.addressed, self.pronouns or Person.pronouns, id=self.id)
        return Person(self.addressed, "they, plural" if self.is_plural else "it/its", id=self.id)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@dataclass(frozen=True)
class Relationship:
    """One person's time in one slot, as a friend or a foe."""

    person: str  # the id of an entity
    suit: str
    fragment: str = ""  # how it began
    absent: bool = False  # it ended because they had died or left


def _lacks_article(thing: str) -> bool:
    """Whether it is a few plain words, such as `tin whistle`, and has no owner or number."""
    words = thing.lower().split()
    return (
        len(words) > 1
        and all(word.isascii() and word.isalpha() for word in words)
        and SMALL.isdisjoint(words)
    )
