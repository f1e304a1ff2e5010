"""An earlier wizard's journal as a book. It is read from its pages at each use, and never kept."""

from functools import lru_cache

from companion.app.privacy.public_prose import PublicProse
from companion.app.saves import game_finder
from companion.app.saves.outline import book_of as book_in
from companion.app.saves.outline import outline
from companion.base.prose.blocks import front_matter
from companion.content.books import catalogue
from companion.content.books.catalogue import JOURNAL, JOURNAL_TITLE, Book
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.rules.grimoire.state import State


def ancestor_of(state: State, journal: Journal, folder: Folder) -> str:
    """The id of the game whose journal is a game's book. Release 1.0 kept only a wizard's name."""
    named = state.story and state.story.ancestor_game
    if game := named or journal.lineage()[0].answer.get("inherits"):
        return str(game)
    if state.ancestor:
        return _game_of_wizard(folder, state.ancestor, state.book)
    return game_behind(folder, state.book)


def game_behind(folder: Folder, book: str) -> str:
    """The game whose journal has this id as a book, or was once copied to the shelf under it."""
    if book.startswith(JOURNAL):
        game = book.removeprefix(JOURNAL)
        return game if game in folder.ids() else ""
    titles = (copy.title for copy in catalogue.journal_copies() if copy.id == book)
    return next((_game_of_wizard(folder, t.removeprefix(JOURNAL_TITLE), book) for t in titles), "")


def book_of(prose: PublicProse, wizard: str, id: str) -> Book:
    """A journal's public prose as a book with this id.

    A form feed stays where text is taken out, and between entries, so no run of words crosses one.
    """
    texts = (each.with_gaps("\f") for each in prose.wordings.values() if each.line)
    markdown = "\f".join(text.removeprefix(front_matter(text)) for text in texts)
    return _book(id, JOURNAL_TITLE + (wizard.strip() or "an earlier wizard"), markdown)


@lru_cache(maxsize=2)
def _book(id: str, title: str, markdown: str) -> Book:
    from companion.content.books import shelf

    return shelf.of_journal(id, title, markdown)


def _game_of_wizard(folder: Folder, name: str, book: str) -> str:
    """The id of the latest game with a wizard of this name, or nothing.

    A game that has `book` as its own book is passed over: that is an heir of the same name.
    """
    games = (game for game in game_finder.games_of(folder) if book_in(game.state) != book)
    return next((game.id for game in games if outline(game.state).wizard == name), "")
