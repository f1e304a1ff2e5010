"""Print the recap, line by line."""

from datetime import date

from companion.app.recap import Recap
from companion.ui import phrases
from companion.ui.terminal import complain, say


def show_recap(told: Recap) -> None:
    say(told.wizard, "title")
    for fact in (f"Goal: {told.goal}", *told.facts):
        say(fact, first="  ")
    say()
    say("The story so far", "title")
    for quote in told.story:
        show_quote(quote.night, quote.heading, quote.text)
    if not told.story:
        say("Nothing is written yet.", first="  ")
    if told.threads:
        say()
        say("Open threads", "title")
    for thread in told.threads:
        say(thread.fact, first="  ", indent="    ")
        if last := thread.quote:
            say(f"“{last.text}” ({phrases.day(last.night)})", "prompt", first="    ")
    for warning in told.warnings:
        complain(warning)


def show_quote(night: date, heading: str, text: str) -> None:
    say(" · ".join(filter(None, (phrases.day(night), heading))), "dim", first="  ")
    say(f"“{text}”", "prompt", first="    ")
