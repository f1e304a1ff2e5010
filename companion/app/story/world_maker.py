"""Make a world by answering questions, each of which has a rolled answer to keep or change."""

import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from companion.base.toml import suggest
from companion.content.packs import world_files, world_stock
from companion.content.packs.location_files import guessed_pronouns
from companion.glyph import location_emblems
from companion.glyph.sigils import EMBLEMS
from companion.rules.engine.chance import Chance
from companion.rules.engine.grammar import addressed, is_group, opening_name
from companion.rules.engine.protocol import Refusal
from companion.rules.packs.storylet import VOICES
from companion.rules.wizard import LINE_LIMIT, NAME_LIMIT, one_line

INITIAL = "initial"  # the emblem that is the first letter of the name
_MID_SENTENCE = "Write it as it would stand in the middle of a sentence."
_OF_A_THREAT = ("threat", "wants", "sign")  # which are rolled together
# Each question's label, its words, and a hint.
_QUESTIONS = {
    "voice": ("Voice", "Someone is about to tell of a world. How do they sound?", ""),
    "name": (
        "Name",
        "It may be a ship, a school, a caravan or a country, so long as people share it. "
        "What do they call it?",
        "",
    ),
    "description": ("In a sentence", "A stranger asks what {name} is. What do you tell them?", ""),
    "threat": (
        "The threat",
        "Something is coming to {name}, and will not be put off for ever. What do people call it?",
        f"{_MID_SENTENCE} If it is a person, add pronouns: Lord Vane (he/him).",
    ),
    "wants": ("What it wants", "Finish the sentence: “{threat} {want}…”", ""),
    "sign": (
        "Its first sign",
        "It began with something small, which most people explained away. What was it?",
        "A few words, and not a whole sentence.",
    ),
    "commons": ("Where all gather", "Where does everyone end up, sooner or later?", _MID_SENTENCE),
    "retreat": ("Where to be alone", "And where do you go to get away from them?", _MID_SENTENCE),
    "forbidden": (
        "Where none may go",
        "There is one place where nobody is meant to go. What is it called?",
        _MID_SENTENCE,
    ),
    "custom": (
        "The custom",
        "There is something that everyone here does together, and that a stranger would find "
        "odd. What is its name?",
        "Only its name. The story will ask what happens.",
    ),
    "power": (
        "Who holds power",
        "When it comes to it, who decides?",
        "A group, or a person with their pronouns: the Captain (she/her).",
    ),
    "emblem": ("Emblem", "Last, {name} needs a seal. What is on it?", ""),
}
KEYS = tuple(_QUESTIONS)
_PHRASES = ("threat", "wants", "sign", "commons", "retreat", "forbidden", "custom", "power")


@dataclass(frozen=True)
class WorldQuestion:
    key: str  # its key in `location.toml`
    label: str
    prompt: str
    hint: str
    answer: str  # as typed, or else as rolled
    options: Mapping[str, str]  # if it is a choice: each answer, with some words about it


class WorldMaker:
    """`typed` holds answers that are already given, and `rolls` how often each was rolled again."""

    def __init__(
        self,
        seed: int | None = None,
        typed: Mapping[str, str] | None = None,
        rolls: Mapping[str, int] | None = None,
    ) -> None:
        self.seed = secrets.randbits(48) if seed is None else seed
        self.typed: dict[str, str] = {}
        self.rolls = Counter(rolls or {})
        for key, text in (typed or {}).items():
            self.answer(key, text)

    @property
    def answers(self) -> dict[str, str]:
        return {key: self._answer_to(key) for key in KEYS}

    @property
    def text(self) -> str:
        """The world as a file."""
        return world_files.as_text({key: stored(key, text) for key, text in self.answers.items()})

    def question(self, key: str) -> WorldQuestion:
        label, prompt, hint = _QUESTIONS[key]
        threat, pronouns = world_stock.name_and_pronouns(self._answer_to("threat"))
        subject = opening_name(addressed(threat))
        want = (
            "want" if is_group(threat, pronouns or guessed_pronouns("threat", threat)) else "wants"
        )
        prompt = prompt.format(name=self._answer_to("name"), threat=subject, want=want)
        return WorldQuestion(key, label, prompt, hint, self._answer_to(key), _options(key))

    def questions(self) -> list[WorldQuestion]:
        return [self.question(key) for key in KEYS]

    def answer(self, key: str, text: str) -> None:
        """An empty answer keeps the one that is offered. Raises `Refusal`."""
        self.typed[key] = checked(key, text) if text.strip() else self._answer_to(key)

    def roll_again(self, key: str) -> None:
        self.typed.pop(key, None)
        self.rolls[key] += 1

    def emblem_as_text(self, columns: int, rows: int) -> list[str]:
        name = self._answer_to("name")
        return location_emblems.as_text(self._answer_to("emblem"), name, columns, rows)

    def _answer_to(self, key: str) -> str:
        return self.typed.get(key) or self.rolled(key)

    def rolled(self, key: str) -> str:
        """The answer on offer. Rolling again goes through every answer before any comes back."""
        rolls, table = self.rolls[key], key
        if options := _options(key):
            pool = list(options)
        elif key in _OF_A_THREAT:
            threats = world_stock.of_voice(self._answer_to("voice"))["threat"]
            pool, table = [each[_OF_A_THREAT.index(key)] for each in threats], "threat"
            rolls += self.rolls["threat"] if key != "threat" else 0
        else:
            pool = world_stock.of_voice(self._answer_to("voice"))[key]
        return Chance(f"{self.seed} {table}").shuffled(pool)[rolls % len(pool)]


def questions_of(answers: Mapping[str, str]) -> list[WorldQuestion]:
    """The questions that made a world, with its answers as they stand."""
    return [replace(each, answer=answers[each.key]) for each in WorldMaker(0).questions()]


def checked(key: str, text: str) -> str:
    """An answer as it is kept. Raises `Refusal`."""
    if key not in _QUESTIONS:
        raise Refusal(f"A world has no `{key[:40]}`. {suggest(key, KEYS)}")
    line = one_line(text, "An answer", LINE_LIMIT if key == "description" else NAME_LIMIT)
    if "%%" in line:
        raise Refusal("A world has no private text, since prompts quote it. Leave out the %%.")
    if key == "emblem" and line.lower() in location_emblems.DEVICES:
        return line.lower()
    if options := _options(key):
        if line.lower() not in options:
            raise Refusal(f"“{line[:40]}” is no {key}. {suggest(line, options)}")
        return line.lower()
    return _as_phrase(line) if key in _PHRASES else line


def stored(key: str, answer: str) -> str:
    """An answer as `location.toml` has it."""
    return "" if (key, answer) == ("emblem", INITIAL) else answer


def _as_phrase(line: str) -> str:
    """`The Drift.` as `the Drift`, since it will stand in the middle of sentences."""
    first, space, rest = line.partition(" ")
    if space and first in ("The", "A", "An", "My", "Our", "To"):
        line = f"{first.lower()} {rest}"
    return line[:-1] if line.endswith(".") and line.count(".") == 1 and line[:-1] else line


def _options(key: str) -> dict[str, str]:
    if key == "voice":
        return {voice: world_stock.of_voice(voice)["about"] for voice in VOICES}
    return {**dict.fromkeys(EMBLEMS, ""), INITIAL: "Its first letter"} if key == "emblem" else {}
