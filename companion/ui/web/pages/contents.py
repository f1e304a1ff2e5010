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
_TERMINAL_SECTIONS = re.compile(
    r"\n## By itself.*?(?=\n## )|\n\| Type \| To \|.*?\n(?=\n)", re.DOTALL
)
_COMMAND = r"`(?:grimoire |/|--)[^`]*`"
# A paragraph for the terminal; or an aside, or else a whole sentence, that names a command.
_COMMAND_MENTIONS = (
    re.compile(r"(?m)^In a terminal.*"),
    re.compile(rf" \([^()]*{_COMMAND}[^()]*\)"),
    re.compile(rf"(?m)(?:^|(?<=\.) )[^.\n]*{_COMMAND}[^.\n]*\."),
)


@routes.get("/contents")
def contents(visit: Visit) -> Response:
    return visit.page("contents.html")


@routes.get("/rules", "/rules/{topic}")
def rules(visit: Visit) -> Response:
    """Show a page of the manual's rules, without what applies only to a terminal."""
    if (topic := visit.part("topic") or "grimoire") not in rulebook.PAGES:
        raise HTTPException(404)
    markdown = _TERMINAL_SECTIONS.sub("", rulebook.text(topic))
    title, _, text = markdown.partition("\n")
    # Join the lines of each paragraph, but not those of a table, a heading or a list.
    unwrapped = re.sub(r"(?<=[^\n|])\n *(?=[^\n|# -])(?!\d\. )", " ", text)
    for mention in _COMMAND_MENTIONS:
        unwrapped = mention.sub("", unwrapped)
    html = str(journal_html.prose_html(unwrapped, str)).replace("<h4", "<h2").replace("h4>", "h2>")
    html = html.replace("<strong>[House]</strong>", '<span class="house">House</span>')
    return visit.page("rules.html", title=title.lstrip("# "), topic=topic, text=Markup(html))
