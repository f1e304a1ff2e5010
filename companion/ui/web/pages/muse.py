"""Call the muse. Its panel is a page of its own, which a script lifts in beside the editor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from starlette.responses import Response

from companion.app.jobs import Job
from companion.app.play import free_writing
from companion.app.quoting.muse_mark import appended, marked
from companion.app.writing.attachments import PICTURE_LIMIT
from companion.app.writing.editor_drafts import FREE, at_entry, at_scene, digest
from companion.base.errors import UserError
from companion.ui.web import attached, editor
from companion.ui.web.pages import jobs
from companion.ui.web.urls import place_url
from companion.ui.web.visit import Routes, Visit

if TYPE_CHECKING:
    from companion.app.muse.game_muse import Muse
    from companion.app.muse.gameless_muse import GamelessMuse

routes = Routes()

_QUICK_REPLY = 0.25  # seconds: a reply as quick as this is shown with no wait before it
_LARGE = "large-spell"  # asks for spell ideas from the large model


@dataclass(frozen=True)
class MuseCall:
    """One request to the muse, kept with its job so that it can be shown and repeated."""

    help: str  # ask, spell, recall, reread, fit or setup
    muse: "Muse | GamelessMuse"
    work: Callable[[Job], Any]  # it adds each question, idea or passage to the job
    back: str  # the address of the page that called it
    place: str = ""  # of the editor that called it
    text: str = ""  # what that editor held
    game_url: str = ""  # empty when the muse is called with no game
    prompt: str = ""  # which that editor answers


@routes.get("/g/{game}/muse")
def muse_page(visit: Visit) -> Response:
    settings = visit.session.settings
    return visit.page("muse.html", call=None, on=settings.muse, can_reread=bool(settings.muse_url))


@routes.post("/g/{game}/muse", file_limit=PICTURE_LIMIT)
def call(visit: Visit) -> Response:
    """Save the editor's draft, and start the muse on the kind of help that the form asks for."""
    session, form = visit.session, visit.form
    editor.keep_sent(visit)
    muse, place, text = session.muse, form["place"], form["text"]
    prompt, back = _prompt_and_page(visit, place)
    large = form["help"] == _LARGE
    help = form["help"] if form["help"] in ("spell", "recall", "reread", "fit") else "ask"
    help = "spell" if large else help

    def work(job: Job) -> Any:
        if help == "spell":
            words, lens = muse.likeliest_spell()
            if not words:
                raise UserError("No spell has words of power yet. Add a card to one first.")
            return muse.spell(words, lens, job.report, job.add, large=large)
        if help == "recall":
            found = muse.recall(form["query"] or prompt or text, job.report)
            job.items += found.passages
            return found
        if help == "reread":
            read = muse.reread(prompt, text, job.report)
            job.items += read.findings
            return read
        if help == "fit":
            job.add(fitted := muse.fit(prompt, text, job.report))
            return fitted
        if place:
            return muse.ask(prompt, text, job.report, job.add)
        return muse.ask_of_latest(job.report, job.add)

    return _start(visit, MuseCall(help, muse, work, back, place, text, visit.base, prompt))


@routes.post("/muse")
def call_with_no_game(visit: Visit) -> Response:
    """Ask for ideas for a spell from the generator, or else set the muse up."""
    muse, form = visit.library.muse, visit.form
    large = form["help"] == _LARGE

    def ideas(job: Job) -> Any:
        found = muse.spell(form["words"].split(), form["lens"], job.report, large=large)
        job.items += found.ideas
        return found

    if form["help"] == "spell" or large:
        return _start(visit, MuseCall("spell", muse, ideas, "/generator"))
    return _start(visit, MuseCall("setup", muse, lambda job: muse.set_up(job.report), "/settings"))


@routes.get("/muse/{job}")
def panel(visit: Visit) -> Response:
    """Show what the muse has given so far, or its request for consent."""
    found = jobs.watched(visit, MuseCall)
    job, called = found.job, found.about
    version, finished = job.version, job.finished
    return visit.page(
        "muse.html",
        call=called,
        job=job,
        version=version,
        finished=finished,
        consent=getattr(job.error, "consent", None),
        trouble=jobs.trouble_of(job),
        replaces=digest(called.text),
        game=called.game_url,
        can_reread=getattr(called.muse, "can_reread", False),
    )


@routes.post("/muse/{job}")
def reply(visit: Visit) -> Response:
    """Give or refuse consent, stop the muse, or ask the same again."""
    found = jobs.watched(visit, MuseCall)
    job, called, said = found.job, found.about, visit.form["reply"]
    if said == "stop":
        job.stop()
        getattr(called.muse, "cancel", lambda: None)()
        return visit.go(called.back)
    if consent := getattr(job.error, "consent", None):
        called.muse.decide(consent, said == "yes")
    return _start(visit, called)


@routes.post("/g/{game}/muse/{job}/take", file_limit=PICTURE_LIMIT)
def take(visit: Visit) -> Response:
    """Put a question, an idea or a fitted prompt in the draft, marked as the muse's."""
    found = jobs.watched(visit, MuseCall)
    text, pictures = attached.split(visit.form["text"])
    for item in found.job.items[visit.number("take", 0, 99, 0) :][:1]:
        if found.about.help == "spell":
            text = appended(text, visit.session.muse.take_idea(item.name, item.effect))
        elif found.about.help == "ask":
            text = appended(text, marked(item))
        elif found.about.help == "fit":
            text = item.heading(text)
        else:
            break
        editor.keep_sent(visit, attached.joined(text, pictures))
    return visit.go(found.about.back)


def _start(visit: Visit, called: MuseCall) -> Response:
    job = Job(visit.library.host, called.work)
    job.wait(_QUICK_REPLY)
    return visit.go(f"/muse/{visit.site.watch(job, called)}")


def _prompt_and_page(visit: Visit, place: str) -> tuple[str, str]:
    """The prompt that an editor answers, and its page."""
    if place == FREE:
        return "", place_url(visit.base, place)
    if place.startswith(at_scene("")):
        return visit.form["was"], place_url(visit.base, place)
    if place.startswith(at_entry("")):
        entry = free_writing.entry_named(visit.session, place.removeprefix(at_entry("")))
        return entry.prompt, place_url(visit.base, place)
    decision = visit.session.decision
    prompt = decision.prompt if decision and decision.prose else ""
    return prompt, visit.base if place else f"{visit.base}/muse"
