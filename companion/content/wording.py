"""Filling in a prompt. Its template runs in a sandbox, and a player's text is only ever data.

A template may print facts and choose between wordings. It cannot loop, repeat, assign or call
anything but `verb`, so its work is bounded by its length and it cannot run away.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from jinja2 import StrictUndefined, Template, TemplateError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from companion.rules.pack import Facts
from companion.rules.protocol import QUOTE
from companion.rules.wizard import Person

TEXT_LIMIT = 4000

_FILTERS = ("capitalize", "lower", "upper", "title", "trim", "default", "first", "last", "length")
_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.If, nodes.CondExpr, nodes.Name, nodes.Const),
    *(nodes.Getattr, nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not, nodes.Concat),
    *(nodes.List, nodes.Tuple, nodes.Test),
)
_FORMS = {
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "they": ("they", "them", "their", "theirs", "themself"),
    "it": ("it", "it", "its", "its", "itself"),
    "ve": ("ve", "ver", "vis", "vis", "verself"),
    "xe": ("xe", "xem", "xyr", "xyrs", "xemself"),
    "ze": ("ze", "hir", "hir", "hirs", "hirself"),
    "fae": ("fae", "faer", "faer", "faers", "faerself"),
    "ey": ("ey", "em", "eir", "eirs", "emself"),
}
_STAND_INS = {"friend": "an old friend", "foe": "an old rival"}
_OPENING_STAND_IN = re.compile(rf"(^|[.!?][”\"]? |“)({'|'.join(_STAND_INS.values())})")

_SANDBOX = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_SANDBOX.globals.clear()


class BadTemplate(Exception):
    """A template that cannot be filled in. The message gives the cause."""


@dataclass(frozen=True)
class Someone:
    """A person as a template sees them: a name, with pronouns."""

    name: str
    they: str
    them: str
    their: str
    theirs: str
    themself: str

    def __str__(self) -> str:
        return self.name

    def verb(self, singular: str, plural: str) -> str:
        return plural if self.they == "they" else singular


def someone(name: str, pronouns: str) -> Someone:
    """Pronouns may be a known set (`she/her`, `he/they`), or up to five forms spelt out."""
    typed = [form for form in re.split(r"[/,\s]+", pronouns.lower()) if form]
    known = _FORMS.get(typed[0]) if typed else None
    if known and (len(typed) == 1 or typed[1] in known or typed[1] in _FORMS) and len(typed) < 4:
        return Someone(name, *known)
    if len(typed) < 2 or typed[0] in ("any", "all", "no"):
        return Someone(name, *_FORMS["they"])
    they, them, *rest = typed
    their = rest[0] if rest else them
    theirs = rest[1] if len(rest) > 1 else f"{their.removesuffix('s')}s"
    return Someone(name, they, them, their, theirs, rest[2] if len(rest) > 2 else f"{them}self")


def render(text: str, facts: Facts) -> str:
    filled = fill(
        text,
        {
            "wizard": someone(facts.wizard.name, facts.wizard.pronouns),
            "friend": _cast(facts.friend, "friend"),
            "foe": _cast(facts.foe, "foe"),
            "goal": facts.wizard.goal.rstrip("."),
            "value": facts.value,
            "word": facts.word,
            "spell": facts.spell,
            "ancestor": facts.ancestor,
            "quote": QUOTE,
        },
    )
    return _OPENING_STAND_IN.sub(lambda match: match[1] + match[2].capitalize(), filled)


def fill(text: str, names: Mapping[str, object]) -> str:
    """A template with the given names filled in."""
    if "{" not in text:
        return text.strip()
    try:
        return _template(text).render(names).strip()
    except (TemplateError, TypeError, RecursionError) as error:
        raise BadTemplate(str(error)) from error


def _cast(person: Person | None, role: str) -> Someone:
    return someone(person.name, person.pronouns) if person else someone(_STAND_INS[role], "they")


@lru_cache(maxsize=2048)
def _template(text: str) -> Template:
    tree = _SANDBOX.parse(text)
    for node in tree.find_all(nodes.Node):
        if isinstance(node, nodes.Filter):
            if node.name not in _FILTERS:
                raise BadTemplate(f"the filter `{node.name}` is not one of {', '.join(_FILTERS)}")
        elif isinstance(node, nodes.Call):
            if not (isinstance(node.node, nodes.Getattr) and node.node.attr == "verb"):
                raise BadTemplate("only `verb` may be called")
        elif not isinstance(node, _ALLOWED):
            raise BadTemplate(
                "a prompt may print facts and use `if`, but loops, sums and the like could run "
                f"away, and are stopped (this has a `{type(node).__name__.lower()}`)"
            )
    return _SANDBOX.from_string(tree)
