"""Write commands.md, beside this file, from the program itself."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from companion.ui.cli import app

COMMON = ("--game", "--journals", "--json", "--night", "--plain")
OPENING = """\
# Commands

`grimoire` alone plays. `grimoire COMMAND --help` explains each option. Errors go to standard
error, with exit status 1, or 2 for wrong usage. `--install-completion` sets up your shell. These
options are taken wherever they apply:

"""


def spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.name.upper())
    return str((parameter.opts + parameter.secondary_opts)[-1 if parameter.secondary_opts else 0])


def lines(group: Any, path: str = "") -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from lines(command, f"{path}{name} ")
            continue
        own = [spelling(each) for each in command.params if each.opts[0] not in COMMON]
        job = " ".join(command.help.split()).partition(". ")[0].removesuffix(".")
        yield f"- `{' '.join([path + name, *own])}`: {job[0].lower()}{job[1:]}.\n"


def page() -> str:
    root = typer.main.get_command(app)
    common = (f"`{p.opts[0]}`: {p.help}" for p in root.params if p.opts[0] in COMMON)
    return OPENING + "  \n".join(common) + "\n\n" + "".join(lines(root))


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8", newline="\n")
