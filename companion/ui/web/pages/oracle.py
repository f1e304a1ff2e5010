"""Ask the oracle, in a game or with none."""

import secrets

from starlette.responses import Response

from companion.app.story.oracle import QUESTIONS
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.get("/oracle", "/g/{game}/oracle")
def oracle(visit: Visit) -> Response:
    """Ask the oracle. The seed is in the address, so Back and a reload give the same answer."""
    asked, again = visit.query("ask"), secrets.randbits(40)
    source = visit.session if visit.part("game") else visit.library
    seed = visit.number("seed", 0, 2**60, again)
    answer = source.oracle(asked, seed) if asked in QUESTIONS else None
    return visit.page("oracle.html", answer=answer, asked=asked, again=again)
