"""The muse and the recap, line by line. The recap imports none of the muse."""

import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, TypeVar

from companion.base import places
from companion.base.errors import Trouble
from companion.sitting.muse_mark import marked
from companion.sitting.sitting import Progress, Sitting
from companion.ui import terminal, wording
from companion.ui.terminal import say

if TYPE_CHECKING:
    from companion.sitting.musing import Consent, Ideas, Muse, Recalled

T = TypeVar("T")


def consult(sitting: Sitting, what: str, prompt: str, draft: str, *, free: bool = False) -> str:
    """Ask the muse for a question (`ask`), ideas (`spell`) or passages (`recall`).

    Gives the text that the player accepted, marked as the muse's, or "". A fault costs one line,
    and Ctrl-C only the question. `free` is for writing that answers no pending decision.
    """
    from companion.sitting.musing import Cancelled, Muse

    muse, accepted = Muse.of(sitting), ""
    try:
        if what == "recall":
            _recall(muse, prompt)
        elif what == "spell" and (spell := muse.spell_at_hand()):
            accepted = _spell(muse, *spell)
        else:
            decision = sitting.decision
            accepted = _ask(muse, prompt, draft, free or bool(decision and decision.prose))
    except (KeyboardInterrupt, Cancelled):
        muse.cancel()
        say()
        say("The muse falls silent.", "dim")
    except Trouble as trouble:
        terminal.complain(str(trouble))
    return accepted


def warm(sitting: Sitting, prompt: str, draft: str) -> None:
    """Let a downloaded model read along while the player writes. Without one, this is free."""
    if (
        sitting.settings.muse
        and terminal.interactive()
        and (places.cache_dir() / "models").exists()
    ):
        from companion.sitting.musing import Muse

        Muse.of(sitting).warm(prompt, draft)


def name_idea(sitting: Sitting) -> str:
    """The name of the idea that the player took for the spell at hand, if they took one."""
    musing = sys.modules.get("companion.sitting.musing")
    return str(musing.Muse.of(sitting).name_idea) if musing else ""


def with_consent(
    work: Callable[[Progress], T], decide: Callable[["Consent", bool], None], agrees: "Agrees"
) -> T:
    """Do the muse's work with its progress shown, stopping to ask for whatever it needs."""
    from companion.sitting.musing import NeedsConsent

    while True:
        try:
            with terminal.progress() as progress:
                return work(progress)
        except NeedsConsent as need:
            decide(need.consent, agrees(need.consent))


def agrees(consent: "Consent") -> bool:
    say(consent.text)
    if consent.sample:
        say("After our own instructions and examples, this is what would go now:", "dim")
        say(consent.sample, "prompt", first="    ")
    return terminal.read_line(f"{consent.question} [y/N] ").strip().lower() in ("y", "yes")


Agrees = Callable[["Consent"], bool]


def show_ideas(found: "Ideas") -> None:
    for number, idea in enumerate(found.ideas, 1):
        say(idea.name, "title", first=f"  {number}  ")
        say(idea.effect, first="     ")
    show_note(found.note)


def show_passages(found: "Recalled") -> None:
    for passage in found.passages:
        _show_quote(passage.night, passage.heading, passage.text)
    if not found.passages:
        say("Nothing that you have written so far bears on that.")
    show_note(found.note)


def show_note(note: str) -> None:
    if note:
        say(note, "dim")


def show_recap(sitting: Sitting) -> None:
    from companion.sitting.recap import recap

    told = recap(sitting)
    say(told.wizard, "title")
    for fact in (f"Goal: {told.goal}", *told.facts):
        say(fact, first="  ")
    say()
    say("The story so far", "title")
    for quote in told.story:
        _show_quote(quote.night, quote.heading, quote.text)
    if not told.story:
        say("Nothing is written yet.", first="  ")
    if told.threads:
        say()
        say("Open threads", "title")
    for thread in told.threads:
        say(thread.fact, first="  ", indent="    ")
        if last := thread.quote:
            say(f"“{last.text}” ({wording.day(last.night)})", "prompt", first="    ")


def _show_quote(night: date, heading: str, text: str) -> None:
    say(" · ".join(filter(None, (wording.day(night), heading))), "dim", first="  ")
    say(f"“{text}”", "prompt", first="    ")


def _ask(muse: "Muse", prompt: str, draft: str, writing: bool) -> str:
    while True:
        question = with_consent(
            lambda told: muse.ask(prompt, draft, told) if writing else muse.ask_of_latest(told),
            muse.decide,
            agrees,
        )
        say(question.text, "prompt", first="  Muse: ")
        show_note(question.note)
        keep = "k keeps it in your entry, " if writing else ""
        typed = terminal.read_line(f"{keep}a asks another, Enter goes back › ").strip().lower()
        if writing and typed in ("k", "keep"):
            say("Kept, and marked as the muse's. Write on.", "dim")
            return marked(question.text)
        if typed not in ("a", "another"):
            return ""


def _spell(muse: "Muse", words: tuple[str, ...], lens: str) -> str:
    typed = "a"
    while typed in ("a", "another"):
        found = with_consent(lambda told: muse.spell(words, lens, told), muse.decide, agrees)
        show_ideas(found)
        decision = muse.sitting.decision
        take = "A number takes that idea to edit, " if decision and decision.prose else ""
        typed = terminal.read_line(f"{take}a asks for more, Enter goes back › ").strip().lower()
    numbered = {str(number): idea for number, idea in enumerate(found.ideas, 1)}
    if not (take and typed in numbered):
        return ""
    say("Change what you like. Enter keeps each as it is.", "dim")
    muse.name_idea = _edited("Name: ", numbered[typed].name)
    effect = _edited("Effect: ", numbered[typed].effect)
    say("Kept, and marked as the muse's. Write on.", "dim")
    return marked(f"{muse.name_idea}. {effect}")


def _edited(label: str, text: str) -> str:
    """A line offered for editing. Where it cannot be put under the cursor, it can be retyped."""
    with suppress(ImportError):
        import readline

        if terminal.interactive() and "libedit" not in (readline.__doc__ or ""):
            readline.set_startup_hook(lambda: readline.insert_text(text))
            try:
                return terminal.read_line(label).strip() or text
            finally:
                readline.set_startup_hook()
    return terminal.read_line(f"{label}[{text}] › ").strip() or text


def _recall(muse: "Muse", prompt: str) -> None:
    query = terminal.read_line("Recall what? Enter for this prompt › ").strip() or prompt
    show_passages(with_consent(lambda told: muse.recall(query, told), muse.decide, agrees))
