"""Merge copies of one text, so that nothing is lost and nothing is said twice."""

import re
from itertools import groupby, pairwise

from companion.base.prose import parse, public
from companion.journal.pages import escaping

# Above this, lines are compared whole: looking inside every pair would take too long.
_MOST_TO_COMPARE_CLOSELY = 200_000


def merge(first: str, second: str) -> str:
    """Every line of both, in order. A line that the other copy only lengthened is given once.

    If a formatter has wrapped a copy, paragraphs take the place of lines: lines of the two would
    cut each other's sentences in pieces.
    """
    if first == second or not second:
        return first
    if not first:
        return second
    ours, theirs = _passages(first), _passages(second)
    careful = (
        len(first) + len(second) < _MOST_TO_COMPARE_CLOSELY
        and len(ours) * len(theirs) < _MOST_TO_COMPARE_CLOSELY
    )
    if careful:
        _hide_in_both(ours, theirs)
    if _is_wrapped_otherwise(first, second) or any(map(_breaks_a_sentence, (first, second))):
        ours, theirs = _paragraphs(ours), _paragraphs(theirs)
        if careful:
            _hide_in_both(ours, theirs)
    # Ours is the base. Their passages that match none of ours wait until one does, and are then
    # added just before it. `added` has them by the index of our passage that they follow.
    twins = _identical_passages(ours, theirs)
    taken = set(twins.values())
    free = [index for index in range(len(ours)) if index not in taken]
    added: dict[int, list[str]] = {}
    waiting: list[str] = []
    at, gap = -1, False
    for number, passage in enumerate(theirs):
        bare = passage.strip()
        if not bare:
            gap = True
            continue
        index = twins.get(number)
        if index is None and careful:
            index = _shorter_or_longer_form(ours, free, bare)
            if index is not None and ours[index].strip() in bare:
                ours[index] = passage
            elif index is None and (index := _same_but_for_secrets(ours, bare)) is not None:
                secrets = [each for each in _private_parts(bare) if each not in ours[index]]
                ours[index] = " ".join([with_marks_closed(ours[index]), *secrets])
        if index is None:
            waiting += ["", passage] if gap or not waiting else [passage]
        else:
            if waiting:
                added.setdefault(max(at, index - 1), []).extend([*waiting, ""])
            at, waiting = index, []
        gap = False
    added.setdefault(len(ours) - 1, []).extend(waiting)
    lines = added.get(-1, [])
    for index, passage in enumerate(ours):
        more = added.get(index, [])
        lines += [passage, *(more if passage.strip() else more[1:])]
    return escaping.trim([*map(with_marks_closed, lines[:-1]), lines[-1]])


def join(first: str, second: str) -> str:
    """One text after another."""
    return f"{with_marks_closed(first)}\n\n{second}" if first and second else first or second


def with_marks_closed(prose: str) -> str:
    """Prose with any open `%%` mark closed, or any open fence in which one may stand.

    Otherwise it would pair with a mark in the text that follows, and expose what that hides.
    """
    if "%%" not in prose:
        return prose
    closers = escaping.closers(prose).split("\n")[:-2]
    if closers and closers[0] != "%%":  # a fence is open
        return "\n".join((prose, *closers))
    if not parse(prose).unclosed:
        return prose
    fenced = prose.endswith(("```", "~~~"))
    return prose + ("\n%%" if fenced else " %%")


def _private_parts(text: str) -> list[str]:
    return [text[span.start : span.end] for span in parse(text).private]


def _identical_passages(ours: list[str], theirs: list[str]) -> dict[int, int]:
    """For the index of each of their passages, the index of the same one among ours.

    Each of ours is used once, so a refrain stays.
    """
    places: dict[str, list[int]] = {}
    for index in reversed(range(len(ours))):
        places.setdefault(" ".join(ours[index].split()), []).append(index)
    left = (places.get(" ".join(passage.split())) for passage in theirs)
    return {number: same.pop() for number, same in enumerate(left) if same}


def _hide_in_both(ours: list[str], theirs: list[str]) -> None:
    _share_secrets(ours, theirs)
    _share_secrets(theirs, ours)


def _share_secrets(marked: list[str], other: list[str]) -> None:
    """Hide in both lists what either hides, where passages differ only in their `%%` marks.

    It looks at each passage of `marked` that has marks, and changes both lists in place.
    """
    letters = [_without_marks_or_spaces(passage) for passage in other]
    for index, passage in enumerate(marked):
        if (
            "%%" not in passage
            or passage in other
            or not (wanted := _without_marks_or_spaces(passage))
        ):
            continue
        if public(passage) != "".join(passage.split("%%")[::2]):  # not every `%%` in it is a mark
            continue
        for start in range(len(other)):
            end, found = start, ""
            while end < len(other) and found != wanted and wanted.startswith(found + letters[end]):
                end, found = end + 1, found + letters[end]
            if letters[start] and found == wanted and not set(other[start:end]) & {*marked} - {""}:
                marked[index] = _hiding_both(passage, "\n".join(other[start:end]))
                other[start:end], letters[start:end] = [marked[index]], [wanted]
                break


def _without_marks_or_spaces(text: str) -> str:
    return "".join(text.replace("%%", "").split())


def _hiding_both(text: str, same: str) -> str:
    """A text, with whatever is private in another marking of it made private too."""

    def signs(marked: str) -> list[tuple[str, bool]]:
        return [(sign, n % 2 == 1) for n, part in enumerate(marked.split("%%")) for sign in part]

    theirs = [hidden for sign, hidden in signs(same) if not sign.isspace()]
    both, at = [], 0
    for sign, hidden in signs(text):
        if sign.isspace():
            also = 0 < at < len(theirs) and theirs[at - 1] and theirs[at]
        else:
            also, at = theirs[at], at + 1
        both.append((sign, hidden or also))
    if both == signs(text):
        return text
    runs = ((hidden, "".join(s for s, _ in run)) for hidden, run in groupby(both, lambda s: s[1]))
    return "".join(f"%%{run}%%" if hidden else run for hidden, run in runs)


def _shorter_or_longer_form(ours: list[str], free: list[int], bare: str) -> int | None:
    """The index of our passage that is `bare` cut short or carried on, among the `free` ones."""
    for index in free:
        short, long = sorted((ours[index].strip(), bare), key=len)
        if short and (long.startswith(short) or (len(short) >= 12 and short in long)):
            return index
    return None


def _same_but_for_secrets(ours: list[str], bare: str) -> int | None:
    """The index of our passage with the same public words as `bare`, if that has a `%%`."""
    shown = public(bare).split() if "%%" in bare else None
    return next((i for i, each in enumerate(ours) if shown and public(each).split() == shown), None)


def _breaks_a_sentence(text: str) -> bool:
    """Whether a line stops in the middle of a sentence that the next line ends."""
    return bool(re.search(r"[\w,;] *\n(?![-*+#>]|\d+\. ).*\w[.!?]", text))


def _is_wrapped_otherwise(first: str, second: str) -> bool:
    """Whether two words that a line's end parts in one text are on one line in the other."""
    (broken, whole), (also_broken, also_whole) = _word_pairs(first), _word_pairs(second)
    return bool((broken - whole) & (also_whole - also_broken)) or bool(
        (also_broken - also_whole) & (whole - broken)
    )


def _word_pairs(text: str) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """The pairs of words that have a line's end between them, and those on one line."""
    lines = [line.replace("%%", " ").split() for line in text.split("\n")]
    broken = {(above[-1], below[0]) for above, below in pairwise(lines) if above and below}
    return broken, {pair for line in lines for pair in pairwise(line)}


def _paragraphs(passages: list[str]) -> list[str]:
    """The passages with each run of lines joined into one. Blank lines stay."""
    found: list[str] = []
    for has_text, run in groupby(passages, lambda passage: bool(passage.strip())):
        lines = list(run)
        found += ["\n".join(lines)] if has_text else lines
    return found


def _passages(text: str) -> list[str]:
    """The lines of a text. Private text is kept as one, and so is code that holds a `%%`."""
    if "%%" not in text:
        return text.split("\n")
    from companion.base.prose.code import fences
    from companion.base.prose.spans import Span, blanked

    code = (Span("code", fence.start, fence.end) for fence in fences(text))
    whole = (*parse(text).private, *(each for each in code if "%%" in text[each.start : each.end]))
    passages, at = [], 0
    for line in blanked(text, whole).split("\n"):
        passages.append(text[at : at + len(line)])
        at += len(line) + 1
    return passages
