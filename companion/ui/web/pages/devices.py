"""Pair a phone by a code, list the paired devices, and forget one."""

from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

from companion.base.errors import UserError
from companion.ui.web import rendering
from companion.ui.web.access import TooSoon, device_name
from companion.ui.web.guard import let_in
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.get("/pair")
def ask_for_code(visit: Visit) -> Response:
    """Show the pairing form. This uses no code up, as a camera or a chat may open it unasked."""
    if visit.visitor:
        return visit.go("/")
    return rendering.bare_page(visit.request, "pair.html", 200, typed={"code": visit.query("code")})


@routes.post("/pair")
def pair(visit: Visit) -> Response:
    request = visit.request
    try:
        name = device_name(request.headers.get("user-agent", ""))
        cookie = visit.site.access.pair(visit.form["code"], name)
    except UserError as error:
        status = 429 if isinstance(error, TooSoon) else 403
        typed = {"code": visit.form["code"]}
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
        visit.site.access.forget(id)
        return visit.go("/devices", "That device is forgotten, and can no longer come in.")
    if not (visit.own and visit.site.addresses.for_devices):
        return visit.go("/devices", "A code can be had only at the computer itself.")
    return devices(visit, visit.site.access.new_code())
