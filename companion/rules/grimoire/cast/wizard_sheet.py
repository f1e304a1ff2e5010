"""Making a wizard, and correcting what was written about them, their cast and their spells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from companion.base.prose import public
from companion.rules.engine import cards
from companion.rules.engine.cards import SUIT_NAMES, SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Event, Refusal
from companion.rules.grimoire.state import State
from companion.rules.packs.pack import QuickStart
from companion.rules.wizard import (
    LINE_LIMIT,
    NAME_LIMIT,
    Person,
    Wizard,
    one_line,
    read_value,
    role,
    roll_values,
)

_SUIT_OF = {name.lower(): suit for suit, name in SUIT_NAMES.items()}
_HINTS = {
    "value": "A word of your own, or a d66 roll such as 21.",
    "pronouns": "Any: she/her, they/them, ve/ver.",
    "goal": "Something that magic could achieve: to topple, to find, to undo…",
}


@dataclass(frozen=True)
class Detail:
    """One line of a sheet that the player may change."""

    key: str  # `name`, `goal`, `hearts.value`, `spades.pronouns`, `QD.name`
    label: str
    text: str

    @property
    def hint(self) -> str:
        """What may be typed, where that is not plain."""
        owner, _, field = self.key.rpartition(".")
        group = " For a guild or a family, type “a group”." if owner and field == "pronouns" else ""
        return _HINTS.get(field, "") + group


@dataclass(frozen=True)
class Sheet:
    """A wizard and their four slots."""

    wizard: Wizard
    slots: Mapping[str, Person | None]

    def details(self) -> list[Detail]:
        wizard = self.wizard
        lines = [
            Detail("name", "Name", wizard.name),
            Detail("pronouns", "Pronouns", wizard.pronouns),
            Detail("goal", "Goal", wizard.goal),
        ]
        for word, suit in _SUIT_OF.items():
            sign = cards.SUIT_SIGNS[suit]
            lines.append(Detail(f"{word}.value", f"{sign} Value", wizard.values[suit]))
            if person := self.slots[suit]:
                lines += [
                    Detail(f"{word}.name", f"{sign} {role(suit).title()}", person.name),
                    Detail(f"{word}.pronouns", f"{sign} Pronouns", person.pronouns),
                    Detail(f"{word}.fragment", f"{sign} How it began", person.fragment),
                ]
        return lines

    def edited(self, key: str, text: str) -> "Sheet":
        """The sheet with one of its `details` changed."""
        owner, _, field = key.rpartition(".")
        suit = _SUIT_OF.get(owner, "")
        if field == "value":
            others = [value for s, value in self.wizard.values.items() if s != suit]
            values = {**self.wizard.values, suit: read_value(text, others)}
            return replace(self, wizard=replace(self.wizard, values=values))
        limit = LINE_LIMIT if field in ("goal", "fragment") else NAME_LIMIT
        change = {field: one_line(text, f"The {field}", limit)}
        if person := self.slots.get(suit):
            return replace(self, slots={**self.slots, suit: replace(person, **change)})
        return replace(self, wizard=replace(self.wizard, **change))  # type: ignore[arg-type]


def roll_sheet(quick: QuickStart, seed: int) -> Sheet:
    """A ready-rolled wizard, with two friends and two foes."""
    chance = Chance(f"{seed}:wizard")
    who = chance.choice(quick.wizards)
    wizard = Wizard(who.name, who.pronouns, chance.choice(quick.goals), roll_values(chance))
    people = chance.shuffled(quick.friends)[:2] + chance.shuffled(quick.foes)[:2]
    return Sheet(wizard, dict(zip(SUITS, people, strict=True)))


def amendable(state: State) -> list[Detail]:
    """What may be corrected during a game."""
    return Sheet(state.wizard, state.slots).details() + [
        Detail(f"{spell.face}.name", f"{cards.sign(spell.face)} Spell", spell.name)
        for spell in state.finished
        if spell.fate == "complete"
    ]


def detail_named(details: Sequence[Detail], key: str) -> Detail:
    for detail in details:
        if detail.key.lower() == key.lower():
            return detail
    keys = ", ".join(detail.key for detail in details)
    raise Refusal(f"{key[:40]!r} is not something that can be amended. Choose from: {keys}.")


def _with_sheet(state: State, sheet: Sheet) -> State:
    """A corrected value was always that, so the story does not count it as changed."""
    story, was = state.story, state.wizard.values
    if story:
        first = {
            s: sheet.wizard.values[s] if v == was[s] else v for s, v in story.first_values.items()
        }
        story = replace(story, first_values=first)
    return replace(state, wizard=sheet.wizard, slots=sheet.slots, story=story)


def amend(state: State, key: str, text: str) -> tuple[State, list[Event]]:
    before = detail_named(amendable(state), key)
    if "%%" in text and not public(text).strip():
        raise Refusal(
            "That would leave nothing to call it by. To keep it private, put %% marks around it "
            "in your first entry, “The wizard”; or for a spell, in its heading."
        )
    if (face := before.key.partition(".")[0]) in cards.FACES:
        name = one_line(text, "A spell's name")
        finished = tuple(
            replace(spell, name=name) if (spell.face, spell.fate) == (face, "complete") else spell
            for spell in state.finished
        )
        state = replace(state, finished=finished)
    else:
        sheet = Sheet(state.wizard, state.slots).edited(before.key, text)
        state = _with_sheet(state, sheet)
    told = f"Amended: “{before.text}” is now “{' '.join(text.split())}”."
    return state, [Event("amended", told, {"key": before.key})]
