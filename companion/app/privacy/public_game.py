"""What is public of a game at one moment: its entries, its names and its table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from companion.app.privacy.game_lines import GameLines
from companion.app.privacy.history import History
from companion.app.privacy.lore_names import LoreNames, Taken, all_taken
from companion.app.privacy.public_entries import EntryCache, PublicEntries, place_of
from companion.app.privacy.public_prose import PublicProse
from companion.app.privacy.released_pages import ReleasedPages
from companion.app.privacy.typed_facts import A_SPELL, Rename, TypedFacts
from companion.app.privacy.withheld import Withheld
from companion.app.privacy.words_of_power import LostWords, draws_on_a_journal
from companion.app.privacy.woven import WovenLore
from companion.base.prose.quotations import quoted_in
from companion.content.books.catalogue import JOURNAL_TITLE
from companion.journal.entries.entry import Entry
from companion.journal.journal import Journal
from companion.rules import games
from companion.rules.engine.grammar import addressed
from companion.rules.games import AnyState
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.view import View
from companion.rules.wizard import Person


class PublicGame:
    """What others may read of a game, for one state and one reading of its pages.

    Each part is worked out when it is first asked for.
    """

    def __init__(
        self,
        journal: Journal,
        entries: Sequence[Entry],
        state: AnyState,
        prose: PublicProse,
        history: History,
        ancestor: "PublicGame | None",
        before: "PublicGame | None",
    ) -> None:
        """`before` is the same game a moment ago, whose work is kept where it still holds."""
        self.prose, self._ancestor = prose, ancestor
        self._journal, self._entries, self._history = journal, entries, history
        self._any_state, self._state = state, state if isinstance(state, State) else None
        self._released: ReleasedPages = before._released if before else ReleasedPages(journal)
        self._shown: dict[object, EntryCache] = before._shown if before else {}

    @cached_property
    def typed(self) -> TypedFacts:
        return TypedFacts(self.prose.marked, self._history.amendments())

    @cached_property
    def lore(self) -> LoreNames:
        assert self._state is not None
        inherited = self._ancestor._as_inherited if self._ancestor else None
        return LoreNames(self._state, self.prose, self.typed, self._released.taken, inherited)

    @cached_property
    def cast_from_lore(self) -> list[WovenLore]:
        """Those of the cast, past or present, whose names came from an entry, under each name."""
        state, entities = self._state, self._history.lore_in_the_cast()
        if state:
            held = dict.fromkeys(each.person for each in (*state.cast, *state.departures))
            entities += [state.entities[id] for id in held if state.entities[id].origin != "cast"]
        names = ((each, name) for each in entities for name in each.names)
        return [
            WovenLore(each, n)
            for each, name in names
            for n in dict.fromkeys((name, addressed(name)))
        ]

    @cached_property
    def lines(self) -> GameLines:
        lore = self.lore if self._state else None
        return GameLines(self.prose, lore, tuple(self._renames()), self._lost_words)

    @cached_property
    def entries(self) -> PublicEntries:
        """The entries in their public form. Earlier work is reused unless something was hidden."""
        changes = self.lore.changes if self._state else ()
        basis = (self.prose.losses, changes, self.lines.renames, self._lost_words.runs)
        if basis not in self._shown:
            self._shown.clear()
        return PublicEntries(
            self._entries,
            self._journal.log,
            self._state,
            self.lines,
            self._released,
            self.cast_from_lore,
            "\n".join(self._typed_names()),
            self._shown.setdefault(basis, EntryCache()),
        )

    def in_play(self, view: View) -> View:
        """The view for the player's own screen, with `cast_from_lore` under their known names."""
        if not self.cast_from_lore:
            return view
        return _with_names(view, self._cast_name)

    def table(self, view: View) -> View:
        """The view for others to read, less each name or fact that is not public."""
        fact, wizard = self.typed.shown, view.wizard
        values = {suit: fact(value) for suit, value in wizard.values.items()}
        view = _with_names(view, fact)

        def person(one: Person) -> Person:
            return replace(one, fragment=fact(one.fragment))

        return replace(
            view,
            wizard=replace(wizard, name=fact(wizard.name), goal=fact(wizard.goal), values=values),
            slots={suit: one and person(one) for suit, one in view.slots.items()},
            departed=tuple(map(person, view.departed)),
            spells=tuple(map(self.spell, view.spells)),
            finished=tuple(map(self.spell, view.finished)),
            spell=view.spell and self.spell(view.spell),
            duel_spells=tuple(
                replace(s, name=self.typed.spell_name(s.name)) for s in view.duel_spells
            ),
            first_values={suit: fact(value) for suit, value in view.first_values.items()},
        )

    def spell(self, spell: Spell) -> Spell:
        """A spell less any name, lens or words of power that are not public."""
        typed, spell = self.typed, self._lost_words.spell(spell)
        return replace(
            spell,
            name=typed.spell_name(typed.amended(spell.name)),
            lens=typed.shown(typed.amended(spell.lens)),
            book=self.lines.with_renames(spell.book),
        )

    def prompt(self, text: str) -> str:
        """A prompt that the player was shown, made fit to send to the muse.

        A paragraph is left out if it quotes words that they have hidden since.
        """
        lines, waiting = self.lines, games.pending(self._any_state)
        if any(text == each.prompt for each in self.entries.public):
            return text
        ours = " ".join(waiting.prompt.split()) if waiting else ""

        def stands(quoted: str) -> bool:
            return quoted in ours or self.prose.has_quotation(quoted)

        kept = (each for each in text.split("\n\n") if all(map(stands, quoted_in(each))))
        return lines.lost_words.without(lines.with_renames("\n\n".join(kept)))

    def was_inherited(self, run: Sequence[str]) -> bool:
        """Whether some words stand together in the ancestor's journal."""
        return self._ancestor is not None and self._ancestor.prose.has_run(run)

    def withheld(self) -> list[Withheld]:
        """Each place where more is left out than is marked private."""
        found = list(self.entries.withheld())
        named_after = {entry.about.get("prompt"): entry for entry in self.entries.public}
        for each in self._state.lore if self._state else ():
            own = each.origin in ("named", "added") and not each.retired
            if own and self.lore.known(each) != each.name:
                entry = named_after.get(each.prompt) if each.prompt else None
                what = "Something" if each.kind == "other" else f"A {each.kind}"
                place = place_of("lore", entry) if entry else Withheld("lore")
                found.append(replace(place, detail=f"{what} that you named on turn {each.turn}"))
        return found

    @cached_property
    def _lost_words(self) -> LostWords:
        inherited = self._state and draws_on_a_journal(self._state)
        runs = self._history.words_of_power().items() if inherited else ()
        source = self._ancestor.prose if self._ancestor else None
        return LostWords((run for run, book in runs if book.startswith(JOURNAL_TITLE)), source)

    def _renames(self) -> Iterator[Rename]:
        """Every change of name that the game's lines need, in the order in which to apply them."""
        if not (state := self._state):
            return
        yield from self.typed.renames(state)
        for lore in (each for each in state.lore if each.origin == "cast" and each.aliases):
            yield from (Rename(alias, lore.name) for alias in lore.aliases)
        for spell in (each for each in state.finished if each.name):
            if not self._lost_words.spell(spell).name:
                yield Rename(spell.name, A_SPELL, withheld=True)
        if state.ancestor and self._ancestor:
            name = self._ancestor._as_inherited(state.ancestor)[0]
            if name != state.ancestor:
                yield Rename(state.ancestor, name or "an earlier wizard", withheld=True)

    def _as_inherited(self, name: str) -> tuple[str, Taken]:
        """For a name that an heir has from this game: what is public of it, and its taken words."""
        assert self._state is not None
        if lore := self.lore.called(name):
            return self.lore.known(lore), self.lore.taken(lore)
        name, state = self.typed.amended(name), self._state
        if spell := next((each for each in state.finished if each.name == name), None):
            return self.spell(spell).name, {}
        cast = (state.wizard, *state.slots.values(), *state.departed)
        typed = any(each and each.name == name for each in cast)
        from_lore = any(each.written == name for each in self.cast_from_lore)
        return self.typed.shown(name), {} if typed and not from_lore else all_taken([name])

    def _cast_name(self, name: str) -> str:
        """The name to show for one of the cast: as it is known, if it came from an entry."""
        for lore, written in self.cast_from_lore:
            if name == written:
                return self.lore.known(self.lore.present(lore)) or "Someone"
        return name

    def _typed_names(self) -> Iterator[str]:
        """The public names, values and words of power: what the muse is told besides prose."""
        if not (state := self._state):
            return
        people = (each for each in (state.wizard, *state.slots.values(), *state.departed) if each)
        yield from (self.typed.shown(self._cast_name(each.name)) for each in people)
        yield from map(self.typed.shown, (state.wizard.goal, *state.wizard.values.values()))
        yield from (self.lore.known(each) for each in state.lore if each.origin != "link")
        for spell in map(self.spell, (*state.spells, *state.finished)):
            yield from (spell.name, " ".join(spell.words), " ".join(spell.kept))
        if state.story:
            yield from (state.story.setting.name, state.story.setting.threat)


def _with_names(view: View, name: Callable[[str], str]) -> View:
    """The view with `name` applied to the name of everyone in the cast and its arcs."""

    def person(one: Person) -> Person:
        return replace(one, name=name(one.name))

    return replace(
        view,
        slots={suit: one and person(one) for suit, one in view.slots.items()},
        departed=tuple(map(person, view.departed)),
        cast=tuple(replace(each, name=name(each.name), aliases=()) for each in view.cast),
        arcs=tuple(replace(arc, name=name(arc.name)) for arc in view.arcs),
    )
