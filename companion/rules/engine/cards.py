"""Cards. A card is its short name, such as `7H`, `10C`, `QD` or `JOKER`."""

import re
import unicodedata

Card = str

JOKER: Card = "JOKER"
SUITS = ("H", "D", "C", "S")
RED = ("H", "D")
SUIT_NAMES = {"H": "Hearts", "D": "Diamonds", "C": "Clubs", "S": "Spades"}
SUIT_SIGNS = {"H": "♥", "D": "♦", "C": "♣", "S": "♠"}

_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_RANK_NAMES = (
    *("Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"),
    *("Jack", "Queen", "King"),
)
_POINTS = {r + s: points for points, r in enumerate(_RANKS, 1) for s in SUITS}

NUMBERS = tuple(r + s for s in SUITS for r in _RANKS[:10])
FACES = tuple(r + s for s in SUITS for r in _RANKS[10:])

_RANK_SPELLINGS = {
    spelling.lower(): short
    for points, (short, long) in enumerate(zip(_RANKS, _RANK_NAMES, strict=True), 1)
    for spelling in (short, long, str(points) if points <= 10 else short)
} | {"t": "10"}
_SUIT_SPELLINGS = {
    spelling.lower(): s
    for s, hollow in zip(SUITS, "♡♢♧♤", strict=True)
    for spelling in (s, SUIT_NAMES[s], SUIT_NAMES[s][:-1], SUIT_SIGNS[s], hollow)
}
_TYPED = re.compile(
    rf"(?:the )?({'|'.join(_RANK_SPELLINGS)}) ?(?:of )?({'|'.join(_SUIT_SPELLINGS)})\ufe0f?"
)


def rank(card: Card) -> int:
    """A number card's points, or the total that a face needs."""
    return _POINTS[card]


def suit(card: Card) -> str:
    return card[-1]


def sign(card: Card) -> str:
    """`7♥`"""
    return "Joker" if card == JOKER else card[:-1] + SUIT_SIGNS[card[-1]]


def name(card: Card) -> str:
    """`Seven of Hearts`"""
    return "Joker" if card == JOKER else f"{_RANK_NAMES[rank(card) - 1]} of {SUIT_NAMES[card[-1]]}"


def signs(cards: tuple[Card, ...]) -> str:
    return " ".join(map(sign, cards))


def parse(text: str) -> Card | None:
    """The card that a person typed: `7h`, `7H`, `7♥` and `seven of hearts` are one card."""
    typed = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if typed in ("joker", "a joker", "the joker", "jk", "🃏"):
        return JOKER
    match = _TYPED.fullmatch(typed)
    return _RANK_SPELLINGS[match[1]] + _SUIT_SPELLINGS[match[2]] if match else None
