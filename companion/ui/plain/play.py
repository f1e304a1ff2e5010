"""A night of play, line by line."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.base.errors import Trouble
from companion.rules.protocol import Decision, Event, Refusal
from companion.rules.view import View
from companion.sitting import memory
from companion.sitting.sitting import Sitting
from companion.ui import terminal, wording
from companion.ui.plain import asking, muse, table, writing
from companion.ui.terminal import say


def play(sitting: Sitting) -> None:
    night = _Night(sitting)
    try:
        night.welcome()
        night.play()
    except (EOFError, KeyboardInterrupt) as leaving:
        if night.alone:
            terminal.clear()
        say()
        say(f"Everything is saved in {sitting.folder.path}. Good night.", "dim")
        if isinstance(leaving, KeyboardInterrupt):
            raise


def tell(events: Sequence[Event]) -> None:
    for event in events:
        if event.text:
            say(event.text, first="  ")


def undo(sitting: Sitting, *, sure: bool = False) -> list[Event]:
    """Take back one answer, asking first if a card has been seen since."""
    warning = sitting.undo_warning()
    return sitting.undo() if sure or not warning or terminal.confirm(warning) else []


class _Night:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.shown = ""  # the head whose decision is on the screen
        self.alone = ""  # who last had the keyboard to themselves
        self.commands: dict[str, tuple[str, Callable[[], Sequence[Event] | None]]] = {
            "/undo": ("take back the last answer; what you wrote stays", lambda: undo(sitting)),
            "/pass": ("swap this prompt for a neutral one; its cost stands", sitting.pass_prompt),
            "/turn": ("open the book at another page", sitting.turn_page),
            "/table": ("show the whole table", lambda: table.show(sitting.view)),
            "/write": ("write a free entry, which uses no turn", self._write),
            "/waiting": ("answer a prompt that you left for later", self._answer_late),
            "/recap": ("the story so far, in your own words", lambda: muse.show_recap(sitting)),
            "/muse": ("ask for a question, or for ideas for a spell", lambda: self._muse("ask")),
            "/recall": ("earlier passages that bear on this", lambda: self._muse("recall")),
            "/rules": ("the rules", self._rules),
            "/help": ("this list", self._help),
            "/quit": ("stop for tonight; all is saved, your draft too", self._quit),
        }
        if not sitting.settings.muse:
            del self.commands["/muse"], self.commands["/recall"]

    def welcome(self) -> None:
        sitting = self.sitting
        if isinstance(sitting.view, View):
            table.show_wizard(sitting.view)
            if last := memory.last_written(sitting):
                say()
                say(f"You last wrote, on {wording.day(last[0].night)}:", "dim")
                say(last[1], "prompt", first="  ")
            if waiting := memory.waiting(sitting):
                left = wording.counted(len(waiting), "prompt")
                say(f"You have left {left} for later: /waiting takes one up.", "dim")
        say(f"Your journal is in {sitting.folder.path}", "dim")
        say("Enter takes the answer in [brackets]. /help lists what else you can type.", "dim")

    def play(self) -> None:
        while decision := self.sitting.decision:
            if decision.id == "spell.name" and (idea := muse.name_idea(self.sitting)):
                decision = replace(decision, default=idea)
            if self.shown != self.sitting.head:
                self._show(decision)
            try:
                self._take(decision)
            except (Refusal, Trouble) as refusal:
                terminal.complain(str(refusal))
        self._close()

    def _show(self, decision: Decision) -> None:
        view = self.sitting.view
        self._hand_over(decision.alone)
        say()
        if decision.title:
            say(f"── {decision.title}", "title")
        at_cards = isinstance(view, View) and not view.interlude
        if not self.shown or decision.id == "action" or not (at_cards or decision.prose):
            table.show_play(view)
            say()
        asking.show(self.sitting, decision)
        self.shown = self.sitting.head

    def _hand_over(self, alone: str) -> None:
        """Where people share a keyboard, clear one's secrets before the next one sits down."""
        if self.alone and alone != self.alone:
            terminal.clear()
        if alone and alone != self.alone:
            terminal.read_line(f"Pass the keyboard to {alone}, then press Enter. ")
        self.alone = alone

    def _take(self, decision: Decision) -> None:
        reply = asking.ask(self.sitting, decision, self.commands)
        if isinstance(reply, asking.Command):
            tell(self.commands[reply.name][1]() or ())
        elif reply is not None:
            with terminal.progress() as self.sitting.progress:
                events = self.sitting.answer(reply)
            if self.alone:
                terminal.clear()
                self.alone = self.alone if self._same_seat() else ""
            if decision.id in ("entry", "spell.effect") and not (reply or decision.optional):
                say("Left for later: /waiting takes it up again.", "dim")
            tell(events)

    def _same_seat(self) -> bool:
        return bool(self.sitting.decision and self.sitting.decision.alone == self.alone)

    def _close(self) -> None:
        view = self.sitting.view
        say()
        if not isinstance(view, View):
            table.show_play(view)
            return
        spells = wording.counted(len(view.goal), "spell")
        turns = wording.counted(view.turn, "turn")
        say(f"── The end: {wording.outcome(view)}", "title")
        say(f"{view.wizard.name} leaves a grimoire of {spells}, after {turns}.")
        say(f"`grimoire export --game {self.sitting.journal.id}` makes it a book.")
        say("`grimoire new` begins another life.")

    def _write(self) -> None:
        writing.write_freely(self.sitting)
        self.shown = ""

    def _answer_late(self) -> None:
        waiting = memory.waiting(self.sitting)
        if not waiting:
            raise Refusal("No prompt is waiting. Play on.")
        numbered = dict(enumerate(waiting, 1))
        for number, entry in numbered.items():
            say(f"{entry.heading}: {entry.prompt}", first=f"  {number:>2}  ")
        typed = terminal.read_line("Which one? [1] › ").strip() or "1"
        if not typed.isdecimal() or int(typed) not in numbered:
            raise Refusal(f"No waiting prompt has that number. They run from 1 to {len(waiting)}.")
        writing.write_freely(self.sitting, numbered[int(typed)])
        self.shown = ""

    def _muse(self, what: str) -> None:
        decision, draft = self.sitting.decision, self.sitting.draft()
        assert decision is not None
        if what == "ask" and decision.id.startswith("spell."):
            what = "spell"
        accepted = muse.consult(self.sitting, what, decision.prompt, draft)
        if accepted and decision.prose:
            self.sitting.journal.keep_draft(f"{draft}\n\n{accepted}\n".lstrip("\n"))

    def _rules(self) -> None:
        from companion.ui import rulebook

        view = self.sitting.view
        at_cards = isinstance(view, View) and not view.interlude
        rulebook.show("grimoire" if at_cards else "interludes")

    def _help(self) -> None:
        for name, (does, _) in self.commands.items():
            say(does, first=f"  {name:<10}")
        say("while writing: go on in your own editor", first=f"  {'/edit':<10}")
        say("while writing: start the entry again", first=f"  {'/clear':<10}")
        say("Answer a choice with its number or its first letters.", "dim")

    def _quit(self) -> None:
        raise EOFError
