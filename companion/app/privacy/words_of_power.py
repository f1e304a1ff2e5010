"""Words of power that were taken from an ancestor's journal, and no longer stand in it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from companion.app.privacy.public_prose import PublicProse
from companion.app.privacy.typed_facts import with_names
from companion.base.name_words import name_words
from companion.base.prose.quotations import quoted_in
from companion.base.prose.words import words
from companion.content.books import catalogue
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State


def draws_on_a_journal(state: State) -> bool:
    """Whether a game's book is an earlier wizard's journal."""
    return bool(state.ancestor) or catalogue.is_journal(state.book)


class LostWords:
    """The runs of words of power that the ancestor's journal has since hidden or lost."""

    def __init__(self, runs: Iterable[tuple[str, ...]], source: PublicProse | None) -> None:
        """`runs` are those that came from a journal. With no `source`, that journal is gone."""
        self._source = source
        self.runs = tuple(run for run in runs if not self._stands(run))
        self._words = [set(words(" ".join(run))) for run in self.runs]

    def spell(self, spell: Spell) -> Spell:
        """The spell without its words if they are lost, nor a name that uses one of those."""
        if spell.words not in self.runs:
            return spell
        gone = {w for w in words(" ".join(spell.words)) if not self._stands((w,))}
        named = gone.intersection(words(" ".join(name_words(spell.name))))
        return replace(spell, words=(), kept=(), name="" if named else spell.name)

    def are_in(self, text: str) -> bool:
        """Whether a text quotes any lost words of power."""
        return bool(self.runs) and any(map(self._is_lost, quoted_in(text)))

    def without(self, prompt: str) -> str:
        """The prompt with `the words of power` in place of each quotation of lost ones."""
        for quoted in filter(self._is_lost, quoted_in(prompt) if self.runs else ()):
            stand_in = "the words of power" if " " in quoted else "a word of power"
            forms = (f"“{quoted}”", f"the word “{quoted}”", f"The word “{quoted}”")
            prompt = with_names(prompt, dict.fromkeys(forms, stand_in))
        return prompt

    def _is_lost(self, quoted: str) -> bool:
        """Whether a quotation is all or some of a lost run, in any order, and does not stand
        itself.
        """
        said = words(quoted)
        among = said and any(each.issuperset(said) for each in self._words)
        return bool(among) and not self._stands(said)

    def _stands(self, run: Sequence[str]) -> bool:
        return self._source is not None and self._source.has_run(run)
