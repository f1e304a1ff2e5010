"""Print the recap, line by line."""

from collections.abc import Sequence
from datetime import date

from companion.app.lore.lore_list import LoreCard
from companion.app.story.recap import Recap
from companion.base.prose import in_quotes
from companion.ui import phrases
from companion.ui.terminal import complain, say


def show_recap(recap: Recap) -> None:
    say(recap.wizard, "title")
    for fact in filter(None, (recap.goal and f"Goal: {recap.goal}", *recap.facts)):
        say(fact, first="  ")
    say()
    say("The story so far", "title")
    act = 0
    for quote in recap.story:
        if act < quote.act <= len(recap.acts):
            act = quote.act
            say(recap.acts[act - 1], first="  ")
        show_quote(quote.night, quote.heading, quote.text)
    if not recap.story:
        say("Nothing is written yet.", first="  ")
    if recap.arcs:
        say("\nFriends and foes", "title")
    for arc in recap.arcs:
        say(f"{arc.name}: {phrases.arc(arc)}", first="  ", indent="    ")
        if arc.quote:
            say(in_quotes(arc.quote.text), "prompt", first="    ")
    if recap.lore:
        say("\nLore", "title")
        show_lore(recap.lore)
    if recap.threads:
        say()
        say("Open threads", "title")
    for thread in recap.threads:
        say(thread.fact, first="  ", indent="    ")
        if last := thread.quote:
            say(f"{in_quotes(last.text)} ({phrases.day(last.night)})", "prompt", first="    ")
    for warning in recap.warnings:
        complain(warning)


def show_quote(night: date, heading: str, text: str) -> None:
    say(" · ".join(filter(None, (phrases.day(night), heading))), "dim", first="  ")
    say(in_quotes(text), "prompt", first="    ")


def show_lore(lore: Sequence[LoreCard]) -> None:
    for number, card in enumerate(lore, 1):
        say(
            f"{card.name} ({phrases.lore(card)})",
            "lost" if card.lost else "",
            first=f"  {number:>2}  ",
        )
        if card.sentence:
            say(in_quotes(card.sentence), "prompt", first=" " * 6)
    if not lore:
        say("There is no lore yet. Write a name between [[double brackets]] to make some.")
