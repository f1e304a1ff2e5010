"""How the width of a terminal is shared between the page and the rails beside it."""

from dataclasses import dataclass

SMALLEST = (60, 18)
_MEASURE = 88  # the widest page that is still pleasant to read, with its margins


@dataclass(frozen=True)
class Layout:
    left: int
    page: int
    right: int
    margin: int  # of the page, at each side
    headroom: int  # and above


def arrange(width: int, height: int, *, rails: bool, muse: bool) -> Layout:
    """Two rails, one or none. The muse takes the right one, and is given one if need be."""
    left = right = 0
    if rails and width >= 150:
        left, right = (
            min(42, (width - _MEASURE + 6) // 2 - 3),
            min(44, (width - _MEASURE + 10) // 2),
        )
        left, right = max(left, 34), max(right, 38)
    elif rails and width >= 116:
        right = min(42, width - 78)
    elif muse:
        right = min(40, width * 3 // 8)
    page = width - left - right
    page = min(page, _MEASURE) if width > 100 else page
    return Layout(left, page, right, 3 if page > 81 else 2 if page >= 60 else 1, int(height >= 30))
