"""Guess a spell's nature from the words in which the player says what it does."""

import re

_SIGNS = {
    "reveals": "reveal show find finds locate see sees seen hear tell tells truth true know read "
    "remember recall glow light shine name uncover count measure speak confess",
    "hides": "hide hidden conceal invisible unseen unnoticed overlook forget disguise silence "
    "illusion shadow muffle mask secret vanish deceive",
    "moves": "move carry carrie lift fly flie float open unlock send summon call fetch travel walk "
    "push pull bring swap lead drive",
    "mends": "mend heal cure repair restore soothe ease feed warm comfort revive grow whole knit "
    "rest pain",
    "binds": "bind bound hold compel obey force persuade charm oath promise freeze stop still "
    "sleep tie trap stick command agree",
    "wards": "ward shield protect guard safe repel barrier wall shelter keeps dry prevent cross",
    "harms": "harm hurt kill burn break shatter strike wound curse destroy frighten rot blind "
    "wither crack explode",
    "changes": "change turn transform become shrink swell shape alter rewrite",
}
_FINDERS = {
    nature: re.compile(rf"(?i)\b(?:{'|'.join(words.split())})(?:s|es|d|ed|ing|en)?\b")
    for nature, words in _SIGNS.items()
}
_MAKES = re.compile(r"(?i)\bmakes?\b")  # any spell may be said to, so it counts only by itself


def guess_nature(description: str) -> str:
    """The one with most words for it, and of equals the first to come; or nothing."""
    found = {nature: [*finder.finditer(description)] for nature, finder in _FINDERS.items()}
    scores = {nature: (len(said), -said[0].start()) for nature, said in found.items() if said}
    unless = "changes" if _MAKES.search(description) else ""
    return max(scores, key=lambda nature: scores[nature], default=unless)
