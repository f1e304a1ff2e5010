"""Run the player's own editor on a file."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from companion.app.session import Session
from companion.base.errors import UserError
from companion.base.limits import STORED_LIMIT

AT_ONCE = 2.0  # seconds; an editor that hands the file to a window is back sooner than this
Suspend = Callable[[], AbstractContextManager[object]]
_KEPT = "Anything saved in {} is kept."


def edit_draft(
    session: Session, text: str, *, place: str, was: str = "", suspend: Suspend = nullcontext
) -> tuple[str, UserError | None]:
    """Let the player edit a draft in their own editor, and return the text and any error.

    What they saved is returned even if the editor failed, and replaces the draft that `was` last
    kept. `place` is the draft's, as `EditorDrafts` names it; empty for the pending decision.
    `suspend` gives the terminal up to the editor.
    """
    path, failure = session.drafts.as_file(text, free=bool(place)), None
    try:
        with suspend():
            edit_file(path, session.settings.editor)
    except UserError as error:
        failure = error
    if (saved := session.drafts.from_file(path)) is None:
        return text, failure
    session.drafts.take_from_file(path, saved, place, was)
    return saved, failure


def edit_file(path: Path, command: str = "") -> None:
    """Open a file in the given editor, or else VISUAL's or EDITOR's, and wait for it to close."""
    given = (command, os.environ.get("VISUAL", ""), os.environ.get("EDITOR", ""))
    words = _split_command(next((each for each in given if each.strip()), "")) or _default_editor()
    name, before, began = Path(words[0]).name, _fingerprint(path), time.monotonic()
    try:
        with _leaving_ctrl_c_to_the_editor():
            status = subprocess.run([*words, str(path.absolute())], check=False).returncode
    except OSError as error:
        raise UserError(
            f"The editor {words[0]} cannot be started ({error.strerror}). "
            "Set VISUAL or EDITOR to the command of one that is installed."
        ) from error
    if status:
        raise UserError(f"The editor {name} stopped with an error ({status}). {_KEPT.format(path)}")
    if time.monotonic() - began < AT_ONCE and _fingerprint(path) == before:
        raise UserError(
            f"The editor {name} came back at once, with nothing changed. If it opens a window of "
            f'its own, tell it to wait, as in EDITOR="code --wait". {_KEPT.format(path)}'
        )


def _split_command(command: str) -> list[str]:
    """Split a command line into its arguments, so that no shell sees it or the file's name."""
    if shutil.which(command):  # a bare path, which may hold spaces
        words = [command]
    else:
        reader = shlex.shlex(command, posix=True)
        reader.whitespace_split, reader.commenters = True, ""
        reader.escape = "" if sys.platform == "win32" else "\\"
        try:
            words = list(reader)
        except ValueError as error:
            raise UserError(
                f"The editor command {command} has a quotation mark or backslash left open. "
                "Mend it in VISUAL, EDITOR or the settings."
            ) from error
    if words:
        program = os.path.expandvars(os.path.expanduser(words[0]))  # noqa: PTH111
        words[0] = shutil.which(program) or program  # on Windows, this finds code.cmd
    return words


def _default_editor() -> list[str]:
    if sys.platform == "win32":
        return ["notepad"]
    for name in ("sensible-editor", "nano", "micro", "vim", "vi"):
        if shutil.which(name):
            return [name]
    raise UserError("No editor was found. Set VISUAL or EDITOR to the command of one.")


def _fingerprint(path: Path) -> bytes | None:
    """A file's start and its size, to tell whether it has changed. None if it is unreadable."""
    try:
        with path.open("rb") as file:
            return file.read(STORED_LIMIT) + str(path.stat().st_size).encode()
    except OSError:
        return None


@contextmanager
def _leaving_ctrl_c_to_the_editor() -> Iterator[None]:
    """Ignore Ctrl-C, which would stop this program and so kill the editor with its text."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
