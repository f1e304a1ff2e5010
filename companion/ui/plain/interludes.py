"""Print a brunch or a duel as lines of text, and ask who sits down to one."""

from companion.rules.bluff.view import BluffView
from companion.rules.duel.state import INJURIES
from companion.rules.duel.view import DuelView
from companion.rules.interlude.seats import Seat
from companion.rules.seating import SeatRequest
from companion.ui import terminal


def choose_wizard(offered: SeatRequest) -> SeatRequest:
    """Ask for the player's name, school and pronouns, with those `offered` as defaults."""

    def ask(what: str, default: str) -> str:
        return terminal.read_line(f"{what} [{default}] › ").strip() or default

    terminal.say("Who sits down to brunch?", "title")
    terminal.say("Enter takes what is in [brackets], or type your own.", "dim")
    name, school = ask("Name", offered.name), ask("School", offered.school)
    return SeatRequest(name, ask("Pronouns", offered.pronouns), school)


def lines(view: BluffView | DuelView) -> list[str]:
    """A line for each seat at the table. The player's own dice are not among them."""
    about = _bluff_facts(view) if view.kind == "bluff" else _duel_facts(view)
    column = min(24, max(len(seat.name) for seat in view.seats))
    shown = []
    for at, seat in enumerate(view.seats):
        parts = filter(None, (*about[at], _who_plays(seat, at == view.me)))
        shown.append(f"  {seat.name:<{column}}  {' · '.join(parts)}")
    return shown


def _who_plays(seat: Seat, mine: bool) -> str:
    """A rival's temper and strength, or `you` for the player's own seat."""
    if seat.rival:
        return f"{seat.rival.temper}, {seat.rival.strength}"
    return "you" if mine else ""


def _bluff_facts(view: BluffView) -> list[list[str]]:
    """For each seat, its number of dice and its reputation."""
    return [
        [
            {0: "out", 1: "1 die"}.get(seat.dice, f"{seat.dice} dice"),
            seat.points.words_at(view.venue),
        ]
        for seat in view.seats
    ]


def _duel_facts(view: DuelView) -> list[list[str]]:
    """For each seat, its injuries, variants and second, and what is known of an opponent."""
    facts_by_seat = []
    for at, seat in enumerate(view.seats):
        facts = [f"{seat.injuries} of {INJURIES} injuries"]
        facts += [variant.name for variant in seat.variants]
        if seat.second:
            facts.append(f"seconded by {seat.second}")
        if at != view.me:
            facts += _opponent_facts(view, at)
        facts_by_seat.append(facts)
    return facts_by_seat


def _opponent_facts(view: DuelView, at: int) -> list[str]:
    """The schools that an opponent knows, if not all, and those that they have cast."""
    known, parts = view.seats[at].schools, []
    if 0 < len(known) < sum(school.usual for school in view.schools):
        parts.append(f"knows {', '.join(view.school(school).name for school in known)}")
    if cast := [view.school(s).name for e in view.exchanges if (s := e.casts[at].school)]:
        parts.append(f"has cast {', '.join(cast)}")
    return parts
