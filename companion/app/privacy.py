"""Give all that quotes, exports or sends a game's text its public part, as the pages now stand."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import is_not
from typing import TYPE_CHECKING

from companion.base.prose import parse, public
from companion.journal.entries import Entry, PageContents
from companion.journal.journal import Journal
from companion.rules.games import AnyState
from companion.rules.spell import Spell
from companion.rules.state import State
from companion.rules.view import View
from companion.rules.wizard import Person

if TYPE_CHECKING:
    from companion.content.books.page import BookPage
    from companion.journal.public_entries import PublicEntries

_UNCLOSED = (
    "A %% mark in {} is not closed within its entry. It hides the rest of that entry, or all up "
    "to the mark that closes it. Check the page before you share the book."
)
_DOUBTFUL = (
    "The %% marks of an entry in {} can be read in two ways, so what either way would hide is "
    "left out. Look for a stray mark, or one inside code."
)
_WITHHELD = (
    "Some words of {} are left out, because they repeat, or might give away, what is private in "
    "another place. To show them, take the %% marks off there too."
)


class PublicText:
    """One game's public text. Hold the game's lock while calling it."""

    def __init__(
        self,
        journal: Journal,
        state: Callable[[], AnyState],
        ancestor: Callable[[], "PublicText | None"] = lambda: None,
    ) -> None:
        self._journal, self._state, self._ancestor = journal, state, ancestor
        self._filter: PublicEntries | None = None
        self._seen: tuple[object, ...] = (None, None, None)
        self._inherited: tuple[object, list[Entry]] = (None, [])  # a reading, and its entries
        self._given: tuple[list[Entry], set[str]] = ([], set())  # to the filter, last time
        self._hiding = False
        self._counted: set[str] = set()  # the moves whose words of power are in `_taken`
        self._taken: set[str] = set()

    def entries(self) -> list[Entry]:
        hiding = self._current()
        if hiding:
            return hiding.entries[len(self._inherited[1]) :]
        return list(self._journal.reading().entries)

    def is_hidden(self, text: str) -> bool:
        hiding = self._current()
        return bool(hiding and hiding.is_hidden(text))

    def prompt(self, text: str) -> str:
        """A prompt that was put before the player, who may have hidden its quotation since."""
        hiding = self._current()
        return hiding.prompt(text) if hiding else public(text)

    def draft(self, text: str) -> str:
        """Markdown that is on no page yet."""
        hiding = self._current()
        return hiding.draft(text) if hiding else public(text)

    def with_gaps(self, entries: list[Entry], gap: str) -> list[str]:
        """The public prose of entries, with `gap` where private text or the muse's stood."""
        hiding = self._updated()
        return [hiding.prose_with_gaps(entry.id, gap) for entry in entries]

    def table(self, view: View) -> View:
        """The view, less each name or goal that is hidden where a page gives it."""
        hiding = self._current()
        fact = hiding.fact if hiding else public

        def person(one: Person) -> Person:
            return replace(one, name=fact(one.name), fragment=fact(one.fragment))

        def run(words: tuple[str, ...]) -> tuple[str, ...]:
            return words if fact(" ".join(words)) and not self._recanted(" ".join(words)) else ()

        def spell(one: Spell) -> Spell:
            words = run(one.words)
            kept = one.kept if words else ()
            name = "" if self._recanted(one.name) else fact(one.name)
            return replace(one, name=name, lens=fact(one.lens), words=words, kept=kept)

        wizard = view.wizard
        values = {suit: fact(value) for suit, value in wizard.values.items()}
        return replace(
            view,
            wizard=replace(wizard, name=fact(wizard.name), goal=fact(wizard.goal), values=values),
            slots={suit: one and person(one) for suit, one in view.slots.items()},
            departed=tuple(map(person, view.departed)),
            spells=tuple(map(spell, view.spells)),
            finished=tuple(map(spell, view.finished)),
            spell=view.spell and spell(view.spell),
            duel_spells=tuple(replace(s, name=fact(s.name)) for s in view.duel_spells),
            arcs=tuple(replace(arc, name=fact(arc.name)) for arc in view.arcs),
            first_values={suit: fact(value) for suit, value in view.first_values.items()},
        )

    def page(self, page: "BookPage") -> "BookPage":
        """A page of an inherited journal, less what has been hidden since the book was made."""
        if not ((ancestor := self._ancestor()) and (hiding := ancestor._current())):
            return page
        from companion.base.prose.likeness import located_sentences

        places = ((each.start, each.end) for each in located_sentences(page.text))
        return page.without([(a, b) for a, b in places if hiding.is_hidden(page.text[a:b])])

    def warnings(self) -> list[str]:
        """Where more is left out than the player plainly marked."""
        if not (hiding := self._current()):
            return []
        marked = [(e, parse(e.prose)) for e in self._journal.entries() if "%%" in e.prose]
        kinds = {
            _UNCLOSED: [entry for entry, prose in marked if prose.unclosed],
            _DOUBTFUL: [entry for entry, prose in marked if prose.doubtful and not prose.unclosed],
            _WITHHELD: hiding.withheld(),
        }
        return [
            message.format(page)
            for message, entries in kinds.items()
            for page in sorted({entry.path.name for entry in entries})
        ]

    def _current(self) -> "PublicEntries | None":
        """The filter, up to date; or None if nothing is private, when it is not even loaded."""
        reading, earlier = self._journal.reading(), self._earlier()
        now = (reading, earlier, self._state())
        if any(map(is_not, now, self._seen)):
            self._hiding = reading.hides or bool(earlier and earlier.hides)
            if self._hiding:
                self._updated()
            self._seen = now
        return self._filter if self._hiding else None

    def _updated(self) -> "PublicEntries":
        from companion.journal.public_entries import PublicEntries, as_inherited

        if (earlier := self._earlier()) is not self._inherited[0]:
            self._inherited = (earlier, as_inherited(earlier.entries) if earlier else [])
        self._filter = self._filter or PublicEntries()
        facts = {*_names(self._state()), *self._words_of_power()}
        facts = {fact for fact in facts if not self._recanted(fact)} if earlier else facts
        entries = [*self._inherited[1], *self._journal.reading().entries]
        given, known = self._given
        if facts != known or len(entries) != len(given) or any(map(is_not, entries, given)):
            self._filter.update(entries, facts)
            self._given = (entries, facts)
        return self._filter

    def _earlier(self) -> PageContents | None:
        ancestor = self._ancestor()
        return ancestor._journal.reading() if ancestor else None

    def _recanted(self, text: str) -> bool:
        """Whether words that an heir took from the ancestor's journal are now private there."""
        ancestor = self._ancestor()
        return ancestor is not None and ancestor.is_hidden(text)

    def _words_of_power(self) -> Iterator[str]:
        """They are a book's, so the player does not hide them by saying them privately."""
        moves = self._journal.log.moves
        for move in moves.keys() - self._counted:
            taken = (event for event in moves[move].events if event.get("type") == "words")
            self._taken.update(t for e in taken for t in (" ".join(e["words"]), e["book"]))
            self._counted.add(move)
        return iter(self._taken)


def hidden_by(draft: str, text: str) -> str:
    """Some public text, less what a draft hides: it may be the next version of that text."""
    if not parse(draft).private:
        return text
    from companion.base.prose.secret_index import AnalysedText
    from companion.base.prose.spans import without

    return without(text, AnalysedText(draft).cuts_in(AnalysedText(text), stale=True))


def quotations_of_the_player(
    prompt: str, unfilled: str, entries: Callable[[], list[Entry]]
) -> list[int]:
    """Which of a prompt's quotations stand in the journal. The log keeps their numbers.

    A few letters may stand there by chance, so they do not count if they were in the prompt
    while it was still `unfilled`.
    """
    if "“" not in prompt:
        return []
    from companion.base.prose.quotations import quotations

    said = (" ".join(prompt[s.start : s.end].split()).rstrip("…") for s in quotations(prompt))
    could = [(at, t) for at, t in enumerate(said) if len(t) > 12 or (t and f"“{t}" not in unfilled)]
    written = entries()[::-1] if could else []
    return [at for at, text in could if any(text in parse(e.prose).story for e in written)]


def _names(state: AnyState) -> Iterator[str]:
    if isinstance(state, State):
        yield from (state.wizard.name, state.wizard.goal, *state.wizard.values.values())
        for person in filter(None, (*state.slots.values(), *state.departed)):
            yield from (person.name, person.fragment)
        for spell in state.finished:
            yield from (spell.name, " ".join(spell.kept))
        yield from (spell.name for spell in state.duel_spells)
