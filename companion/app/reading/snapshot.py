"""Gather all that a front end shows of the pending decision, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING

from companion.app.quoting.quotations import excerpt
from companion.app.reading import entry_queries
from companion.app.reading.game_reader import GameReader
from companion.journal.entries.entry import Entry
from companion.rules.engine.protocol import Decision
from companion.rules.games import AnyView
from companion.rules.grimoire.spell import EMBLEMS, FREE, ORNAMENTS, Ornament, Spell
from companion.rules.grimoire.view import View

if TYPE_CHECKING:
    from companion.content.books.page import BookPage

# Some of these are defined in packages that front ends may not import.
__all__ = ["Entry", "Excerpt", "Snapshot", "WordChoice", "take_snapshot"]

_QUOTED = 1500  # characters of an earlier stop: more than any front end has room for


@dataclass(frozen=True)
class Excerpt:
    """Some of the player's own public words from an entry."""

    night: date
    heading: str
    text: str
    card: str = ""


@dataclass(frozen=True)
class WordChoice:
    """The page from which words of power are being chosen."""

    page: "BookPage"
    count: int
    starts: tuple[int, ...]  # the first word of each suggestion, best first

    def run(self, start: int) -> str:
        """The answer that takes the words from this one on."""
        return " ".join(self.page.run(start, self.count))

    @property
    def suggestions(self) -> list[str]:
        return [self.run(start) for start in self.starts]


@dataclass(frozen=True)
class Snapshot:
    game: str
    head: str  # send it with an answer, and a stale one is refused
    view: AnyView
    decision: Decision | None  # None once the game is over
    draft: str = ""  # prose that waits for the decision
    line_draft: str = ""  # or a short answer that was being typed
    words: WordChoice | None = None  # None too if the book has been removed
    stops: tuple[Excerpt, ...] = ()  # on a Quest, what was written for the same spell before
    previews: Mapping[str, Spell] = field(default_factory=dict)  # the glyph under each option
    # Where people share a keyboard:
    at_keyboard: str = ""  # whose secrets the view holds
    pass_to: str = ""  # who must take the keyboard before the decision may be shown
    echo: bool = False  # the prompt's last paragraph brings back a sentence that was marked


def take_snapshot(game: GameReader, at_keyboard: str) -> Snapshot:
    view, decision = game.view_for(at_keyboard), game.decision
    if decision is None:
        return Snapshot(game.id, game.head, view, None)
    spell = view.spell if isinstance(view, View) else None
    if decision.id == "spell.name" and spell and spell.number in game.name_ideas:
        decision = replace(decision, default=game.name_ideas[spell.number])
    short = decision.kind != "pick" and not decision.prose
    return Snapshot(
        game.id,
        game.head,
        view,
        decision,
        draft=game.draft(),
        line_draft=game.journal.line_draft() if short else "",
        words=_word_choice(game),
        stops=tuple(
            Excerpt(entry.night, entry.heading, excerpt(entry, _QUOTED), entry.about["card"])
            for entry in entry_queries.earlier_stops(game)
        ),
        previews=_previews(view, decision) if isinstance(view, View) else {},
        at_keyboard=at_keyboard,
        pass_to=decision.alone if decision.alone != at_keyboard else "",
        echo=bool(game.shown and game.shown.echo),
    )


def _word_choice(game: GameReader) -> WordChoice | None:
    if (page := game.page) is None:
        return None
    return WordChoice(page, game.words_wanted, page.suggestions(game.words_wanted))


def _previews(view: View, decision: Decision) -> dict[str, Spell]:
    """For a choice of a glyph's centre or ornament, the spell as each option would leave it."""
    spell, ids = view.spell, [option.id for option in decision.options]
    if spell and decision.id == "glyph.centre":
        return {id: replace(spell, centre=id if id in EMBLEMS else FREE) for id in ids}
    if spell and decision.id == "glyph.ornament":
        added = {id: (Ornament(view.card, id),) if id in ORNAMENTS else () for id in ids}
        return {id: replace(spell, ornaments=spell.ornaments + added[id]) for id in ids}
    return {}
