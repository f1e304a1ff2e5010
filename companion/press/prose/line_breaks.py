"""Tell the line breaks that an editor made at its margin from the writer's own."""

from itertools import pairwise

from companion.base.prose.small_words import SMALL

WIDEST = 100  # characters, of an editor's margin and of a line of verse
_NARROWEST = 55
_STOPS = (*'.!?…:;,"”’»—–)。！？，।؟،',)


def is_wrapped(paragraph: str, *, doubtful: bool = False) -> bool:
    """Whether an editor broke these lines: each is full, and most stop in the middle of a phrase.

    In doubt the answer is no, and the breaks are kept. `doubtful` asks for more evidence, and is
    for a text that has long, unwrapped lines elsewhere.
    """
    lines = [line.rstrip() for line in paragraph.split("\n")]
    margin = max(len(line) for line in lines if " " in line or line is lines[0])
    least_lines = 3 if doubtful else 2
    if len(lines) < least_lines or not _NARROWEST <= margin <= WIDEST:
        return False
    if any(not line or line[0].isspace() for line in lines):
        return False
    breaks = list(pairwise(lines))
    slack = 6 if len(breaks) > 2 else 0  # some editors even out a paragraph's lines
    full = all(len(line) + 1 + len(after.split()[0]) + slack > margin for line, after in breaks)
    return full and 2 * sum(_ends_a_phrase(*pair) for pair in breaks) <= len(breaks)


def _ends_a_phrase(line: str, following: str) -> bool:
    first = following.split()[0]
    return line.endswith(_STOPS) or (first[0].isupper() and not _runs_on(line, first))


def _runs_on(line: str, word: str) -> bool:
    """Whether a capitalised `word` goes on with the phrase, as `Pell` does after `the name of`.

    A small word such as `And` has its capital only because it begins a line of verse.
    """
    return line.split()[-1] in SMALL and (word == "I" or word.lower() not in SMALL)
