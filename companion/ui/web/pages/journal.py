"""Read the journal as a book, a night at a time; search it; and read the story so far."""

from collections.abc import Sequence

from markupsafe import Markup
from starlette.responses import Response

from companion.app.play import free_writing
from companion.app.privacy.withheld import by_reason
from companion.app.publishing import interlude_scenes, journal_html
from companion.app.reading.snapshot import Entry
from companion.app.writing.search import Hit
from companion.ui.web.night_calendar import WEEKDAYS, month_of
from companion.ui.web.urls import entry_url
from companion.ui.web.visit import Routes, Visit, game_url

routes = Routes()

_MOST_HITS = 50


@routes.get("/g/{game}/journal")
def journal(visit: Visit) -> Response:
    """Show one night, with private text marked; or, with `public`, as others may read it."""
    session, public = visit.session, bool(visit.query("public"))
    with session.lock:
        entries = session.public_entries() if public else session.entries()
        view = session.public_table() if session.view.kind == "grimoire" else None
    nights = journal_html.nights(entries)
    named = (
        at
        for at, night in enumerate(nights)
        if night.date.isoformat() == visit.query("night")
        or any(entry.id == visit.query("entry") for entry in night.entries)
    )
    at = next(named, len(nights) - 1)
    shown = _without_doubles(nights[at].entries, visit.query("entry")) if nights else []
    with session.lock:
        parts = [interlude_scenes.scene_and_question(entry, session) for entry in shown]
    return visit.page(
        "journal.html",
        entries=[(entry, *part) for entry, part in zip(shown, parts, strict=True)],
        nights=nights,
        at=at,
        month=month_of(nights[at].date, nights) if nights else None,
        weekdays=WEEKDAYS,
        context=journal_html.ProseContext.of(session, shown),
        view=view,
        title=view.wizard.name if view else session.title,
        public=public,
        sought=visit.query("entry"),
        can_reword=free_writing.can_reword,
    )


@routes.get("/g/{game}/withheld")
def withheld(visit: Visit) -> Response:
    session = visit.session
    found = by_reason(session.withheld())
    return visit.page(
        "withheld.html", found=found, view=session.public_table(), entry_url=entry_url
    )


@routes.get("/search")
def search(visit: Visit) -> Response:
    words = visit.query("q").strip()[:500]
    hits = visit.library.search(words, limit=_MOST_HITS) if any(map(str.isalnum, words)) else []
    wizards = {game.id: game.wizard for game in visit.library.games()} if hits else {}
    found = [
        {
            "hit": hit,
            "excerpt": _highlighted_excerpt(hit),
            "wizard": wizards.get(hit.game or "", "") if len(wizards) > 1 else "",
            "url": entry_url(game_url(hit.game), hit.entry) if hit.game and hit.entry else "",
        }
        for hit in hits
    ]
    return visit.page("search.html", words=words, found=found, most=_MOST_HITS)


@routes.get("/g/{game}/recap")
def recap(visit: Visit) -> Response:
    session = visit.session
    return visit.page(
        "recap.html", recap=session.recap(), view=session.public_table(), entry_url=entry_url
    )


def _without_doubles(entries: Sequence[Entry], sought: str) -> list[Entry]:
    """Less each undone entry whose very words were given again, unless a link leads to it."""
    standing = {entry.prose.strip() for entry in entries if not entry.undone}
    return [
        entry
        for entry in entries
        if not (entry.undone and entry.prose.strip() in standing) or entry.id == sought
    ]


def _highlighted_excerpt(hit: Hit) -> Markup:
    """An excerpt with its matches marked, and its private text shaded."""
    html, at = Markup(), 0
    for start, end in hit.spans:
        html += Markup("{}<mark>{}</mark>").format(hit.excerpt[at:start], hit.excerpt[start:end])
        at = end
    parts = (html + hit.excerpt[at:]).split("%%")
    private = Markup('<span class="private">{}</span>')
    return Markup().join(private.format(part) if n % 2 else part for n, part in enumerate(parts))
