"""A prompt, and the consequences that it offers."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Consequence:
    label: str = ""
    coin: int = 0
    wounds: int = 0
    corruption: int = 0
    lose: Literal["", "friend", "foe"] = ""
    quest: Literal["", "longer", "shorter"] = ""

    # In a located game. A role is one of `storylet.LORE_ROLES`.
    then: str = ""  # what is asked of one who has chosen it
    takes: str = ""  # a role
    restores: str = ""
    becomes: tuple[
        str, ...
    ] = ()  # each a role, or `friend` or `foe`, and its condition: `foe:dead`
    to: str = ""  # the role of whoever is given a thing
    marks: str = ""  # a role and its new mark: `place:watched`
    sets: tuple[str, ...] = ()  # flags
    raises: str = ""  # an action, which costs 1 Coin more
    closes: str = ""  # an arc, with this outcome
    turns: bool = False  # and its person changes sides
    new_value: bool = False
    casts: int = 0  # a spell's number, in a trial
    casts_too: int = 0  # and a second's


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
