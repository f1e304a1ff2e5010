"""Show and edit the lore, write a scene, and ask the oracle, line by line."""

from companion.app.session import Session
from companion.app.story.noticing import Offer
from companion.rules.engine.english import listed
from companion.rules.engine.protocol import Event, Refusal
from companion.rules.grimoire import conditions
from companion.rules.grimoire.cast.entities import called
from companion.rules.grimoire.entity import LORE_KINDS
from companion.rules.grimoire.story.lore_edits import LORE_EDITS, LoreChange
from companion.rules.grimoire.story.oracle import ODDS
from companion.ui import terminal
from companion.ui.plain import writing
from companion.ui.plain.recap import show_lore
from companion.ui.terminal import say

_SECOND_QUESTIONS = {
    "rename": "Its new name",
    "join": "The lore that it is the same as",
    "pronouns": "Their pronouns",
}


def edit_lore(session: Session) -> list[Event]:
    """List the lore, ask for one change to it, and make that."""
    lore = session.lore()
    show_lore(lore)
    say(f"Type one of {', '.join(LORE_EDITS)}, and then a number or a name.", "dim")
    typed, _, name = terminal.read_line("Enter goes back › ").strip().partition(" ")
    if not typed:
        return []
    if (edit := typed.lower()) not in LORE_EDITS:
        raise Refusal(f"There is no {typed[:20]!r} here. Type one of {', '.join(LORE_EDITS)}.")
    names = {str(number): card.name for number, card in enumerate(lore, 1)}
    name = name.strip() or terminal.read_line("Which? › ").strip()
    if edit == "condition":
        return _say_condition(session, names.get(name, name))
    to = ""
    if edit in ("add", "kind"):
        to = terminal.read_line(f"Its kind ({', '.join(LORE_KINDS)}) › ").strip()
    elif edit in _SECOND_QUESTIONS:
        to = terminal.read_line(f"{_SECOND_QUESTIONS[edit]} › ").strip()
    name = name if edit == "add" else names.get(name, name)
    return session.change_lore(LoreChange(edit, name, names.get(to, to) if edit == "join" else to))


def no_longer_true(session: Session) -> list[Event]:
    """Ask what has become of someone in the prompt on the table. Another prompt is then dealt."""
    named = session.table.callbacks
    if not named:
        raise Refusal("This prompt brings nothing back. /lore says what has become of anyone.")
    chosen = named[0]
    if len(named) > 1:
        for number, each in enumerate(named, 1):
            say(each.name, first=f"  {number:>2}  ")
        typed = terminal.read_line("Of which is it not true? [1] › ").strip() or "1"
        if not typed.isdecimal() or not 1 <= int(typed) <= len(named):
            raise Refusal(f"Type a number from 1 to {len(named)}.")
        chosen = named[int(typed) - 1]
    return _say_condition(session, chosen.name)


def _say_condition(session: Session, name: str) -> list[Event]:
    known = called(name, session.table.entities)
    words = listed(list(conditions.labels(known.kind if known else "other")), "or")
    if not (to := terminal.read_line(f"Is {name} {words}? Enter goes back › ").strip().lower()):
        return []
    whom = terminal.read_line("To whom? Enter leaves it unsaid › ") if to == "given" else ""
    return session.change_lore(LoreChange("condition", name, to, whom=whom))


def accepted(offer: Offer, *, is_alone: bool) -> LoreChange | None:
    """Ask about an offer. One that `is_alone`, and takes only a yes, has had its answer."""
    if is_alone and not offer.standings:
        return offer.change
    words = listed([*offer.standings, "no"], "or")
    asked = f"{words.capitalize()} [{offer.change.condition or 'yes'}] › "
    while True:
        typed = terminal.read_line(f"{offer.question} {asked if offer.standings else '[Y/n] '}")
        typed = typed.strip().lower()
        if typed in ("", "y", "yes"):
            return offer.change
        if typed in offer.standings:
            return offer.standing(typed)
        if typed in ("n", "no") or not offer.standings:
            return None
        say(f"Type {words}.", "dim")


def show_partners(session: Session) -> dict[str, str]:
    """Print whom a scene can be with, and return their names by the number shown."""
    partners = session.scene_partners()
    for number, (name, kind) in enumerate(partners.items(), 1):
        say(f"{name} ({kind})", first=f"  {number:>2}  ")
    return {str(number): name for number, name in enumerate(partners, 1)}


def write_scene(session: Session, who: str = "") -> None:
    """Write a scene with someone, asking with whom if `who` is empty."""
    if not who:
        numbered = show_partners(session)
        if not (typed := terminal.read_line("A scene with whom? Enter goes back › ").strip()):
            return
        who = numbered.get(typed, typed)
    writing.write_freely(session, session.scene_with(who))


def ask_oracle(session: Session) -> None:
    say(f"Think of a question, and type the odds of a yes: {', '.join(ODDS)}.", "dim")
    typed = terminal.read_line("Or type words, or name. [even] › ").strip().lower()
    say(session.oracle(typed or "even").text, "title", first="  The oracle: ")
