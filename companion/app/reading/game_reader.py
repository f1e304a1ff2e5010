"""Read an open game: its state, its decision and its entries. Nothing here changes it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from companion.app.lore import lore_list
from companion.app.lore.lore_list import LoreCard
from companion.app.privacy import journal_books
from companion.app.privacy.public_text import PublicText
from companion.app.privacy.words_of_power import draws_on_a_journal
from companion.app.quoting.own_words import OwnWords
from companion.app.reading.shown_decision import ShownDecision, show, shown_events
from companion.app.saves.states import load_state
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Progress
from companion.base.prose import public
from companion.base.settings import Settings
from companion.content.packs.carried_packs import where_now
from companion.host.interface import Host
from companion.journal.entries.entry import Entry
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.journal.night import night_of
from companion.rules import games
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Decision, Event
from companion.rules.games import AnyState, AnyView
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story_state import Setting
from companion.rules.grimoire.view import View

if TYPE_CHECKING:
    from companion.app.lore.doubts import Doubts
    from companion.app.privacy.public_game import PublicGame
    from companion.app.privacy.withheld import Withheld
    from companion.content.books.catalogue import Book
    from companion.content.books.page import BookPage
    from companion.content.packs.pack_loader import LoadedPack

G = TypeVar("G", bound="GameReader")
P = ParamSpec("P")
T = TypeVar("T")


def locked(method: Callable[Concatenate[G, P], T]) -> Callable[Concatenate[G, P], T]:
    """Make a method hold its game's lock, so that any thread may call it."""

    @wraps(method)
    def holding(game: G, /, *arguments: P.args, **named: P.kwargs) -> T:
        with game.lock:
            if game.is_steady:
                return method(game, *arguments, **named)
            with game.steady():
                return method(game, *arguments, **named)

    return holding


class GameReader:
    """The half of a `Session` that the book, the recap and the muse are given.

    `folder`, `journal`, `state`, `pack` and `public` are for this package, and not for front ends.
    """

    def __init__(
        self, folder: Folder, journal: Journal, settings: Settings, night: date | None = None
    ) -> None:
        self.state: AnyState
        self.folder = folder
        self.journal = journal
        self.settings = settings
        self.lock = threading.RLock()
        self.progress: Progress | None = None  # told when a book is read for the first time
        self.name_ideas: dict[int, str] = {}  # taken from the muse, by the spell's number
        self._public: PublicText = PublicText(
            journal, lambda: self.state, lambda: self._ancestor._public if self._ancestor else None
        )
        self.noticed: dict[str, str] = {}  # by a model in the latest draft: the kind of each name
        self.being_saved = ""  # the public prose of the answer that the rules are settling
        self.declined: set[object] = set()  # the offers to which the player has said no
        self._night, journal.chosen_night = night, night is not None
        self._shown: ShownDecision | None = None
        self._lore: tuple[PublicGame | None, tuple[Entity, ...]] = (None, ())
        self._table: tuple[PublicGame, View] | None = None
        self._doubts: Doubts | None = None
        self._load_head()

    @property
    def id(self) -> str:
        return self.journal.id

    @property
    def journals(self) -> Path:
        """The journals folder."""
        return self.folder.path

    @property
    def host(self) -> Host:
        return self.folder.host

    @property
    def head(self) -> str:
        """The id of the last move."""
        return self.journal.head.id

    @property
    def public(self) -> "PublicGame":
        """What is public just now. Hold the lock while using it."""
        return self._public.now()

    @property
    def was_amended(self) -> bool:
        """Whether a name or the goal has been amended. Asking reads no page."""
        return bool(self._public.history.amendments())

    @property
    def is_steady(self) -> bool:
        """Whether `steady` is in force already. A move would otherwise enter it thirty times."""
        ancestor = vars(self).get("_ancestor")
        return self.journal.is_steady and (ancestor is None or ancestor.is_steady)

    @contextmanager
    def steady(self) -> Iterator[None]:
        """Within this the pages, an ancestor's too, are looked at once for each move."""
        ancestor = vars(self).get("_ancestor")
        with self.journal.steady(), ancestor.steady() if ancestor else nullcontext():
            yield

    @property
    def view(self) -> AnyView:
        return self.view_for("")

    @locked
    def view_for(self, alone: str) -> AnyView:
        """With the secrets of whoever is `alone` at the keyboard, and the lore as it stands."""
        if not alone and self._table and self._table[0] is self.public:
            return self._table[1]
        view = games.view(self.state, alone)
        if isinstance(view, View) and (view.location or view.lore):
            view = replace(self.public.in_play(view), lore=self.present_lore())
            self._table = None if alone else (self.public, view)
        return view

    @locked
    def present_lore(self) -> tuple[Entity, ...]:
        """With the wikilinks now on the pages, and under the names that are public."""
        if (now := self.public) is not self._lore[0]:
            self._lore = (now, tuple(filter(None, map(now.lore.shown, self.lore_with_links()))))
        return self._lore[1]

    def lore_with_links(self) -> tuple[Entity, ...]:
        """Under the names that it was given, some of which may be private."""
        return self._with_links().lore

    @locked
    def lore(self) -> list[LoreCard]:
        """What the player has named, each with their first sentence about it."""
        table = replace(self.table, lore=self.present_lore())  # a classic table may have none
        return lore_list.cards(table, self.public_entries(), self.ancestors_entries)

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
    def decision(self) -> Decision | None:
        """The pending decision, with the player's own words filled into its prompt."""
        return shown.decision if (shown := self.shown) else None

    @property
    @locked
    def shown(self) -> ShownDecision | None:
        if self._shown is None or (self._shown.read and self._shown.read is not self.public):
            self._replace_hidden_page()
            decision = games.pending(self.state)
            self._shown = show(decision, self.state, self) if decision else None
        return self._shown

    @locked
    def as_shown(self, events: Sequence[Event]) -> list[Event]:
        """Events with the player's words filled in, and their lore as it is known."""
        return shown_events(events, self.state, self)

    @property
    def own_words(self) -> OwnWords:
        return OwnWords(self.state, self.public_entries)

    @property
    @locked
    def page(self) -> "BookPage | None":
        """The page at which the book is open, unless the book has since been removed."""
        self._replace_hidden_page()
        if not isinstance(self.state, State) or not (leaf := self.state.leaf):
            return None
        return self.pack.page(leaf)

    @property
    def words_wanted(self) -> int:
        """How many words of power are being chosen."""
        leaf = self._main_game().leaf
        return len(leaf.best) if leaf else 0

    @locked
    def entries(self) -> list[Entry]:
        """The entries for their writer to read: undone ones too, and with their private text."""
        return [each.own for each in self.public.entries.shown]

    @locked
    def public_entries(self) -> list[Entry]:
        """The entries that stand, in their present wording, less all that is private.

        Whatever quotes, exports or sends the player's text reads it from here.
        """
        return list(self.public.entries.public)

    @locked
    def public_table(self) -> View:
        """The table, less any name, goal or words of power that are not public."""
        return self.public.table(self.table)

    @locked
    def withheld(self) -> "list[Withheld]":
        """Each place where a book leaves out more than is marked private, and why."""
        return self.public.withheld()

    @locked
    def omissions(self) -> list[str]:
        """Sentences on what a book or a recap lacks, beyond what is plainly marked private."""
        from companion.app.privacy.withheld import summary
        from companion.journal.checks.missing_writing import omission_warnings

        withheld = self.withheld()
        return [
            *omission_warnings(self.journal),
            *([summary(withheld, self.id)] if withheld else []),
        ]

    @locked
    def as_book(self, id: str) -> "Book":
        """The public prose as a book with this id. Raises `UserError` if there is too little."""
        return journal_books.book_of(self.public.prose, self.public_table().wizard.name, id)

    @locked
    def draft(self) -> str:
        """Writing that waits for the pending decision: half typed, refused, or undone."""
        shown = self.shown
        takes_words = shown and (shown.decision.prose or shown.decision.spoken)
        return self.journal.draft(shown.prompt_on_page) if shown and takes_words else ""

    @locked
    def refresh(self) -> None:
        """Take up moves made elsewhere."""
        self.journal.refresh()
        if ancestor := vars(self).get("_ancestor"):
            with suppress(UserError):
                ancestor.refresh()
        if self.journal.head is not self._move_of_state:
            self._load_head()

    @cached_property
    def pack(self) -> "LoadedPack":
        from companion.content.packs.pack_loader import LoadedPack

        own = self._own_pack()
        return LoadedPack(
            own if own and own.is_dir() else None,
            book=self.state.book if isinstance(self.state, State) else "",
            veils=self.settings.veils,
            familiar=self.journal.lineage()[0].answer.get("familiar", ()),
            progress=lambda what, done: self.progress(what, done) if self.progress else None,
            setting=self._setting(),
            hidden=self._has_left_play,
            in_doubt=self._is_in_doubt,
            journal=self._journal_book if self._draws_on_a_journal else None,
        )

    def _setting(self) -> Setting | None:
        story = self.state.story if isinstance(self.state, State) else None
        return story.setting if story else None

    def _with_links(self, *unsaved: str) -> State:
        """The state with lore for each public wikilink, on the pages or in `unsaved` texts."""
        return lore_list.with_links(self._main_game(), self.public.prose, unsaved)

    @cached_property
    def _draws_on_a_journal(self) -> bool:
        return isinstance(self.state, State) and draws_on_a_journal(self.state)

    @cached_property
    def _ancestor(self) -> "GameReader | None":
        """The game whose journal is this one's book, if that can still be read."""
        if not self._draws_on_a_journal:
            return None
        if game := journal_books.ancestor_of(self._main_game(), self.journal, self.folder):
            with suppress(UserError):
                return GameReader(self.folder, self.folder.open(game), self.settings)
        return None

    def ancestors_entries(self) -> list[Entry]:
        return self._ancestor.public_entries() if self._ancestor else []

    def _journal_book(self) -> "Book | None":
        with self.lock, suppress(UserError):  # nearly all of it may have been hidden
            return self._ancestor.as_book(self._main_game().book) if self._ancestor else None
        return None

    def _replace_hidden_page(self) -> None:
        """If the open page of an ancestor's journal has lost its words, open another."""
        state = self.state
        if not (isinstance(state, State) and (leaf := state.leaf) and leaf.book == state.book):
            return
        if self._draws_on_a_journal and not self.public.was_inherited(leaf.best):
            lot = Chance(f"{state.seed}:reopened:{state.rolls}").below(2**62)
            self.state = replace(state, leaf=self.pack.open_book(lot, len(leaf.best)))

    def _has_left_play(self, name: str) -> bool:
        names = self.public.lore
        lore = names.called(name)
        return lore is not None and not names.known(lore)

    def _is_in_doubt(self, entity: Entity) -> bool:
        from companion.app.lore.doubts import Answer, Doubts

        asking, self._doubts = self._main_game().asking, self._doubts or Doubts()
        unsaved = Answer(asking.text if asking else "", self.being_saved)
        self._doubts.update(self.public.entries.public, unsaved)
        return entity in self._doubts

    def _own_pack(self) -> Path | None:
        return where_now(self.state.pack) if self.state.pack else None

    def _main_game(self) -> State:
        if not isinstance(self.state, State):
            raise self._no_wizard()
        return self.state

    def _no_wizard(self) -> UserError:
        return UserError(
            f"{self.id} is an interlude played alone, and this is for a game of GRIMOIRE.",
            remedy("list-main-games"),
        )

    def _load_head(self) -> None:
        self._set_state(load_state(self.journal.head.state, self.id))

    def _set_state(self, state: AnyState) -> None:
        self.state, self._move_of_state = state, self.journal.head
        self._shown, self._table, self.being_saved = None, None, ""
