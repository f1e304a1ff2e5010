"""Reading the TOML that players type: settings, rulesets and packs."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.base.errors import UserError
from companion.base.files import read_text

if TYPE_CHECKING:
    from pydantic import ValidationError

SIZE_LIMIT = 2_000_000

# What word processors and pasting do to a file, and the remedy for each.
_SLIPS = (
    (r"= ?[“‘„]", 'Put text between straight quotes, "like this".'),
    (r"(?m)^```", "Remove the lines of backticks around it."),
    ("\xa0=|=\xa0", "It has a no-break space beside a `=`: type an ordinary one."),
)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, SIZE_LIMIT), path)


def parse_toml(text: str, path: Path | str) -> dict[str, Any]:
    try:
        found = tomllib.loads(text)
        repr(found)  # Python reads a number of any length in hexadecimal, but will not print it
        return found
    except tomllib.TOMLDecodeError as error:
        remedy = next((said for slip, said in _SLIPS if re.search(slip, text)), "Mend that line.")
        raise UserError(f"{path} is not valid TOML: {error}. {remedy}") from error
    except ValueError as error:
        raise UserError(f"{path} has a number of thousands of digits. Shorten it.") from error
    except RecursionError as error:
        raise UserError(f"{path} has brackets nested too deeply. Flatten them.") from error


def suggest(typed: str, known: Iterable[str]) -> str:
    """Advice for a name that is not `known`: the closest that is, or else the whole list."""
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(typed.lower(), names, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(names)}."


def faults(error: "ValidationError", keys: Iterable[str]) -> list[str]:
    """What pydantic found, as sentences."""
    found = []
    for fault in error.errors():
        key = next((str(part) for part in reversed(fault["loc"]) if isinstance(part, str)), "")
        if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            found.append(f"`{key}` is an unknown key. {suggest(key, keys)}")
        elif fault["type"] == "missing":
            found.append(f"`{key}` is missing. Add it.")
        elif fault["type"] == "string_too_short" and not str(fault["input"]).strip():
            found.append(f"`{key}` is empty. Write something between its quotes.")
        else:
            message = (
                fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            )
            found.append(f"`{key}` is not right: {message}." if key else f"{message}.")
    return found
