"""Find prompts whose words seem to kill, jail or take something, though no effect says so."""

import re
from collections.abc import Iterator
from pathlib import Path

from companion.content.packs.pack_files import file_in
from companion.content.packs.storylet_files import STORY_TABLES, read_table
from companion.rules.packs.consequence import Consequence
from companion.rules.packs.storylet import Storylet

_IS = r" (?:\{\{[^}]*\}\} |is |has |was )(?:been )?"
# For some roles, each condition with the words that bring it about. `@` is the role.
_SIGNS = {
    "person|friend|foe": {
        "dead": rf"@ (?:dies|died)\b|@{_IS}(?:dead|died|killed|hanged|drowned|murdered)[.,;]"
        r"|[Yy]ou (?:kill|bury) @",
        "held": rf"@{_IS}(?:arrested|jailed|imprisoned)\b",
        "away": rf"@{_IS}(?:exiled|banished|deported|emigrated)\b",
    },
    "thing|treasure": {
        "given": r"(?:^|[.] |You )(?:[Gg]ive|[Ss]ell) @(?: away| to |[.]|$)",
        "destroyed": rf"(?:^|You )(?:[Bb]urn|[Ss]mash) @|@{_IS}(?:destroyed|burnt|smashed)\b",
        "lost": rf"You lose @|@{_IS}(?:stolen|confiscated)\b",
    },
    "place|home": {"gone": rf"@ burns down|@{_IS}(?:demolished|pulled down|burnt down)\b"},
}


def doubts(folder: Path) -> Iterator[str]:
    """A sentence for each. They are no faults: a prompt may only be telling of a rumour."""
    for table in STORY_TABLES:
        for storylet in read_table(folder, table, "")[0] if table != "parting" else ():
            for role, condition in dict.fromkeys(_unsaid(storylet)):
                yield (
                    f"{file_in(folder, table)}, prompt {storylet.prompt.id}: its words seem to "
                    f'leave `{role}` {condition}. If they do, add becomes = "{role}:{condition}", '
                    "or later prompts will not know."
                )


def _unsaid(storylet: Storylet) -> Iterator[tuple[str, str]]:
    if storylet.when == "killed":
        return
    options = storylet.prompt.consequences
    passages = [(storylet.prompt.text, options)]
    passages += [(text, (each,)) for each in options for text in (each.label, each.then)]
    for roles, signs in _SIGNS.items():
        for condition, sign in signs.items():
            finder = re.compile(sign.replace("@", rf"\{{\{{ ?({roles}) ?\}}\}}"))
            for text, effects in passages:
                found = finder.search(text)
                role = next(filter(None, found.groups())) if found else ""
                if role and not any(_changes(each, role) for each in effects):
                    yield role, condition


def _changes(consequence: Consequence, role: str) -> bool:
    changed = (consequence.takes, *consequence.becomes)
    return role in (spec.partition(":")[0] for spec in changed)
