"""The end of a turn, and the ends of the game."""

from companion.rules.engine.cards import SUITS
from companion.rules.engine.english import opening
from companion.rules.engine.protocol import EntryHead
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import Ending
from companion.rules.grimoire.step import Step
from companion.rules.ruleset import Ruleset
from companion.rules.wizard import role

# Each ending's heading, and the sentence that announces it.
ENDINGS: dict[Ending, tuple[str, str]] = {
    "win": ("The goal achieved", "Three spells of one suit: the goal is achieved."),
    "wounds": ("One wound too many", "Your Wounds have reached their limit."),
    "corruption": ("Lost to Corruption", "Your Corruption has reached its limit."),
    "omens": ("The last omen", "That was the last omen."),
    "duel": ("The last duel", "You have fallen in a duel to the death."),
    "working": ("The last working fails", "The last card is turned, and the spell is not made."),
    "retired": ("The pen laid down", "You lay down your pen."),
}


def announcement(ending: Ending, rules: Ruleset) -> str:
    fewer = {1: "One spell", 2: "Two spells of one suit"}.get(rules.faces_to_win)
    return f"{fewer}: the goal is achieved." if fewer and ending == "win" else ENDINGS[ending][1]


def end_game(move: Move, ending: Ending, *, spell: int = 0, suit: str = "") -> None:
    """Drop all that was planned, and ask the closing prompts."""
    move.discard(*move.state.hand, source="hand")
    heading, sentence = ENDINGS[ending][0], announcement(ending, move.state.rules)
    farewells = [
        Step("prompt", suit=s, table="farewell", when=role(s), heading=f"Farewell · {person.name}")
        for s in SUITS
        if (person := move.state.slots[s])
    ]
    closing = Step("prompt", spell=spell, suit=suit, table="ending", when=ending, heading=heading)
    if move.state.story:
        farewells = [Step("story.ending")]
    move.set(ending=ending, agenda=(closing, *farewells, Step("first-words")))
    move.note("ended", sentence, ending=ending)


def check_limits(move: Move) -> bool:
    """End the game if a limit is reached. A win has already ended it, and so counts first."""
    state = move.state
    if state.wounds >= state.rules.wound_limit:
        end_game(move, "wounds")
    elif state.corruption >= state.rules.corruption_limit:
        end_game(move, "corruption")
    return move.state.ending is not None


def end_turn(move: Move, step: Step) -> None:
    if move.state.notes:
        move.enter(EntryHead("record", move.heading(opening(step.action))))
    if not check_limits(move):
        move.set(turn=move.state.turn + 1)
        move.tell("turn", turn=move.state.turn)


def _first_words(move: Move, step: Step) -> None:
    if move.state.written:
        move.then(Step("prompt", table="first-words", heading="The first page again"))


STEPS: Steps = {"turn.end": end_turn, "first-words": _first_words}
