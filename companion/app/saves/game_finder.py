"""Find the journals folder that is meant, and find and list the games in it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from companion.app.saves.outline import outline
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import slug, write_whole
from companion.base.messages import remedy
from companion.base.settings import Settings
from companion.journal.folder import Folder, Summary
from companion.journal.folder_scan import TAG
from companion.journal.logs.log import SYNC_ADVICE

if TYPE_CHECKING:
    from companion.rules.grimoire.state import Ending


class NoGame(UserError):
    """The folder holds no game yet."""


class NoLog(UserError):
    """The folder holds a game's pages, but its log has not come."""

    general_code = "no-log"


def find_folder(given: Path | None, settings: Settings) -> Folder:
    if given or settings.journals:
        path = paths.expanded(given or settings.journals)
    elif Path("journals").is_dir():
        path = Path("journals")
    else:
        path = paths.documents_dir() / "grimoire" / "journals"
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file. Name a folder for the journals.")
    return Folder(path.absolute())


def is_default_folder(folder: Folder, settings: Settings) -> bool:
    """Whether this is the folder that we take when the player names none."""
    return not settings.journals and folder.path == find_folder(None, settings).path


def games_of(folder: Folder, kind: str = "grimoire") -> list[Summary]:
    """The games of one kind, the latest played first."""
    return [game for game in folder.games() if outline(game.state).kind == kind]


def wizard_name(game: Summary) -> str:
    return outline(game.state).wizard or game.id


def find_game(folder: Folder, name: str | None) -> str:
    """The id of the latest game, or of the one with this id, wizard or beginning of an id."""
    if not name:
        games = folder.games()
        latest = folder.latest() if len(games) < len(folder.ids()) else None
        if latest and latest not in (game.id for game in games):
            return latest  # it cannot be read, and opening it will say why
        for game in games:
            if outline(game.state).kind == "grimoire":
                return game.id
        if advice := pages_without_a_log(folder):
            raise NoLog(advice, remedy("begin-anyway"))
        raise NoGame(
            f"There is no game in {folder.path} yet.", elsewhere(folder) or remedy("begin-game")
        )
    if name in folder.ids():
        return name
    games, wanted = folder.games(), slug(name, "")
    named = [game for game in games if wizard_name(game).casefold() == name.casefold()]
    named = named or [game for game in games if wanted and game.id.startswith(wanted)]
    if len(named) == 1:
        return named[0].id
    if named:
        ids = ", ".join(game.id for game in named)
        raise UserError(f"{name!r} could be any of {ids}. Name one of them.")
    advice = pages_without_a_log(folder) or remedy("list-games")
    raise UserError(f"There is no game called {name!r} in {folder.path}.", advice)


def pages_without_a_log(folder: Folder) -> str:
    """What to say if a game's pages are here and its log is not. This reads the folder."""
    folder.catalogue.refresh()
    tags = set(folder.catalogue.all_tags()) - {"export", *(game[-TAG:] for game in folder.ids())}
    for game in folder.ids() if tags else ():  # the player may have renamed its folder
        with suppress(UserError):
            tags.discard(folder.log(game).tag)
    if not tags:
        return ""
    page = max(name for tag in tags for name in folder.catalogue.pages(tag))
    return f"{page} belongs to a game whose log is not in {folder.path / 'games'}. {SYNC_ADVICE}"


def _last_folder_file() -> Path:
    return paths.data_dir() / "last-journals.txt"


def _last_folder() -> Path | None:
    with suppress(OSError, ValueError):
        return Path(_last_folder_file().read_text(encoding="utf-8"))
    return None


def remember(folder: Folder) -> None:
    """Note where the player has played, for when they start somewhere else."""
    if _last_folder() != folder.path:
        with suppress(OSError, ValueError):
            write_whole(_last_folder_file(), str(folder.path).encode())


def elsewhere(folder: Folder) -> str:
    """A sentence on where the last game lies, if that is not in this folder."""
    last = _last_folder()
    if last is None or last == folder.path or not (last / "games").is_dir():
        return ""
    return remedy("open-last-folder", folder=last)


@dataclass(frozen=True)
class GameSummary:
    """A game as a list shows it."""

    id: str
    kind: str
    wizard: str
    turn: int
    spells: int
    ending: "Ending | None"
    played: datetime


def listing(folder: Folder) -> list[GameSummary]:
    outlines = ((game, outline(game.state)) for game in folder.games())
    return [
        GameSummary(game.id, o.kind, o.wizard or game.id, o.turn, o.spells, o.ending, game.time)
        for game, o in outlines
    ]


@dataclass(frozen=True)
class BranchSummary:
    """One of the places from which a forked game could go on, as a list shows it."""

    id: str
    here: bool  # it was played on this machine
    turn: int  # 0 in an interlude
    played: datetime


def branches(folder: Folder, game: str) -> list[BranchSummary]:
    """The latest played first."""
    return [
        BranchSummary(each.id, each.here, outline(each.state).turn, each.time.astimezone())
        for each in folder.log(game).branches()
    ]
