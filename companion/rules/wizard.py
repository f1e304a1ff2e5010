"""The wizard, their values, and the people in their life."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from companion.rules.engine import grammar
from companion.rules.engine.cards import RED, SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Refusal

# The d66 table, row by row.
VALUES = (
    *("Authenticity", "Achievement", "Adventure", "Authority", "Autonomy", "Balance"),
    *("Beauty", "Boldness", "Compassion", "Challenge", "Community", "Competency"),
    *("Contribution", "Creativity", "Curiosity", "Determination", "Duty", "Faith"),
    *("Fame", "Friendships", "Growth", "Happiness", "Honesty", "Humour"),
    *("Influence", "Justice", "Kindness", "Knowledge", "Leadership", "Love"),
    *("Loyalty", "Peace", "Pleasure", "Security", "Wealth", "Wisdom"),
)
NAME_LIMIT = 120
LINE_LIMIT = 600


@dataclass(frozen=True)
class Person:
    name: str
    pronouns: str = "they/them"
    fragment: str = ""  # how the relationship began
    id: str = ""  # of their entity, once they are in a game
    condition: str = ""  # of that entity: empty for one who is here

    @property
    def addressed(self) -> str:
        return grammar.addressed(self.name)

    @property
    def is_group(self) -> bool:
        return grammar.is_group(self.name, self.pronouns)

    def does(self, singular: str) -> str:
        """A verb that agrees with the name."""
        return grammar.plural_verb(singular) if self.is_group else singular

    def opens(self, verb: str) -> str:
        """The start of a sentence: `Pell is`, or `The Lamplighters are`."""
        return f"{grammar.opening_name(self.addressed)} {self.does(verb)}"

    def sent(self, title: str) -> "Person":
        """Who takes a seat at an interlude: a group sends one of its number, under this title."""
        if not self.is_group:
            return replace(self, name=self.addressed)
        return Person(f"{grammar.group_possessive(self.addressed)} {title}", "they/them")


@dataclass(frozen=True)
class Wizard:
    name: str
    pronouns: str
    goal: str
    values: Mapping[str, str]  # by suit


def role(suit: str) -> str:
    """Friends sit in the red suits, and foes in the black."""
    return "friend" if suit in RED else "foe"


def d66(tens: int, units: int) -> str:
    return VALUES[(tens - 1) * 6 + units - 1]


def roll_values(chance: Chance) -> dict[str, str]:
    """A value for each suit. [House] A duplicate is rolled again."""
    values: list[str] = []
    while len(values) < len(SUITS):
        if (value := d66(chance.die(), chance.die())) not in values:
            values.append(value)
    return dict(zip(SUITS, values, strict=True))


def read_value(text: str, taken: Iterable[str]) -> str:
    """A value as typed: a word of the player's own, or a d66 roll such as `21`."""
    value = one_line(text, "A value")
    if value.isdigit():
        if len(value) != 2 or not set(value) <= set("123456"):
            raise Refusal(f"{value} is not a d66 roll. Type two digits from 1 to 6, or a word.")
        value = d66(int(value[0]), int(value[1]))
    if value.casefold() in (other.casefold() for other in taken):
        raise Refusal(f"Another suit already has {value}. Give each suit a different value.")
    return value


def one_line(text: str, what: str, limit: int = NAME_LIMIT) -> str:
    """A short answer, on one line."""
    line = " ".join(text.split())
    if not line:
        raise Refusal(f"{what} cannot be empty. Type at least a letter.")
    if len(line) > limit:
        raise Refusal(f"{what} can be {limit} characters long, and this is {len(line)}. Trim it.")
    if any(c < " " or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" for c in line):
        raise Refusal(f"{what} cannot hold control characters. Type it again as plain text.")
    return line
