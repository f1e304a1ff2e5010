"""Play one game. Every change to a game, from any front end, is made by a `Session`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from companion.app.lore import lore_sources
from companion.app.quoting import quotations
from companion.app.reading import entry_queries
from companion.app.reading.game_reader import GameReader, locked
from companion.app.reading.shown_decision import for_page
from companion.app.reading.snapshot import Excerpt, Snapshot, take_snapshot
from companion.app.saves import game_finder
from companion.app.saves.states import dump_event, dump_state
from companion.app.story import scenes
from companion.app.story.scenes import ScenePrompt
from companion.app.writing import corrections
from companion.app.writing.attachments import Attachment, store_drawing, store_picture
from companion.app.writing.drafts import SessionDrafts
from companion.app.writing.entry_blocks import amendment_of, block_of
from companion.app.writing.returning_player import Welcome, welcome
from companion.app.writing.undone_moves import taken_back
from companion.base import paths
from companion.base.limits import check_length
from companion.base.settings import Settings
from companion.journal.entries.entry import Entry
from companion.journal.folder import Folder
from companion.journal.journal import HeadMoved, Journal
from companion.journal.pages.entry_format import Block
from companion.players.rival_moves import play_rivals
from companion.rules import games
from companion.rules.engine.protocol import EntryHead, Event, Refusal
from companion.rules.games import AnyState
from companion.rules.grimoire import game as grimoire
from companion.rules.grimoire.cast import wizard_sheet
from companion.rules.grimoire.cast.wizard_sheet import Detail
from companion.rules.grimoire.prompts.prompting import is_veiled
from companion.rules.grimoire.spells import own_drawing
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.lore_edits import LoreChange

if TYPE_CHECKING:  # each is slow to load, and few commands need it
    from companion.app.muse.game_muse import Muse
    from companion.app.publishing.export import ExportOptions, ExportResult
    from companion.app.story.oracle import OracleAnswer
    from companion.app.story.recap import Recap
    from companion.glyph.drawing import Drawing

_A_SENTENCE = 4  # words; a refused boast that is shorter was a slip of the hand, and no draft


class StaleHead(Refusal):
    """A move was meant for an earlier decision. Any prose that came with it is kept as a draft."""

    general_code = "stale"


class Session(GameReader):
    """One open game, to read and to play. Any thread may call it.

    After `Refusal` or `UserError`, the game is as it was. A move may be given the `head` of the
    snapshot that it answers.
    """

    def __init__(
        self, folder: Folder, journal: Journal, settings: Settings, night: date | None = None
    ) -> None:
        self._at_keyboard = ""
        self._muse: Muse | None = None
        super().__init__(folder, journal, settings, night)
        self.drafts = SessionDrafts(self)

    @classmethod
    def open(
        cls, folder: Folder, game: str | None, settings: Settings, night: date | None = None
    ) -> Self:
        """The named game, or the latest."""
        return cls(folder, folder.open(game_finder.find_game(folder, game)), settings, night)

    # What there is to see

    @locked
    def snapshot(self) -> Snapshot:
        return take_snapshot(self, self._at_keyboard)

    @locked
    def welcome(self) -> Welcome:
        return welcome(self, self.drafts)

    @property
    @locked
    def begun(self) -> bool:
        """Whether any move has been made, and not undone."""
        return len(self.journal.log.moves_in_force(self.journal.head)) > 1

    @locked
    def latest_writing(self, count: int) -> list[Excerpt]:
        """The public prose of the last few entries, oldest first."""
        written = [
            entry for entry in quotations.quotable_entries(self.public_entries()) if not entry.loose
        ]
        return [Excerpt(e.night, e.heading, e.prose.strip()) for e in written[-count:]]

    def waiting(self) -> list[Entry]:
        """The prompts that were left for later, oldest first."""
        return entry_queries.waiting(self)

    @locked
    def page_file(self, night: date | None = None) -> Path | None:
        """The file that holds a night's latest entry. By default tonight's, or else the last."""
        page = self.journal.tonight(night or self.night)
        if page is None:
            entries = [entry for entry in self.journal.entries() if night in (None, entry.night)]
            page = self.journals / entries[-1].path if entries else None
        return page

    @locked
    def notices(self) -> list[str]:
        """What a player should be told on opening the game."""
        notices, own = list(self.journal.warnings), self._own_pack()
        if game_finder.is_default_folder(self.folder, self.settings):
            notices += filter(None, [game_finder.elsewhere(self.folder)])
        if own and not own.is_dir():
            notices.append(f"The pack {own} is not there, so our own prompts are asked.")
        if (setting := self._setting()) and setting.folder and not self.pack.storybook.location:
            notices.append(
                f"The location in {setting.folder} is gone or cannot be read, so the prompts that "
                "all locations share are asked. Put it back or mend it, and its own will return."
            )
        return notices

    @locked
    def reminders(self) -> list[str]:
        """What more they should hear before playing on. This reads the game's pages."""
        from companion.journal.checks.check import reminders

        return reminders(self.journal)

    @locked
    def recap(self) -> "Recap":
        from companion.app.story.recap import recap

        return recap(self)

    def export(
        self,
        format: str = "pdf",
        path: Path | None = None,
        *,
        options: "ExportOptions | None" = None,
        replace: bool = False,
    ) -> "ExportResult":
        """Make the book, as a file or in a folder. Play can go on meanwhile."""
        from companion.app.publishing.export import export

        return export(self, format, path, options=options, replace=replace)

    # The muse

    @property
    def muse(self) -> "Muse":
        from companion.app.muse.game_muse import Muse

        with self.lock:
            self._muse = self._muse or Muse(self)
            return self._muse

    @property
    def has_local_model(self) -> bool:
        """Whether the muse may have a model to load. Asking loads nothing."""
        return self.settings.muse and self.host.runs_models and paths.models_dir().exists()

    def warm_muse(self, prompt: str, draft: str) -> None:
        """Let a downloaded model read along while the player writes. Without one, this is free."""
        if self.has_local_model:
            self.muse.warm(prompt, draft)

    # Moves

    @locked
    def answer(self, text: str, *, head: str | None = None) -> list[Event]:
        check_length(text)
        self._check_head(head, text)
        decision = self.decision
        if decision and decision.upload and text.strip():
            raise Refusal("This takes a picture itself, not its name. Attach one, or give nothing.")
        return self._answer(text)

    @locked
    def attach(self, picture: Attachment, *, head: str | None = None) -> list[Event]:
        """Answer a decision that asks for a file."""
        self._check_head(head)
        if not (self.decision and self.decision.upload):
            raise Refusal("No picture is asked for just now. Answer the decision as it stands.")
        return self._answer(store_picture(picture, self.journals, self.host))

    @locked
    def pass_prompt(self, *, head: str | None = None) -> list[Event]:
        self._check_head(head)
        return self._save({"pass": True}, *grimoire.pass_prompt(self._main_game(), self.pack))

    @locked
    def turn_page(self, *, head: str | None = None) -> list[Event]:
        self._check_head(head)
        return self._save({"turn_page": True}, *grimoire.turn_page(self._main_game(), self.pack))

    @locked
    def undo_warning(self) -> str:
        """What to ask a person before an undo, if anything. Raises `Refusal` if there is none."""
        moves = self.journal.lineage()
        if len(moves) < 2:
            raise Refusal("There is no move to take back. Play on from here.")
        return games.undo_warning(self.state, [event["type"] for event in moves[-1].events])

    @locked
    def undo(self, *, head: str | None = None) -> list[Event]:
        self._check_head(head)
        self.undo_warning()
        undone = self.journal.lineage()[-1]
        event = Event("undone", taken_back(undone.answer))
        with self._following_other_writers(), self.drafts.left_with_prompt(undone):
            self.journal.undo([dump_event(event)], night=self.night, title=self.title)
        self._load_head()
        self.drafts.follow_undo(undone)
        return [event]

    @locked
    def take_keyboard(self) -> None:
        """Say that the one whom the snapshot's `pass_to` names is now alone at the keyboard."""
        self._at_keyboard = self.decision.alone if self.decision else ""

    @locked
    def use(self, settings: Settings) -> None:
        """Go on under changed settings."""
        self.settings = settings
        self.pack.veils = frozenset(settings.veils)
        if isinstance(self.state, State) and is_veiled(self.state, self.pack):
            self.pass_prompt()

    # The story

    @locked
    def change_lore(self, change: LoreChange, *, head: str | None = None) -> list[Event]:
        """Add, rename, join, pin or retire lore. It uses no turn, and can be undone."""
        self._check_head(head)
        state, change = lore_sources.before_edit(self._with_links(), change, self.public)
        state, events = grimoire.edit_lore(state, change, self.pack)
        source = next((e for e in self.journal.entries() if e.id == change.entry), None)
        return self._save({"lore": change.edit}, lore_sources.recorded(state, source), events)

    @locked
    def scene_partners(self) -> dict[str, str]:
        """Everyone and everything that a scene can be with, and the kind of each."""
        return scenes.partners(self)

    @locked
    def scene_with(self, who: str) -> ScenePrompt:
        return scenes.scene_with(self, who)

    @locked
    def write_scene(self, scene: ScenePrompt, prose: str) -> None:
        woven = scenes.woven(self, scene)
        self._add(Block(scene.heading, scene.prompt, about={"kind": "scene", **woven}), prose)

    def oracle(self, question: str = "even", seed: int | None = None) -> "OracleAnswer":
        """`question` is the odds of a yes, such as `likely`; or `words`, or `name`."""
        from companion.app.story import oracle

        return oracle.consult(self.pack, question, seed)

    # Corrections, and writing that is no move

    @locked
    def details(self) -> list[Detail]:
        """Everything that `correct` can change."""
        return corrections.details(self)

    @locked
    def correct(self, detail: Detail, text: str) -> str:
        """Make a correction, and say what was done."""
        if text == detail.text:
            return "Nothing was changed."
        if spell := corrections.spell_reworded(self, detail):
            self.write(text, entry_queries.effect_of(self, spell.number))
            return f"{spell.name} is reworded. The earlier wording stays on its page."
        return self.amend(detail.key, text)[0].text

    @locked
    def amend(self, key: str, text: str) -> list[Event]:
        """Correct a detail that the state holds, such as a name."""
        check_length(text)
        state = self._main_game()
        if self._setting():
            cast = (person.name for person in state.slots.values() if person)
            state = lore_sources.with_records(state, self.public, *cast)
        return self._save({"amend": key}, *wizard_sheet.amend(state, key, text, self.pack))

    @locked
    def set_drawing(self, spell: int, drawing: "Drawing | None") -> list[Event]:
        """Give the spell with this number the player's own drawing, or with None our glyph."""
        state, name = self._main_game(), store_drawing(drawing, self.journals)
        if state.spell(spell).drawing == name:
            return []
        drawn = own_drawing.set_drawing(state, spell, name, self.pack)
        return self._save({"drawing": name}, *drawn)

    @locked
    def write(self, prose: str, amends: Entry | None = None) -> None:
        """A free entry; or a late answer to, or new wording of, the entry that it amends."""
        if amends:
            self._add(amendment_of(amends, self.public), prose, amends)
        else:
            self._add(Block(entry_queries.FREE_HEADING, about={"kind": "free"}), prose)

    def _add(self, block: Block, prose: str, amends: Entry | None = None) -> None:
        """Save writing that is no move."""
        check_length(prose)
        if not prose.strip():
            raise Refusal("There is nothing to write. Give at least a word.")
        about = dict(block.about)
        if not amends:
            state = self.state if isinstance(self.state, State) else None
            about["turn"] = state.turn if state else 0
            about |= {"act": state.story.act} if state and state.story else {}
        block = replace(block, prose=prose, asked=True, about=about)
        self.journal.add(
            block,
            night=self.night,
            title=self.title,
            amends=amends.id if amends else None,
            rewords=bool(amends and amends.prose),
        )

    def _check_head(self, head: str | None, text: str = "") -> None:
        """Raise `StaleHead` if a move was meant for another head. Its `text` is kept as a draft."""
        if head is None or head == self.head:
            return
        if text.strip():
            self.drafts.keep_stray(text, head)
        raise StaleHead(
            f"That reply is stale: the game has moved on, and its head is now {self.head}. "
            "Answer the decision as it stands."
        )

    def _answer(self, text: str) -> list[Event]:
        """Apply an answer and the rivals' replies, and save them as one move."""
        decision = self.decision
        prose = games.prose_in(decision, text) if decision else ""
        if prose.strip() and decision and (decision.prose or len(prose.split()) >= _A_SENTENCE):
            self.drafts.keep_answer(prose)
        state: AnyState = self.state
        source = None
        if self._setting():
            self.being_saved = self.public.prose.public_part(prose).text if prose else ""
            state = lore_sources.with_records(self._with_links(self.being_saved), self.public)
            state = lore_sources.with_pronouns(state, self.being_saved)
            if decision and decision.id == "lore.name" and text.strip():
                source = lore_sources.named_from(state, self.journal.entries())
                state, text = lore_sources.before_naming(state, text, self.public)
        if isinstance(state, State) and state.ending and not state.written:
            state = replace(state, written=bool(quotations.quotable_entries(self.public_entries())))
        state, events = games.apply(state, text, self.pack)
        state, replies = play_rivals(state, self.pack)
        if decision and decision.id == "lore.name" and isinstance(state, State):
            state = lore_sources.recorded(state, source)
        assert decision is not None
        logged = {"decision": decision.id} | ({} if decision.prose or prose else {"answer": text})
        head = self.head
        shown = self._save(logged, state, events + replies, prose)
        self.drafts.follow_left_prompt(head)
        return shown

    @contextmanager
    def _following_other_writers(self) -> Iterator[None]:
        """If the game was played on elsewhere, the move is refused and we go on from there."""
        try:
            yield
        except HeadMoved:
            self._load_head()
            raise

    def _set_state(self, state: AnyState) -> None:
        super()._set_state(state)
        if self._at_keyboard:
            decision = games.pending(state)
            if not decision or decision.alone != self._at_keyboard:
                self._at_keyboard = ""

    def _save(
        self, answer: dict[str, Any], state: AnyState, events: list[Event], prose: str = ""
    ) -> list[Event]:
        """Store a move and the entries that it makes, and return its events as they are shown."""
        blocks = [self._block(event.entry, prose, state) for event in events if event.entry]
        logged = [dump_event(event) for event in events]
        with self._following_other_writers():
            self.journal.save(
                answer, logged, dump_state(state), blocks, night=self.night, title=self.title
            )
        self._set_state(state)
        self.drafts.follow_prompt()
        game_finder.remember(self.folder)
        return self.as_shown(events)

    def _block(self, entry: EntryHead, prose: str, after: AnyState) -> Block:
        """An entry as the page will hold it. `after` is the state that its move leads to."""
        entry = for_page(entry, self.state, after, self, self._shown.echo if self._shown else None)
        return block_of(entry, prose, self.folder)
