"""A rival at brunch."""

from companion.rules.bluff import boasts
from companion.rules.bluff.view import BluffView
from companion.rules.chance import Chance


def move(view: BluffView, chance: Chance) -> str:
    return boasts.by_the_odds(view.standing, view.dice, view.in_play)
