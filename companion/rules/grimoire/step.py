"""A step of the agenda: something that is still to happen. Its fields are stored."""

from dataclasses import dataclass

from companion.rules.engine.cards import Card
from companion.rules.wizard import Person


@dataclass(frozen=True)
class OfferedVariant:
    """A variant of the duel, as the pack described it when the choice was put."""

    id: str
    name: str
    rule: str


@dataclass(frozen=True)
class Step:
    """`do` names it in some module's `STEPS`. It sets only the fields that it needs.

    The first step of a stored state is always a decision.
    """

    do: str

    # What it is about
    card: Card = ""
    spell: int = 0  # a spell's number
    suit: str = ""  # of a slot or a value
    person: Person | None = None  # one who is not in that slot yet, or may be gone from it by then
    arc: str = ""  # an arc's id
    entity: str = ""  # an entity's id
    default: str = ""  # for an answer that is typed

    # A prompt to deal
    table: str = ""
    when: str = ""  # the occasion within that table, such as `won`
    heading: str = ""  # of its entry

    # A card to draw
    pile: str = ""  # `deck` or `faces`
    instruction: str = ""  # what a player with a paper deck must do first

    # A turn
    action: str = ""  # the one that the turn was spent on
    source: str = ""  # of a Quest's card: `draw` or `discard`
    fruitless: bool = False  # a located Quest goes on, though its card was discarded
    prefix: str = ""  # for a spell's suggested name, such as `Rite of`

    # Something to name
    prompt: str = ""  # the id of the prompt that gives it
    gives: str = ""  # as in a pack: a kind of lore, and perhaps a mark, as `place:home`
    question: str = ""
    part: str = ""  # of the goal, if it is one
    candidates: tuple[str, ...] = ()  # the ids of those whom a stranger may turn out to be

    # An interlude
    length: str = ""  # of brunch: `short` or `full`
    staked: bool = False
    variants: tuple[OfferedVariant, ...] = ()
    variant: str = ""  # the id of the one that the wizard has chosen, or `none`
    foe_variant: str = ""
