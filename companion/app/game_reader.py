"""Read an open game: its state, its decision and its entries. Nothing here changes it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from companion.app import lore_list, quoting
from companion.app.lore_list import LoreCard
from companion.app.own_words import OwnWords
from companion.app.privacy import PublicText, quotations_of_the_player
from companion.app.saves.states import load_state
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Progress
from companion.base.prose import public
from companion.base.settings import Settings
from companion.journal.entries import Entry
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.journal.night import night_of
from companion.rules import games
from companion.rules.games import AnyState, AnyView
from companion.rules.protocol import QUOTE, Decision
from companion.rules.state import State
from companion.rules.story_state import Lore, Setting
from companion.rules.view import View

if TYPE_CHECKING:
    from companion.content.books.page import BookPage
    from companion.content.pack_loader import LoadedPack

G = TypeVar("G", bound="GameReader")
P = ParamSpec("P")
T = TypeVar("T")


def locked(method: Callable[Concatenate[G, P], T]) -> Callable[Concatenate[G, P], T]:
    """Make a method hold its game's lock, so that any thread may call it."""

    @wraps(method)
    def holding(game: G, /, *arguments: P.args, **named: P.kwargs) -> T:
        with game.lock, game.journal.steady():
            return method(game, *arguments, **named)

    return holding


class GameReader:
    """The half of a `Session` that the book, the recap and the muse are given.

    `folder`, `journal`, `state`, `pack` and `public` are for this package, and not for front ends.
    """

    def __init__(
        self, folder: Folder, journal: Journal, settings: Settings, night: date | None = None
    ) -> None:
        self.folder = folder
        self.journal = journal
        self.settings = settings
        self.lock = threading.RLock()
        self.progress: Progress | None = None  # told when a book is read for the first time
        self.name_ideas: dict[int, str] = {}  # taken from the muse, by the spell's number
        self.public: PublicText = PublicText(
            journal, lambda: self.state, lambda: self._ancestor.public if self._ancestor else None
        )
        self.noticed: dict[str, str] = {}  # by a model in the latest draft: the kind of each name
        self._night, journal.chosen_night = night, night is not None
        self._decision: Decision | None = None
        self._echo: quoting.Echo | None = None
        self._take_up_head()

    @property
    def id(self) -> str:
        return self.journal.id

    @property
    def journals(self) -> Path:
        """The journals folder."""
        return self.folder.path

    @property
    def head(self) -> str:
        """The id of the last move."""
        return self.journal.head.id

    @property
    def view(self) -> AnyView:
        return self.view_for("")

    @locked
    def view_for(self, alone: str) -> AnyView:
        """With the secrets of whoever is `alone` at the keyboard, and the lore as it stands."""
        view = games.view(self.state, alone)
        if isinstance(view, View) and (view.location or view.lore):
            return replace(view, lore=self.present_lore())
        return view

    @locked
    def present_lore(self) -> tuple[Lore, ...]:
        """With the wikilinks now on the pages, and without the names that are now private."""
        return tuple(
            replace(each, aliases=tuple(a for a in each.aliases if not self.is_hidden(a)))
            for each in self._with_links().lore
            if not self._withheld(each.name)
        )

    @locked
    def lore(self) -> list[LoreCard]:
        """What the player has named, each with their first sentence about it."""
        return lore_list.cards(self.present_lore(), self.public_entries(), self._ancestors_entries)

    @property
    def table(self) -> View:
        """The view of a game of GRIMOIRE, for what an interlude played alone does not have."""
        view = self.view
        if not isinstance(view, View):
            raise self._no_wizard()
        return view

    @property
    def title(self) -> str:
        state = self.state
        if isinstance(state, State):
            return public(state.wizard.name).strip() or "A wizard"
        return state.kind.title()

    @property
    def night(self) -> date:
        """The night under which entries are filed."""
        clock = night_of(datetime.now(), self.settings.night_turns)
        return self._night or self.journal.night_after(clock)

    @property
    @locked
    def decision(self) -> Decision | None:
        """The pending decision, with the player's own words filled into its prompt."""
        if self._decision is None and (decision := games.pending(self.state)):
            decision = self.own_words.decision(decision)
            prompt = decision.prompt
            if QUOTE in prompt:
                prompt = prompt.replace(QUOTE, quoting.opening_words(self.public_entries()))
            if isinstance(self.state, State) and self.state.story:
                decision = self._recalling(replace(decision, prompt=prompt), self.state)
                prompt = decision.prompt
            if decision.id == "entry" and isinstance(self.state, State):
                self._echo = quoting.echo(self.state, self.pack, self.public_entries)
            prompt += f"\n\n{self._echo.text}" if self._echo else ""
            self._decision = replace(decision, prompt=prompt)
        return self._decision

    @property
    @locked
    def echoes(self) -> bool:
        """Whether the pending prompt ends with a sentence that the player marked."""
        return bool(self.decision and self._echo)

    @property
    def own_words(self) -> OwnWords:
        return OwnWords(self.state, self.public_entries)

    @property
    @locked
    def page(self) -> "BookPage | None":
        """The page at which the book is open, unless the book has since been removed or hidden."""
        if not isinstance(self.state, State) or not (leaf := self.state.leaf):
            return None
        from companion.content.books import shelf

        page = shelf.page_holding(leaf.book, leaf.page, leaf.best)
        shown = self.public.page(page) if page else None
        return None if shown and shown is not page and shown.find(leaf.best) is None else shown

    @property
    def words_wanted(self) -> int:
        """How many words of power are being chosen."""
        leaf = self._main_game().leaf
        return len(leaf.best) if leaf else 0

    @locked
    def entries(self) -> list[Entry]:
        """The entries as their pages now stand. Private text is still in them."""
        return self.journal.entries()

    @locked
    def public_entries(self) -> list[Entry]:
        """The entries, less all that is private in any version or copy, and all that quotes that.

        Whatever quotes, exports or sends the player's text reads it from here.
        """
        return self.public.entries()

    @locked
    def public_table(self) -> View:
        """The table, less any name or goal that the player has hidden where a page gives it."""
        return self.public.table(self.table)

    @locked
    def is_hidden(self, text: str) -> bool:
        """Whether a name or a sentence now stands only inside private text."""
        return self.public.is_hidden(text)

    @locked
    def omissions(self) -> list[str]:
        """Sentences on what a book or a recap lacks, beyond what is plainly marked private."""
        from companion.journal.missing_writing import lacking

        return [*lacking(self.journal), *self.public.warnings()]

    @locked
    def draft(self) -> str:
        """Writing that waits for the pending decision: half typed, refused, or undone."""
        decision = self.decision
        takes_words = decision and (decision.prose or decision.spoken)
        return self.journal.draft(decision.prompt) if decision and takes_words else ""

    @locked
    def refresh(self) -> None:
        """Take up moves made elsewhere."""
        self.journal.refresh()
        if self.journal.head is self._move_of_state:
            self._take_up(self.state)  # a page that the prompt quotes may have changed
        else:
            self._take_up_head()

    @cached_property
    def pack(self) -> "LoadedPack":
        from companion.content.pack_loader import LoadedPack

        own = self._own_pack()
        return LoadedPack(
            own if own and own.is_dir() else None,
            book=self.state.book if isinstance(self.state, State) else "",
            veils=self.settings.veils,
            familiar=self.journal.lineage()[0].answer.get("familiar", ()),
            progress=lambda what, done: self.progress(what, done) if self.progress else None,
            setting=self._setting(),
            hidden=self._withheld,
            public_page=self.public.page,
        )

    def _setting(self) -> Setting | None:
        story = self.state.story if isinstance(self.state, State) else None
        return story.setting if story else None

    def _with_links(self, *unsaved: str) -> State:
        written = [e.prose for e in self.public_entries() if "[" in e.prose and not e.undone]
        return lore_list.with_links(self._main_game(), (*written, *unsaved))

    def _recalling(self, decision: Decision, state: State) -> Decision:
        from companion.app.story_quoting import with_recalls

        entries = self.public_entries()
        return with_recalls(
            decision, state, entries, self._ancestors_entries, self._withheld, self.noticed
        )

    @cached_property
    def _ancestor(self) -> "GameReader | None":
        """The game whose journal this one inherits, if that can still be read."""
        if not (isinstance(self.state, State) and self.state.ancestor):
            return None
        named = self.state.story and self.state.story.ancestor_game
        if game := named or self.journal.lineage()[0].answer.get("inherits"):
            with suppress(UserError):
                return GameReader(self.folder, self.folder.open(str(game)), self.settings)
        return None

    def _quotations_in(self, prompt: str, unfilled: str) -> list[int]:
        return quotations_of_the_player(
            prompt, unfilled, lambda: [*self._ancestors_entries(), *self.entries()]
        )

    def _ancestors_entries(self) -> list[Entry]:
        return self._ancestor.public_entries() if self._ancestor else []

    def _withheld(self, name: str) -> bool:
        """Whether a name of lore is private: here, or in the journal from which it is inherited."""
        inherited = any(
            each.origin == "heir" and each.name == name for each in self._main_game().lore
        )
        if inherited and self._ancestor:
            return self._ancestor.is_hidden(name) or self.is_hidden(name)
        return self.is_hidden(name)

    def _own_pack(self) -> Path | None:
        return Path(self.state.pack) if self.state.pack else None

    def _main_game(self) -> State:
        if not isinstance(self.state, State):
            raise self._no_wizard()
        return self.state

    def _no_wizard(self) -> UserError:
        return UserError(
            f"{self.id} is an interlude played alone, and this is for a game of GRIMOIRE.",
            remedy("list-main-games"),
        )

    def _take_up_head(self) -> None:
        self._take_up(load_state(self.journal.head.state, self.id))

    def _take_up(self, state: AnyState) -> None:
        self.state, self._move_of_state = state, self.journal.head
        self._decision = self._echo = None
