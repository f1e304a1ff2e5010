"""Taking prose line by line, or from the player's editor. Every line is kept as it is typed."""

from collections.abc import Callable, Collection

from companion.base.errors import Trouble
from companion.base.files import read_text
from companion.journal.entries import Entry
from companion.sitting.sitting import Sitting
from companion.ui import terminal
from companion.ui.editor import edit_file
from companion.ui.plain import muse
from companion.ui.terminal import say

DRAFT_LIMIT = 50_000_000
HOW_TO_END = "End with a full stop on a line of its own."


def in_editor(sitting: Sitting, text: str, *, free: bool) -> str:
    """Text after a visit to the editor. On `Trouble`, whatever was saved there is a draft."""
    path = sitting.journal.draft_file(text, free=free)
    edit_file(path, sitting.settings.editor)
    return read_text(path, DRAFT_LIMIT).strip("\n")


def under_prompt(sitting: Sitting, entry: Entry) -> str:
    """An answer written in the editor, with its prompt in sight above it."""
    quoted = "\n".join(f"> {line}".rstrip() for line in entry.prompt.split("\n"))
    return in_editor(sitting, f"{quoted}\n\n", free=True).replace(quoted, "", 1).strip("\n")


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
            word = line.strip().lower()
            if word == "." or (not word and not self.lines):
                return None
            if word == "/edit":
                self._edit()
            elif word == "/clear" and self.lines:
                self._clear()
            elif word in commands:
                return word
            else:
                self.add(line)
                typed = True

    def show(self, heading: str) -> None:
        say(heading, "dim")
        say(self.text, first="│ " if terminal.has_unicode() else "| ", indent="  ")
        say(f"Write on, or /edit it, or /clear it. {HOW_TO_END}", "dim")

    def _edit(self) -> None:
        try:
            self.lines = in_editor(self._sitting, self.text, free=self._free).split("\n")
        except Trouble as trouble:
            terminal.complain(str(trouble))
            if not self._free:
                self.lines = self._sitting.draft().split("\n")
        if self.text.strip():
            self.show("So far:")
        else:
            self.lines = []

    def _clear(self) -> None:
        if terminal.confirm("That throws away what you have written for this prompt."):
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
