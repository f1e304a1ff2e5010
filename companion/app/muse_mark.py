"""Mark text that came from the muse on a page, and tell it from the player's own."""

import re

_MARKED = re.compile(r"\*Muse: [^*\n]*\*")


def marked(text: str) -> str:
    """Accepted text as it goes into an entry: one line of italics that names the muse."""
    return f"*Muse: {' '.join(text.replace('*', '').split())}*"


def own(prose: str) -> str:
    """Prose without the muse's lines. Give it public prose: a line may hold a `%%` mark."""
    return _MARKED.sub("", prose)


def appended(draft: str, accepted: str) -> str:
    """A draft with marked text as a paragraph after it, and room to write on below."""
    return f"{draft.rstrip()}\n\n{accepted}\n\n".lstrip("\n")
