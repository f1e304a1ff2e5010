"""Make the book in any format, a card, or a night as text."""

from functools import partial

from starlette.responses import Response

from companion.app import downloads
from companion.app.publishing import sharing, title_page
from companion.app.publishing.export import ExportOptions, night_named, night_titles, usual_paper
from companion.ui.web.pages import jobs
from companion.ui.web.urls import entry_url
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.get("/g/{game}/book")
def choose(visit: Visit) -> Response:
    session = visit.session
    nights, own = list(night_titles(session).items()), title_page.remembered(session)
    return visit.page("export.html", view=session.table, nights=nights, remembered=own)


@routes.post("/g/{game}/book")
def bind(visit: Visit) -> Response:
    """Start making the book as a job, which ends in a download."""
    form, game = visit.form, visit.session.id
    binding = form["format"] if form["format"] in ("print", "booklet") else ""
    options = ExportOptions(
        spells_only=bool(form["spells_only"]),
        prompts=bool(form["prompts"]),
        mechanics=bool(form["mechanics"]),
        paper=form["paper"] or usual_paper(binding),
        only_mine=bool(form["only_mine"]),
        title=form["title"],
        dedication=form["dedication"],
        since=night_named(visit.session, form["since"]) if form["since"] else None,
        until=night_named(visit.session, form["until"]) if form["until"] else None,
        binding=binding,
        stock=form["stock"] or "white",
        appendix=bool(form["appendix"]),
    )
    format = "pdf" if binding else form["format"]
    folder = visit.site.scratch()
    work = partial(
        downloads.book, visit.library.host, visit.library.path, game, format, options, folder
    )
    page = jobs.JobPage("Binding your book", f"{visit.base}/book")
    return jobs.start(visit, lambda job: visit.library.host.in_process(work), page)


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
