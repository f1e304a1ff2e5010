"""Show a round of a duel as one page: the school, the spell and the role-play, with their dice."""

from rich.text import Text

from companion.app.play.duel_round import RoundAnswers, RoundSheet, cast_round
from companion.app.writing.editor_drafts import EditorDrafts, digest
from companion.base.prose import in_quotes
from companion.rules.duel import throws
from companion.rules.duel.casting import KnownSpell
from companion.rules.engine.protocol import Decision
from companion.ui.screen.decisions.decision_panel import DecisionPanel
from companion.ui.screen.dialogs import editor_rows
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.paint.text import (
    BLANK,
    Lines,
    at_most,
    beside,
    blank_if,
    clickable,
    fit,
    styled,
    wrap,
)
from companion.ui.screen.panel import Key, Painted
from companion.ui.screen.text_editor import TextBuffer

_LABELS = {
    "school": "School",
    "spell": "Grimoire",
    "name": "New spell",
    "describe": "What it is",
    "roleplay": "Role-play",
}
_LABEL_WIDTH, _DICE_WIDTH = 13, 6  # columns


class DuelRound(DecisionPanel):
    """A form with a row for each part of a round. The editor holds the selected row's text."""

    def __init__(self, game: GameController, decision: Decision, sheet: RoundSheet) -> None:
        super().__init__(game, decision)
        self._sheet, self._drafts = sheet, EditorDrafts(game.session)
        self._school = sheet.school.id
        self._spell: KnownSpell | None = None
        self._saved_texts = {part: self._drafts.text(place) for part, place in sheet.places.items()}
        self._texts = {
            part: TextBuffer(text, "Write here, if you like.", one_line=part == "name")
            for part, text in self._saved_texts.items()
        }
        self._select_row(self._rows()[0])

    def paint(self, width: int, height: int) -> Painted:
        sheet = [self._row_line(row, width) for row in self._rows()]
        sheet += blank_if(height > 18) + at_most(self._row_question(width), 3, width)
        rows = 0
        if self.buffer:
            rows = editor_rows(self.buffer, width) if self.buffer.one_line else 4
        above = self.head(width, height, len(sheet) + max(rows, 4)) + sheet
        grows = self.buffer and not self.buffer.one_line
        return Painted(above, max(rows, height - len(above)) if grows else rows)

    def question(self, width: int) -> Lines:
        return []

    def aside(self) -> str:
        pool = self._sheet.pool(
            self._school,
            spell=self._earns_die("spell", "describe"),
            roleplay=self._earns_die("roleplay"),
        )
        return f"you throw {throws.written(pool)}"

    def status(self) -> str:
        return f"earns +1d{self._sheet.seat.die}" if self._earns_die(self._row) else ""

    def keep(self) -> None:
        for part, buffer in self._texts.items():
            if buffer.text != self._saved_texts[part]:
                self._drafts.keep(
                    self._sheet.places[part], buffer.text, digest(self._saved_texts[part])
                )
                self._saved_texts[part] = buffer.text

    def keys(self) -> list[Key]:
        writing = self.buffer is not None and not self.buffer.one_line and bool(self.buffer.text)
        keys = [
            Key("ctrl+s", "Throw", self._throw, "Cast the spell, and throw the dice"),
            Key("tab", "Next", lambda: self._move_rows(1)),
            Key("enter", "", None if writing else self._next_row_or_throw),
            Key("shift+tab", "", lambda: self._move_rows(-1)),
        ]
        keys += [] if self.buffer else [Key("←→", "Choose", None)]
        return [*keys, Key("ctrl+r", "Take back", self.game.undo)]

    def press(self, key: str) -> bool:
        schools = [option.id for option in self._sheet.schools]
        turn = {"left": -1, "right": 1}.get(key, 0)
        if key.removeprefix("row:") in self._rows():
            self._select_row(key.removeprefix("row:"))
        elif key in ("up", "down") and (self.buffer is None or self.buffer.one_line):
            self._move_rows(1 if key == "down" else -1)
        elif self._row == "school" and (turn or key in map(str, range(1, len(schools) + 1))):
            at = schools.index(self._school) + turn if turn else int(key) - 1
            self._school = schools[at % len(schools)]
            self._spell = self._spell if self._spell in self._castable() else None
        elif self._row == "spell" and turn:
            spells = [None, *self._castable()]
            self._spell = spells[(spells.index(self._spell) + turn) % len(spells)]
        else:
            return super().press(key)
        return True

    def _castable(self) -> list[KnownSpell]:
        """The known spells that can be cast in the chosen school."""
        return [spell for spell in self._sheet.spells if spell.school in ("", self._school)]

    def _rows(self) -> list[str]:
        """The ids of the rows that apply now, as in `_LABELS`."""
        inventing = not self._spell or any(self._written(part) for part in ("name", "describe"))
        rows = []
        if self._sheet.schools:
            rows.append("school")
        if self._castable():
            rows.append("spell")
        if inventing:
            rows += ["name", "describe"]
        return [*rows, "roleplay"]

    def _select_row(self, row: str) -> None:
        self._row, self.buffer = row, self._texts.get(row)

    def _next_row_or_throw(self) -> None:
        if self._row == self._rows()[-1]:
            self._throw()
        else:
            self._move_rows(1)

    def _move_rows(self, by: int) -> None:
        rows = self._rows()
        self._select_row(
            rows[(rows.index(self._row) + by) % len(rows)] if self._row in rows else rows[0]
        )

    def _written(self, part: str) -> str:
        """The text typed in a row, or "" if it is blank."""
        text = self._texts[part].text
        return text.strip("\n") if text.strip() else ""

    def _earns_die(self, *rows: str) -> bool:
        """Whether any of these rows, as it is filled in, earns an extra die."""
        earned = {
            "spell": self._spell and self._spell.fresh,
            "describe": self._written("name") and self._written("describe"),
            "roleplay": self._written("roleplay"),
        }
        return any(earned.get(row) for row in rows)

    def _row_line(self, row: str, width: int) -> Text:
        room, here = width - _LABEL_WIDTH - _DICE_WIDTH - 2, row == self._row
        label = styled(
            ("▸ " if here else "  ", "gold"), (_LABELS[row], "strong" if here else "soft")
        )
        bonus = f"+1d{self._sheet.seat.die}"
        dice = styled((f"✦{bonus}", "gold") if self._earns_die(row) else (f" {bonus}", "off"))
        dice = BLANK if row in ("school", "name") else dice
        cells = (
            ([label], _LABEL_WIDTH),
            ([fit(self._row_value(row), room)], room),
            ([dice], _DICE_WIDTH),
        )
        return clickable(beside(*cells)[0], f"row:{row}")

    def _row_value(self, row: str) -> Text:
        if row == "school":
            return Text("").join(
                styled((f" {o.label} ", "chosen" if o.id == self._school else "soft"))
                for o in self._sheet.schools
            )
        if row == "spell":
            return styled((f" {self._spell.name} ", "chosen") if self._spell else (" none", "soft"))
        if row == self._row:
            return BLANK
        return styled(" ", " ".join(self._written(row)[:200].split()) or ("…", "off"))

    def _row_question(self, width: int) -> Lines:
        """What the selected row asks for, to show above the editor."""
        sheet, row = self._sheet, self._row
        if row == "school":
            note = next(option.note for option in sheet.schools if option.id == self._school)
            return wrap(styled(f"{note}. Advantage earns a die.", style="gold"), width)
        if row == "spell":
            said = sheet.descriptions[self._spell.id] if self._spell else ""
            text = in_quotes(said) if said else "A spell that you know earns its die once a duel."
        elif row == "name":
            text = f"{sheet.seat.subject}, name a new spell, or leave this and cast the usual one."
        else:
            text = sheet.questions[row]
        return wrap(styled(text, style="prompt"), width)

    def _throw(self) -> None:
        written = (self._written(part) for part in ("name", "describe", "roleplay"))
        given = RoundAnswers(self._school, self._spell.id if self._spell else "", *written)
        self.game.move(lambda: cast_round(self.game.session, given))
        self.host.key_guard.arm(after_writing=True)
