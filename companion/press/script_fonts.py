"""Choose fonts for the scripts (writing systems) that EB Garamond lacks.

It is not enough that a font has the letters. It must also shape them: join and stack them by the
script's rules. Left to itself, Typst takes the first font that has a letter.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from companion.host.typesetter import AvailableFont

FOLDER = Path(__file__).parent / "typefaces"
# Each family in FOLDER, and the letters that call for it.
_BUNDLED = {
    "Noto Naskh Arabic": "[\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]",
    "Noto Serif Hebrew": "[\u0590-\u05ff\ufb1d-\ufb4f]",
    "Noto Serif Devanagari": "[\u0900-\u097f]",
}
# The scripts, by their ISO 15924 codes, whose letters change with their neighbours.
_NEEDS_SHAPING = re.compile(
    "Arab|Deva|Beng|Guru|Gujr|Orya|Taml|Telu|Knda|Mlym|Sinh|Thai|Laoo|Tibt|Mymr|Khmr|Syrc|Mong|"
    "Nkoo|Adlm|Bali|Java"
)
_APPLE_SHAPING = "morx"  # Apple's table of shaping rules, which does not say what scripts it covers
_PICTOGRAPH = "[\u2190-\u2bff\U0001f000-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff]?"
# One emoji that is written as several characters: with a joiner, with a skin tone, or a flag.
JOINED_EMOJI = re.compile(
    f"{_PICTOGRAPH}(?:\u200d{_PICTOGRAPH})+|[\u261d-\u270d\U0001f385-\U0001faff]"
    "[\U0001f3fb-\U0001f3ff]|[\U0001f1e6-\U0001f1ff]{2}|\U0001f3f4[\U000e0020-\U000e007f]+"
)


@dataclass(frozen=True)
class FontChoice:
    families: tuple[str, ...]  # to try in order, after the book's own
    unshaped: tuple[str, ...]  # the names of the scripts that no font can shape
    unjoined: tuple[str, ...]  # the emoji that no font can draw as one


class _Coverage(NamedTuple):
    code_points: frozenset[int]
    shaping_tags: frozenset[str]  # the OpenType tags of the scripts for which the font has rules


def bundled_for(text: str) -> dict[str, dict[str, Path]]:
    """The bundled families that a text needs, each with the files of its two weights."""
    letters = "".join(set(text))
    return {
        family: {w: FOLDER / f"{family.replace(' ', '')}-{w}.ttf" for w in ("Regular", "Bold")}
        for family, pattern in _BUNDLED.items()
        if re.search(pattern, letters)
    }


def unbundled(characters: Iterable[str]) -> set[str]:
    """Those of the characters that none of the fonts in FOLDER will print."""
    remaining = set(characters)
    for files in bundled_for("".join(remaining)).values():
        covered = _coverage(files["Regular"], 0).code_points
        remaining = {char for char in remaining if ord(char) not in covered}
    return remaining


def choose(
    text: str, characters: set[str], list_fonts: Callable[[], Sequence[AvailableFont]]
) -> FontChoice:
    """`characters` are those of `text` that no bundled font has.

    `list_fonts` is slow, so it is called only if something needs shaping, and then only once.
    """
    families, unshaped, unjoined = list(bundled_for(text)), [], []
    if not characters:
        return FontChoice(tuple(families), (), ())
    from fontTools import unicodedata as scripts

    available = cache(list_fonts)
    by_script: dict[str, set[str]] = {}
    for char in characters:
        by_script.setdefault(scripts.script(char), set()).add(char)
    for script in sorted(filter(_NEEDS_SHAPING.fullmatch, by_script)):
        name, tags = scripts.script_name(script), set(scripts.ot_tags_from_script(script))
        candidates = _likeliest_first(available(), name)
        if family := _first_that_shapes(candidates, by_script[script], tags):
            families.append(family)
        else:
            unshaped.append(name)
    for emoji in sorted(set(JOINED_EMOJI.findall(text))):
        candidates = [font for font in available() if "emoji" in font.family.lower()]
        visible = {char for char in emoji if unicodedata.category(char) not in ("Cf", "Mn")}
        if family := _first_that_shapes(candidates, visible, None):
            families.append(family)
        else:
            unjoined.append(emoji)
    return FontChoice(tuple(dict.fromkeys(families)), tuple(unshaped), tuple(unjoined))


def _likeliest_first(fonts: Sequence[AvailableFont], script_name: str) -> list[AvailableFont]:
    """A font is slow to open, so those that are named for the script come first."""
    upright = [font for font in fonts if font.style == "normal" and "Math" not in font.family]
    return sorted(
        upright,
        key=lambda f: (script_name not in f.family, abs(f.weight - 400), "Serif" not in f.family),
    )


def _first_that_shapes(
    fonts: Iterable[AvailableFont], characters: set[str], tags: set[str] | None
) -> str:
    """Its family, or the empty string. With `tags` None, shaping rules for any script will do."""
    for font in fonts:
        code_points, shaping_tags = _coverage(font.path, font.index)
        usable_tags = shaping_tags if tags is None else shaping_tags & {*tags, _APPLE_SHAPING}
        if usable_tags and all(ord(char) in code_points for char in characters):
            return font.family
    return ""


@cache
def _coverage(path: Path, index: int) -> _Coverage:
    """What a font can print. A damaged one can print nothing."""
    from fontTools.ttLib import TTFont

    with suppress(Exception), TTFont(path, fontNumber=index, lazy=True) as font:
        tags = {_APPLE_SHAPING} if _APPLE_SHAPING in font else set()
        if "GSUB" in font:
            tags |= {each.ScriptTag for each in font["GSUB"].table.ScriptList.ScriptRecord}
        return _Coverage(frozenset(font.getBestCmap()), frozenset(tags))
    return _Coverage(frozenset(), frozenset())
