"""The game's own lines of an entry (its heading, prompt and notes) as they may now be shown.

Only what they took from the player is touched: a quotation, a name, or words of power.
"""

import re
from collections.abc import Callable, Iterable, Sequence, Set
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
    """Rewrites the game's lines to hold only what is public.

    Make a new one when the state or a page changes.
    """

    prose: PublicProse
    lore: LoreNames | None  # None in an interlude that is played alone
    renames: Sequence[Rename]
    lost_words: LostWords
    left_out: Set[str] = frozenset()  # the ids of entries that are public, but not to be quoted

    def shown(
        self,
        parts: Parts,
        woven: Woven,
        order: int,
        kind: str,
        is_copy: Callable[[str], bool] | None,
    ) -> tuple[Parts, set[Reason]]:
        """An entry's heading, prompt and notes as others may read them, and why they lack anything.

        `order` is the entry's place in the log, and `kind` is its kind. `is_copy` is given for an
        entry of an earlier release, whose prompt may hold copies of the player's words: it tells
        those from quotations of our own.
        """
        reasons: set[Reason] = set()

        def line(text: str) -> str:
            return self._renamed(self._with_lore(public(text), woven.lore, reasons), order, reasons)

        paragraphs = [
            self._shown_paragraph(each, woven, kind, is_copy, line, reasons)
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
        """A line for the player's own screen: with amended names, and lore by its known names.

        What they typed into the game is shown even if they have hidden it from others.
        """
        for rename in self.renames:
            if rename.until == FOR_EVER and not rename.withheld:
                text = rename.applied(text)
        return self.with_known_lore(text, lore)

    def with_known_lore(self, text: str, lore: Iterable[WovenLore]) -> str:
        """The text with each of these pieces of lore called by as much of its name as is public."""
        return self._with_lore(text, lore, set())

    def as_amended(self, text: str) -> str:
        """A line written when the game began, with every rename since then applied."""
        return self._renamed(public(text), 0, set())

    def with_renames(self, text: str) -> str:
        """A line written just now, for others to read: with a stand-in for each hidden fact."""
        return self._renamed(public(text), FOR_EVER - 1, set())

    def _shown_paragraph(
        self,
        text: str,
        woven: Woven,
        kind: str,
        is_copy: Callable[[str], bool] | None,
        line: Callable[[str], str],
        reasons: set[Reason],
    ) -> str:
        """One paragraph of a prompt, with its links filled in, or without a quotation that is gone.

        `line` rewrites the game's own text. It is not applied to the quotations, so that no name is
        changed inside the player's words. Any reason for leaving words out is added to `reasons`.
        """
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
        # The odd pieces are the quotations, and the even ones are the game's own text.
        pieces = re.split(f"({'|'.join(kept)})", text)
        return "".join(
            linked.get(each, each) if at % 2 else line(each) for at, each in enumerate(pieces)
        )

    def _words_of(self, link: QuoteLink) -> str:
        """The words that a link quotes; or nothing, if they no longer stand in its entry."""
        wording = None if link.entry in self.left_out else self.prose.wordings.get(link.entry)
        return words_linked(link, wording.line) if wording else ""

    def _with_lore(self, text: str, woven: Iterable[WovenLore], reasons: set[Reason]) -> str:
        """Replace each woven name by the lore's known name, or else by `someone` or the like.

        Adds `name` to `reasons` if the text loses some of a name.
        """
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
        """Apply the renames that hold for an entry at this place in the log."""
        for rename in (each for each in self.renames if order < each.until):
            changed = rename.applied(text)
            if changed != text and rename.withheld:
                reasons.add("name")
            text = changed
        return text
