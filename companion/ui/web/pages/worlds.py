"""The player's own worlds: make one a question at a time, change it, send it, or add one."""

from urllib.parse import quote

from starlette.responses import Response

from companion.app.play import own_world
from companion.app.story import worlds
from companion.app.story.locations import summary_of
from companion.app.story.world_maker import KEYS, WorldMaker, checked, questions_of
from companion.app.story.worlds import World
from companion.base.errors import CompanionError
from companion.base.toml import SIZE_LIMIT
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

_MOST = 2**48  # of a seed, or of rolls


def world_url(world: World) -> str:
    return f"/world/{quote(world.id, safe='')}"


def _play_url(world: World) -> str:
    return f"/new?location={quote(world.id, safe='')}"


@routes.get("/worlds")
def listing(visit: Visit, **errors: object) -> Response:
    return visit.page(
        "worlds.html",
        REFUSED if errors else 200,
        errors=errors,
        worlds=worlds.listing(),
        world_url=world_url,
        limit=SIZE_LIMIT,
    )


@routes.post("/worlds", file_limit=SIZE_LIMIT)
def add(visit: Visit) -> Response:
    if visit.form.too_big:
        return listing(visit, world="That is too big to be a world. Choose its .world.toml file.")
    if not visit.form.files:
        return listing(visit, world="No file came. Choose one, and then add it.")
    try:
        world = worlds.add(visit.form.files[0].data, visit.form.files[0].name)
    except CompanionError as error:
        return listing(visit, world=error)
    return visit.go(world_url(world), "The world is yours to play, and to change.")


@routes.get("/worlds/new")
def first_question(visit: Visit) -> Response:
    return _question_page(visit, WorldMaker(), 0)


@routes.post("/worlds/new")
def answer(visit: Visit) -> Response:
    """Take one answer. The form holds all the earlier ones, so nothing is kept until the last."""
    form, at = visit.form, visit.number("at", 0, len(KEYS) - 1, 0)
    rolls = {key: visit.number(f"rolls.{key}", 0, _MOST, 0) for key in KEYS}
    typed = {key: form[f"typed.{key}"] for key in KEYS if form[f"typed.{key}"]}
    maker, key = WorldMaker(visit.number("seed", 0, _MOST, 0), typed, rolls), KEYS[at]
    if form["do"] == "roll":
        maker.roll_again(key)
        return _question_page(visit, maker, at)
    try:
        maker.answer(key, form["answer"].strip() or maker.rolled(key))
        if form["do"] == "back":
            return _question_page(visit, maker, max(at - 1, 0))
        if at + 1 < len(KEYS):
            return _question_page(visit, maker, at + 1)
        return visit.go(_play_url(worlds.keep(maker)), "Your world is kept. Now for its wizard.")
    except CompanionError as error:
        return _question_page(visit, maker, at, answer=error)


def _question_page(visit: Visit, maker: WorldMaker, at: int, **errors: object) -> Response:
    questions, rolled = maker.questions(), maker.rolled(KEYS[at])
    own = "" if questions[at].answer == rolled else questions[at].answer
    return visit.page(
        "new_world.html",
        REFUSED if errors else 200,
        errors=errors,
        typed={"answer": visit.form["answer"] if errors else own},
        rolled=rolled,
        summary=summary_of,
        maker=maker,
        at=at,
        questions=questions,
    )


@routes.get("/world/{world}")
def show(visit: Visit, **errors: object) -> Response:
    world = worlds.find(visit.part("world"))
    return visit.page(
        "world.html",
        REFUSED if errors else 200,
        errors=errors,
        world=world,
        address=world_url(world),
        play=_play_url(world),
        questions=questions_of(world.answers),
        occasions=worlds.OCCASIONS,
        struck=worlds.struck_texts(world),
    )


@routes.post("/world/{world}")
def change(visit: Visit) -> Response:
    world, form = worlds.find(visit.part("world")), visit.form
    answers = {key: form[key] for key in KEYS if form[key].strip() not in ("", world.answers[key])}
    errors: dict[str, object] = {}
    for key, text in answers.items():
        try:
            checked(key, text)
        except CompanionError as error:
            errors[key] = error
    if errors:
        return show(visit, **errors)
    worlds.change(world.id, answers)
    return visit.go(world_url(world), "It is changed, for every game that you begin from now on.")


@routes.post("/world/{world}/prompts")
def change_prompts(visit: Visit) -> Response:
    world, form = worlds.find(visit.part("world")), visit.form
    if form["restore"]:
        worlds.restore(world.id, form["restore"])
        return visit.go(world_url(world), "That prompt may be dealt again.")
    if form["strike"]:
        worlds.strike(world.id, form["strike"])
        return visit.go(world_url(world), "That prompt is struck out.")
    try:
        worlds.add_prompt(world.id, form["prompt"], form["table"])
    except CompanionError as error:
        return show(visit, prompt=error)
    return visit.go(world_url(world), "Your prompt is in the world.")


@routes.get("/world/{world}/file")
def file(visit: Visit) -> Response:
    world = worlds.find(visit.part("world"))
    named = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(world.file_name)}"}
    return Response(worlds.as_file(world.id), media_type="application/toml", headers=named)


@routes.post("/world/{world}/remove")
def remove(visit: Visit) -> Response:
    world = worlds.find(visit.part("world"))
    if not visit.form["sure"]:
        question = "Take this world off the shelf? Games that are set in it go on."
        return visit.ask_first(question, "Take it off", world_url(world))
    worlds.remove(world.id)
    return visit.go("/worlds", "The world is off the shelf.")


@routes.get("/g/{game}/world")
def in_play(visit: Visit, **errors: object) -> Response:
    """The prompt on the table, to strike out, and a line on which to add one."""
    session = visit.session
    with session.lock:
        if (world := own_world.of_game(session)) is None:
            return visit.go(visit.base, "This game is not set in one of your own worlds.")
        decision, head = session.decision, session.head
        asked = decision.prompt if decision and own_world.strikable(session) else ""
    return visit.page(
        "world_prompts.html",
        REFUSED if errors else 200,
        errors=errors,
        world=world,
        address=world_url(world),
        asked=asked,
        head=head,
        occasions=worlds.OCCASIONS,
    )


@routes.post("/g/{game}/world")
def change_in_play(visit: Visit) -> Response:
    session, form = visit.session, visit.form
    if (world := own_world.of_game(session)) is None:
        return in_play(visit)
    if form["do"] == "strike":
        with session.lock:
            own_world.strike_from_game(session, head=form["head"])
        return visit.go(visit.base, "That prompt is struck out of this world for good.")
    try:
        worlds.add_prompt(world.id, form["prompt"], form["table"])
    except CompanionError as error:
        return in_play(visit, prompt=error)
    return visit.go(visit.base, "Your prompt is in the world, and will come up soon.")
