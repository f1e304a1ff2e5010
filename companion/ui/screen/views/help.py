"""Help: how to play in a few lines, the keys, and the rules."""

from rich.text import Text

from companion.ui import rulebook
from companion.ui.screen.dialogs import TextView
from companion.ui.screen.paint.text import BLANK, Lines, clickable, fit, rule, stacked, styled, wrap
from companion.ui.screen.panel import Key, Painted, PanelHost

_IN_SHORT = (
    "A spell is a face card. Add number cards until it comes to exactly 11 for a Jack, 12 for a "
    "Queen or 13 for a King; go over, and it fails. Finish three spells of one suit (two, in one "
    "evening) before Wounds, Corruption or omens reach their limit. Each turn asks you something. "
    "Answer at any length, or leave it for later."
)
_KEYS = {
    "Anywhere (^ means hold Ctrl)": (
        ("Esc", "The menu, which has everything; or back"),
        ("^R", "Take back the last answer. What you wrote stays"),
        ("^T  ^F", "The whole table; the journal"),
        ("^Q", "Stop for tonight. All is saved, your draft too"),
    ),
    "Choosing": (
        ("a key", "Each choice shows its own. Or click, or arrows and Enter"),
        ("w  l", "Write a free entry; answer a prompt left for later"),
        ("✦", "Marks a discard that would finish a spell"),
    ),
    "Writing": (
        ("^S", "Done: the entry goes into the journal"),
        ("^L  ^P", "Leave the prompt for later; pass it for another"),
        ("^N", "Ask the muse. Tab goes to its panel, and back"),
        ("^O", "Go on in your own editor"),
        ("^Z  ^Y", "Undo and redo your typing"),
        ("%%…%%", "Private: never quoted, exported or sent anywhere"),
        ("==…==", "A sentence that should come back in a later prompt"),
        ("[[…]]", "A name for the game to remember as lore"),
    ),
}
_TABS = {
    "help": "Help",
    "grimoire": "The rules",
    "interludes": "Brunch and duels",
    "story": "The story",
}


class HelpView(TextView):
    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self._tab = "help"

    def paint(self, width: int, height: int) -> Painted:
        tabs = Text(" ").join(
            clickable(styled((f" {n} {name} ", "chosen" if tab == self._tab else "soft")), str(n))
            for n, (tab, name) in enumerate(_TABS.items(), 1)
        )
        return Painted([tabs, BLANK, *super().paint(width, height - 2).above])

    def lines(self, width: int) -> Lines:
        if self._tab != "help":
            from companion.ui.screen.paint.markdown import typeset

            return typeset(rulebook.text(self._tab), width)
        blocks = [wrap(styled(_IN_SHORT), width)]
        for title, keys in _KEYS.items():
            block = [rule(title, width)]
            for key, does in keys:
                if self.host.settings.muse or key != "^N":
                    block += wrap(styled(does), width, fit(styled((key, "key")), 9))
            blocks.append(block)
        return stacked(blocks)

    def keys(self) -> list[Key]:
        return [
            *super().keys(),
            Key("←→", "Other pages", None),
            Key("? q", "", self.host.back),
        ]

    def press(self, key: str) -> bool:
        tabs = list(_TABS)
        if key in ("left", "right", "tab"):
            self._tab = tabs[(tabs.index(self._tab) + (-1 if key == "left" else 1)) % len(tabs)]
        elif key in ("1", "2", "3", "4"):
            self._tab = tabs[int(key) - 1]
        else:
            return super().press(key)
        self.reset()
        return True
