"""Keep the pictures that end an entry out of its editor, which shows them below the words."""

import re
from collections.abc import Iterable

_ADDRESS = r"(?:pictures|drawings)/[^)\s]+"
_PICTURE_AT_END = re.compile(rf"(?:\A|\n\n)!\[\]\(({_ADDRESS})\)\Z")
_ANY_PICTURE = re.compile(rf"!\[[^\]\n]*\]\(({_ADDRESS})\)")


def split(text: str) -> tuple[str, list[str]]:
    """Split an entry into its words, and the address of each picture that follows them."""
    pictures: list[str] = []
    rest = text.rstrip("\n")
    while last := _PICTURE_AT_END.search(rest):
        text = rest = rest[: last.start()]
        pictures.insert(0, last[1])
    return text, pictures


def joined(words: str, pictures: Iterable[str]) -> str:
    """The reverse of `split`. `drafts.js` does the same in the browser."""
    return words + "".join(f"\n\n![]({each})" for each in pictures if re.fullmatch(_ADDRESS, each))


def among(words: str) -> list[str]:
    """The pictures that the player has placed between paragraphs, or given a caption."""
    return _ANY_PICTURE.findall(words)


def unmarked(text: str) -> str:
    """A draft as it is quoted, with a word in the place of each picture."""
    return _ANY_PICTURE.sub("(A picture.)", text)
