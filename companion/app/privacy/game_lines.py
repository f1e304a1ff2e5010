"""The game's own lines of an entry (its heading, prompt and notes) as they may now be shown.

Only what they took from the player is touched: a quotation, a name, or words of power.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from companion.app.privacy.history import FOR_EVER
from companion.app.privacy.lore_names import LoreNames
from companion.app.privacy.public_prose import PublicProse
from companion.app.privacy.released_pages import without_copy
from companion.app.privacy.typed_facts import Rename, pattern_of, with_names
from companion.app.privacy.withheld import Reason
from companion.app.privacy.words_of_power import LostWords
from companion.app.privacy.woven import Woven, WovenLore
from companion.app.quoting.quotations import FIRST_PAGE
from companion.base.prose import public
from companion.base.prose.quotations import quoted_in
from companion.journal.pages.page_parser import Parts
from companion.journal.pages.quote_links import TOKEN, QuoteLink, words_linked

_STAND_INS = {"person": "someone", "place": "a certain place", "spell": "a spell"}


@dataclass(frozen=True)
class GameLines:
    """Good for one state, and one reading of the pages."""

    prose: PublicProse
    lore: LoreNames | None  # None in an interlude that is played alone
    renames: Sequence[Rename]
    lost_words: LostWords

    def shown(
        self,
        parts: Parts,
        woven: Woven,
        order: int,
        kind: str,
        is_copy: Callable[[str], bool] | None,
    ) -> tuple[Parts, set[Reason]]:
        """The lines, and why they lack whatever they do. `order` is the entry's place in the log.

        `is_copy` tells a copy of the player's words from a quotation of ours, if it may hold any.
        """
        reasons: set[Reason] = set()

        def line(text: str) -> str:
            return self._renamed(self._with_lore(public(text), woven.lore, reasons), order, reasons)

        paragraphs = [
            self._paragraph(each, woven, kind, is_copy, line, reasons)
            for each in parts.prompt.split("\n\n")
        ]
        prompt = "\n\n".join(filter(None, paragraphs))
        if kind == "first-words" and parts.prompt and not prompt:
            prompt = FIRST_PAGE
        lost = self.lost_words
        if any(map(lost.are_in, (prompt, *parts.notes))):
            reasons.add("words")
        notes = tuple("" if lost.are_in(note) else line(note) for note in parts.notes)
        heading = line(parts.heading)
        return replace(parts, heading=heading, prompt=lost.without(prompt), notes=notes), reasons

    def in_play(self, text: str, lore: Iterable[WovenLore]) -> str:
        """A line for the player at the table, who sees what they typed even if it is hidden."""
        for rename in self.renames:
            if rename.until == FOR_EVER and not rename.withheld:
                text = rename.applied(text)
        return self.with_known_lore(text, lore)

    def with_known_lore(self, text: str, lore: Iterable[WovenLore]) -> str:
        return self._with_lore(text, lore, set())

    def as_amended(self, text: str) -> str:
        """A line from the beginning of the game."""
        return self._renamed(public(text), 0, set())

    def with_renames(self, text: str) -> str:
        """A line of the present moment, for others to read."""
        return self._renamed(public(text), FOR_EVER - 1, set())

    def _paragraph(
        self,
        text: str,
        woven: Woven,
        kind: str,
        is_copy: Callable[[str], bool] | None,
        line: Callable[[str], str],
        reasons: set[Reason],
    ) -> str:
        """The player's own words go in last, so that no name is changed inside them."""
        copies = (
            [each for each in quoted_in(text) if "⟦" not in each and is_copy(each)]
            if is_copy
            else []
        )
        for copy in copies:
            if not self.prose.has_quotation(copy):
                reasons.add("quotation")
                text = without_copy(text, copy, kind)
        linked = {found[0]: self._words_of(QuoteLink.of(found)) for found in TOKEN.finditer(text)}
        if gone := next((each for each in TOKEN.finditer(text) if not linked[each[0]]), None):
            reasons.add("quotation")
            return line(woven.unquoted.get(QuoteLink.of(gone).key, ""))
        kept = [*map(re.escape, linked), *(f"“{pattern_of(copy)}”" for copy in copies)]
        if not kept:
            return line(text)
        pieces = re.split(f"({'|'.join(kept)})", text)
        return "".join(
            linked.get(each, each) if at % 2 else line(each) for at, each in enumerate(pieces)
        )

    def _words_of(self, link: QuoteLink) -> str:
        wording = self.prose.wordings.get(link.entry)
        return words_linked(link, wording.line) if wording else ""

    def _with_lore(self, text: str, woven: Iterable[WovenLore], reasons: set[Reason]) -> str:
        names, lacking = {}, []
        for lore, written in woven:
            assert self.lore is not None
            now = self.lore.present(lore)
            known = self.lore.shown(now)
            if known and written in (known.name, known.addressed):
                names[written] = written
                continue
            names[written] = known.addressed if known else _STAND_INS.get(now.kind, "something")
            if not (known and known.name == now.name):
                lacking.append(written)
        if any(re.search(pattern_of(name), text, re.IGNORECASE) for name in lacking):
            reasons.add("name")
        same = all(old == new for old, new in names.items())
        return text if same else with_names(text, names, re.IGNORECASE)

    def _renamed(self, text: str, order: int, reasons: set[Reason]) -> str:
        for rename in (each for each in self.renames if order < each.until):
            changed = rename.applied(text)
            if changed != text and rename.withheld:
                reasons.add("name")
            text = changed
        return text
