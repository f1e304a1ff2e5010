"""List the lore, edit it, say what has become of someone, and answer what the game noticed."""

from urllib.parse import urlencode

from markupsafe import Markup
from starlette.responses import Response

from companion.app.story import noticing
from companion.app.story.story_chart import chart_svg, story_chart
from companion.app.writing.attachments import PICTURE_LIMIT
from companion.base.errors import CompanionError
from companion.rules.grimoire.cast.entities import folded
from companion.rules.grimoire.entity import LORE_KINDS
from companion.rules.grimoire.story.lore_edits import LORE_EDITS, LoreChange, LoreEdit
from companion.ui.web import editor
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_HEADINGS = ("People", "Places", "Things", "Promises", "Spells", "Other names")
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
    chart = None if name else story_chart(session)
    picture = Markup(chart_svg(chart)) if chart and chart.rows else None
    return visit.page(
        template,
        status,
        errors=errors,
        view=view,
        lore=lore,
        card=card,
        kinds=_KINDS,
        chart=chart,
        picture=picture,
    )


@routes.post("/g/{game}/lore")
def change(visit: Visit) -> Response:
    """Edit the lore. The field `edit` names the edit, and the field of that name has its value."""
    form, name = visit.form, visit.query("name")
    edit: LoreEdit = next((each for each in LORE_EDITS if each == form["edit"]), "add")
    wanted = LoreChange(edit, name, form[edit])
    if edit == "add":
        wanted = LoreChange(edit, form["add"], form["kind"])
    if edit == "condition":
        wanted = LoreChange(edit, name, form["to"], whom=form["whom"])
    if edit == "join" and not wanted.to:
        return show(visit, join="Choose what it is the same as, and then join them.")
    try:
        told = visit.session.change_lore(wanted)[0].text
    except CompanionError as error:
        return show(visit, **{edit: error})
    query = f"?{urlencode({'name': name})}" if name else ""
    return visit.go(f"{visit.base}/lore{query}", told)


@routes.post("/g/{game}/condition", file_limit=PICTURE_LIMIT)
def say_condition(visit: Visit) -> Response:
    """One tap on a condition: under a prompt, in the cast, or on a page of the lore."""
    name, to = visit.query("name"), visit.form["to"]
    editor.keep_sent(visit)
    pages = {"cast": "/cast", "lore": f"/lore?{urlencode({'name': name})}"}
    back = pages.get(visit.query("back"), "")
    wanted = LoreChange("retire", name) if to == "retire" else LoreChange("condition", name, to)
    try:
        events = visit.session.change_lore(wanted)
    except CompanionError as error:
        return visit.go(visit.base + back, error)
    return visit.go(visit.base + back, events[0].text if back else "")


@routes.post("/g/{game}/offer")
def answer_offer(visit: Visit) -> Response:
    """Answer something that the game has noticed, and go back to the table."""
    session, form = visit.session, visit.form
    with session.lock:
        for offer in noticing.offers(session):
            if (offer.change.name, offer.change.to) != (form["name"], form["to"]):
                continue
            if form["reply"] == "yes":
                session.change_lore(offer.change)
            elif form["reply"] in offer.standings:
                session.change_lore(offer.standing(form["reply"]))
            else:
                noticing.decline(session, offer)
    return visit.go(visit.base)
