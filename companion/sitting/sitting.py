"""One sitting at a game. Every change to a game, from any front end, is made here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.base.errors import Trouble
from companion.base.prose import public
from companion.base.settings import Settings
from companion.journal.entries import Entry
from companion.journal.folder import Folder
from companion.journal.journal import Block, Journal, Moved
from companion.journal.night import night_of
from companion.rules import character, games, grimoire, protocol
from companion.rules.games import AnyState, AnyView
from companion.rules.protocol import QUOTE, Decision, Event, Refusal
from companion.rules.state import State
from companion.rules.view import View
from companion.sitting import quoting, saves, whereabouts

if TYPE_CHECKING:
    from companion.content.books.shelf import Page
    from companion.content.pack import OpenPack

Progress = Callable[[str, float], None]


class Sitting:
    """Its methods raise `Refusal` or `Trouble`, and then the game is as it was."""

    def __init__(
        self, folder: Folder, journal: Journal, settings: Settings, night: date | None = None
    ) -> None:
        self.folder = folder
        self.journal = journal
        self.settings = settings
        self.progress: Progress | None = None  # told when a book is read for the first time
        self._night = night
        self._decision: Decision | None = None
        self._echo: quoting.Echo | None = None
        self._take_up_head()

    @classmethod
    def open(
        cls, folder: Folder, game: str | None, settings: Settings, night: date | None = None
    ) -> "Sitting":
        """The named game, or the latest."""
        return cls(folder, folder.open(whereabouts.find_game(folder, game)), settings, night)

    # What there is to see

    @property
    def head(self) -> str:
        return self.journal.head.id

    @property
    def view(self) -> AnyView:
        return games.view(self.state)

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
        return self._night or night_of(datetime.now(), self.settings.night_turns)

    @property
    def decision(self) -> Decision | None:
        """The pending decision, with the player's own words filled into its prompt."""
        if self._decision is None and (decision := games.pending(self.state)):
            prompt = decision.prompt
            if QUOTE in prompt:
                prompt = prompt.replace(QUOTE, quoting.opening_words(self.entries()))
            if decision.id == "entry" and isinstance(self.state, State):
                self._echo = quoting.echo(self.state, self.pack, self.entries)
            prompt += f"\n\n{self._echo.text}" if self._echo else ""
            self._decision = replace(decision, prompt=prompt)
        return self._decision

    @property
    def page(self) -> "Page | None":
        """The page at which the book is open, unless the book has since been removed."""
        from companion.content.books import shelf

        leaf = self.state.leaf if isinstance(self.state, State) else None
        return shelf.page(leaf.book, leaf.page) if leaf else None

    @property
    def words_wanted(self) -> int:
        """How many words of power are being chosen."""
        leaf = self._game().leaf
        return len(leaf.best) if leaf else 0

    def entries(self) -> list[Entry]:
        return self.journal.entries()

    def notices(self) -> list[str]:
        """What a player should be told on sitting down."""
        notices, own = list(self.journal.warnings), self._own_pack()
        if whereabouts.fell_back(self.folder, self.settings):
            notices += filter(None, [whereabouts.elsewhere(self.folder)])
        if own and not own.is_dir():
            notices.append(f"The pack {own} is not there, so our own prompts are asked.")
        return notices

    def draft(self) -> str:
        """Writing that waits for the pending decision: half typed, refused, or undone."""
        decision = self.decision
        return self.journal.draft(decision.prompt) if decision and decision.prose else ""

    @cached_property
    def pack(self) -> "OpenPack":
        from companion.content.pack import OpenPack

        own = self._own_pack()
        return OpenPack(
            own if own and own.is_dir() else None,
            book=self.state.book if isinstance(self.state, State) else "",
            veils=self.settings.veils,
            familiar=self.journal.lineage()[0].answer.get("familiar", ()),
            progress=lambda what, done: self.progress(what, done) if self.progress else None,
        )

    def use(self, settings: Settings) -> None:
        """Go on under changed settings."""
        self.settings = settings
        self.pack.veils = frozenset(settings.veils)

    # Moves

    def answer(self, text: str) -> list[Event]:
        from companion.sitting.interludes import play_rivals

        decision = self.decision
        prose = text if decision and decision.prose else ""
        if prose.strip():
            self.journal.keep_draft(prose)
        if decision and decision.id == "glyph.picture" and text.strip():
            from companion.sitting.sketches import adopt_picture

            text = adopt_picture(text, self.folder.path)
        state = self.state
        if isinstance(state, State) and state.ending and not state.written:
            state = replace(state, written=bool(quoting.told(self.entries())))  # outside any turn
        state, events = games.apply(state, text, self.pack)
        state, replies = play_rivals(state, self.pack)
        assert decision is not None
        logged = {"decision": decision.id} | ({} if decision.prose else {"answer": text})
        return self._save(logged, state, events + replies, prose)

    def pass_prompt(self) -> list[Event]:
        return self._save({"pass": True}, *grimoire.pass_prompt(self._game(), self.pack))

    def turn_page(self) -> list[Event]:
        return self._save({"turn_page": True}, *grimoire.turn_page(self._game(), self.pack))

    def amendable(self) -> list[character.Detail]:
        return character.amendable(self._game())

    def amend(self, key: str, text: str) -> list[Event]:
        return self._save({"amend": key}, *character.amend(self._game(), key, text))

    def undo_warning(self) -> str:
        """What to ask a person before an undo, if anything. Raises `Refusal` if there is none."""
        moves = self.journal.lineage()
        if len(moves) < 2:
            raise Refusal("There is no move to take back. Play on from here.")
        return games.undo_warning(self.state, [event["type"] for event in moves[-1].events])

    def undo(self) -> list[Event]:
        self.undo_warning()
        last = "correction" if "amend" in self.journal.lineage()[-1].answer else "answer"
        event = Event("undone", f"The last {last} is taken back.")
        with self._following():
            self.journal.undo([saves.dump_event(event)], night=self.night, title=self.title)
        self._take_up_head()
        return [event]

    def refresh(self) -> None:
        """Take up moves made elsewhere."""
        self.journal.refresh()
        self._take_up_head()

    # Writing that is no move

    def write(self, prose: str, amends: Entry | None = None) -> None:
        """A free entry; or a late answer to, or new wording of, the entry that it amends."""
        if not prose.strip():
            raise Refusal("There is nothing to write. Give at least a word.")
        if amends:
            block = Block(amends.heading, amends.prompt, prose=prose, asked=True)
        else:
            turn = self.state.turn if isinstance(self.state, State) else 0
            about = {"kind": "free", "turn": turn}
            block = Block("Between turns", prose=prose, asked=True, about=about)
        self.journal.add(
            block,
            night=self.night,
            title=self.title,
            amends=amends.id if amends else None,
            rewords=bool(amends and amends.prose),
        )

    def keep_stray(self, text: str, head: str) -> None:
        """Keep an answer meant for an earlier head, if it is prose that no page holds."""
        line = self.journal.log.moves.get(head)
        meant = games.pending(saves.load_state(line.state)) if line else self.decision
        if meant and meant.prose and all(text.strip() != e.prose.strip() for e in self.entries()):
            self.journal.keep_draft(text, free=meant != games.pending(self.state))

    def _own_pack(self) -> Path | None:
        return Path(self.state.pack) if self.state.pack else None

    def _game(self) -> State:
        if not isinstance(self.state, State):
            raise self._no_wizard()
        return self.state

    def _no_wizard(self) -> Trouble:
        return Trouble(
            f"{self.journal.id} is an interlude played alone, and this is for a game of GRIMOIRE. "
            "`grimoire games` lists those."
        )

    @contextmanager
    def _following(self) -> Iterator[None]:
        """If the game was played on elsewhere, the move is refused and we go on from there."""
        try:
            yield
        except Moved:
            self._take_up_head()
            raise

    def _take_up_head(self) -> None:
        self._take_up(saves.load_state(self.journal.head.state, self.journal.id))

    def _take_up(self, state: AnyState) -> None:
        self.state = state
        self._decision = self._echo = None

    def _save(
        self, answer: dict[str, Any], state: AnyState, events: list[Event], prose: str = ""
    ) -> list[Event]:
        blocks = self._blocks([event.entry for event in events if event.entry], prose)
        logged = [saves.dump_event(event) for event in events]
        with self._following():
            self.journal.save(
                answer, logged, saves.dump_state(state), blocks, night=self.night, title=self.title
            )
        self._take_up(state)
        whereabouts.remember(self.folder)
        return events

    def _blocks(self, entries: Sequence[protocol.Entry], prose: str) -> list[Block]:
        """The entries of one move as the page will hold them. The one with a prompt has prose."""
        blocks = []
        for entry in entries:
            about = {"kind": entry.kind, "turn": entry.turn, "card": entry.card}
            about |= {"spell": entry.spell}
            block = Block(entry.heading, notes=entry.notes, about=about)
            if entry.sketch:
                from companion.sitting.sketches import sketch

                block = replace(block, glyph=sketch(entry.sketch, self.folder.path))
            if entry.prompt:
                prompt = entry.prompt
                if self._decision and (self._echo or QUOTE in prompt):
                    prompt = self._decision.prompt
                    about |= {"echo": self._echo.mark} if self._echo else {}
                block = replace(block, prompt=prompt, prose=prose, asked=True)
                block = replace(block, optional=entry.optional)
            blocks.append(block)
        return blocks
