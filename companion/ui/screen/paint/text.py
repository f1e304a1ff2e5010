"""Wrap, align and box text. It all comes through `styled`, so none is read as markup."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from rich.console import Console
from rich.style import Style
from rich.text import Span, Text

from companion.base.prose import printable
from companion.ui.remedies import COMMANDS, worded

Lines = list[Text]
Part = str | Text | tuple[str, str]  # the pair is some text and the name of its style
Align = Literal["left", "center", "right"]

BLANK = Text()
# The screen can do these itself. For the rest, it names the command.
_REMEDIES = COMMANDS | {
    "game-over": "The menu has Other games, or a new one.",
    "see-games": "The menu lists them, under Other games.",
    "list-games": "The menu lists them, under Other games.",
    "list-main-games": "The menu lists those, under Other games.",
    "muse-on": "Settings, in the menu, brings it back.",
    "muse-resume": "Ask again: it goes on from where it stopped.",
    "export-elsewhere": "Close any program that has it open, and try again.",
}
_WRAPPING_CONSOLE = Console()
_CARD = re.compile(r"(?:\b(?:10|[2-9AJQK]))?[♥♦♣♠]")
_LINE_BREAKS = str.maketrans({"\t": " ", "\u2028": "\n", "\u2029": "\n"})


def styled(*parts: Part, style: str = "") -> Text:
    """Join parts into one styled text, which is safe to show and is never read as markup.

    A part is a string, a `Text`, or a string with the name of its style from `themes`. `style` lies
    under them all. A message's remedies are worded for this front end.
    """
    line = Text()
    for part in parts:
        if isinstance(part, Text):
            line.append_text(part)
        else:
            words, own = (part, None) if isinstance(part, str) else part
            line.append(printable(worded(words, _REMEDIES)).translate(_LINE_BREAKS), own or None)
    if style:
        line.stylize_before(style)
    return line


def suited(words: str, style: str = "") -> Text:
    """Text in which each card that is named has its suit's colour."""
    line = styled(words, style=style)
    for card in _CARD.finditer(line.plain):
        line.stylize("red" if card[0][-1] in "♥♦" else "black", *card.span())
    return line


def with_style(line: Text, style: str | Style) -> Text:
    """A copy, with a style laid over it."""
    line = line.copy()
    line.stylize(style)
    return line


@lru_cache(maxsize=1024)
def click_style(key: str) -> Style:
    """A style that makes a click on its text the same as pressing this key."""
    return Style(meta={"press": key})


def clickable(line: Text, key: str) -> Text:
    """Text on which a click is the same as this key."""
    return with_style(line, click_style(key))


def wrap(text: Text, width: int, lead: Part = "") -> Lines:
    """Text folded to a width. `lead` goes before the first line, and the others hang."""
    first = styled(lead)
    room = max(4, width - first.cell_len)
    if "\n" not in text.plain and text.cell_len <= room:
        return [first + text]
    lines = _wrapped(text.plain, tuple(text.spans), room)
    hanging = Text(" " * first.cell_len)
    return [(hanging if at else first) + line for at, line in enumerate(lines)]


@lru_cache(maxsize=512)
def _wrapped(plain: str, spans: tuple[Span, ...], width: int) -> tuple[Text, ...]:
    lines = tuple(Text(plain, spans=list(spans)).wrap(_WRAPPING_CONSOLE, width))
    for line in lines:
        line.rstrip()
    return lines


def fit(line: Text, width: int, align: Align = "left") -> Text:
    """One line of exactly this width."""
    line = line.copy()
    if "\n" in line.plain:
        line.plain = line.plain.replace("\n", " ")
    if width < 1:
        return Text()
    if line.cell_len > width:
        line.truncate(width, overflow="ellipsis")
    spare = width - line.cell_len
    left = {"left": 0, "center": spare // 2, "right": spare}[align]
    line.pad_left(left)
    line.pad_right(spare - left)
    return line


def at_most(lines: Lines, rows: int, width: int) -> Lines:
    """The first lines, ending in an ellipsis if there were more."""
    if len(lines) <= rows:
        return lines
    if rows < 1:
        return []
    return [*lines[: rows - 1], fit(lines[rows - 1] + styled((" …", "soft")), width)]


def blank_if(wanted: bool) -> Lines:
    """One blank line if it is wanted, and else no line."""
    return [BLANK] if wanted else []


def padded(lines: Lines, rows: int, *, middle: bool = False) -> Lines:
    """Exactly so many lines. In the `middle` they sit a little high, as on a title page."""
    above = max(0, rows - len(lines)) * 2 // 5 if middle else 0
    return ([BLANK] * above + lines + [BLANK] * rows)[: max(rows, 0)]


def centred(lines: Iterable[Text], width: int) -> Lines:
    return [fit(line, width, "center") for line in lines]


def spread(left: Text, right: Text, width: int) -> Text:
    """Two texts at the two ends of a line. The left one is cut if both do not fit."""
    return fit(left, width - right.cell_len - 1) + Text(" ") + right


def beside(*columns: tuple[Sequence[Text], int], gap: int = 1) -> Lines:
    """Blocks side by side, each given with its width."""
    rows = max((len(lines) for lines, _ in columns), default=0)
    return [
        Text(" " * gap).join(
            fit(lines[row] if row < len(lines) else BLANK, width) for lines, width in columns
        )
        for row in range(rows)
    ]


def stacked(blocks: Iterable[Lines], gap: int = 1) -> Lines:
    """Blocks one below another. An empty one takes no room."""
    lines: Lines = []
    for block in blocks:
        if block and lines:
            lines += [BLANK] * gap
        lines += block
    return lines


def grid(blocks: Sequence[Lines], across: int, width: int, gap: int = 1, leading: int = 0) -> Lines:
    """Blocks of one `width`, `across` to a row, with `gap` columns and `leading` rows between."""
    rows = (blocks[at : at + across] for at in range(0, len(blocks), across))
    return stacked((beside(*((b, width) for b in row), gap=gap) for row in rows), leading)


def flow(items: Iterable[Text], width: int, gap: str = " ") -> Lines:
    """Things set in lines like words, and never broken."""
    lines: Lines = []
    for item in items:
        if lines and lines[-1].cell_len + len(gap) + item.cell_len <= width:
            lines[-1] += styled((gap, "faint"), item)
        else:
            lines.append(item)
    return lines


def rule(title: str, width: int, aside: str = "", style: str = "title") -> Text:
    """`Title ──────── aside`"""
    left, right = suited(title, style), styled((f" {aside}" if aside else "", "soft"))
    space = " " if title else ""
    dashes = width - left.cell_len - len(space) - right.cell_len
    if dashes < 2:
        return fit(left, width)
    return styled(left, space, ("─" * dashes, "faint"), right)


def flourish(width: int) -> Text:
    """A centred ornamental divider."""
    return fit(styled(("────── ", "faint"), ("✦", "gold"), (" ──────", "faint")), width, "center")


def boxed(lines: Lines, width: int, style: str = "faint", heavy: bool = False) -> Lines:
    """Lines in a frame. `width` is the frame's, and four less is left for them."""
    top_left, top_right, bottom_left, bottom_right, across, down = "┏┓┗┛━┃" if heavy else "╭╮╰╯─│"
    side = styled((down, style))
    return [
        styled((top_left + across * (width - 2) + top_right, style)),
        *(styled(side, " ", fit(line, width - 4), " ", side) for line in lines),
        styled((bottom_left + across * (width - 2) + bottom_right, style)),
    ]
