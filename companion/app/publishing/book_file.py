"""Keep a player's choices for their book in one text file, beside their game's logs.

The choices are changed a field at a time, so that two editors do not undo each other's work. A
field is named as in the file (`foreword`), or by its table and key (`nights.2026-12-25`,
`entries_left_out.ID`). Its value is text: a switch is `yes` or empty.

The file holds private text as it was typed. `public_choices` is what a book may print.
"""

import hashlib
import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from companion.app.reading.game_reader import GameReader
from companion.base.encoding import with_line_feeds
from companion.base.errors import UserError
from companion.base.files import read_text
from companion.base.printing import one_line
from companion.base.prose import parse, public
from companion.base.temporary import write_players_file
from companion.press.book.choices import DESIGNS, BookChoices

# `DESIGNS` is defined in a package that front ends may not import.
__all__ = [
    "DESIGNS",
    "BookChoices",
    "BookFile",
    "change",
    "check",
    "digest",
    "public_choices",
    "read",
]

YES = "yes"
_USUAL = {each.name: getattr(BookChoices(), each.name) for each in fields(BookChoices)}
_LIMITS = {"title": 120, "author": 120, "dedication": 600, "acts": 120, "nights": 120}  # characters
_LIMITS |= {"foreword": 100_000, "afterword": 100_000}
_CALLED = {"author": "name", "acts": "title of an act", "nights": "title of a night"}
_KEYS = {"acts": r"\d{1,2}", "nights": r"\d{4}-\d\d-\d\d"}  # of each table
_COVER = re.compile(r"|seal|none|spell \d+")
_MANY_WORDS = 8  # a change that takes away so many at once leaves the old wording in the file
_LARGEST = 20_000_000  # bytes
_HEADER = "Your choices for this game's book. Change them here, or on the page “Make the book”."


class Wording(NamedTuple):
    """Words of the player's that a change has replaced. They are in no book."""

    field: str
    text: str


@dataclass(frozen=True)
class BookFile:
    choices: BookChoices  # with their private text
    replaced: tuple[Wording, ...] = ()

    @property
    def fields(self) -> dict[str, str]:
        """Every field but those of a table or a list that are not there."""
        found: dict[str, str] = {}
        for name, value in vars(self.choices).items():
            if isinstance(value, frozenset):
                found |= {f"{name}.{id}": YES for id in value}
            elif isinstance(value, Mapping):
                found |= {f"{name}.{key}": text for key, text in value.items()}
            else:
                found[name] = value if isinstance(value, str) else YES if value else ""
        return found


def path_of(session: GameReader) -> Path:
    return session.journals / "games" / session.id / "book.toml"


def is_field(name: str) -> bool:
    table, dot, key = name.partition(".")
    if not isinstance(_USUAL.get(table), frozenset | Mapping):
        return table in _USUAL and not dot
    return bool(re.fullmatch(_KEYS.get(table, r".{1,200}"), key))


def digest(value: str) -> str:
    """What an editor remembers of a field's value, to tell later whether it has changed."""
    return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:12] if value else ""


def check(choices: BookChoices) -> None:
    """Refuse public choices that no book has room for. They may be kept meanwhile."""
    for name, value in BookFile(choices).fields.items():
        table = name.partition(".")[0]
        if table in _LIMITS and len(value) > _LIMITS[table]:
            called = _CALLED.get(table, table)
            raise UserError(f"The {called} may be {_LIMITS[table]:,} characters long. Shorten it.")


def _unknown_choice(choices: BookChoices) -> str:
    if choices.design not in DESIGNS:
        return f"the design must be one of {', '.join(DESIGNS)}"
    if not _COVER.fullmatch(choices.cover):
        return "the cover must be seal, none, a spell such as “spell 1”, or empty"
    return ""


def read(session: GameReader) -> BookFile:
    """Raises `UserError` if the file is damaged: a book without it could show what is left out."""
    path = path_of(session)
    found = _parsed(read_text(path, _LARGEST), path) if path.is_file() else BookFile(BookChoices())
    # Release 1.1 kept the title and the dedication in a file of their own. It holds until the next
    # change takes it in. A private mark in it may open in the title and close below.
    if (old := path.with_name("title.txt")).is_file():
        text = "\n".join(read_text(old, _LARGEST).splitlines())
        title, _, dedication = public(text).partition("\n")
        given = {"title": title.strip(), "dedication": dedication.rstrip().lstrip("\n")}
        kept = [Wording(name, found.fields[name]) for name in given if found.fields[name]]
        kept += [Wording("dedication", text)] if parse(text).private else []
        found = BookFile(_with(found.choices, given), (*found.replaced, *kept))
    return found


def public_choices(session: GameReader, given: Mapping[str, str] | None = None) -> BookChoices:
    """The choices less all that is private, with any `given` fields in the place of the file's."""
    choices, shown = _with(read(session).choices, given or {}), {}
    for name, value in BookFile(choices).fields.items():
        if value and name.partition(".")[0] in _LIMITS:
            with session.lock:
                shown[name] = session.public.prose.public_part(value).text
    return _with(choices, shown)


def change(
    session: GameReader, values: Mapping[str, str], seen: Mapping[str, str] | None = None
) -> None:
    """Give some fields new values. `seen` has the `digest` of each as the player last saw it."""
    with session.lock:
        if _with((now := read(session).choices), values) == now:
            return
        with session.host.locked(session.id):
            before = read(session)
            old = before.fields
            replaced = [
                Wording(name, old[name])
                for name, new in values.items()
                if name.partition(".")[0] in _LIMITS
                and _is_worth_keeping(
                    old.get(name, ""), new, None if seen is None else seen.get(name, "")
                )
            ]
            kept = (*before.replaced, *(each for each in replaced if each not in before.replaced))
            _write(session, BookFile(_with(before.choices, values), kept))


def _is_worth_keeping(old: str, new: str, seen: str | None) -> bool:
    """Whether a change loses many words, or any that the player did not have before them."""
    if old in new:
        return False
    unseen = "%%" in old if seen is None else seen != digest(old)
    lost = Counter(old.split()) - Counter(new.split())
    # Some scripts put no spaces between their words.
    return unseen or lost.total() >= _MANY_WORDS or len(old) - len(new) >= 5 * _MANY_WORDS


def _with(choices: BookChoices, values: Mapping[str, str]) -> BookChoices:
    changed: dict[str, Any] = dict(vars(choices))
    for name, value in values.items():
        table, _, key = name.partition(".")
        held = changed[table]
        if isinstance(held, frozenset):
            changed[table] = held | {key} if value else held - {key}
        elif isinstance(held, Mapping):
            changed[table] = {k: text for k, text in {**held, key: value}.items() if text}
        else:
            changed[name] = bool(value) if isinstance(held, bool) else value
    choices = replace(choices, **changed)
    if why := _unknown_choice(choices):
        raise UserError(f"That cannot be chosen: {why}.")
    return choices


def _parsed(text: str, path: Path) -> BookFile:
    def damaged(why: str) -> UserError:
        return UserError(f"{path} cannot be read: {why}. Correct it in a text editor.")

    try:
        data = tomllib.loads(with_line_feeds(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise damaged(one_line(str(error))) from error
    replaced = data.pop("replaced", [])
    if not isinstance(replaced, list) or not all(
        _is_table(each) and set(each) == set(Wording._fields) for each in replaced
    ):
        raise damaged("each [[replaced]] must have only a field and a text, and come last")
    for name, value in data.items():
        usual = _USUAL.get(name)
        if usual is None:
            raise damaged(f"“{name[:40]}” is none of {', '.join(_USUAL)}")
        if isinstance(usual, frozenset):
            if not (isinstance(value, list) and all(isinstance(id, str) for id in value)):
                raise damaged(f'{name} must be a list of entries, such as ["3fa90c1d22be"]')
            data[name] = frozenset(value)
        elif isinstance(usual, Mapping):
            if not (_is_table(value) and all(is_field(f"{name}.{key}") for key in value)):
                example = "1" if name == "acts" else "2026-12-25"
                raise damaged(f'each line under [{name}] must be like {example} = "A title"')
        elif not isinstance(value, type(usual)):
            wanted = "true or false" if isinstance(usual, bool) else "between quotation marks"
            raise damaged(f"{name} must be {wanted}")
    if why := _unknown_choice(choices := BookChoices(**data)):
        raise damaged(why)
    return BookFile(choices, tuple(Wording(**each) for each in replaced))


def _is_table(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _write(session: GameReader, file: BookFile) -> None:
    """Change only the lines that differ, so that the player's comments stay."""
    import tomlkit

    def item(value: Any) -> Any:
        if isinstance(value, frozenset):
            return tomlkit.item(sorted(value)).multiline(True)
        if isinstance(value, Mapping):
            return {key: item(text) for key, text in sorted(value.items())}
        if isinstance(value, str) and "\n" in value and "\r" not in value:
            return tomlkit.string(value, multiline=True)
        return value

    path = path_of(session)
    text = read_text(path, _LARGEST) if path.is_file() else f"# {_HEADER}\n"
    on_disk, document = _parsed(text, path), tomlkit.parse(with_line_feeds(text))
    for name, value in vars(file.choices).items():
        if value != getattr(on_disk.choices, name):
            document[name] = item(value)
    for wording in file.replaced[len(on_disk.replaced) :]:
        document.setdefault("replaced", tomlkit.aot()).append(item(wording._asdict()))
    if len(data := tomlkit.dumps(document).encode(errors="replace")) > _LARGEST:
        raise UserError(f"{path} is full. Delete some of its replaced wordings, in a text editor.")
    try:
        write_players_file(path, data)
        path.with_name("title.txt").unlink(missing_ok=True)
        session.host.make_durable()
    except OSError as error:
        raise UserError(
            f"Your choices for the book cannot be kept in {path} ({error.strerror}). "
            "Free some space, or check its permissions."
        ) from error
