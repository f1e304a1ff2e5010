"""Read a throw of real dice, as a player types it."""

import re
from collections.abc import Sequence

from companion.rules.engine.protocol import Refusal
from companion.rules.wizard import LINE_LIMIT, one_line


def example(pool: Sequence[int]) -> str:
    """A throw that these dice could make."""
    return " ".join(str(1 + (3 * at + 2) % 4) for at in range(len(pool)))


def read(text: str, pool: Sequence[int]) -> tuple[int, ...]:
    """What each die of a pool shows. They may be typed in any order. Raises `Refusal`."""
    how = f"Type what each die shows, such as `{example(pool)}`."
    typed = re.findall(r"[^\s,;+]+", one_line(text, "A throw", LINE_LIMIT)) if text.strip() else []
    if len(typed) == 1 and pool[1:] and max(pool) < 10:
        typed = list(typed[0])
    if not typed or not all(each.isdecimal() for each in typed):
        raise Refusal(f"That is not a throw. {how}")
    if len(typed) != len(pool):
        dice = f"{len(pool)} {'dice' if pool[1:] else 'die'}"
        raise Refusal(f"You throw {dice}, and that was {len(typed)}. {how}")
    thrown = [0] * len(pool)
    smallest_first = sorted(range(len(pool)), key=lambda at: pool[at])
    for at, pips in zip(smallest_first, sorted(map(int, typed)), strict=True):
        if not 1 <= pips <= pool[at]:
            raise Refusal(f"A d{pool[at]} cannot show {str(pips)[:10]}. {how}")
        thrown[at] = pips
    return tuple(thrown)
