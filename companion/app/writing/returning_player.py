"""Gather what a returning player is reminded of: their last words, and what is unfinished."""

from dataclasses import dataclass

from companion.app.reading import entry_queries
from companion.app.reading.game_reader import GameReader
from companion.app.reading.snapshot import Excerpt
from companion.app.writing.drafts import SessionDrafts


@dataclass(frozen=True)
class Welcome:
    last: Excerpt | None  # the last paragraph written
    stopped_at: str  # the decision that was left in the middle of a turn, if any
    has_draft: bool  # for that decision
    waiting: int  # prompts left for later
    has_free_draft: bool


def welcome(game: GameReader, drafts: SessionDrafts) -> Welcome:
    decision, last = game.decision, entry_queries.last_written(game)
    stopped_at = ""
    if decision and decision.id != "action":
        stopped_at = decision.title or "a decision"
    return Welcome(
        last and Excerpt(last[0].night, last[0].heading, last[1]),
        stopped_at,
        bool(game.draft().strip()),
        len(entry_queries.waiting(game)),
        bool(drafts.unfinished_entry()),
    )
