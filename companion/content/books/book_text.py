"""The text of a book as a reader of any kind of file gives it, and its limit of size."""

from pathlib import Path
from typing import NamedTuple

from companion.base.errors import UserError

LIMIT = 50_000_000  # bytes of text, unpacked


class BookText(NamedTuple):
    title: str
    author: str
    text: str
    front: str = ""  # what was set aside before a clean text, and the gap that parts them
    back: str = ""


def too_long(path: Path) -> UserError:
    return UserError(
        f"{path.name} holds more than {LIMIT // 1_000_000} MB of text, which is the limit for a "
        "book. Use a part of it."
    )


def damaged(path: Path, kind: str) -> UserError:
    return UserError(
        f"{path.name} is a damaged {kind}, or not all of it is there. Download or copy it again."
    )
