"""The boards of the two interludes: the table at the pub, and the duelling ground."""

from rich.text import Text

from companion.rules.bluff.state import Reputation
from companion.rules.bluff.view import BluffView
from companion.rules.duel.state import INJURIES
from companion.rules.duel.view import DuelView
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.text import BLANK, Lines, beside, centred, fit, ink


def board(view: BluffView | DuelView, width: int, roomy: bool, *, challenge: bool) -> Lines:
    """At a `challenge` the pub shows that, and nothing of the round that has since begun."""
    if isinstance(view, BluffView):
        return _pub(view, width, roomy, challenge)
    return _ground(view, width, roomy)


def _pub(view: BluffView, width: int, roomy: bool, challenge: bool) -> Lines:
    """A row for each wizard: their dice, their boast, and their hand at the last challenge."""
    names = min(width // 5 + 2, max(ink(seat.name).cell_len for seat in view.seats)) + 3
    last = view.reckonings[-1] if view.reckonings and view.shown else None
    widths: tuple[int, ...] = (names, 10, 17, 11)
    widths += (width - sum(widths) - len(widths),)
    headings = ("", "dice", "boast", *(("last shown", "reputation") if last else ("", "")))
    rows = [[ink((heading, "quote")) for heading in headings]]
    for at, seat in enumerate(view.seats):
        to_play = at == view.turn and not challenge
        marker = "✦ " if at == view.winner else "▸ " if to_play else "  "
        hand = [
            ink((str(face), "hinted" if last and face == last.boast.face else "soft"))
            for face in (view.shown[at] if last else ())
        ]
        rows.append(
            [
                ink((marker, "gold"), (seat.name, "ink" if seat.dice else "off")),
                ink((" ".join("■" * seat.dice), "gold") if seat.dice else ("out", "off")),
                _challenged(view, at) if challenge else _boast(view, at),
                Text(" ").join(hand),
                ink((_repute(seat.points, widths[-1]), "soft")),
            ]
        )
    lines: Lines = []
    for row in rows:
        lines += beside(*(([cell], w) for cell, w in zip(row, widths, strict=True)))
        lines += [BLANK] * roomy
    return lines


def _boast(view: BluffView, at: int) -> Text:
    boast = next((said.boast for said in reversed(view.boasts) if said.seat == at), None)
    return ink((str(boast) if boast else "", "title" if boast == view.standing else "soft"))


def _challenged(view: BluffView, at: int) -> Text:
    for last in view.reckonings[-1:]:
        if at == last.boaster:
            return ink((str(last.boast), "title"))
        if at == last.challenger:
            return ink(("challenges", "soft"))
    return BLANK


def _repute(points: Reputation, width: int) -> str:
    return points.words if len(points.words) <= width else points.brief


def _ground(view: DuelView, width: int, roomy: bool) -> Lines:
    each = (width - 16) // 2
    sides = [centred(_duellist(view, at, roomy), each) for at in range(len(view.seats))]
    middle = [ink(("against", "quote")), ink(("to the death" * view.deadly, "warning"))]
    if view.exchanges:
        middle += [BLANK] * roomy + [ink((f"round {len(view.exchanges)}", "soft"))]
    return beside((sides[0], each), (centred(middle, 14), 14), (sides[1], each))


def _duellist(view: DuelView, at: int, roomy: bool) -> Lines:
    seat = view.seats[at]
    variants = "".join(f" · {variant.name}" for variant in seat.variants)
    variants += " · seconded" * bool(seat.second)
    lines = [
        ink(("✦ " * (view.winner == at), "gold"), (seat.name, "strong"), (variants, "soft")),
        ink(("Injuries ", "soft"), cards_and_dice.pips(seat.injuries, INJURIES)),
    ]
    if not view.exchanges:
        return lines + [BLANK] * roomy
    last = view.exchanges[-1]
    won, dice, school = last.winner == at, last.dice[at], last.casts[at].school
    spell = ink((last.spells[at], "title" if won else "ink"))
    lines += [BLANK] * roomy + [
        ink((f"{view.school(school).name}: " if school else "", "soft"), spell)
    ]
    verdict = " · ".join(["advantage"] * (last.advantage == at) + ["wins"] * won)
    if roomy and len(dice) <= 4 and max(last.pools[at]) <= 6:
        thrown = beside(*((cards_and_dice.die(face), 7) for face in dice))
        return [*lines, BLANK, *thrown, fit(ink((verdict, "gold")), len(verdict)), BLANK]
    small = Text(" ").join(cards_and_dice.small_die(face) for face in dice)
    return [*lines, small + ink((f" {verdict}" if verdict else "", "gold"))]
