"""The one protocol of all three games: decisions go out, answers come in, events explain."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from companion.base.errors import CompanionError
from companion.rules.engine.option_terms import ENDS_THE_GAME, Cost, Remark, Term, Total

# Stands in a prompt where the player's own words are quoted, so that no state or log holds them.
QUOTE = "⟦quote⟧"
# Between the parts of an entry's heading. The book sets the first part on a line of its own.
HEADING_SEPARATOR = " · "


def quote_mark(
    how: Literal["gist", "phrase"], key: str, lead: str = "", otherwise: str = ""
) -> str:
    """Stands for `lead` and a quotation from the entry with this key, if that has public words."""
    return f"⟦{how} {key}|{lead}|{otherwise}⟧"


class Refusal(CompanionError):
    """An answer that is not taken. Nothing has changed, and the message says why."""

    general_code = "refused"


@dataclass(frozen=True)
class Option:
    """One answer to a pick. The note gives its cost and risk, or the reason it is disabled."""

    id: str
    label: str
    enabled: bool = True
    note: str = ""
    warning: bool = False  # the front ends for people ask before they send it
    terms: tuple[Term, ...] = ()  # the note as data, if it is more than one remark
    # The player's own words about it. The rules give a `quote_mark`, which the session fills.
    quotation: str = ""

    @classmethod
    def with_terms(
        cls, id: str, label: str, *terms: Term, warning: bool = False, quotation: str = ""
    ) -> "Option":
        note = " · ".join(term.brief for term in terms if term.brief)
        return cls(id, label, True, note, warning, terms, quotation)

    @property
    def all_terms(self) -> tuple[Term, ...]:
        return self.terms or ((Remark(self.note),) if self.note else ())

    def barred(self, reason: str) -> "Option":
        """This option disabled, with the reason as its note."""
        return Option(self.id, self.label, False, reason)

    def with_names(self, change: Callable[[str], str]) -> "Option":
        """With a change made to every text that can hold a name of the player's."""

        def changed(term: Term) -> Term:
            if isinstance(term, Cost):
                return replace(term, effects=tuple(map(change, term.effects)))
            if isinstance(term, Total):
                return replace(term, lens=change(term.lens))
            return replace(term, brief=change(term.brief)) if isinstance(term, Remark) else term

        terms = tuple(map(changed, self.terms))
        return replace(self, label=change(self.label), note=change(self.note), terms=terms)


@dataclass(frozen=True)
class Reminder:
    """Something from earlier in the story, brought back under a prompt."""

    line: str  # all of it, as one paragraph
    lead: str = ""  # such as `You wrote`
    words: str = ""  # the player's own, if the line is only the lead and a quotation of them
    is_echo: bool = False  # the player ==marked== these words


@dataclass(frozen=True)
class Decision:
    """What the game needs to know next."""

    id: str
    kind: Literal["pick", "text", "card"]
    prompt: str
    default: str | None = None
    options: tuple[Option, ...] = ()
    title: str = ""
    note: str = ""
    prose: bool = False  # the answer is writing: it goes on the page, and never in the log
    optional: bool = False  # prose that is skipped, rather than left for later, when empty
    passable: bool = False  # the prompt may be passed, for a neutral one
    rival: bool = False  # a rival's move, which the session makes and no front end sees
    alone: str = ""  # at a shared keyboard, the only one who may see this decision and its answer
    upload: bool = False  # the answer is a file: the rules get the name under which it is kept
    spoken: bool = False  # the answer may be put in the player's own words, which are then prose
    at_limit: bool = False  # the cost in its note is paid whatever the answer, and ends the game
    pile: str = ""  # from which a card is drawn: `deck` or `faces`
    reminders: tuple[Reminder, ...] = ()  # the session adds them; the prompt ends with their lines
    felt_note: str | None = None  # the note without any cost in it that would change nothing

    def with_reminders(self, *reminders: Reminder) -> "Decision":
        prompt = "\n\n".join((self.prompt, *(each.line for each in reminders)))
        return replace(self, prompt=prompt, reminders=self.reminders + reminders)

    @property
    def bare_prompt(self) -> str:
        """The prompt without its reminders."""
        return self.prompt.removesuffix("".join(f"\n\n{each.line}" for each in self.reminders))

    @property
    def full_note(self) -> str:
        """The note as a person is shown it."""
        note = self.note if self.felt_note is None else self.felt_note
        return f"{note}: {ENDS_THE_GAME}" if self.at_limit else note


@dataclass(frozen=True)
class EntryHead:
    """Everything about a journal entry but its prose."""

    kind: str
    heading: str
    turn: int = 0
    prompt: str = ""  # empty when the entry only records what happened
    notes: tuple[str, ...] = ()  # the mechanics, as sentences
    optional: bool = False
    about: Mapping[str, Any] = field(default_factory=dict)  # more for the log to keep


@dataclass(frozen=True)
class Event:
    """One change, as data and as a sentence. An event of type `entry` adds to the page."""

    type: str
    text: str = ""
    data: Mapping[str, Any] = field(default_factory=dict)
    entry: EntryHead | None = None
