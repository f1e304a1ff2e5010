"""Define the colours of the dark, light and colourless themes. Painters name a style."""

from dataclasses import dataclass
from functools import cache

from rich.console import Console
from rich.theme import Theme as Styles
from textual.theme import Theme


@dataclass(frozen=True)
class Palette:
    ground: str
    page: str
    raised: str  # the line under the cursor
    ink: str
    soft: str
    faint: str  # lines and empty pips: never words that must be read
    gold: str
    red: str
    black: str  # the black suits, which on a dark ground are pale
    good: str
    muse: str
    card: str


PALETTES = {
    "dark": Palette(
        *("#14100c", "#211a13", "#3a2c1a", "#eadfc8", "#a8977c", "#5c4c39"),
        *("#e8b45a", "#ee8270", "#b4c4da", "#a9c785", "#c5aee6", "#eadfc6"),
    ),
    "light": Palette(
        *("#dfd0b0", "#f1e7cd", "#e4d09e", "#2b2118", "#5f4f39", "#ab9873"),
        *("#7a4806", "#9c2218", "#22334d", "#335a16", "#5d3c8c", "#ffffff"),
    ),
}
PLAIN = "plain"

_WITHOUT_COLOUR = {
    **dict.fromkeys(("ink", "soft", "red", "black", "gold", "muse", "good"), "none"),
    **dict.fromkeys(("ground", "page"), "none"),
    **dict.fromkeys(("title", "key", "warning", "raised", "strong"), "bold"),
    **dict.fromkeys(("faint", "off"), "dim"),
    **dict.fromkeys(("prompt", "quote"), "italic"),
    **dict.fromkeys(("card.red", "card.black", "card.back", "chosen"), "reverse"),
    "hinted": "underline",
    "dropped": "dim strike",
}


def _styles(p: Palette) -> dict[str, str]:
    return {
        **{name: getattr(p, name) for name in ("ink", "soft", "faint", "gold", "good", "muse")},
        "red": p.red,
        "black": p.black,
        "off": f"{p.soft} dim",
        "strong": f"bold {p.ink}",
        "title": f"bold {p.gold}",
        "key": f"bold {p.gold}",
        "warning": f"bold {p.red}",
        "prompt": f"italic {p.ink}",
        "quote": f"italic {p.soft}",
        "ground": f"{p.ink} on {p.ground}",
        "page": f"{p.ink} on {p.page}",
        "raised": f"on {p.raised}",
        "chosen": f"bold {p.page} on {p.gold}",
        "hinted": f"underline {p.gold}",
        "dropped": f"strike {p.soft}",
        "card.red": f"bold #b0281e on {p.card}",
        "card.black": f"bold #1c1712 on {p.card}",
        "card.back": "#c99a4b on #5a2420",
    }


@cache
def console(theme: str) -> Console:
    """What turns the names of styles into this theme's colours."""
    styles = _WITHOUT_COLOUR if theme == PLAIN else _styles(PALETTES[theme])
    return Console(theme=Styles(styles), color_system="truecolor", legacy_windows=False)


def textual_themes() -> list[Theme]:
    """The same themes, for what Textual draws itself: the editor."""
    themes = [
        Theme(
            name,
            primary=p.gold,
            foreground=p.ink,
            background=p.ground,
            surface=p.page,
            dark=name == "dark",
            variables={"soft": p.soft, "faint": p.faint, "raised": p.raised},
        )
        for name, p in PALETTES.items()
    ]
    usual = "ansi_default"
    variables = dict.fromkeys(
        ("soft", "faint", "raised", "ansi-background", "ansi-foreground"), usual
    )
    plain = Theme(
        PLAIN,
        primary=usual,
        foreground=usual,
        background=usual,
        surface=usual,
        variables=variables,
        ansi=True,
    )
    return [*themes, plain]
