"""Paint the events of a move: what has just happened."""

from collections.abc import Sequence

from rich.text import Text

from companion.rules.engine.protocol import Event
from companion.ui.screen.paint.text import Lines, suited, wrap

_STRESS = {
    **dict.fromkeys(("omen", "spell.failed", "card.lost", "slot.emptied"), "red"),
    **dict.fromkeys(("ended", "spell.exact", "spell.completed", "bluff.scored"), "gold"),
    "written": "good",
}


def happenings(events: Sequence[Event], width: int, *, apart: bool = False) -> Lines:
    """What a move brought about. Talk is set `apart`, a paragraph to each speaker."""
    said = [suited(e.text, _STRESS.get(e.type, "soft")) for e in events if e.text]
    if not apart:
        return wrap(Text(" ").join(said), width) if said else []
    for text in said:
        text.highlight_regex("“[^”]*”", "ink")
    return [line for text in said for line in wrap(text, width)]
