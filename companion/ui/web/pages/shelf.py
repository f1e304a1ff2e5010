"""The books and the packs: list them, add one from an upload, and take a book away."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property, partial

from starlette.responses import Response

from companion.app import uploads
from companion.app.books import Book
from companion.app.jobs import Job, in_process
from companion.app.library import Library
from companion.app.locations import LocationSummary
from companion.app.packs import PackSummary
from companion.base.errors import CompanionError, UserError
from companion.ui.web.pages import jobs
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()


@dataclass
class Offered:
    """What a page lets the player choose among. Nothing else is taken from a form."""

    library: Library

    @cached_property
    def books(self) -> list[Book]:
        return self.library.books.all()

    @cached_property
    def packs(self) -> list[PackSummary]:
        """The player's own."""
        return self.library.packs.added()

    @cached_property
    def locations(self) -> dict[str, LocationSummary]:
        return {each.id: each for each in self.library.locations()}

    @cached_property
    def rules(self) -> dict[str, str]:
        """Each ruleset's description. The player's own is there if the settings name one."""
        found = {ruleset.name: ruleset.description for ruleset in self.library.packs.rulesets()}
        return found if self.library.settings.rules in found else found | {"": "Your own ruleset."}

    def checked(self, what: str, id: str) -> str:
        known: dict[str, Callable[[], Container[str]]] = {
            "rules": lambda: self.rules,
            "location": lambda: self.locations,
            "book": lambda: [book.id for book in self.books],
        }
        if id and id not in known[what]():
            raise UserError(f"That choice of {what} is not on offer here. Choose from the list.")
        return id


@routes.get("/shelf")
def shelf(visit: Visit, typed: dict[str, str] | None = None, **errors: object) -> Response:
    return visit.page(
        "shelf.html",
        REFUSED if errors else 200,
        errors=errors,
        typed=typed or visit.form.typed,
        offered=Offered(visit.library),
        book_limit=uploads.BOOK_LIMIT,
        pack_limit=uploads.PACK_LIMIT,
    )


@routes.post("/shelf/books", file_limit=uploads.BOOK_LIMIT)
def add_book(visit: Visit) -> Response:
    if why := _no_file(visit, uploads.BOOK_LIMIT):
        return shelf(visit, book=why)
    typed = visit.form.typed
    waiting = [partial(uploads.add_book, visit.form.files[0], typed.get("title", ""))]

    def then(later: Visit, job: Job) -> Response:
        if job.result is None:
            return shelf(later, typed, book=jobs.trouble_of(job) or "It was stopped.")
        return later.go("/shelf", f"{job.result.title} is on the shelf.")

    page = jobs.JobPage("Reading your book", "/shelf", then)
    return jobs.start(visit, lambda job: in_process(waiting.pop(), job.report), page)


@routes.post("/shelf/packs", file_limit=uploads.PACK_LIMIT)
def add_pack(visit: Visit) -> Response:
    form = visit.form
    if why := _no_file(visit, uploads.PACK_LIMIT):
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


def _no_file(visit: Visit, limit: int) -> str:
    if visit.form.too_big:
        return f"That is over {limit // 10**6} MB, which is the limit. Choose a smaller file."
    return "" if visit.form.files else "No file came. Choose one, and then add it."
