"""Run the line-by-line play loop, with its /commands."""

from collections.abc import Callable, Sequence

from companion.app.quoting.muse_mark import appended
from companion.app.reading.snapshot import Snapshot
from companion.app.session import Session
from companion.app.story import noticing
from companion.base.errors import CompanionError
from companion.rules.engine.protocol import Decision, Event, Refusal
from companion.rules.grimoire.view import View
from companion.ui import phrases, rulebook, terminal
from companion.ui.picture_path import send_typed
from companion.ui.plain import decisions, story, table, writing
from companion.ui.plain.recap import show_recap
from companion.ui.terminal import say


def play(session: Session) -> None:
    loop = _PlayLoop(session)
    try:
        loop.welcome()
        loop.play()
    except (EOFError, KeyboardInterrupt) as leaving:
        if loop.secrets_shown:
            terminal.clear()
        say()
        say(f"Everything is saved in {session.journals}. Good night.", "dim")
        if isinstance(leaving, KeyboardInterrupt):
            raise


def tell(events: Sequence[Event]) -> None:
    """Print the sentence of each event that has one."""
    for event in events:
        if event.text:
            say(event.text, first="  ")


def undo(session: Session, *, sure: bool = False) -> list[Event]:
    """Take back one answer, asking first if a card has been seen since."""
    warning = session.undo_warning()
    return session.undo() if sure or not warning or terminal.confirm(warning) else []


class _PlayLoop:
    """Shows each decision and takes its answer, until the game ends or the player leaves."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.shown_head = ""  # the head whose decision is on the screen
        self.secrets_shown = False  # at a shared keyboard, one player's secrets are on the screen
        self.commands: dict[str, tuple[str, Callable[[], Sequence[Event] | None]]] = {
            "/undo": ("take back the last answer; what you wrote stays", lambda: undo(session)),
            "/pass": ("swap this prompt for a neutral one; its cost stands", session.pass_prompt),
            "/turn": ("open the book at another page", session.turn_page),
            "/table": ("show the whole table", lambda: table.show(session.view)),
            "/write": ("write a free entry, which uses no turn", self._write),
            "/waiting": ("answer a prompt that you left for later", self._answer_late),
            "/lore": ("see and edit what the game remembers", lambda: story.edit_lore(session)),
            "/untrue": (
                "say that this prompt is no longer true, and get another",
                lambda: story.no_longer_true(session),
            ),
            "/remember": ("say yes to what the game has noticed in your writing", self._remember),
            "/scene": ("write a scene with anyone, which uses no turn", self._scene),
            "/oracle": (
                "ask for a yes or no, two words, or a name",
                lambda: story.ask_oracle(session),
            ),
            "/recap": ("the story so far, in your own words", lambda: show_recap(session.recap())),
            "/muse": (
                "ask for questions, or for ideas for a spell",
                lambda: self._consult_muse("ask"),
            ),
            "/recall": ("earlier passages that bear on this", lambda: self._consult_muse("recall")),
            "/reread": ("contradictions and loose threads", lambda: self._consult_muse("reread")),
            "/rules": ("the rules", self._rules),
            "/help": ("this list", self._help),
            "/quit": ("stop for tonight; all is saved, your draft too", self._quit),
        }
        if not session.settings.muse:
            del self.commands["/muse"], self.commands["/recall"]
        if not (session.settings.muse and session.settings.muse_url):
            del self.commands["/reread"]

    def welcome(self) -> None:
        """Print the wizard, what they last wrote, and how to get help."""
        session = self.session
        if isinstance(session.view, View):
            table.show_wizard(session.view)
            welcome = session.welcome()
            if last := welcome.last:
                say()
                say(f"You last wrote, on {phrases.day(last.night)}:", "dim")
                say(last.text, "prompt", first="  ")
            if welcome.waiting:
                left = phrases.counted(welcome.waiting, "prompt")
                say(f"You have left {left} for later: /waiting takes one up.", "dim")
        say(f"Your journal is in {session.journals}", "dim")
        say("Enter takes the answer in [brackets]. /help lists what else you can type.", "dim")

    def play(self) -> None:
        while decision := (now := self.session.snapshot()).decision:
            if self.secrets_shown and not now.at_keyboard:
                terminal.clear()
            self.secrets_shown = bool(now.at_keyboard)
            if now.pass_to:
                terminal.read_line(f"Pass the keyboard to {now.pass_to}, then press Enter. ")
                self.session.take_keyboard()
                continue
            if self.shown_head != now.head:
                self._show(now, decision)
            try:
                self._read_and_carry_out(now, decision)
            except CompanionError as refusal:
                terminal.complain(refusal)
        self._show_ending()

    def _show(self, now: Snapshot, decision: Decision) -> None:
        """Print the decision, after the table where that is needed to answer it."""
        say()
        if decision.title:
            say(f"── {decision.title}", "title")
        in_main_game = isinstance(now.view, View) and not now.view.interlude
        if not self.shown_head or decision.id == "action" or not (in_main_game or decision.prose):
            table.show_play(now.view)
            say()
        for offer in noticing.offers(self.session):
            say(f"{phrases.offer(offer)} /remember says yes.", "dim")
        decisions.show(now, decision, muse=self.session.settings.muse)
        self.shown_head = now.head

    def _read_and_carry_out(self, now: Snapshot, decision: Decision) -> None:
        """Read one reply, and run it as a command or send it as the answer."""
        reply = decisions.ask(self.session, now, decision, self.commands)
        if isinstance(reply, decisions.Command):
            tell(self.commands[reply.name][1]() or ())
        elif reply is not None:
            with terminal.progress() as self.session.progress:
                events = send_typed(self.session, reply)
            if self.secrets_shown:
                terminal.clear()
                self.secrets_shown = False
            if decision.id in ("entry", "spell.effect") and not (reply or decision.optional):
                say("Left for later: /waiting takes it up again.", "dim")
            tell(events)

    def _show_ending(self) -> None:
        view = self.session.view
        say()
        if not isinstance(view, View):
            table.show_play(view)
            return
        say(f"── The end: {phrases.outcome(view)}", "title")
        say(phrases.left_behind(view))
        say(f"`grimoire export --game {self.session.id}` makes it a book.")
        say("`grimoire new` begins another life.")

    def _write(self) -> None:
        writing.write_freely(self.session)
        self.shown_head = ""

    def _scene(self) -> None:
        story.write_scene(self.session)
        self.shown_head = ""

    def _answer_late(self) -> None:
        """Let the player pick a prompt that was left for later, and answer it."""
        waiting = self.session.waiting()
        if not waiting:
            raise Refusal("No prompt is waiting. Play on.")
        numbered = dict(enumerate(waiting, 1))
        for number, entry in numbered.items():
            say(f"{entry.heading}: {entry.prompt}", first=f"  {number:>2}  ")
        typed = terminal.read_line("Which one? [1] › ").strip() or "1"
        if not typed.isdecimal() or int(typed) not in numbered:
            raise Refusal(f"No waiting prompt has that number. They run from 1 to {len(waiting)}.")
        writing.write_freely(self.session, numbered[int(typed)])
        self.shown_head = ""

    def _consult_muse(self, what: str) -> None:
        """Call the muse about the pending decision, and add what is accepted to its draft."""
        decision, draft = self.session.decision, self.session.draft()
        assert decision is not None
        if what == "ask" and decision.id.startswith("spell."):
            what = "spell"
        accepted = writing.consult_muse(self.session, what, decision.prompt, draft)
        if accepted and decision.prose:
            self.session.drafts.keep(appended(draft, accepted).removesuffix("\n"))

    def _remember(self) -> list[Event]:
        """Accept what the game has noticed, asking about each thing if there are several."""
        if not (offers := noticing.offers(self.session)):
            raise Refusal("The game has noticed nothing new. /lore takes any name or change.")
        events = []
        for each in offers:
            if change := story.accepted(each, is_alone=len(offers) == 1):
                events += self.session.change_lore(change)
            else:
                noticing.decline(self.session, each)
        return events

    def _rules(self) -> None:
        view = self.session.view
        in_main_game = isinstance(view, View) and not view.interlude
        rulebook.show("grimoire" if in_main_game else "interludes")
        if isinstance(view, View) and view.location and in_main_game:
            rulebook.show("story")

    def _help(self) -> None:
        for name, (does, _) in self.commands.items():
            say(does, first=f"  {name:<10}")
        say("while writing: go on in your own editor", first=f"  {'/edit':<10}")
        say("while writing: start the entry again", first=f"  {'/clear':<10}")
        say("Answer a choice with its number or its first letters.", "dim")

    def _quit(self) -> None:
        raise EOFError
