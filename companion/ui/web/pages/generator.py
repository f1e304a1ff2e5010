"""Deal a whole spell, or draw words of power, with no game."""

import secrets

from starlette.responses import Response

from companion.tools import spell_generator
from companion.ui.web.choices import FormChoices
from companion.ui.web.visit import Routes, Visit

routes = Routes()

_RUNS = 6


@routes.get("/generator")
def generator(visit: Visit) -> Response:
    """Deal a spell or words. The seed is in the address, so Back and a bookmark give the same."""
    offered, again = FormChoices(visit.library), secrets.randbits(40)
    if not visit.query("seed"):
        return visit.go(f"/generator?seed={again}")
    book, seed = offered.checked("book", visit.query("book")), visit.number("seed", 0, 2**60, 0)
    length, runs, spell = visit.number("length", 1, 10, 5), [], None
    chosen = visit.library.book_named(book)
    if visit.query("make") == "words":
        runs = spell_generator.draw_words(chosen, length, _RUNS, seed)
    else:
        spell = spell_generator.generate_spells(chosen, 1, seed)[0].spell
    return visit.page(
        "generator.html",
        offered=offered,
        typed={"book": book, "length": str(length)},
        again=again,
        runs=runs,
        spell=spell,
        muse=visit.library.settings.muse,
    )
