"""The spells, the wizard and the cast, and the corrections that can be made to them."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from companion.app.lore import spell_story
from companion.app.play import glyph_drawings
from companion.app.reading import entry_queries
from companion.base.errors import CompanionError
from companion.ui.web.urls import entry_url
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()


@routes.get("/g/{game}/spells")
def spells(visit: Visit) -> Response:
    session = visit.session
    return visit.page("spells.html", view=session.table, described=session.own_words.said)


@routes.get("/g/{game}/spells/{number:int}")
def spell(visit: Visit, errors: dict[str, object] | None = None) -> Response:
    session, number = visit.session, int(visit.part("number"))
    with session.lock:
        view, effect = session.public_table(), entry_queries.effect_of(session, number)
        shown = next((e for e in session.public_entries() if effect and e.id == effect.id), None)
    found = next((each for each in (*view.spells, *view.finished) if each.number == number), None)
    if found is None:
        raise HTTPException(404)
    status = REFUSED if errors else 200
    earlier = glyph_drawings.earlier_drawings(session, found)
    return visit.page(
        "spell.html",
        status,
        view=view,
        spell=found,
        whole_name=next((s.name for s in session.table.finished if s.number == number), ""),
        effect=shown,
        earlier=earlier,
        entry_url=entry_url,
        limit=spell_story.limit_of(number, session.public_entries()),
        castings=spell_story.castings(number, session.public_entries()),
        errors=errors or {},
    )


@routes.post("/g/{game}/spells/{number:int}")
def rename(visit: Visit) -> Response:
    if errors := _apply_corrections(visit):
        return spell(visit, errors)
    return visit.go(f"{visit.base}/spells/{visit.part('number')}")


@routes.get("/g/{game}/cast")
def cast(visit: Visit, errors: dict[str, object] | None = None) -> Response:
    status = REFUSED if errors else 200
    return visit.page("cast.html", status, view=visit.session.table, errors=errors or {})


@routes.post("/g/{game}/cast")
def correct(visit: Visit) -> Response:
    if errors := _apply_corrections(visit):
        return cast(visit, errors)
    return visit.go(f"{visit.base}/cast")


def _apply_corrections(visit: Visit) -> dict[str, object]:
    """Make the corrections that a form holds, and say which were refused.

    Each field comes with the text that it began with, so an old page undoes nothing newer.
    """
    session, form = visit.session, visit.form
    errors: dict[str, object] = {}
    with session.lock:
        details = {detail.key: detail for detail in session.details()}
        for key in (name.removeprefix("was.") for name in form.values if name.startswith("was.")):
            detail, text, was = details.get(key), " ".join(form[key].split()), form[f"was.{key}"]
            if text == was or (detail and text == detail.text):
                continue
            if detail is None:
                visit.tell(f"That has left the story, so “{text}” was not used.")
            elif detail.text != was:
                errors[key] = f"This became “{detail.text}” meanwhile. Save again to replace that."
            else:
                try:
                    visit.tell(session.correct(detail, text))
                except CompanionError as error:
                    errors[key] = error
    return errors
