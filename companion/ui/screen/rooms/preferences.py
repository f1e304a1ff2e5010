"""The settings, changed without editing a file."""

import os
from collections.abc import Sequence
from functools import partial

from companion.base import settings
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Listing
from companion.ui.screen.paint.ink import ink, stacked, wrap
from companion.ui.screen.panel import Leaf

_OPPOSITE = {"dark": "light", "light": "dark", "on": "off", "off": "on"}
_FIRST = ("theme", "veils", "muse")
_USUAL = {
    **dict.fromkeys(("journals", "editor", "muse_model"), "the usual"),
    "book": "any of the seven",
}
_LABELS = {"muse_url": "Muse server", "night_turns": "Night turns at"}


def _label(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


class Preferences(Listing):
    title = "Settings"
    verb = "Change"

    @property
    def _names(self) -> list[str]:
        names = [*_FIRST, *(name for name in settings.HELP if name not in _FIRST)]
        return [name for name in names if self.desk.settings.muse or not name.startswith("muse_")]

    def choices(self) -> Sequence[Choice]:
        shown = self.desk.settings.shown()
        return [
            Choice(_label(n), shown[n] or _USUAL.get(n, "none"), partial(self._ask, n))
            for n in self._names
        ]

    def paint(self, width: int, height: int) -> Leaf:
        listed = super().paint(width, height - 4).above
        about = settings.HELP[self._names[self.chooser.at]]
        return Leaf(stacked((listed, wrap(ink(about, style="quote"), width))))

    def _ask(self, name: str) -> None:
        desk = self.desk
        now = desk.settings.shown()[name]
        if os.environ.get(variable := settings.variable(name)):
            desk.say(f"{variable} is set, and overrides this. Unset it to change the setting here.")
        elif name in ("theme", "muse"):
            self._change(name, _OPPOSITE[now])
        elif name == "veils":
            desk.open(Veils(desk))
        else:
            about = f"{settings.HELP[name]} Leave it empty for the usual."
            text = "" if name == "muse_key" else now
            desk.open(AskLine(desk, _label(name), about, text, partial(self._change, name)))

    def _change(self, name: str, typed: str) -> None:
        if name == "rules" and typed.strip():
            from companion.content.rulesets import load_ruleset

            load_ruleset(typed.strip())
        settings.change(name, typed if typed.strip() else None)
        self.desk.use(settings.load())
        if name == "journals":
            self.desk.say("That folder is used from the next time you start. No page is moved.")


class Veils(Listing):
    title = "Veils"
    about = "A prompt with a veiled theme gives way to a neutral one. Its cost stands."
    verb = "Veil or unveil"

    def choices(self) -> Sequence[Choice]:
        veils = self.desk.settings.veils
        return [
            Choice(
                f"{'●' if theme in veils else '○'} {theme.replace('-', ' ')}",
                "veiled" if theme in veils else "",
                partial(self._toggle, theme),
            )
            for theme in dict.fromkeys((*settings.THEMES, *veils))
        ]

    def _toggle(self, theme: str) -> None:
        settings.change("veils", ", ".join(sorted({*self.desk.settings.veils} ^ {theme})))
        self.desk.use(settings.load())
