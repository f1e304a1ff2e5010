"""Show a move at brunch, with your dice and the boasts you may make, and a challenge."""

from collections.abc import Callable, Sequence

from companion.rules.bluff import wording
from companion.rules.bluff.boasts import CHALLENGE, VICTIMS, Boast, raises
from companion.rules.bluff.view import BluffView
from companion.rules.engine.percent import percent
from companion.rules.engine.protocol import Decision, Event
from companion.ui import phrases
from companion.ui.screen.decisions.decision_panel import DecisionPanel
from companion.ui.screen.dialogs import Confirm, TextView, editor_rows
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint import cards_and_dice
from companion.ui.screen.paint.events import event_lines
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    beside,
    centred,
    clickable,
    grid,
    stacked,
    styled,
    wrap,
)
from companion.ui.screen.panel import Key, Painted, PanelHost, ScrollWindow
from companion.ui.screen.text_editor import TextBuffer


class BoastPanel(DecisionPanel):
    """A move at brunch: raise the standing boast, or challenge it."""

    def __init__(self, game: GameController, decision: Decision, view: BluffView) -> None:
        super().__init__(game, decision)
        self._view = view
        self._raises = raises(view.standing, view.in_play)
        lowest = self._raises[0] if self._raises else None
        self._suggested = next((b for b in self._raises if str(b) == decision.default), lowest)
        self._boast = self._suggested

    def question(self, width: int) -> Lines:
        view = self._view
        if view.odds_asked and view.odds is not None:
            odds = f"The odds of {view.standing}, from your own dice: {percent(view.odds)}."
            return wrap(styled(odds, style="gold"), width)
        if self.game.events or not view.boasts:
            return []
        said = view.boasts[-1]
        return wrap(styled(f"{view.seats[said.seat].name}: {said.boast}.", style="soft"), width)

    def paint(self, width: int, height: int) -> Painted:
        view = self._view
        cups = [
            [*cards_and_dice.die(face), *centred([styled((VICTIMS[face], "soft"))], 7)]
            for face in view.dice
        ]
        dice = beside(*((cup, 7) for cup in cups))
        taken = dice[0].cell_len if dice else 0
        if height >= 24 or width - taken < 35:
            lines = stacked((dice, self._controls(width)), 1 if height >= 24 else 0)
        else:
            lines = beside(
                (dice, taken), (self._controls(width - taken - 2), width - taken - 2), gap=2
            )
        lines = [BLANK, *lines]
        return Painted(self.head(width, height, len(lines), gap=False) + lines)

    def _controls(self, width: int) -> Lines:
        """The boast that is being chosen, the keys that change it, and those that challenge."""
        boast, standing = self._boast, self._view.standing
        lines: Lines = []
        if boast:
            victims = [
                clickable(
                    styled((f"{face} ", "key"), (name, "hinted" if face == boast.face else "soft")),
                    str(face),
                )
                for face, name in VICTIMS.items()
            ]
            fewer = clickable(styled((" ▼ ", "key")), "down")
            more = clickable(styled((" ▲ ", "key")), "up")
            said = clickable(styled((f" {boast} ", "chosen")), "enter")
            lines += [styled("Raise to" if standing else "Boast of", fewer, said, more)]
            lines += grid([[victim] for victim in victims], 3 if width < 66 else 6, 10)
            lines += [clickable(styled(("w", "key"), " put it in your own words"), "w")]
        if standing:
            challenge = clickable(styled(("c", "key"), f" challenge {standing}"), "c")
            lines.append(styled(challenge, "  ", clickable(styled(("r", "key"), " retort"), "r")))
        return lines or [BLANK]

    def keys(self) -> list[Key]:
        keys, answer = [], self.game.answer
        if self._boast:
            keys += [Key("enter", "Boast", lambda: answer(str(self._boast)))]
            keys += [Key("w", "Word it", self._boast_in_own_words, "Boast in your own words")]
            keys += [Key("↑↓←→", "Change", None)]
        if self._view.standing:
            keys += [Key("c", "Challenge", lambda: answer(CHALLENGE))]
            keys += [Key("r", "Retort", self._retort, "Challenge in your own words")]
            keys += [Key("o", "Odds", lambda: answer("odds"), "Show the odds of this boast")]
        return [*keys, Key("i", "Leave", self._interrupt, "Interrupt brunch")]

    def press(self, key: str) -> bool:
        boast = self._boast
        if super().press(key) or boast is None:
            return True
        if key in ("up", "down", "+", "-"):
            wanted = Boast(boast.count + (1 if key in ("up", "+") else -1), boast.face)
            self._boast = wanted if wanted in self._raises else boast
        elif key in ("left", "right"):
            step = 1 if key == "right" else -1
            self._choose_victim((boast.face - 1 + step) % len(VICTIMS) + 1)  # faces count from 1
        elif key in map(str, VICTIMS):
            self._choose_victim(int(key))
        else:
            return False
        return True

    def _boast_in_own_words(self) -> None:
        view, chosen, changed = self._view, self._boast, self._boast != self._suggested

        def move_for(words: str) -> str:
            """The suggested boast gives way to one that the words name, but a chosen one stays."""
            named = None if changed else wording.raise_named(words, view.standing, view.in_play)
            return str(named or chosen)

        self.host.open(OwnWordsPanel(self.game, self.decision, move_for))

    def _retort(self) -> None:
        self.host.open(OwnWordsPanel(self.game, self.decision, lambda words: CHALLENGE))

    def _choose_victim(self, face: int) -> None:
        """Change to the lowest legal boast of the victim that this die face stands for."""
        self._boast = next((boast for boast in self._raises if boast.face == face), self._boast)

    def _interrupt(self) -> None:
        text = phrases.LEAVING_BRUNCH
        self.host.open(
            Confirm(self.host, "Interrupt brunch?", text, "Yes, leave the table", self._leave)
        )

    def _leave(self) -> None:
        self.game.answer("interrupt")


class OwnWordsPanel(DecisionPanel):
    """Type a boast or a retort. The move that is made is the one shown above the words."""

    def __init__(
        self, game: GameController, decision: Decision, move_for: Callable[[str], str]
    ) -> None:
        super().__init__(game, decision)
        self._move_for, move = move_for, move_for("")
        self._saved_text = game.session.draft()
        hint = "What do you say?" if move == CHALLENGE else f"What did you do to {move}?"
        self.buffer: TextBuffer = TextBuffer(self._saved_text, hint, one_line=True)

    def question(self, width: int) -> Lines:
        move = self._move_for(self.buffer.text)
        deed = "You challenge." if move == CHALLENGE else f"You boast of {move}."
        return wrap(styled((deed, "strong"), (" Your words go in the journal.", "soft")), width)

    def paint(self, width: int, height: int) -> Painted:
        rows = editor_rows(self.buffer, width)
        return Painted(self.head(width, height, rows), rows)

    def keep(self) -> None:
        if self.buffer.text != self._saved_text:
            self.game.session.drafts.keep(self.buffer.text)
            self._saved_text = self.buffer.text

    def keys(self) -> list[Key]:
        return [Key("enter ctrl+s", "Say it", self._say), Key("escape", "Back", self.host.back)]

    def _say(self) -> None:
        self.game.answer(wording.joined(self._move_for(self.buffer.text), self.buffer.text))


class ChallengeResult(TextView):
    """A challenge, and the hands turned up. It stays until the player has taken it in."""

    table = "challenge"
    title = "A challenge"

    def __init__(self, host: PanelHost, events: Sequence[Event]) -> None:
        super().__init__(host)
        self._events = events
        self.window = ScrollWindow(from_end=True)

    def lines(self, width: int) -> Lines:
        return event_lines(self._events, width, dialogue=True)

    def keys(self) -> list[Key]:
        return [Key("enter", "Go on", self.host.go_on), *super().keys()]
