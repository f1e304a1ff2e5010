"""Making a wizard, and correcting what was written about them, their cast and their spells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from companion.base.prose import public
from companion.rules.engine import cards
from companion.rules.engine.cards import SUIT_NAMES, SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Event, Refusal
from companion.rules.grimoire.cast import entities
from companion.rules.grimoire.cast.goal import with_goal_id
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story_state import Story
from companion.rules.packs.pack import Pack, QuickStart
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

_SAME_GOAL = 0.8  # the share of its letters that an amended goal must keep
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
        what = "How it began" if field == "fragment" else f"The {field}"
        change = {field: one_line(text, what, limit)}
        others = [each.name for s, each in self.slots.items() if each and s != suit]
        if suit and field == "name" and entities.folded(text) in map(entities.folded, others):
            raise Refusal(
                f"Another of your cast is called {change[field]}. Give each their own name."
            )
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
    for suit, person in sheet.slots.items():
        if person and person != state.slots[suit]:
            state = _with_person(state, suit, person)
    story = state.story and _corrected_story(state.story, state.wizard, sheet.wizard)
    return state.changed(wizard=sheet.wizard, story=story)


def _with_person(state: State, suit: str, person: Person) -> State:
    entity = state.entities[person.id]
    if person.name != entity.name:
        other = entities.called(person.name, state.lore) if entity.is_lore else None
        if other and other.id != entity.id:
            raise Refusal("That name is in the lore already. Choose another, or join the two.")
        state = entities.typed_as(state, entity, person.name)
    cast = (replace(x, fragment=person.fragment) if x.suit == suit else x for x in state.cast)
    return entities.changed(state, entity, pronouns=person.pronouns).changed(cast=tuple(cast))


def _corrected_story(story: Story, was: Wizard, now: Wizard) -> Story:
    """A corrected value was always that, so the story does not count it as changed.

    A goal whose wording is only touched keeps its id, and with that its own prompts.
    """
    first = {
        suit: now.values[suit] if value == was.values[suit] else value
        for suit, value in story.first_values.items()
    }
    likeness = SequenceMatcher(None, was.goal.casefold(), now.goal.casefold()).ratio()
    keeps_goal = bool(story.goal) and likeness >= _SAME_GOAL
    return replace(story, first_values=first, goal=story.goal if keeps_goal else None)


def amend(state: State, key: str, text: str, pack: Pack) -> tuple[State, list[Event]]:
    state = with_goal_id(state, pack)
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
        state = with_goal_id(_with_sheet(state, sheet), pack)
    told = f"Amended: “{before.text}” is now “{' '.join(text.split())}”."
    return state, [Event("amended", told, {"key": before.key})]
