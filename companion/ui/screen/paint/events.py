"""Paint the events of a move: what has just happened."""

from collections.abc import Sequence

from rich.text import Text

from companion.rules.engine.protocol import Event
from companion.ui.screen.paint.text import Lines, suited, wrap

_EVENT_STYLES = {
    **dict.fromkeys(("omen", "spell.failed", "card.lost", "slot.emptied"), "red"),
    **dict.fromkeys(("ended", "spell.exact", "spell.completed", "bluff.scored"), "gold"),
    "written": "good",
}


def event_lines(events: Sequence[Event], width: int, *, dialogue: bool = False) -> Lines:
    """The events' sentences as one paragraph; or, as `dialogue`, one each with speech stressed."""
    said = [suited(e.text, _EVENT_STYLES.get(e.type, "soft")) for e in events if e.text]
    if not dialogue:
        return wrap(Text(" ").join(said), width) if said else []
    for text in said:
        text.highlight_regex("“[^”]*”", "ink")
    return [line for text in said for line in wrap(text, width)]
