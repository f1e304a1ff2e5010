"""The boards of the two interludes: the table at the pub, and the duelling ground."""

from rich.text import Text

from companion.rules.bluff.view import BluffView
from companion.rules.duel.state import INJURIES
from companion.rules.duel.view import DuelView
from companion.ui.screen.paint import art
from companion.ui.screen.paint.ink import BLANK, Lines, beside, centred, fit, ink


def board(view: BluffView | DuelView, width: int, roomy: bool) -> Lines:
    return _pub(view, width, roomy) if isinstance(view, BluffView) else _ground(view, width, roomy)


def _pub(view: BluffView, width: int, roomy: bool) -> Lines:
    """A row for each wizard: their dice, their boast, and their hand at the last challenge."""
    names = min(20, max(ink(seat.name).cell_len for seat in view.seats)) + 2
    last = view.reckonings[-1] if view.reckonings and view.shown else None
    widths = (names, 9, 18, 19)
    widths += (width - sum(widths) - len(widths),)
    shown = f"{last.found} of {last.boast.count} found" if last else ""
    headings = ("", "dice", "boast", f"shown: {shown}" if last else "", "reputation")
    rows = [[ink((heading, "quote")) for heading in headings]]
    for at, seat in enumerate(view.seats):
        said = next((said for said in reversed(view.boasts) if said.seat == at), None)
        stands = "title" if said and said.boast == view.standing else "soft"
        marker = "✦ " if at == view.winner else "▸ " if at == view.turn else "  "
        hand = [art.small_die(d, d == last.boast.face) for d in view.shown[at]] if last else []
        rows.append(
            [
                ink((marker, "gold"), (seat.name, "ink" if seat.dice else "off")),
                ink((" ".join("■" * seat.dice), "gold") if seat.dice else ("out", "off")),
                ink((str(said.boast) if said else "", stands)),
                Text(" ").join(hand),
                ink((_short(str(seat.points), widths[-1]), "soft")),
            ]
        )
    lines: Lines = []
    for row in rows:
        lines += beside(*(([cell], w) for cell, w in zip(row, widths, strict=True)))
        lines += [BLANK] * roomy
    return lines


def _short(reputation: str, width: int) -> str:
    """`Adept 2, Mundane 1`, or `Ad 2 Mu 1` where that is too long."""
    if len(reputation) <= width:
        return reputation
    return " ".join(f"{part[:2]} {part.split()[-1]}" for part in reputation.split(", "))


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
    lines = [
        ink(("✦ " * (view.winner == at), "gold"), (seat.name, "strong"), (variants, "soft")),
        ink(("Injuries ", "soft"), art.pips(seat.injuries, INJURIES)),
    ]
    if not view.exchanges:
        return lines
    last = view.exchanges[-1]
    won, dice, school = last.winner == at, last.dice[at], last.casts[at].school
    spell = ink((last.spells[at], "title" if won else "soft"))
    lines += [BLANK] * roomy + [
        spell + ink((f" · {view.school(school).name}" if school else "", "soft"))
    ]
    verdict = " · ".join(["advantage"] * (last.advantage == at) + ["wins"] * won)
    if roomy and len(dice) <= 4 and max(last.pools[at]) <= 6:
        thrown = beside(*((art.die(face), 7) for face in dice))
        return [*lines, BLANK, *thrown, fit(ink((verdict, "gold")), len(verdict)), BLANK]
    small = Text(" ").join(art.small_die(face) for face in dice)
    return [*lines, small + ink((f" {verdict}" if verdict else "", "gold"))]
