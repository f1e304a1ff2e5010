"""Make a card, or a night as text. `book.py` has the book."""

from functools import partial

from starlette.responses import Response

from companion.app import downloads
from companion.app.publishing import sharing
from companion.app.publishing.export import ExportOptions, night_named
from companion.ui.web.pages import jobs
from companion.ui.web.urls import entry_url
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.get("/g/{game}/share")
def share_night(visit: Visit) -> Response:
    session = visit.session
    style, mine = visit.query("style", "markdown"), bool(visit.query("mine"))
    night = night_named(session, visit.query("night", "last"))
    shared = sharing.night_text(
        session, night, style, ExportOptions(mechanics=False, only_mine=mine)
    )
    return visit.page("share.html", shared=shared, style=style, mine=mine)


@routes.post("/g/{game}/card")
def card(visit: Visit) -> Response:
    """Start making a picture card of a spell or an entry, as a job."""
    kind = "spell" if visit.form["spell"] else "entry"
    game, which, folder = visit.session.id, visit.form[kind], visit.site.scratch()
    work = partial(
        downloads.card,
        visit.library.host,
        visit.library.path,
        game,
        kind,
        which,
        ExportOptions(),
        folder,
    )
    back = entry_url(visit.base, which) if kind == "entry" else f"{visit.base}/spells"
    return jobs.start(
        visit,
        lambda job: visit.library.host.in_process(work),
        jobs.JobPage("Making the card", back),
    )
