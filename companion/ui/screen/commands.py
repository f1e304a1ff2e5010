"""The keys that work nearly everywhere, and the menu that lists them for whoever forgets."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from companion.base.errors import Trouble
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import Confirm, Listing
from companion.ui.screen.panel import Key, Panel
from companion.ui.screen.rooms import amending, asides, binding, games, journal, manual, preferences
from companion.ui.screen.rooms.welcome import WholeTable

if TYPE_CHECKING:
    from companion.ui.screen.desk import Desk


def usual(desk: "Desk") -> list[Key]:
    """Where letters are for writing, each thing has only its control key."""
    writing, at_bottom = desk.top.slip is not None, len(desk.panels) == 1
    keys = []
    if at_bottom:
        keys += [
            key if not writing else Key(key.keys.split()[-1], "", key.do)
            for key in _places(desk)
            if not writing or "ctrl+" in key.keys
        ]
    if not isinstance(desk.top, manual.Manual):
        helping = "ctrl+g f1" if writing else "? ctrl+g f1"
        keys.append(Key(helping, "Help", lambda: desk.open(manual.Manual(desk))))
    if at_bottom:
        keys.append(Key("escape", "Menu", lambda: desk.open(Menu(desk))))
    else:
        keys.append(Key("escape", "Back", lambda: _unless_lost(desk, [desk.top], desk.back)))
    return keys + leaving(desk)


def leaving(desk: "Desk") -> list[Key]:
    copying = desk.top.slip is not None and desk.quill.selected_text
    return [Key("ctrl+q" if copying else "ctrl+q ctrl+c", "Quit", lambda: leave(desk))]


def leave(desk: "Desk") -> None:
    try:
        desk.keep()
    except Trouble as trouble:
        text = f"{trouble} If you leave, it will be printed in the terminal."
        desk.open(Confirm(desk, "Your draft is not saved", text, "Leave anyway", desk.app.exit))
    else:
        _unless_lost(desk, desk.panels, desk.app.exit)


def _unless_lost(desk: "Desk", panels: Sequence[Panel], go: Callable[[], object]) -> None:
    """Leave some panels, asking first if that would lose anything."""
    if text := " ".join(filter(None, (panel.at_stake() for panel in panels))):
        desk.open(Confirm(desk, "Leave without saving?", text, "Yes, leave", go))
    else:
        go()


def _opens(desk: "Desk", panel: Callable[[], Panel]) -> Callable[[], None]:
    return lambda: desk.open(panel())


def _places(desk: "Desk") -> list[Key]:
    if not (play := desk.play):
        return []
    keys = [
        Key("u ctrl+z ctrl+r", "Undo", play.undo, "Take back the last answer"),
        Key(
            "j ctrl+f",
            "Journal",
            _opens(desk, lambda: journal.Journal(desk, play.sitting)),
            "Read and search the journal",
        ),
    ]
    if play.table:
        keys += [
            Key(
                "t ctrl+t",
                "Table",
                _opens(desk, lambda: WholeTable(desk, play)),
                "See the whole table",
            ),
            Key("w", "Write", _opens(desk, lambda: asides.free_entry(play)), "Write a free entry"),
            Key("l", "Later", lambda: asides.open_waiting(play), "Answer a prompt left for later"),
        ]
    return keys


class Menu(Listing):
    title = "Menu"

    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self._under = desk.top

    def choices(self) -> Sequence[Choice]:
        desk, play = self.desk, self.desk.play
        own = [key for key in self._under.keys() if key.about]  # noqa: SIM118
        choices = [self._choice("Go back", None, note="Esc")]
        choices += [self._choice(key.about, key.do, note=key.shown) for key in own]
        for key in _places(desk):
            last = key.keys.split()[-1]
            note = Key(last, "", None).shown if last != key.first else ""
            choices.append(self._choice(key.about, key.do, key.first, note))
        rooms: list[tuple[str, str, Callable[[], Panel]]] = []
        if play and play.table:
            rooms += [
                ("r", "The story so far", lambda: journal.Recap(desk, play.sitting)),
                ("a", "Amend a name or a wording", lambda: amending.Amend(desk, play)),
                ("e", "Make the book", lambda: binding.Binding(desk, play.sitting)),
            ]
        rooms += [
            ("g", "Other games, or a new one", lambda: games.Games(desk)),
            ("s", "Settings", lambda: preferences.Preferences(desk)),
            ("h", "Help and the rules", lambda: manual.Manual(desk)),
        ]
        choices += [self._choice(label, _opens(desk, room), key) for key, label, room in rooms]
        return [*choices, self._choice("Stop for tonight", lambda: leave(desk), "q", "^Q")]

    def _choice(
        self, label: str, do: Callable[[], object] | None, key: str = "", note: str = ""
    ) -> Choice:
        def chosen() -> None:
            self.desk.back()
            if do:
                do()

        return Choice(label, note, chosen, key)
