"""What can be given up in the last working, and what giving it does. Each kind is given once."""

from dataclasses import dataclass, replace

from companion.rules.engine import cards
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import arcs, fates, values
from companion.rules.grimoire.story_state import Paid, PriceKind
from companion.rules.wizard import role

# By how many points each kind moves a card's worth. The dearer, the further.
REACH: dict[PriceKind, int] = {"spell": 1, "value": 1, "treasure": 2, "friend": 3}
KINDS: dict[PriceKind, str] = {
    "spell": "a spell",
    "value": "a value",
    "treasure": "your treasure",
    "friend": "a friend",
}


@dataclass(frozen=True)
class WorkingPrice:
    kind: PriceKind
    key: str  # a spell's face, a suit, or nothing for the treasure
    name: str

    @property
    def id(self) -> str:
        return f"{self.kind}.{self.key}".rstrip(".")

    @property
    def reach(self) -> int:
        return REACH[self.kind]


def on_offer(
    state: State, suit: str, treasure: str, paid: tuple[Paid, ...] = ()
) -> list[WorkingPrice]:
    """The cheapest first. `suit` is the one that would win, and `treasure` is an entity's id."""
    spare = (spell for spell in state.castable if cards.suit(spell.face) != suit)
    prices = [WorkingPrice("spell", spell.face, spell.name) for spell in spare]
    prices += [WorkingPrice("value", key, value) for key, value in state.wizard.values.items()]
    if (kept := state.entities.get(treasure)) and not (kept.condition or kept.retired):
        prices.append(WorkingPrice("treasure", "", kept.addressed))
    friends = ((key, who) for key, who in state.present.items() if role(key) == "friend")
    prices += [WorkingPrice("friend", key, who.addressed) for key, who in friends]
    return [each for each in prices if each.kind not in {given.kind for given in paid}]


def reach(prices: list[WorkingPrice]) -> int:
    return max((each.reach for each in prices), default=0)


def pay(move: Move, price: WorkingPrice) -> None:
    """Change the fact, and plan the scene."""
    state, working = move.state, move.story.working
    assert working is not None
    scene = Step("working.scene", when=price.kind, heading=move.heading("The price"))
    if price.kind == "spell":
        spell = next(each for each in state.castable if each.face == price.key)
        given = (replace(each, given_up=True) if each is spell else each for each in state.finished)
        move.set(finished=tuple(given))
        what, scene = str(spell.number), replace(scene, spell=spell.number)
    elif price.kind == "value":
        values.give_up(move, price.key)
        what, scene = price.name, replace(scene, suit=price.key)
    elif price.kind == "treasure":
        move.state = fates.with_condition(state, state.entities[working.treasure], "destroyed")
        what, scene = working.treasure, replace(scene, entity=working.treasure)
    else:
        friend = state.entities[state.present[price.key].id]
        move.state = fates.with_condition(state, friend, "away")
        arcs.cut_short(move, price.key, "paid for the last working")
        what, scene = friend.id, replace(scene, entity=friend.id)
    move.set_story(working=replace(working, paid=(*working.paid, Paid(price.kind, what))))
    move.tell("working.paid", f"You give up {price.name}.", kind=price.kind, name=price.name)
    move.then(scene)


def name_of(state: State, paid: Paid) -> str:
    if paid.kind == "spell":
        return state.spell(int(paid.what)).name
    entity = state.entities.get(paid.what) if paid.kind != "value" else None
    return entity.addressed if entity else paid.what if paid.kind == "value" else "something dear"
