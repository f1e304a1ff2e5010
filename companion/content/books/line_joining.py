"""Join hard-wrapped lines into paragraphs, keep verse in lines, mend broken words."""

import re
from collections.abc import Iterable, Iterator

from companion.content.books.words import UNSPACED, in_portions

_DASH = re.compile(r" ?-{2,} ?")
_SPACES = re.compile(r"\s\s+|[^\S ]")
_LETTER = re.compile(r"[^\W\d_]")
_BROKEN_END = re.compile(r"[^\W\d_][-‐¬]$")
_CUT = re.compile(r"([-‐¬]\n)(?=[^\W\d_])")
_HEAD = re.compile(r"\b[^\W\d_]{1,40}\Z")
_TAIL = re.compile(r"[^\W\d_]{0,40}")
_WIDE = re.compile(f"[{UNSPACED}\u3000-\u303f\ufe30-\ufe6f\uff00-\uffef]")
_CLOSED = re.compile(r"[.!?…:。！？：\"'”’»)」』—]$")
_HYPHENATED_HEADS = {"self", "half", "well", "ill", "twenty", "thirty", "forty", "fifty", "sixty"}
_AFTER_A_HANGING_HYPHEN = {"and", "or", "und", "oder", "et", "ou", "и", "или"}


def assemble(blocks: Iterable[str], *, wrapped: bool) -> str:
    """Join paragraphs into a clean text. A form feed in them is a gap.

    `wrapped` says that a line may end only because the margin came.
    """
    parts: list[str] = []
    gap = False
    for block in blocks:
        for at, piece in enumerate(block.split("\f")):
            gap = gap or at > 0
            paragraph = "".join(_joined_lines(piece, wrapped)).strip()
            if not _LETTER.search(paragraph):
                gap = gap or bool(piece.strip())
                continue
            if parts:
                # Some books make a paragraph of every line.
                runs_on = len(parts[-1]) < 90 and not _CLOSED.search(parts[-1])
                parts.append("\n\n\n" if gap else "\n" if runs_on else "\n\n")
            parts.append(paragraph.lstrip(".,;:] "))
            gap = False
    return _rejoin_cut_words("".join(parts)) + "\n"


def is_verse(lines: list[str]) -> bool:
    """Whether these lines are verse: they begin with capitals, or end well short of any margin."""
    if len(lines) < 2:
        return False
    if _WIDE.search(lines[0]):
        return all(_CLOSED.search(line) or line[-1] in "，、；﹔" for line in lines)
    initials = [letter[0] for line in lines[1:] if (letter := _LETTER.search(line))]
    capitals = sum(map(str.isupper, initials))
    longest = max(map(len, lines))
    if len(lines) == 2:
        return longest < 42 or (capitals == 1 and longest < 62)
    return longest < 36 or capitals >= 0.75 * len(initials)


def _joined_lines(piece: str, wrapped: bool) -> Iterator[str]:
    """Each line of a paragraph, and then what joins it to the next: a space, or a line feed in
    verse.
    """
    piece = piece.replace("_", "").replace("*", "").replace("==", "")
    if "--" in piece:
        piece = _DASH.sub("—", piece)
    lines = [
        line if line.isprintable() and "  " not in line else _SPACES.sub(" ", line)
        for line in map(str.strip, piece.split("\n"))
        if line
    ]
    keep = not wrapped or is_verse(lines)
    for line in lines:
        yield line
        if keep or _BROKEN_END.search(line[-2:]):
            yield "\n"
        elif not _WIDE.match(line[-1]):
            yield " "


def _rejoin_cut_words(text: str) -> str:
    """Join words cut at a line's end. The book's other spellings say if the hyphen is its own."""
    parts = _CUT.split(text)  # the odd ones are a hyphen and a line's end
    cuts = {}
    for at in range(1, len(parts), 2):
        head, tail = _HEAD.search(parts[at - 1][-41:]), _TAIL.match(parts[at + 1])
        if head and tail and tail[0].islower():
            cuts[at] = head[0].lower(), tail[0]
    if not cuts:
        return text
    wanted = {form for a, b in cuts.values() for form in (a, b, a + b, f"{a}-{b}")}
    known: set[str] = set()
    whole = parts.copy()
    for at, (a, b) in cuts.items():
        whole[at - 1], whole[at + 1] = whole[at - 1][: -len(a)], whole[at + 1][len(b) :]
    for portion in in_portions(" ".join(whole)):
        spellings = " ".join(set(portion.lower().split()))
        known |= wanted.intersection(re.findall(r"\w+(?:-\w+)*", spellings))
    # A book that hardly ever ends a line on a hyphen does not cut words at all.
    joined = any(a + b in known for a, b in cuts.values())
    seldom = 2 < len(cuts) < len(text) / 10_000 and not joined
    for at, (a, b) in cuts.items():
        if b in _AFTER_A_HANGING_HYPHEN and a + b not in known:
            continue
        compound = a in _HYPHENATED_HEADS or (min(len(a), len(b)) > 2 and {a, b} <= known)
        keeps_hyphen = f"{a}-{b}" in known or (a + b not in known and (seldom or compound))
        parts[at] = "-" if keeps_hyphen else ""
    return "".join(parts)
