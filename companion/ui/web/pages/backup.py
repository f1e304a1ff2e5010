"""Make a backup to download, and restore one: choose the file, unlock it, see the plan, agree."""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from companion.app.backup import archive, making, restoring, set_aside, status
from companion.app.backup.reports import BackupReport, RestoreReport
from companion.app.downloads import Download
from companion.app.jobs import Job
from companion.base.files import read_text
from companion.base.limits import STORED_LIMIT
from companion.base.sizes import file_size
from companion.ui import backup_wording
from companion.ui.web import large_upload
from companion.ui.web.forms import SubmittedForm
from companion.ui.web.pages import jobs
from companion.ui.web.visit import REFUSED, Routes, Visit, game_url

routes = Routes()


@dataclass
class Upload:
    """A backup that the player has sent, on its way to being restored."""

    path: Path
    zipped: Path | None = None  # the file itself, or the zip in it once that is unlocked


@dataclass(frozen=True, kw_only=True)
class RestorePage(jobs.JobPage):
    upload: Upload


@routes.get("/backup")
def choose(visit: Visit, **errors: str) -> Response:
    return visit.page(
        "backup.html",
        REFUSED if errors else 200,
        standing=visit.library.backup_status(),
        has_games=bool(visit.library.game_ids()),
        has_set_aside=bool(set_aside.listing()),
        limit=archive.SIZE_LIMIT,
        wording=backup_wording,
        errors=errors,
        typed={},  # a passphrase is never sent back
    )


@routes.post("/zip")
def make(visit: Visit) -> Response:
    """Start making a backup. Its words count as backed up once it has been downloaded."""
    library, passphrase = visit.library, visit.form["passphrase"]
    if passphrase != visit.form["again"]:
        return choose(visit, again="The two passphrases differ. Type them both again.")
    folder = visit.site.scratch()
    work = partial(making.back_up, library.host, library.path, folder, passphrase, delivered=False)

    def made(job: Job) -> Download:
        report: BackupReport = library.host.in_process(work, job.report)
        held, size = backup_wording.contents(report.contents), file_size(report.size)
        advice = f"It has been read back, and holds {held}, in {size}."

        def delivered() -> None:
            status.note_backed_up(library.path, report.digests)
            library.host.make_durable()

        return Download(report.path, report.warnings, advice, delivered)

    return jobs.start(visit, made, jobs.JobPage("Making your backup", "/backup"))


async def _receive(request: Request) -> Response:
    """Take in a backup. Other forms are read into memory, for which this may be too big."""
    visit = Visit(request, SubmittedForm())
    folder = visit.site.scratch()
    try:
        path = await large_upload.saved(request, folder, archive.SIZE_LIMIT)
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, ClientDisconnect):
            return Response(status_code=400)
        raise
    if path is None:
        return visit.go("/backup", "Choose the file of a backup first.")
    return await visit.library.host.run_blocking(lambda: _look_into(visit, Upload(path), ""))


routes.all.append(Route("/restore", _receive, methods=["POST"]))


def _look_into(visit: Visit, upload: Upload, passphrase: str, undelete: bool = False) -> Response:
    """Start unlocking an upload, and working out what restoring it would do."""
    library, into = visit.library, upload.path.parent / ".unlocked"

    def work(job: Job) -> RestoreReport | None:
        if not upload.zipped and not archive.is_encrypted(upload.path):
            upload.zipped = upload.path
        if not upload.zipped:
            if not passphrase:
                return None
            into.mkdir(exist_ok=True)
            unlock = partial(archive.decrypted, upload.path, into, passphrase, library.host)
            upload.zipped = library.host.in_process(unlock, job.report)
        assert upload.zipped
        plan = partial(restoring.preview, library.path, upload.zipped, undelete=undelete)
        return library.host.in_process(plan, job.report)  # type: ignore[no-any-return]

    then = partial(_plan_page, upload, bool(passphrase), undelete)
    return jobs.start(
        visit, work, RestorePage("Reading the backup", "/backup", then, upload=upload)
    )


def _plan_page(upload: Upload, tried: bool, undelete: bool, visit: Visit, job: Job) -> Response:
    trouble = jobs.trouble_of(job)
    if not upload.zipped and (tried or not trouble):
        errors = {"passphrase": trouble} if trouble else {}
        return visit.page("unlock.html", job=job, name=upload.path.name, errors=errors)
    return _report_page(visit, job, upload, done=False, undelete=undelete)


def _report_page(
    visit: Visit, job: Job, upload: Upload, *, done: bool, undelete: bool = False
) -> Response:
    return visit.page(
        "restore.html",
        job=job,
        report=job.result,
        trouble=jobs.trouble_of(job),
        name=upload.path.name,
        done=done,
        game_url=game_url,
        undelete=undelete,
        wording=backup_wording,
    )


@routes.post("/restore/{job}")
def go_on(visit: Visit) -> Response:
    """Take the passphrase, show the plan the other way, or restore."""
    upload: Upload = jobs.watched(visit, RestorePage).about.upload
    library, undelete = visit.library, bool(visit.form["undelete"])
    if not upload.path.exists():
        return visit.go("/backup", "That backup has been restored. To do it again, send it again.")
    if visit.form["do"] != "restore" or not upload.zipped:
        return _look_into(visit, upload, visit.form["passphrase"], undelete)
    merge = partial(restoring.restore, library.host, library.path, upload.zipped, undelete=undelete)

    def work(job: Job) -> RestoreReport:
        report: RestoreReport = library.host.in_process(merge, job.report)
        shutil.rmtree(upload.path.parent, ignore_errors=True)
        return report

    then = partial(_report_page, upload=upload, done=True)
    return jobs.start(visit, work, jobs.JobPage("Restoring", "/backup", then))


@routes.get("/set-aside")
def list_set_aside(visit: Visit) -> Response:
    return visit.page("set_aside.html", files=set_aside.listing(), file=None)


@routes.get("/set-aside/{id}")
def show_set_aside(visit: Visit) -> Response:
    """A page or a draft as text, and any other file as a download."""
    file = next((each for each in set_aside.listing() if each.id == visit.part("id")), None)
    if file is None:
        raise HTTPException(404)
    if not file.is_text:
        return jobs.download(file.path)
    return visit.page("set_aside.html", file=file, text=read_text(file.path, STORED_LIMIT))
