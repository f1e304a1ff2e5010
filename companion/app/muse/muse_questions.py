"""Get the muse's questions from whichever back end is in use, each in the way that suits it.

A server's model is told the story and asks freely. Otherwise the questions are written ones, which
the small model chooses. A language model on this machine asks badly, so it only notices names.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from companion.app.muse import muse_scene
from companion.app.muse.muse_memory import JournalMemory
from companion.app.quoting.muse_mark import marked
from companion.app.reading.game_reader import GameReader
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug
from companion.base.language import draft_language
from companion.base.messages import joined
from companion.journal.entries.entry import Entry
from companion.muse.calls import Call
from companion.muse.models import model_store
from companion.muse.models.backends import Backends
from companion.muse.models.chat import Model
from companion.muse.models.server import Server
from companion.muse.questions import (
    fitted_prompt,
    noticing,
    question_bank,
    question_form,
    story_requests,
)
from companion.muse.questions.asked import Asked
from companion.muse.questions.question_bank import Candidate
from companion.muse.questions.scene import Scene, StorySoFar
from companion.muse.questions.story_requests import StoryFinding
from companion.muse.recall.recall_index import Likeness, Passage
from companion.rules.grimoire.state import State

_FOREIGN = "A model on a server can ask about this entry itself, in its language."
_NEEDS_SERVER = (
    "needs a model on a server that may be told the story. Give the server's address in the "
    "settings, and agree to send it."
)

OnQuestion = Callable[[str], None]


@dataclass(frozen=True)
class MuseQuestions:
    questions: tuple[str, ...]  # at least one
    model: str  # empty when no model is in use
    note: str  # which this then says, and why


@dataclass(frozen=True)
class Rereading:
    findings: tuple[StoryFinding, ...]
    model: str
    note: str


@dataclass(frozen=True)
class FittedPrompt:
    first: str  # as the game dealt it
    fitted: str
    names: tuple[str, ...]  # the story's own that `fitted` uses
    model: str
    note: str = ""

    @property
    def marked(self) -> str:
        """The fitted prompt as it goes into an entry.

        It opens with a question that lists its names. A book checks each name there, and leaves
        the line out once one of them is private.
        """
        *others, last = self.names or ("your own story",)
        about = f"{', '.join(others)} and {last}" if others else last
        return marked(f"What if it were about {about}? {self.fitted}")

    def heading(self, draft: str) -> str:
        """A draft with the fitted prompt above it."""
        return f"{self.marked}\n\n{draft}"


@dataclass(frozen=True)
class Writing:
    """A draft as it was typed, or else a public entry."""

    prompt: str
    text: str
    entry: Entry | None = None

    @property
    def id(self) -> str:
        return self.entry.id if self.entry else ""


class Questioner:
    def __init__(self, session: GameReader, backends: Backends, memory: JournalMemory) -> None:
        self._session, self._backends, self._memory = session, backends, memory
        # A model's own questions, kept while all that it made them from is still public.
        self._earlier: tuple[object, list[str]] = (None, [])
        self._noticing = threading.Lock()
        self._noticed_in: str | None = None

    def ask(self, writing: Writing, call: Call, on_question: OnQuestion | None) -> MuseQuestions:
        """A fault after the first question costs only the others."""
        server, note = self._backends.remote()
        chooser = None
        if not server:
            chooser, why_not = self._backends.chooser(call)
            note = joined(why_not, note)
        scene, found = self._scene(writing), list[str]()
        asked = Asked(paths.cache_dir() / "asked" / f"{slug(self._session.id[-40:])}.txt")

        def give(question: str) -> None:
            call.check()
            found.append(question)
            if on_question:
                on_question(question)

        try:
            if server:
                story = self._story(scene, writing, call)
                earlier = self._earlier_questions((scene, story))
                again = asked.times(scene.prompt, scene.draft)
                try:
                    story_requests.ask(server, scene, story, call, earlier, again, give)
                finally:
                    earlier += found
            else:
                from_bank(chooser, scene, call, asked, give)
                if draft_language(scene.draft) != "en":
                    note = joined(note, _FOREIGN)
        except UserError as error:
            if not found:
                raise
            note = error.message
        asked.add(scene.prompt, scene.draft)
        asked.save()
        name = server.name if server else model_store.EMBEDDER if chooser else ""
        return MuseQuestions(tuple(found), name, note)

    def reread(self, writing: Writing, call: Call) -> Rereading:
        server = self._server("Rereading")
        scene, entry = self._scene(writing), writing.entry
        if not scene.draft.strip():
            raise UserError("There is nothing to reread yet. Write an entry first.")
        night, heading = (entry.night, entry.heading) if entry else (self._session.night, "Draft")
        now = Passage(writing.id, night, heading, scene.draft, 0)
        found = story_requests.reread(server, scene, self._story(scene, writing, call), now, call)
        note = "" if found else "The muse found no contradiction, and no loose thread."
        return Rereading(tuple(found), server.name, note)

    def fit(self, writing: Writing, call: Call, again: int) -> FittedPrompt:
        server, scene = self._server("Fitting a prompt"), self._scene(writing)
        if not scene.prompt.strip():
            raise UserError("No prompt is waiting for an answer, so there is none to fit.")
        scene = replace(scene, draft="")
        story = self._story(scene, writing, call)
        found = fitted_prompt.recast(server, scene, story, call, again)
        return FittedPrompt(scene.prompt, found.text, found.names, server.name)

    def notice(self, model: Model, writing: Writing, call: Call) -> None:
        """Have the model on this machine read some writing, unless it just has."""
        scene = self._scene(writing)
        with call.holding(self._noticing):
            if scene.draft == self._noticed_in:
                return
            if noticing.can_read(scene.draft):
                self._session.noticed = noticing.by_model(model, scene, self._kind_wanted(), call)
            else:
                model.warm(noticing.request(Scene(scene.prompt)), call)
            self._noticed_in = scene.draft

    def _kind_wanted(self) -> str:
        """What the prompt will have the player name. Failing that, a thing: people and places
        are known by their capitals, and promises by their verbs."""
        state = self._session.state
        asking = state.asking if isinstance(state, State) else None
        if asking is None:
            return "thing"
        kind = asking.gives.partition(":")[0]
        if not kind and asking.stranger:
            return "person"
        return kind if kind in ("person", "place") else "thing"

    def _server(self, doing: str) -> Server:
        if server := self._backends.remote()[0]:
            return server
        raise UserError(f"{doing} {_NEEDS_SERVER}")

    def _earlier_questions(self, context: object) -> list[str]:
        """The list of questions that a server has asked in this context, to be added to."""
        if self._earlier[0] != context:
            self._earlier = (context, [])
        return self._earlier[1]

    def _scene(self, writing: Writing) -> Scene:
        saved = writing.entry is not None
        return muse_scene.scene_of(self._session, writing.prompt, writing.text, saved=saved)

    def _story(self, scene: Scene, writing: Writing, call: Call) -> StorySoFar:
        queries = filter(str.strip, (scene.draft[-600:], scene.prompt))
        found = {
            p.text: p for query in queries for p in self._memory.recall([query], call, writing.id)
        }
        entries = [entry for entry in self._memory.entries(call) if entry.id != writing.id]
        return muse_scene.story_of(self._session, scene, writing.text, entries, found.values())


def from_bank(
    model: Likeness | None, scene: Scene, call: Call, asked: Asked, give: OnQuestion
) -> None:
    """Give written questions that suit the scene, and that have not been asked lately."""

    def staleness(each: Candidate) -> float:
        on_subject = asked.times("subject", each.subject, scene.draft) if each.subject else 0
        return 20 * asked.times(each.text) + 3 * asked.times(each.line) + 1.5 * on_subject

    pool, chosen = question_bank.candidates(scene, model, call), list[Candidate]()
    while len(chosen) < question_form.COUNT and (
        best := question_bank.best(pool, chosen, staleness)
    ):
        chosen.append(best)
        for what in {(best.text,), (best.line,), ("subject", best.subject, scene.draft)}:
            asked.add(*what)
        give(best.text)
