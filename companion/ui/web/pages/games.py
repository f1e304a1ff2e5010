"""Find the game to go on with, list the others, and begin a game, a brunch or a duel."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from companion.app.play.plans import GamePlan, InterludePlan
from companion.app.play.wizard_maker import filled, lines_of, own_lines
from companion.app.saves.game_finder import NoGame
from companion.app.session import Session
from companion.app.story.locations import UNMADE, is_unmade
from companion.base.errors import CompanionError, UserError
from companion.rules.interlude.seats import STRENGTHS
from companion.rules.ruleset import Throw
from companion.rules.seating import SeatRequest
from companion.ui.web.choices import FormChoices
from companion.ui.web.site import SharedCache
from companion.ui.web.visit import REFUSED, Routes, Visit, game_url

routes = Routes()

_SUITS = ("hearts", "diamonds", "clubs", "spades")


@dataclass
class _Offer:
    """The wizard that was last rolled for a visitor."""

    location: str = ""
    lines: dict[str, str] = field(default_factory=dict)


_offers: SharedCache[_Offer] = SharedCache(20)


@routes.get("/")
def home(visit: Visit) -> Response:
    """Go to the visitor's last game, or else the latest, or else to making a wizard."""
    if visit.site.last_game[visit.visitor] in visit.library.game_ids():
        return visit.go(visit.base)
    try:
        return visit.go(game_url(visit.library.find("")))
    except NoGame:
        return visit.go("/new", visit.library.elsewhere() if visit.own else "")


@routes.get("/games")
def games(visit: Visit) -> Response:
    listed = visit.library.games()
    unread = sorted(set(visit.library.game_ids()) - {game.id for game in listed})
    return visit.page("games.html", games=listed, unread=unread, game_url=game_url)


@routes.get("/new")
def new_wizard(visit: Visit) -> Response:
    """Offer a ready-rolled wizard: the same one until a game is begun, so a reload changes none."""
    offer, errors = _offer_to(visit), dict[str, object]()
    known = FormChoices(visit.library).locations
    wanted = _location_asked_for(visit)
    wanted = wanted if wanted in known else ""
    if not offer.lines or offer.location not in ("", *known) or wanted not in ("", offer.location):
        try:
            offer.location = wanted or visit.library.offered_location()
            offer.lines = _rolled_lines(visit, GamePlan(location=offer.location))
        except CompanionError as error:  # a location of the player's own may have a fault
            offer.location, offer.lines = "", _rolled_lines(visit, GamePlan())
            errors["plan"] = error
    chosen = {"book": visit.query("book"), "location": offer.location}
    return _wizard_page(visit, offer.lines, offer.lines | chosen, errors)


def _location_asked_for(visit: Visit) -> str:
    """The one that the link names, or else the world of the ancestor whom it names."""
    ancestor = visit.query("book").removeprefix("heir:")
    is_heir = ancestor in visit.library.game_ids()
    return visit.query("location") or (visit.library.world_of(ancestor) if is_heir else "")


@routes.post("/new")
def begin(visit: Visit) -> Response:
    """Begin a game with the form's wizard; or roll again, as a change of location also does.

    The form also holds each line as it was rolled, which tells those that were edited.
    """
    form = visit.form
    if is_unmade(form["go"]):
        return visit.go("/worlds/new")
    rolled = {
        name.removeprefix("rolled."): form[name]
        for name in form.values
        if name.startswith("rolled.")
    }
    try:
        plan = _plan(visit)
        if form["do"] == "roll" or "go" in form.values:
            return _roll_again(visit, plan, rolled)
        if plan.inherit and not (plan.location or plan.pack):
            plan = replace(plan, location="classic")  # as was chosen, and not the ancestor's world
        game = visit.library.new_game(plan, usual_book=False)
        sheet, errors = filled(game.roll(), form.typed)
        if errors:
            return _wizard_page(visit, rolled, form.typed, dict(errors))
        session = game.begin(sheet)
        _offer_to(visit).lines = {}
        return _go_to_new_game(visit, session)
    except CompanionError as error:
        return _wizard_page(visit, rolled, form.typed, {"plan": error})


def _roll_again(visit: Visit, plan: GamePlan, rolled: dict[str, str]) -> Response:
    """Show the form with a new roll in each line that the player has not made their own."""
    form, offer = visit.form, _offer_to(visit)
    own = own_lines([key for key, text in rolled.items() if form[key] not in ("", text)])
    kept = {key: form[key] for key in own if form[key]}
    values = {text.casefold() for key, text in kept.items() if key.endswith(".value")}
    while True:
        again = _rolled_lines(visit, GamePlan(pack=plan.pack, location=plan.location))
        new = {key: text for key, text in again.items() if key not in kept}
        if values.isdisjoint(new[key].casefold() for key in new if key.endswith(".value")):
            break
    offer.location, offer.lines = plan.location, again | rolled | new
    return _wizard_page(visit, offer.lines, form.typed | new | {"location": plan.location}, {})


@routes.get("/new/{kind}")
def new_interlude(visit: Visit, **errors: object) -> Response:
    if (kind := visit.part("kind")) not in ("bluff", "duel"):
        raise HTTPException(404)
    library = visit.library
    return visit.page(
        "new_interlude.html",
        REFUSED if errors else 200,
        errors=errors,
        kind=kind,
        ticked=visit.form.values,
        typed=visit.form.typed
        or (vars(library.offered_wizard(InterludePlan())) if kind == "bluff" else {}),
        strengths=STRENGTHS,
        variants=library.packs.variants() if kind == "duel" else [],
        packs=FormChoices(library).packs,
    )


@routes.post("/new/{kind}")
def begin_interlude(visit: Visit) -> Response:
    form, library = visit.form, visit.library
    others = [line for line in form["others"].splitlines() if line.strip()]
    rivals = [line for line in form["rivals"].splitlines() if line.strip()]
    strength = next((each for each in STRENGTHS if each == form["strength"]), None)
    try:
        you = SeatRequest(form["name"], form["pronouns"], form["school"])
        plan = InterludePlan(
            [you, *others], rivals, strength, pack=_pack(visit), paper_dice=form["dice"] == "paper"
        )
        if visit.part("kind") == "duel":
            ours, theirs = form.all("variant"), form.all("foe_variant")
            throw: Throw | None = None
            if form["throw"]:
                throw = "sum" if form["throw"] == "sum" else "highest"
            duel = library.new_duel(plan, variants=ours, foe_variants=theirs, throw=throw)
            return _go_to_new_game(visit, duel)
        count = max(visit.number("count", 0, 5, 2), len(rivals))
        return _go_to_new_game(
            visit, library.new_bluff(plan, rivals=count, short=form["length"] != "full")
        )
    except CompanionError as error:
        return new_interlude(visit, plan=error)


def _go_to_new_game(visit: Visit, session: Session) -> Response:
    visit.site.opened(session)
    return visit.go(game_url(session.id))


def _rolled_lines(visit: Visit, plan: GamePlan) -> dict[str, str]:
    """Roll a wizard, and return the text of each line of the sheet by its key."""
    return lines_of(visit.library.new_game(plan, usual_book=False).roll())


def _offer_to(visit: Visit) -> _Offer:
    return _offers.add(f"{visit.visitor} {visit.library.path}", _Offer())


def _wizard_page(
    visit: Visit, rolled: dict[str, str], typed: dict[str, str], errors: dict[str, object]
) -> Response:
    library = visit.library
    games = [game for game in library.games() if game.kind == "grimoire"]
    usual = {"rules": library.settings.rules, "book": typed.get("book") or library.settings.book}
    offered = FormChoices(library)
    return visit.page(
        "new_game.html",
        REFUSED if errors else 200,
        errors=errors,
        rolled=rolled,
        typed=typed if visit.form.values else typed | usual,
        offered=offered,
        place=offered.locations.get(typed.get("location", "")),
        games=games,
        suits=_SUITS,
        unmade=UNMADE,
    )


def _plan(visit: Visit) -> GamePlan:
    """The plan that the form asks for. Only what was offered is taken, so none can name a file."""
    form, choices = visit.form, FormChoices(visit.library)
    book, heir_of = form["book"], form["book"].removeprefix("heir:")
    inherit = heir_of if heir_of != book and heir_of in visit.library.game_ids() else ""
    return GamePlan(
        rules=choices.checked("rules", form["rules"]),
        book="" if inherit else choices.checked("book", book),
        pack=_pack(visit),
        paper=form["cards"] == "paper",
        paper_dice=form["dice"] == "paper",
        inherit=inherit,
        location=choices.checked("location", form["go" if "go" in form.values else "location"]),
    )


def _pack(visit: Visit) -> Path | None:
    if not (id := visit.form["pack"]):
        return None
    for pack in FormChoices(visit.library).packs:
        if pack.id == id:
            return Path(pack.path)
    raise UserError("That pack is no longer on the shelf. Choose another.")
