"""Make a new wizard: roll one, edit its lines, and roll again without losing the edits."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.cast.wizard_sheet import Sheet, detail_named


class WizardMaker:
    def __init__(self, roll: Callable[[], Sheet], after: "WizardMaker | None" = None) -> None:
        self._roll = roll
        self._typed: dict[str, str] = dict(after._typed) if after else {}
        self.sheet: Sheet
        self.roll_again()

    @property
    def edited(self) -> bool:
        return bool(self._typed)

    def edit(self, key: str, text: str) -> None:
        """Change one of the sheet's `details`. Raises `Refusal`."""
        before = detail_named(self.sheet.details(), key)
        self.sheet = self.sheet.edited(before.key, text)
        if text != before.text:
            self._typed[before.key] = text

    def roll_again(self) -> None:
        """Another wizard, with the lines that the player typed left as they are."""
        while True:
            sheet = self._roll()
            with suppress(Refusal):  # the roll took a value that the player gave to another suit
                for key, text in self._typed.items():
                    sheet = sheet.edited(key, text)
                self.sheet = sheet
                return


def filled(sheet: Sheet, typed: Mapping[str, str]) -> tuple[Sheet, dict[str, str]]:
    """A sheet with many of its lines changed at once, and why any of them was refused."""
    wanted = {line.key: typed.get(line.key, line.text) for line in sheet.details()}
    for key in wanted:
        if key.endswith(".value"):  # so that two suits may swap theirs
            sheet = sheet.edited(key, key)
    refused = {}
    for key, text in wanted.items():
        try:
            sheet = sheet.edited(key, text)
        except Refusal as refusal:
            refused[key] = str(refusal)
    return sheet, refused
