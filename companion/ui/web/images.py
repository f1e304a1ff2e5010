"""Give pages the addresses of glyphs, seals and the player's pictures, and set prose with them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from companion.app.publishing import journal_html
from companion.app.story.locations import LocationSummary
from companion.base.prose import public
from companion.glyph import colours, drawing_files, drawing_svg, location_emblems, seal, svg
from companion.glyph.drawing import Drawing
from companion.glyph.geometry import figure
from companion.rules.grimoire.spell import PICTURE, Spell
from companion.rules.grimoire.story_state import Setting
from companion.ui.web.site import ImageMaker, Site

SVG = "image/svg+xml"
_NIGHT_CSS = (
    "".join(
        f'[{paint}="{day}"]{{{paint}:{night}}}'
        for day, night in ((colours.INK, "#e9dabd"), (colours.RED_INK, "#ec8e6e"))
        for paint in ("stroke", "fill")
    )
    + ".scan{filter:url(#candlelit)}"
)
# Takes the two inks of a photograph to those of the night.
_SCAN_FILTER = (
    '<filter id="candlelit" color-interpolation-filters="sRGB"><feColorMatrix values="'
    '.025 0 0 0 .91 -.623 0 0 0 .936 -.648 0 0 0 .825 0 0 0 1 0"/></filter>'
)
_THEME_CSS = {
    "day": "",
    "night": _NIGHT_CSS,
    "": f"@media(prefers-color-scheme:dark){{{_NIGHT_CSS}}}",
}
# Short strokes are done early and the long circles last, as a pen would have it.
_ANIMATION_CSS = (
    ".new path[stroke]:not([stroke-dasharray]){animation:draw 1.3s cubic-bezier(.6,0,.9,.6) both}"
    ".new g[fill^='#'],.new [stroke-dasharray],.new text{animation:appear .7s .6s both}"
    "@keyframes draw{0%{stroke-dasharray:0 4000;opacity:0}"
    "15%{opacity:1}99%{stroke-dasharray:3600 4000}}"
    "@keyframes appear{0%{opacity:0}}"
)


class Images:
    """Each method registers how to make an image, and returns the address that will serve it."""

    def __init__(self, site: Site, theme: str) -> None:
        self._site, self._theme, self._locations = site, theme, site.library.locations

    def glyph(self, spell: Spell) -> str:
        return self._address(spell, self._glyph_maker(spell, None))

    def growing(self, spell: Spell, before: Spell | None) -> str:
        """A glyph that animates the strokes which it did not have `before`; with none, all."""
        return self._address((spell, before), self._glyph_maker(spell, before or spell))

    def with_drawing(self, spell: Spell, drawing: Drawing | str) -> str:
        """A glyph as it would be with a drawing that is not yet kept, or with a stored one."""
        if isinstance(drawing, str):
            return self.glyph(replace(spell, drawing=drawing))
        return self._address((spell, hash(drawing)), self._glyph_maker(spell, None, drawing))

    def guide(self, spell: Spell, half: int) -> str:
        """The generated glyph, to lie beneath the pad, in a square of twice `half` a side."""

        def draw(theme: str) -> tuple[bytes, str]:
            return _themed(
                _square(svg.layers(spell, None, self._centre_picture(spell))[0], half), theme
            )

        return self._address(("guide", spell, half), draw)

    def scan(self, name: str, half: int) -> str:
        """The photographed ink of a drawing, in the same square."""

        def draw(theme: str) -> tuple[bytes, str]:
            found = drawing_files.load(name, self._site.library.path) or Drawing()
            return _themed(_square(drawing_svg.elements(Drawing(scan=found.scan)), half), theme)

        return self._address(("scan", name, half), draw)

    def seal(self, name: str, values: Mapping[str, str]) -> str:
        name, lenses = public(name).strip(), tuple((s, public(v)) for s, v in values.items())
        return self._address((name, lenses), lambda theme: _themed(_seal(name, lenses), theme))

    def emblem(self, place: LocationSummary | Setting) -> str:
        """A location's emblem, or its initial if the location is no longer installed.

        A game does not store the emblem's design (its `device`), so that is looked up.
        """

        def draw(theme: str) -> tuple[bytes, str]:
            known = [place] if isinstance(place, LocationSummary) else self._locations()
            device = next((each.device for each in known if each.id == place.id), "")
            return _themed(_emblem(device, place.name, place.acts), theme)

        return self._address(place, draw)

    def prose(
        self, text: str, page: Path | None = None, context: journal_html.ProseContext | None = None
    ) -> Markup:
        """An entry's text as HTML, with addresses for its pictures."""
        return journal_html.prose_html(text, lambda at: self.picture(at, page), context)

    def picture(self, address: str, page: Path | None = None) -> str:
        """A picture or a drawing that is named in an entry on `page`."""

        def read(theme: str) -> tuple[bytes, str] | None:
            if sketch := drawing_files.load(address, self._site.library.path):
                return _themed(drawing_svg.alone(sketch, paper=False), theme)
            found = journal_html.picture(self._site.library.path, address, page)
            if found and found[1] == SVG and "glyphs/" in address:
                bare = re.sub(
                    f'<circle r="\\d+" fill="{colours.PAPER}"/>', "", found[0].decode("latin-1")
                )
                return _themed(bare, theme, encoding="latin-1")
            return found

        return self._address((address, page), read)

    def _address(self, what: object, make: ImageMaker) -> str:
        """Register an image. Equal values of `what` get the same address."""
        return self._site.image((what, self._theme), make)

    def _glyph_maker(
        self, spell: Spell, before: Spell | None, trying: Drawing | None = None
    ) -> ImageMaker:
        def draw(theme: str) -> tuple[bytes, str]:
            own = trying or drawing_files.load(spell.drawing, self._site.library.path)
            if (centre := self._centre_picture(spell)) or own:
                drawn = svg.draw(spell, centre, paper=False, drawing=own)
            else:
                drawn = _glyph_svg(spell, before)
            return _themed(drawn, theme, _ANIMATION_CSS if before else "")

        return draw

    def _centre_picture(self, spell: Spell) -> bytes | None:
        """The player's picture for the centre of a glyph, without its metadata."""
        wanted = spell.centre == PICTURE and spell.picture
        found = journal_html.picture(self._site.library.path, spell.picture) if wanted else None
        return self._site.library.host.pictures.without_metadata(found[0]) if found else None


def _square(body: str, half: int) -> str:
    return svg.framed(body, half - svg.BARE_MARGIN, "", paper=False)


def own_seal(theme: str) -> bytes:
    """The seal of no wizard, for the pages that belong to no game."""
    lenses = tuple(zip("HDCS", ("Cards", "Words", "Spells", "Ink"), strict=True))
    return _themed(_seal("Grimoire", lenses), theme)[0]


@lru_cache(maxsize=200)
def _glyph_svg(spell: Spell, before: Spell | None) -> str:
    """A glyph's SVG, with what it lacked `before` in a group of class `new`, to be animated.

    With None nothing is new. If `before` is the spell itself, everything is.
    """
    whole = svg.draw(spell, paper=False)
    if before is None:
        return whole
    opening, title, strokes = whole.removesuffix("</svg>\n").partition("</title>")
    if before == spell:
        return f'{opening}{title}<g class="new">{strokes}</g></svg>'
    old = set(figure(before).marks)
    marks = figure(replace(spell, fate="open")).marks
    kept = [mark for mark in marks if mark in old]
    new = [mark for mark in marks if mark not in old]
    words = svg.draw(replace(spell, cards=(), ornaments=(), scars=()), paper=False)
    lettering = "".join(re.findall(r'<g fill="#\w+">.*?</g>|<text.*?</text>', words))
    grown = f'{svg.elements(kept)}{lettering}<g class="new">{svg.elements(new)}</g>'
    return f"{opening}{title}{grown}</svg>"


@lru_cache(maxsize=50)
def _seal(name: str, values: tuple[tuple[str, str], ...]) -> str:
    return seal.draw(name or "?", dict(values), paper=False)


@lru_cache(maxsize=20)
def _emblem(device: str, name: str, acts: tuple[str, ...]) -> str:
    return location_emblems.draw(device, name, acts, paper=False)


def _themed(drawing: str, theme: str, more: str = "", encoding: str = "utf-8") -> tuple[bytes, str]:
    """An SVG with the theme's colours and any `more` CSS put in it, and its media type."""
    head = f"<style>{_THEME_CSS[theme]}{more}</style>"
    if 'class="scan"' in drawing:
        head += _SCAN_FILTER
    styled = drawing.replace("</title>", f"</title>{head}", 1)
    return styled.encode(encoding), SVG
