"""Pair a phone by a code, list the paired devices, and forget one."""

from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

from companion.base.errors import UserError
from companion.ui.web import rendering
from companion.ui.web.access import TooSoon, device_name, home_of
from companion.ui.web.guard import let_in
from companion.ui.web.server_record import ServerRecord
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.get("/pair")
def ask_for_code(visit: Visit) -> Response:
    """Show the pairing form. This uses no code up, as a camera or a chat may open it unasked."""
    if visit.visitor:
        return visit.go("/")
    typed = {"code": visit.query("code"), "name": _usual_name(visit)}
    return rendering.bare_page(visit.request, "pair.html", 200, typed=typed)


@routes.post("/pair")
def pair(visit: Visit) -> Response:
    request = visit.request
    try:
        name = visit.form["name"].strip() or _usual_name(visit)
        cookie = visit.site.access.pair(visit.form["code"], name)
    except UserError as error:
        status = 429 if isinstance(error, TooSoon) else 403
        typed = {"code": visit.form["code"], "name": visit.form["name"]}
        return rendering.bare_page(
            request, "pair.html", status, typed=typed, errors={"code": error}
        )
    response = RedirectResponse("/", 303)
    let_in(visit.site, request, response, cookie)
    return response


@routes.get("/devices")
def devices(visit: Visit, code: str = "") -> Response:
    addresses, picture = visit.site.addresses, Markup()
    if code:
        import segno

        drawn = segno.make(addresses.pairing_link(code), micro=False)
        picture = Markup(drawn.svg_inline(omitsize=True, border=3, light="#fff", title="QR code"))
    return visit.page(
        "devices.html",
        devices=visit.site.access.devices(),
        visitor=visit.visitor,
        addresses=addresses,
        code=code,
        picture=picture,
    )


@routes.post("/devices")
def change(visit: Visit) -> Response:
    """Forget a device, or else make a new pairing code."""
    if id := visit.form["forget"]:
        return _forget(visit, id)
    if not (visit.own and visit.site.addresses.for_devices):
        return visit.go("/devices", "A code can be had only at the computer itself.")
    if visit.site.addresses.network:
        ServerRecord(home_of(visit.library.path)).on_present_network()
    return devices(visit, visit.site.access.new_code())


def _forget(visit: Visit, id: str) -> Response:
    device = next((each for each in visit.site.access.devices() if each.id == id), None)
    if device is None:
        return visit.go("/devices", "That device is forgotten already.")
    if not visit.form["sure"]:
        which = f"{device.name}, which you are using now" if id == visit.visitor else device.name
        question = f"Forget {which}? It cannot come in until it is paired again, at the computer."
        return visit.ask_first(question, "Forget it", "/devices")
    visit.site.access.forget(id)
    return visit.go("/devices", f"{device.name} is forgotten, and can no longer come in.")


def _usual_name(visit: Visit) -> str:
    return device_name(visit.request.headers.get("user-agent", ""))
