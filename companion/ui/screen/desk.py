"""The one screen: a header, the page between its rails, and a footer of keys.

Panels lie on the page in a pile, and the top one is shown. Every key is dealt with in full before
the next is looked at, so none can reach a panel that it was not typed for, or overtake another.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen

from companion.base.errors import Trouble
from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.rules.protocol import Refusal
from companion.rules.view import View
from companion.sitting.sitting import Sitting
from companion.ui.screen import commands, surround, themes
from companion.ui.screen.canvas import Canvas, Pane
from companion.ui.screen.haste import Haste
from companion.ui.screen.layout import SMALLEST, arrange
from companion.ui.screen.muse import MusePanel
from companion.ui.screen.paint.ink import BLANK, at_most, ink, wrap
from companion.ui.screen.panel import Key, Panel
from companion.ui.screen.play import Play
from companion.ui.screen.quill import Quill
from companion.ui.screen.rooms.wizard import NewWizard

KEEP_EVERY = 0.5  # seconds


class Desk(Screen[None], inherit_bindings=False):
    AUTO_FOCUS: ClassVar[str | None] = ""

    def __init__(
        self, folder: Folder, settings: Settings, sitting: Sitting | None, night: date | None
    ) -> None:
        super().__init__()
        self.folder, self.settings, self.night = folder, settings, night
        self.play: Play | None = None
        self.muse: MusePanel | None = None
        self.name_idea = ""  # of the muse's spell that was taken, until the spell is named
        self.panels: list[Panel] = []
        self.haste = Haste()
        self.quill = Quill()
        self._canvas = Canvas()
        self._quill_at = Region()
        self._first = sitting
        self._notice = Text()
        self._surround = surround.Surround()

    def compose(self) -> ComposeResult:
        yield self._canvas
        yield self.quill

    def on_mount(self) -> None:
        if self._first:
            self.sit(self._first)
        else:
            self.lay(NewWizard(self))
        self.haste.begin()
        self.redraw()
        self.set_interval(KEEP_EVERY, self._keep_in_time)

    def on_resize(self) -> None:
        self.redraw()

    # What lies on the desk

    @property
    def top(self) -> Panel:
        return self.panels[-1]

    def lay(self, panel: Panel) -> None:
        """Clear the desk for a panel."""
        self.panels = [panel]

    def open(self, panel: Panel) -> None:
        self.panels.append(panel)

    def close(self, panel: Panel) -> None:
        if panel in self.panels[1:]:
            panel.keep()
            self.panels.remove(panel)

    def back(self) -> None:
        self.close(self.top)

    def go_on(self) -> None:
        """Back, to a decision that has not been seen yet."""
        self.back()
        self.haste.beware()

    def sit(self, sitting: Sitting) -> None:
        """Take up a game, in place of any other."""
        self.keep()
        self.dismiss_muse()
        self.play = Play(self, sitting)
        self.play.begin()

    def use(self, settings: Settings) -> None:
        self.settings = settings
        self.app.theme = themes.PLAIN if self.app.no_color else settings.theme
        self.dismiss_muse()
        if self.play:
            self.play.sitting.use(settings)

    def dismiss_muse(self) -> None:
        if self.muse:
            self.muse.leave()
        self.muse = None

    def say(self, text: str) -> None:
        """A sentence above the footer, until the next key."""
        self._notice = ink(text, style="gold")

    def warn(self, text: str) -> None:
        self._notice = ink(text, style="warning")

    def keep(self) -> None:
        """Put every draft on the disk. Raises `Trouble`."""
        for panel in self.panels:
            panel.keep()

    def _keep_in_time(self) -> None:
        try:
            self.keep()
        except Trouble as trouble:
            self.warn(str(trouble))
            self.redraw()
        if self.panels:
            self._label_quill()

    # Keys

    def attempt(self, do: Callable[[], object]) -> None:
        """Do something that the game may refuse, and show how things then stand."""
        try:
            do()
        except (Refusal, Trouble) as refusal:
            self.warn(str(refusal))
        self.redraw()

    def keys(self) -> list[Key]:
        if self.muse and self.muse.focused:
            page = [replace(key, label="") for key in self.top.keys() if "ctrl+" in key.first]  # noqa: SIM118
            return [*self.muse.keys(), *page, *commands.leaving(self)]
        return [*self.top.keys(), *commands.usual(self)]

    async def press(self, key: str, character: str | None, time: float) -> None:
        """`character` is what the key would write, if anything."""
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
            await self._type(key, character, stale)
        elif bound:
            self._act(key, time, bound)
        elif not self._writing:
            self._act(key, time, lambda: self._offer(key, character, time))
        elif self.top.press(key):
            self.redraw()
        else:
            await self._type(key, None, stale)

    def paste(self, text: str) -> None:
        if self.muse and self.muse.focused:
            self.muse.press("tab")
        if self._writing:
            self.quill.write(text)
            self.haste.calm()
        else:
            self.say("There is nowhere to paste that just now.")
        self.redraw()

    @property
    def _writing(self) -> bool:
        return self.top.slip is not None and not (self.muse and self.muse.focused)

    def _act(self, key: str, time: float, do: Callable[[], object]) -> None:
        if self.haste.too_soon(key, time):
            self.say(
                "That key came very fast, so nothing was done. Press it again if you meant it."
            )
            self.redraw()
        else:
            self.attempt(do)

    def _offer(self, key: str, character: str | None, time: float) -> None:
        if not self.top.press(key) and character:
            self.haste.stray(time)

    async def _type(self, key: str, character: str | None, stale: bool) -> None:
        """Only the editor is drawn again, unless the rest is `stale` or depends on the text."""
        slip = self.top.slip
        assert slip is not None
        before = slip.text
        await self.quill.press(key, character)
        if slip.text != before:
            self.haste.calm()
        if stale or slip.one_line or self.focused is None:
            self.redraw()
        else:
            self._label_quill()

    # Drawing

    def redraw(self) -> None:
        if not self.panels:
            return
        width, height = map(max, self.app.size, SMALLEST)
        panel = self.top
        view = self.play.view if self.play and all(p.with_game for p in self.panels) else None
        muse = self.muse if self.muse and self.muse.beside is panel else None
        layout = arrange(width, height, rails=isinstance(view, View), muse=muse is not None)
        around = self._surround.paint(view, panel.table, layout, width, height - 2)
        notice = at_most(wrap(self._notice, width - 2), 5, width - 2) if self._notice else []
        rows, board, headroom = height - 2 - len(notice), len(around.board), layout.headroom
        measure, top = layout.page - 2 * layout.margin, [BLANK] * headroom
        leaf = panel.paint(measure, rows - board - headroom)
        right = muse.paint(layout.right - 3, rows - headroom) if muse else around.right
        spare = width - layout.left - layout.page - layout.right
        x = layout.left + spare // 2
        page = Region(x, 1 + board, layout.page, rows - board)
        footer = surround.footer(self.keys(), width - 2)
        self._canvas.show(
            [
                Pane("header", Region(0, 0, width, 1), [around.header]),
                Pane("left", Region(0, 1, x, rows), top + around.left, 1 + spare // 2),
                Pane("board", Region(x, 1, layout.page, board), around.board),
                Pane("page", page, top + leaf.above, layout.margin, "page"),
                Pane("right", Region(page.right, 1, width - page.right, rows), top + right, 2),
                Pane("notice", Region(0, 1 + rows, width, len(notice)), notice, 1, "raised"),
                Pane("footer", Region(0, height - 1, width, 1), [footer]),
            ]
        )
        y = page.y + headroom + len(leaf.above) if leaf.quill else height  # or out of sight
        tall = leaf.quill or self._quill_at.height or 3
        self._place_quill(Region(x + layout.margin, y, measure, tall))
        self.quill.hold(panel.slip)
        self._label_quill()
        with_muse = self.muse is not None and self.muse.focused
        self.set_focus(None if with_muse else self.quill, scroll_visible=False)

    def _place_quill(self, region: Region) -> None:
        if region != self._quill_at:
            self._quill_at, styles = region, self.quill.styles
            styles.offset, styles.width, styles.height = region.offset, region.width, region.height

    def _label_quill(self) -> None:
        if (status := self.top.status()) != (self.quill.border_subtitle or ""):
            self.quill.border_subtitle = status
