"""Taking prose line by line, or from the player's editor. Every line is kept as it is typed."""

from collections.abc import Callable, Collection

from companion.base.errors import Trouble
from companion.base.files import read_text
from companion.journal.drafts import below, quoted
from companion.journal.entries import Entry
from companion.sitting.sitting import Sitting
from companion.ui import terminal
from companion.ui.editor import edit_file
from companion.ui.plain import muse
from companion.ui.terminal import say

DRAFT_LIMIT = 50_000_000
HOW_TO_END = "End with a full stop on a line of its own."


def is_command(word: str) -> bool:
    """Whether a line is meant as a command, such as `/undo` or a slip for it."""
    return word.startswith("/") and word[1:].isalpha()


def in_editor(sitting: Sitting, text: str, *, free: bool) -> str:
    """Text after a visit to the editor. On `Trouble`, whatever was saved there is a draft."""
    path = sitting.journal.draft_file(text, free=free)
    edit_file(path, sitting.settings.editor)
    return read_text(path, DRAFT_LIMIT).strip("\n")


def under_prompt(sitting: Sitting, entry: Entry) -> str:
    """An answer written in the editor, with its prompt in sight above it."""
    return below(entry.prompt, in_editor(sitting, f"{quoted(entry.prompt)}\n\n", free=True))


class Writing:
    """One piece of prose being typed."""

    def __init__(self, sitting: Sitting, text: str = "", *, free: bool = False) -> None:
        self._sitting, self._free = sitting, free
        self.lines = text.split("\n") if text.strip() else []

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")

    def add(self, text: str) -> None:
        self.lines.append(text)
        try:
            self._sitting.journal.keep_draft(self.text, free=self._free)
        except Trouble as trouble:
            terminal.complain(str(trouble))

    def type(
        self, commands: Collection[str] = (), watch: Callable[[str], None] = lambda text: None
    ) -> str | None:
        """Read until the prose is finished, or until one of the commands, which is returned."""
        typed = False
        while True:
            watch(self.text)
            try:
                line = terminal.read_line("› " if terminal.interactive() else "")
            except EOFError:
                if typed:
                    return None
                raise
            except KeyboardInterrupt:
                if line := terminal.half_typed():
                    self.add(line)
                if self._free and self.text:
                    say("\nThat is kept as a draft: `grimoire recover` files it.", "dim")
                raise
            word = line.strip().lower()
            if word == "." or not (word or self.lines or terminal.pasting()):
                return None
            if word == "/edit":
                self._edit()
            elif word == "/clear":
                self._clear()
            elif word in commands:
                return word
            elif is_command(word) and not terminal.pasting():
                known = " ".join(sorted({*commands, "/edit", "/clear"}))
                terminal.complain(
                    f"There is no {word} here, and it is not written down. Try: {known}"
                )
            else:
                self.add(line)
                typed = True

    def show(self, heading: str) -> None:
        say(heading, "dim")
        say(self.text, first="│ " if terminal.has_unicode() else "| ", indent="  ")
        say(f"Write on, or /edit it, or /clear it. {HOW_TO_END}", "dim")

    def _edit(self) -> None:
        path = self._sitting.journal.draft_file(self.text, free=self._free)
        try:
            edit_file(path, self._sitting.settings.editor)
        except Trouble as trouble:
            terminal.complain(str(trouble))
        self.lines = read_text(path, DRAFT_LIMIT).strip("\n").split("\n")
        if self.text.strip():
            self.show("So far:")
        else:
            self.lines = []

    def _clear(self) -> None:
        if self.lines and terminal.confirm(
            "That throws away what you have written for this prompt."
        ):
            self.lines = []
            self._sitting.journal.keep_draft("", free=self._free)


def write_freely(sitting: Sitting, amends: Entry | None = None) -> None:
    """Take a free entry, or a late answer, and save it."""
    if amends:
        say(amends.heading, "title")
        say(amends.prompt, "prompt", first="  ")
    say(f"Write what you like. {HOW_TO_END} /edit opens your editor.", "dim")
    writing = Writing(sitting, free=True)
    commands = ("/quit", "/muse") if sitting.settings.muse else ("/quit",)
    while (command := writing.type(commands)) == "/muse":
        prompt = amends.prompt if amends else ""
        if accepted := muse.consult(sitting, "ask", prompt, writing.text, free=True):
            writing.add(f"\n{accepted}\n")
    save(sitting, writing.text, amends)
    if command == "/quit":
        raise EOFError


def save(sitting: Sitting, text: str, amends: Entry | None = None) -> None:
    if text.strip():
        sitting.write(text, amends)
        say(f"Written in {sitting.journal.tonight(sitting.night)}")
    else:
        say("Nothing was written.")
