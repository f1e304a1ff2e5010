"""Give the book's cover a picture of the player's own, drawn here or uploaded."""

from starlette.responses import Response

from companion.app.publishing import book_file
from companion.app.writing.attachments import PICTURE_LIMIT, store_drawing, store_picture
from companion.app.writing.drawing_drafts import COVER, DrawingDraft
from companion.base.errors import CompanionError, UserError
from companion.glyph.drawing import parse
from companion.ui.web.pages import pad
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()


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
def cover_pad(visit: Visit, **errors: object) -> Response:
    """The drawing pad, with the cover's drawing on it if it has one."""
    return pad.pad_page(
        visit,
        errors,
        _draft(visit),
        pad.SKETCH_HALF,
        spell=None,
        place="",
        folds=0,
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
        return cover_pad(visit, drawing=error)
    _draft(visit).end(pad.sent_drawing(visit))
    return onward


@routes.post("/g/{game}/book/draw/draft")
def keep_draft(visit: Visit) -> Response:
    return pad.keep_draft(visit, _picture(visit))


def _picture(visit: Visit) -> str:
    return book_file.read(visit.session).choices.picture


def _draft(visit: Visit) -> DrawingDraft:
    return DrawingDraft(visit.session, COVER, _picture(visit))


def _onto_cover(visit: Visit, picture: str) -> Response:
    book_file.change(visit.session, {"picture": picture, "cover": ""})
    return visit.go(f"{visit.base}/book")
