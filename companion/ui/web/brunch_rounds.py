"""Part what one move at brunch brought about into rounds, so that each challenge is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.rules.bluff.state import Reckoning
from companion.rules.bluff.view import BluffView
from companion.rules.engine.protocol import Event


@dataclass
class BrunchRound:
    talk: list[Event] = field(default_factory=list)  # all that was said before any challenge
    challenge: str = ""  # how it was made
    reckoning: Reckoning | None = None
    hands: Sequence[Sequence[int]] = ()
    rejoinder: str = ""
    score: str = ""


def brunch_rounds(events: Sequence[Event], view: BluffView) -> list[BrunchRound]:
    """Each round that these events ended, and then the one that is in play."""
    ended = sum(event.type == "bluff.scored" for event in events)
    reckonings = iter(view.reckonings[len(view.reckonings) - ended :])
    rounds = [BrunchRound()]
    for event in events:
        round = rounds[-1]
        match event.type:
            case "bluff.challenge":
                round.challenge = event.text
            case "bluff.shown":
                round.hands = event.data["hands"]
            case "bluff.rejoinder":
                round.rejoinder = event.text
            case "bluff.scored":
                round.reckoning, round.score = next(reckonings), event.text
                rounds.append(BrunchRound())
            case _ if event.text and event.type not in ("bluff.seated", "bluff.rolled"):
                round.talk.append(event)
    return rounds
