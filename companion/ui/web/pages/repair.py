"""Check the journals folder, and mend what is amiss: what `check` and `recover` do."""

from starlette.responses import Response

from companion.app.writing.editor_drafts import digest
from companion.app.writing.repair import NOTICES, Finding, chosen
from companion.ui.web.visit import Routes, Visit, game_url

routes = Routes()


@routes.get("/repair")
def check(visit: Visit) -> Response:
    found = visit.library.repair().check()
    return visit.page(
        "repair.html",
        found=found,
        amiss=[finding for finding in found if finding.kind not in NOTICES],
        mendable=chosen(found, (), forgetting=False),
        forgettable=chosen(found, (), forgetting=True),
        branches=visit.library.branches,
        name=_finding_key,
    )


@routes.post("/repair")
def mend(visit: Visit) -> Response:
    """Choose a branch, or repair or forget the one finding that the form names."""
    form, repair = visit.form, visit.library.repair()
    found = repair.check()
    if form["branch"]:
        finding, said = repair.choose_branch(found, form["branch"])
        return visit.go(game_url(finding.game or ""), said)
    forgetting = form["do"] == "forget"
    for finding in chosen(found, (), forgetting=forgetting):
        if _finding_key(finding) != form["finding"] or finding.kind == "fork":
            continue
        if forgetting and not form["sure"]:
            question = "Give this up for good? It cannot be brought back."
            return visit.ask_first(question, "Give it up", "/repair", quoted=finding.text)
        return visit.go("/repair", repair.forget(finding) if forgetting else repair.mend(finding))
    return visit.go("/repair", "That has changed since the check. Here is how things stand now.")


def _finding_key(finding: Finding) -> str:
    """A key for a finding, since not all have ids.

    It changes with the finding's text, so a stale page cannot drop anything newer.
    """
    return digest(f"{finding.kind} {finding.what} {finding.text}")
