"""Links by which a prompt quotes the player with no copy of their words.

A link names an entry, and the length and digest of some words in it. On a page it is Markdown:

    [(see your words of 25 December)](2026-12-25-ysolde.md#quote-3fa97c21e0b4-38-9c41d07e)

In a prompt that has been read from a page, or is about to be written to one, it is a token:

    ⟦quote 3fa97c21e0b4-38-9c41d07e⟧
"""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple, Self

_KEY = r"([0-9a-z-]{8,80})-(\d{1,4})-([0-9a-f]{8})"
TOKEN = re.compile(f"⟦quote {_KEY}⟧")
_ON_PAGE = re.compile(rf"\[[^\[\]]{{0,200}}\]\([^\n#]{{0,1000}}?#quote-({_KEY})>?\)")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")  # an editor may curl the quotation marks


class QuoteLink(NamedTuple):
    entry: str
    length: int  # in characters
    digest: str

    @classmethod
    def to(cls, entry: str, words: str) -> Self:
        return cls(entry, len(words), _digest(entry, words))

    @classmethod
    def of(cls, token: re.Match[str]) -> Self:
        return cls(token[1], int(token[2]), token[3])

    @property
    def key(self) -> str:
        return f"{self.entry}-{self.length}-{self.digest}"

    @property
    def token(self) -> str:
        return f"⟦quote {self.key}⟧"

    def markdown(self, label: str, page: str) -> str:
        return f"[{label}]({page}#quote-{self.key})"


@lru_cache(maxsize=4096)
def words_linked(link: QuoteLink, text: str) -> str:
    """The words that a link means, found by their digest; or nothing, if they are gone.

    `text` is the public prose of the link's entry, on one line.
    """
    for start in re.finditer(r"(?<![A-Za-z])\S|[^\sA-Za-z]", text):
        words = text[start.start() : start.start() + link.length]
        if _digest(link.entry, words) == link.digest:
            return words
    return ""


def as_tokens(markdown: str) -> str:
    """Some of a page, with a token for each link, also one that a formatter has wrapped."""
    return _ON_PAGE.sub(r"⟦quote \1⟧", markdown) if "#quote-" in markdown else markdown


def _digest(entry: str, words: str) -> str:
    salted = f"{entry} {words.translate(_STRAIGHT)}"
    return f"{zlib.crc32(salted.encode(errors='replace')):08x}"
