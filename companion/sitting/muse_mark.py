"""How text that came from the muse stands on a page, and how it is told from the player's own."""

import re

_MARKED = re.compile(r"\*Muse: [^*\n]*\*")


def marked(text: str) -> str:
    """Accepted text as it goes into an entry: one line of italics that names the muse."""
    return f"*Muse: {' '.join(text.replace('*', '').split())}*"


def own(prose: str) -> str:
    """Prose without the muse's lines. Give it public prose: a line may hold a `%%` mark."""
    return _MARKED.sub("", prose)
