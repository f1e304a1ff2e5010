"""The error that a player may see."""


class Trouble(Exception):
    """Something outside the game is amiss. The message names the cause and the remedy."""
