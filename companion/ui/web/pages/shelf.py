"""The books and the packs: list them, add or remove one, and move a book's ends."""

from functools import partial

from starlette.exceptions import HTTPException
from starlette.responses import Response

from companion.app.jobs import Job
from companion.app.shelf import uploads
from companion.app.shelf.books import BookBounds, Bookshelf, Edge, excerpt
from companion.base.errors import CompanionError
from companion.ui.web.choices import FormChoices
from companion.ui.web.pages import jobs
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_PASSAGES = 4  # shown on each side of a place in a book
_SHOWN = 140  # characters of each


@routes.get("/shelf")
def shelf(visit: Visit, typed: dict[str, str] | None = None, **errors: object) -> Response:
    return visit.page(
        "shelf.html",
        REFUSED if errors else 200,
        errors=errors,
        typed=typed or visit.form.typed,
        offered=FormChoices(visit.library),
        ends=visit.library.books.ends,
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
        question = f"Take {book.label} off the shelf? Games that use it go on with our own books."
        return visit.ask_first(question, "Take it off", "/shelf")
    return visit.go("/shelf", book and f"{visit.library.books.remove(book.id).title} is gone.")


@routes.post("/shelf/packs/remove")
def remove_pack(visit: Visit) -> Response:
    pack = next((p for p in visit.library.packs.added() if p.id == visit.form["pack"]), None)
    if pack and not visit.form["sure"]:
        question = f"Take {pack.name or pack.id} off the shelf? Games that use it keep it."
        return visit.ask_first(question, "Take it off", "/shelf")
    if pack:
        visit.library.packs.remove(pack.id)
    return visit.go("/shelf", pack and f"{pack.name or pack.id} is off the shelf.")


@routes.get("/shelf/books/{book}/{edge}")
def book_edge(visit: Visit) -> Response:
    """The passages around a book's beginning or end, some words in it, or a place."""
    bounds, edge = _bounds_and_edge(visit)
    present = bounds.begin if edge == "begin" else bounds.end - 1
    place, errors = visit.number("at", 0, len(bounds.whole), present), {}
    if words := visit.query("words").strip():
        try:
            place = bounds.place_of(words, edge)
        except CompanionError as error:
            errors["words"] = error
    before, after = bounds.around(place, 2 * _PASSAGES + 1)
    return visit.page(
        "book_edge.html",
        book=bounds.book,
        edge=edge,
        words=words,
        errors=errors,
        excerpt=_shortened,
        passages=before[-_PASSAGES:] + after[: _PASSAGES + 1],
        present=bounds.around(present, 1)[1][0].start,
        earlier=before[-2 * _PASSAGES :][0].start if len(before) > _PASSAGES else None,
        later=after[-1].start if len(after) > _PASSAGES + 1 else None,
    )


@routes.post("/shelf/books/{book}/{edge}")
def move_book_edge(visit: Visit) -> Response:
    bounds, edge = _bounds_and_edge(visit)
    at = visit.number("at", 0, len(bounds.whole), -1)
    begin, end = (at if edge == each and at >= 0 else None for each in ("begin", "end"))
    reset = bool(visit.form["reset"])
    work = partial(Bookshelf().trim, bounds.book.id, begin=begin, end=end, reset=reset)

    def then(later: Visit, job: Job) -> Response:
        if job.result is None:
            return later.go(visit.request.url.path, jobs.trouble_of(job) or "It was stopped.")
        said = "begins and ends as it did at first" if reset else f"now {edge}s where you chose"
        return later.go("/shelf", f"{job.result.label} {said}.")

    page, host = jobs.JobPage("Reading your book", "/shelf", then), visit.library.host
    return jobs.start(visit, lambda job: host.in_process(work, job.report), page)


@routes.get("/shelf/starter.zip")
def starter(visit: Visit) -> Response:
    named = {"Content-Disposition": 'attachment; filename="my-pack.zip"'}
    return Response(uploads.starter_pack(), media_type="application/zip", headers=named)


def _bounds_and_edge(visit: Visit) -> tuple[BookBounds, Edge]:
    books, edge = visit.library.books, visit.part("edge")
    if edge not in ("begin", "end") or visit.part("book") not in {b.id for b in books.all()}:
        raise HTTPException(404)
    return books.bounds(visit.part("book")), "begin" if edge == "begin" else "end"


def _shortened(passage: str, edge: Edge) -> str:
    if len(passage) <= _SHOWN:
        return passage
    words = excerpt(passage, edge, _SHOWN)
    return f"{words}…" if edge == "begin" else f"…{words}"


def _upload_problem(visit: Visit, limit: int) -> str:
    """Why the form's file cannot be used, or "" if it can."""
    if visit.form.too_big:
        return f"That is over {limit // 10**6} MB, which is the limit. Choose a smaller file."
    return "" if visit.form.files else "No file came. Choose one, and then add it."
