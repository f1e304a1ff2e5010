"""Cut stretches out of Markdown, so that the emphasis of what is left still opens and closes.

The signs are paired here, because markdown-it does not say where in the text each one stands.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from companion.base.prose.code import code_spans
from companion.base.prose.spans import Span, blanked, merged_spans, without

_SIGNS = re.compile(r"\\.|\n[ \t>]*\n|\*+|_+|(?<!=)==(?!=)|(?<!~)~~(?!~)")
_DEEPEST = 20  # signs that are open at once


class _Emphasis(NamedTuple):
    sign: str  # such as `*` or `==`
    signs: list[int]  # where the characters of its two signs are
    inside: range  # and what lies between them


def cut(text: str, spans: Iterable[Span]) -> str:
    """The text without the spans, and with its emphasis mended.

    `*I loved %%her*%%`, less its private part, is `*I loved*`, and not `*I loved `.
    """
    spans = merged_spans(spans)
    if not re.search(r"[*_]|==|~~", text):
        return without(text, spans)
    gone = {at for span in spans for at in range(span.start, span.end)}
    pairs = list(_emphases(text, spans))
    signs = {at for pair in pairs for at in pair.signs}
    touched = [pair for pair in pairs if not gone.isdisjoint((*pair.signs, *pair.inside))]
    # Each pair is moved to the first and last of its characters that are left, if any are.
    characters = list(text)
    for pair in touched:
        left = [at for at in pair.inside if not (at in gone or at in signs or text[at].isspace())]
        for at in pair.signs:
            characters[at] = ""
        if left:
            characters[left[0]] = pair.sign + characters[left[0]]
            characters[left[-1]] += pair.sign
    starts = [0]
    for each in characters:
        starts.append(starts[-1] + len(each))
    moved = (span._replace(start=starts[span.start], end=starts[span.end]) for span in spans)
    return without("".join(characters), moved)


def _emphases(text: str, spans: list[Span]) -> Iterator[_Emphasis]:
    """Each pair of emphasis signs, read as if the `%%` marks in the spans were not there.

    A pair comes after those inside it.
    """
    marks = {
        at
        for span in spans
        for mark in re.compile("%%").finditer(text, span.start, span.end)
        for at in range(*mark.span())
    }
    places = [at for at in range(len(text)) if at not in marks]
    without_code = blanked(text, code_spans(text, 0, len(text)), ".")
    bare = "".join(without_code[at] for at in places)

    opened: list[list[int]] = []  # runs of signs that wait for their partners, as places in `bare`
    for found in _SIGNS.finditer(bare):
        sign, run = found[0][0], list(range(*found.span()))
        if sign == "\n":
            opened = []
        if sign in "\n\\":
            continue
        before, after = bare[run[0] - 1 : run[0]] or " ", bare[run[-1] + 1 : run[-1] + 2] or " "
        closes = not (before.isspace() or (sign == "_" and after.isalnum()))
        while (
            closes
            and run
            and (alike := [each for each in opened if each and bare[each[0]] == sign])
        ):
            size = min(2, len(run), len(alike[-1]))
            first, last = [alike[-1].pop() for _ in range(size)], [run.pop(0) for _ in range(size)]
            inside = range(places[first[0]] + 1, places[last[0]])
            yield _Emphasis(sign * size, [places[at] for at in (*first, *last)], inside)
        if run and not (after.isspace() or (sign == "_" and before.isalnum())):
            opened = [*filter(None, opened[-_DEEPEST:]), run]
