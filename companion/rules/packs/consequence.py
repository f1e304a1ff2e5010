"""A prompt, and the consequences that it offers."""

from dataclasses import dataclass, field
from typing import Literal

from companion.rules.added_fields import ADDED


@dataclass(frozen=True)
class Consequence:
    label: str = ""
    coin: int = 0
    wounds: int = 0
    corruption: int = 0
    lose: Literal["", "friend", "foe"] = ""
    quest: Literal["", "longer", "shorter"] = ""

    # In a located game. A role is one of `storylet.LORE_ROLES`.
    then: str = field(default="", metadata=ADDED)  # what is asked of one who has chosen it
    takes: str = field(default="", metadata=ADDED)  # a role
    restores: str = field(default="", metadata=ADDED)
    marks: str = field(default="", metadata=ADDED)  # a role and its new mark: `place:watched`
    sets: tuple[str, ...] = field(default=(), metadata=ADDED)  # flags
    raises: str = field(default="", metadata=ADDED)  # an action, which costs 1 Coin more
    closes: str = field(default="", metadata=ADDED)  # an arc, with this outcome
    turns: bool = field(default=False, metadata=ADDED)  # and its person changes sides
    new_value: bool = field(default=False, metadata=ADDED)
    casts: int = field(default=0, metadata=ADDED)  # a spell's number, in a trial


@dataclass(frozen=True)
class Prompt:
    id: str
    text: str
    consequences: tuple[Consequence, ...] = ()  # none, one, or a choice
    themes: tuple[str, ...] = ()
    stranger: bool = False
    duel: bool = False
    voices: tuple[str, ...] = ()  # of the locations that may borrow it
    assumes: tuple[str, ...] = ()  # what it hands the wizard, such as a home or a parent
