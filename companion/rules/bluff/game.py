"""The bluffing game, on the protocol."""

from dataclasses import replace

from companion.base.messages import remedy
from companion.rules.bluff import boasts, talk, wording
from companion.rules.bluff.boasts import CHALLENGE
from companion.rules.bluff.state import FEWEST, MOST, BluffState, Reckoning, Reputation
from companion.rules.bluff.talk import Brunch
from companion.rules.bluff.view import BluffView, seen_by
from companion.rules.engine.chance import Chance
from companion.rules.engine.english import in_words, sentences
from companion.rules.engine.percent import percent
from companion.rules.engine.picks import picked
from companion.rules.engine.protocol import Decision, Event, Option, Refusal
from companion.rules.interlude import paper_dice, seats
from companion.rules.interlude.move import closing_decision
from companion.rules.packs.pack import Pack
from companion.rules.wizard import LINE_LIMIT, one_line

AFTER = "After brunch"
SECRETS_SHOWN = {
    "bluff.shown": "The dice have been shown",
    "bluff.rolled": "The hidden dice have been looked at",
}


def begin(state: BluffState, pack: Pack) -> tuple[BluffState, list[Event]]:
    """Seat the wizards, and give a school to each who has none."""
    if not FEWEST <= len(state.seats) <= MOST:
        raise Refusal(
            f"Brunch is for {FEWEST} to {MOST} wizards, and this makes {len(state.seats)}. "
            "Change the seats."
        )
    brunch = Brunch(state, pack)
    seated = [replace(s, school=s.school or _spare_school(brunch)) for s in state.seats]
    brunch.set(seats=tuple(seated))
    brunch.tell("bluff.began", seats=[seat.name for seat in seated])
    return brunch.state, brunch.events


def _spare_school(brunch: Brunch) -> str:
    """A school for a wizard who has none. Nobody is given one that another has chosen."""
    state, school = brunch.state, brunch.say("bluff.schools")
    while school and any(seat.school == school for seat in state.seats):
        school = brunch.say("bluff.schools")
    return school or brunch.pack.stock.lines("bluff.schools")[0]


def pending(state: BluffState) -> Decision | None:
    if state.ending:
        return closing_decision(state, AFTER)
    if state.throwing:
        return _dice_decision(state, state.throwing[0])
    return _youngest_decision(state) if state.turn is None else _move_decision(state, state.turn)


def apply(state: BluffState, answer: str, pack: Pack) -> tuple[BluffState, list[Event]]:
    brunch = Brunch(state, pack)
    if state.closing:
        brunch.answer_closing("brunch", AFTER)
    elif state.ending:
        raise Refusal("This brunch is over.", remedy("interlude-over", kind="bluff"))
    elif state.throwing:
        _answer_dice(brunch, state.throwing[0], answer)
    elif state.turn is None:
        youngest = int(picked(_youngest_decision(state), answer).id) - 1
        setting = "" if state.inside else brunch.say("bluff.setting")
        first = seats.does(state.seats, youngest, "goes first, as the youngest.")
        arrival = sentences(setting, talk.company(state), first)
        brunch.tell("bluff.seated", arrival, youngest=youngest)
        _roll(brunch, youngest)
    else:
        _answer_move(brunch, state.turn, answer)
    return brunch.state, brunch.events


def view(state: BluffState, alone: str = "") -> BluffView:
    return seen_by(state, seats.onlooker(state.seats, alone))


def unknown_step(state: BluffState) -> str:
    """Brunch has no agenda."""
    return ""


def _youngest_decision(state: BluffState) -> Decision:
    options = tuple(
        Option(
            str(number),
            seat.name,
            note=f"{seat.pronouns}, {'of ' if seat.is_of_school else ''}{seat.school}",
        )
        for number, seat in enumerate(state.seats, 1)
    )
    default = Chance(f"{state.seed}:youngest").choice(options).id
    prompt = "The youngest boasts first. Who is that?"
    return Decision("bluff.youngest", "pick", prompt, default, options, title=state.venue.title)


def _dice_decision(state: BluffState, at: int) -> Decision:
    seat = state.seats[at]
    dice = f"{in_words(seat.dice)} {'die' if seat.dice == 1 else 'dice'}"
    return Decision(
        "bluff.dice",
        "text",
        f"{seat.subject}, roll {dice} under your cup. What do you see?",
        title=f"Brunch · Round {len(state.reckonings) + 1}",
        note=f"Type the pips, such as {paper_dice.example(_dice_pool(seat.dice))}.",
        alone=seats.alone(state.seats, at),
    )


def _answer_dice(brunch: Brunch, at: int, answer: str) -> None:
    state = brunch.state
    if wording.command(answer) == wording.INTERRUPT:
        _interrupt(brunch)
        return
    hand = paper_dice.read(answer, _dice_pool(state.seats[at].dice))
    brunch.set(hands=(*state.hands[:at], hand, *state.hands[at + 1 :]), throwing=state.throwing[1:])
    brunch.tell("bluff.thrown", seat=at)


def _dice_pool(dice: int) -> tuple[int, ...]:
    """The sides of each of so many dice."""
    return (len(boasts.VICTIMS),) * dice


def _move_decision(state: BluffState, turn: int) -> Decision:
    seat, dice, standing = state.seats[turn], state.hands[turn], state.standing
    note = f"Your dice: {boasts.hand(dice)}."
    if standing is None:
        prompt = f"{seat.name}, open with a boast, such as “2 goblins”, or type interrupt."
    else:
        higher = boasts.raises(standing, state.in_play)
        raising = f"raise to {higher[0]} or more, or type" if higher else "type"
        prompt = (
            f"{state.seats[state.boasts[-1].seat].subject} boasts of {standing}. "
            f"{seat.name}, {raising} challenge, odds or interrupt."
        )
        if state.odds_asked:
            chance = boasts.odds(standing, dice, state.in_play)
            note += f" The odds of {standing}: {percent(chance)}, or exactly {chance}."
    return Decision(
        "bluff.move",
        "text",
        prompt,
        boasts.sensible(standing, dice, state.in_play),
        title=f"Brunch · Round {len(state.reckonings) + 1} · {state.in_play} dice in play",
        note=note,
        rival=seat.rival is not None,
        alone=seats.alone(state.seats, turn),
        spoken=True,
    )


def _answer_move(brunch: Brunch, turn: int, answer: str) -> None:
    state = brunch.state
    worded = bool(wording.own_words(answer))
    line = answer if worded else one_line(answer, "A boast", LINE_LIMIT)
    move = wording.move_of(line, state.standing, state.in_play)
    if move in (CHALLENGE, wording.ODDS) and not state.boasts:
        raise Refusal("Nobody has boasted yet. Open with a boast, such as `2 goblins`.")
    if move == wording.ODDS:
        brunch.set(odds_asked=True)
        brunch.tell("bluff.odds", seat=turn)
        return
    if move == wording.INTERRUPT:
        _interrupt(brunch)
    elif move == CHALLENGE:
        _challenge(brunch, turn, worded)
    else:
        _boast(brunch, turn, boasts.read(move, state.standing, state.in_play), worded)
    brunch.set(odds_asked=False, moves=state.moves + 1)


def _interrupt(brunch: Brunch) -> None:
    brunch.set(ending="interrupted", breaks_at=0)
    _end(brunch)


def _a_person_has_dice(state: BluffState) -> bool:
    """Whether any does. Once none has, the rivals' rounds are told briefly."""
    return any(state.seats[at].dice for at in seats.people(state.seats))


def _boast(brunch: Brunch, turn: int, boast: boasts.Boast, worded: bool) -> None:
    state = brunch.state
    following = _next_with_dice(state, turn + 1)
    said = talk.boast(brunch, turn, boast, following, worded)
    brunch.set(boasts=(*state.boasts, said), turn=following)
    text = talk.boast_text(state, said) if _a_person_has_dice(state) else ""
    spoken = bool(said.line)  # a rival has a line of their own, and not only the count
    brunch.tell("bluff.boast", text, seat=turn, count=boast.count, face=boast.face, spoken=spoken)


def _challenge(brunch: Brunch, turn: int, worded: bool) -> None:
    state, said = brunch.state, brunch.state.boasts[-1]
    found = sum(hand.count(said.boast.face) for hand in state.hands)
    reckoning = Reckoning(said.seat, turn, said.boast, found)
    reckoning = replace(reckoning, out=state.seats[reckoning.loser].dice == 1)
    _score(brunch, reckoning)
    retort, rejoinder = talk.challenge(brunch, reckoning, worded)
    showing, score = talk.found(reckoning), talk.score(state, reckoning)
    brunch.set(reckonings=(*state.reckonings, reckoning), shown=state.hands)
    showing = "\n".join((*_hands(state), showing))
    if not _a_person_has_dice(state):
        retort, showing = "", ""
        finds = f"finds {in_words(found) if found else 'none'}"
        loss = talk.loss(state, reckoning)
        score = f"{state.seats[turn].subject} challenges {said.boast}, and {finds}. {loss}"
    brunch.tell("bluff.challenge", retort, seat=turn)
    hands = [list(hand) for hand in state.hands]
    brunch.tell("bluff.shown", showing, hands=hands, found=found, true=reckoning.true)
    if rejoinder:
        brunch.tell("bluff.rejoinder", rejoinder, seat=said.seat)
    brunch.tell("bluff.scored", score, boaster=said.seat, challenger=turn, loser=reckoning.loser)

    left = [at for at, seat in enumerate(brunch.state.seats) if seat.dice]
    if not left[1:]:
        brunch.set(ending="won", winner=left[0])
        _end(brunch)
    elif len(brunch.state.reckonings) == state.breaks_at:
        brunch.set(ending="interrupted")
        _end(brunch)
    else:
        _roll(brunch, _next_with_dice(brunch.state, reckoning.loser))


def _hands(state: BluffState) -> list[str]:
    held = zip(state.seats, state.hands, strict=True)
    return [f"  {seat.subject} has {boasts.hand(dice)}." for seat, dice in held if dice]


def _score(brunch: Brunch, reckoning: Reckoning) -> None:
    """Give both wizards of a challenge their reputation, and take a die from the loser."""
    table = list(brunch.state.seats)
    kinds = ("adept", "mundane") if reckoning.true else ("charlatan", "arcane")
    for at, kind in zip((reckoning.boaster, reckoning.challenger), kinds, strict=True):
        seat = table[at]
        dice = seat.dice - 1 if at == reckoning.loser else seat.dice
        table[at] = replace(seat, dice=dice, points=seat.points + Reputation(**{kind: 1}))
    brunch.set(seats=tuple(table))


def _next_with_dice(state: BluffState, start: int) -> int:
    """The first wizard with dice, going round the table from a seat."""
    count = len(state.seats)
    return next(at % count for at in range(start, start + count) if state.seats[at % count].dice)


def _roll(brunch: Brunch, opener: int) -> None:
    """Begin a round: roll the hidden dice, but for those that people throw themselves."""
    state = brunch.state
    number = len(state.reckonings) + 1
    chance = Chance(f"{state.seed}:dice:{number}")
    hands = tuple(tuple(sorted(chance.die() for _ in range(seat.dice))) for seat in state.seats)
    throwing = tuple(at for at in seats.people(state.seats) if state.paper and hands[at])
    hands = tuple(() if at in throwing else hand for at, hand in enumerate(hands))
    brunch.set(hands=hands, boasts=(), turn=opener, throwing=throwing)
    text = f"Round {number}: {state.in_play} dice are rolled." if _a_person_has_dice(state) else ""
    brunch.tell("bluff.rolled", text, round=number, opener=opener)


def _end(brunch: Brunch) -> None:
    """[House] An interrupted game is scored as it stands."""
    brunch.set(turn=None, hands=(), boasts=(), throwing=())
    state = brunch.state
    end = talk.ending(brunch)
    # A game tells its wizard's reputation itself, and keeps none for the others.
    text = end if state.inside else f"{end}\n{talk.standings(state)}"
    brunch.tell("bluff.ended", text, ending=state.ending, winner=state.winner)
    brunch.enter(talk.account(state, end))
    if people := seats.people(state.seats):
        writer = max(people, key=lambda at: state.seats[at].dice)
        brunch.ask_closing("brunch", state.outcome(writer), state.seats[writer])
