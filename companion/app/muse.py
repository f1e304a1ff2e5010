"""Call the muse for a game, from any front end. It reads the game and never changes it.

`ask`, `spell` and `recall` block, and may be called from any thread. They raise:

- `NeedsConsent`: show its `consent`, pass the player's answer to `decide`, and call again;
- `Cancelled`, after `cancel`: nothing need be said;
- `UserError`: one line to show.

Progress is reported from whichever thread does the work; a fraction of 0 means "not known".
"""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import is_not
from typing import TYPE_CHECKING, TypeVar

from companion.app.game_reader import GameReader
from companion.app.muse_mark import marked
from companion.app.privacy import hidden_by
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.messages import joined
from companion.base.prose import parse, public
from companion.base.settings import Settings
from companion.journal import search_index
from companion.journal.entries import Entry
from companion.journal.folder import Folder
from companion.muse import ideas, questions
from companion.muse.backends import Backends
from companion.muse.calls import Call, Cancelled, Consent, NeedsConsent, Progress
from companion.muse.ideas import Idea
from companion.muse.recall import Passage, QuotableEntry, RecallIndex, passages
from companion.rules import cards
from companion.rules.view import View
from companion.rules.wizard import role

if TYPE_CHECKING:
    from companion.muse.embeddings import Embeddings

__all__ = [
    "Backends",
    "Call",
    "Cancelled",
    "Consent",
    "GamelessMuse",
    "Idea",
    "Ideas",
    "Muse",
    "MuseQuestion",
    "MuseStatus",
    "NeedsConsent",
    "Passage",
    "Recalled",
    "marked",
    "set_up",
    "suggest",
    "with_consent",
]

T = TypeVar("T")
STRONG = 0.45  # a passage that scores less would only lead a small model astray


@dataclass(frozen=True)
class MuseQuestion:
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
class MuseStatus:
    model: str
    recall_model: str
    note: str


class Muse:
    def __init__(self, session: GameReader) -> None:
        self.session = session
        self._backends = Backends(lambda: session.settings)
        self._calls: set[Call] = set()
        self._asked: tuple[object, list[str]] = (None, [])
        self._rounds: dict[object, int] = {}
        self._reading = threading.Lock()  # guards the four below
        self._reader: GameReader | None = None
        self._written: dict[str, tuple[Entry, QuotableEntry]] = {}
        self._memory: tuple[list[Entry], RecallIndex] = ([], RecallIndex([]))
        self._meanings: Embeddings | None = None
        self._warming = threading.Lock()  # guards the two below
        self._next_warm: tuple[str, str] | None = None
        self._warm_call: Call | None = None

    # The three helps

    def ask(self, prompt: str, draft: str, progress: Progress | None = None) -> MuseQuestion:
        """One question on the draft, or a way in if it is blank. Asking again gives another."""
        return self._ask(prompt, draft, "", progress)

    def ask_of_latest(self, progress: Progress | None = None) -> MuseQuestion:
        """One question on the latest entry that has prose; before there is one, on the draft."""
        with self._call(progress) as call, call.holding(self._reading):
            written = self._remember().written
            latest = self._written[written[-1].entry][0] if written else None
        if latest:
            return self._ask(latest.prompt, latest.prose, latest.id, progress)
        decision = self.session.decision
        if decision and decision.prose:
            return self.ask(decision.prompt, self.session.draft(), progress)
        return self.ask("", "", progress)

    def spell_at_hand(self) -> tuple[tuple[str, ...], str] | None:
        """The words and lens of the spell being completed now, if one is."""
        spell = self.session.public_table().spell if isinstance(self.session.view, View) else None
        return (spell.kept, spell.lens) if spell and spell.lens and spell.fate == "open" else None

    def take_idea(self, name: str, effect: str) -> str:
        """An idea as it goes into the entry. Its name is offered when the spell is named."""
        if spell := self.session.table.spell:
            self.session.name_ideas[spell.number] = name
        return marked(f"{name}. {effect}")

    def likeliest_spell(self) -> tuple[tuple[str, ...], str]:
        """That spell; or the one nearest its total, through its newest card; or the last made."""
        view = self.session.public_table()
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
            found = suggest(self._backends, words, lens, call, self._rounds.get(key, 0), each)
            self._rounds[key] = self._rounds.get(key, 0) + 1
            return found

    def recall(self, query: str, progress: Progress | None = None) -> Recalled:
        """The three earlier passages that bear most on a prompt or a question."""
        with self._call(progress) as call:
            model, note = self._backends.embedder(call)
            return Recalled(tuple(self._recall(query, call)), model, note)

    # Before and after

    def decide(self, consent: Consent, agreed: bool) -> None:
        """Take the player's answer. After a no, the muse goes on without, for this session."""
        self._backends.decide(consent, agreed)

    def warm(self, prompt: str = "", draft: str = "") -> None:
        """Load the models and read ahead, in the background. Call it when a writing prompt opens
        and when typing pauses. It returns at once, and never downloads, sends or fails."""
        with self._warming:
            self._next_warm = (prompt, draft)
            if self._warm_call is None and self.session.settings.muse:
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
        """Give up the model, which is unloaded unless another muse is using it."""
        self.cancel()
        if call := self._warm_call:
            call.cancel()
        self._backends.close()

    @contextlib.contextmanager
    def _call(self, progress: Progress | None) -> Iterator[Call]:
        self._backends.check_wanted()
        self._calls.add(call := Call(progress))
        try:
            yield call
        finally:
            self._calls.discard(call)

    def _ask(self, prompt: str, draft: str, entry: str, progress: Progress | None) -> MuseQuestion:
        with self._call(progress) as call:
            self._next_warm = None
            model, note = self._backends.model(call)
            scene = self._scene(prompt, draft, call if model else None, entry)
            if self._asked[0] != (key := (scene.prompt, scene.draft)):
                self._asked = (key, [])
            asked = self._asked[1]
            text = (
                questions.ask(model, scene, call, asked)
                if model
                else questions.written(scene, asked)
            )
            asked.append(text)
            return MuseQuestion(text, model.name if model else "", note)

    def _scene(
        self, prompt: str, draft: str, call: Call | None, entry: str = ""
    ) -> questions.Scene:
        """What the muse may know. Given a call, it recalls passages too."""
        typed, session = draft, self.session
        with session.lock:
            if not entry:  # an entry's own have been made public already
                prompt, draft = session.public.prompt(prompt), session.public.draft(draft)
            view = session.public_table() if isinstance(session.view, View) else None
        prompt, draft = hidden_by(typed, prompt), parse(draft).story
        found = self._recall(prompt or draft, call, entry) if call else []
        strong = (hidden_by(typed, passage.text) for passage in found if passage.score >= STRONG)
        earlier = tuple(filter(str.strip, strong))
        if view is None:
            return questions.Scene(prompt, draft, earlier=earlier)
        cast = [(role(suit), person.name) for suit, person in view.slots.items() if person]
        cast = [each for each in cast if each[1]]
        friends, foes = (tuple(name for r, name in cast if r == side) for side in ("friend", "foe"))
        return questions.Scene(prompt, draft, view.wizard.goal, friends, foes, earlier)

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
                if model := self._backends.embedded():
                    if spell := self.spell_at_hand():
                        model.warm(ideas.request(*spell), call)
                    else:
                        model.warm(questions.request(self._scene(*wanted, call)), call)
                elif self._backends.can_recall():
                    self._recall(wanted[0], call)

    def _recall(self, query: str, call: Call, skip: str = "") -> list[Passage]:
        game = self.session.journal.id
        holding = partial(search_index.holding, self.session.folder.path, game=game)
        with call.holding(self._reading):
            memory = self._remember()
            meanings = None
            if memory.written and self._backends.can_recall():
                cache = paths.cache_dir() / "recall" / f"{slug(game[-40:])}.1.sqlite"
                meanings = self._meanings = self._meanings or self._backends.meanings(cache)
            return memory.recall(query, holding, meanings, call, skip)

    def _remember(self) -> RecallIndex:
        """The pages as they stand, through a reader of our own: the session's is for its thread."""
        if self._reader is None:
            folder = Folder(self.session.folder.path)
            self._reader = GameReader(folder, folder.open(self.session.id), self.session.settings)
        self._reader.refresh()
        entries = self._reader.public_entries()
        if len(entries) != len(self._memory[0]) or any(map(is_not, entries, self._memory[0])):
            known, raw = self._written, {entry.id: entry for entry in self._reader.entries()}
            self._written = {
                entry.id: old
                if (old := known.get(entry.id)) and old[0] is entry
                else _read(entry, untouched=raw.get(entry.id) is entry)
                for entry in entries
                if not entry.undone
            }
            self._memory = (entries, RecallIndex([each for _, each in self._written.values()]))
        return self._memory[1]


class GamelessMuse:
    """What the muse can do with no game."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._backends = Backends(settings)

    def check_wanted(self) -> None:
        self._backends.check_wanted()

    def set_up(self, progress: Progress | None = None) -> MuseStatus:
        return set_up(self._backends, progress)

    def spell(self, words: Sequence[str], lens: str, progress: Progress | None = None) -> Ideas:
        self.check_wanted()
        return suggest(self._backends, words, lens, Call(progress))

    def decide(self, consent: Consent, agreed: bool) -> None:
        self._backends.decide(consent, agreed)

    def close(self) -> None:
        self._backends.close()


def with_consent(
    muse: Muse | GamelessMuse, work: Callable[[], T], agrees: Callable[[Consent], bool]
) -> T:
    """Do a muse's work, stopping to ask the player for whatever it needs."""
    while True:
        try:
            return work()
        except NeedsConsent as need:
            muse.decide(need.consent, agrees(need.consent))


def suggest(
    backends: Backends,
    words: Sequence[str],
    lens: str,
    call: Call,
    again: int = 0,
    each: Callable[[Idea], None] | None = None,
) -> Ideas:
    """Spell ideas, which need no game."""
    if not (public(" ".join(words)).strip() and public(lens).strip()):
        raise UserError("A spell needs words of power and a lens. Give both.")
    model, note = backends.model(call)
    found = []
    try:
        for idea in (
            ideas.suggest(model, words, lens, call, again)
            if model
            else ideas.written(words, lens, again)
        ):
            found.append(idea)
            if each:
                each(idea)
    except UserError as error:
        if not found:
            raise
        note = error.message
    return Ideas(tuple(found), model.name if model else "", note)


def set_up(backends: Backends, progress: Progress | None = None) -> MuseStatus:
    """Download what is needed, and try the model on a question that holds nothing of a game."""
    backends.check_wanted()
    call = Call(progress)
    model, note = backends.model(call)
    recall_model, recall_note = backends.embedder(call)
    if model:
        scene = questions.Scene("Who is at the door?", "A pedlar, with a tray of glass eyes.")
        model.complete(questions.request(scene), call)
    why = joined(note or recall_note)
    # Each note ends with its remedy, after a sentence on what is shown without the model.
    return MuseStatus(model.name if model else "", recall_model, why.part(why.partition(". ")[2]))


def _read(entry: Entry, *, untouched: bool) -> tuple[Entry, QuotableEntry]:
    story = parse(entry.prose).story
    whole = untouched and not entry.earlier and story.split() == entry.prose.split()
    return entry, QuotableEntry(
        entry.id, entry.night, entry.heading, entry.prompt, passages(story), whole, entry.loose
    )
