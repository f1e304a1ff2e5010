"""Read the prompts of a location, or of a pack's `story` folder, with their conditions."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from companion.base.errors import UserError
from companion.base.toml import read_toml, suggest
from companion.content.packs.pack_files import (
    ConsequenceForm,
    Listed,
    PromptForm,
    Word,
    faults_in,
    file_in,
    labelled_rows,
    validation_faults,
)
from companion.content.packs.templating import TEXT_LIMIT
from companion.rules.engine.cards import SUIT_NAMES
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import LORE_KINDS
from companion.rules.grimoire.spell import NATURES
from companion.rules.grimoire.state import Ending
from companion.rules.grimoire.story.goal_parts import OPENING
from companion.rules.grimoire.story.lore import QUESTIONS
from companion.rules.grimoire.story_state import PriceKind
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.storylet import (
    CONDITION_ROLES,
    LORE_ROLES,
    OTHER_NEEDS,
    SIDES,
    WORLD_FACTS,
    WORLD_ROLES,
    Storylet,
)

_NUMBERS = tuple(map(str, range(1, 10)))

# Each table, and the occasions that `when` may name in it.
STORY_TABLES: dict[str, tuple[str, ...]] = {
    "opening": tuple(OPENING),
    **dict.fromkeys(("research", "perform", "discover", "heal", "failure"), ()),
    "quest": ("first", "middle", "last", "empty"),
    "consort": ("friend", "foe", "held"),
    "parting": ("dead", "away", "held"),
    "arcs": _NUMBERS,
    **dict.fromkeys(("trial", "value", "inheritance", "first-words"), ()),
    "omen": (*_NUMBERS, "last"),
    "progress": (*_NUMBERS, "aside"),
    "working": ("call", "1", "2", *get_args(PriceKind)),
    "ending": get_args(Ending),
    "looking-back": ("sake", "kept", "lost", "given", "changed", "unchanged"),
    "farewell": ("friend", "foe", "gone", "dead", "reconciled", "estranged"),
    "brunch": ("won", "lost", "interrupted"),
    "duel": ("won", "lost", "killed"),
    "scene": ("friend", "foe", *LORE_KINDS, *conditions.UNUSUAL),
}
_NEEDS_WHEN = (
    "opening",
    "consort",
    "arcs",
    "parting",
    "working",
    "ending",
    "looking-back",
    "farewell",
    "brunch",
    "duel",
)

# The kind of lore in each role that has only one.
_KINDS = {
    **{word: conditions.kind_having(word) for word in CONDITION_ROLES},
    **{kind: kind for kind in QUESTIONS},
    **dict.fromkeys((*SIDES, "holder"), "person"),
    **WORLD_ROLES,
    "home": "place",
    "treasure": "thing",
}
# A prompt about someone in one of these conditions has this theme, whether or not it says so.
_THEMES = {"dead": "death", "held": "confinement"}

_TAG = re.compile(r"\{[{%](.*?)[}%]\}", re.DOTALL)
_WordList = Annotated[list[Annotated[str, Word]], Listed]
_Acts = BeforeValidator(lambda typed: typed if isinstance(typed, list) else [typed])


def _role(spec: str, known: tuple[str, ...] = LORE_ROLES) -> str:
    name = spec.partition(":")[0]
    if spec and name not in known:
        raise ValueError(f"`{name}` is no role. {suggest(name, known).rstrip('.')}")
    return spec


def _change(spec: str) -> str:
    role, _, condition = _role(spec, LORE_ROLES + SIDES).partition(":")
    words = conditions.words_for(_KINDS.get(role, "other"))
    if condition not in words:
        raise ValueError(f"write it as `{role}:{words[1]}`. It may be: {', '.join(words)}")
    return spec


class _StoryConsequence(ConsequenceForm):
    then: str = Field("", max_length=TEXT_LIMIT)
    takes: Annotated[str, Word] = ""
    restores: Annotated[Literal["", "lost"], Word] = ""
    becomes: _WordList = []
    to: Annotated[str, Word] = ""
    marks: Annotated[str, Word] = ""
    sets: _WordList = []
    raises: Annotated[Literal["", "discover", "quest", "consort", "heal"], Word] = ""
    closes: str = Field("", max_length=200)
    turns: bool = False
    new_value: bool = False

    _roles = field_validator("takes", "marks")(lambda spec: _role(spec))

    @model_validator(mode="after")
    def _mark_that_is_a_condition(self) -> Self:
        if self.marks in ("promise:kept", "promise:broken"):
            self.becomes, self.marks = [*self.becomes, self.marks], ""
        return self

    _holder = field_validator("to")(lambda spec: _role(spec, LORE_ROLES + SIDES))
    _changes = field_validator("becomes")(lambda specs: [_change(spec) for spec in specs])


class _StoryletForm(PromptForm):
    on_credit: ClassVar[bool] = True

    effect: _StoryConsequence | None = None
    choice: list[_StoryConsequence] | None = Field(None, min_length=2, max_length=9)  # type: ignore[assignment]
    suit: Annotated[str, Word] = ""
    act: Annotated[list[Literal[1, 2, 3]], _Acts] = []
    goal: Annotated[str, Word] = ""
    arc: Annotated[str, Word] = ""
    follows: str = ""
    needs: _WordList = []
    requires: _WordList = []
    unless: _WordList = []
    gives: Annotated[str, Word] = ""
    owed_to: Annotated[str, Word] = ""
    ask: str = Field("", max_length=TEXT_LIMIT)
    natures: _WordList = []
    presses: bool = False
    together: bool = False
    optional: bool = False
    side: Annotated[Literal["", "friend", "foe"], Word] = ""

    _owed = field_validator("owed_to")(lambda spec: _role(spec, LORE_ROLES + SIDES))

    @field_validator("needs")
    @classmethod
    def _known_needs(cls, needs: list[str]) -> list[str]:
        return [_role(need, LORE_ROLES + OTHER_NEEDS) for need in needs]

    @field_validator("natures")
    @classmethod
    def _known_natures(cls, natures: list[str]) -> list[str]:
        for nature in set(natures) - NATURES.keys():
            raise ValueError(f"`{nature}` is no nature. {suggest(nature, NATURES).rstrip('.')}")
        return natures

    @field_validator("suit")
    @classmethod
    def _one_suit(cls, typed: str) -> str:
        for suit, name in SUIT_NAMES.items():
            if typed in (suit.lower(), name.lower()):
                return suit
        raise ValueError("it should be hearts, diamonds, clubs or spades")

    @model_validator(mode="after")
    def _gives_a_kind(self) -> Self:
        if self.gives and self.gives.partition(":")[0] not in QUESTIONS:
            raise ValueError(f"`gives` should begin with one of: {', '.join(QUESTIONS)}")
        return self

    def storylet(self, prefix: str, *, own: bool) -> Storylet:
        """Its id, its arc and what it follows get the prefix, so that no two folders clash."""
        self.id = prefix + self.id
        prompt = self.prompt()
        changes = (spec for each in prompt.consequences for spec in each.becomes)
        about = [*(need.partition(":")[0] for need in self.needs), self.when]
        about += [spec.partition(":")[2] for spec in changes]
        themes = (*prompt.themes, *(_THEMES[word] for word in about if word in _THEMES))
        prompt = replace(prompt, themes=tuple(dict.fromkeys(themes)))
        uses = facts_used(prompt, self.ask)
        of_the_world = (fact for fact in WORLD_FACTS if fact in uses)
        return Storylet(
            prompt,
            self.when.lower(),
            self.card,
            self.suit,
            tuple(self.act),
            self.goal,
            arc=self.arc and prefix + self.arc,
            follows=self.follows and prefix + self.follows,
            needs=tuple(dict.fromkeys((*self.needs, *of_the_world))),
            requires=tuple(self.requires),
            unless=tuple(self.unless),
            gives=self.gives,
            owed_to=self.owed_to,
            side=self.side,
            natures=tuple(self.natures),
            presses=self.presses,
            together=self.together,
            optional=self.optional,
            ask=self.ask,
            uses=uses | ({"holder"} & set(self.needs)),
            own=own,
        )


def facts_used(prompt: Prompt, ask: str = "") -> frozenset[str]:
    """The names in a prompt's templates, its choices among them."""
    texts = [prompt.text, ask]
    texts += [text for c in prompt.consequences for text in (c.label, c.then, c.closes)]
    code = re.sub(r"'[^']*'|\.\w+", "", " ".join(_TAG.findall(" ".join(texts))))
    return frozenset(re.findall(r"\w+", code))


def read_table(
    folder: Path, table: str, prefix: str, *, own: bool = False
) -> tuple[list[Storylet], list[str]]:
    """The sound prompts of one file, and what is wrong with the rest. A missing file has none."""
    file = file_in(folder, table)
    try:
        data = read_toml(file) if file.exists() else {}
        rows = labelled_rows(file, data.pop("prompt", []))
    except UserError as error:
        return [], faults_in(error)
    found = [f"{file}: `{key}` is an unknown key. Put a line [[prompt]] above it." for key in data]
    storylets: dict[str, Storylet] = {}
    for label, row in rows:
        where = f"{file}, prompt {label}"
        try:
            storylet = _StoryletForm.model_validate(row).storylet(prefix, own=own)
        except ValidationError as error:
            found += validation_faults(where, error, *_keys(error)).found
            continue
        if storylet.prompt.id in storylets:
            found.append(f"{where}: this id is repeated. Give each its own.")
        elif cause := _misplaced(table, storylet):
            found.append(f"{where}: {cause}")
        else:
            storylets[storylet.prompt.id] = storylet
    return list(storylets.values()), found


def _keys(error: ValidationError) -> dict[str, Any]:
    inner = any(fault["loc"][:1] in (("choice",), ("effect",)) for fault in error.errors())
    return (_StoryConsequence if inner else _StoryletForm).model_fields


def _misplaced(table: str, storylet: Storylet) -> str:
    """Why the rules could not play a prompt in this table, if they could not."""
    occasions, options = STORY_TABLES[table], storylet.prompt.consequences
    if storylet.when not in occasions and (storylet.when or table in _NEEDS_WHEN):
        use = f"Use one of: {' '.join(occasions)}." if occasions else "Remove it."
        return f"`when` is {'not right for this table' if storylet.when else 'missing'}. {use}"
    if (table == "arcs") != bool(storylet.arc) and table != "parting":
        return "`arc` belongs to each prompt of arcs.toml, and to no other but a parting."
    if table == "parting" and not (storylet.arc or storylet.side):
        return 'a parting needs an `arc`, or else `side = "friend"` or `"foe"`.'
    if storylet.side and not (table == "parting" or storylet.prompt.stranger):
        return "`side` belongs to a parting, or to a prompt with a `stranger`. Remove it."
    if table == "trial" and len(options) not in (2, 3):
        return "a trial needs a `choice` of two or three: casting, perhaps forcing, and the harm."
    if table != "trial" and (storylet.natures or storylet.presses or storylet.together):
        return "`natures`, `presses` and `together` belong to a trial. Remove them."
    if storylet.presses and storylet.together:
        return "a trial `presses` on one spell, or takes two `together`. Keep one."
    if table != "arcs" and any(each.closes or each.turns for each in options):
        return "only a beat of an arc can close it. Remove `closes` and `turns`."
    if storylet.optional and (
        table != "arcs" or storylet.when == "1" or any(each.closes for each in options)
    ):
        return "only a beat in the middle of an arc can be `optional`. Remove it."
    if any(each.turns and not each.closes for each in options):
        return "`turns` goes with `closes`. Say how the arc closes."
    if table != "value" and any(each.new_value for each in options):
        return "only a prompt of value.toml can change a value. Remove `new_value`."
    return ""
