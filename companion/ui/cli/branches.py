"""Ask which branch of a forked game to go on from."""

from companion.app.library import Library
from companion.ui import phrases, terminal
from companion.ui.cli import options
from companion.ui.terminal import say


def ask_branch(library: Library, game: str) -> str:
    """List the branches of a forked game, and return the id of the one that the player picks."""
    say(f"Two machines played {game} on from the same move.", "title")
    say("Choose which to go on from. What you wrote or named on the other stays in the journal.")
    numbered = {str(number): each for number, each in enumerate(library.branches(game), 1)}
    for number, branch in numbered.items():
        say(": ".join(phrases.branch(branch)), first=f"  {number}  ")
    with options.asking("`grimoire recover --branch ID` chooses without asking."):
        while (typed := terminal.read_line("Which one? › ").strip()) not in numbered:
            terminal.complain(f"Type a number from 1 to {len(numbered)}.")
    return numbered[typed].id
