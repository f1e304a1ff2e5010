"""What a player at the table can see or count. It holds no order of any deck."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from companion.rules.bluff.state import Reputation
from companion.rules.duel.state import DuelSpell
from companion.rules.engine import cards
from companion.rules.engine.cards import Card
from companion.rules.engine.english import opening
from companion.rules.engine.grammar import addressed
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.state import Ending, State
from companion.rules.grimoire.story.arcs import outcome_of
from companion.rules.grimoire.story.working.outlook import outlook
from companion.rules.grimoire.story_state import Arc, PriceKind, Setting
from companion.rules.interlude_games import INTERLUDES, InterludeView
from companion.rules.packs.consequence import Consequence
from companion.rules.packs.venue import Venue
from companion.rules.ruleset import Ruleset
from companion.rules.wizard import Person, Wizard


@dataclass(frozen=True)
class ArcView:
    """An arc, under the name that its person has now."""

    id: str
    suit: str
    person: str  # the id of an entity
    name: str
    beats: int
    length: int
    outcome: str  # empty until it has closed

    @property
    def closing(self) -> str:
        """How it closed, as a sentence."""
        return f"{opening(addressed(self.name))} {self.outcome}."


@dataclass(frozen=True)
class WorkingView:
    """How the last working stands."""

    face: Card
    needs: int
    draws: int  # still to come
    chance: Fraction  # of winning, if whatever it takes is given
    can_give: tuple[PriceKind, ...]
    given: tuple[PriceKind, ...]


@dataclass(frozen=True)
class View:
    rules: Ruleset
    wizard: Wizard
    slots: Mapping[str, Person | None]
    departed: tuple[Person, ...]
    paper: bool
    turn: int
    coin: int
    wounds: int
    corruption: int
    omens: int
    ending: Ending | None
    unseen: tuple[Card, ...]  # what the deck holds, sorted
    unseen_faces: tuple[Card, ...]  # the face deck, sorted, but for those known to lie under it
    under: tuple[Card, ...]
    hand: tuple[Card, ...]
    discard: tuple[Card, ...]
    removed: tuple[Card, ...]
    spells: tuple[Spell, ...]
    finished: tuple[Spell, ...]
    goal: tuple[Card, ...]
    spent: tuple[str, ...]
    spell: Spell | None  # the spell that the pending decision is about
    card: Card  # and the card
    table: str  # the table of the prompt being answered
    consequences: tuple[Consequence, ...]  # its consequence, or those to choose from
    reputation: Reputation
    interlude: InterludeView | None
    kind: Literal["grimoire"] = "grimoire"
    lore: tuple[Entity, ...] = ()
    duel_spells: tuple[DuelSpell, ...] = ()
    stops_ahead: tuple[Card, ...] = ()  # those that a Quest has still to make
    # In a located game:
    location: Setting | None = None
    act: int = 0
    arcs: tuple[ArcView, ...] = ()  # those that have begun
    first_values: Mapping[str, str] = field(default_factory=dict)
    debt: int = 0
    last_turn: bool = False
    venue: Venue = field(default_factory=Venue)
    working: WorkingView | None = None  # while the last working is offered, or under way
    cast: tuple[Entity, ...] = ()  # all who have held a slot, whether or not they are lore
    named: tuple[str, ...] = ()  # the ids of those whom the prompt on the table speaks of

    @property
    def entities(self) -> list[Entity]:
        """The lore, and then the rest of the cast."""
        return [*self.lore, *(each for each in self.cast if not each.is_lore)]

    @property
    def former(self) -> list[Person]:
        """Each who has held a slot and holds none now, once."""
        seated = {person.id for person in self.slots.values() if person}
        return list({each.id: each for each in self.departed if each.id not in seated}.values())

    @property
    def callbacks(self) -> list[Entity]:
        """Those whom the prompt on the table brings back. The player may say it is not so."""
        return [each for each in self.entities if each.id in self.named and each.name]

    @property
    def standing(self) -> str:
        """The wizard's reputation in words. It is empty if they have none."""
        return self.reputation.words_at(self.venue)

    @property
    def completed(self) -> list[Spell]:
        """The finished spells that did not fail."""
        return [spell for spell in self.finished if spell.fate == "complete"]

    @property
    def winning_suits(self) -> list[str]:
        """The names of those in which one more spell would win."""
        won = Counter(map(cards.suit, self.goal))
        return [cards.SUIT_NAMES[s] for s, n in won.items() if n + 1 == self.rules.faces_to_win]

    def best_discards(self, spell: Spell, count: int) -> list[Card]:
        """Those that bring a spell nearest to its total, and then those that would break it."""
        ranked = sorted(self.discard, key=lambda card: (spell.shortfall(card), cards.rank(card)))
        return ranked[:count]

    def finishers(self, spell: Spell) -> tuple[Card, ...]:
        """The cards in the discard pile that would finish a spell."""
        return spell.finishers(self.discard)

    @property
    def stops(self) -> tuple[Card, ...]:
        """The stops of the Quest under way, among which `card` is the present one.

        When a Quest grows longer, its face comes again, just before the stops that are ahead.
        """
        if not self.spell or self.table != "quest":
            return ()
        face, held = self.spell.face, self.spell.cards
        if self.location and self.rules.brief:  # it is told at its two ends
            return (face, *held[-1:])
        behind = tuple(card for card in held if card not in self.stops_ahead)
        again = (face,) if behind and self.card == face else ()
        return (face, *behind, *again, *held[len(behind) :])

    @property
    def present_stop(self) -> int:
        """Its place among `stops`."""
        return max((at for at, card in enumerate(self.stops) if card == self.card), default=0)


def table_of(state: State) -> View:
    inner = state.interlude
    at_hand = state.asking or (state.agenda[0] if state.agenda else None)
    seen = View(
        rules=state.rules,
        wizard=state.wizard,
        slots=state.slots,
        departed=state.departed,
        paper=state.paper,
        turn=state.turn,
        coin=state.coin,
        wounds=state.wounds,
        corruption=state.corruption,
        omens=state.omens,
        ending=state.ending,
        unseen=tuple(sorted(state.deck)),
        unseen_faces=tuple(sorted(state.faces)),
        under=state.under,
        hand=state.hand,
        discard=state.discard,
        removed=state.removed,
        spells=state.spells,
        finished=state.finished,
        goal=state.goal,
        spent=state.spent,
        spell=state.spell(at_hand.spell) if at_hand and at_hand.spell else None,
        card=at_hand.card if at_hand else "",
        table=state.asking.table if state.asking else "",
        consequences=state.asking.consequences if state.asking else (),
        reputation=state.reputation,
        interlude=INTERLUDES[inner.kind].view(inner) if inner else None,
        lore=state.lore,
        duel_spells=state.duel_spells,
        stops_ahead=tuple(step.card for step in state.agenda if step.do == "stop"),
    )
    if not (story := state.story):
        return seen
    return replace(
        seen,
        location=story.setting,
        act=story.act,
        arcs=tuple(_arc_view(state, arc) for arc in story.arcs if arc.beats and not arc.set_aside),
        first_values=story.first_values,
        debt=story.debt,
        last_turn=state.is_last_turn,
        venue=state.venue,
        working=_working(state),
        cast=tuple(filter(state.was_ever_in_cast, state.entities.values())),
        named=state.asking.named if state.asking else (),
    )


def _arc_view(state: State, arc: Arc) -> ArcView:
    name, outcome = state.entities[arc.person].name, outcome_of(state, arc)
    return ArcView(arc.id, arc.suit, arc.person, name, arc.beats, arc.length, outcome)


def _working(state: State) -> WorkingView | None:
    assert state.story is not None
    working = None if state.ending else state.story.working
    offer = next((step for step in state.agenda[:1] if step.do == "working.call"), None)
    now = outlook(state, offer.entity if offer else "") if offer or working else None
    if now is None:
        return None
    can_give = tuple(dict.fromkeys(price.kind for price in now.prices))
    given = tuple(each.kind for each in working.paid) if working else ()
    return WorkingView(now.face, now.needs, now.draws, now.chance, can_give, given)
