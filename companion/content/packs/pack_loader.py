"""Load for the rules a pack's prompts, the player's veils, and the wizard's book."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from companion.base.messages import remedy
from companion.content.books import catalogue, shelf
from companion.content.books.catalogue import Book
from companion.content.books.page import BookPage
from companion.content.books.words import split_words
from companion.content.packs.carried_packs import where_now
from companion.rules.engine.cards import FACES
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.story_state import Setting
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.interlude_stock import Stock
from companion.rules.packs.pack import Facts, OpenPage, QuickStart, Unrenderable

if TYPE_CHECKING:
    from companion.content.packs.pack_files import PackFolder, Table
    from companion.content.packs.storybook import LoadedStorybook


class LoadedPack:
    """A `Pack` from files. Each table, and the libraries that read it, load when first needed."""

    def __init__(
        self,
        folder: Path | None = None,
        *,
        book: str = "",
        veils: Collection[str] = (),
        familiar: Collection[str] = (),
        progress: Callable[[str, float], None] | None = None,
        setting: Setting | None = None,
        hidden: Callable[[str], bool] | None = None,
        in_doubt: Callable[[Entity], bool] | None = None,
        journal: Callable[[], Book | None] | None = None,
    ) -> None:
        """If the book is a wizard's journal, `journal` gives it as it now stands."""
        self._path = folder
        self.book = book
        self.veils = frozenset(veils)
        self.progress = progress
        self._familiar = frozenset(familiar)
        self._setting, self._hidden, self._journal = setting, hidden, journal
        self._in_doubt = in_doubt
        self._storybook: tuple[object, LoadedStorybook] | None = None
        self._tables: dict[str, Table] = {}

    @cached_property
    def folder(self) -> "PackFolder":
        from companion.content.packs.pack_files import PackFolder

        return PackFolder.open(self._path)

    @cached_property
    def quick_start(self) -> QuickStart:
        usual = self.folder.quick_start()
        location = self.storybook.location if self._setting else None
        return location.quick_start(usual) if location else usual

    @property
    def storybook(self) -> "LoadedStorybook":
        """It is read again when a world changes, as when a prompt is added to it in play."""
        version = self._world_version()
        if self._storybook is None or self._storybook[0] != version:
            self._storybook = version, self._read_storybook()
        return self._storybook[1]

    def _world_version(self) -> tuple[int, int] | None:
        if self._setting and self._setting.folder:
            with suppress(OSError):
                status = (self._location_folder / "location.toml").stat()
                return status.st_mtime_ns, status.st_size
        return None

    @cached_property
    def _location_folder(self) -> Path:
        return where_now(self._setting.folder if self._setting else "")

    def _read_storybook(self) -> "LoadedStorybook":
        from companion.content.packs import location_files
        from companion.content.packs.storybook import LoadedStorybook

        location = location_files.of_game(self._setting) if self._setting else None
        return LoadedStorybook(location, self._path)

    def hidden(self, name: str) -> bool:
        return self._hidden is not None and self._hidden(name)

    def in_doubt(self, entity: Entity) -> bool:
        return self._in_doubt is not None and self._in_doubt(entity)

    @cached_property
    def stock(self) -> Stock:
        from companion.content.packs.interlude_stock import LoadedStock

        location = self.storybook.location if self._setting else None
        return LoadedStock(location.folder if location else None, self.folder.path)

    def prompts(self, table: str, key: str = "") -> Sequence[Prompt]:
        name = "quest-faces" if table == "quest" and key in FACES else table
        if name not in self._tables:
            self._tables[name] = self.folder.table(name)
        return self._tables[name][key]

    def render(self, text: str, facts: Facts) -> str:
        from companion.content.packs import templating

        try:
            return templating.render(text, facts)
        except templating.BadTemplate as error:
            raise Unrenderable(
                f"A prompt of the pack in {self.folder.path} cannot be filled in: {error}.",
                remedy("check-pack"),
            ) from error

    def veiled(self, prompt: Prompt) -> bool:
        return not self.veils.isdisjoint(prompt.themes)

    def familiar(self, prompt: Prompt) -> bool:
        return prompt.id in self._familiar

    def open_book(self, lot: int, count: int) -> OpenPage:
        page = shelf.open_page(self._book(self.book), lot, count, self.progress)
        return OpenPage(
            page.book, page.title, page.number, page.run(page.suggestions(count)[0], count)
        )

    def split_words(self, text: str) -> tuple[str, ...]:
        return split_words(text)

    def on_page(self, leaf: OpenPage, words: Sequence[str]) -> bool:
        page = self.page(leaf)
        return page is not None and page.find(words) is not None

    def page(self, leaf: OpenPage) -> BookPage | None:
        """The page at which the book lies open, unless the book is gone."""
        book = self._book(leaf.book)
        return shelf.page_holding(book, leaf.page, leaf.best) if book else None

    def _book(self, id: str) -> Book | None:
        if self._journal and id == self.book:
            return self._journal()
        return catalogue.get(id) if id else None
