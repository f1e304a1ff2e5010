"""Make a new wizard: roll one, edit its lines, and roll again without losing the edits."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.cast.wizard_sheet import Sheet, detail_named

# For a line that the player has typed, the same person's other lines that go with it.
_GOES_WITH = {"name": ("pronouns", "fragment"), "fragment": ("name", "pronouns")}


class WizardMaker:
    def __init__(self, roll: Callable[[], Sheet], after: "WizardMaker | None" = None) -> None:
        self._roll = roll
        self._typed: set[str] = set(after._typed) if after else set()
        self.sheet: Sheet = after.sheet if after else roll()
        if after:
            self.roll_again()

    @property
    def edited(self) -> bool:
        return bool(self._typed)

    def edit(self, key: str, text: str) -> None:
        """Change one of the sheet's `details`. Raises `Refusal`."""
        before = detail_named(self.sheet.details(), key)
        self.sheet = self.sheet.edited(before.key, text)
        if text != before.text:
            self._typed.add(before.key)

    def roll_again(self) -> None:
        """Another wizard, in which what the player has made their own is left as it is."""
        own = own_lines(self._typed)
        kept = {key: text for key, text in lines_of(self.sheet).items() if key in own}
        while True:
            sheet = self._roll()
            with suppress(Refusal):  # the roll took a value that the player gave to another suit
                for key, text in kept.items():
                    sheet = sheet.edited(key, text)
                self.sheet = sheet
                return


def lines_of(sheet: Sheet) -> dict[str, str]:
    """The text of each line of a sheet, by its key."""
    return {line.key: line.text for line in sheet.details()}


def own_lines(typed: Collection[str]) -> set[str]:
    """The keys of the lines that another roll leaves alone.

    They are those that were typed, and the rest of anyone whom the player has named or described.
    """
    own = set(typed)
    for owner, dot, field in (key.rpartition(".") for key in typed):
        own.update(owner + dot + other for other in _GOES_WITH.get(field, ()))
    return own


def filled(sheet: Sheet, typed: Mapping[str, str]) -> tuple[Sheet, dict[str, str]]:
    """A sheet with many of its lines changed at once, and why any of them was refused."""
    wanted = {line.key: typed.get(line.key, line.text) for line in sheet.details()}
    for key in wanted:
        if key.endswith((".value", ".name")):  # so that two suits may swap theirs
            sheet = sheet.edited(key, key)
    refused = {}
    for key, text in wanted.items():
        try:
            sheet = sheet.edited(key, text)
        except Refusal as refusal:
            refused[key] = str(refusal)
    return sheet, refused
