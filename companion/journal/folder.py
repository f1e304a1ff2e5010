"""A journals folder: pages at the top, and a folder of logs for each game under games/."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from companion.base.errors import UserError
from companion.base.files import slug, write_whole
from companion.base.messages import remedy
from companion.host.computer.computer import COMPUTER
from companion.host.interface import Host
from companion.journal import disk
from companion.journal.folder_scan import TAG, modified, native_name
from companion.journal.journal import Journal
from companion.journal.logs.last_move import last_move, last_move_with_state
from companion.journal.logs.log import Log, is_log
from companion.journal.logs.log_lines import MoveLine, encode
from companion.journal.logs.stored_state import StoredState
from companion.journal.pages.page_catalogue import Catalogue


@dataclass(frozen=True)
class Summary:
    """A game's id, and the time and state of its last move, read from the end of its log."""

    id: str
    time: datetime
    read_state: Callable[[], dict[str, Any]]

    @cached_property
    def state(self) -> dict[str, Any]:
        """The stored state. It is read when first wanted, and is empty if it cannot be."""
        try:
            return self.read_state()
        except OSError:
            return {}


class Folder:
    """All the games in one journals folder."""

    def __init__(self, path: Path, host: Host = COMPUTER) -> None:
        self.path, self.host = path.absolute(), host
        self.catalogue = Catalogue(self.path)

    def ids(self) -> list[str]:
        """The name of every game, whether or not it can be read."""
        try:
            with os.scandir(self.path / "games") as listing:
                names = [e.name for e in listing if e.is_dir() and not e.name.startswith(".")]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UserError(
                f"{self.path} cannot be read as a journals folder ({error.strerror}). "
                "Check its name and permissions."
            ) from error
        return sorted(name for name in names if self._log_files(name) != [])

    def games(self) -> list[Summary]:
        """The games that can be read, latest played first. Only the ends of logs are read."""
        found = (self._summary(game) for game in self.ids())
        return sorted(filter(None, found), key=lambda game: game.time, reverse=True)

    def latest(self) -> str | None:
        """The game last played. One that cannot be read counts too, so that opening it says why."""
        times = {}
        for game in self.ids():
            if summary := self._summary(game):
                times[game] = summary.time.timestamp()
            elif logs := self._log_files(game):
                times[game] = max(modified(Path(log)) for log in logs)
        return max(times, key=times.__getitem__, default=None)

    def open(self, game_id: str, branch: str | None = None) -> Journal:
        """A game, at its head. After a Fork, `branch` names the head to go on from."""
        log = self.log(game_id)
        if branch is None:
            journal = Journal(self.catalogue, log, log.head(), self.host)
        else:
            chosen = [head for head in log.heads if head.id == branch]
            if not chosen:
                heads = " or ".join(head.id for head in log.heads) or log.head().id
                raise UserError(f"{game_id} has no branch {branch}. Choose {heads}.")
            journal = Journal(self.catalogue, log, chosen[0], self.host)
            if others := [head.id for head in log.heads if head.id != branch] + log.missing():
                journal.choose(others)
        journal.finish()
        return journal

    def log(self, game_id: str) -> Log:
        """A game's log, read, even if it has no single head."""
        path = self.path / "games" / game_id
        if Path(game_id).name != game_id or game_id in ("", "..") or not os.path.isdir(path):  # noqa: PTH112
            raise UserError(f"There is no game {game_id} in {self.path}.", remedy("see-games"))
        log = Log(path)
        log.read()
        return log

    def create(
        self, name: str, answer: dict[str, Any], events: list[dict[str, Any]], state: dict[str, Any]
    ) -> Journal:
        """Begin a game with its root line. No page is written."""
        taken = {game[-TAG:] for game in self.ids()}
        root = disk.random_id()
        while root[:TAG] in taken:
            root = disk.random_id()
        path = self.path / "games" / f"{native_name(slug(name))}-{root[:TAG]}"
        now, stored = datetime.now().astimezone(), StoredState.whole(state)
        line = MoveLine(root, None, now, answer, events, stored, n=1)
        try:
            write_whole(path / f"{disk.machine_id()}.jsonl", encode(line))
        except OSError as error:
            with suppress(OSError):
                path.rmdir()
            raise UserError(disk.write_failure_message(error, self.path)) from error
        for folder in (path, path.parent, self.path):
            disk.flush_folder(folder)
        self.host.make_durable()
        return self.open(path.name)

    def _log_files(self, game: str) -> list[str] | None:
        """A game's logs, or None if its folder cannot be listed."""
        try:
            with os.scandir(f"{self.path}/games/{game}") as listing:
                return [item.path for item in listing if is_log(item.name)]
        except OSError:
            return None

    def _summary(self, game: str) -> Summary | None:
        try:
            ends = [(move, log) for log in self._log_files(game) or () if (move := last_move(log))]
            heads = [] if ends else self.log(game).heads  # as when a log was saved in UTF-16
        except (OSError, UserError):
            return None
        if not ends:
            return Summary(game, heads[0].time, lambda: heads[0].state) if heads else None
        last, log = max(ends, key=lambda end: (end[0].n, end[0].time))
        return Summary(game, last.time, partial(_last_state, log))


def _last_state(log: str) -> dict[str, Any]:
    move = last_move_with_state(log)
    return move.state if move else {}
