"""Word the terms of an option in full, as there is room to in a browser."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from companion.rules.engine.option_terms import (
    Cost,
    Jokers,
    Odds,
    PlainSpell,
    Price,
    Remark,
    Removed,
    Room,
    Term,
    Total,
)
from companion.rules.engine.percent import percent
from companion.rules.engine.protocol import Option

_ODDS = {
    "finish": "draw a card: {} chance that it finishes a spell",
    "fit": "{} chance that one finishes the spell",
    "omen": "{} risk of an omen",
    "loss": "{} risk that a spell loses a card, as the price of selling magic",
}
_IMPOSSIBLE = {
    "omen": "no omen can come",
    "loss": "",
    "fit": "none can finish it yet",
}
# For the actions whose own remarks would mean little to someone who has not read the rules.
_ACTIONS = {
    "bluff": "a game of dice and bluffing",
    "meet": "a new friend or foe",
}
_AFTER_FAILING = "a failed spell can cost you more, such as Corruption"


def as_action(option: Option) -> Option:
    """An action, worded for someone who has not read the rules."""
    if option.id == "meet" and not option.enabled:
        return option.barred("someone new, once a friend or foe has left")
    if option.enabled and option.id in _ACTIONS:
        others = (term for term in option.terms if not isinstance(term, Remark))
        option = replace(option, terms=(*others, Remark(_ACTIONS[option.id])))
    if option.enabled and option.id == "quest":
        return replace(
            option,
            terms=(*option.terms, Remark("the way may bring an omen, a Wound or another cost")),
        )
    return replace(option, label="Brunch") if option.id == "bluff" else option


def risks_omen(options: Iterable[Option]) -> bool:
    """Whether any of these is shown with a risk of an omen."""
    return any(
        (isinstance(term, Jokers) and term.count > 0)
        or (isinstance(term, Odds) and term.of == "omen" and term.chance > 0)
        for option in options
        for term in option.terms
    )


def risks_a_card(options: Iterable[Option]) -> bool:
    """Whether any of these is shown with a risk that a spell loses a card."""
    terms = (term for option in options for term in option.terms)
    return any(isinstance(term, Odds) and term.of == "loss" and term.chance > 0 for term in terms)


def term_lines(option: Option) -> list[str]:
    """A line for each of an option's terms that needs saying."""
    return [*filter(None, map(_worded, option.all_terms)), *_after_failing(option)]


def outcome_lines(option: Option) -> list[str]:
    """For the little room under a card: the total that it makes, and what follows from that."""
    lines: list[str] = []
    for term in option.all_terms:
        if isinstance(term, Total):
            lines += filter(None, (f"{term.total} of {term.target}", _outcome(term)))
        else:
            lines.append(term.brief)
    return lines


def stakes(option: Option) -> str:
    """What to ask a player who has chosen an option with a warning."""
    lines = (
        _worded(t) if isinstance(t, Cost | Total | Jokers) else t.brief for t in option.all_terms
    )
    return "; ".join(filter(None, (*lines, *_after_failing(option))))


def _outcome(total: Total) -> str:
    is_exact = total.total == total.target
    return f"complete, and shaped by your value of {total.lens}" if is_exact else total.outcome


def _after_failing(option: Option) -> list[str]:
    """The prompt for a failed spell is dealt later, and may have a cost of its own."""
    fails = any(isinstance(t, Total) and t.total > t.target for t in option.all_terms)
    return [_AFTER_FAILING] if fails else []


def _worded(term: Term) -> str:
    """A term in words. Empty for one that needs no saying, or is shown beside the label."""
    match term:
        case Price(coin):
            return f"costs {coin} Coin" if coin else ""
        case Cost():
            return term.in_full
        case Odds(of, chance) if not chance and of in _IMPOSSIBLE:
            return _IMPOSSIBLE[of]
        case Odds(of, chance):
            return _ODDS[of].format(percent(chance))
        case Jokers(count, deck):
            return _worded(Odds("omen", Fraction(count, deck))) if count else ""
        case Total():
            return ": ".join(filter(None, (f"makes {term.total} of {term.target}", _outcome(term))))
        case Room(most):
            return f"a card over {most} will not fit"
        case Removed(1):
            return "the pile’s other card is then gone for good"
        case Removed(count):
            return f"the pile’s other {count} cards are then gone for good"
        case Remark(_, str(for_a_newcomer)):
            return for_a_newcomer
        case PlainSpell():
            return ""
    return term.brief
