"""A glyph drawn on paper: the sheet, a look at its photograph before it is kept, earlier ones."""

import secrets
from typing import get_args

from starlette.responses import Response

from companion.app.play import glyph_drawings
from companion.app.play.glyph_drawings import Photograph, Place
from companion.base.errors import UserError
from companion.base.limits import PHOTO_LIMIT
from companion.glyph import drawing_files
from companion.glyph.drawing import Drawing
from companion.ui.web.pages.pad import keep_drawing, spell_of
from companion.ui.web.site import SharedCache
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_PAPER = "/g/{game}/spells/{number:int}/paper"
# Each photograph in every place that it could take. Nothing is stored until one is chosen.
_previews: SharedCache[dict[str, Drawing]] = SharedCache(8)


@routes.get(_PAPER)
def paper(visit: Visit, **errors: object) -> Response:
    spell = spell_of(visit)
    earlier = glyph_drawings.earlier_drawings(visit.session, spell)
    status = REFUSED if errors else 200
    return visit.page(
        "paper.html", status, errors=errors, spell=spell, earlier=earlier, limit=PHOTO_LIMIT
    )


@routes.get(f"{_PAPER}/sheet.pdf")
def sheet(visit: Visit) -> Response:
    spell = spell_of(visit)
    named = {"Content-Disposition": f'attachment; filename="glyph-sheet-{spell.face}.pdf"'}
    made = glyph_drawings.sheet(visit.library.host, visit.session, spell)
    return Response(made, 200, named, "application/pdf")


@routes.post(_PAPER, file_limit=PHOTO_LIMIT)
def upload(visit: Visit) -> Response:
    """Read a photograph of a drawing, and go to a preview of each way of placing it."""
    session, spell = visit.session, spell_of(visit)
    try:
        if visit.form.too_big:
            raise UserError(f"That is over {PHOTO_LIMIT // 10**6} MB. Save a smaller copy as JPEG.")
        if not visit.form.files:
            raise UserError("No picture came. Choose one, or take a photograph.")
        photograph = Photograph.read(visit.form.files[0])
    except UserError as error:
        return paper(visit, photo=error)
    likely = photograph.likely_place(spell)
    for_centre = glyph_drawings.called_for(session, spell) in ("glyph.centre", "glyph.picture")
    if for_centre and not photograph.on_sheet:
        likely = "centre"
    before, id = glyph_drawings.drawing_of(session, spell), secrets.token_hex(8)
    places = dict.fromkeys((likely, *get_args(Place)))
    _previews.add(id, {place: photograph.placed(spell, place, before) for place in places})
    return visit.go(f"{visit.base}/spells/{spell.number}/paper/seen/{id}")


@routes.get(f"{_PAPER}/seen/{{id}}")
def preview(visit: Visit) -> Response:
    if not (placed := _previews.get(visit.part("id"))):
        return _send_again(visit)
    head = visit.session.head
    return visit.page("paper_seen.html", spell=spell_of(visit), placed=placed, head=head)


@routes.post(f"{_PAPER}/seen/{{id}}")
def keep(visit: Visit) -> Response:
    """Give the spell the previewed drawing, placed as the player chose."""
    drawing = (_previews.get(visit.part("id")) or {}).get(visit.form["place"])
    return keep_drawing(visit, drawing) if drawing else _send_again(visit)


@routes.post("/g/{game}/spells/{number:int}/glyph")
def go_back(visit: Visit) -> Response:
    """Restore an earlier drawing; or, if the form names none, the generated glyph."""
    name = visit.form["earlier"]
    drawing = drawing_files.load(name, visit.library.path)
    if name and not drawing:
        raise UserError(drawing_files.lost(name))
    return keep_drawing(visit, drawing)


def _send_again(visit: Visit) -> Response:
    page = f"{visit.base}/spells/{visit.part('number')}/paper"
    return visit.go(page, "That photograph is no longer waiting here. Send it again.")
