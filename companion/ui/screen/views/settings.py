"""The settings, changed without editing a file."""

from collections.abc import Sequence
from functools import partial

from companion.app.settings import overriding_variable
from companion.base import settings
from companion.ui.screen.chooser import Choice
from companion.ui.screen.dialogs import AskLine, Listing
from companion.ui.screen.paint.text import stacked, styled, wrap
from companion.ui.screen.panel import Painted

_OPPOSITE = {"dark": "light", "light": "dark", "on": "off", "off": "on"}
_LISTED_FIRST = ("theme", "veils", "muse")
_SHOWN_WHEN_UNSET = {
    **dict.fromkeys(("journals", "editor", "muse_model"), "the usual"),
    "book": "any of the seven",
}
_LABELS = {"muse_url": "Muse server", "night_turns": "Night turns at"}


def _label(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


class SettingsView(Listing):
    title = "Settings"
    verb = "Change"

    @property
    def _names(self) -> list[str]:
        names = [*_LISTED_FIRST, *(name for name in settings.HELP if name not in _LISTED_FIRST)]
        return [name for name in names if self.host.settings.muse or not name.startswith("muse_")]

    def choices(self) -> Sequence[Choice]:
        shown = self.host.settings.shown()
        return [
            Choice(_label(n), shown[n] or _SHOWN_WHEN_UNSET.get(n, "none"), partial(self._edit, n))
            for n in self._names
        ]

    def paint(self, width: int, height: int) -> Painted:
        listed = super().paint(width, height - 4).above
        about = settings.HELP[self._names[self.chooser.at]]
        return Painted(stacked((listed, wrap(styled(about, style="quote"), width))))

    def _edit(self, name: str) -> None:
        """Toggle a setting, or open the panel that changes it."""
        host = self.host
        now = host.settings.shown()[name]
        if variable := overriding_variable(name):
            host.say(f"{variable} is set, and overrides this. Unset it to change the setting here.")
        elif name in ("theme", "muse"):
            self._change(name, _OPPOSITE[now])
        elif name == "veils":
            host.open(Veils(host))
        else:
            about = f"{settings.HELP[name]} Leave it empty for the usual."
            text = "" if name == "muse_key" else now
            host.open(AskLine(host, _label(name), about, text, partial(self._change, name)))

    def _change(self, name: str, typed: str) -> None:
        self.host.change_setting(name, typed)
        if name == "journals":
            self.host.say("That folder is used from the next time you start. No page is moved.")


class Veils(Listing):
    title = "Veils"
    about = "A prompt with a veiled theme gives way to a neutral one. Its cost stands."
    verb = "Veil or unveil"

    def choices(self) -> Sequence[Choice]:
        veils = self.host.settings.veils
        return [
            Choice(
                f"{'●' if theme in veils else '○'} {theme.replace('-', ' ')}",
                "veiled" if theme in veils else "",
                partial(self._toggle, theme),
            )
            for theme in dict.fromkeys((*settings.THEMES, *veils))
        ]

    def _toggle(self, theme: str) -> None:
        self.host.change_setting("veils", ", ".join(sorted({*self.host.settings.veils} ^ {theme})))
