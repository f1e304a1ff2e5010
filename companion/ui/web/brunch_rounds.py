"""Part what one move at brunch brought about into rounds, so that each challenge is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.app.play import brunch_so_far
from companion.app.play.last_move import LastMove
from companion.app.reading.game_reader import GameReader
from companion.rules.bluff.boasts import Boast
from companion.rules.bluff.state import Reckoning
from companion.rules.bluff.view import BluffView
from companion.rules.engine.protocol import Event


@dataclass
class BrunchRound:
    talk: list[Event] = field(default_factory=list)  # all that was said before any challenge
    challenge: str = ""  # how it was made
    reckoning: Reckoning | None = None
    hands: Sequence[Sequence[int]] = ()
    watched: bool = True  # it is not, once only rivals have dice
    rejoinder: str = ""
    score: str = ""


@dataclass(frozen=True)
class LastRounds:
    """How a brunch inside a game ended."""

    table: BluffView  # as it was before the last move
    rounds: list[BrunchRound]  # those that came to a challenge
    after: Sequence[Event]  # all that followed the last challenge


def brunch_rounds(events: Sequence[Event], view: BluffView) -> list[BrunchRound]:
    """Each round that these events ended, and then the one that is in play."""
    ended = sum(event.type == "bluff.scored" for event in events)
    return _parted(events, view.reckonings[-ended].boast if ended else None)


def last_rounds(game: GameReader, last: LastMove) -> LastRounds | None:
    """The challenges of the last move, if it ended a brunch and there were any."""
    scored = [at for at, event in enumerate(last.events) if event.type == "bluff.scored"]
    if not (scored and last.event("bluff.ended") and (table := brunch_so_far.table_before(game))):
        return None
    rounds = _parted(last.events, table.standing)[:-1]
    return LastRounds(table, rounds, last.events[scored[-1] + 1 :])


def talk_before_odds(game: GameReader, last: LastMove) -> list[Event]:
    """What was last said in this round, if the last move only asked for the odds."""
    if not last.event("bluff.odds"):
        return []
    events = brunch_so_far.events_before_odds(game)
    scored = [at + 1 for at, event in enumerate(events) if event.type == "bluff.scored"]
    return _parted(events[max(scored, default=0) :], None)[-1].talk


def _parted(events: Sequence[Event], standing: Boast | None) -> list[BrunchRound]:
    """`standing` is the boast that is challenged, if a challenge comes before any other boast."""
    rounds, found = [BrunchRound()], 0
    for event in events:
        round, data = rounds[-1], event.data
        if event.type == "bluff.boast":
            standing = Boast(data["count"], data["face"])
        match event.type:
            case "bluff.challenge":
                round.challenge = event.text
            case "bluff.shown":
                round.hands, round.watched, found = data["hands"], bool(event.text), data["found"]
            case "bluff.rejoinder":
                round.rejoinder = event.text
            case "bluff.scored":
                assert standing is not None
                round.reckoning = Reckoning(data["boaster"], data["challenger"], standing, found)
                round.score = event.text
                rounds.append(BrunchRound())
            case _ if event.text and event.type not in ("bluff.seated", "bluff.rolled"):
                round.talk.append(event)
    return rounds
