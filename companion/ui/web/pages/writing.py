"""Writing that is no move: drafts as they are typed, free entries, scenes and rewording."""

from collections.abc import Callable
from dataclasses import replace

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from companion.app.play import free_writing
from companion.app.writing.attachments import PICTURE_LIMIT, store_picture
from companion.app.writing.editor_drafts import (
    FREE,
    EditorDrafts,
    at_entry,
    at_head,
    at_scene,
    digest,
)
from companion.base.errors import CompanionError, UserError
from companion.rules.engine.protocol import Refusal
from companion.ui.web import attached, editor
from companion.ui.web.urls import entry_url, place_url
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_CHANGED_ELSEWHERE = (
    "This entry was also changed elsewhere while you were writing. Both wordings are kept: "
    "the other is under “Earlier wordings”."
)


@routes.post("/g/{game}/draft")
def keep_draft(visit: Visit) -> Response:
    """Save a draft for the editor's script. The reply comes only once it is on the disk."""
    form = visit.form
    try:
        session = visit.session
        with session.lock:
            reply, pending = _autosave(visit), session.decision
            is_answer = form["place"] == at_head(session.head)
    except CompanionError as error:
        return JSONResponse({"error": str(error)}, REFUSED)
    if is_answer and pending and pending.prose:
        session.warm_muse(pending.prompt, form["text"])
    return JSONResponse(reply)


def _autosave(visit: Visit) -> dict[str, object]:
    """Keep the form's text, and give the `Reply` of `drafts.js`."""
    form, drafts = visit.form, EditorDrafts(visit.session)
    place, replaces = form["place"], form["replaces"]
    reply: dict[str, object] = {"passed": drafts.has_passed(place)}
    if "line" in form.values:
        drafts.autosave_line(place, form["line"], replaces)
    elif not drafts.autosave(place, form["text"], replaces) and form["left"]:
        written = (each.prose for each in visit.session.entries() if at_entry(each.id) == place)
        draft = drafts.text(place)
        reply["newer"] = {"text": draft or next(written, ""), "replaces": digest(draft)}
    if form["left"] and reply["passed"]:
        reply["stray"] = bool(drafts.new_strays())
    return reply


@routes.post("/g/{game}/picture", file_limit=PICTURE_LIMIT)
def keep_picture(visit: Visit) -> Response:
    """Store a picture for the editor's script, which puts it in the text."""
    try:
        if (picture := editor.sent_picture(visit)) is None:
            raise UserError("No picture came. Choose it again.")
        address = store_picture(picture, visit.library.path, visit.library.host)
    except CompanionError as error:
        return JSONResponse({"error": str(error)}, REFUSED)
    return JSONResponse({"address": address})


@routes.get("/g/{game}/picture")
def show_picture(visit: Visit) -> Response:
    """Lead to the picture or the sketch that a draft names."""
    if not attached.is_address(address := visit.query("at")):
        raise HTTPException(404)
    return visit.go(visit.images.picture(address))


@routes.get("/g/{game}/write")
def free_entry(visit: Visit, **errors: object) -> Response:
    return _editor_page(visit, errors, editor.editor_at(visit, FREE), entry=None, was="")


@routes.post("/g/{game}/write", file_limit=PICTURE_LIMIT)
def write(visit: Visit) -> Response:
    def save(text: str) -> Response:
        entry = free_writing.write_freely(visit.session, text, visit.form["replaces"])
        return visit.go(entry_url(visit.base, entry.id))

    return _save_editor(visit, save, free_entry)


@routes.get("/g/{game}/scene")
def scene(visit: Visit, **errors: object) -> Response:
    """Everyone that a scene can be with; or, `with` one of them, its editor."""
    session = visit.session
    if not (who := visit.query("with")):
        return visit.page("scenes.html", view=session.table, partners=session.scene_partners())
    try:
        asked = session.scene_with(who)
    except Refusal:
        gone = f"“{who[:100]}” is not in the story now, or has another name."
        kept = "/unsaved" if EditorDrafts(session).waiting() else "/scene"
        return visit.go(visit.base + kept, gone)
    text = editor.editor_at(visit, at_scene(asked.who))
    return _editor_page(visit, errors, text, entry=None, was=asked.prompt, scene=asked)


@routes.post("/g/{game}/scene", file_limit=PICTURE_LIMIT)
def write_scene(visit: Visit) -> Response:
    def save(text: str) -> Response:
        asked, form = visit.session.scene_with(visit.query("with")), visit.form
        seen = replace(asked, prompt=form["was"] or asked.prompt)
        entry = free_writing.write_freely(visit.session, text, form["replaces"], seen)
        return visit.go(entry_url(visit.base, entry.id))

    return _save_editor(visit, save, scene)


@routes.get("/g/{game}/entries/{entry}")
def one_entry(visit: Visit, **errors: object) -> Response:
    """Show the editor in which an entry is reworded, or answered late."""
    entry = free_writing.entry_named(visit.session, visit.part("entry"))
    if not free_writing.can_reword(entry):
        return visit.go(entry_url(visit.base, entry.id))
    text = editor.editor_at(visit, at_entry(entry.id), entry.prose)
    was = visit.form["was"] or digest(entry.prose)
    return _editor_page(visit, errors, text, entry=entry, was=was)


@routes.post("/g/{game}/entries/{entry}", file_limit=PICTURE_LIMIT)
def reword(visit: Visit) -> Response:
    def save(text: str) -> Response:
        id, form = visit.part("entry"), visit.form
        done = free_writing.reword(
            visit.session, id, text, was=form["was"], replaces=form["replaces"]
        )
        return visit.go(entry_url(visit.base, id), _CHANGED_ELSEWHERE if done.crossed else "")

    if visit.form["do"] == "discard":
        EditorDrafts(visit.session).keep(visit.form["place"], "", visit.form["replaces"])
        return visit.go(entry_url(visit.base, visit.part("entry")))
    return _save_editor(visit, save, one_entry)


@routes.get("/g/{game}/unsaved")
def unsaved(visit: Visit) -> Response:
    """List the prompts that were left for later, and the drafts that are on no page."""
    session = visit.session
    with session.lock:
        decision, drafts = session.decision, EditorDrafts(session).waiting()
        waiting = session.waiting()
    by_place = {each.place: each for each in drafts}
    begun = {entry.id: by_place.get(at_entry(entry.id)) for entry in waiting}
    return visit.page(
        "unsaved.html",
        drafts=[each for each in drafts if each not in begun.values()],
        waiting=waiting,
        begun=begun,
        writing=bool(decision and decision.prose),
        place_url=place_url,
    )


@routes.post("/g/{game}/unsaved")
def settle(visit: Visit) -> Response:
    """Throw a waiting draft away, add it to the pending answer, or file it as a free entry."""
    session, form, drafts = visit.session, visit.form, EditorDrafts(visit.session)
    with session.lock:
        draft = next((each for each in drafts.waiting() if each.id == form["draft"]), None)
        if draft is None:
            return visit.go(visit.base)
        if form["do"] == "drop":
            if not form["sure"]:
                question = "Throw this writing away? It cannot be brought back."
                back = f"{visit.base}/unsaved"
                return visit.ask_first(question, "Throw it away", back, quoted=draft.text)
            drafts.drop(draft)
            return visit.go(visit.base, "It is thrown away.")
        if form["do"] == "use" and session.decision and session.decision.prose:
            place = at_head(session.head)
            drafts.keep(place, f"{drafts.text(place)}\n\n{draft.text}".lstrip("\n"))
            drafts.drop(draft, but=place)
            return visit.go(visit.base)
        entry = free_writing.write_freely(session, draft.text)
        drafts.drop(draft)
        return visit.go(entry_url(visit.base, entry.id))


def _editor_page(
    visit: Visit, errors: dict[str, object], text: editor.EditorText, **context: object
) -> Response:
    status, view = REFUSED if errors else 200, visit.session.view
    context["view"], muse = view if view.kind == "grimoire" else None, visit.session.settings.muse
    context = {"scene": None, "here": place_url(visit.base, text.place)} | context
    context["strays"] = EditorDrafts(visit.session).new_strays()
    return visit.page("write.html", status, errors=errors, editor=text, muse=muse, **context)


def _save_editor(
    visit: Visit, save: Callable[[str], Response], show: Callable[..., Response]
) -> Response:
    """Save an editor's text, or only add its picture. What is refused stays as a draft."""
    try:
        text = editor.sent_text(visit)
    except UserError as error:
        editor.keep_refused(visit)
        return show(visit, picture=error)
    if visit.form["do"] == "picture":
        editor.keep_sent(visit, text)
        return visit.go(place_url(visit.base, visit.form["place"]))
    try:
        return save(text)
    except CompanionError as error:
        editor.keep_refused(visit, text)
        return show(visit, answer=error)
