"""Choose fonts for the scripts that EB Garamond lacks: fonts that can also join and stack them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typst import FontInfo

FOLDER = Path(__file__).parent / "typefaces"
_BUNDLED = {
    "Noto Naskh Arabic": "[\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]",
    "Noto Serif Hebrew": "[\u0590-\u05ff\ufb1d-\ufb4f]",
    "Noto Serif Devanagari": "[\u0900-\u097f]",
}
# The scripts, by their ISO 15924 codes, whose letters change with their neighbours.
_SHAPED = re.compile(
    "Arab|Deva|Beng|Guru|Gujr|Orya|Taml|Telu|Knda|Mlym|Sinh|Thai|Laoo|Tibt|Mymr|Khmr|Syrc|Mong|"
    "Nkoo|Adlm|Bali|Java"
)
_PICTOGRAPH = "[\u2190-\u2bff\U0001f000-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff]?"
JOINED_EMOJI = re.compile(
    f"{_PICTOGRAPH}(?:\u200d{_PICTOGRAPH})+|[\u261d-\u270d\U0001f385-\U0001faff]"
    "[\U0001f3fb-\U0001f3ff]|[\U0001f1e6-\U0001f1ff]{2}|\U0001f3f4[\U000e0020-\U000e007f]+"
)


@dataclass(frozen=True)
class FontChoice:
    families: tuple[str, ...]  # to try in order, after the book's own
    unshaped: tuple[str, ...]  # the names of the scripts that no font can shape
    unjoined: tuple[str, ...]  # the emoji that no font can draw as one


def bundled_for(text: str) -> dict[str, dict[str, Path]]:
    """The bundled families that a text needs, each with the files of its two weights."""
    letters = "".join(set(text))
    return {
        family: {w: FOLDER / f"{family.replace(' ', '')}-{w}.ttf" for w in ("Regular", "Bold")}
        for family, script in _BUNDLED.items()
        if re.search(script, letters)
    }


def unbundled(characters: Iterable[str]) -> set[str]:
    left = set(characters)
    for files in bundled_for("".join(left)).values():
        left = {char for char in left if ord(char) not in _abilities(str(files["Regular"]), 0)[0]}
    return left


def choose(text: str, characters: set[str], fonts: "Sequence[FontInfo]") -> FontChoice:
    """`characters` are those of `text` that no bundled font has."""
    families, unshaped, unjoined = list(bundled_for(text)), [], []
    if not characters:
        return FontChoice(tuple(families), (), ())
    from fontTools import unicodedata as scripts

    by_script: dict[str, set[str]] = {}
    for char in characters:
        by_script.setdefault(scripts.script(char), set()).add(char)
    for script in sorted(filter(_SHAPED.fullmatch, by_script)):
        name, tags = scripts.script_name(script), set(scripts.ot_tags_from_script(script))
        if family := _first(_likeliest(fonts, name), by_script[script], tags):
            families.append(family)
        else:
            unshaped.append(name)
    emoji = [font for font in fonts if "emoji" in font.family.lower()]
    for joined in sorted(set(JOINED_EMOJI.findall(text))):
        parts = {char for char in joined if unicodedata.category(char) not in ("Cf", "Mn")}
        if family := _first(emoji, parts, None):
            families.append(family)
        else:
            unjoined.append(joined)
    return FontChoice(tuple(dict.fromkeys(families)), tuple(unshaped), tuple(unjoined))


def _likeliest(fonts: "Sequence[FontInfo]", script: str) -> "list[FontInfo]":
    """A font is slow to open, so those that are named for the script come first."""
    upright = [font for font in fonts if font.style == "normal" and "Math" not in font.family]
    return sorted(
        upright,
        key=lambda f: (script not in f.family, abs(f.weight - 400), "Serif" not in f.family),
    )


def _first(fonts: "Iterable[FontInfo]", characters: set[str], tags: set[str] | None) -> str:
    for font in fonts:
        has, shapes = _abilities(font.path, font.index) if font.path else (frozenset(), frozenset())
        shaping = shapes if tags is None else shapes & {*tags, "morx"}
        if shaping and all(ord(char) in has for char in characters):
            return font.family
    return ""


@cache
def _abilities(path: str, index: int) -> tuple[frozenset[int], frozenset[str]]:
    """A font's characters, and the scripts for which it has rules. `morx` is Apple's kind."""
    from fontTools.ttLib import TTFont

    with suppress(Exception), TTFont(path, fontNumber=index, lazy=True) as font:  # may be damaged
        shapes = {"morx"} if "morx" in font else set()
        if "GSUB" in font:
            shapes |= {each.ScriptTag for each in font["GSUB"].table.ScriptList.ScriptRecord}
        return frozenset(font.getBestCmap()), frozenset(shapes)
    return frozenset(), frozenset()
