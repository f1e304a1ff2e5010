"""The table as lines of text."""

from companion.rules.engine import cards
from companion.rules.engine.grammar import opening_name
from companion.rules.games import AnyView
from companion.rules.grimoire.story.pacing import act_title
from companion.rules.grimoire.view import View
from companion.rules.wizard import role
from companion.ui import phrases
from companion.ui.plain import interludes
from companion.ui.terminal import say


def show(view: AnyView) -> None:
    """Print the whole table: the wizard, the cast and the cards."""
    if isinstance(view, View):
        show_wizard(view)
    show_play(view)


def show_wizard(view: View) -> None:
    """Print what seldom changes: the wizard, the goal, the cast and the finished spells."""
    wizard = view.wizard
    about = f"{wizard.name} ({wizard.pronouns}) · {phrases.outcome(view)}"
    say(f"{about} · {view.rules.name} rules", "title")
    if view.location:
        say(f"{opening_name(view.location.name)} · {act_title(view.location, view.act)}")
    say(wizard.goal, first="Goal: ")
    for suit, person in view.slots.items():
        who = f"{person.name}, {role(suit)}" if person else f"no {role(suit)}"
        say(f"{wizard.values[suit]} · {who}", first=f"  {cards.SUIT_SIGNS[suit]} ")
    if reputation := view.standing:
        say(reputation, first="  Reputation: ")
    for spell in view.finished:
        if spell.fate == "complete":
            say(spell.name, first=f"  Finished: {cards.sign(spell.face)} ")
    for invented in view.duel_spells:
        say(f"{invented.name} ({invented.school_name})", first="  For duels: ")


def show_play(view: AnyView) -> None:
    """Print what changes from move to move: the cards, or an interlude's seats."""
    interlude = view.interlude if isinstance(view, View) else view
    if interlude:
        for line in interludes.lines(interlude):
            say(line)
    elif isinstance(view, View):
        _show_cards(view)


def _show_cards(view: View) -> None:
    rules = view.rules
    owed = f" (you owe {view.debt})" if view.debt else ""
    say(
        f"Coin {view.coin}{owed} · Wounds {view.wounds} of {rules.wound_limit} · "
        f"Corruption {view.corruption} of {rules.corruption_limit} · "
        f"Omens {view.omens} of {rules.last_omen}"
    )
    for spell in view.spells:
        parts = [phrases.standing(spell)]
        if spell.cards:
            parts.append(cards.signs(spell.cards))
        if spell.words:
            parts.append(f"“{' '.join(spell.words)}”")
        if finishers := view.finishers(spell):
            parts.append(f"the discarded {' or '.join(map(cards.sign, finishers))} would finish it")
        say(" · ".join(parts), first=f"Spell {cards.sign(spell.face)}: ")
    if not view.spells:
        say("No spell is open.")
    say(phrases.goal_set(view), first="Goal set: ")
    pile = cards.signs(tuple(sorted(view.discard, key=cards.rank))) or "empty"
    say(f"Deck {len(view.unseen)} · Discard pile: {pile}", indent="  ")
