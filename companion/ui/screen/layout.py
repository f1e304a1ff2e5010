"""How the width of a terminal is shared between the page and its sidebars, called rails."""

from dataclasses import dataclass

SMALLEST = (60, 18)
_WIDEST_PAGE = 88  # that is still pleasant to read, with its margins


@dataclass(frozen=True)
class Layout:
    """The widths of the left rail, the page and the right rail. A rail that is absent has 0."""

    left: int
    page: int
    right: int
    margin: int  # of the page, at each side
    headroom: int  # blank rows above the page


def arrange(width: int, height: int, *, rails: bool, muse: bool) -> Layout:
    """Two rails, one or none. The muse takes the right one, and is given one if need be."""
    left = right = 0
    if rails and width >= 150:
        beside_page = (width - _WIDEST_PAGE) // 2
        left = max(34, min(42, beside_page))
        right = max(38, min(44, beside_page + 5))
    elif rails and width >= 116:
        right = min(42, width - 78)
    elif muse:
        right = min(40, width * 3 // 8)
    page = width - left - right
    page = min(page, _WIDEST_PAGE) if width > 100 else page
    margin = 3 if page > 81 else 2 if page >= 60 else 1
    return Layout(left, page, right, margin, headroom=1 if height >= 30 else 0)
