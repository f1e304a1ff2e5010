"""Ask the muse, and print what it gives, line by line."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

from companion.app.muse.game_muse import (
    Consent,
    FittedPrompt,
    Muse,
    MuseQuestions,
    Recalled,
    Rereading,
    with_consent,
)
from companion.app.muse.gameless_muse import GamelessMuse, Ideas
from companion.app.quoting.muse_mark import marked
from companion.app.session import Session
from companion.base.errors import UserError
from companion.base.progress import Cancelled, Progress
from companion.ui import phrases, terminal
from companion.ui.plain.recap import show_quote
from companion.ui.terminal import say

T = TypeVar("T")


def consult(session: Session, what: str, prompt: str, draft: str, *, free: bool = False) -> str:
    """Ask the muse for questions (`ask`), ideas (`spell`), passages (`recall`) or to `reread`.

    Gives the text that the player accepted, marked as the muse's, or "". A fault costs one line,
    and Ctrl-C only the question. `free` is for writing that answers no pending decision.
    """

    muse, accepted = session.muse, ""
    try:
        if what == "recall":
            _recall(muse, prompt)
        elif what == "reread":
            show_rereading(consulted(muse, partial(muse.reread, prompt, draft)))
        elif what == "spell" and (spell := muse.spell_at_hand()):
            accepted = _offer_spell_ideas(muse, *spell)
        else:
            decision = session.decision
            accepted = _offer_questions(
                muse, prompt, draft, free or bool(decision and decision.prose)
            )
    except (KeyboardInterrupt, Cancelled):
        muse.cancel()
        say()
        say("The muse falls silent.", "dim")
    except UserError as error:
        terminal.complain(error)
    return accepted


def agrees(consent: Consent) -> bool:
    """Ask the player to agree to a download, or to sending text to a server."""
    say(consent.in_full)
    if consent.sample:
        say("After our own instructions and examples, this is what would go now:", "dim")
        say(consent.sample, "prompt", first="    ")
    return terminal.read_line(f"{consent.question} [y/N] ").strip().lower() in ("y", "yes")


def consulted(
    muse: Muse | GamelessMuse,
    work: Callable[[Progress], T],
    agrees: Callable[[Consent], bool] = agrees,
) -> T:
    """Do the muse's work with its progress shown, stopping to ask for whatever it needs."""

    def shown() -> T:
        with terminal.progress() as progress:
            return work(progress)

    return with_consent(muse, shown, agrees)


def streamed(
    muse: Muse,
    ask: Callable[[Progress, Callable[[str], None]], MuseQuestions],
    show: Callable[[str], None],
    agrees: Callable[[Consent], bool] = agrees,
) -> MuseQuestions:
    """As `consulted`, but `show` each question as it comes, with the progress bar put away."""

    def shown() -> MuseQuestions:
        with ExitStack() as bar:
            reports = [bar.enter_context(terminal.progress())]

            def progress(doing: str, done: float) -> None:
                reports[-1](doing, done)

            def each(question: str) -> None:
                bar.close()
                show(question)
                reports.append(bar.enter_context(terminal.progress()))

            return ask(progress, each)

    return with_consent(muse, shown, agrees)


def show_rereading(found: Rereading) -> None:
    for finding in found.findings:
        say(phrases.FINDINGS[finding.kind], "title")
        for quote in finding.quotes:
            show_quote(quote.night, quote.heading, quote.text)
        if finding.question:
            say(finding.question, first="  ")
    show_note(found.note)


def show_fitted(found: FittedPrompt) -> None:
    say("As it was dealt:", "dim")
    say(found.first, "prompt", first="  1  ")
    say("Fitted to your story. The card, the choices and the costs stay.", "dim")
    say(found.fitted, "prompt", first="  2  ")


def show_ideas(found: Ideas) -> None:
    for number, idea in enumerate(found.ideas, 1):
        say(idea.name, "title", first=f"  {number}  ")
        say(idea.effect, first="     ")
    show_note(found.note)


def show_passages(found: Recalled) -> None:
    for passage in found.passages:
        show_quote(passage.night, passage.heading, passage.text)
    if not found.passages:
        say("Nothing that you have written so far bears on that.")
    show_note(found.note)


def show_note(note: str) -> None:
    if note:
        say(note, "dim")


def _offer_questions(muse: Muse, prompt: str, draft: str, writing: bool) -> str:
    """Show questions until the player has had enough, and return one that they keep, or "".

    One can be kept only while `writing`. Otherwise the questions are about the latest entry.
    """
    numbered: dict[str, str] = {}

    def show(question: str) -> None:
        number = str(len(numbered) + 1)
        numbered[number] = question
        say(question, "prompt", first=f"  {'Muse:' if number == '1' else '':<6}{number}  ")

    can_fit = bool(writing and prompt and muse.can_reread)
    typed = "a"
    while typed in ("a", "another"):
        numbered.clear()
        ask = partial(muse.ask, prompt, draft) if writing else muse.ask_of_latest
        show_note(streamed(muse, ask, show).note)
        keep = "A number keeps that one in your entry, " if writing else ""
        fit = "f fits the prompt to your story, " if can_fit else ""
        typed = terminal.read_line(f"{keep}a asks others, {fit}Enter goes back › ").strip().lower()
    if can_fit and typed in ("f", "fit"):
        return _offer_fitted(muse, prompt, draft)
    if writing and (kept := numbered.get(typed)):
        say("Kept, and marked as the muse's. Write on.", "dim")
        return marked(kept)
    return ""


def _offer_fitted(muse: Muse, prompt: str, draft: str) -> str:
    """Show a prompt beside the muse's recasting, and return that if the player picks it, or ""."""
    typed = "a"
    while typed in ("a", "another"):
        found = consulted(muse, partial(muse.fit, prompt, draft))
        show_fitted(found)
        typed = terminal.read_line("2 takes the muse's, a tries again, Enter keeps the first › ")
        typed = typed.strip().lower()
    if typed != "2":
        return ""
    say("Kept, and marked as the muse's. Write on.", "dim")
    return found.marked


def _offer_spell_ideas(muse: Muse, words: tuple[str, ...], lens: str) -> str:
    """Show ideas for a spell, and return one that the player takes and edits, or ""."""
    typed = "a"
    while typed in ("a", "another", "l"):
        found = consulted(muse, partial(muse.spell, words, lens, large=typed == "l"))
        show_ideas(found)
        decision = muse.session.decision
        take = "A number takes that idea to edit, " if decision and decision.prose else ""
        large = "l tries the large model (1.1 GB), " if found.large_on_offer else ""
        typed = terminal.read_line(f"{take}a asks for more, {large}Enter goes back › ")
        typed = typed.strip().lower()
    numbered = {str(number): idea for number, idea in enumerate(found.ideas, 1)}
    if not (take and typed in numbered):
        return ""
    say("Change what you like. Enter keeps each as it is.", "dim")
    name = _edit_line("Name: ", numbered[typed].name)
    effect = _edit_line("Effect: ", numbered[typed].effect)
    say("Kept, and marked as the muse's. Write on.", "dim")
    return muse.take_idea(name, effect)


def _edit_line(label: str, text: str) -> str:
    """Let the player edit a line. Without GNU readline they can only accept it or retype it."""
    with suppress(ImportError):
        import readline

        if terminal.interactive() and "libedit" not in (readline.__doc__ or ""):
            readline.set_startup_hook(lambda: readline.insert_text(text))
            try:
                return terminal.read_line(label).strip() or text
            finally:
                readline.set_startup_hook()
    return terminal.read_line(f"{label}[{text}] › ").strip() or text


def _recall(muse: Muse, prompt: str) -> None:
    """Ask what to look for, by default the prompt, and print the passages that bear on it."""
    say("Ask anything of your pages, such as: what do I know about Pell?", "dim")
    query = terminal.read_line("Recall what? Enter for this prompt › ").strip() or prompt
    show_passages(consulted(muse, partial(muse.recall, query)))
