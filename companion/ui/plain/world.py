"""Making a world, line by line: a question at a time, each with a rolled answer."""

from companion.app.story import worlds
from companion.app.story.world_maker import KEYS, WorldMaker, WorldQuestion
from companion.app.story.worlds import World
from companion.rules.engine.protocol import Refusal
from companion.ui import terminal
from companion.ui.terminal import say

_EMBLEM_SIZE = (30, 15)


def make_world(seed: int | None = None) -> World:
    """Ask every question, let the player change any answer, and keep the world."""
    maker = WorldMaker(seed)
    say("A world of your own", "title")
    say("Enter keeps the answer in brackets. Type your own, or r to roll another.", "dim")
    for key in KEYS:
        _ask(maker, key)
    while True:
        say()
        show_world(maker)
        say("Enter keeps this world. Type a number to change that line.", "dim")
        typed = terminal.read_line("[keep] › ").strip().lower()
        if typed in ("", "k", "keep", "y", "yes"):
            say()
            return worlds.keep(maker)
        if chosen := {str(number): key for number, key in enumerate(KEYS, 1)}.get(typed):
            _ask(maker, chosen)
        else:
            terminal.complain(f"Type a number from 1 to {len(KEYS)}, or nothing.")


def show_world(maker: WorldMaker) -> None:
    if terminal.interactive() and terminal.has_unicode():
        for row in maker.emblem_as_text(*_EMBLEM_SIZE):
            say(row.replace(" ", "\N{BRAILLE PATTERN BLANK}"), first="  ")
    for number, question in enumerate(maker.questions(), 1):
        say(question.answer, first=f"  {number:>2}  {question.label:<19}")


def _ask(maker: WorldMaker, key: str) -> None:
    numbered = _introduce(maker.question(key))
    while True:
        typed = terminal.read_line(f"[{maker.question(key).answer}] › ").strip()
        if typed.lower() == "r":
            maker.roll_again(key)
            continue
        try:
            maker.answer(key, numbered.get(typed, typed))
            return
        except Refusal as refusal:
            terminal.complain(refusal)


def _introduce(question: WorldQuestion) -> dict[str, str]:
    """Show a question, and give its options by their numbers."""
    say()
    say(question.prompt, "prompt")
    if question.hint:
        say(question.hint, "dim")
    numbered = {str(number): option for number, option in enumerate(question.options, 1)}
    for number, option in numbered.items():
        about = question.options[option]
        say(f"{option}: {about}" if about else option, first=f"  {number}  ")
    return numbered
