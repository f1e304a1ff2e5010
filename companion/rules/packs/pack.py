"""What the rules need from a prompt pack and from the wizard's book."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from companion.base.errors import UserError
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.interlude_stock import Stock
from companion.rules.packs.storylet import Storybook
from companion.rules.wizard import Person, Wizard


class Unrenderable(UserError):
    """A prompt whose template cannot be filled in."""


@dataclass(frozen=True)
class Facts:
    """What a prompt may mention."""

    wizard: Wizard
    value: str
    friend: Person | None = None
    foe: Person | None = None
    word: str = ""
    spell: str = ""
    ancestor: str = ""
    story: Mapping[str, str | Person] | None = None  # in a located game: the roles, and the threat


@dataclass(frozen=True)
class QuickStart:
    wizards: tuple[Person, ...]
    friends: tuple[Person, ...]
    foes: tuple[Person, ...]
    goals: tuple[str, ...]
    prefixes: tuple[str, ...]


@dataclass(frozen=True)
class OpenPage:
    """The page at which the book lies open."""

    book: str
    title: str
    page: int
    best: tuple[str, ...]  # the best run on it


class Pack(Protocol):
    @property
    def quick_start(self) -> QuickStart: ...

    @property
    def stock(self) -> Stock:
        """What the interludes need. It is read only when one is played."""

    @property
    def storybook(self) -> Storybook:
        """What a located game needs."""

    def hidden(self, name: str) -> bool:
        """Whether the player has made a name private since they gave it."""

    def in_doubt(self, entity: Any) -> bool:
        """Whether the player's writing hints at a change to an `Entity` that the game lacks."""

    def prompts(self, table: str, key: str = "") -> Sequence[Prompt]:
        """The prompts of a table, for one card or occasion."""

    def render(self, text: str, facts: Facts) -> str:
        """A prompt's text, or the label of a choice, with the facts filled in."""

    def veiled(self, prompt: Prompt) -> bool:
        """Whether the player has asked not to see this prompt's themes."""

    def familiar(self, prompt: Prompt) -> bool:
        """Whether an earlier game asked this prompt."""

    def open_book(self, lot: int, count: int) -> OpenPage:
        """The page that the random number `lot` picks, with its best run of `count` words."""

    def split_words(self, text: str) -> tuple[str, ...]:
        """The words in what a player typed."""

    def on_page(self, leaf: OpenPage, words: Sequence[str]) -> bool:
        """Whether the words are a run on that page."""
