"""The callback through which slow work reports how far it has got."""

from collections.abc import Callable

Progress = Callable[[str, float], None]  # what is being done, and the fraction done: 0 if unknown


class Cancelled(Exception):
    """The player stopped the work. Nothing needs to be said."""
