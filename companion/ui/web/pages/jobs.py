"""Watch slow work: how far it has got, and then its file, its sentence or its trouble."""

import mimetypes
import os
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from companion.app.downloads import Download
from companion.app.jobs import Job
from companion.base.errors import CompanionError
from companion.ui import crash_report
from companion.ui.web.site import WatchedJob
from companion.ui.web.visit import Routes, Visit

routes = Routes()

_LONG_POLL_SECONDS = 15  # for which a script's request waits for the job to change


@dataclass(frozen=True)
class JobPage:
    """What a job's page shows: its caption, the address to go back to, and what follows it."""

    doing: str
    back: str
    then: Callable[[Visit, Job], Response] | None = None  # or else the result is a download


def start(visit: Visit, work: Callable[[Job], Any], page: JobPage) -> Response:
    """Start work as a job, and go to the page that watches it."""
    visit.library.host.show_progress(page.doing, 0)
    return visit.go(f"/jobs/{visit.site.watch(Job(visit.library.host, work), page)}")


def watched(visit: Visit, kind: type) -> WatchedJob:
    """The job that the path names, whose `about` must be a `kind`.

    If the query gives the version that a page shows, as `after`, this waits for the next.
    """
    found = visit.site.jobs.get(visit.part("job"))
    if found is None or not isinstance(found.about, kind):
        raise HTTPException(404)
    if visit.query("after"):
        found.job.wait(_LONG_POLL_SECONDS, visit.number("after", 0, 10**9, 0))
    return found


def trouble_of(job: Job) -> object:
    """A job's error, if any. An unforeseen one is first replaced by its crash report's sentence."""
    if job.error and not isinstance(job.error, CompanionError):
        job.error = CompanionError(crash_report.report(job.error))
    return job.error


@routes.get("/jobs/{job}")
def watch(visit: Visit) -> Response:
    found = watched(visit, JobPage)
    job, page = found.job, found.about
    version, finished = job.version, job.finished
    if finished and page.then:
        return page.then(visit, job)  # type: ignore[no-any-return]
    return visit.page(
        "job.html", job=job, version=version, finished=finished, about=page, trouble=trouble_of(job)
    )


@routes.get("/jobs/{job}/file")
def file(visit: Visit) -> Response:
    made = watched(visit, JobPage).job.result
    if not isinstance(made, Download):
        raise HTTPException(404)
    return download(made.path, made.delivered if visit.request.method == "GET" else None)


def download(path: Path, delivered: Callable[[], None] | None = None) -> Response:
    """A file to save. `delivered` is called once its last byte has been sent."""
    name = os.fsencode(path.name).decode(errors="replace")
    named = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name)}"
    headers = {
        "Content-Disposition": f"attachment; {named}",
        "Content-Length": str(path.stat().st_size),
    }
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return StreamingResponse(_chunks(path, delivered), 200, headers, kind)


async def _chunks(path: Path, delivered: Callable[[], None] | None) -> AsyncIterator[bytes]:
    """Starlette's `FileResponse` reads in a thread, which a host may not have."""
    with path.open("rb") as file:
        while chunk := file.read(2**16):
            yield chunk
    if delivered:
        delivered()
