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
from companion.ui.screen.paint.text import BLANK, Lines, at_most, beside, clickable, fit, ink, wrap
from companion.ui.screen.panel import Key, Painted
from companion.ui.screen.text_editor import TextBuffer

_LABELS = {
    "school": "School",
    "spell": "Grimoire",
    "name": "New spell",
    "describe": "What it is",
    "roleplay": "Role-play",
}
_LABEL, _DICE = 13, 6  # columns


class DuelRound(DecisionPanel):
    """One row is in hand at a time, and the editor holds its text."""

    def __init__(self, game: GameController, decision: Decision, sheet: RoundSheet) -> None:
        super().__init__(game, decision)
        self._sheet, self._drafts = sheet, EditorDrafts(game.session)
        self._school = sheet.school.id
        self._spell: KnownSpell | None = None
        self._kept = {part: self._drafts.text(place) for part, place in sheet.places.items()}
        self._texts = {
            part: TextBuffer(text, "Write here, if you like.", one_line=part == "name")
            for part, text in self._kept.items()
        }
        self._take_up(self._rows()[0])

    def paint(self, width: int, height: int) -> Painted:
        sheet = [self._line(row, width) for row in self._rows()]
        sheet += [BLANK] * (height > 18) + at_most(self._asked(width), 3, width)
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
            self._school, spell=self._earns("spell", "describe"), roleplay=self._earns("roleplay")
        )
        return f"you throw {throws.written(pool)}"

    def status(self) -> str:
        return f"earns +1d{self._sheet.seat.die}" if self._earns(self._row) else ""

    def keep(self) -> None:
        for part, buffer in self._texts.items():
            if buffer.text != self._kept[part]:
                self._drafts.keep(self._sheet.places[part], buffer.text, digest(self._kept[part]))
                self._kept[part] = buffer.text

    def keys(self) -> list[Key]:
        writing = self.buffer is not None and not self.buffer.one_line and bool(self.buffer.text)
        keys = [
            Key("ctrl+s", "Throw", self._throw, "Cast the spell, and throw the dice"),
            Key("tab", "Next", lambda: self._step(1)),
            Key("enter", "", None if writing else self._go_on),
            Key("shift+tab", "", lambda: self._step(-1)),
        ]
        keys += [] if self.buffer else [Key("←→", "Choose", None)]
        return [*keys, Key("ctrl+r", "Take back", self.game.undo)]

    def press(self, key: str) -> bool:
        schools = [option.id for option in self._sheet.schools]
        turn = {"left": -1, "right": 1}.get(key, 0)
        if key.removeprefix("row:") in self._rows():
            self._take_up(key.removeprefix("row:"))
        elif key in ("up", "down") and not (self.buffer and not self.buffer.one_line):
            self._step(1 if key == "down" else -1)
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
        return [spell for spell in self._sheet.spells if spell.school in ("", self._school)]

    def _rows(self) -> list[str]:
        inventing = not self._spell or any(self._written(part) for part in ("name", "describe"))
        rows = ["school"] * bool(self._sheet.schools) + ["spell"] * bool(self._castable())
        return [*rows, *("name", "describe") * inventing, "roleplay"]

    def _take_up(self, row: str) -> None:
        self._row, self.buffer = row, self._texts.get(row)

    def _go_on(self) -> None:
        if self._row == self._rows()[-1]:
            self._throw()
        else:
            self._step(1)

    def _step(self, by: int) -> None:
        rows = self._rows()
        self._take_up(
            rows[(rows.index(self._row) + by) % len(rows)] if self._row in rows else rows[0]
        )

    def _written(self, part: str) -> str:
        text = self._texts[part].text
        return text.strip("\n") if text.strip() else ""

    def _earns(self, *rows: str) -> bool:
        earned = {
            "spell": self._spell and self._spell.fresh,
            "describe": self._written("name") and self._written("describe"),
            "roleplay": self._written("roleplay"),
        }
        return any(earned.get(row) for row in rows)

    def _line(self, row: str, width: int) -> Text:
        room, here = width - _LABEL - _DICE - 2, row == self._row
        label = ink(("▸ " if here else "  ", "gold"), (_LABELS[row], "strong" if here else "soft"))
        bonus = f"+1d{self._sheet.seat.die}"
        dice = ink((f"✦{bonus}", "gold") if self._earns(row) else (f" {bonus}", "off"))
        dice = BLANK if row in ("school", "name") else dice
        cells = ([label], _LABEL), ([fit(self._value(row), room)], room), ([dice], _DICE)
        return clickable(beside(*cells)[0], f"row:{row}")

    def _value(self, row: str) -> Text:
        if row == "school":
            return Text("").join(
                ink((f" {o.label} ", "chosen" if o.id == self._school else "soft"))
                for o in self._sheet.schools
            )
        if row == "spell":
            return ink((f" {self._spell.name} ", "chosen") if self._spell else (" none", "soft"))
        if row == self._row:
            return BLANK
        return ink(" ", " ".join(self._written(row)[:200].split()) or ("…", "off"))

    def _asked(self, width: int) -> Lines:
        sheet, row = self._sheet, self._row
        if row == "school":
            note = next(option.note for option in sheet.schools if option.id == self._school)
            return wrap(ink(f"{note}. Advantage earns a die.", style="gold"), width)
        if row == "spell":
            said = sheet.descriptions[self._spell.id] if self._spell else ""
            text = in_quotes(said) if said else "A spell that you know earns its die once a duel."
        elif row == "name":
            text = f"{sheet.seat.subject}, name a new spell, or leave this and cast the usual one."
        else:
            text = sheet.questions[row]
        return wrap(ink(text, style="prompt"), width)

    def _throw(self) -> None:
        written = (self._written(part) for part in ("name", "describe", "roleplay"))
        given = RoundAnswers(self._school, self._spell.id if self._spell else "", *written)
        self.game.move(lambda: cast_round(self.game.session, given))
        self.host.key_guard.arm(after_writing=True)
