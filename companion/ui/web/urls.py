"""Give the address at which an entry is read, or a text is edited."""

from urllib.parse import quote, urlencode

from companion.app.writing.editor_drafts import FREE


def entry_url(base: str, entry: str) -> str:
    """Where an entry is read."""
    return f"{base}/journal?entry={quote(entry)}#entry-{quote(entry)}"


def place_url(base: str, place: str) -> str:
    """The page of the editor whose text belongs at a place."""
    kind, _, name = place.partition(":")
    pages = {
        FREE: "/write",
        "entry": f"/entries/{quote(name, safe='')}",
        "scene": f"/scene?{urlencode({'with': name})}",
    }
    return base + pages.get(kind, "")
