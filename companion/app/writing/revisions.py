"""Say which editor a text comes from, how new it is there, and what it grew from."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from companion.journal.pages import escaping

_COUNTED = re.compile(r"([0-9a-f]{12}):([0-9]{1,9})")


def digest(text: str) -> str:
    return hashlib.sha256(escaping.clean(text).encode()).hexdigest()[:16]


def for_new_editor(draft: str) -> str:
    """The first revision of an editor that opens with this draft, or with none."""
    return f"{secrets.token_hex(6)}:0 {digest(draft) if draft else ''}".strip()


@dataclass(frozen=True)
class Revision:
    """It is written as words, `EDITOR:COUNT EDITOR:COUNT … DIGEST …`, of which any may be left out.

    The first editor is the one that sends the text, and adds one to its count at each change. The
    others are those that it went on from, as a page does after a reload. A digest is that of a
    draft which it opened with. An editor that saves in order, as a terminal's, needs only that.
    """

    editor: str
    count: int
    earlier: Mapping[str, int]
    digests: frozenset[str]

    @classmethod
    def parse(cls, written: str) -> "Revision":
        words = written.split()
        counted = [(each[1], int(each[2])) for each in map(_COUNTED.fullmatch, words) if each]
        editor, count = counted[0] if counted else ("", 0)
        return cls(editor, count, dict(counted[1:]), frozenset(w for w in words if ":" not in w))
