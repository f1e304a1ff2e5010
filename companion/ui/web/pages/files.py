"""Serve the styles, scripts and type, and the pictures that pages have named."""

from collections.abc import Callable
from functools import partial

from starlette.exceptions import HTTPException
from starlette.responses import Response

from companion.app.publishing.journal_html import SCRIPT_FONTS, suit_font
from companion.glyph import typeface
from companion.ui.web import images, rendering
from companion.ui.web.visit import Routes, Visit

routes = Routes()

# Not left to the system, whose table may call a script plain text.
_MEDIA = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml", "ttf": "font/ttf"}
FILES = {file.name: file for file in (*rendering.STATIC.iterdir(), *typeface.FOLDER.glob("*.ttf"))}
FILES |= {file.name: file for file in SCRIPT_FONTS.glob("*.ttf")}
GENERATED: dict[str, Callable[[], bytes]] = {
    "styles.css": rendering.styles,
    "suits.ttf": suit_font,
    **{
        f"seal-{theme or 'auto'}.svg": partial(images.own_seal, theme) for theme in rendering.THEMES
    },
}
# Opened by itself, a picture can neither run a script nor load anything.
_SANDBOX_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox"
)


@routes.get("/static/{version}/{name}")
def static(visit: Visit) -> Response:
    name = visit.part("name")
    if name not in GENERATED and name not in FILES:
        raise HTTPException(404)
    data = FILES[name].read_bytes() if name in FILES else GENERATED[name]()
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    if name.endswith(".svg"):
        headers["Content-Security-Policy"] = _SANDBOX_POLICY
    return Response(data, media_type=_MEDIA.get(name.rpartition(".")[2]), headers=headers)


@routes.get("/images/{name}")
def image(visit: Visit) -> Response:
    make = visit.site.image_named(visit.part("name"))
    if not (found := make and make(rendering.theme_of(visit.request))):
        raise HTTPException(404)
    return Response(
        found[0], media_type=found[1], headers={"Content-Security-Policy": _SANDBOX_POLICY}
    )
