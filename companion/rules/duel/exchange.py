"""The second half of a round: the spells are shown and thrown, and somebody is injured."""

from dataclasses import replace

from companion.rules import seats
from companion.rules.chance import Chance
from companion.rules.duel import throws
from companion.rules.duel.casting import round_title
from companion.rules.duel.move import ORDINALS, Beats, DecisionBeat, DuelMove, nth_injury
from companion.rules.duel.state import INJURIES, Beat, Cast, DuelState, Exchange
from companion.rules.grammar import opening_name
from companion.rules.protocol import Decision


def _throw(field: DuelMove, at: int) -> None:
    told = [text for at in (0, 1) for text in _flourishes(field, at)]
    state = field.state
    exchange = _thrown(state)
    winner, loser = exchange.winner, 1 - exchange.winner
    field.set(exchanges=(*state.exchanges, exchange), casts=(Cast(), Cast()))
    field.state = field.state.with_seat(loser, injuries=state.seats[loser].injuries + 1)
    schools = [cast.school for cast in exchange.casts]
    text = " ".join((*told, _meeting(field, exchange)))
    field.narrate("duel.shown", text, fresh=True, schools=schools, spells=list(exchange.spells))
    field.tell(
        "duel.thrown",
        _reckoning(field.state, exchange),
        dice=[list(dice) for dice in exchange.dice],
        advantage=exchange.advantage,
        ties=exchange.ties,
        winner=winner,
    )
    field.then(
        Beat("stock-account" if state.seats[winner].rival else "account", winner),
        Beat("stock-injury" if state.seats[loser].rival else "injury", loser),
        Beat("after"),
    )


def _flourishes(field: DuelMove, at: int) -> list[str]:
    """What a rival says and invents for its bonus dice."""
    state = field.state
    seat, cast = state.seats[at], state.casts[at]
    if seat.rival is None:
        return []
    names, told = {"speaker": seat, "other": state.seats[1 - at]}, []
    if cast.roleplay:
        voice = seat.arms.voice if seat.arms else seat.rival.temper
        told.append(field.say(f"duel.roleplay.{voice}", **names))
    if cast.new:
        unused = [i for i in field.pack.stock.inventions(cast.school) if not state.is_used(i.name)]
        cast = replace(cast, new=False)
        if unused:
            invention = Chance(f"{state.seed}:invention:{len(state.exchanges)}").choice(unused)
            cast = replace(cast, name=invention.name, new=True)
            unveiling = field.say("duel.unveil", spell=invention.name, **names)
            told += [unveiling, field.fill(invention.text, **names)]
        field.state = field.state.with_cast(at, cast)
    return told


def _thrown(state: DuelState) -> Exchange:
    """[House] Ties are thrown again."""
    casts, advantage, spells = state.casts, None, []
    for at, (seat, cast) in enumerate(zip(state.seats, casts, strict=True)):
        if seat.arms:
            spells.append(seat.arms.weapon)
            continue
        school = state.school(cast.school)
        spells.append(cast.name or school.spell)
        if casts[1 - at].school in school.beats:
            advantage = at
    pools = tuple(seat.pool(casts[at], advantage == at) for at, seat in enumerate(state.seats))
    chance, ties = Chance(f"{state.seed}:throw:{len(state.exchanges)}"), 0
    while True:
        dice = tuple(tuple(chance.die(sides) for sides in pool) for pool in pools)
        first, second = (throws.worth(pips, state.throw) for pips in dice)
        if first != second:
            return Exchange(casts, tuple(spells), advantage, pools, dice, ties, int(second > first))
        ties += 1


def _meeting(field: DuelMove, exchange: Exchange) -> str:
    state, winner = field.state, exchange.winner
    ours, theirs = (f"{state.seats[at].name}'s {_bare(exchange.spells[at])}" for at in (0, 1))
    parts = [opening_name(field.say("duel.meeting", spell=ours, counter=theirs))]
    if exchange.ties:
        parts.append(field.say("duel.tie"))
    if (at := exchange.advantage) is not None:
        strong, weak = (state.school(exchange.casts[s].school).name for s in (at, 1 - at))
        topic = "duel.advantage" if at == winner else "duel.upset"
        parts.append(field.say(topic, school=strong, counter=weak))
    return " ".join(parts)


def _bare(spell: str) -> str:
    return spell[4:] if spell.lower().startswith("the ") else spell


def _reckoning(state: DuelState, exchange: Exchange) -> str:
    parts = []
    for at, seat in enumerate(state.seats):
        cast, dice = exchange.casts[at], exchange.dice[at]
        earned = {"new spell": cast.new, "role-play": cast.roleplay}
        earned["advantage"] = exchange.advantage == at
        why = f" ({', '.join(k for k in earned if earned[k])})" * any(earned.values())
        total = f" = {sum(dice)}" * (state.throw == "sum" and len(dice) > 1)
        pool = throws.written(exchange.pools[at])
        parts.append(f"{seat.subject} throws {pool}{why}: {' '.join(map(str, dice))}{total}.")
    loser = state.seats[1 - exchange.winner]
    return f"{' '.join(parts)} {loser.subject} takes injury {loser.injuries} of {INJURIES}."


def _winning_voice(state: DuelState) -> str:
    exchange = state.exchanges[-1]
    arms = state.seats[exchange.winner].arms
    return arms.voice if arms else exchange.casts[exchange.winner].school


def _stock_account(field: DuelMove, at: int) -> None:
    table, topic = field.state.seats, f"duel.account.{_winning_voice(field.state)}"
    field.narrate("duel.account", field.say(topic, speaker=table[at], other=table[1 - at]), seat=at)


def _stock_injury(field: DuelMove, at: int) -> None:
    table, topic = field.state.seats, f"duel.injury.{_winning_voice(field.state)}"
    field.narrate("duel.injury", field.say(topic, speaker=table[at], other=table[1 - at]), seat=at)


def _put_account(state: DuelState, at: int) -> Decision:
    spell = _bare(state.exchanges[-1].spells[at])
    return _writing(
        state, "duel.account", f"How does {state.seats[at].name}'s {spell} win through?"
    )


def _take_account(field: DuelMove, at: int, answer: str) -> None:
    state = field.state
    if answer.strip():
        heading = f"The {ORDINALS[len(state.exchanges) - 1]} exchange"
        field.write(heading, _put_account(state, at).prompt)
    else:
        field.keep(field.say("duel.hit", speaker=state.seats[at], other=state.seats[1 - at]))


def _put_injury(state: DuelState, at: int) -> Decision:
    return _writing(state, "duel.injury", f"What is {nth_injury(state.seats[at])}?")


def _take_injury(field: DuelMove, at: int, answer: str) -> None:
    injury = nth_injury(field.state.seats[at])
    if answer.strip():
        field.write(injury, _put_injury(field.state, at).prompt)
    else:
        field.keep(f"It is {injury}.")


def _writing(state: DuelState, decision: str, prompt: str) -> Decision:
    title = round_title(state, thrown=True)
    return Decision(decision, "text", prompt, "", title=title, prose=True, optional=True)


def _after(field: DuelMove, at: int) -> None:
    state, exchange = field.state, field.state.exchanges[-1]
    at = 1 - exchange.winner
    winner, loser = state.seats[exchange.winner], state.seats[at]
    if loser.injuries >= INJURIES:
        _end(field, exchange.winner)
        return
    if any(variant.takes_school for variant in winner.variants) and loser.schools[1:]:
        lost = state.school(exchange.casts[at].school)
        field.state = state.with_seat(at, schools=tuple(s for s in loser.schools if s != lost.id))
        text = field.say("duel.stripped", speaker=winner, other=loser, school=lost.name)
        field.narrate("duel.stripped", text, seat=at, school=lost.id)
    field.then(Beat("round"))


def _end(field: DuelMove, at: int) -> None:
    field.set(winner=at)
    state = field.state
    winner, loser = state.seats[at], state.seats[1 - at]
    text = field.say("duel.killed" if state.deadly else "duel.beaten", speaker=winner, other=loser)
    field.narrate("duel.ended", text, fresh=True, winner=at, deadly=state.deadly)
    field.write("The end of the duel")
    if winner.rival is None:
        field.ask_closing("duel", "won", winner, loser)
    elif seats.people(state.seats):
        table, when = ("ending", "duel") if state.deadly else ("duel", "lost")
        field.ask_closing(table, when, loser, winner)


BEATS: Beats = {
    "throw": _throw,
    "stock-account": _stock_account,
    "stock-injury": _stock_injury,
    "account": DecisionBeat(_put_account, _take_account),
    "injury": DecisionBeat(_put_injury, _take_injury),
    "after": _after,
}
