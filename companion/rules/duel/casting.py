"""The first half of a round: both choose in secret, and then earn what dice they can by writing.

Rivals choose before people, and nobody writes until both schools are fixed. No choice can
therefore depend on the other's, and the writing, which goes on the page, need not be secret.
"""

from dataclasses import dataclass, replace

from companion.rules.duel import talk, throws
from companion.rules.duel.move import ORDINALS, Beats, DuelMove
from companion.rules.duel.state import Beat, Cast, DuelSpell, DuelState, folded
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.chance import Chance
from companion.rules.engine.english import listed
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.option_terms import PlainSpell, Remark, Term
from companion.rules.engine.protocol import Decision, Option, Refusal, quote_mark
from companion.rules.interlude import seats
from companion.rules.wizard import one_line


@dataclass(frozen=True)
class KnownSpell:
    """One that a duellist can cast without inventing it."""

    id: str
    name: str
    key: str  # of its description
    school: str = ""  # a duelling spell keeps to its own
    fresh: bool = True  # this duel has not seen it, so it earns the die


def known_spells(state: DuelState, at: int) -> list[KnownSpell]:
    """The spells that a duellist can cast without inventing one.

    [House] Each earns the new spell's die once a duel. A duelling spell can be cast again, for no
    die.
    """
    seat = state.seats[at]
    known = [
        KnownSpell(str(number), name, f"spell.{number}")
        for number, name in enumerate(seat.spells, 1)
        if not state.is_used(name)
    ]
    return known + [
        KnownSpell(f"d{number}", each.name, each.key, each.school, not state.is_used(each.name))
        for number, each in enumerate(seat.invented, 1)
        if each.school in seat.schools
    ]


def round_title(state: DuelState, thrown: bool = False) -> str:
    return f"Duel · Round {len(state.exchanges) + (0 if thrown else 1)}"


def _plan_round(move: DuelMove, at: int) -> None:
    table = move.state.seats
    order = sorted(range(len(table)), key=lambda at: table[at].rival is None)
    beats = []
    for at in order:
        if table[at].schools:
            beats.append(Beat("school", at))
        if table[at].rival:
            beats.append(Beat("flourish", at))
    beats.append(Beat("fixed"))
    for at in seats.people(table):
        if table[at].schools:
            beats.append(Beat("embellish", at))
        beats.append(Beat("roleplay", at))
        talk.ask_before(move, at)
    move.then(*beats, Beat("throw"))


def _school_decision(state: DuelState, at: int) -> Decision:
    seat = state.seats[at]
    options = []
    for school in map(state.school, seat.schools):
        beaten = [other.name for other in state.schools if other.id in school.beats]
        beats = f"beats {listed(beaten)}" if beaten else "no advantage, for either side"
        terms: list[Term] = [PlainSpell(school.spell), Remark(beats)]
        if school.id == seat.speciality:
            terms.append(Remark(f"starts at {throws.written(seat.pool(Cast(school.id)))}"))
        options.append(Option.with_terms(school.id, school.name, *terms))
    default = Chance(f"{state.seed}:default:{at}:{len(state.exchanges)}").choice(seat.schools)
    return Decision(
        "duel.school",
        "pick",
        f"{seat.name}, choose a school in secret.",
        default,
        tuple(options),
        title=round_title(state),
        rival=seat.rival is not None,
        alone=seats.alone(state.seats, at),
    )


def _answer_school(move: DuelMove, at: int, school: str) -> None:
    move.state = move.state.with_cast(at, Cast(school))
    text = (
        "" if seats.is_you(move.state.seats, at) else f"{move.state.seats[at].subject} has chosen."
    )
    move.tell("duel.chosen", text, seat=at)


def _flourish_decision(state: DuelState, at: int) -> Decision:
    casts = bool(state.casts[at].school)
    options = (
        Option("none", "Neither"),
        Option("roleplay", "Role-play"),
        Option("spell", "A new spell", casts, "" if casts else "you cast nothing"),
        Option("both", "Both", casts, "" if casts else "you cast nothing"),
    )
    prompt = "Which bonus dice does the rival earn?"
    return Decision("duel.flourish", "pick", prompt, "roleplay", options, rival=True)


def _answer_flourish(move: DuelMove, at: int, answer: str) -> None:
    new, roleplay = answer in ("spell", "both"), answer in ("roleplay", "both")
    _change_cast(move, at, new=new, roleplay=roleplay)


def _announce_choices_made(move: DuelMove, at: int) -> None:
    if len(seats.people(move.state.seats)) > 1:
        move.tell("duel.fixed", "Both choices are made. Everyone may look.")


def _change_cast(move: DuelMove, at: int, **changes: bool | str) -> None:
    cast = replace(move.state.casts[at], **changes)  # type: ignore[arg-type]
    move.state = move.state.with_cast(at, cast)


def _own_spells(state: DuelState, at: int) -> list[KnownSpell]:
    return [each for each in known_spells(state, at) if each.school in ("", state.casts[at].school)]


def _cast_known(move: DuelMove, at: int, spell: KnownSpell) -> None:
    _change_cast(move, at, name=spell.name, new=spell.fresh, key=spell.key)


def _offer_spells(move: DuelMove, at: int) -> None:
    """Ask which spell is cast; or only for a name, if the wizard has completed none."""
    has_completed_spell = any(not spell.school for spell in _own_spells(move.state, at))
    move.then(Beat("spell" if has_completed_spell else "name", at))


def _bonus(state: DuelState, at: int) -> str:
    return f"+1d{state.seats[at].die}"


def _spell_decision(state: DuelState, at: int) -> Decision:
    bonus, school = _bonus(state, at), state.school(state.casts[at].school)
    options = (
        *(
            Option.with_terms(
                spell.id,
                spell.name,
                Remark(bonus),
                Remark("from your grimoire, once a duel"),
                quotation=quote_mark("gist", spell.key),
            )
            for spell in _own_spells(state, at)
            if spell.fresh
        ),
        Option.with_terms("new", "A new spell", Remark(bonus), Remark("name it and describe it")),
        Option("plain", school.spell, note="no bonus"),
    )
    prompt = f"Which spell of {school.name} do you cast?"
    return Decision("duel.spell", "pick", prompt, options[0].id, options, title=round_title(state))


def _answer_spell(move: DuelMove, at: int, answer: str) -> None:
    if answer == "new":
        move.then(Beat("name", at))
    elif answer != "plain":
        _cast_known(move, at, next(s for s in _own_spells(move.state, at) if s.id == answer))


def _name_decision(state: DuelState, at: int) -> Decision:
    school = state.school(state.casts[at].school)
    prompt = f"{state.seats[at].name}, name a new spell of {school.name}."
    note = f"Named and described, it earns {_bonus(state, at)}. Give no name for {school.spell}."
    if known := [spell.name for spell in _own_spells(state, at) if spell.fresh and spell.school]:
        note += f" Name {listed(known, 'or')}, from your grimoire, for the same die."
    if again := [spell.name for spell in _own_spells(state, at) if not spell.fresh]:
        note += f" You can name {listed(again, 'or')} again, for no die."
    return Decision("duel.name", "text", prompt, "", title=round_title(state), note=note)


def _answer_name(move: DuelMove, at: int, answer: str) -> None:
    if not answer.strip():
        return
    name = one_line(answer, "A spell's name")
    state = move.state
    if own := [s for s in _own_spells(state, at) if folded(s.name) == folded(name)]:
        _cast_known(move, at, own[0])
        return
    if state.is_used(name):
        raise Refusal(f"“{name}” is not new to this duel. Think of another name, or give none.")
    _change_cast(move, at, name=name)
    move.then(Beat("describe", at))


def _describe_decision(state: DuelState, at: int) -> Decision:
    cast = state.casts[at]
    prompt = (
        f"{state.seats[at].name} reaches for {state.school(cast.school).name}, "
        f"and for a spell that nobody has seen: {cast.name}. What is it like?"
    )
    if question := talk.question(state, at, "describe"):
        school = state.school(cast.school).name
        prompt = f"{opening_name(cast.name)}, a new spell of {school}. {question}"
    return _bonus_writing_decision(state, at, "duel.describe", prompt)


def _answer_describe(move: DuelMove, at: int, answer: str) -> None:
    if answer.strip():
        state, cast = move.state, move.state.casts[at]
        key = f"{state.seed}.{len(state.exchanges)}.{at}"
        move.write(cast.name, _describe_decision(state, at).prompt, key)
        _change_cast(move, at, new=True)
        spell = DuelSpell(cast.name, cast.school, state.school(cast.school).name, key)
        move.state = move.state.with_seat(at, invented=(*state.seats[at].invented, spell))
    else:
        _change_cast(move, at, name="")


def roleplay_question(state: DuelState, at: int) -> str:
    seat = state.seats[at]
    usual = "What does {name} do or say before the cast?"
    question = next((variant.roleplay for variant in seat.variants if variant.roleplay), usual)
    return talk.question(state, at, "roleplay") or question.replace("{name}", seat.name)


def _roleplay_decision(state: DuelState, at: int) -> Decision:
    prompt = talk.with_description(state.casts[at], roleplay_question(state, at))
    return _bonus_writing_decision(state, at, "duel.roleplay", prompt)


def _answer_roleplay(move: DuelMove, at: int, answer: str) -> None:
    if answer.strip():
        heading = f"Before the {ORDINALS[len(move.state.exchanges)]} exchange"
        move.write(heading, _roleplay_decision(move.state, at).prompt)
        _change_cast(move, at, roleplay=True)


def _bonus_writing_decision(state: DuelState, at: int, decision: str, prompt: str) -> Decision:
    pool = throws.written(state.seats[at].pool(state.casts[at]))
    note = f"Write for {_bonus(state, at)}. So far you throw {pool}."
    return Decision(
        decision, "text", prompt, "", title=round_title(state), note=note, prose=True, optional=True
    )


BEATS: Beats = {
    "round": _plan_round,
    "school": DecisionStep(_school_decision, _answer_school),
    "flourish": DecisionStep(_flourish_decision, _answer_flourish),
    "fixed": _announce_choices_made,
    "embellish": _offer_spells,
    "spell": DecisionStep(_spell_decision, _answer_spell),
    "name": DecisionStep(_name_decision, _answer_name),
    "describe": DecisionStep(_describe_decision, _answer_describe),
    "roleplay": DecisionStep(_roleplay_decision, _answer_roleplay),
}
