"""List the locations, and find the one that a new game is set in."""

import secrets
from dataclasses import dataclass, replace

from companion.app.saves import game_finder
from companion.app.saves.outline import outline
from companion.app.story.world_maker import WorldMaker
from companion.base.errors import UserError
from companion.content.packs import location_files, story_check, world_files, world_stock
from companion.content.packs.location_files import CLASSIC, OWN, Location
from companion.content.packs.pack_files import PackFaults
from companion.glyph import location_emblems
from companion.journal.folder import Folder


@dataclass(frozen=True)
class LocationSummary:
    id: str
    name: str
    goals: tuple[str, ...]
    description: str
    threat: str
    themes: tuple[str, ...]  # that it leans on
    book: str  # the id of the book that it suggests
    acts: tuple[str, ...]
    device: str
    own: bool = False  # it is a world of the player's own

    def emblem(self, *, paper: bool = True) -> str:
        """As SVG."""
        return location_emblems.draw(self.device, self.name, self.acts, paper=paper)


# What stands for a world that is yet to be made.
UNMADE = LocationSummary(
    OWN, "Your world", (), "", "", (), "", ("A threat", "Three places", "A custom"), "key"
)


def summary_of(maker: WorldMaker, device: str) -> LocationSummary:
    """A world that is being made, as it would be with this emblem."""
    answers = maker.answers
    acts = tuple(world_stock.of_voice(answers["voice"])["acts"])
    return replace(UNMADE, name=answers["name"], acts=acts, device=device)


def summary(location: Location) -> LocationSummary:
    goals = tuple(goal.text for goal in location.goals)
    return LocationSummary(
        location.id,
        location.name,
        goals,
        location.description,
        location.setting.threat,
        location.themes,
        location.book,
        location.acts,
        location.emblem,
        location.is_world,
    )


def listing() -> list[LocationSummary]:
    return [summary(each) for each in readable()]


def readable() -> list[Location]:
    """Ours, and those that the player has added. One that cannot be read is left out."""
    found: dict[str, Location] = {}
    for folder in location_files.folders():
        try:
            found.setdefault(folder.name, location_files.read(folder))
        except UserError:
            continue
    return list(found.values())


def is_unmade(name: str) -> bool:
    """Whether a plan's location is a world that is yet to be made."""
    return name.strip().lower() == OWN and OWN not in (x.name for x in location_files.folders())


def chosen(name_or_folder: str, seed: int = 0) -> Location | None:
    """The location that is about to be played, or None for the classic game.

    `own` is a world rolled from the seed, which is not kept yet.
    """
    if is_unmade(name_or_folder):
        return world_files.unkept(WorldMaker(seed).text)
    if name_or_folder.strip().lower() in ("", CLASSIC):
        return None
    folder = location_files.find(name_or_folder)
    ours = folder.parent == location_files.bundled_folder()
    if not ours and (found := story_check.check_location(folder)):
        raise PackFaults(found)
    return location_files.read(folder)


def world_of(folder: Folder, game: str) -> str:
    """The id of the player's own world in which a game was set, if it is still kept."""
    game = game_finder.find_game(folder, game)
    played = {outline(x.state).location for x in game_finder.games_of(folder) if x.id == game}
    return next((each.id for each in readable() if each.is_world and each.id in played), "")


def to_offer(folder: Folder, veils: tuple[str, ...]) -> str:
    """A location rolled for a new game: of those that lean on no veil, one played least."""
    played = [outline(game.state).location for game in game_finder.games_of(folder)]
    ranks = {
        each.id: (bool({*each.themes} & {*veils}), played.count(each.id)) for each in listing()
    }
    return secrets.choice([id for id, rank in ranks.items() if rank == min(ranks.values())])
