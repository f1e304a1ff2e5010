"""The drawing pad: for a spell's glyph, and for a sketch in an entry."""

import math
from dataclasses import replace
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from companion.app.play import glyph_drawings
from companion.app.writing.attachments import PICTURE_LIMIT, with_sketch
from companion.app.writing.drawing_drafts import DrawingDraft, PadDrawing, glyph_place, sketch_place
from companion.app.writing.editor_drafts import FREE, EditorDrafts, at_entry, digest
from companion.base.errors import CompanionError
from companion.glyph import drawing_files, geometry
from companion.glyph.drawing import POINT_LIMIT, STROKE_LIMIT, Drawing, parse
from companion.rules.engine.protocol import Refusal
from companion.rules.grimoire.spell import OWN, Ornament, Spell
from companion.ui.web import editor
from companion.ui.web.urls import place_url
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_MARGIN = 90  # round the guide, in a glyph's units
_ROUND_CENTRE = 1.6  # how much is in sight when the centre is drawn, in its own radii
SKETCH_HALF = 520  # half the side of a sketch's square


def spell_of(visit: Visit) -> Spell:
    """The spell that the address names."""
    table, number = visit.session.public_table(), int(visit.part("number"))
    if spell := next((s for s in (*table.spells, *table.finished) if s.number == number), None):
        return spell
    raise HTTPException(404)


def keep_drawing(visit: Visit, drawing: Drawing | None) -> Response:
    """Give the spell a drawing. If a card called for it, that is settled too, and play goes on."""
    session = visit.session
    with session.lock:
        spell = spell_of(visit)
        current = visit.form["head"] == session.head
        called = drawing and current and glyph_drawings.called_for(session, spell)
        events = session.set_drawing(spell.number, drawing)
        if called:
            glyph_drawings.go_on(session, spell)
            return visit.go(visit.base)
    return visit.go(f"{visit.base}/spells/{spell.number}", *(event.text for event in events[:1]))


@routes.get("/g/{game}/spells/{number:int}/draw")
def glyph_pad(visit: Visit, **errors: object) -> Response:
    """Show the pad for a spell, with the generated glyph beneath it as a guide."""
    session = visit.session
    with session.lock:
        spell, head = spell_of(visit), session.head
        called, card = glyph_drawings.called_for(session, spell), session.table.card
    guide = replace(spell, drawing="")
    if called in ("glyph.ornament", "glyph.describe"):
        guide = replace(guide, ornaments=(*spell.ornaments, Ornament(card, OWN)))
    kept = glyph_drawings.drawing_of(session, spell)
    if spell.drawing and not kept:
        visit.tell(drawing_files.lost(spell.drawing))
    half = max(geometry.figure(guide).radius + _MARGIN, kept.reach if kept else 0)
    in_sight = half  # from the middle to the paper's edge, as it opens
    if called in ("glyph.centre", "glyph.picture"):
        in_sight = geometry.centre_radius(spell.face) * _ROUND_CENTRE
    return pad_page(
        visit,
        errors,
        DrawingDraft(session, glyph_place(spell.number)),
        math.ceil(half),
        zoom=half / in_sight,
        spell=spell,
        guide=guide,
        head=head,
        called=called,
        folds=len(geometry.corners(spell.face)),
        back=visit.base if called else f"{visit.base}/spells/{spell.number}",
    )


@routes.post("/g/{game}/spells/{number:int}/draw")
def keep_glyph(visit: Visit) -> Response:
    draft = DrawingDraft(visit.session, glyph_place(spell_of(visit).number))
    try:
        with visit.session.lock:
            sent = draft.up_to_date(sent_drawing(visit))
            drawing = Drawing(sent.strokes, sent.alone)
            if sent.scan:
                if not (scanned := drawing_files.load(sent.scan, visit.library.path)):
                    raise Refusal(
                        "The photograph under these strokes is missing. Wait for it to sync."
                    )
                drawing = replace(drawing, scan=scanned.scan)
            if not drawing and not spell_of(visit).drawing:
                raise Refusal("Nothing is drawn yet. Draw a line or two, or go back.")
            onward = keep_drawing(visit, drawing or None)
    except CompanionError as error:
        return glyph_pad(visit, drawing=error)
    draft.end(sent)
    return onward


@routes.post("/g/{game}/sketch/begin", file_limit=PICTURE_LIMIT)
def begin_sketch(visit: Visit) -> Response:
    """Save an editor's text as a draft, and go to the pad to make a sketch for it."""
    editor.keep_sent(visit)
    return visit.go(f"{visit.base}/sketch?place={quote(visit.form['place'])}")


@routes.get("/g/{game}/sketch")
def sketch_pad(visit: Visit, **errors: object) -> Response:
    place = visit.form["for"] or visit.query("place", FREE)
    draft = DrawingDraft(visit.session, sketch_place(visit.session, place))
    back = place_url(visit.base, place)
    return pad_page(visit, errors, draft, SKETCH_HALF, spell=None, place=place, folds=0, back=back)


@routes.post("/g/{game}/sketch")
def keep_sketch(visit: Visit) -> Response:
    """Store the sketch, add it to the editor's draft, and go back to that editor."""
    place, drafts = visit.form["for"], EditorDrafts(visit.session)
    try:
        if not (drawing := parse(visit.form["drawing"])[0]):
            raise Refusal("Nothing is drawn yet. Draw a line or two, or go back.")
        with visit.session.lock:
            text = drafts.text(place)
            written = (e.prose for e in visit.session.entries() if at_entry(e.id) == place)
            sketched = with_sketch(text or next(written, ""), drawing, visit.library.path)
            drafts.keep(place, sketched, digest(text))
    except CompanionError as error:
        return sketch_pad(visit, drawing=error)
    DrawingDraft(visit.session, sketch_place(visit.session, place)).end(sent_drawing(visit))
    return visit.go(place_url(visit.base, place))


@routes.post("/g/{game}/spells/{number:int}/draw/draft", "/g/{game}/sketch/draft")
def keep_draft(visit: Visit, kept: str = "") -> Response:
    """Save the pad's strokes for its script. The reply comes only once they are on the disk.

    If the glyph or its draft was changed elsewhere meanwhile, the reply has the two `together`.
    """
    try:
        together = DrawingDraft(visit.session, visit.form["drawn_at"], kept).save(
            sent_drawing(visit)
        )
    except CompanionError as error:
        return JSONResponse({"error": str(error)}, REFUSED)
    return JSONResponse({"together": _for_script(together)})


def sent_drawing(visit: Visit) -> PadDrawing:
    return PadDrawing.read(visit.form["drawing"], visit.form["drafts"])


def _for_script(draft: PadDrawing | None) -> dict[str, object] | None:
    return {"names": draft.names, "drawing": draft.as_data()} if draft else None


def pad_page(
    visit: Visit,
    errors: dict[str, object],
    drafted: DrawingDraft,
    half: int,
    zoom: float = 1,
    **context: object,
) -> Response:
    """Show the pad, `half` a side from its middle, with what is kept at a place and any draft."""
    kept, draft = drafted.kept, drafted.load()
    given = {
        "place": drafted.place,
        "kept": kept.as_data(),
        "draft": _for_script(draft),
        "half": half,
        "zoom": zoom,
        "folds": context["folds"],
        "limits": {"strokes": STROKE_LIMIT, "points": POINT_LIMIT},
    }
    scans = {each.scan for each in (kept, draft) if each and each.scan}
    status = REFUSED if errors else 200
    return visit.page("pad.html", status, errors=errors, given=given, scans=scans, **context)
