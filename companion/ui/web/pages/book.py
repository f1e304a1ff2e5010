"""Edit the book beside a preview of its pages, and bind it.

The form has two kinds of field. Those of `book_file` are kept with the game. The others, such as
the format, are for one binding, and come back in the page's address.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from companion.app import downloads
from companion.app.jobs import Job
from companion.app.publishing import book_file
from companion.app.publishing.book_outline import outline
from companion.app.publishing.export import (
    ExportOptions,
    gathered,
    night_named,
    night_titles,
    usual_paper,
)
from companion.base.errors import CompanionError
from companion.base.printing import one_line
from companion.ui.web.pages import jobs
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_FOR_ONE_BINDING = (
    *("format", "paper", "stock", "since", "until"),
    *("spells_only", "only_mine", "appendix"),
)
_OF_SEVERAL_LINES = ("dedication", "foreword", "afterword")
_MOST_PAGES = 99_999


@routes.get("/g/{game}/book")
def editor(visit: Visit) -> Response:
    return _editor_page(visit, _binding_fields(visit.query))


@routes.post("/g/{game}/book")
def submit(visit: Visit) -> Response:
    """Keep the choices. Then go where the button says, or start binding the book as a job."""
    session, asked = visit.session, _binding_fields(visit.form.__getitem__)
    seen, here = _seen(visit), f"{visit.base}/book?{urlencode(asked)}".rstrip("?")
    try:
        seen = _keep(visit)
        if (do := visit.form["do"]) in ("keep", "draw", "picture"):
            return visit.go(here if do == "keep" else f"{visit.base}/book/{do}")
        format, options = _format_and_options(visit, asked)
        gathered(session, format, options)  # so that a refusal is shown on the form
    except CompanionError as error:
        return _editor_page(visit, asked, error, seen)
    library, folder = visit.library, visit.site.scratch()
    work = partial(downloads.book, library.host, library.path, session.id, format, options, folder)
    return jobs.start(
        visit, lambda job: library.host.in_process(work), jobs.JobPage("Binding your book", here)
    )


@routes.post("/g/{game}/book/choices")
def keep_choices(visit: Visit) -> Response:
    """Save the form for its script. The reply comes only once the choices are on the disk."""
    try:
        return JSONResponse({"seen": json.dumps(_keep(visit))})
    except CompanionError as error:
        return JSONResponse({"error": str(error)}, REFUSED)


@routes.post("/g/{game}/book/preview")
def set_pages(visit: Visit) -> Response:
    """Set the pages as the form has them, whether or not it has been saved yet."""
    from companion.app.publishing import preview  # which loads PDFium

    try:
        _, options = _format_and_options(visit, _binding_fields(visit.form.__getitem__))
        pages = preview.preview(visit.session, options, _changes(visit))
    except CompanionError as error:
        return JSONResponse({"error": str(error)}, REFUSED)
    told = ("version", "count", "places", "warnings")
    return JSONResponse({name: getattr(pages, name) for name in told})


@routes.get("/g/{game}/book/page")
def page_picture(visit: Visit) -> Response:
    """A page of the preview that has this `version`; or with none, of the book as it is kept."""
    from companion.app.publishing import preview

    if version := visit.query("version"):
        pages = preview.latest(visit.session)
        if not pages or pages.version != version:
            raise HTTPException(404)
    else:
        _, options = _format_and_options(visit, _binding_fields(visit.query))
        pages = preview.preview(visit.session, options)
    return Response(pages.picture(visit.number("page", 1, pages.count, 1)), media_type="image/png")


def _binding_fields(value_of: Callable[[str], str]) -> dict[str, str]:
    return {name: value_of(name) for name in _FOR_ONE_BINDING if value_of(name)}


def _format_and_options(visit: Visit, asked: Mapping[str, str]) -> tuple[str, ExportOptions]:
    format = asked.get("format", "pdf")
    binding = format if format in ("print", "booklet") else ""
    since, until = (
        night_named(visit.session, asked[end]) if end in asked else None
        for end in ("since", "until")
    )
    return "pdf" if binding else format, ExportOptions(
        spells_only="spells_only" in asked,
        paper=asked.get("paper") or usual_paper(binding),
        only_mine="only_mine" in asked,
        since=since,
        until=until,
        binding=binding,
        stock=asked.get("stock", "white"),
        appendix="appendix" in asked,
    )


def _seen(visit: Visit) -> dict[str, str]:
    """The digest of each field that was not empty when this form was last in step with the file."""
    with suppress(ValueError, RecursionError):
        if isinstance(seen := json.loads(visit.form["seen"]), dict):
            return {name: str(each) for name, each in seen.items() if book_file.is_field(name)}
    return {}


def _typed(visit: Visit) -> dict[str, str]:
    """A box that is not ticked is not sent, and so is found only among those that were seen."""
    names = filter(book_file.is_field, (*visit.form.values, *_seen(visit)))
    return {name: visit.form[name] for name in names}


def _changes(visit: Visit) -> dict[str, str]:
    """Only what the player changed here: the rest may have been changed elsewhere since."""
    seen, typed = _seen(visit), _typed(visit).items()
    return {name: value for name, value in typed if book_file.digest(value) != seen.get(name, "")}


def _digests(values: Mapping[str, str]) -> dict[str, str]:
    return {name: book_file.digest(value) for name, value in values.items() if value}


def _keep(visit: Visit) -> dict[str, str]:
    """Save the form's changes, and give what it has then seen."""
    book_file.change(visit.session, _changes(visit), _seen(visit))
    return _digests(_typed(visit))


def _editor_page(
    visit: Visit,
    asked: Mapping[str, str],
    trouble: CompanionError | None = None,
    seen: Mapping[str, str] | None = None,
) -> Response:
    """After `trouble`, the form is shown as it was sent, with what it has `seen`."""
    session = visit.session
    table, nights = session.public_table(), outline(session)
    acts = table.location.acts if table.location else ()
    file = book_file.BookFile(book_file.BookChoices())
    try:
        file = book_file.read(session)
    except CompanionError:
        if not trouble:
            raise
    offered = {f"nights.{night.date}" for night in nights if night.takes_title}
    offered |= {f"acts.{number}" for number in range(1, len(acts) + 1)}
    for entry in (entry for night in nights for entry in night.entries):
        offered.add(f"entries_left_out.{entry.id}")
        offered |= {f"prompts_left_out.{entry.id}"} if entry.prompt else set()
    kept = {
        name: value if name in _OF_SEVERAL_LINES else one_line(value)
        for name, value in file.fields.items()
        if name in offered or ("." not in name and name != "picture")
    }
    return visit.page(
        "export.html",
        REFUSED if trouble else 200,
        typed={**(_typed(visit) if trouble else kept), **asked},
        seen=json.dumps(seen if trouble else _digests(kept)),
        errors={"book": trouble},
        asked=asked,
        view=table,
        outline=nights,
        acts=acts,
        nights=list(night_titles(session).items()),
        designs=book_file.DESIGNS,
        picture=file.choices.picture,
        replaced=file.replaced,
        page=visit.number("page", 1, _MOST_PAGES, 1),
        has_preview=session.host.typesetter is not None,
        binding=_latest_binding(visit),
    )


def _latest_binding(visit: Visit) -> Job | None:
    """The last job that bound this game's book, unless it failed."""
    ours = [
        each
        for each in visit.site.jobs.all()
        if isinstance(each.about, jobs.JobPage)
        and each.about.back.partition("?")[0] == f"{visit.base}/book"
    ]
    return ours[-1].job if ours and not ours[-1].job.error else None
