"""Writes docs/commands.md from the program itself: `python docs/commands.py`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from companion.ui.cli import app

COMMON = ("--game", "--journals", "--json", "--night", "--plain")
OPENING = """\
# Commands

`grimoire` alone plays. Errors go to standard error as a sentence, with exit status 1, or 2 for
wrong usage. `NO_COLOR`, `VISUAL` and `EDITOR` are honoured. `grimoire --install-completion` sets up
your shell, and `grimoire --version` gives the version. [The JSON protocol](json.md) has its own
page. `python docs/commands.py` writes this page from the program.

| Common option | Meaning |
|---|---|
"""


def row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.name.upper()
    else:
        choices = "\\|".join(getattr(parameter.type, "choices", ()))
        value = "" if parameter.is_flag else f" {choices or parameter.metavar or 'TEXT'}"
        name = ", ".join(parameter.opts + parameter.secondary_opts) + value
    return f"| `{name}` | {parameter.help or ''} |\n"


def sections(group: Any, path: str) -> Iterator[str]:
    for name, command in group.commands.items():
        common = [f"`{p.opts[0]}`" for p in command.params if p.opts[0] in COMMON]
        own = "".join(row(p) for p in command.params if p.opts[0] not in COMMON)
        yield f"\n## {path} {name}\n\n{' '.join(command.help.split())}"
        yield f" Takes {', '.join(common)}.\n" if common else "\n"
        yield f"\n| Argument | Meaning |\n|---|---|\n{own}" if own else ""
        if hasattr(command, "commands"):
            yield from sections(command, f"{path} {name}")


def page() -> str:
    root = typer.main.get_command(app)
    common = "".join(row(p) for p in root.params if p.opts[0] in COMMON)
    return OPENING + common + "".join(sections(root, "grimoire"))


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8", newline="\n")
