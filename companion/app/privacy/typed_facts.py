"""What was typed into the game, such as the goal or a friend's name.

It is public, unless the player hides it in the opening entry; or a spell's name, in its heading.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from companion.app.privacy.history import FOR_EVER, Amendment
from companion.app.privacy.public_prose import spaced
from companion.base.prose import public
from companion.base.prose.small_words import SMALL
from companion.base.prose.words import words
from companion.journal.entries.entry import Entry
from companion.rules.engine.english import opening
from companion.rules.engine.grammar import addressed
from companion.rules.grimoire.state import State
from companion.rules.wizard import role

A_SPELL = "a spell"
_OPENS_A_SENTENCE = re.compile(r"(?:\A|[.!?][”\"]?\s+|\n|“)\Z")


class Rename(NamedTuple):
    """What the game's own lines say in place of a name that they were written with."""

    before: str
    after: str
    until: int = FOR_EVER  # it applies to entries whose place in the log is before this
    withheld: bool = False  # the name is hidden, and `after` is a stand-in such as `a friend`

    def applied(self, text: str) -> str:
        """The text with the new name in place of the old."""
        before, after = self.before.rstrip("."), self.after.rstrip(".")
        names = {before: after, opening(before): after}
        if (said := addressed(before)) != before:  # the game says `your mother` for `my mother`
            names |= dict.fromkeys((said, opening(said)), addressed(after))
        if before in after:  # `Ash Vale` must not become `Ash Vale Vale`
            names[after] = after
        if self.withheld and after == A_SPELL:  # a duel says `your Stone Fist`, with no article
            bare = re.sub("(?i)^the ", "", before)
            text = re.sub(rf"(?:(?<=[Yy]our )|(?<=['’]s )){pattern_of(bare)}", "spell", text)
        return with_names(text, names)


def pattern_of(name: str) -> str:
    """A regular expression for a whole name, also where a formatter has broken the line."""
    spelt = r"\s+".join(re.sub("['’]", "['’]", re.escape(part)) for part in name.split())
    return rf"(?<!\w){spelt}(?!\w)"


def with_names(text: str, names: Mapping[str, str], flags: int = 0) -> str:
    """The text with each name replaced, the longest first; with a capital to open a sentence."""
    old = sorted(filter(str.strip, names), key=len, reverse=True)

    def new(found: re.Match[str]) -> str:
        was = old[(found.lastindex or 1) - 1]
        if names[was] == was:
            return found[0]
        opens = _OPENS_A_SENTENCE.search(text, 0, found.start())
        return opening(names[was]) if opens else names[was]

    pattern = "|".join(f"({pattern_of(name)})" for name in old)
    return re.sub(pattern, new, text, flags=flags) if old else text


class TypedFacts:
    """Tells which typed facts the player has hidden, and what has been amended."""

    def __init__(self, marked: Sequence[Entry], amendments: Sequence[Amendment]) -> None:
        """`marked` are the entries that stand, and have private text."""
        self._amendments = amendments
        self._in_opening = _hidden_phrases(
            each.publishable.prose for each in marked if each.about.get("kind") == "wizard"
        )
        self._in_headings = _hidden_phrases(
            text
            for each in marked
            if each.about.get("kind") in ("naming", "duel")
            for text in each.origin.above
        )

    def shown(self, text: str) -> str:
        """A fact less any private text in it; or nothing, if the opening entry hides it."""
        text = public(text)
        line = spaced(words(text)) if self._in_opening else ""
        hidden = line.strip() and any(run in line or line in run for run in self._in_opening)
        return "" if hidden else text

    def spell_name(self, name: str) -> str:
        """As `shown`, for a spell's name, which can also be hidden in its entry's heading."""
        hidden = any(run in spaced(words(name)) for run in self._in_headings)
        return "" if hidden else self.shown(name)

    def amended(self, text: str) -> str:
        """The present text of a fact that was once `text`, after every amendment."""
        for each in self._amendments:
            text = each.after if text == each.before else text
        return text

    def renames(self, state: State) -> Iterator[Rename]:
        """Each amendment in order, and then a stand-in for each fact that is hidden."""
        for each in self._amendments:
            if before := public(each.before).strip():
                yield Rename(before, public(each.after).strip(), each.until)
        if not (self._in_opening or self._in_headings):
            return
        people = [each for each in (*state.slots.values(), *state.departed) if each]
        stand_ins = {
            **dict.fromkeys((each.fragment for each in people), "It is not told how it began"),
            **dict.fromkeys(state.wizard.values.values(), "something"),
            **dict.fromkeys((each.name for each in state.departed), "someone"),
            **{each.name: f"a {role(suit)}" for suit, each in state.slots.items() if each},
            state.wizard.name: "the wizard",
            state.wizard.goal: "what you set out to do",
        }
        hidden = {fact: word for fact, word in stand_ins.items() if not self.shown(fact)}
        names = [spell.name for spell in state.finished] + [each.name for each in state.duel_spells]
        hidden |= {name: A_SPELL for name in names if not self.spell_name(name)}
        for fact, word in hidden.items():
            if before := public(fact).strip():
                yield Rename(before, word, withheld=True)


def _hidden_phrases(texts: Iterator[str]) -> list[str]:
    """The `spaced` words of each private sentence in some texts.

    One or two small words, such as `of the`, are left out, since they would match any fact.
    """
    if not (marked := list(texts)):
        return []
    from companion.base.prose.repeats import private_runs  # slow to load, and seldom needed

    said = (run for text in marked for run in private_runs(text))
    return [spaced(run) for run in said if len(run) > 2 or not SMALL.issuperset(run)]
