"""The contents, from which every page is reached, and the rules."""

import re

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.responses import Response

from companion.app.publishing import journal_html
from companion.ui import rulebook
from companion.ui.web.visit import Routes, Visit

routes = Routes()

# The parts that tell what to type in a terminal.
_TYPED = re.compile(r"\n## By itself.*?(?=\n## )|\n\| Type \| To \|.*?\n(?=\n)", re.DOTALL)
_COMMANDS = re.compile(r",? with `grimoire \w+` or `grimoire \w+`,?|`grimoire [^`]*`[^.]*\.")


@routes.get("/contents")
def contents(visit: Visit) -> Response:
    return visit.page("contents.html")


@routes.get("/rules", "/rules/{topic}")
def rules(visit: Visit) -> Response:
    if (topic := visit.part("topic") or "grimoire") not in rulebook.PAGES:
        raise HTTPException(404)
    title, _, text = _COMMANDS.sub("", _TYPED.sub("", rulebook.text(topic))).partition("\n")
    unwrapped = re.sub(r"(?<=[^\n|])\n *(?=[^\n|#-])", " ", text)
    html = str(journal_html.prose_html(unwrapped, str)).replace("<h4", "<h2").replace("h4>", "h2>")
    html = html.replace("<strong>[House]</strong>", '<span class="house">House</span>')
    return visit.page("rules.html", title=title.lstrip("# "), topic=topic, text=Markup(html))
