"""Define the colours of the dark, light and colourless themes. Painters name a style."""

from dataclasses import dataclass
from functools import cache

from rich.console import Console
from rich.theme import Theme as Styles
from textual.theme import Theme


@dataclass(frozen=True)
class Palette:
    ground: str  # the background around the page
    page: str
    raised: str  # the line under the cursor
    ink: str  # ordinary text
    soft: str  # less important text
    faint: str  # lines and empty pips: never words that must be read
    gold: str
    red: str
    black: str  # the black suits, which on a dark ground are pale
    good: str
    muse: str
    card: str


PALETTES = {
    "dark": Palette(
        ground="#14100c",
        page="#211a13",
        raised="#3a2c1a",
        ink="#eadfc8",
        soft="#a8977c",
        faint="#5c4c39",
        gold="#e8b45a",
        red="#ee8270",
        black="#b4c4da",
        good="#a9c785",
        muse="#c5aee6",
        card="#eadfc6",
    ),
    "light": Palette(
        ground="#dfd0b0",
        page="#f1e7cd",
        raised="#e4d09e",
        ink="#2b2118",
        soft="#5f4f39",
        faint="#ab9873",
        gold="#7a4806",
        red="#9c2218",
        black="#22334d",
        good="#335a16",
        muse="#5d3c8c",
        card="#ffffff",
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
    """The Rich style for each name that the painters use."""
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
