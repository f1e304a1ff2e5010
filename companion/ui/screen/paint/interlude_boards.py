"""Paint the state of a brunch or a duel, as a board above the page."""

from rich.text import Text

from companion.rules.bluff.state import Reputation
from companion.rules.bluff.view import BluffView
from companion.rules.duel.state import INJURIES
from companion.rules.duel.view import DuelView
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.text import BLANK, Lines, beside, blank_if, centred, fit, styled


def board(view: BluffView | DuelView, width: int, roomy: bool, *, challenge: bool) -> Lines:
    """With `challenge`, brunch shows the last challenge, and not the round that has since begun."""
    if isinstance(view, BluffView):
        return _brunch_board(view, width, roomy, challenge)
    return _duel_board(view, width, roomy)


def _brunch_board(view: BluffView, width: int, roomy: bool, challenge: bool) -> Lines:
    """A row for each wizard: their dice, their boast, and their hand at the last challenge."""
    names = min(width // 5 + 2, max(styled(seat.name).cell_len for seat in view.seats)) + 3
    last = view.reckonings[-1] if view.reckonings and view.shown else None
    widths = [names, 10, 17, 11]
    widths.append(width - sum(widths) - len(widths))  # the rest, less a gap after each column
    headings = ("", "dice", "boast", *(("last shown", "reputation") if last else ("", "")))
    rows = [[styled((heading, "quote")) for heading in headings]]
    for at, seat in enumerate(view.seats):
        to_play = at == view.turn and not challenge
        marker = "✦ " if at == view.winner else "▸ " if to_play else "  "
        hand = [
            styled((str(face), "hinted" if last and face == last.boast.face else "soft"))
            for face in (view.shown[at] if last else ())
        ]
        rows.append(
            [
                styled((marker, "gold"), (seat.name, "ink" if seat.dice else "off")),
                styled((" ".join("■" * seat.dice), "gold") if seat.dice else ("out", "off")),
                _part_in_challenge(view, at) if challenge else _latest_boast(view, at),
                Text(" ").join(hand),
                styled((_reputation(seat.points, view, widths[-1]), "soft")),
            ]
        )
    lines: Lines = []
    for row in rows:
        lines += beside(*(([cell], w) for cell, w in zip(row, widths, strict=True)))
        lines += blank_if(roomy)
    return lines


def _latest_boast(view: BluffView, at: int) -> Text:
    boast = next((said.boast for said in reversed(view.boasts) if said.seat == at), None)
    return styled((str(boast) if boast else "", "title" if boast == view.standing else "soft"))


def _part_in_challenge(view: BluffView, at: int) -> Text:
    """What a seat did in the last challenge: its boast, `challenges`, or nothing."""
    if view.reckonings:
        last = view.reckonings[-1]
        if at == last.boaster:
            return styled((str(last.boast), "title"))
        if at == last.challenger:
            return styled(("challenges", "soft"))
    return BLANK


def _reputation(points: Reputation, view: BluffView, width: int) -> str:
    words = points.words_at(view.venue)
    return words if len(words) <= width else points.brief


def _duel_board(view: DuelView, width: int, roomy: bool) -> Lines:
    """The two duellists, side by side."""
    each = (width - 16) // 2
    sides = [centred(_duellist(view, at, roomy), each) for at in range(len(view.seats))]
    middle = [
        styled(("against", "quote")),
        styled(("to the death" if view.deadly else "", "warning")),
    ]
    if view.exchanges:
        middle += [*blank_if(roomy), styled((f"round {len(view.exchanges)}", "soft"))]
    return beside((sides[0], each), (centred(middle, 14), 14), (sides[1], each))


def _duellist(view: DuelView, at: int, roomy: bool) -> Lines:
    """One duellist's name and injuries, and their spell and dice in the last exchange."""
    seat = view.seats[at]
    variants = "".join(f" · {variant.name}" for variant in seat.variants)
    if seat.second:
        variants += " · seconded"
    star = "✦ " if view.winner == at else ""
    lines = [
        styled((star, "gold"), (seat.name, "strong"), (variants, "soft")),
        styled(("Injuries ", "soft"), cards_and_dice.pips(seat.injuries, INJURIES)),
    ]
    if not view.exchanges:
        return lines + blank_if(roomy)
    last = view.exchanges[-1]
    won, dice, school = last.winner == at, last.dice[at], last.casts[at].school
    spell = styled((last.spells[at], "title" if won else "ink"))
    lines += blank_if(roomy)
    lines.append(styled((f"{view.school(school).name}: " if school else "", "soft"), spell))
    advantage = "advantage" if last.advantage == at else ""
    verdict = " · ".join(filter(None, (advantage, "wins" if won else "")))
    if roomy and len(dice) <= 4 and max(last.pools[at]) <= 6:
        thrown = beside(*((cards_and_dice.die(face), 7) for face in dice))
        return [*lines, BLANK, *thrown, fit(styled((verdict, "gold")), len(verdict)), BLANK]
    small = Text(" ").join(cards_and_dice.small_die(face) for face in dice)
    return [*lines, small + styled((f" {verdict}" if verdict else "", "gold"))]
