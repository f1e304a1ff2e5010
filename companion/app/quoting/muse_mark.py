"""Mark text that came from the muse on a page, and tell it from the player's own."""

import re


def marked(text: str) -> str:
    """Accepted text as it goes into an entry: one line of italics that names the muse."""
    bare = text.replace("*", "").replace("\\", "").replace("`", "'")
    return f"*Muse: {' '.join(re.sub('%+', '%', bare).split())}*"


def without_muse_lines(prose: str, gap: str = "") -> str:
    """Public prose with `gap` in place of the muse's lines."""
    from companion.base.prose.inline import MUSE

    return re.sub(MUSE, gap, prose)


def appended(draft: str, accepted: str) -> str:
    """A draft with marked text as a paragraph after it, and room to write on below."""
    return f"{draft.rstrip()}\n\n{accepted}\n\n".lstrip("\n")
