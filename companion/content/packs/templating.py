"""Fill in a prompt's template, in a sandbox. A player's text is only ever data.

A template may print facts and choose between wordings. It cannot loop, repeat, assign or call
anything but `verb` and `does`, so its work is bounded by its length and it cannot run away.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from jinja2 import StrictUndefined, Template, TemplateError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from companion.base.toml import suggest
from companion.rules.engine import grammar
from companion.rules.engine.protocol import QUOTE
from companion.rules.packs.pack import Facts
from companion.rules.packs.storylet import LORE_ROLES, WORLD_WORDS
from companion.rules.wizard import Person

TEXT_LIMIT = 4000
_NAMED = (*LORE_ROLES, "who", "threat")  # these have pronouns, whatever their kind
STORY_FACTS = (*_NAMED, *WORLD_WORDS, "location", "tower", "began", "outcome", "were", "are")

_ABOUT = ("name", "one", "group", "at")
_PRONOUNS = ("they", "them", "their", "theirs", "themself")
_TESTS = ("defined", "undefined", "none", "string", "in")
_FILTERS = ("capitalize", "lower", "upper", "title", "trim", "default", "first", "last", "length")
_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.If, nodes.CondExpr, nodes.Name, nodes.Const),
    *(nodes.Filter, nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not, nodes.Concat),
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
_SENTENCE_START = r'(^|[.!?][”"]? |“)'

_HALF_BRACED = re.compile(
    r"\{\s*(wizard|friend|foe|goal|value|word|spell|ancestor|quote|threat|place|thing|person)\b|\}\}"
)
_NAME_SIGN = "\x01"  # no name can hold a control character
_OPENING_NAME = re.compile(rf"(^|[.!?][”\"]?\s+|“){_NAME_SIGN}(.)")

_SANDBOX = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_SANDBOX.globals.clear()


class BadTemplate(Exception):
    """A template that cannot be filled in. The message gives the cause."""


@dataclass(frozen=True)
class TemplatePerson:
    """A person as a template sees them: a name, with pronouns."""

    name: str
    they: str
    them: str
    their: str
    theirs: str
    themself: str
    real: bool = True  # or else a stand-in, for want of anyone in the slots
    group: bool = False
    member: str = ""  # of a group

    @property
    def one(self) -> str:
        """The name, or one member of a group. It takes a singular verb."""
        return self.member or self.name

    @property
    def at(self) -> str:
        """`at`, `in` or `on`, whichever goes before this place."""
        return grammar.preposition(self.name)

    def __bool__(self) -> bool:
        return self.real

    def __str__(self) -> str:
        return self.name

    def verb(self, singular: str, plural: str) -> str:
        """A verb to follow `.they`."""
        return plural if self.they == "they" else singular

    def does(self, singular: str) -> str:
        """A verb to follow the name, which is plural only for a group."""
        return grammar.plural_verb(singular) if self.group else singular


def someone(name: str, pronouns: str) -> TemplatePerson:
    """A person for a template.

    Pronouns are a known set (`she/her`), or up to five forms spelt out.
    """
    if grammar.is_group(name, pronouns):
        member = grammar.one_of(name)
        return TemplatePerson(name, *_FORMS["they"][:4], "themselves", group=True, member=member)
    typed = grammar.pronoun_forms(pronouns)
    known = _FORMS.get(typed[0]) if typed else None
    if known and (set(typed) <= set(known) or any(f in _FORMS for f in typed if f not in known)):
        return TemplatePerson(name, *known)
    if len(typed) < 2:
        return TemplatePerson(name, *_FORMS["they"])
    they, them, *rest = typed
    their = rest[0] if rest else them
    theirs = rest[1] if len(rest) > 1 else f"{their.removesuffix('s')}s"
    themself = rest[2] if len(rest) > 2 else f"{them}self"
    return TemplatePerson(name, they, them, their, theirs, themself)


def render(text: str, facts: Facts) -> str:
    """A prompt's template with the game's facts filled in. Raises `BadTemplate`."""
    names = {
        "wizard": someone(facts.wizard.name, facts.wizard.pronouns),
        "friend": _cast(facts.friend, "friend"),
        "foe": _cast(facts.foe, "foe"),
        "goal": facts.wizard.goal.rstrip("."),
        "value": facts.value,
        "word": facts.word,
        "spell": facts.spell,
        "ancestor": facts.ancestor,
        "quote": QUOTE,
    }
    if facts.story is not None:
        told = {name: _story_fact(name, facts.story.get(name, "")) for name in STORY_FACTS}
        return _with_capitals(fill(text, _flagged(names | told, text)))
    return fill(text, names)


def _story_fact(name: str, fact: str | Person) -> str | TemplatePerson:
    if isinstance(fact, Person):
        return someone(fact.name, fact.pronouns)
    return TemplatePerson(fact, *_FORMS["it"], real=bool(fact)) if name in _NAMED else fact


def _flagged(names: Mapping[str, object], text: str) -> dict[str, object]:
    """The names, with each that the text uses behind a sign by which `_with_capitals` knows it."""
    flagged = dict(names)
    for key, fact in ((key, fact) for key, fact in names.items() if key in text):
        if isinstance(fact, TemplatePerson):
            flagged[key] = replace(fact, name=fact.name and _NAME_SIGN + fact.name)
        elif fact and key not in ("word", "goal", "quote", "outcome"):
            flagged[key] = f"{_NAME_SIGN}{fact}"
    return flagged


def _with_capitals(text: str) -> str:
    opening = re.sub(_OPENING_NAME, lambda found: found[1] + found[2].upper(), text)
    return opening.replace(_NAME_SIGN, "")


def fill(text: str, names: Mapping[str, object]) -> str:
    """A template with the given names filled in. Raises `BadTemplate`."""
    if "{" not in text:
        return text.strip()
    people = tuple(name for name, fact in names.items() if isinstance(fact, TemplatePerson))
    try:
        filled = _template(text, tuple(names), people).render(names).strip()
    except (RecursionError, SyntaxError, MemoryError) as error:
        raise BadTemplate("it is nested too deeply") from error
    except (TemplateError, TypeError, ValueError) as error:
        raise BadTemplate(str(error).rstrip(".")) from error
    for person in names.values():
        if isinstance(person, TemplatePerson) and person.name:
            filled = _in_good_english(filled, person)
    return filled


def _in_good_english(text: str, person: TemplatePerson) -> str:
    """`the Lamplighters` gain a capital where they open a sentence, and lose the s of `'s`."""
    if person.group and person.name.endswith("s"):
        text = re.sub(rf"({re.escape(person.name)}['’])s\b", r"\1", text)
    for name in (person.name, person.member):
        if grammar.opening_name(name) != name:
            opening = rf"{_SENTENCE_START}({re.escape(name)})"
            text = re.sub(opening, lambda found: found[1] + grammar.opening_name(found[2]), text)
    return text


def _cast(person: Person | None, role: str) -> TemplatePerson:
    if person:
        return someone(person.addressed, person.pronouns)
    return TemplatePerson(_STAND_INS[role], *_FORMS["they"], real=False)


@lru_cache(maxsize=2048)
def _template(text: str, facts: tuple[str, ...], people: tuple[str, ...]) -> Template:
    tree = _SANDBOX.parse(text)
    _check_allowed(tree, facts, people)
    return _SANDBOX.from_string(tree)


def _check_allowed(parent: nodes.Node, facts: tuple[str, ...], people: tuple[str, ...]) -> None:
    """Refuse all that a prompt may not do, in branches that are seldom taken too."""
    for node in parent.iter_child_nodes():
        match node:
            case nodes.Name(name=name) if name not in facts:
                remedy = suggest(name, facts).rstrip(".") if facts else "Remove it"
                raise BadTemplate(f"`{name}` is not a fact. {remedy}")
            case nodes.Filter(name=name) if name not in _FILTERS:
                raise BadTemplate(f"the filter `{name}` is not one of {', '.join(_FILTERS)}")
            case nodes.Test(name=name) if name not in _TESTS:
                raise BadTemplate(f"the test `{name}` is not one of {', '.join(_TESTS)}")
            case nodes.Call(node=nodes.Getattr(attr="verb"), args=[_, _], kwargs=[]):
                pass
            case nodes.Call(node=nodes.Getattr(attr="does"), args=[nodes.Const()], kwargs=[]):
                pass
            case nodes.Call():
                raise BadTemplate(
                    "only `verb` may be called, as in friend.verb('is', 'are'), or `does`"
                )
            case nodes.Getattr(node=nodes.Name(name=name), attr=form) if name in people:
                called = isinstance(parent, nodes.Call) and parent.node is node
                if form not in (*_ABOUT, *_PRONOUNS) and not called:
                    forms = ", ".join((*_ABOUT, *_PRONOUNS, "verb('is', 'are')"))
                    raise BadTemplate(f"`{name}.{form}` is not known. Use one of {forms}")
            case nodes.Getattr(attr=form):
                raise BadTemplate(f"`.{form}` may only follow a person")
            case _ if not isinstance(node, _ALLOWED):
                raise BadTemplate(
                    "a prompt may print facts and use `if`, but loops, sums and the like could run "
                    f"away, and are stopped (this has a `{type(node).__name__.lower()}`)"
                )
        _check_allowed(node, facts, people)


def unfit(text: str, facts: Facts, *, quoting: bool, when: str) -> str:
    """Why a template cannot be used with these facts, as the end of a sentence; or nothing."""
    try:
        filled = render(text, facts)
    except BadTemplate as error:
        return f"is a bad template{when}: {error}"
    if not filled:
        return f"comes out empty{when}. Give it an `else`"
    if _HALF_BRACED.search(filled):
        return "is a bad template: a fact needs two braces on each side, as in {{ friend }}"
    if quoting and QUOTE not in filled:
        return f"leaves out the player's words{when}. Put in {{{{ quote }}}}"
    if not quoting and QUOTE in filled:
        return "has `quote`, which is only filled in for echo.toml and first-words.toml. Remove it"
    return ""
