"""What the muse can do with no game: set itself up, and suggest spells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from companion.base.errors import UserError
from companion.base.messages import joined
from companion.base.progress import Progress
from companion.base.prose import public
from companion.base.settings import Settings
from companion.host.interface import Host
from companion.muse.calls import Call, Consent
from companion.muse.models.backends import Backends
from companion.muse.models.server import Server
from companion.muse.questions import noticing
from companion.muse.questions.scene import Scene, StorySoFar
from companion.muse.questions.story_requests import interview
from companion.muse.spells import model_ideas, written_ideas
from companion.muse.spells.idea import Idea


@dataclass(frozen=True)
class Ideas:
    ideas: tuple[Idea, ...]
    model: str  # the language model, if one made them
    note: str
    large_on_offer: bool = False  # the player could ask again, for the large model's


@dataclass(frozen=True)
class MuseStatus:
    model: str
    recall_model: str
    note: str


class GamelessMuse:
    """Its calls block and raise as those of a game's `Muse` do."""

    def __init__(self, settings: Callable[[], Settings], host: Host) -> None:
        self._backends = Backends(settings, host)

    def check_wanted(self) -> None:
        self._backends.check_wanted()

    def set_up(self, progress: Progress | None = None) -> MuseStatus:
        """Download what is needed, and try the model on a scene that holds nothing of a game."""
        self.check_wanted()
        call = Call(progress, self._backends.host)
        model, note = self._backends.model(call)
        recall_model, recall_note = self._backends.embedder(call)
        scene = Scene("Who is at the door?", "A pedlar, with a tray of glass eyes.")
        if isinstance(model, Server):
            model.complete(interview(scene, StorySoFar()), call)
        elif model:
            model.complete(noticing.request(scene), call)
        # The small model's note ends with its remedy, after a sentence on what is shown without it.
        why = joined(recall_note)
        advice = note or why.part(why.partition(". ")[2])
        return MuseStatus(model.name if model else "", recall_model, advice)

    def spell(
        self,
        words: Sequence[str],
        lens: str,
        progress: Progress | None = None,
        *,
        large: bool = False,
    ) -> Ideas:
        self.check_wanted()
        return spell_ideas(self._backends, words, lens, Call(progress, self._backends.host), large)

    def decide(self, consent: Consent, agreed: bool) -> None:
        self._backends.decide(consent, agreed)

    def close(self) -> None:
        self._backends.close()


def spell_ideas(
    backends: Backends,
    words: Sequence[str],
    lens: str,
    call: Call,
    large: bool,
    again: int = 0,
    each: Callable[[Idea], None] | None = None,
) -> Ideas:
    """Spell ideas, which need no game."""
    if not (public(" ".join(words)).strip() and public(lens).strip()):
        raise UserError("A spell needs words of power and a lens. Give both.")
    model, note = backends.model(call, large=large)
    ideas = (
        model_ideas.suggest(model, words, lens, call, again)
        if model
        else written_ideas.suggest(words, lens, again)
    )
    found = []
    try:
        for idea in ideas:
            found.append(idea)
            if each:
                each(idea)
    except UserError as error:
        if not found:
            raise
        note = error.message
    return Ideas(tuple(found), model.name if model else "", note, backends.can_offer_large())
