"""Remember a book's own title and dedication, in a text file beside its game's logs.

The first line is the title, and the rest is the dedication. Private text that the player has typed
into the file stays in it.
"""

from pathlib import Path
from typing import NamedTuple

from companion.app.reading.game_reader import GameReader
from companion.base.errors import UserError
from companion.base.files import read_text, write_whole
from companion.base.printing import one_line
from companion.base.prose import parse, public

_LIMITS = {"title": 120, "dedication": 600}  # characters
_LARGEST = 1_000_000  # bytes


class TitlePage(NamedTuple):
    title: str = ""
    dedication: str = ""


def remembered(session: GameReader) -> TitlePage:
    # A mark may open in the title and close below it.
    title, _, dedication = public(_file_text(session)).partition("\n")
    return TitlePage(title.strip(), dedication.rstrip().lstrip("\n"))


def chosen(session: GameReader, title: str | None, dedication: str | None) -> TitlePage:
    """The title page to print: what is given, and in place of None what is remembered."""
    page = remembered(session)
    if title is not None:
        page = page._replace(title=one_line(public(title)))
    if dedication is not None:
        page = page._replace(dedication="\n".join(public(dedication).rstrip().splitlines()))
    for (what, limit), given, text in zip(_LIMITS.items(), (title, dedication), page, strict=True):
        if len(text) > limit:
            where = f" in {_path(session)}" if given is None else ""
            raise UserError(f"A {what} may be {limit} characters long. Shorten it{where}.")
    return page


def remember(session: GameReader, page: TitlePage) -> None:
    if page == remembered(session):
        return
    path, old = _path(session), _file_text(session)
    private = (old[span.start : span.end] for span in parse(old).private)
    text = "\n\n".join((*page, *private)).rstrip() + "\n"
    try:
        write_whole(path, text.encode(errors="replace"))
    except OSError as error:
        raise UserError(
            f"The title and dedication cannot be kept in {path} ({error.strerror}). "
            "Give them again next time."
        ) from error


def _file_text(session: GameReader) -> str:
    path = _path(session)
    return "\n".join(read_text(path, _LARGEST).splitlines()) if path.is_file() else ""


def _path(session: GameReader) -> Path:
    return session.journals / "games" / session.id / "title.txt"
