"""The books and the packs: list them, add one from an upload, and take a book away."""

from functools import partial

from starlette.responses import Response

from companion.app.jobs import Job
from companion.app.shelf import uploads
from companion.base.errors import CompanionError
from companion.ui.web.choices import FormChoices
from companion.ui.web.pages import jobs
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()


@routes.get("/shelf")
def shelf(visit: Visit, typed: dict[str, str] | None = None, **errors: object) -> Response:
    return visit.page(
        "shelf.html",
        REFUSED if errors else 200,
        errors=errors,
        typed=typed or visit.form.typed,
        offered=FormChoices(visit.library),
        book_limit=uploads.BOOK_LIMIT,
        pack_limit=uploads.PACK_LIMIT,
    )


@routes.post("/shelf/books", file_limit=uploads.BOOK_LIMIT)
def add_book(visit: Visit) -> Response:
    if why := _upload_problem(visit, uploads.BOOK_LIMIT):
        return shelf(visit, book=why)
    typed = visit.form.typed
    # The job pops this, so that the uploaded bytes are not held for as long as the job is listed.
    waiting = [partial(uploads.add_book, visit.form.files[0], typed.get("title", ""))]

    def then(later: Visit, job: Job) -> Response:
        if job.result is None:
            return shelf(later, typed, book=jobs.trouble_of(job) or "It was stopped.")
        return later.go("/shelf", f"{job.result.title} is on the shelf.")

    page = jobs.JobPage("Reading your book", "/shelf", then)
    host = visit.library.host
    return jobs.start(visit, lambda job: host.in_process(waiting.pop(), job.report), page)


@routes.post("/shelf/packs", file_limit=uploads.PACK_LIMIT)
def add_pack(visit: Visit) -> Response:
    form = visit.form
    if why := _upload_problem(visit, uploads.PACK_LIMIT):
        return shelf(visit, pack=why)
    try:
        pack = uploads.add_pack(form.files, form["name"], replace=bool(form["replace"]))
    except CompanionError as error:
        return shelf(visit, pack=error)
    return visit.go("/shelf", f"{pack.name} is on the shelf. Choose it when you begin a game.")


@routes.post("/shelf")
def remove_book(visit: Visit) -> Response:
    book = next((b for b in visit.library.books.all() if b.id == visit.form["book"]), None)
    if book and not visit.form["sure"]:
        question = f"Take {book.title} off the shelf? Games that use it go on with our own books."
        return visit.ask_first(question, "Take it off", "/shelf")
    return visit.go("/shelf", book and f"{visit.library.books.remove(book.id).title} is gone.")


@routes.get("/shelf/starter.zip")
def starter(visit: Visit) -> Response:
    named = {"Content-Disposition": 'attachment; filename="my-pack.zip"'}
    return Response(uploads.starter_pack(), media_type="application/zip", headers=named)


def _upload_problem(visit: Visit, limit: int) -> str:
    """Why the form's file cannot be used, or "" if it can."""
    if visit.form.too_big:
        return f"That is over {limit // 10**6} MB, which is the limit. Choose a smaller file."
    return "" if visit.form.files else "No file came. Choose one, and then add it."
