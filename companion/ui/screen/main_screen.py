"""The one screen: a header, the page between its rails, and a footer of keys.

The page shows the top one of a stack of panels. Every key is dealt with in full before
the next is looked at, so none can reach a panel that it was not typed for, or overtake another.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen

from companion.app.library import Library
from companion.app.play.preload import for_game
from companion.app.session import Session
from companion.base.errors import CompanionError, UserError
from companion.base.limits import ENTRY_LIMIT, is_over
from companion.base.messages import joined
from companion.base.settings import Settings
from companion.rules.grimoire.view import View
from companion.ui.screen import chrome, menu, panel_registry, preload, themes
from companion.ui.screen.canvas import Canvas, Pane
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.key_guard import KeyGuard
from companion.ui.screen.layout import SMALLEST, arrange
from companion.ui.screen.muse_panel import MusePanel
from companion.ui.screen.paint.text import BLANK, at_most, styled, wrap
from companion.ui.screen.panel import Key, Panel
from companion.ui.screen.text_editor import TextEditor
from companion.ui.screen.views.new_wizard import NewWizard
from companion.ui.screen.views.welcome import WelcomeView

KEEP_EVERY = 0.5  # seconds


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS: ClassVar[str | None] = ""

    def __init__(self, library: Library, session: Session | None) -> None:
        super().__init__()
        self.library = library
        self.game: GameController | None = None
        self.muse: MusePanel | None = None
        self.panels: list[Panel] = []
        self.key_guard = KeyGuard()
        self.editor = TextEditor()
        self._canvas = Canvas()
        self._editor_region = Region()
        self._first_session = session
        self._notice = Text()
        self._chrome = chrome.ChromePainter()

    def compose(self) -> ComposeResult:
        yield self._canvas
        yield self.editor

    def on_mount(self) -> None:
        if self._first_session:
            self.play(self._first_session)
        else:
            self.show_only(NewWizard(self))
        self.key_guard.begin()
        self.redraw()
        self.set_interval(KEEP_EVERY, self._autosave)

    def on_resize(self) -> None:
        self.redraw()

    # The stack of panels

    @property
    def top(self) -> Panel:
        return self.panels[-1]

    def show_only(self, panel: Panel) -> None:
        """Replace the whole stack with one panel."""
        self.panels = [panel]

    def open(self, panel: Panel) -> None:
        self.panels.append(panel)

    def close(self, panel: Panel) -> None:
        """Save a panel's draft and remove it. The bottom panel is never closed."""
        if panel in self.panels[1:]:
            panel.keep()
            self.panels.remove(panel)

    def back(self) -> None:
        self.close(self.top)

    def go_on(self) -> None:
        """Close the top panel to reveal a new decision, which no key may answer too soon."""
        self.back()
        self.key_guard.arm()

    # The game

    @property
    def settings(self) -> Settings:
        return self.library.settings

    @property
    def session(self) -> Session | None:
        return self.game.session if self.game else None

    def play(self, session: Session) -> None:
        """Play a game, in place of any other."""
        self.keep()
        self.dismiss_muse()
        self.game = GameController(self, session, panel_registry.panels_for)
        self.game.show()
        notices = list(dict.fromkeys((*session.notices(), *session.reminders())))
        if self.game.table and session.decision and (self.game.story or session.begun):
            self.open(WelcomeView(self, self.game, notices))
        elif notices:
            self.warn(joined(*notices))
        preload.start(self, for_game(session))

    def change_setting(self, name: str, typed: str) -> None:
        self.library.change_setting(name, typed)
        self.app.theme = themes.PLAIN if self.app.no_color else self.settings.theme
        self.dismiss_muse()
        if self.session:
            self.session.use(self.settings)

    def pages_changed(self) -> None:
        if self.game:
            self.game.read_story()

    def call_muse(self, beside: Panel, prompt: str, *, spell: bool) -> None:
        """Open the muse beside a panel, and ask it for questions, or for ideas for a `spell`."""
        assert self.session is not None
        if not (self.muse and self.muse.beside is beside):
            self.dismiss_muse()
            self.muse = MusePanel(self, self.session, beside, prompt, spell)
        self.muse.ask()

    def dismiss_muse(self) -> None:
        if self.muse:
            self.muse.cancel()
        self.muse = None

    def say(self, text: str) -> None:
        """Show a sentence above the footer, until the next key."""
        self._notice = styled(text, style="gold")

    def warn(self, problem: str | CompanionError) -> None:
        self._notice = styled(joined(problem), style="warning")

    def keep(self) -> None:
        """Put every draft on the disk. Raises `UserError`."""
        for panel in self.panels:
            panel.keep()

    def _autosave(self) -> None:
        try:
            self.keep()
        except UserError as error:
            self.warn(error)
            self.redraw()
        if self.panels:
            self._show_editor_status()

    # Keys

    def attempt(self, do: Callable[[], object]) -> None:
        """Do something that the game may refuse, and show how things then stand."""
        try:
            do()
        except CompanionError as refusal:
            self.warn(refusal)
        self.redraw()

    def keys(self) -> list[Key]:
        """The keys that work now. While the muse has the focus, the page keeps its Ctrl keys."""
        if self.muse and self.muse.focused:
            page = [replace(key, label="") for key in self.top.keys() if "ctrl+" in key.first]  # noqa: SIM118
            return [*self.muse.keys(), *page, *menu.quit_keys(self)]
        return [*self.top.keys(), *menu.common_keys(self, self.game)]

    async def press(self, key: str, character: str | None, time: float) -> None:
        """Give a key to the muse, a binding, the top panel or the editor.

        `character` is what the key would type, if anything, and `time` is when it was pressed.
        """
        stale, self._notice = bool(self._notice), Text()
        if (muse := self.muse) and muse.claims(key):
            self.attempt(lambda: muse.press(key))
            return
        key = character if character and character != " " else key
        key = key.removesuffix(":page")
        bound = next((k.do for k in self.keys() if k.do and key in k.keys.split()), None)
        if muse and muse.focused and not bound:  # so the player is writing again
            muse.press("tab")
            stale = True
        if self._writing and character:
            await self._send_to_editor(key, character, stale)
        elif bound:
            self._run_unless_too_soon(key, time, bound)
        elif not self._writing:
            self._run_unless_too_soon(key, time, lambda: self._offer_to_panel(key, character, time))
        elif self.top.press(key):
            self.redraw()
        else:
            await self._send_to_editor(key, None, stale)

    def paste(self, text: str) -> None:
        if self.muse and self.muse.focused:
            self.muse.press("tab")
        if self._writing and is_over(self.editor.text + text, ENTRY_LIMIT):
            self.say(
                "An entry can hold 1 MB at most, so that is not pasted. Split it into several."
            )
        elif self._writing:
            self.editor.write(text)
            self.key_guard.disarm()
        else:
            self.say("There is nowhere to paste that just now.")
        self.redraw()

    @property
    def _writing(self) -> bool:
        """Whether typed characters go to the editor."""
        return self.top.buffer is not None and not (self.muse and self.muse.focused)

    def _run_unless_too_soon(self, key: str, time: float, do: Callable[[], object]) -> None:
        if self.key_guard.too_soon(key, time):
            self.say(
                "That key came very fast, so nothing was done. Press it again if you meant it."
            )
            self.redraw()
        else:
            self.attempt(do)

    def _offer_to_panel(self, key: str, character: str | None, time: float) -> None:
        """Let the top panel handle a key that has no binding."""
        if not self.top.press(key) and character:
            self.key_guard.stray(time)

    async def _send_to_editor(self, key: str, character: str | None, stale: bool) -> None:
        """Edit the text. The rest is redrawn only if it is `stale` or depends on the text."""
        buffer = self.top.buffer
        assert buffer is not None
        before = buffer.text
        await self.editor.press(key, character)
        if buffer.text != before:
            self.key_guard.disarm()
        stale = stale or not (before.strip() and buffer.text.strip())  # begun, or emptied
        if stale or buffer.one_line or self.focused is None:
            self.redraw()
        else:
            self._show_editor_status()

    # Drawing

    def redraw(self) -> None:
        """Lay out and paint the whole screen, and put the editor where the top panel wants it."""
        if not self.panels:
            return
        width, height = map(max, self.app.size, SMALLEST)
        panel = self.top
        view = self.game.now.view if self.game and all(p.with_game for p in self.panels) else None
        muse = self.muse if self.muse and self.muse.beside is panel else None
        layout = arrange(width, height, rails=isinstance(view, View), muse=muse is not None)
        parts = self._chrome.paint(view, panel.table, layout, width, height - 2)
        notice = at_most(wrap(self._notice, width - 2), 5, width - 2) if self._notice else []
        rows = height - 2 - len(notice)  # between the header and the notice or the footer
        board, headroom = len(parts.board), layout.headroom
        text_width, top = layout.page - 2 * layout.margin, [BLANK] * headroom
        painted = panel.paint(text_width, rows - board - headroom)
        right = muse.paint(layout.right - 3, rows - headroom) if muse else parts.right
        spare = width - layout.left - layout.page - layout.right
        x = layout.left + spare // 2
        page = Region(x, 1 + board, layout.page, rows - board)
        footer = chrome.footer(self.keys(), width - 2)
        self._canvas.show(
            [
                Pane("header", Region(0, 0, width, 1), [parts.header]),
                Pane("left", Region(0, 1, x, rows), top + parts.left, 1 + spare // 2),
                Pane("board", Region(x, 1, layout.page, board), parts.board),
                Pane("page", page, top + painted.above, layout.margin, "page"),
                Pane("right", Region(page.right, 1, width - page.right, rows), top + right, 2),
                Pane("notice", Region(0, 1 + rows, width, len(notice)), notice, 1, "raised"),
                Pane("footer", Region(0, height - 1, width, 1), [footer]),
            ]
        )
        y = page.y + headroom + len(painted.above) if painted.editor else height  # or out of sight
        tall = painted.editor or self._editor_region.height or 3
        self._place_editor(Region(x + layout.margin, y, text_width, tall))
        self.editor.switch_to(panel.buffer)
        self._show_editor_status()
        with_muse = self.muse is not None and self.muse.focused
        self.set_focus(None if with_muse else self.editor, scroll_visible=False)

    def _place_editor(self, region: Region) -> None:
        if region != self._editor_region:
            self._editor_region, styles = region, self.editor.styles
            styles.offset, styles.width, styles.height = region.offset, region.width, region.height

    def _show_editor_status(self) -> None:
        if (status := self.top.status()) != (self.editor.border_subtitle or ""):
            self.editor.border_subtitle = status
