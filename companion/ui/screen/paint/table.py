"""The table of a game of GRIMOIRE: in rails beside the page, or in a strip above it."""

from rich.text import Text

from companion.rules.engine import cards
from companion.rules.engine.cards import FACES, SUIT_SIGNS, SUITS, Card
from companion.rules.engine.grammar import opening_name
from companion.rules.grimoire.story.pacing import act_title
from companion.rules.grimoire.view import View
from companion.rules.wizard import role
from companion.ui import phrases
from companion.ui.screen.paint import cards_and_dice, spells
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    beside,
    blank_if,
    fit,
    flow,
    grid,
    rule,
    spread,
    stacked,
    styled,
    suited,
    wrap,
)


def header(view: View, width: int) -> Text:
    """The top line: the wizard, the turn and the counters. One near its limit is a warning."""
    rules, gap = view.rules, "   " if width >= 100 else "  "
    counters = styled(("Coin ", "soft"), (str(view.coin), "title"))
    if view.debt:
        counters = styled(("Debt ", "warning"), (str(view.debt), "title"))
    for label, count, limit in (
        ("Wounds", view.wounds, rules.wound_limit),
        ("Corruption", view.corruption, rules.corruption_limit),
        ("Omens", view.omens, rules.last_omen),
    ):
        near = "warning" if count and count + 1 >= limit else "soft"
        counters += styled(gap, (f"{label} ", near), cards_and_dice.pips(count, limit))
    turn = styled((f" · turn {view.turn}", "soft"))
    name = styled(("✦ ", "gold"), (view.wizard.name, "title"))
    name = fit(name, min(name.cell_len, width - counters.cell_len - turn.cell_len - 2))
    return spread(name + turn, counters, width)


def glance(view: View, width: int) -> Lines:
    """The open spells in one line, for when the page needs the room."""
    shown = [view.spell] if view.spell in view.spells and view.spell else []
    shown += [spell for spell in view.spells if spell not in shown]
    lines = flow((spells.line(view, spell) for spell in shown), width, "   ")
    if len(lines) > 1:
        lines = flow(map(spells.brief, shown), width, "  ")
    return at_most(lines, 1, width)


def strip(view: View, width: int, height: int) -> Lines:
    """The spells, the goal set, the cast and the discards, in few rows."""
    deck = styled(("Deck ", "soft"), str(len(view.unseen)))
    goal = Text("   ").join(_suit_of_goal(view, suit) for suit in SUITS)
    each = (width - 9) // 4
    cast = beside(*(([_slot_line(view, suit)], each - 1) for suit in SUITS))[0]
    pile = flow(_discards(view), width - 9) or [styled(("none", "soft"))]
    if len(pile) > 2:
        pile = flow(_discards(view, fitting_first=True), width - 9)
    facts = [
        spread(styled(("Goal set ", "soft"), goal), deck, width),
        styled(("Cast     ", "soft"), cast),
        *beside(([styled(("Discards", "soft"))], 8), (at_most(pile, 2, width - 9), width - 9)),
    ]
    shown = spells.spells(view, width, min(height - len(facts), 5 if len(view.spells) < 4 else 7))
    spare = height - len(facts) - len(shown)
    return [*blank_if(spare > 0), *shown, *blank_if(spare > 1), *facts]


def wizard_rail(view: View, width: int, height: int) -> Lines:
    """The goal, the cast and the piles. How each friendship began is told if there is room."""
    lines: Lines = []
    for fragment_rows in (3, 1, 0):
        lines = stacked(
            (_goal(view, width, 4), _goal_set(view, width), _cast(view, width, fragment_rows)),
        )
        lines = stacked((lines, _piles(view, width, drawn=bool(fragment_rows))))
        if height - len(lines) > 3:
            lines = stacked((lines, at_most(_lore(view, width), height - len(lines) - 1, width)))
        if len(lines) <= height:
            break
    return lines


def spell_rail(view: View, width: int, height: int) -> Lines:
    return [rule("Spells", width), BLANK, *spells.spells(view, width, height - 2)]


def only_rail(view: View, width: int, height: int) -> Lines:
    """Everything, where there is room for one rail."""
    rest = [
        rule("Goal set", width),
        *grid([[_suit_of_goal(view, suit)] for suit in SUITS], 2, 12),
        rule("Cast", width),
        *(_slot_line(view, suit, roles=True) for suit in SUITS),
        *_piles(view, width, drawn=False),
    ]
    return stacked((spell_rail(view, width, height - len(rest) - 1), rest))


def whole(view: View, width: int) -> Lines:
    """All of the table, at whatever length it takes."""
    across = 2 if width >= 70 else 1
    each = (width + 4) // across - 4
    open_spells = spells.in_full(view, width)
    gone = suited(f"Out of the game: {cards.signs(view.removed)}", "soft")
    piles = _piles(view, each, drawn=True) + (wrap(gone, each) if view.removed else [])
    return stacked(
        (
            [rule("Spells", width), *open_spells],
            grid([_goal_set(view, each), piles], across, each, 4, 1),
            _goal(view, width, 99),
            _cast(view, width, 99),
            _lore(view, width),
        )
    )


def _goal(view: View, width: int, rows: int) -> Lines:
    lines = at_most(wrap(styled(view.wizard.goal, style="prompt"), width), rows, width)
    if reputation := view.standing:
        lines += wrap(styled(f"Reputation: {reputation}", style="soft"), width)
    if invented := ", ".join(spell.name for spell in view.duel_spells):
        lines += wrap(styled(f"For duels: {invented}", style="soft"), width)
    if view.location:
        where = f"{opening_name(view.location.name)} · {act_title(view.location, view.act)}"
        lines = wrap(styled(where, style="gold"), width) + lines
    return [rule("Goal", width), *lines]


def _lore(view: View, width: int) -> Lines:
    names = [
        styled(x.name, style="dropped" if x.lost else "ink") for x in view.lore if not x.retired
    ]
    return [rule("Lore", width), *wrap(Text(" · ").join(names), width)] if names else []


def _suit_of_goal(view: View, suit: str) -> Text:
    """A suit's three faces: a card if it is won, its letter if it is open, or else a dot."""
    places = []
    for face in (face for face in FACES if cards.suit(face) == suit):
        if face in view.goal:
            places.append(cards_and_dice.chip(face))
        else:
            is_open = any(spell.face == face for spell in view.spells)
            places.append(styled((f"{face[0] if is_open else '·'} ", "soft")))
    return styled(suited(SUIT_SIGNS[suit]), " ", Text(" ").join(places))


def _goal_set(view: View, width: int) -> Lines:
    lines = [rule("Goal set", width, f"{view.rules.faces_to_win} of a suit win")]
    for suit in SUITS:
        won = [s for s in view.completed if cards.suit(s.face) == suit]
        count = styled((f"{len(won)} of {view.rules.faces_to_win}", "gold" if won else "soft"))
        lines.append(spread(_suit_of_goal(view, suit), count, width))
        lines += [fit(styled(f"  {spell.name}", style="quote"), width) for spell in won]
    return lines


def _slot_line(view: View, suit: str, roles: bool = False) -> Text:
    """Who fills a suit's slot in the cast, or that nobody does."""
    person = view.slots[suit]
    name = styled(person.name) if person else styled((f"no {role(suit)}", "quote"))
    about = f" · {role(suit)}" if roles and person else ""
    return styled(suited(SUIT_SIGNS[suit]), " ", name, (about, "soft"))


def _cast(view: View, width: int, fragment_rows: int) -> Lines:
    """Each suit's person and value; and, if `fragment_rows` is over 1, how they were met."""
    lines = [rule("Cast and values", width)]
    for suit in SUITS:
        person, value = view.slots[suit], view.wizard.values[suit]
        about = f"{role(suit)} · {value}" if person else value
        lines += [fit(_slot_line(view, suit), width), fit(styled((f"  {about}", "soft")), width)]
        if person and fragment_rows > 1:
            lines += at_most(
                wrap(styled(person.fragment, style="quote"), width, "  "), fragment_rows, width
            )
    return lines


def _discards(view: View, fitting_first: bool = False) -> list[Text]:
    """The discards by rank, with a star on each that would finish a spell."""
    fitting = {card for spell in view.spells for card in view.finishers(spell)}

    def order(card: Card) -> tuple[bool, int]:
        return fitting_first and card not in fitting, cards.rank(card)

    return [
        styled(("✦", "good"), cards_and_dice.chip(card))
        if card in fitting
        else suited(cards.sign(card))
        for card in sorted(view.discard, key=order)
    ]


def _piles(view: View, width: int, *, drawn: bool) -> Lines:
    """The deck and the discards: as pictures of cards if `drawn`, or else in words."""
    pile = flow(_discards(view), width) or [styled(("none", "soft"))]
    if not drawn:
        return [rule("Discards", width, f"deck {len(view.unseen)}"), *pile]
    counts = [
        styled(phrases.counted(len(view.unseen), "card")),
        styled((phrases.counted(len(view.unseen_faces) + len(view.under), "face"), "soft")),
    ]
    top = cards_and_dice.card(view.discard[-1]) if view.discard else []
    thrown = (
        [styled(phrases.counted(len(view.discard), "card")), styled(("discarded", "soft"))]
        if top
        else []
    )
    heaps = beside((cards_and_dice.card_back(), 5), (counts, 9), (top, 5), (thrown, 9))
    return [rule("Deck and discards", width), *heaps, *([BLANK, *pile] if top else [])]
