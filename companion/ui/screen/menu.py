"""Bind the keys that work nearly everywhere, and list them in the menu."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.base.errors import UserError
from companion.ui.remedies import worded
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Confirm, Listing
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.panel import Key, Panel, PanelHost
from companion.ui.screen.views import (
    corrections,
    export,
    free_writing,
    game_list,
    help,
    journal,
    lore,
    settings,
)
from companion.ui.screen.views.welcome import WholeTable


def common_keys(host: PanelHost, game: GameController | None) -> list[Key]:
    """The keys that work on every panel. While the player is writing, only control keys do."""
    writing, at_bottom = host.top.buffer is not None, len(host.panels) == 1
    keys = []
    if at_bottom:
        for key in _game_keys(host, game):
            if not writing:
                keys.append(key)
            elif "ctrl+" in key.keys:
                keys.append(Key(key.keys.split()[-1], "", key.do))
    if not isinstance(host.top, help.HelpView):
        helping = "ctrl+g f1" if writing else "? ctrl+g f1"
        keys.append(Key(helping, "Help", lambda: host.open(help.HelpView(host))))
    if at_bottom:
        keys.append(Key("escape", "Menu", lambda: host.open(Menu(host, game))))
    else:
        keys.append(Key("escape", "Back", lambda: _confirm_if_unsaved(host, [host.top], host.back)))
        if writing and not isinstance(host.top, AskLine):  # Esc is taken, so the menu needs a key
            keys.append(Key("f2", "Menu", lambda: host.open(_PanelMenu(host))))
    return keys + quit_keys(host)


def quit_keys(host: PanelHost) -> list[Key]:
    """Ctrl+Q quits. So does Ctrl+C, unless there is selected text for it to copy."""
    copying = host.top.buffer is not None and host.editor.selected_text
    return [Key("ctrl+q" if copying else "ctrl+q ctrl+c", "Quit", lambda: leave(host))]


def leave(host: PanelHost) -> None:
    """Save the drafts and quit, asking first if anything would be lost."""
    try:
        host.keep()
    except UserError as error:
        text = f"{worded(error)} If you leave, it will be printed in the terminal."
        host.open(Confirm(host, "Your draft is not saved", text, "Leave anyway", host.app.exit))
    else:
        _confirm_if_unsaved(host, host.panels, host.app.exit)


def _confirm_if_unsaved(host: PanelHost, panels: Sequence[Panel], go: Callable[[], object]) -> None:
    """Call `go` to leave some panels, asking first if that would lose anything."""
    if text := " ".join(filter(None, (panel.unsaved_warning() for panel in panels))):
        host.open(Confirm(host, "Leave without saving?", text, "Yes, leave", go))
    else:
        go()


def _opens(host: PanelHost, panel: Callable[[], Panel]) -> Callable[[], None]:
    """An action that makes a panel and opens it."""
    return lambda: host.open(panel())


def _game_keys(host: PanelHost, game: GameController | None) -> list[Key]:
    """The keys for undo, the journal, the table and free writing."""
    if not game:
        return []
    keys = [
        Key("u ctrl+z ctrl+r", "Undo", game.undo, "Take back the last answer"),
        Key(
            "j ctrl+f",
            "Journal",
            _opens(host, lambda: journal.JournalView(host, game.session)),
            "Read and search the journal",
        ),
    ]
    if game.table:
        keys += [
            Key(
                "t ctrl+t",
                "Table",
                _opens(host, lambda: WholeTable(host, game)),
                "See the whole table",
            ),
            Key(
                "w",
                "Write",
                _opens(host, lambda: free_writing.free_entry(game)),
                "Write a free entry",
            ),
            Key(
                "l",
                "Later",
                lambda: free_writing.open_waiting(game),
                "Answer a prompt left for later",
            ),
        ]
    return keys


class _PanelMenu(Listing):
    """Lists what the panel beneath can do, since a terminal may swallow its control keys."""

    title = "Menu"

    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self._panel_beneath = host.top

    def choices(self) -> Sequence[Choice]:
        own = [key for key in self._panel_beneath.keys() if key.about]  # noqa: SIM118
        choices = [self._choice("Go back", None, note="Esc")]
        choices += [self._choice(key.about, key.do, note=key.shown) for key in own]
        if self._panel_beneath.buffer is not None:
            editing = _opens(self.host, lambda: _EditMenu(self.host))
            choices.append(self._choice("Undo typing, copy or paste", editing))
        return choices

    def _choice(
        self, label: str, do: Callable[[], object] | None, key: str = "", note: str = ""
    ) -> Choice:
        """A choice that closes the menu before it acts."""

        def chosen() -> None:
            self.host.back()
            if do:
                do()

        return Choice(label, note, chosen, key)


class _EditMenu(_PanelMenu):
    title = "Your text"

    def choices(self) -> Sequence[Choice]:
        editor, buffer = self.host.editor, self._panel_beneath.buffer
        assert buffer is not None

        def edit(action: Callable[[], object]) -> None:
            editor.switch_to(buffer)
            if editor.selected_text or action not in (editor.action_copy, editor.action_cut):
                action()
                buffer.text = editor.text
            else:
                self.host.say("Select some text first, with Shift and the arrows.")

        actions = (
            ("Undo typing", editor.action_undo, "^Z"),
            ("Redo typing", editor.action_redo, "^Y"),
            ("Select all", editor.action_select_all, "F7"),
            ("Copy", editor.action_copy, "^C"),
            ("Cut", editor.action_cut, "^X"),
            ("Paste what you copied here", editor.action_paste, "^V"),
        )
        return [self._choice(label, partial(edit, do), note=note) for label, do, note in actions]


class Menu(_PanelMenu):
    """The main menu: the decision's own actions, and then every other view."""

    def __init__(self, host: PanelHost, game: GameController | None) -> None:
        super().__init__(host)
        self._game = game

    def choices(self) -> Sequence[Choice]:
        host, game, choices = self.host, self._game, [*super().choices()]
        for key in _game_keys(host, game):
            last = key.keys.split()[-1]
            note = Key(last, "", None).shown if last != key.first else ""
            choices.append(self._choice(key.about, key.do, key.first, note))
        views: list[tuple[str, str, Callable[[], Panel]]] = []
        if game and game.table:
            views += [
                ("r", "The story so far", lambda: journal.RecapView(host, game.session)),
                ("k", "Lore: see it and edit it", lambda: lore.LoreView(game)),
                ("c", "Write a scene with someone", lambda: lore.scene_partners(game)),
                ("o", "Ask the oracle", lambda: lore.OracleView(game)),
                ("a", "Amend a name or a wording", lambda: corrections.Amend(host, game)),
                ("e", "Make the book", lambda: export.ExportView(host, game.session)),
            ]
        views += [
            ("g", "Other games, or a new one", lambda: game_list.GameList(host)),
            ("s", "Settings", lambda: settings.SettingsView(host)),
            ("h", "Help and the rules", lambda: help.HelpView(host)),
        ]
        choices += [self._choice(label, _opens(host, view), key) for key, label, view in views]
        return [*choices, self._choice("Stop for tonight", lambda: leave(host), "q", "^Q")]
