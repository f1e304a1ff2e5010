"""Making a wizard, line by line: a ready-rolled one to accept, roll again or edit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from companion.app.library import Library
from companion.app.play.plans import GamePlan
from companion.app.play.wizard_maker import WizardMaker
from companion.app.session import Session
from companion.app.story.locations import is_unmade
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.cast.wizard_sheet import Detail
from companion.ui import phrases, terminal
from companion.ui.plain.world import make_world
from companion.ui.terminal import say

if TYPE_CHECKING:
    from companion.app.play.new_game import NewGame


def begin_game(library: Library, plan: GamePlan, name: str | None, *, quick: bool) -> Session:
    """Roll a wizard, let the player review it unless `quick`, and begin the game.

    A location is offered too, unless the plan names one, a pack or a seed.
    """
    if not (quick or plan.location or plan.pack or plan.seed is not None):
        plan = replace(plan, location=library.offered_location(plan.inherit))
    wizard = None
    while True:
        if is_unmade(plan.location) and not quick:
            library.new_game(plan, usual_book=False)  # a faulty plan is refused before any question
            plan = replace(plan, location=make_world(plan.seed).id)
        with terminal.progress() as progress:
            new_game = library.new_game(plan, progress)
        wizard = new_game.wizard(name, wizard)
        if quick or _review_wizard(new_game, wizard):
            return new_game.begin(wizard.sheet)
        plan = replace(plan, location=_ask_location(library))


def _ask_location(library: Library) -> str:
    places = {each.id: (each.name, phrases.location(each)) for each in library.locations()}
    places |= {"classic": phrases.CLASSIC, "own": phrases.OWN}
    for number, (name, about) in enumerate(places.values(), 1):
        say(f"{name}. {about}", first=f"  {number:>2}  ")
    numbered = {str(number): id for number, id in enumerate(places, 1)}
    while (typed := terminal.read_line("Where? › ").strip().lower()) not in {*numbered, *places}:
        terminal.complain(f"Type a number from 1 to {len(places)}.")
    return numbered.get(typed, typed)


def _review_wizard(new_game: "NewGame", wizard: WizardMaker) -> bool:
    """Let the player edit or reroll until they accept. False if they want another location."""
    say("A new wizard", "title")
    if place := new_game.location:
        say(f"{opening_name(place.name)}. {phrases.location(place)}", "prompt")
    while True:
        details = wizard.sheet.details()
        show_details(details)
        say(
            "Enter accepts. Type r to roll again, a number to change that line, "
            "or l for another location.",
            "dim",
        )
        typed = terminal.read_line("[accept] › ").strip().lower()
        if typed in ("", "a", "accept", "y", "yes"):
            say()
            return True
        if typed in ("l", "location"):
            return False
        if typed in ("r", "roll", "re-roll", "reroll"):
            wizard.roll_again()
            continue
        try:
            detail = chosen_detail(details, typed)
            if detail.hint:
                say(detail.hint, "dim")
            wizard.edit(detail.key, new_text(detail))
        except Refusal as refusal:
            terminal.complain(refusal)


def show_details(details: Sequence[Detail]) -> None:
    for number, detail in enumerate(details, 1):
        say(detail.text, first=f"  {number:>2}  {detail.label:<16}")


def chosen_detail(details: Sequence[Detail], typed: str) -> Detail:
    """The line of a wizard's sheet whose number or key was typed."""
    for number, detail in enumerate(details, 1):
        if typed.lower() in (str(number), detail.key.lower()):
            return detail
    raise Refusal(f"There is no line {typed!r}. Type a number from 1 to {len(details)}.")


def new_text(detail: Detail) -> str:
    """Ask for a new wording of a line of the sheet. Enter keeps the old one."""
    return terminal.read_line(f"{detail.label} [{detail.text}] › ").strip() or detail.text
