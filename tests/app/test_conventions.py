"""What docs/architecture.md says of the source, where import-linter cannot hold it."""

import ast
import re
from collections import Counter
from pathlib import Path
from string import Formatter

from companion.base.messages import REMEDIES
from companion.ui.remedies import COMMANDS

PACKAGE = Path(__file__).parents[2] / "companion"
TREES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}


def nodes(kind, *, ui=None):
    for name, tree in TREES.items():
        if ui in (None, name.startswith("ui/")):
            yield from ((name, node) for node in ast.walk(tree) if isinstance(node, kind))


def test_no_class_name_is_used_twice():
    names = Counter(node.name for _, node in nodes(ast.ClassDef) if node.name[0] != "_")
    assert [name for name, count in names.items() if count > 1] == []


def test_nothing_below_the_front_ends_names_a_command_or_a_flag():
    docstrings = {id(node.value) for _, node in nodes(ast.Expr)}
    texts = (
        (name, node.value)
        for name, node in nodes(ast.Constant, ui=False)
        if isinstance(node.value, str) and id(node) not in docstrings
    )
    assert [each for each in texts if re.search(r"`grimoire|[ `]--[a-z]| -o\b", each[1])] == []


def test_front_ends_do_not_reach_inside_a_session():
    inside = [
        (name, node.lineno)
        for name, node in nodes(ast.Attribute, ui=True)
        if node.attr in ("journal", "folder", "state", "pack")
        and ast.unparse(node.value).endswith("session")
    ]
    assert inside == []


def test_every_remedy_is_used_and_given_the_facts_that_its_wordings_need():
    assert COMMANDS.keys() == REMEDIES.keys()
    used = set()
    for _, call in nodes(ast.Call):
        if getattr(call.func, "id", "") == "remedy":
            code = call.args[0].value
            needed = {part[1] for part in Formatter().parse(REMEDIES[code] + COMMANDS[code])}
            assert needed - {None} <= {keyword.arg for keyword in call.keywords}, code
            used.add(code)
    assert used == set(REMEDIES)


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(?:…)*+` wrongly. Write `(?>(?:…)*)`."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    texts = ((name, node.value) for name, node in nodes(ast.Constant))
    assert [name for name, text in texts if isinstance(text, str) and possessive.search(text)] == []
