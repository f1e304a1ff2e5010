"""The second half of a round: the spells are shown and thrown, and somebody is injured."""

from dataclasses import replace

from companion.rules.duel import talk, throws
from companion.rules.duel.casting import round_title
from companion.rules.duel.move import ORDINALS, Beats, DuelMove, nth_injury
from companion.rules.duel.state import INJURIES, Beat, Cast, DuelState, Exchange
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.chance import Chance
from companion.rules.engine.english import opening, sentences
from companion.rules.engine.protocol import Decision
from companion.rules.interlude import paper_dice, seats


def _throw(move: DuelMove, at: int) -> None:
    told = [text for at in (0, 1) for text in _flourishes(move, at)]
    state = move.state
    meeting = " meets ".join(talk.whose(state, at, _spell_name(state, at)) for at in (0, 1))
    speech = [text for text in told if "“" in text][:1]
    move.set(scene=(*state.scene, sentences(*speech, f"{opening(meeting)}.")))
    if state.paper:
        _show(move, sentences(*told, _meeting(move)))
        _ask_for_dice(move)
        return
    chance, ties = Chance(f"{state.seed}:throw:{len(state.exchanges)}"), 0
    while not (exchange := _exchange(state, _rolled(state, chance), ties)):
        ties += 1
    _show(move, sentences(*told, _meeting(move), _remarks(move, exchange)))
    _apply_exchange(move, exchange)


def _show(move: DuelMove, text: str) -> None:
    state = move.state
    schools, spells = (
        [cast.school for cast in state.casts],
        [_spell_name(state, at) for at in (0, 1)],
    )
    move.tell("duel.shown", text, schools=schools, spells=spells)


def _apply_exchange(move: DuelMove, exchange: Exchange) -> None:
    """Record a throw that has a winner, injure the loser, and plan the writing about it."""
    state, winner, loser = move.state, exchange.winner, 1 - exchange.winner
    move.set(exchanges=(*state.exchanges, exchange), casts=(Cast(), Cast()), typed=(), ties=0)
    move.state = move.state.with_seat(loser, injuries=state.seats[loser].injuries + 1)
    move.tell(
        "duel.thrown",
        _throw_text(move.state, exchange),
        dice=[list(dice) for dice in exchange.dice],
        advantage=exchange.advantage,
        ties=exchange.ties,
        winner=winner,
    )
    move.state = move.state.with_seat(winner, second="")
    for at in seats.people(state.seats):
        talk.ask_after(move, at)
    move.then(
        Beat("stock-account" if state.seats[winner].rival else "account", winner),
        Beat("stock-injury" if state.seats[loser].rival else "injury", loser),
        Beat("after"),
    )


def _ask_for_dice(move: DuelMove) -> None:
    move.then(*(Beat("dice", at) for at in seats.people(move.state.seats)), Beat("compare"))


def _dice_decision(state: DuelState, at: int) -> Decision:
    pool = _pools(state)[at]
    why = _earned(state, at, state.casts[at], _advantage(state))
    prompt = f"{state.seats[at].subject}, throw {throws.written(pool)}{why}. What do you see?"
    note = f"Type the pips, such as {paper_dice.example(pool)}."
    return Decision("duel.dice", "text", prompt, title=round_title(state), note=note)


def _answer_dice(move: DuelMove, at: int, answer: str) -> None:
    move.set(typed=(*move.state.typed, paper_dice.read(answer, _pools(move.state)[at])))


def _compare(move: DuelMove, at: int) -> None:
    """Set people's real dice against each other's, or against those thrown for a rival."""
    state = move.state
    rolled = _rolled(state, Chance(f"{state.seed}:throw:{len(state.exchanges)}:{state.ties}"))
    typed = dict(zip(seats.people(state.seats), state.typed, strict=True))
    dice = tuple(typed.get(at, rolled[at]) for at in (0, 1))
    if exchange := _exchange(state, dice, state.ties):
        _apply_exchange(move, exchange)
        return
    move.set(typed=(), ties=state.ties + 1)
    text = f"A tie, at {throws.worth(dice[0], state.throw)}. Both throw again."
    move.tell("duel.tied", text, dice=[list(each) for each in dice])
    _ask_for_dice(move)


def _flourishes(move: DuelMove, at: int) -> list[str]:
    """What a rival says and invents for its bonus dice."""
    state = move.state
    seat, cast = state.seats[at], state.casts[at]
    if seat.rival is None:
        return []
    names, told = {"speaker": seat, "other": state.seats[1 - at]}, []
    if cast.roleplay:
        voice = seat.arms.voice if seat.arms else seat.rival.temper
        told.append(move.narrate(f"duel.roleplay.{voice}", **names))
    if cast.new:
        unused = [i for i in move.pack.stock.inventions(cast.school) if not state.is_used(i.name)]
        cast = replace(cast, new=bool(unused))  # a veil hides the words, and changes no odds
        if unveiled := [each for each in unused if not move.veiled(each.text)]:
            invention = Chance(f"{state.seed}:invention:{len(state.exchanges)}").choice(unveiled)
            cast = replace(cast, name=invention.name)
            unveiling = move.narrate("duel.unveil", spell=invention.name, **names)
            told += [unveiling, move.narrated(invention.text, **names)]
        move.state = move.state.with_cast(at, cast)
    return told


def _spell_name(state: DuelState, at: int) -> str:
    arms, cast = state.seats[at].arms, state.casts[at]
    return arms.weapon if arms else cast.name or state.school(cast.school).spell


def _advantage(state: DuelState) -> int | None:
    """The seat whose school beats the other's, if one does."""
    for at, cast in enumerate(state.casts):
        if cast.school and state.casts[1 - at].school in state.school(cast.school).beats:
            return at
    return None


def _pools(state: DuelState) -> tuple[tuple[int, ...], ...]:
    advantage = _advantage(state)
    return tuple(seat.pool(state.casts[at], advantage == at) for at, seat in enumerate(state.seats))


def _rolled(state: DuelState, chance: Chance) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(chance.die(sides) for sides in pool) for pool in _pools(state))


def _exchange(state: DuelState, dice: tuple[tuple[int, ...], ...], ties: int) -> Exchange | None:
    """The exchange that these dice make. [House] A tie makes none, and is thrown again."""
    first, second = (throws.worth(pips, state.throw) for pips in dice)
    if first == second:
        return None
    spells = (_spell_name(state, 0), _spell_name(state, 1))
    winner = 0 if first > second else 1
    casts = tuple(replace(state.casts[at], seconded=bool(state.seats[at].second)) for at in (0, 1))
    return Exchange(casts, spells, _advantage(state), _pools(state), dice, ties, winner)


def _meeting(move: DuelMove) -> str:
    state = move.state

    def whose(at: int) -> str:
        """Against `your`, a pronoun is enough."""
        if seats.is_you(state.seats, 1 - at):
            their = move.fill("{{ other.their }}", other=state.seats[at])
            return f"{their} {talk.without_article(_spell_name(state, at))}"
        return talk.whose(state, at, _spell_name(state, at))

    ours, theirs = whose(0), whose(1)
    return opening(move.say("duel.meeting", spell=ours, counter=theirs))


def _remarks(move: DuelMove, exchange: Exchange) -> str:
    parts = [move.say("duel.tie")] if exchange.ties else []
    if (at := exchange.advantage) is not None:
        strong, weak = (move.state.school(exchange.casts[s].school).name for s in (at, 1 - at))
        topic = "duel.advantage" if at == exchange.winner else "duel.upset"
        parts.append(move.say(topic, school=strong, counter=weak))
    return sentences(*parts)


def _earned(state: DuelState, at: int, cast: Cast, advantage: int | None) -> str:
    """` (role-play, advantage)`"""
    earned = {
        "from the grimoire" if cast.key else "new spell": cast.new,
        "role-play": cast.roleplay,
        "advantage": advantage == at,
        "a second": bool(state.seats[at].second),
    }
    reasons = [reason for reason, applies in earned.items() if applies]
    return f" ({', '.join(reasons)})" if reasons else ""


def _throw_text(state: DuelState, exchange: Exchange) -> str:
    parts = []
    for at in (0, 1):
        why, dice = _earned(state, at, exchange.casts[at], exchange.advantage), exchange.dice[at]
        total = f" = {sum(dice)}" if state.throw == "sum" and len(dice) > 1 else ""
        pool = throws.written(exchange.pools[at])
        thrown = f"throws {pool}{why}: {' '.join(map(str, dice))}{total}."
        parts.append(seats.does(state.seats, at, thrown))
    loser = 1 - exchange.winner
    injury = f"takes injury {state.seats[loser].injuries} of {INJURIES}."
    return sentences(*parts, seats.does(state.seats, loser, injury))


def _winning_voice(state: DuelState) -> str:
    """The topic of the last exchange's stock lines: the winner's school, or their weapon's."""
    exchange = state.exchanges[-1]
    arms = state.seats[exchange.winner].arms
    return arms.voice if arms else exchange.casts[exchange.winner].school


def _stock_account(move: DuelMove, at: int) -> None:
    table, topic = move.state.seats, f"duel.account.{_winning_voice(move.state)}"
    move.tell("duel.account", move.narrate(topic, speaker=table[at], other=table[1 - at]), seat=at)


def _stock_injury(move: DuelMove, at: int) -> None:
    """Only the player knows what a spell of their own does, so no school's lines tell of it."""
    table, cast = move.state.seats, move.state.exchanges[-1].casts[1 - at]
    voice = "common" if cast.name and not table[1 - at].rival else _winning_voice(move.state)
    line = move.narrate(f"duel.injury.{voice}", speaker=table[at], other=table[1 - at])
    move.tell("duel.injury", line, seat=at)


def _account_decision(state: DuelState, at: int) -> Decision:
    spell = talk.whose(state, at, state.exchanges[-1].spells[at])
    return _writing_decision(state, at, "duel.account", f"How does {spell} win through?")


def _answer_account(move: DuelMove, at: int, answer: str) -> None:
    state = move.state
    if answer.strip():
        heading = f"The {ORDINALS[len(state.exchanges) - 1]} exchange"
        move.write(heading, _account_decision(state, at).prompt)


def _injury_decision(state: DuelState, at: int) -> Decision:
    return _writing_decision(state, at, "duel.injury", f"What is {nth_injury(state.seats[at])}?")


def _answer_injury(move: DuelMove, at: int, answer: str) -> None:
    seat = move.state.seats[at]
    injury = nth_injury(seat)
    if seats.is_you(move.state.seats, at):
        injury = f"The {ORDINALS[seat.injuries - 1]} injury"
    if answer.strip():
        move.write(injury, _injury_decision(move.state, at).prompt)


def _writing_decision(state: DuelState, at: int, decision: str, usual: str) -> Decision:
    title, cast = round_title(state, thrown=True), state.exchanges[-1].casts[at]
    prompt = talk.question(state, at, "throw") or usual
    prompt = prompt if cast.roleplay else talk.with_description(cast, prompt)
    return Decision(decision, "text", prompt, "", title=title, prose=True, optional=True)


def _end_round(move: DuelMove, at: int) -> None:
    """End the duel if the loser has had enough injuries; or else plan the next round."""
    state, exchange = move.state, move.state.exchanges[-1]
    at = 1 - exchange.winner
    move.set(scene=())
    winner, loser = state.seats[exchange.winner], state.seats[at]
    if loser.injuries >= INJURIES:
        _end(move, exchange.winner)
        return
    if any(variant.takes_school for variant in winner.variants) and loser.schools[1:]:
        lost = state.school(exchange.casts[at].school)
        move.state = move.state.with_seat(
            at, schools=tuple(s for s in loser.schools if s != lost.id)
        )
        text = move.narrate("duel.stripped", speaker=winner, other=loser, school=lost.name)
        text = text or seats.does(state.seats, at, f"loses {lost.name}.")
        move.tell("duel.stripped", text, seat=at, school=lost.id)
    move.then(Beat("round"))


def _end(move: DuelMove, at: int) -> None:
    move.set(winner=at)
    state = move.state
    winner, loser = state.seats[at], state.seats[1 - at]
    move.set(scene=(talk.account(state, at),))
    move.tell("duel.ended", talk.result(state, at), winner=at, deadly=state.deadly)
    move.write("The end of the duel")
    if winner.rival is None:
        move.ask_closing("duel", "won", winner, loser)
    elif seats.people(state.seats):
        table, when = ("ending", "duel") if state.deadly else ("duel", "lost")
        move.ask_closing(table, when, loser, winner)


BEATS: Beats = {
    "throw": _throw,
    "dice": DecisionStep(_dice_decision, _answer_dice),
    "compare": _compare,
    "stock-account": _stock_account,
    "stock-injury": _stock_injury,
    "account": DecisionStep(_account_decision, _answer_account),
    "injury": DecisionStep(_injury_decision, _answer_injury),
    "after": _end_round,
}
