"""Putting one decision to the player, line by line. Each gives back an answer or a command."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from companion.app.reading.snapshot import Snapshot
from companion.app.session import Session
from companion.base.prose import shortened
from companion.rules.bluff.wording import INVITATION
from companion.rules.engine import cards
from companion.rules.engine.picks import picked
from companion.rules.engine.protocol import Decision, Option, Refusal
from companion.rules.grimoire.view import View
from companion.ui import phrases, terminal
from companion.ui.plain.writing import HOW_TO_END, ProseInput, is_command
from companion.ui.terminal import say

_WORDS_IN_A_SENTENCE = 4  # a wrong answer to a pick that is this long is kept as prose
_COMMANDS_WITHOUT_SLASH = ("undo", "quit", "help", "table", "rules", "recap", "lore")
_SKIP = "-"


@dataclass(frozen=True)
class Command:
    """A /command that was typed in place of an answer."""

    name: str


def show(now: Snapshot, decision: Decision, *, muse: bool) -> None:
    """Print the decision, with all that is needed to answer it."""
    _show_quest_stops(now)
    say(decision.prompt, "prompt" if decision.prose or decision.passable else "", first="  ")
    if decision.full_note:
        say(decision.full_note, "dim", first="  ")
    if isinstance(now.view, View) and now.view.callbacks:
        say("If this prompt contradicts your story, type /untrue.", "dim", first="  ")
    if decision.kind == "pick":
        _show_options(decision)
        if now.previews:
            say(phrases.where_to_draw(next(iter(now.previews.values()))), "dim", first="  ")
    elif decision.id == "words":
        _show_page(now)
    elif decision.id == "lore.name" and decision.default:
        say(f"Enter takes the suggestion, and {_SKIP} lets it go.", "dim", first="  ")
    elif decision.spoken:
        _invite_own_words(now)
    elif decision.prose:
        _show_how_to_write(decision, muse)


def ask(
    session: Session, now: Snapshot, decision: Decision, commands: Collection[str]
) -> str | Command | None:
    """Read a reply to the decision: an answer, a command, or None if it must be asked again."""
    if decision.prose:
        return _ask_prose(session, decision, now.draft, commands)
    typed = terminal.read_line(
        f"[{_default_label(decision)}] › " if decision.default else "› "
    ).strip()
    word = typed.lower()
    if word in commands:
        return Command(word)
    if word == "?" or (decision.kind != "text" and word in _COMMANDS_WITHOUT_SLASH):
        return Command("/help" if word == "?" else f"/{word}")
    if is_command(word):
        terminal.complain(f"There is no {word} here. /help lists what there is.")
        return None
    if decision.id == "lore.name" and typed == _SKIP:
        return ""
    if not typed:
        typed = decision.default or ""
    elif decision.id == "words" and typed in (runs := _suggestions(now)):
        typed = runs[typed]
    if decision.kind != "pick":
        return typed
    try:
        option = picked(decision, _option_id(decision, typed))
    except Refusal:
        if len(typed.split()) < _WORDS_IN_A_SENTENCE:
            raise
        _keep_early_prose(session, typed)
        return None
    if option.warning and not terminal.confirm(f"{option.label}: {option.note}."):
        return None
    return option.id


def _keep_early_prose(session: Session, line: str) -> None:
    """Keep as a draft some prose that was typed where a choice was due.

    The rest of a paste is kept too, so that none of its lines is taken for a move.
    """
    writing = ProseInput(session, session.drafts.held())
    writing.add(line)
    while terminal.pasting():
        writing.add(terminal.read_line())
    terminal.complain("A choice comes first. What you wrote is kept, for the next prompt.")


def _default_label(decision: Decision) -> str:
    labels = {option.id: option.label for option in decision.options}
    return labels.get(decision.default or "", decision.default or "")


def _option_id(decision: Decision, typed: str) -> str:
    """The id of the option with the typed number, or of the only one whose label begins so.

    Anything else is returned as it was typed, for the rules to accept or refuse.
    """
    numbered = {str(number): option for number, option in enumerate(decision.options, 1)}
    if typed in numbered:
        return numbered[typed].id
    if cards.parse(typed):
        return typed
    if typed.lower() == "q":
        raise Refusal("Type /quit to stop for tonight, or more than q to make a choice.")
    begun = [o for o in decision.options if o.label.lower().startswith(typed.lower())]
    begun = [option for option in begun if not option.warning] or begun
    return begun[0].id if len(begun) == 1 else typed


def _show_options(decision: Decision) -> None:
    column = max(len(option.label) for option in decision.options)
    for number, option in enumerate(decision.options, 1):
        style: terminal.Style = "" if option.enabled else "dim"
        if column <= terminal.width() // 2:
            say(_option_note(option), style, first=f"  {number:>2}  {option.label:<{column}}  ")
        else:
            remark = f" · {_option_note(option)}" if option.note else ""
            say(option.label + remark, style, first=f"  {number:>2}  ")


def _option_note(option: Option) -> str:
    return option.note if option.enabled else f"(not now: {option.note})"


def _suggestions(now: Snapshot) -> dict[str, str]:
    """The suggested runs of words of power, by the number that chooses each."""
    runs = now.words.suggestions if now.words else ()
    return {str(number): run for number, run in enumerate(runs, 1)}


def _show_page(now: Snapshot) -> None:
    """Print the book's page from which words of power are chosen, and the suggestions."""
    if now.words:
        say()
        say(now.words.page.text, first="    ")
        say()
    for number, run in _suggestions(now).items():
        say(run, first=f"  {number:>2}  ")
    say("Type a number, or your own choice of words. /turn opens another page.", "dim")


def _show_quest_stops(now: Snapshot) -> None:
    view = now.view
    if isinstance(view, View) and view.stops:
        stops = [cards.sign(card) for card in view.stops]
        stops[view.present_stop] = f"[{stops[view.present_stop]}]"
        say(" › ".join(stops), "dim", first="  Stops: ")
        for stop in now.stops[-4:]:
            say(shortened(stop.text, 160), "dim", first=f"  {cards.sign(stop.card)}  ")
        say()


def _invite_own_words(now: Snapshot) -> None:
    """At brunch, show a boast that was begun; or, in round 1, that one can be worded freely."""
    brunch = now.view.interlude if isinstance(now.view, View) else now.view
    if now.draft:
        say(now.draft, "dim", first="  You had begun: ")
    elif brunch and brunch.round == 1:
        say(INVITATION, "dim", first="  ")


def _show_how_to_write(decision: Decision, muse: bool) -> None:
    offers = ["/edit"]
    if decision.passable:
        offers.append("/pass")
    if muse:
        offers.append("/muse")
    empty = "skips it" if decision.optional else "leaves it for later"
    say()
    say(f"Write. {HOW_TO_END} Enter alone {empty}. {' '.join(offers)} /help", "dim")


def _ask_prose(
    session: Session, decision: Decision, draft: str, commands: Collection[str]
) -> str | Command:
    """Read an entry line by line, going on from its draft, until it ends or a command comes."""
    writing = ProseInput(session, draft)
    if writing.lines:
        writing.show("Your draft:")
    read_along = partial(session.warm_muse, decision.prompt) if terminal.interactive() else None
    command = writing.read(commands, read_along)
    return writing.text if command is None else Command(command)
