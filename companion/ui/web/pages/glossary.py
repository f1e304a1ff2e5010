"""The glossary, where a word that is touched leads if scripts are off."""

from starlette.responses import Response

from companion.ui.web.glossary import WORDS
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.get("/glossary")
def glossary(visit: Visit) -> Response:
    return visit.page("glossary.html", words=sorted(WORDS.items(), key=lambda each: each[1].title))
