"""Taking prose line by line, or from the player's editor. Every line is kept as it is typed."""

from collections.abc import Callable, Collection

from companion.app.play.free_writing import place_of, write_under
from companion.app.reading.snapshot import Entry
from companion.app.session import Session
from companion.app.story.scenes import ScenePrompt
from companion.app.writing.drafts import with_prompt_above, without_prompt_above
from companion.app.writing.editor_drafts import FREE, EditorDrafts, digest
from companion.base.errors import UserError
from companion.base.limits import DRAFT_LIMIT
from companion.ui import terminal
from companion.ui.external_editor import edit_draft
from companion.ui.terminal import say

HOW_TO_END = "End with a full stop on a line of its own."
_BULK_AFTER_LINES = 20  # piped prose longer than this is no longer saved after each line


def is_command(word: str) -> bool:
    """Whether a line is meant as a command, such as `/undo` or a slip for it."""
    return word.startswith("/") and word[1:].isalpha()


def consult_muse(
    session: Session, what: str, prompt: str, draft: str, *, free: bool = False
) -> str:
    """As `muse.consult`. The muse is loaded only for a player who calls it."""
    from companion.ui.plain import muse

    return muse.consult(session, what, prompt, draft, free=free)


def in_editor(session: Session, text: str) -> str:
    """Let the player edit free text in their own editor, and return it.

    If the editor fails this raises `UserError`, and what was saved there stays as a draft.
    """
    edited, failure = edit_draft(session, text, place=FREE)
    if failure:
        raise failure
    return edited


def under_prompt(session: Session, entry: Entry) -> str:
    """Let the player answer an entry's prompt in their editor, with the prompt above any draft."""
    drafts, place = EditorDrafts(session), place_of(entry)
    begun = drafts.text(place)
    text = without_prompt_above(
        entry.prompt, in_editor(session, with_prompt_above(entry.prompt) + begun)
    )
    if begun:
        drafts.keep(place, text, digest(begun))
    return text


class ProseInput:
    """One piece of prose being typed."""

    def __init__(self, session: Session, text: str = "", *, place: str = "") -> None:
        """Go on from `text`.

        `place` says where the draft belongs, as `EditorDrafts` names it. It is empty for an answer
        to the pending decision.
        """
        self._session, self._place = session, place
        self.lines = text.split("\n") if text.strip() else []
        self._first_text, self._saved_text = self.text, text
        self._bytes_read, self._save_put_off = 0, False

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")

    @property
    def changed(self) -> bool:
        return self.text != self._first_text

    @property
    def _is_free_writing(self) -> bool:
        return bool(self._place)

    @property
    def _has_own_draft(self) -> bool:
        """Whether the draft is kept under a prompt of its own, as a late answer's or a scene's."""
        return self._place not in ("", FREE)

    def add(self, text: str) -> None:
        """Add a line, and save the draft."""
        self.lines.append(text)
        self._save_draft()

    def _add_typed(self, line: str) -> None:
        """As `add`; but a long piped text is read in bulk, and saved when the pipe pauses."""
        self.lines.append(line)
        self._bytes_read += len(line.encode(errors="replace")) + 1
        self._save_put_off = len(self.lines) > _BULK_AFTER_LINES and terminal.more_is_piped()
        if self._save_put_off and (more := terminal.piped_prose()) is not None:
            self.lines.append(more)
            self._bytes_read += len(more.encode(errors="replace")) + 1
            self._save_put_off = terminal.more_is_piped()
        if self._bytes_read > DRAFT_LIMIT and not terminal.interactive():
            raise terminal.EndlessInput
        if not self._save_put_off:
            self._save_draft()

    def _save_draft(self) -> None:
        self._save_put_off = False
        try:
            if self._has_own_draft:
                EditorDrafts(self._session).keep(self._place, self.text, digest(self._saved_text))
            else:
                free = self._is_free_writing
                self._session.drafts.keep(self.text, free=free, was=self._saved_text)
        except UserError as error:
            terminal.complain(error)
        else:
            self._saved_text = self.text

    def read(
        self, commands: Collection[str] = (), watch: Callable[[str], None] | None = None
    ) -> str | None:
        """Read lines until the prose is finished, or until one of `commands`, which is returned.

        `watch` is given the text so far before each line is read.
        """
        try:
            return self._read_lines(commands, watch)
        finally:
            if self._save_put_off and self._bytes_read <= DRAFT_LIMIT:
                self._save_draft()

    def _read_lines(
        self, commands: Collection[str], watch: Callable[[str], None] | None
    ) -> str | None:
        typed = False
        while True:
            if watch:
                watch(self.text)
            try:
                line = terminal.read_line("› " if terminal.interactive() else "")
            except EOFError:
                if typed or (self._is_free_writing and self.text and self.changed):
                    return None
                raise
            except KeyboardInterrupt:
                if line := terminal.half_typed():
                    self.add(line)
                if self._is_free_writing and self.text:
                    how = "it waits here" if self._has_own_draft else "`grimoire recover` files it"
                    say(f"\nThat is kept as a draft: {how}.", "dim")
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
                self._add_typed(line)
                typed = True

    def show(self, heading: str) -> None:
        """Print the text so far, and how to go on."""
        say(heading, "dim")
        say(self.text, first="│ " if terminal.has_unicode() else "| ", indent="  ")
        say(f"Write on, or /edit it, or /clear it. {HOW_TO_END}", "dim")

    def _edit(self) -> None:
        """Go on in the player's own editor, and then here again."""
        edited, failure = edit_draft(
            self._session, self.text, place=self._place, was=self._saved_text
        )
        self._saved_text = edited
        if failure:
            terminal.complain(failure)
        self.lines = edited.split("\n")
        if self.text.strip():
            self.show("So far:")
        else:
            self.lines = []

    def _clear(self) -> None:
        if self.lines and terminal.confirm(
            "That throws away what you have written for this prompt."
        ):
            self.lines = []
            self._save_draft()


def write_freely(session: Session, under: Entry | ScenePrompt | None = None) -> None:
    """Take a free entry, a late answer or a scene, and save it."""
    if under:
        say(under.heading, "title")
        say(under.prompt, "prompt", first="  ")
    say(f"Write what you like. {HOW_TO_END} /edit opens your editor.", "dim")
    # A script's lines are all of its answer, so only a person is given a draft to go on with.
    place = place_of(under) if terminal.interactive() else FREE
    draft = EditorDrafts(session).text(place) if place != FREE else ""
    writing = ProseInput(session, draft, place=place)
    if writing.text:
        writing.show("Your draft:")
    commands = ("/quit", "/muse") if session.settings.muse else ("/quit",)
    while (command := writing.read(commands)) == "/muse":
        prompt = under.prompt if under else ""
        if accepted := consult_muse(session, "ask", prompt, writing.text, free=True):
            writing.add(f"\n{accepted}\n")
    if command != "/quit" or not draft or writing.changed:
        save(session, writing.text, under)
    if command == "/quit":
        raise EOFError


def save(session: Session, text: str, under: Entry | ScenePrompt | None = None) -> None:
    """Write text in the journal, as a free entry or `under` a prompt, and say where."""
    if text.strip():
        write_under(session, text, under)
        say(f"Written in {session.page_file()}")
    else:
        say("Nothing was written.")
