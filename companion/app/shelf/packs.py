"""List, begin, check, add and remove packs of prompts, and find rulesets."""

from dataclasses import dataclass, field
from pathlib import Path

from companion.base import paths
from companion.base.errors import UserError
from companion.content.packs import kept_packs, pack_check, pack_store
from companion.content.packs.location_files import (
    MANIFEST,
    bundled_folder,
    holds_a_world,
    is_location,
)
from companion.content.packs.pack_files import FILES, PackFolder
from companion.content.packs.pack_loader import LoadedPack
from companion.content.packs.rulesets import BUNDLED, load_ruleset
from companion.content.packs.storybook import SHARED
from companion.content.packs.storylet_files import STORY_TABLES
from companion.content.packs.unsaid_changes import doubts
from companion.rules.packs.interlude_stock import Variant
from companion.rules.ruleset import Ruleset


@dataclass(frozen=True)
class PackSummary:
    id: str  # empty for our own pack
    name: str
    description: str
    overlay: bool
    path: str
    prompts: int
    error: str | None = None


@dataclass(frozen=True)
class PackReport:
    path: Path  # a pack's folder, or a ruleset's file
    prompts: int
    faults: list[str]
    doubts: list[str] = field(default_factory=list)  # what may be a slip, and stops nothing


class PackShelf:
    def all(self) -> list[PackSummary]:
        """Ours, and then those that the player has added."""
        return [_summary(None), *self.added()]

    def added(self) -> list[PackSummary]:
        return [_summary(folder) for folder in kept_packs.kept() if not holds_a_world(folder)]

    def find(self, name_or_folder: Path) -> Path:
        """The folder of a pack that is about to be played. A faulty one is refused."""
        return pack_store.find_valid(name_or_folder)

    def begin(self, folder: Path, *, copy: bool = False, location: bool = False) -> list[str]:
        """Write a starter pack or location, or a copy of ours, and give the names of its files."""
        return pack_store.begin(paths.expanded(folder), copy=copy, location=location)

    def add(self, folder: Path, name: str = "", *, replace: bool = False) -> PackSummary:
        """Keep a copy of a pack, to be found by its name from anywhere."""
        return _summary(pack_store.add(folder, name, replace=replace))

    def remove(self, name: str) -> Path:
        """Take a pack off the shelf. Its files stay in the folder that is given, for its games."""
        return pack_store.remove(name)

    def check(self, target: Path | None = None) -> PackReport:
        """Every fault in a pack or a ruleset's file. With no target, in our own pack."""
        path = paths.expanded(target) if target else PackFolder.open().path
        if path.is_file() and path.stem.lower() not in (*FILES, *STORY_TABLES, MANIFEST):
            try:
                load_ruleset(str(path.absolute()))
            except UserError as error:
                return PackReport(path, 0, [error.message])
            return PackReport(path, 0, [])
        if target and not path.exists() and (bundled_folder() / target).is_dir():
            path = bundled_folder() / target
        path = pack_store.find(path.parent if path.is_file() else path)
        found = pack_check.check(path)
        prompts = 0 if found else pack_check.count_prompts(PackFolder.open(path))
        story = path if is_location(path) else path / SHARED
        return PackReport(path, prompts, found, [] if found else list(doubts(story)))

    def variants(self) -> list[Variant]:
        """Those of our own duel."""
        return list(LoadedPack().stock.variants.values())

    def rulesets(self) -> list[Ruleset]:
        return [load_ruleset(name) for name in BUNDLED]

    def ruleset(self, name_or_file: str) -> Ruleset:
        return load_ruleset(name_or_file)


def _summary(folder: Path | None) -> PackSummary:
    """A pack as a list shows it. A fault goes in its `error`, so that it hides no other pack."""
    id = folder.name if folder else ""
    try:
        pack = PackFolder.open(folder)
        prompts = pack_check.count_prompts(pack)
    except UserError as error:
        return PackSummary(id, "", "", False, str(folder), 0, error.message)
    return PackSummary(id, pack.name, pack.description, pack.overlay, str(pack.path), prompts)
