"""Making a wizard, line by line: a ready-rolled one to accept, roll again or edit."""

from collections.abc import Sequence

from companion.app.library import Library
from companion.app.plans import GamePlan
from companion.app.session import Session
from companion.app.wizard_maker import WizardMaker
from companion.rules.protocol import Refusal
from companion.rules.wizard_sheet import Detail
from companion.ui import terminal
from companion.ui.terminal import say


def begin_game(library: Library, plan: GamePlan, name: str | None, *, quick: bool) -> Session:
    with terminal.progress() as progress:
        new_game = library.new_game(plan, progress)
    wizard = new_game.wizard(name)
    if not quick:
        _make(wizard)
    return new_game.begin(wizard.sheet)


def _make(wizard: WizardMaker) -> None:
    say("A new wizard", "title")
    while True:
        details = wizard.sheet.details()
        show_details(details)
        say("Enter accepts. Type r to roll again, or a number to change that line.", "dim")
        typed = terminal.read_line("[accept] › ").strip().lower()
        if typed in ("", "a", "accept", "y", "yes"):
            say()
            return
        if typed in ("r", "roll", "re-roll", "reroll"):
            wizard.roll_again()
            continue
        try:
            detail = chosen_detail(details, typed)
            if detail.key.endswith(".value"):
                say("A word of your own, or a d66 roll such as 21.", "dim")
            wizard.edit(detail.key, new_text(detail))
        except Refusal as refusal:
            terminal.complain(refusal)


def show_details(details: Sequence[Detail]) -> None:
    for number, detail in enumerate(details, 1):
        say(detail.text, first=f"  {number:>2}  {detail.label:<16}")


def chosen_detail(details: Sequence[Detail], typed: str) -> Detail:
    for number, detail in enumerate(details, 1):
        if typed.lower() in (str(number), detail.key.lower()):
            return detail
    raise Refusal(f"There is no line {typed!r}. Type a number from 1 to {len(details)}.")


def new_text(detail: Detail) -> str:
    return terminal.read_line(f"{detail.label} [{detail.text}] › ").strip() or detail.text
