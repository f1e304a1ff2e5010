"""Tell whether a list has only been added to, so that work on its start can be kept."""

from collections.abc import Sequence
from operator import is_


def starts_with(items: Sequence[object], start: Sequence[object]) -> bool:
    """Whether the first items are those very objects. Equal ones do not count."""
    return len(start) <= len(items) and all(map(is_, start, items))
