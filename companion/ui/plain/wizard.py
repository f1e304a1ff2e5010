"""Making a wizard, line by line: a ready-rolled one to accept, roll again or edit."""

from collections.abc import Sequence
from contextlib import suppress

from companion.rules.character import Detail, Sheet
from companion.rules.protocol import Refusal
from companion.sitting.beginning import Beginning
from companion.ui import terminal
from companion.ui.terminal import say


def make_wizard(beginning: Beginning, name: str | None = None) -> Sheet:
    say("A new wizard", "title")
    sheet, own = beginning.roll(name), dict[str, str]()
    while True:
        details = sheet.details()
        show_details(details)
        say("Enter accepts. Type r to roll again, or a number to change that line.", "dim")
        typed = terminal.read_line("[accept] › ").strip().lower()
        if typed in ("", "a", "accept", "y", "yes"):
            say()
            return sheet
        if typed in ("r", "roll", "re-roll", "reroll"):
            sheet = _rolled_again(beginning, name, own)
            continue
        try:
            detail = chosen_detail(details, typed)
            if detail.key.endswith(".value"):
                say("A word of your own, or a d66 roll such as 21.", "dim")
            text = new_text(detail)
            sheet = sheet.edited(detail.key, text)
            own |= {detail.key: text} if text != detail.text else {}
        except Refusal as refusal:
            terminal.complain(str(refusal))


def _rolled_again(beginning: Beginning, name: str | None, own: dict[str, str]) -> Sheet:
    """Another wizard, with the lines that the player typed left as they are."""
    while True:
        with suppress(Refusal):  # the roll took a value that the player gave to another suit
            sheet = beginning.roll(name)
            for key, text in own.items():
                sheet = sheet.edited(key, text)
            return sheet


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
