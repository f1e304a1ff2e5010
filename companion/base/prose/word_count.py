"""Count words as a writer would."""

import re

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese are counted by the character
_PICTURE = re.compile(r"!\[[^\]\n]{0,300}\]\([^)\n]{0,300}\)")
_WORD = re.compile(rf"[{_UNSPACED}]|\w[^\s{_UNSPACED}]*")


def count_words(text: str) -> int:
    return len(_WORD.findall(_PICTURE.sub("", text)))
