"""Make the book in any format, or a zip of all the journals, to be downloaded."""

from functools import partial

from starlette.responses import Response

from companion.app import downloads
from companion.app.export import ExportOptions
from companion.app.jobs import in_process
from companion.ui.web.pages import jobs
from companion.ui.web.visit import Routes, Visit

routes = Routes()


@routes.get("/g/{game}/book")
def choose(visit: Visit) -> Response:
    return visit.page("export.html", view=visit.session.table)


@routes.post("/g/{game}/book")
def bind(visit: Visit) -> Response:
    form, game = visit.form, visit.session.id
    options = ExportOptions(
        spells_only=bool(form["spells_only"]),
        prompts=bool(form["prompts"]),
        mechanics=bool(form["mechanics"]),
        paper=form["paper"] or "a5",
    )
    folder = visit.site.scratch()
    work = partial(downloads.book, visit.library.path, game, form["format"], options, folder)
    page = jobs.JobPage("Binding your book", f"{visit.base}/book")
    return jobs.start(visit, lambda job: in_process(work), page)


@routes.post("/zip")
def whole_journal(visit: Visit) -> Response:
    work = partial(downloads.whole_journal, visit.library.path, visit.site.scratch())
    page = jobs.JobPage("Packing your journals", "/contents")
    return jobs.start(visit, lambda job: in_process(work, job.report), page)
