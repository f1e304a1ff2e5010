"""Work through one answer to an interlude, and draw on its stock of lines."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

from companion.rules.engine.cards import SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.grammar import pronoun_forms
from companion.rules.engine.protocol import Decision, EntryHead, Event
from companion.rules.interlude.seats import Seat
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.pack import Facts, Pack
from companion.rules.wizard import VALUES, Person, Wizard


@dataclass(frozen=True, kw_only=True)
class Interlude:
    """What the states of both interludes hold. The fields are stored."""

    seed: int
    inside: bool = False  # played inside a game, which then asks the closing prompt
    pack: str = ""  # the folder of the player's own pack
    moves: int = 0
    said: Mapping[str, int] = field(default_factory=dict)  # how many lines of each topic
    closing: str = ""  # the closing prompt, while it waits for its answer
    paper: bool = False  # people throw real dice

    def rival_chance(self) -> Chance:
        """A rival's whims for this move. They depend on nothing that is hidden from it."""
        return Chance(f"{self.seed}:rival:{self.moves}")


S = TypeVar("S", bound=Interlude)


class InterludeMove(Generic[S]):
    def __init__(self, state: S, pack: Pack) -> None:
        self.state = state
        self.pack = pack
        self.events: list[Event] = []
        self._last_named: object = None  # the only one whom the last line spoke of

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def tell(self, event: str, text: str = "", /, **data: Any) -> None:
        """Add an event, with the sentence that the player is shown, if any."""
        self.events.append(Event(event, text, data))

    def enter(self, entry: EntryHead) -> None:
        """Add an entry to the journal."""
        self.events.append(Event("entry", entry=entry))

    def say(self, topic: str, **names: str | Person | Seat) -> str:
        """A line from the stock with its names filled in, or nothing if none is left."""
        line = self.next_line(topic)
        return line and self.fill(line, **names)

    def next_line(self, topic: str) -> str:
        """An unveiled line on a topic, as a template. None comes twice."""
        lines, said = self.pack.stock.lines(topic), self.state.said.get(topic, 0)
        order = _order(self.state.seed, topic, len(lines))
        for at in range(said, len(lines)):
            if not self.veiled(line := lines[order[at]]):
                self.set(said={**self.state.said, topic: at + 1})
                return line
        return ""

    def veiled(self, line: str) -> bool:
        """Whether a line of the stock has a theme that the player has asked not to see."""
        themes = self.pack.stock.themes(line)
        return bool(themes) and self.pack.veiled(Prompt("", line, themes=themes))

    def fill(self, line: str, **names: str | Person | Seat) -> str:
        speaker = names.get("speaker")
        if speaker is not None and speaker == self._last_named:
            line = _with_pronoun(line, speaker)
        self._last_named = speaker if "other" not in line and "speaker" in line else None
        facts = {
            key: Person(name.name, name.pronouns) if isinstance(name, Seat) else name
            for key, name in names.items()
        }
        return self.pack.stock.fill(line, facts)

    def ask_closing(self, table: str, when: str, writer: Seat, foe: Seat | None = None) -> None:
        """Choose the last prompt of an interlude that is played by itself."""
        if self.state.inside:
            return
        pack, chance = self.pack, Chance(f"{self.state.seed}:closing")
        unveiled = [prompt for prompt in pack.prompts(table, when) if not pack.veiled(prompt)]
        prompt = chance.choice(unveiled or pack.prompts("neutral"))
        values = dict(zip(SUITS, chance.shuffled(VALUES), strict=False))
        wizard = Wizard(writer.name, writer.pronouns, "to be talked about", values)
        facts = Facts(wizard, values[SUITS[0]], foe=Person(foe.name, foe.pronouns) if foe else None)
        self.set(closing=pack.render(prompt.text, facts))

    def answer_closing(self, kind: str, heading: str) -> None:
        self.enter(EntryHead(kind, heading, prompt=self.state.closing, optional=True))
        self.set(closing="")


def _with_pronoun(line: str, speaker: str | Person | Seat) -> str:
    """A template that opens with `he` or `her`, for a speaker who has just been named."""
    if isinstance(speaker, str):
        return line
    line = re.sub(r"^\{\{ speaker \}\}'s", "{{ speaker.their|capitalize }}", line)
    line = line.replace("{{ speaker }}'s", "{{ speaker.their }}")
    takes_singular = pronoun_forms(speaker.pronouns)[:1] in (["he"], ["she"])
    opening = "{{ speaker.they|capitalize }} "
    return re.sub(r"^\{\{ speaker \}\} ", opening, line) if takes_singular else line


def closing_decision(state: Interlude, heading: str) -> Decision | None:
    if not state.closing:
        return None
    return Decision("entry", "text", state.closing, "", title=heading, prose=True, optional=True)


@lru_cache(maxsize=128)
def _order(seed: int, topic: str, count: int) -> tuple[int, ...]:
    return Chance(f"{seed}:{topic}").shuffled(range(count))
