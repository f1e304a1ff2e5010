"""A brunch or a duel in lines of text: who sits down, and the table less one's own dice."""

from companion.rules.bluff.view import BluffView
from companion.rules.duel.state import INJURIES
from companion.rules.duel.view import DuelView
from companion.rules.interlude.seats import Seat
from companion.rules.seating import SeatRequest
from companion.ui import terminal


def choose_wizard(offered: SeatRequest) -> SeatRequest:
    def ask(what: str, default: str) -> str:
        return terminal.read_line(f"{what} [{default}] › ").strip() or default

    terminal.say("Who sits down to brunch?", "title")
    terminal.say("Enter takes what is in [brackets], or type your own.", "dim")
    name, school = ask("Name", offered.name), ask("School", offered.school)
    return SeatRequest(name, ask("Pronouns", offered.pronouns), school)


def lines(view: BluffView | DuelView) -> list[str]:
    about = _bluff(view) if view.kind == "bluff" else _duel(view)
    column = min(24, max(len(seat.name) for seat in view.seats))
    shown = []
    for at, seat in enumerate(view.seats):
        parts = filter(None, (*about[at], _nature(seat, at == view.me)))
        shown.append(f"  {seat.name:<{column}}  {' · '.join(parts)}")
    return shown


def _nature(seat: Seat, mine: bool) -> str:
    return f"{seat.rival.temper}, {seat.rival.strength}" if seat.rival else "you" * mine


def _bluff(view: BluffView) -> list[list[str]]:
    return [
        [{0: "out", 1: "1 die"}.get(seat.dice, f"{seat.dice} dice"), seat.points.words]
        for seat in view.seats
    ]


def _duel(view: DuelView) -> list[list[str]]:
    return [
        [f"{seat.injuries} of {INJURIES} injuries", *(variant.name for variant in seat.variants)]
        + [f"seconded by {seat.second}"] * bool(seat.second)
        + ([] if at == view.me else _form(view, at))
        for at, seat in enumerate(view.seats)
    ]


def _form(view: DuelView, at: int) -> list[str]:
    """What is worth knowing of an opponent."""
    known, parts = view.seats[at].schools, []
    if 0 < len(known) < sum(school.usual for school in view.schools):
        parts.append(f"knows {', '.join(view.school(school).name for school in known)}")
    if cast := [view.school(s).name for e in view.exchanges if (s := e.casts[at].school)]:
        parts.append(f"has cast {', '.join(cast)}")
    return parts
