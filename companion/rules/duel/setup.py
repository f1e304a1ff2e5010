"""Before the first round: variants, the schools that each knows, and whether it is to the death."""

import re
from collections.abc import Iterable, Sequence

from companion.rules.duel import talk
from companion.rules.duel.move import Beats, DuelMove, title
from companion.rules.duel.state import Beat, Duellist, DuelState
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.chance import Chance
from companion.rules.engine.english import in_words, listed, sentences
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.protocol import Decision, Option, Refusal
from companion.rules.interlude import seats
from companion.rules.packs.interlude_stock import Stock, Variant
from companion.rules.wizard import LINE_LIMIT, one_line

FAVOURITES = 2


def variants(stock: Stock, typed: Iterable[str]) -> tuple[Variant, ...]:
    """The variants that a player has named for one duellist. Raises `Refusal`."""
    known = {_variant_id(v.name): v for v in stock.variants.values()} | dict(stock.variants)
    chosen: dict[str, Variant] = {}
    for name in typed:
        if (variant := known.get(_variant_id(name))) is None:
            choices = ", ".join(stock.variants)
            raise Refusal(f"“{name[:40]}” is not a variant. Choose from: {choices}.")
        chosen[variant.id] = variant
    defining = [v.name for v in chosen.values() if v.weapon or v.knows]
    if any(v.weapon for v in chosen.values()):
        defining += [v.name for v in chosen.values() if v.adds]
    if defining[1:]:
        raise Refusal(f"{listed(defining)} do not go together in one duellist. Keep one.")
    return tuple(chosen.values())


def assign_schools(move: DuelMove, whims: str) -> None:
    """Settle who knows which schools. A rival's favourites follow from `whims`."""
    schools = move.pack.stock.schools
    usual = [school.id for school in schools.values() if school.usual]
    for seat in move.state.seats:
        for variant in seat.variants:
            usual = [school for school in usual if school in (variant.only or usual)] or usual
    favourites = []
    for at, seat in enumerate(move.state.seats):
        known = [] if seat.arms else usual
        liked = Chance(f"{whims}:favourites:{at}").shuffled([*known, *seat.granted])
        move.state = move.state.with_seat(at, schools=(*known, *seat.granted))
        favourites.append(liked[:FAVOURITES] if seat.rival else ())
        if count := _schools_to_choose(move.state.seats[at]):
            if seat.rival:
                _learn(move, at, [school for school in liked if school in known][:count])
            else:
                move.set(agenda=(*move.state.agenda, Beat("schools", at)))
    in_use = {*usual, *(school for seat in move.state.seats for school in seat.schools)}
    move.set(
        favourites=tuple(favourites),
        schools=tuple(school for school in schools.values() if school.id in in_use),
    )


def _variant_id(name: str) -> str:
    return "-".join(name.casefold().replace("_", " ").split())


def _schools_to_choose(seat: Duellist) -> int:
    """How many schools a variant lets this duellist know, or 0 if it sets no limit."""
    return min(max((variant.knows for variant in seat.variants), default=0), len(seat.learnable))


def _specialises(seat: Duellist) -> bool:
    return any(variant.speciality for variant in seat.variants)


def _learn(move: DuelMove, at: int, chosen: Sequence[str]) -> None:
    seat = move.state.seats[at]
    schools = tuple(school for school in seat.schools if school in (*chosen, *seat.granted))
    speciality = chosen[0] if _specialises(seat) else ""
    move.state = move.state.with_seat(at, schools=schools, speciality=speciality)


def _schools_decision(state: DuelState, at: int) -> Decision:
    seat = state.seats[at]
    count, names = (
        _schools_to_choose(seat),
        [state.school(school).name for school in seat.learnable],
    )
    default = Chance(f"{state.seed}:schools:{at}").shuffled(names)[:count]
    prompt = f"Which {in_words(count)} schools does {seat.name} know?"
    if _specialises(seat):
        prompt += " The first is the speciality."
    note = f"Choose from {listed(names)}."
    return Decision(
        "duel.schools", "text", prompt, ", ".join(default), title=title(state), note=note
    )


def _answer_schools(move: DuelMove, at: int, answer: str) -> None:
    state, seat = move.state, move.state.seats[at]
    offered = {state.school(school).name: school for school in seat.learnable}
    known = {name.casefold(): school for name, school in offered.items()}
    line = one_line(answer, "The schools", LINE_LIMIT).casefold()
    whole = "".join(rf"{re.escape(name)}\b|" for name in known)
    words = [word for word in re.findall(rf"{whole}\w+", line) if word != "and"]
    for word in words:
        if word not in known:
            raise Refusal(f"“{word[:40]}” is not a school here. Choose from: {', '.join(offered)}.")
    chosen = list(dict.fromkeys(known[word] for word in words))
    if len(chosen) != _schools_to_choose(seat):
        raise Refusal(f"Name {_schools_to_choose(seat)} different schools. That was {len(chosen)}.")
    _learn(move, at, chosen)


def _meet(move: DuelMove, at: int) -> None:
    """Tell who the duellists are: their variants, their schools and their seconds."""
    state = move.state
    first, parts = state.seats[0], list[str]()
    for place, seat in enumerate(state.seats):
        deeds = [variant.tale for variant in seat.variants if variant.tale]
        if any(variant.knows for variant in seat.variants):
            schools = listed([state.school(school).name for school in seat.schools])
            best = f", and {state.school(seat.speciality).name} best" if seat.speciality else ""
            deeds.append(f"knows {schools}{best}.")
        parts += [seats.does(state.seats, place, deed) for deed in deeds]
        if seat.second:
            parts.append(f"{opening_name(seat.second)} stands as second.")
    move.tell("duel.met", sentences(*parts))
    if first.second:
        move.set(scene=(f"Your second is {first.second}.",))


def _death_decision(state: DuelState, at: int) -> Decision:
    seat = state.seats[at]
    stakes = "if you lose, the game ends" if state.inside else "the loser dies"
    options = (
        Option("no", "Not to the death", note="three injuries defeat a wizard"),
        Option("yes", "To the death", note=f"only if both agree: {stakes}", warning=state.inside),
    )
    prompt = f"{seat.subject}, is it to the death?"
    rival = seat.rival is not None
    return Decision("duel.death", "pick", prompt, "no", options, title=title(state), rival=rival)


def _answer_death(move: DuelMove, at: int, answer: str) -> None:
    move.state = move.state.with_seat(at, deadly=answer == "yes")


def _announce_terms(move: DuelMove, at: int) -> None:
    move.tell("duel.terms", talk.terms(move.state), deadly=move.state.deadly)


BEATS: Beats = {
    "schools": DecisionStep(_schools_decision, _answer_schools),
    "meet": _meet,
    "death": DecisionStep(_death_decision, _answer_death),
    "agree": _announce_terms,
}
