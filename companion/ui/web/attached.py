"""Part an entry at its pictures, so that the editor can show each as a picture among the words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

FIELDS = ("caption", "address", "attached", "below")  # in an editor's form, for each picture
_GAP = "\n\n"  # between paragraphs
_ADDRESS = r"(?:pictures|drawings)/[^)\s]+"
_PICTURE_AT_END = re.compile(rf"(?:\A|\n\n)!\[\]\(({_ADDRESS})\)\Z")
_ANY_PICTURE = re.compile(rf"!\[[^\]\n]*\]\(({_ADDRESS})\)")
_PICTURE_ALONE = re.compile(rf"(?:\A|(?<=\n\n))!\[([^\]\n]*)\]\(({_ADDRESS})\)(?=\n\n|\n?\Z)")


@dataclass(frozen=True)
class PlacedPicture:
    """A picture that is a paragraph of its own, and the words from there to the next."""

    caption: str
    address: str
    below: str


def at_pictures(text: str) -> tuple[str, list[PlacedPicture]]:
    """The words above an entry's first picture, and the rest. `manuscript.js` does the same."""
    found = list(_PICTURE_ALONE.finditer(text))
    starts = [0, *(each.end() + len(_GAP) for each in found)]
    ends = [*(max(0, each.start() - len(_GAP)) for each in found), len(text)]
    above, *below = (text[start:end] for start, end in zip(starts, ends, strict=True))
    pairs = zip(found, below, strict=True)
    return above, [PlacedPicture(each[1], each[2], words) for each, words in pairs]


def from_form(above: str, fields: Mapping[str, Sequence[str]]) -> str:
    """The reverse of `at_pictures`, from an editor's fields. Only `attached` pictures are kept."""
    paragraphs = [above]
    columns = (fields.get(name, ()) for name in ("caption", "address", "below"))
    for caption, address, words in zip_longest(*columns, fillvalue=""):
        is_kept = is_address(address) and address in fields.get("attached", ())
        paragraphs += [f"![{caption}]({address})" if is_kept else "", words]
    return _GAP.join(filter(None, paragraphs))


def is_address(text: str) -> bool:
    return bool(re.fullmatch(_ADDRESS, text))


def split(text: str) -> tuple[str, list[str]]:
    """An entry less the pictures that end it, and their addresses."""
    pictures: list[str] = []
    rest = text.rstrip("\n")
    while last := _PICTURE_AT_END.search(rest):
        text = rest = rest[: last.start()]
        pictures.insert(0, last[1])
    return text, pictures


def joined(words: str, pictures: Iterable[str]) -> str:
    """The reverse of `split`."""
    return words + "".join(f"\n\n![]({each})" for each in pictures if is_address(each))


def among(words: str) -> list[str]:
    """The pictures that the player has typed into the middle of a paragraph."""
    return _ANY_PICTURE.findall(words)


def unmarked(text: str) -> str:
    """A draft as it is quoted, with a word in the place of each picture."""
    return _ANY_PICTURE.sub("(A picture.)", text)
