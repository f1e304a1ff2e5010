"""Read a worded boast for the page's script, so that the rules are its only reader."""

from starlette.responses import JSONResponse, Response

from companion.rules.bluff import wording
from companion.rules.bluff.view import BluffView
from companion.rules.grimoire.view import View
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.post("/g/{game}/boast")
def boast_named(visit: Visit) -> Response:
    """The count and the face of the raise that some `words` name, if any. No move is made."""
    view = visit.session.view
    brunch = view.interlude if isinstance(view, View) else view
    if not isinstance(brunch, BluffView):
        return JSONResponse({})
    named = wording.raise_named(visit.form["words"], brunch.standing, brunch.in_play)
    return JSONResponse({"count": named.count, "face": named.face} if named else {})
