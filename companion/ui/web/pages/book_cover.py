"""Give the book's cover a picture of the player's own, drawn here or uploaded."""

import json

from starlette.responses import JSONResponse, Response

from companion.app.publishing import book_file
from companion.app.writing.attachments import PICTURE_LIMIT, store_drawing, store_picture
from companion.app.writing.drawing_drafts import DrawingDrafts
from companion.base.errors import CompanionError, UserError
from companion.glyph import drawing_files
from companion.glyph.drawing import POINT_LIMIT, STROKE_LIMIT, Drawing, as_data, parse
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_HALF = 520  # half the side of the pad's square


@routes.get("/g/{game}/book/picture")
def ask_for_picture(visit: Visit, **errors: object) -> Response:
    status, view = REFUSED if errors else 200, visit.session.table
    return visit.page("book_picture.html", status, view=view, errors=errors, limit=PICTURE_LIMIT)


@routes.post("/g/{game}/book/picture", file_limit=PICTURE_LIMIT)
def keep_picture(visit: Visit) -> Response:
    session = visit.session
    try:
        if visit.form.too_big:
            raise UserError(f"That is over {PICTURE_LIMIT // 10**6} MB. Use a smaller picture.")
        if not visit.form.files:
            raise UserError("No picture is chosen yet. Choose one, or go back.")
        return _onto_cover(
            visit, store_picture(visit.form.files[0], session.journals, session.host)
        )
    except CompanionError as error:
        return ask_for_picture(visit, picture=error)


@routes.get("/g/{game}/book/draw")
def pad(visit: Visit, **errors: object) -> Response:
    """The drawing pad, with the cover's drawing on it if it has one."""
    session = visit.session
    kept = drawing_files.load(book_file.read(session).choices.picture, session.journals)
    name, draft = _drafts(visit).latest()
    given = {
        "kept": {**as_data(kept or Drawing()), "scan": ""},
        "draft": {"names": [name], "drawing": json.loads(draft)} if draft else None,
        "half": _HALF,
        "folds": 0,
        "limits": {"strokes": STROKE_LIMIT, "points": POINT_LIMIT},
    }
    return visit.page(
        "pad.html",
        REFUSED if errors else 200,
        errors=errors,
        given=given,
        scans=(),
        spell=None,
        place="",
        purpose="It goes on the cover of your book.",
        back=f"{visit.base}/book",
    )


@routes.post("/g/{game}/book/draw")
def keep_drawing(visit: Visit) -> Response:
    try:
        if not (drawing := parse(visit.form["drawing"])[0]):
            raise UserError("Nothing is drawn yet. Draw a line or two, or go back.")
        onward = _onto_cover(visit, store_drawing(drawing, visit.session.journals))
    except CompanionError as error:
        return pad(visit, drawing=error)
    _drafts(visit).drop(visit.form["drafts"].split())
    return onward


@routes.post("/g/{game}/book/draw/draft")
def keep_draft(visit: Visit) -> Response:
    try:
        name, *grew_from = visit.form["drafts"].split() or [""]
        _drafts(visit).keep(name, visit.form["drawing"], grew_from)
    except CompanionError as error:
        return JSONResponse({"error": str(error)}, REFUSED)
    return JSONResponse({})


def _drafts(visit: Visit) -> DrawingDrafts:
    return DrawingDrafts(visit.session, "cover")


def _onto_cover(visit: Visit, picture: str) -> Response:
    book_file.change(visit.session, {"picture": picture, "cover": ""})
    return visit.go(f"{visit.base}/book")
