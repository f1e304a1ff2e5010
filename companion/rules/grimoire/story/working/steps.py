"""Call the last working, buy its face, and turn its three cards."""

from dataclasses import replace
from fractions import Fraction

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.english import in_words
from companion.rules.engine.option_terms import Remark
from companion.rules.engine.percent import percent
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.cast import goal
from companion.rules.grimoire.endings import end_game, end_turn
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.spells.open_spells import add_card, open_spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.grimoire.story.working import odds, prices
from companion.rules.grimoire.story.working.outlook import DRAWS, Outlook, outlook
from companion.rules.grimoire.story.working.prices import WorkingPrice
from companion.rules.grimoire.story_state import Recall, Working
from companion.rules.wizard import Person, role

TITLE = "The last working"
_ADD, _LET_GO = "add", "discard"
_SHUFFLE = "Shuffle the discard pile back into the deck."


def _outlook(state: State, treasure: str = "") -> Outlook:
    found = outlook(state, treasure)
    assert found is not None
    return found


def _offer(move: Move, step: Step) -> None:
    """First ask after what could be a price, if the writing hints that it is gone already."""
    treasure = goal.part(move.state, "treasure")
    kept = treasure.id if treasure and not move.pack.hidden(treasure.name) else ""
    friends = (each.id for suit, each in move.state.present.items() if role(suit) == "friend")
    move.set_story(working_offered=True)
    checks = (Step("lore.check", entity=id) for id in (kept, *friends) if id)
    move.then(*checks, Step("working.call", entity=kept))


def _call_decision(state: State, step: Step) -> Decision:
    now = _outlook(state, step.entity)
    bought = (
        ""
        if now.spell
        else f" The spell that would win begins with the {cards.name(now.face)}, which you do not "
        "hold. To get it, you must first give something up."
    )
    prompt = (
        f"You are one spell short. Will you stake everything on {in_words(DRAWS)} cards? One that "
        f"is out by three or less may be made exact, if you give up something that you love."
        f"{bought}"
    )
    chance = Remark(f"{percent(now.chance)} to win, if you give what it takes")
    options = (
        Option.with_terms(
            "call", "Call the last working", chance, Remark("win or fail, it is the end")
        ),
        Option("wait", "Not yet", note="play on, and call it between any two turns"),
    )
    return Decision("working.call", "pick", prompt, "call", options, title=TITLE)


def _answer_call(move: Move, step: Step, answer: str) -> None:
    if answer != "call":
        return
    state, now = move.state, _outlook(move.state, step.entity)
    move.set(deck=move.shuffled(state.deck + state.discard), discard=())
    move.set_story(working=Working(now.face, DRAWS, step.entity), due=())
    move.note("working.called", "You call the last working.", face=now.face)
    buying = () if now.spell else (Step("working.face"),)
    scene = Step("working.scene", when="call", heading=move.heading(TITLE))
    move.then(scene, *buying, Step("working.turn", instruction=_SHUFFLE))


def _price_option(price: WorkingPrice, outcome: str) -> Option:
    terms = Remark(prices.KINDS[price.kind]), Remark(outcome)
    return Option.with_terms(price.id, f"Give up {price.name}", *terms)


def _face_decision(state: State, step: Step) -> Decision:
    now, options = _outlook(state), []
    for price in now.prices:
        reach = prices.reach([each for each in now.prices if each.kind != price.kind])
        chance = odds.chance(state.deck, now.needs, now.draws, reach)
        options.append(_price_option(price, f"then {percent(chance)} to win"))
    prompt = f"The cards have kept the {cards.name(now.face)} from you. What do you give for it?"
    return Decision("working.face", "pick", prompt, options[0].id, tuple(options), title=TITLE)


def _answer_face(move: Move, step: Step, answer: str) -> None:
    state, now = move.state, _outlook(move.state)
    faces, under = (tuple(f for f in pile if f != now.face) for pile in (state.faces, state.under))
    move.set(faces=faces, under=under)
    open_spell(move, now.face)
    prices.pay(move, next(each for each in now.prices if each.id == answer))


def _turn(move: Move, step: Step) -> None:
    working = move.story.working
    assert working is not None
    if not working.draws or set(move.state.deck) == {cards.JOKER}:
        end_game(move, "working")
        return
    if working.draws < DRAWS:
        end_turn(move, replace(step, action=TITLE))
    if not move.state.ending:
        move.then(Step("draw", pile="deck", instruction=step.instruction), Step("working.drawn"))


def _drawn(move: Move, step: Step) -> None:
    working = move.story.working
    assert working is not None
    move.set_story(working=replace(working, draws=working.draws - 1))
    move.then(Step("working.card", move.state.hand[0], move.state.spell_of(working.face).number))


def _card_decision(state: State, step: Step) -> Decision:
    """The default gives up the least that will do, but never a friend."""
    now, worth = _outlook(state), cards.rank(step.card)
    gap, reach = abs(now.needs - worth), prices.reach(list(now.prices))
    sign = cards.sign(step.card)
    paying = [each for each in now.prices if 0 < gap <= each.reach]
    options = [
        _price_option(each, f"the {sign} counts as {now.needs}, and you win") for each in paying
    ]
    chances = {}
    for id, label, left in ((_ADD, "Add it", now.needs - worth), (_LET_GO, "Let it go", now.needs)):
        if left >= 0:
            chances[id] = odds.chance(state.deck, left, now.draws, reach) if left else Fraction(1)
            options.append(_plain_option(id, label, left, now.draws, percent(chances[id])))
    best = max(chances, key=lambda id: chances[id])
    default = next((each.id for each in paying if each.kind != "friend"), best)
    prompt = f"The {cards.name(now.face)} needs {now.needs}, and the card is worth {worth}."
    left_to_come = (
        f"Cards still to come: {in_words(now.draws)}." if now.draws else "It is the last."
    )
    return Decision("working.card", "pick", prompt, default, tuple(options), TITLE, left_to_come)


def _plain_option(id: str, label: str, left: int, draws: int, chance: str) -> Option:
    if not left:
        return Option(id, label, note="it is exact, and you win")
    if not draws:
        return Option(id, label, note="the working fails")
    what = (
        "the card joins the spell, which then"
        if id == _ADD
        else "the card is not used, and the spell"
    )
    needs = Remark(f"needs {left}", f"{what} needs {left}")
    return Option.with_terms(id, label, needs, Remark(f"then {chance} to win"))


def _answer_card(move: Move, step: Step, answer: str) -> None:
    now, spell = _outlook(move.state), move.state.spell(step.spell)
    price = next((each for each in now.prices if each.id == answer), None)
    if price:
        spell = move.revise(spell, moved=spell.needs - cards.rank(step.card))
        move.note("working.moved", f"The {cards.sign(step.card)} counts as {now.needs}.")
    first: list[Step] = []
    if answer == _LET_GO:
        move.note("refused", f"You let the {cards.sign(step.card)} go.", card=step.card)
        move.discard(step.card, source="hand")
    else:
        first = add_card(move, spell, step.card) or []
    if not move.state.spell(step.spell).needs:
        move.then(*first, Step("completion", spell=step.spell))
    elif now.draws:
        heading = move.heading(TITLE, cards.sign(step.card))
        scene = Step(
            "working.scene", spell=step.spell, when=str(DRAWS - now.draws), heading=heading
        )
        move.then(*first, scene, Step("working.turn"))
    else:
        move.then(Step("working.turn"))
    if price:
        prices.pay(move, price)


def _scene(move: Move, step: Step) -> None:
    facts: dict[str, str | Person] = {}
    recalls: tuple[Recall, ...] = ()
    if given := move.state.entities.get(step.entity):
        facts["who"], recalls = given.as_person, (Recall("lore", given.id),)
    ask(move, Occasion(replace(step, table="working"), facts=facts, recalls=recalls))


STEPS: Steps = {
    "working.offer": _offer,
    "working.call": DecisionStep(_call_decision, _answer_call),
    "working.face": DecisionStep(_face_decision, _answer_face),
    "working.turn": _turn,
    "working.drawn": _drawn,
    "working.card": DecisionStep(_card_decision, _answer_card),
    "working.scene": _scene,
}
