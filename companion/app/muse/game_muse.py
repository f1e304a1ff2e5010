"""Call the muse for a game, from any front end. It reads the game and never changes it.

`ask`, `spell`, `recall`, `reread` and `fit` block, and may be called from any thread. They raise:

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
from typing import TypeVar

from companion.app.muse import muse_scene
from companion.app.muse.gameless_muse import GamelessMuse, Ideas, spell_ideas
from companion.app.muse.muse_memory import JournalMemory
from companion.app.muse.muse_questions import (
    FittedPrompt,
    MuseQuestions,
    Questioner,
    Rereading,
    Writing,
)
from companion.app.quoting.mentions import pattern
from companion.app.quoting.muse_mark import marked
from companion.app.reading.game_reader import GameReader
from companion.base.progress import Progress
from companion.base.prose import public
from companion.muse.calls import Call, Consent, NeedsConsent
from companion.muse.models.backends import Backends
from companion.muse.questions import situations
from companion.muse.recall.recall_index import SURE_ANSWER, Passage, is_own_question, subject_of
from companion.muse.spells import model_ideas
from companion.muse.spells.idea import Idea
from companion.muse.text import keywords
from companion.rules.engine import cards
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.view import View

# Front ends may not import `companion.muse`, so the types that they show are named here too.
__all__ = [
    "Consent",
    "FittedPrompt",
    "Muse",
    "MuseQuestions",
    "NeedsConsent",
    "Passage",
    "Recalled",
    "Rereading",
    "with_consent",
]

T = TypeVar("T")
_MOST_KNOWN = 60  # entries quoted for "What do I know about…?"
_MOST_OTHER_NAMES = 2  # each costs a recall
_ONLY_FAINT = "No entry comes very near that. These are the nearest, and may not bear on it."
_ONLY_NEAR = "No entry has those words. These are the nearest in meaning, and may not bear on it."


@dataclass(frozen=True)
class Recalled:
    passages: tuple[Passage, ...]
    model: str
    note: str


class Muse:
    def __init__(self, session: GameReader) -> None:
        self.session = session
        self._backends = Backends(lambda: session.settings, session.host)
        self._calls: set[Call] = set()
        self._memory = JournalMemory(session, self._backends)
        self._questioner = Questioner(session, self._backends, self._memory)
        self._rounds: dict[object, int] = {}
        self._warming = threading.Lock()  # guards the two below
        self._next_warm: tuple[str, str] | None = None
        self._warm_call: Call | None = None

    # The helps

    def ask(
        self,
        prompt: str,
        draft: str,
        progress: Progress | None = None,
        each: Callable[[str], None] | None = None,
    ) -> MuseQuestions:
        """Three questions on the draft, or ways in if it is blank, and others when asked again.

        `each` hears of one as soon as it is ready.
        """
        with self._call(progress) as call:
            self._next_warm = None
            return self._questioner.ask(Writing(prompt, draft), call, each)

    def ask_of_latest(
        self, progress: Progress | None = None, each: Callable[[str], None] | None = None
    ) -> MuseQuestions:
        """As `ask`, on the latest entry that has prose; before there is one, on the draft."""
        with self._call(progress) as call:
            return self._questioner.ask(self._latest(call), call, each)

    def reread(
        self, prompt: str = "", draft: str = "", progress: Progress | None = None
    ) -> Rereading:
        """What the draft contradicts, and the loose threads. With no draft, the latest entry."""
        with self._call(progress) as call:
            writing = Writing(prompt, draft) if draft.strip() else self._latest(call)
            return self._questioner.reread(writing, call)

    def fit(self, prompt: str, draft: str = "", progress: Progress | None = None) -> FittedPrompt:
        """The prompt, recast around the player's own story, and otherwise when asked again.

        The draft is not sent. It is read so that what it hides is not sent either.
        """
        with self._call(progress) as call:
            key = ("fit", prompt)
            found = self._questioner.fit(Writing(prompt, draft), call, self._rounds.get(key, 0))
            self._rounds[key] = self._rounds.get(key, 0) + 1
            return found

    @property
    def can_reread(self) -> bool:
        """Whether a server is set, which rereading and fitting a prompt need."""
        return bool(self.session.settings.muse_url)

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
        """The words and lens to suggest ideas for.

        They are those of the spell being completed; or else of the open spell nearest its total,
        through its newest card; or else of the last one made.
        """
        view = self.session.public_table()
        worded = sorted((spell for spell in view.spells if spell.words), key=lambda s: s.needs)
        made = view.completed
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
        *,
        large: bool = False,
    ) -> Ideas:
        """Three ideas, and more when asked again. `each` hears of one as soon as it is made.

        `large` asks for the large model's, and for its download if it is not here.
        """
        with self._call(progress) as call:
            key = (*words, lens)
            again = self._rounds.get(key, 0)
            found = spell_ideas(self._backends, words, lens, call, large, again, each)
            self._rounds[key] = self._rounds.get(key, 0) + 1
            return found

    def recall(self, query: str, progress: Progress | None = None) -> Recalled:
        """The three earlier passages that bear most on a prompt or a question.

        For "What do I know about Pell?", every sentence that names Pell, in the order written.
        A question about someone who is in no entry gets no passage.
        """
        with self._call(progress) as call:
            if (subject := subject_of(query)) and (known := self._about(subject, call)):
                if len(known) <= _MOST_KNOWN:
                    return Recalled(tuple(known), "", "")
                half = _MOST_KNOWN // 2
                note = f"These are the first and the last {half} of {len(known)} entries."
                return Recalled((*known[:half], *known[-half:]), "", note)
            wordings = self._under_each_name(query)
            unwritten = self._memory.unwritten_names(query, call)
            if unwritten and not (len(wordings) > 1 and self._about(unwritten[0], call)):
                return Recalled((), "", f"No entry of yours speaks of {' or '.join(unwritten)}.")
            model, note = self._backends.embedder(call)
            found = self._memory.recall(wordings, call)
            words = keywords.content_words(" ".join(map(public, wordings)))
            worded = any(keywords.count_shared(each.text, words) for each in found)
            if found and is_own_question(query):
                if not worded:
                    note = _ONLY_NEAR
                elif model and max(each.score for each in found) < SURE_ANSWER:
                    note = _ONLY_FAINT
            return Recalled(tuple(found), model, note)

    def last_named(self, text: str) -> str:
        """The lore, friend or foe that some writing names last, if it names any."""
        text = public(text)
        places = {
            names[0]: found.end()
            for names, person in self._known()
            for found in pattern(names, person).finditer(text)
        }
        return max(places, key=lambda name: places[name], default="")

    # Before and after

    def decide(self, consent: Consent, agreed: bool) -> None:
        """Take the player's answer. After a no, the muse goes on without, for this session."""
        self._backends.decide(consent, agreed)

    def warm(self, prompt: str = "", draft: str = "") -> None:
        """Load the models and read ahead, in the background. Call it when a writing prompt opens
        and when typing pauses. It returns at once, and never downloads, sends or fails."""
        if not (self.session.settings.muse and self._backends.can_warm()):
            return
        with self._warming:
            self._next_warm = (prompt, draft)
            if self._warm_call is None:
                self._warm_call = Call(host=self.session.host)
                self.session.host.prepare(partial(self._warm, self._warm_call))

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
        self._calls.add(call := Call(progress, self._backends.host))
        try:
            yield call
        finally:
            self._calls.discard(call)

    def _latest(self, call: Call) -> Writing:
        """The latest public entry with prose; or, before there is one, the draft."""
        if entries := self._memory.entries(call):
            return Writing(entries[-1].prompt, entries[-1].prose, entries[-1])
        decision = self.session.decision
        writing = decision and decision.prose
        draft = self.session.draft()
        if any(entry.undone and entry.prose == draft for entry in self.session.entries()):
            draft = ""  # it was taken back, and only waits in case it is wanted
        return Writing(decision.prompt if decision and writing else "", draft)

    def _known(self) -> list[tuple[tuple[str, ...], bool]]:
        """The names of each piece of lore and each of the cast, and whether it is a person."""
        if (view := muse_scene.public_view(self.session)) is None:
            return []
        cast = (each.name for each in (*view.slots.values(), *view.departed) if each and each.name)
        lore = [(each.names, each.kind == "person") for each in view.lore]
        return lore + [((name,), True) for name in cast]

    def _under_each_name(self, query: str) -> list[str]:
        """A query, and the same with the other names of the first renamed lore that it names."""
        if not muse_scene.names_renamed_lore(self.session, query):
            return [query]
        for names, person in self._known():
            naming = pattern(names, person)
            if len(names) > 1 and (found := naming.search(said := public(query))):
                # Old Pell is mostly written as Pell.
                short = (n.split()[-1] if naming.fullmatch(n.split()[-1]) else n for n in names)
                others = [name for name in short if name.lower() not in found[0].lower()]
                before, after = said[: found.start()], said[found.end() :]
                return [query, *(before + name + after for name in others[:_MOST_OTHER_NAMES])]
        return [query]

    def _about(self, subject: str, call: Call) -> list[Passage]:
        """Every passage that names a subject, under all its names if it is lore or in the cast."""
        for names, person in self._known():
            whole = folded(subject) in map(folded, names)
            if whole or pattern(names, person).fullmatch(subject.title()):
                return self._memory.about(names, call, person=person)
        return self._memory.about([subject], call, person=False)

    def _warm(self, call: Call) -> None:
        """Read ahead for each request that `warm` leaves, until there is none."""
        while True:
            with self._warming:
                wanted, self._next_warm = self._next_warm, None
                if wanted is None:
                    self._warm_call = None
                    return
            # Whatever is wrong is said when the player asks, and not over their writing.
            with contextlib.suppress(Exception):
                call.check()
                if (model := self._backends.embedded()) and (spell := self.spell_at_hand()):
                    model.warm(model_ideas.request(*spell), call)
                elif model:
                    self._questioner.notice(model, Writing(*wanted), call)
                if self._backends.can_recall():
                    self._backends.for_questions().likeness("", situations.examples(), call)
                    self._memory.recall([wanted[0]], call)


def with_consent(
    muse: Muse | GamelessMuse, work: Callable[[], T], agrees: Callable[[Consent], bool]
) -> T:
    """Do a muse's work, stopping to ask the player for whatever it needs."""
    while True:
        try:
            return work()
        except NeedsConsent as need:
            muse.decide(need.consent, agrees(need.consent))
