"""Print the recap, line by line."""

from collections.abc import Sequence
from datetime import date

from companion.app.lore.lore_list import LoreCard
from companion.app.story.recap import Recap
from companion.base.prose import in_quotes
from companion.ui import phrases
from companion.ui.terminal import complain, say


def show_recap(told: Recap) -> None:
    say(told.wizard, "title")
    for fact in filter(None, (told.goal and f"Goal: {told.goal}", *told.facts)):
        say(fact, first="  ")
    say()
    say("The story so far", "title")
    act = 0
    for quote in told.story:
        if quote.act > act and told.acts[quote.act - 1 :]:
            act = quote.act
            say(told.acts[act - 1], first="  ")
        show_quote(quote.night, quote.heading, quote.text)
    if not told.story:
        say("Nothing is written yet.", first="  ")
    if told.arcs:
        say("\nFriends and foes", "title")
    for arc in told.arcs:
        say(f"{arc.name}: {phrases.arc(arc)}", first="  ", indent="    ")
        if arc.quote:
            say(in_quotes(arc.quote.text), "prompt", first="    ")
    if told.lore:
        say("\nLore", "title")
        show_lore(told.lore)
    if told.threads:
        say()
        say("Open threads", "title")
    for thread in told.threads:
        say(thread.fact, first="  ", indent="    ")
        if last := thread.quote:
            say(f"{in_quotes(last.text)} ({phrases.day(last.night)})", "prompt", first="    ")
    for warning in told.warnings:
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
