"""The muse at a sitting, for any front end. It reads the game and never changes it.

`ask`, `spell` and `recall` block, and may be called from any thread. They raise:

- `NeedsConsent`: show its `consent`, pass the player's answer to `decide`, and call again;
- `Cancelled`, after `cancel`: nothing need be said;
- `Trouble`: one line to show.

Progress is reported from whichever thread does the work; a fraction of 0 means "not known".
"""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from companion.base import places
from companion.base.errors import Trouble
from companion.base.files import slug
from companion.base.prose import public
from companion.journal import index
from companion.journal.entries import Entry
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.muse import asking, ideas
from companion.muse.calls import Call, Cancelled, Consent, NeedsConsent, Progress
from companion.muse.ideas import Idea
from companion.muse.minds import Minds
from companion.muse.recall import Memory, Passage, Written, passages
from companion.rules import cards
from companion.rules.view import View
from companion.rules.wizard import role
from companion.sitting.muse_mark import marked, own
from companion.sitting.sitting import Sitting

if TYPE_CHECKING:
    from companion.muse.meaning import Meanings

__all__ = [
    "Call",
    "Cancelled",
    "Consent",
    "Idea",
    "Ideas",
    "Minds",
    "Muse",
    "NeedsConsent",
    "Passage",
    "Question",
    "Ready",
    "Recalled",
    "marked",
    "set_up",
    "suggest",
]

STRONG = 0.45  # a passage that scores less would only lead a small model astray


@dataclass(frozen=True)
class Question:
    text: str
    model: str  # empty when no model is in use
    note: str  # which this then says, and why


@dataclass(frozen=True)
class Ideas:
    ideas: tuple[Idea, ...]
    model: str
    note: str


@dataclass(frozen=True)
class Recalled:
    passages: tuple[Passage, ...]
    model: str
    note: str


@dataclass(frozen=True)
class Ready:
    model: str
    recall_model: str
    note: str


class Muse:
    _present: ClassVar["Muse | None"] = None

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self._names: dict[object, str] = {}
        self._minds = Minds(lambda: sitting.settings)
        self._calls: set[Call] = set()
        self._asked: tuple[object, list[str]] = (None, [])
        self._rounds: dict[object, int] = {}
        self._reading = threading.Lock()  # guards the four below
        self._journal: Journal | None = None
        self._written: dict[str, tuple[Entry, Written]] = {}
        self._memory: tuple[list[Entry], Memory] = ([], Memory([]))
        self._meanings: Meanings | None = None
        self._warming = threading.Lock()  # guards the two below
        self._next_warm: tuple[str, str] | None = None
        self._warm_call: Call | None = None

    @classmethod
    def of(cls, sitting: Sitting) -> "Muse":
        """The sitting's one muse, so that its model is loaded once. Another sitting's is closed."""
        if not cls._present or cls._present.sitting is not sitting:
            if cls._present:
                cls._present.close()
            cls._present = cls(sitting)
        return cls._present

    # The three helps

    def ask(self, prompt: str, draft: str, progress: Progress | None = None) -> Question:
        """One question on the draft, or a way in if it is blank. Asking again gives another."""
        return self._ask(prompt, draft, "", progress)

    def ask_of_latest(self, progress: Progress | None = None) -> Question:
        """One question on the latest entry that has prose; before there is one, on the draft."""
        with self._call(progress) as call, call.holding(self._reading):
            written = self._remember().written
            latest = self._written[written[-1].entry][0] if written else None
        if latest:
            return self._ask(latest.prompt, latest.prose, latest.id, progress)
        decision = self.sitting.decision
        if decision and decision.prose:
            return self.ask(decision.prompt, self.sitting.draft(), progress)
        return self.ask("", "", progress)

    def spell_at_hand(self) -> tuple[tuple[str, ...], str] | None:
        """The words and lens of the spell being completed now, if one is."""
        view = self.sitting.view
        spell = view.spell if isinstance(view, View) else None
        return (spell.kept, spell.lens) if spell and spell.lens and spell.fate == "open" else None

    @property
    def name_idea(self) -> str:
        """The name of the idea accepted for the spell at hand, to offer when it is named."""
        return self._names.get(self.spell_at_hand(), "")

    @name_idea.setter
    def name_idea(self, name: str) -> None:
        self._names[self.spell_at_hand()] = name

    def likeliest_spell(self) -> tuple[tuple[str, ...], str]:
        """That spell; or the one nearest its total, through its newest card; or the last made."""
        view = self.sitting.table
        worded = sorted((spell for spell in view.spells if spell.words), key=lambda s: s.needs)
        made = [spell for spell in view.finished if spell.fate == "complete"]
        if at_hand := self.spell_at_hand():
            return at_hand
        if worded:
            return worded[0].words, view.wizard.values[cards.suit(worded[0].cards[-1])]
        return (made[-1].kept, made[-1].lens) if made else ((), view.wizard.values["H"])

    def spell(
        self,
        words: Sequence[str],
        lens: str,
        progress: Progress | None = None,
        each: Callable[[Idea], None] | None = None,
    ) -> Ideas:
        """Three ideas, and more when asked again. `each` hears of one as soon as it is made."""
        with self._call(progress) as call:
            key = (*words, lens)
            found = suggest(self._minds, words, lens, call, self._rounds.get(key, 0), each)
            self._rounds[key] = self._rounds.get(key, 0) + 1
            return found

    def recall(self, query: str, progress: Progress | None = None) -> Recalled:
        """The three earlier passages that bear most on a prompt or a question."""
        with self._call(progress) as call:
            model, note = self._minds.embedder(call)
            return Recalled(tuple(self._recall(query, call)), model, note)

    # Before and after

    def decide(self, consent: Consent, agreed: bool) -> None:
        """Take the player's answer. After a no, the muse goes on without, for this sitting."""
        self._minds.decide(consent, agreed)

    def warm(self, prompt: str = "", draft: str = "") -> None:
        """Load the models and read ahead, in the background. Call it when a writing prompt opens
        and when typing pauses. It returns at once, and never downloads, sends or fails."""
        with self._warming:
            self._next_warm = (prompt, draft)
            if self._warm_call is None and self.sitting.settings.muse:
                self._warm_call = Call()
                threading.Thread(target=self._warm, args=(self._warm_call,), daemon=True).start()

    @property
    def warming(self) -> bool:
        return self._warm_call is not None

    def cancel(self) -> None:
        """Stop every call that is under way. The model stays loaded."""
        for call in list(self._calls):
            call.cancel()

    def close(self) -> None:
        """Unload the model. It is unloaded anyway when the program ends."""
        self.cancel()
        if call := self._warm_call:
            call.cancel()
        self._minds.close()

    @contextlib.contextmanager
    def _call(self, progress: Progress | None) -> Iterator[Call]:
        self._minds.check_wanted()
        self._calls.add(call := Call(progress))
        try:
            yield call
        finally:
            self._calls.discard(call)

    def _ask(self, prompt: str, draft: str, entry: str, progress: Progress | None) -> Question:
        with self._call(progress) as call:
            self._next_warm = None
            model, note = self._minds.model(call)
            scene = self._scene(prompt, draft, call if model else None, entry)
            if self._asked[0] != (key := (scene.prompt, scene.draft)):
                self._asked = (key, [])
            asked = self._asked[1]
            text = asking.ask(model, scene, call, asked) if model else asking.written(scene, asked)
            asked.append(text)
            return Question(text, model.name if model else "", note)

    def _scene(self, prompt: str, draft: str, call: Call | None, entry: str = "") -> asking.Scene:
        """What the muse may know. Given a call, it recalls passages too."""
        prompt, draft = public(prompt), own(public(draft)).strip()
        found = self._recall(prompt or draft, call, entry) if call else []
        earlier = tuple(passage.text for passage in found if passage.score >= STRONG)
        view = self.sitting.view
        if not isinstance(view, View):
            return asking.Scene(prompt, draft, earlier=earlier)
        cast = [(role(suit), person.name) for suit, person in view.slots.items() if person]
        friends, foes = (tuple(name for r, name in cast if r == side) for side in ("friend", "foe"))
        return asking.Scene(prompt, draft, view.wizard.goal, friends, foes, earlier)

    def _warm(self, call: Call) -> None:
        while True:
            with self._warming:
                wanted, self._next_warm = self._next_warm, None
                if wanted is None:
                    self._warm_call = None
                    return
            # Whatever is wrong is said when the player asks, and not over their writing.
            with contextlib.suppress(Exception):
                call.check()
                if model := self._minds.embedded():
                    if spell := self.spell_at_hand():
                        model.warm(ideas.request(*spell), call)
                    else:
                        model.warm(asking.request(self._scene(*wanted, call)), call)
                elif self._minds.can_recall():
                    self._recall(wanted[0], call)

    def _recall(self, query: str, call: Call, skip: str = "") -> list[Passage]:
        game = self.sitting.journal.id
        holding = partial(index.holding, self.sitting.folder.path, game=game)
        with call.holding(self._reading):
            memory = self._remember()
            meanings = None
            if memory.written and self._minds.can_recall():
                cache = places.cache_dir() / "recall" / f"{slug(game[-40:])}.1.sqlite"
                meanings = self._meanings = self._meanings or self._minds.meanings(cache)
            return memory.recall(query, holding, meanings, call, skip)

    def _remember(self) -> Memory:
        """The pages as they stand, through a reader of our own: the sitting's is for its thread."""
        if self._journal is None:
            self._journal = Folder(self.sitting.folder.path).open(self.sitting.journal.id)
        self._journal.refresh()
        entries = self._journal.entries()
        if entries != self._memory[0]:
            known = self._written
            self._written = {
                entry.id: old if (old := known.get(entry.id)) and old[0] == entry else _read(entry)
                for entry in entries
                if not entry.undone
            }
            self._memory = (entries, Memory([each for _, each in self._written.values()]))
        return self._memory[1]


def suggest(
    minds: Minds,
    words: Sequence[str],
    lens: str,
    call: Call,
    again: int = 0,
    each: Callable[[Idea], None] | None = None,
) -> Ideas:
    """Spell ideas, which need no game."""
    if not (public(" ".join(words)).strip() and public(lens).strip()):
        raise Trouble("A spell needs words of power and a lens. Give both.")
    model, note = minds.model(call)
    found = []
    for idea in (
        ideas.suggest(model, words, lens, call, again)
        if model
        else ideas.written(words, lens, again)
    ):
        found.append(idea)
        if each:
            each(idea)
    return Ideas(tuple(found), model.name if model else "", note)


def set_up(minds: Minds, progress: Progress | None = None) -> Ready:
    """Download what is needed, and try the model on a question that holds nothing of a game."""
    minds.check_wanted()
    call = Call(progress)
    model, note = minds.model(call)
    recall_model, recall_note = minds.embedder(call)
    if model:
        scene = asking.Scene("Who is at the door?", "A pedlar, with a tray of glass eyes.")
        model.complete(asking.request(scene), call)
    # Each note ends with its remedy, after a sentence on what is shown without the model.
    return Ready(
        model.name if model else "", recall_model, (note or recall_note).partition(". ")[2]
    )


def _read(entry: Entry) -> tuple[Entry, Written]:
    prose = own(public(entry.prose))
    whole = prose == entry.prose and not entry.earlier and "%%" not in entry.prompt
    heading, prompt, quotable = public(entry.heading), public(entry.prompt), passages(prose)
    return entry, Written(entry.id, entry.night, heading, prompt, quotable, whole, entry.loose)
