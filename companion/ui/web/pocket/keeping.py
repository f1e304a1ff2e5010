"""Keep safe a journal whose only copy is in a browser: the advice, and a backup in one tap."""

from pathlib import Path

from starlette.responses import JSONResponse, Response

from companion.app.backup import making, status
from companion.app.backup.reports import BackupReport
from companion.base import paths
from companion.ui.web.pages import jobs
from companion.ui.web.site import SharedCache
from companion.ui.web.visit import Routes, Visit

routes = Routes()

_made: SharedCache[BackupReport] = SharedCache(3)


@routes.get("/keeping")
def advice(visit: Visit) -> Response:
    has_games = bool(visit.library.game_ids())
    return visit.page("keeping.html", has_games=has_games, has_report=bool(_reports()))


@routes.get("/keeping/report")
def latest_report(visit: Visit) -> Response:
    """A player here has no other way to the report of an unforeseen error."""
    return jobs.download(max(_reports())) if _reports() else visit.go("/keeping")


def _reports() -> list[Path]:
    return list(paths.data_dir().glob("reports/*.txt"))


@routes.get("/copy")
def words_in_no_backup(visit: Visit) -> Response:
    return JSONResponse({"words": visit.library.backup_status().words})


@routes.post("/copy")
def make(visit: Visit) -> Response:
    """A backup. It does not count until `kept` is told of it, since a share can be cancelled."""
    library, folder = visit.library, visit.site.scratch()
    report = making.back_up(library.host, library.path, folder, "", delivered=False)
    _made.add(folder.name, report)
    response = jobs.download(report.path, report.path.unlink)
    response.headers["Backup"] = folder.name
    return response


@routes.post("/copy/{backup}")
def kept(visit: Visit) -> Response:
    if report := _made.get(visit.part("backup")):
        status.note_backed_up(visit.library.path, report.digests)
    return JSONResponse({})
