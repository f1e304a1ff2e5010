"""Find the last move of a log, without reading the rest."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from companion.journal.logs.log_lines import MoveLine, decode
from companion.journal.logs.stored_state import StoredState


def last_move(path: Path | str) -> MoveLine | None:
    """The last whole move. Its state cannot be had, if that is a patch."""
    return next(_moves_backwards(path), None)


def last_move_with_state(path: Path | str) -> MoveLine | None:
    """The last whose state can be had. This reads back to a state that is stored whole."""
    moves = []
    for move in _moves_backwards(path):
        moves.append(move)
        if not move.stored.bases:
            break
    last, above = None, dict[str, StoredState]()
    for move in reversed(moves):
        if move.stored.link(above):
            last, above[move.id] = move, move.stored
    return last


def _moves_backwards(path: Path | str) -> Iterator[MoveLine]:
    for raw in _lines_backwards(path):
        with suppress(ValueError):
            if b'"parent"' in raw and isinstance(line := decode(raw), MoveLine):
                yield line


def _lines_backwards(path: Path | str) -> Iterator[bytes]:
    with open(path, "rb") as file:  # noqa: PTH123
        end, size, unfinished = file.seek(0, os.SEEK_END), 16_384, b""
        while end:
            start = file.seek(max(0, end - size))
            unfinished, *lines = (file.read(end - start) + unfinished).split(b"\n")
            yield from reversed(lines)
            end, size = start, size * 4
        yield unfinished
