"""Open a journals folder: its games, new games, search, repair, backups, books, packs and settings.

Every command loads this, so the parts that few of them need are imported where they are used.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from companion.app import settings as checked_settings
from companion.app.play.plans import GamePlan, InterludePlan
from companion.app.saves import game_finder
from companion.app.saves.game_finder import BranchSummary, GameSummary
from companion.base import settings as saved_settings
from companion.base.errors import UserError
from companion.base.messages import remedy
from companion.base.progress import Progress
from companion.base.settings import Settings
from companion.host.computer.computer import COMPUTER
from companion.host.interface import Host
from companion.journal.folder import Folder
from companion.journal.night import night_of

if TYPE_CHECKING:
    from companion.app.backup.reports import BackupReport, RestoreReport
    from companion.app.backup.status import BackupStatus
    from companion.app.muse.gameless_muse import GamelessMuse
    from companion.app.play.new_game import NewGame
    from companion.app.session import Session
    from companion.app.shelf.books import Book, Bookshelf
    from companion.app.shelf.packs import PackShelf
    from companion.app.story.locations import LocationSummary
    from companion.app.story.oracle import OracleAnswer
    from companion.app.writing.repair import Repair
    from companion.app.writing.search import Hit
    from companion.rules.grimoire.story_state import Setting
    from companion.rules.ruleset import Throw
    from companion.rules.seating import SeatRequest


class Library:
    """A journals folder and its games.

    With no folder, it is the one that the settings name. `night` dates all that is written.
    """

    def __init__(
        self,
        folder: Path | str | None = None,
        *,
        night: date | None = None,
        settings: Settings | None = None,
        host: Host = COMPUTER,
    ) -> None:
        self._given, self._night, self._settings = folder, night, settings
        self.host = host

    @cached_property
    def path(self) -> Path:
        given = Path(self._given) if self._given else None
        return game_finder.find_folder(given, self.settings).path

    # Games

    def games(self) -> list[GameSummary]:
        """The games that can be read, the latest played first."""
        return game_finder.listing(self._folder())

    def game_ids(self) -> list[str]:
        """The id of every game, whether or not it can be read."""
        return self._folder().ids()

    def latest_id(self) -> str | None:
        """The game last played, even if it was a brunch or a duel."""
        return self._folder().latest()

    def find(self, name: str) -> str:
        """The id of the game with this id or wizard."""
        return game_finder.find_game(self._folder(), name)

    def elsewhere(self) -> str:
        """A sentence on where the last game lies, if that is not in this folder."""
        return game_finder.elsewhere(self._folder())

    def missing_log(self) -> str:
        """What to tell the player if a game's pages are in this folder and its log is not."""
        return game_finder.pages_without_a_log(self._folder())

    def open(self, game: str | None = None, *, branch: str | None = None) -> "Session":
        """The named game, or the latest. After `Fork`, give one of its `branches` to go on from."""
        from companion.app.session import Session

        folder = self._folder()
        game = game_finder.find_game(folder, game)
        if branch is None:
            journal = folder.open(game)
        else:
            from companion.app.writing.branch_choice import go_on_from

            journal, _ = go_on_from(folder, game, branch, self.tonight)
        return Session(folder, journal, self.settings, self._night)

    def branches(self, game: str) -> list[BranchSummary]:
        return game_finder.branches(self._folder(), game)

    def new_game(
        self,
        plan: GamePlan | None = None,
        progress: Progress | None = None,
        *,
        usual_book: bool = True,
    ) -> "NewGame":
        """A game about to begin. Without the `usual_book`, the one in the settings is not read."""
        from companion.app.play.new_game import NewGame

        settings = self.settings if usual_book else replace(self.settings, book="")
        return NewGame(self._folder(), settings, plan or GamePlan(), progress, self._night)

    def locations(self) -> "list[LocationSummary]":
        from companion.app.story import locations

        return locations.listing()

    def offered_location(self, inherit: str = "") -> str:
        """The id of a location to offer for a new game: an ancestor's world, or one rolled."""
        from companion.app.story import locations

        world = inherit and self.world_of(inherit)
        return world or locations.to_offer(self._folder(), self.settings.veils)

    def world_of(self, game: str) -> str:
        """The id of the player's own world in which a game is set, or the empty text."""
        from companion.app.story import locations

        return locations.world_of(self._folder(), game)

    def stored_location(self, location: str) -> "Setting | None":
        """A location as the simulator takes it, or None for the classic game."""
        from companion.app.story import locations

        found = locations.chosen(location)
        return found.setting if found else None

    def offered_wizard(self, plan: InterludePlan) -> "SeatRequest":
        """A name, pronouns and a school for brunch, which a person may accept or change."""
        from companion.app.play.new_interlude import offered_wizard

        return offered_wizard(plan)

    def new_bluff(
        self, plan: InterludePlan, *, rivals: int | None = None, short: bool = False
    ) -> "Session":
        """Begin a brunch by itself.

        `rivals` is how many in all; by default a lone player has two.
        """
        from companion.app.play.new_interlude import begin_bluff

        folder = self._folder()
        return begin_bluff(folder, self.settings, plan, self._night, rivals=rivals, short=short)

    def new_duel(
        self,
        plan: InterludePlan,
        *,
        variants: Sequence[str] = (),
        foe_variants: Sequence[str] = (),
        rules: str = "",
        throw: "Throw | None" = None,
    ) -> "Session":
        from companion.app.play.new_interlude import begin_duel

        return begin_duel(
            self._folder(),
            self.settings,
            plan,
            self._night,
            variants=variants,
            foe_variants=foe_variants,
            rules=rules,
            throw=throw,
        )

    def unfinished(self, kind: str) -> "Session | None":
        """The latest `bluff` or `duel` that was played by itself, if it is not over."""
        for game in game_finder.games_of(self._folder(), kind)[:1]:
            session = self.open(game.id)
            if session.decision:
                return session
        return None

    # The writing in them

    def search(
        self,
        query: str,
        *,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
        limit: int = 20,
        by_date: bool = False,
        progress: Progress | None = None,
    ) -> "list[Hit]":
        """The passages that hold every word, best first or `by_date`. Private text is found too.

        With no words it lists all the writing, if it is given a date or `by_date`.
        """
        from companion.app.writing.search import search

        only = self.find(game) if game else None
        return search(
            self.path,
            query,
            game=only,
            since=since,
            until=until,
            limit=limit,
            by_date=by_date,
            progress=progress,
        )

    def repair(self, game: str | None = None) -> "Repair":
        """What finds and mends the faults of one game, or of all."""
        from companion.app.writing.repair import Repair

        return Repair(self._folder(), self.find(game) if game else None, self.tonight)

    @property
    def tonight(self) -> date:
        return self._night or night_of(datetime.now(), self.settings.night_turns)

    # Backups

    def backup(
        self,
        path: Path | str | None = None,
        passphrase: str = "",
        *,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> "BackupReport":
        """Put everything in one file, or a new one in a folder. A passphrase encrypts it."""
        from companion.app.backup.making import back_up

        where = None if path is None else Path(path)
        return back_up(self.host, self.path, where, passphrase, replace=replace, progress=progress)

    def backup_status(self) -> "BackupStatus":
        """How many words are in no backup yet, and when the last was made."""
        from companion.app.backup.status import backup_status

        return backup_status(self.path)

    def preview_restore(
        self,
        path: Path | str,
        passphrase: str = "",
        *,
        undelete: bool = False,
        progress: Progress | None = None,
    ) -> "RestoreReport":
        """What `restore` would do. It changes nothing."""
        from companion.app.backup import archive, restoring

        with archive.unlocked(Path(path), passphrase, self.host, progress) as zipped:
            return restoring.preview(self.path, zipped, undelete=undelete, progress=progress)

    def restore(
        self,
        path: Path | str,
        passphrase: str = "",
        *,
        undelete: bool = False,
        progress: Progress | None = None,
    ) -> "RestoreReport":
        """Merge a backup into this folder. With `undelete`, all that either side has is kept."""
        from companion.app.backup import archive, restoring

        with archive.unlocked(Path(path), passphrase, self.host, progress) as zipped:
            return restoring.restore(
                self.host, self.path, zipped, undelete=undelete, progress=progress
            )

    # What belongs to the player, and to no folder

    @property
    def settings(self) -> Settings:
        self._settings = self._settings or saved_settings.load()
        return self._settings

    def change_setting(self, name: str, typed: str | None) -> None:
        """Check and save a setting; nothing means its default. An open session must `use` it."""
        checked_settings.change(name, typed)
        self.host.make_durable()
        self._settings = None

    def reload_settings(self) -> None:
        """Take up settings that were changed elsewhere. After `UserError`, the old ones stand."""
        self._settings = saved_settings.load()

    def oracle(self, question: str = "even", seed: int | None = None) -> "OracleAnswer":
        """As `Session.oracle`, with no game."""
        from companion.app.story import oracle
        from companion.content.books import catalogue
        from companion.content.packs.pack_loader import LoadedPack

        book = self.settings.book
        journal = partial(self.book_named, book) if catalogue.is_journal(book) else None
        return oracle.consult(LoadedPack(book=book, journal=journal), question, seed)

    def book_named(self, name_or_file: str, progress: Progress | None = None) -> "Book | None":
        """A book on the shelf, a file, which is added, or a journal. With no name, None."""
        from companion.app.privacy.journal_books import game_behind
        from companion.app.reading.game_reader import GameReader
        from companion.content.books import catalogue, shelf

        if not catalogue.is_journal(id := shelf.resolve(name_or_file, progress)):
            return catalogue.get(id)
        folder = self._folder()
        if not (game := game_behind(folder, id)):
            raise UserError(
                f"“{name_or_file}” is a wizard's journal, which is not in {self.path}.",
                remedy("list-books"),
            )
        return GameReader(folder, folder.open(game), self.settings).as_book(id)

    @cached_property
    def books(self) -> "Bookshelf":
        from companion.app.shelf.books import Bookshelf

        return Bookshelf()

    @cached_property
    def packs(self) -> "PackShelf":
        from companion.app.shelf.packs import PackShelf

        return PackShelf()

    @cached_property
    def muse(self) -> "GamelessMuse":
        from companion.app.muse.gameless_muse import GamelessMuse

        return GamelessMuse(lambda: self.settings, self.host)

    def _folder(self) -> Folder:
        """A new one each time: sessions in different threads must not share what it has read."""
        return Folder(self.path, self.host)
