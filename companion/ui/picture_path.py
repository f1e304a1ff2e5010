"""Read the picture whose path a player has typed, for the front ends that run in a terminal."""

import shlex
from pathlib import Path

from companion.app.session import Session
from companion.app.writing.attachments import PICTURE_LIMIT, Attachment, check_whole
from companion.base.errors import UserError
from companion.rules.engine.protocol import Event


def send_typed(session: Session, text: str) -> list[Event]:
    """Answer the pending decision. Where that wants a file, the text is its path."""
    decision = session.decision
    if decision and decision.upload and text.strip():
        picture = read_picture(text, session.journals)
        check_whole(picture, session.host)
        return session.attach(picture)
    return session.answer(text)


def read_picture(typed: str, folder: Path, limit: int = PICTURE_LIMIT) -> Attachment:
    """Read the file at a typed path, which may also be relative to the journals `folder`.

    One byte more than `limit` is read, so that the caller can tell that a file is too big.
    """
    try:
        source = _find_file(typed.strip(), folder)
        with source.open("rb") as file:
            return Attachment(str(source), file.read(limit + 1))
    except OSError as error:
        raise UserError(
            f"The picture cannot be read ({error.strerror}). Check its name and permissions."
        ) from error


def _find_file(typed: str, folder: Path) -> Path:
    """The file meant by a path that was typed, or quoted by dragging it into the terminal."""
    spellings = [typed, typed.strip("\"'")]
    if "\\ " in typed and "'" not in typed and '"' not in typed:
        spellings += shlex.split(typed.rstrip("\\"))[:1]
    for spelling in spellings:
        own = Path.home() / spelling[2:] if spelling.startswith("~/") else Path(spelling)
        for path in (own, folder / own):
            if path.is_file():
                return path
    raise UserError(f"There is no file at {typed}. Check its name and its folder.")
