"""Print and read lines, whatever the terminal's encoding. Control codes in text never act."""

import codecs
import errno
import io
import locale
import os
import re
import select
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Literal, TextIO

from companion.base.encoding import decode, encoding_of
from companion.base.errors import CompanionError
from companion.base.limits import DRAFT_LIMIT, STORED_LIMIT, TooLong
from companion.base.prose import printable
from companion.ui.remedies import worded

Style = Literal["", "title", "dim", "prompt", "warning", "lost"]

MAX_WIDTH = 88  # the longest line that is still pleasant to read
_ANSI_CODES = {"title": "1;33", "dim": "2", "prompt": "3", "warning": "1;31", "lost": "2;9"}
_ASCII_SIGNS = {"♥": "H", "♦": "D", "♣": "C", "♠": "S", "−": "-", "·": "|", "─": "-", "›": ">"}
_ASCII_FALLBACKS = _ASCII_SIGNS | {
    "“": '"',
    "”": '"',
    "‘": "'",
    "’": "'",
    "…": "...",
    "—": "--",
    "–": "-",
}


class EndlessInput(Exception):
    """Piped input went past its limit. It ends the command: the rest must not pass for answers."""

    def __init__(self, limit: int = DRAFT_LIMIT) -> None:
        super().__init__(
            f"The input runs past {limit // 10**6} MB, and an entry can hold 1 MB at most, so it "
            "is read no further and not saved. Split it, and send it again."
        )


def _replace_unencodable(error: UnicodeError) -> tuple[str, int]:
    """A codec error handler: put an ASCII look-alike, or else `?`, for each character."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(
        _ASCII_FALLBACKS.get(c, "?") for c in error.object[error.start : error.end]
    ), error.end


def prepare() -> None:
    """Make printing safe on a terminal that lacks a character, and reading safe on any bytes."""
    codecs.register_error("nearest", _replace_unencodable)
    for stream, errors in (
        (sys.stdout, "nearest"),
        (sys.stderr, "nearest"),
        (sys.stdin, "surrogateescape"),
    ):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):
                # Windows would write a file or a pipe in its code page, and lose most alphabets.
                piped = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
                stream.reconfigure(encoding="utf-8" if piped else None, errors=errors)


def pipe_closed(error: Exception) -> bool:
    """Whether an error only means that nobody is reading. Windows calls that a bad argument."""
    bad_write = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (bad_write and sys.platform == "win32")


def has_unicode() -> bool:
    """Whether suits and braille can be expected to show."""
    chosen = os.environ.get("LC_ALL") or os.environ.get("LC_CTYPE") or os.environ.get("LANG")
    return chosen not in ("C", "POSIX") and "utf" in (sys.stdout.encoding or "utf").lower()


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def width() -> int:
    """The number of columns at which text is wrapped."""
    return max(30, min(MAX_WIDTH, shutil.get_terminal_size().columns - 1))


def say(
    text: str = "",
    style: Style = "",
    *,
    first: str = "",
    indent: str | None = None,
    to: TextIO | None = None,
) -> None:
    """Print text, wrapped on a terminal. `first` leads it, and `indent` each later line."""
    stream = to or sys.stdout
    indent = " " * len(first) if indent is None else indent
    lines: list[str] = []
    for line in printable(worded(text)).split("\n"):
        lead = indent if lines else printable(first)
        if stream.isatty() and len(lead + line) > width():
            lines += textwrap.wrap(
                line,
                width(),
                initial_indent=lead,
                subsequent_indent=indent,
                break_long_words=False,
                break_on_hyphens=False,
            )
        else:
            lines.append((lead + line).rstrip())
    shown = _for_terminal("\n".join(lines))
    if style and _has_colour(stream):
        shown = f"\x1b[{_ANSI_CODES[style]}m{shown}\x1b[0m"
    print(shown, file=stream, flush=True)


def complain(problem: str | CompanionError) -> None:
    """Print a warning or an error to standard error."""
    say(worded(problem), "warning", to=sys.stderr)


def clear() -> None:
    """Wipe the screen, what has scrolled off it, and the lines that the Up key would recall."""
    with suppress(KeyError, AttributeError):
        sys.modules["readline"].clear_history()
    if sys.stdout.isatty() and sys.platform == "win32":
        os.system("cls")
    elif sys.stdout.isatty():
        print("\x1b[H\x1b[2J\x1b[3J", end="", flush=True)


def read_line(prompt: str = "") -> str:
    """One typed line. Raises `EOFError` when the input ends."""
    prompt = _for_terminal(printable(prompt))
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing, and lines of any length)
        if (typed := input(prompt)) == "\x04":  # Ctrl-D, where the system does not act on it
            raise EOFError
        return redecoded(typed, sys.stdin.encoding)
    print(prompt, end="", flush=True)
    line = sys.stdin.buffer.readline(DRAFT_LIMIT + 1)
    if prompt:
        print()
    if not line:
        raise EOFError
    if len(line) > DRAFT_LIMIT:
        raise EndlessInput
    return decoded(line).removesuffix("\n").removesuffix("\r")


def read_piped() -> str:
    """All that is piped in, as one text. Reading stops at the limit."""
    if len(data := sys.stdin.buffer.read(STORED_LIMIT + 1)) > STORED_LIMIT:
        raise TooLong
    return decode(data).strip("\n")


def more_is_piped() -> bool:
    """Whether a pipe has more to be read at once. Where that cannot be told, it is taken to."""
    try:
        return not sys.stdin.isatty() and bool(select.select([sys.stdin], [], [], 0.02)[0])
    except (OSError, ValueError):
        return True


def piped_prose() -> str | None:
    """Read the whole lines that are waiting in the pipe, or return None if there are none.

    It stops before any line that may be a /command or the closing full stop.
    """
    peek = getattr(sys.stdin.buffer, "peek", bytes)
    waiting = peek()
    # A line whose first visible ASCII is a slash, or whose only visible ASCII is a full stop.
    command = re.search(rb"(?m)^[^!-~\n]*+(?:/|\.[^!-~\n]*+$)", waiting)
    if not (end := command.start() if command else waiting.rfind(b"\n") + 1):
        return None
    return decoded(sys.stdin.buffer.read(end)).replace("\r\n", "\n").removesuffix("\n")


def pasting() -> bool:
    """Whether more lines have already arrived from the terminal, as they do in a paste."""
    if sys.platform == "win32":
        import msvcrt

        return sys.stdin.isatty() and msvcrt.kbhit()
    return sys.stdin.isatty() and bool(select.select([sys.stdin], [], [], 0.02)[0])


def half_typed() -> str:
    """What had been typed on the line when Ctrl-C was pressed."""
    readline = sys.modules.get("readline")
    return redecoded(readline.get_line_buffer()) if readline and sys.stdin.isatty() else ""


def confirm(question: str) -> bool:
    """Print a warning, and ask whether to go ahead. The default is no."""
    say(question, "warning")
    return read_line("Go ahead? [y/N] ").strip().lower() in ("y", "yes")


def decoded(data: bytes) -> str:
    """Piped text: UTF-8 if it can be, or else in the code page of the system."""
    for encoding in ("utf-8-sig", sys.stdin.encoding, locale.getencoding()):
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    return data.decode(encoding_of(data), errors="replace")


def redecoded(text: str, encoding: str = "") -> str:
    """An argument or a typed line as it was meant, where the locale could not decode it."""
    if any("\udc80" <= c <= "\udcff" for c in text):
        with suppress(UnicodeError):
            return decoded(text.encode(encoding or sys.getfilesystemencoding(), "surrogateescape"))
    return text


@contextmanager
def progress() -> Iterator[Callable[[str, float], None]]:
    """A callback that shows long work as a bar. Nothing is shown or imported until it is used."""
    bar = task = None

    def report(what: str, done: float) -> None:
        nonlocal bar, task
        if not sys.stderr.isatty():
            return
        if bar is None or task is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn()
            bar = Progress(
                *columns, TaskProgressColumn(), console=Console(stderr=True), transient=True
            )
            bar.start()
            task = bar.add_task("", total=None)
        bar.update(task, description=printable(what), completed=done, total=1 if done else None)

    try:
        yield report
    finally:
        if bar is not None:
            bar.stop()


def spinner(doing: str) -> AbstractContextManager[object]:
    """Shows that work of unknown length is going on."""
    from rich.console import Console

    return Console(stderr=True).status(doing)


def _for_terminal(text: str) -> str:
    """The text, with ASCII for suits and other signs if the terminal lacks Unicode."""
    return text if has_unicode() else text.translate(str.maketrans(_ASCII_SIGNS))


def _has_colour(stream: TextIO) -> bool:
    understood = os.environ.get("TERM", "") not in ("", "dumb") or "WT_SESSION" in os.environ
    return stream.isatty() and understood and not os.environ.get("NO_COLOR")
