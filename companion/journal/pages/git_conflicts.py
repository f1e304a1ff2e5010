"""Resolve git's conflict marks on a page, keeping the writing of both sides apart and whole."""

import codecs
from pathlib import Path

from companion.base import encoding
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.base.temporary import write_players_file
from companion.journal import disk
from companion.journal.pages import escaping, page_parser
from companion.journal.pages.page_writer import in_line_ends_of
from companion.journal.pages.private_copies import merged_for_good

_Chunks = dict[tuple[str, int], list[str]]  # each entry's lines, by its id and which of that id


def resolve(page: Path, backups: Path) -> Path:
    """Write the page again without its marks, and give the file that keeps it as it was."""
    old = page_parser.read(page)
    if not encoding.is_valid(old, "utf-8"):  # its letters may be misread, so none is written back
        raise UserError(f"{page} is not in UTF-8, so it is left alone. Save it as UTF-8 first.")
    text = resolved(page_parser.text_of(old))
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    backup = backups / f"{disk.random_id()}-{page.name}"
    backups.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(backup, old, private=True)
    disk.flush_folder(backups)
    if page_parser.read(page) != old:
        raise UserError(f"{page} was changed just now, so it is left alone. Try again.")
    write_players_file(page.resolve(), mark + in_line_ends_of(old, text))
    return backup


def resolved(text: str) -> str:
    """A page's text without its conflict marks, with the sides merged entry by entry.

    Git shares like lines between two entries, so only deleting its marks would join them.
    """
    first, *others = (_split_by_entry(side) for side in page_parser.conflict_sides(text))
    for other in others:
        first = _merged_sides(first, other)
    texts = ["\n".join(lines) for lines in first.values()]
    return "\n\n".join(each.rstrip("\n") for each in texts if each.strip()) + "\n"


def _split_by_entry(lines: list[str]) -> _Chunks:
    key = ("", 0)
    found: _Chunks = {key: []}
    for line in lines:
        if marker := page_parser.MARKER.match(line):
            key = (marker[1], 0)
            while key in found:
                key = (marker[1], key[1] + 1)
        found.setdefault(key, []).append(line)
    return found


def _merged_sides(ours: _Chunks, theirs: _Chunks) -> _Chunks:
    """The entries of both sides. One that only theirs has goes before the next that both have."""
    before: dict[tuple[str, int], _Chunks] = {}
    waiting: _Chunks = {}
    for key, lines in theirs.items():
        if key in ours:
            before[key], waiting = waiting, {}
        else:
            waiting[key] = lines
    found: _Chunks = {}
    for key, lines in ours.items():
        found |= before.get(key, {})
        found[key] = _merged_entry(lines, theirs.get(key, lines))
    return found | waiting


def _merged_entry(ours: list[str], theirs: list[str]) -> list[str]:
    if escaping.trim(ours) == escaping.trim(theirs):
        return ours
    (our_head, our_body), (their_head, their_body) = _head_and_body(ours), _head_and_body(theirs)
    head, body = merged_for_good(our_head, their_head), merged_for_good(our_body, their_body)
    mark = ("", escaping.PROSE) if our_head or their_head else ()
    return [*filter(None, [head]), *mark, body, escaping.closers(body)]


def _head_and_body(lines: list[str]) -> tuple[str, str]:
    """What stands above the prose mark, and below."""
    at = next((at for at, line in enumerate(lines) if line.strip() == escaping.PROSE), -1)
    head, body = lines[: max(at, 0)], lines[at + 1 :]
    return escaping.trim(head), escaping.trim(escaping.without_closers(body))
