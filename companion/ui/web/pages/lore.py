"""List the lore, and add, rename, join, pin or retire a piece of it."""

from urllib.parse import urlencode

from starlette.responses import Response

from companion.base.errors import CompanionError
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.entity import LORE_KINDS
from companion.rules.grimoire.story.lore_edits import LORE_EDITS, LoreChange, LoreEdit
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_HEADINGS = ("People", "Places", "Things", "Promises", "Spells", "And besides")
_KINDS = dict(zip(LORE_KINDS, _HEADINGS, strict=True))


@routes.get("/g/{game}/lore")
def show(visit: Visit, **errors: object) -> Response:
    """The whole list; or, with a `name` in the query, that one piece."""
    session, name = visit.session, visit.query("name")
    with session.lock:
        view, lore = session.public_table(), session.lore()
    wanted = folded(name)
    card = next((c for c in lore if wanted in map(folded, (c.name, *c.aliases))), None)
    if name and card is None:
        return visit.go(f"{visit.base}/lore", *errors.values() or ["That is not in the lore now."])
    template, status = "lore_piece.html" if name else "lore.html", REFUSED if errors else 200
    return visit.page(
        template, status, errors=errors, view=view, lore=lore, card=card, kinds=_KINDS
    )


@routes.post("/g/{game}/lore")
def change(visit: Visit) -> Response:
    """Edit the lore. The field `edit` names the edit, and the field of that name has its value."""
    form, name = visit.form, visit.query("name")
    edit: LoreEdit = next((each for each in LORE_EDITS if each == form["edit"]), "add")
    wanted = LoreChange(edit, name, form[edit])
    if edit == "add":
        wanted = LoreChange(edit, form["add"], form["kind"])
    if edit == "join" and not wanted.to:
        return show(visit, join="Choose what it is the same as, and then join them.")
    try:
        told = visit.session.change_lore(wanted)[0].text
    except CompanionError as error:
        return show(visit, **{edit: error})
    query = f"?{urlencode({'name': name})}" if name else ""
    return visit.go(f"{visit.base}/lore{query}", told)
