"""Register the games that can be played inside a game of GRIMOIRE, as well as by themselves."""

from collections.abc import Mapping
from typing import Any

from companion.rules.bluff import game as bluff
from companion.rules.bluff.state import BluffState
from companion.rules.bluff.view import BluffView
from companion.rules.duel import game as duel
from companion.rules.duel.state import DuelState
from companion.rules.duel.view import DuelView
from companion.rules.game_protocol import Game

InterludeState = BluffState | DuelState
InterludeView = BluffView | DuelView

INTERLUDES: Mapping[str, Game[Any, InterludeView]] = {"bluff": bluff, "duel": duel}
