"""[House] Brunch and duels inside a game: when they are on offer, and what is at stake."""

from dataclasses import replace

from companion.rules.bluff import game as bluff
from companion.rules.bluff import talk
from companion.rules.bluff.state import FULL, SHORT, BluffState, Boaster
from companion.rules.duel import game as duel
from companion.rules.duel import setup
from companion.rules.duel.state import Duellist, DuelState
from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import SUIT_NAMES, SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.option_terms import Cost, Price, Remark
from companion.rules.engine.protocol import Decision, EntryHead, Event, Option
from companion.rules.grimoire.cast.meetings_and_partings import lose_person
from companion.rules.grimoire.endings import check_limits, end_game
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import OfferedVariant, Step
from companion.rules.interlude.seats import STRENGTHS, TEMPERS, Rival
from companion.rules.interlude_games import INTERLUDES, InterludeState
from companion.rules.wizard import Person, one_line, role

FIRST_STEPS = {"bluff": Step("bluff.length"), "duel": Step("duel.foe")}
STAKE = 1
HABITS_KEPT = 20
_BACK = Option("back", "Not now")
_CHAMPION = "champion"
_DUEL = "A duel"


def options(state: State) -> list[Option]:
    """The two interludes, as options of the `action` decision."""
    brunch = Option.with_terms("bluff", "Bluff", Price(0), Remark(f"brunch at {state.venue.name}"))
    if state.brunched == len(state.finished):
        brunch = brunch.barred("not until a spell is completed or fails")
    elif not state.present:
        brunch = brunch.barred("you have no friend or foe to sit with")
    fight = Option.with_terms("duel", "Duel", Price(0), Remark("call out a foe"))
    if not _foes(state):
        fight = fight.barred("you have no foe")
    elif set(_foes(state)) <= set(state.duelled):
        fight = fight.barred("you have called out each foe once")
    return [brunch, fight]


def _foes(state: State) -> dict[str, Person]:
    return {s: person for s in SUITS if (person := state.present.get(s)) and role(s) == "foe"}


def whims(state: State, suit: str) -> str:
    """The seed that makes one of the cast the same rival each time that they are met."""
    return f"{state.seed}:{suit}:{state.times_vacated(suit)}"


def _rival(state: State, suit: str, at_brunch: bool) -> Rival:
    """How a slot's person plays.

    At brunch foes are sharper than friends. In a duel all are ordinary.
    """
    chance = Chance(whims(state, suit))
    temper, strength = chance.choice(TEMPERS), chance.below(2)
    if role(suit) == "foe":
        strength += 1
    return Rival(STRENGTHS[strength] if at_brunch else "ordinary", temper)


def _next_seed(move: Move) -> int:
    state = move.state
    move.set(interludes=state.interludes + 1)
    return Chance(f"{state.seed}:interlude", state.interludes).below(2**32)


def _completed(state: State) -> tuple[str, ...]:
    return tuple(spell.name for spell in state.completed)


# Either interlude, while it is played


def open_interlude(move: Move, begun: tuple[InterludeState, list[Event]], after: Step) -> None:
    move.then(after)
    _take_interlude_move(move, *begun)


def _take_interlude_move(move: Move, interlude: InterludeState, events: list[Event]) -> None:
    """Keep an interlude's new state, pass on its events and entries, and plan its next decision."""
    move.set(interlude=interlude)
    for event in events:
        if event.entry is None:
            move.events.append(event)
            continue
        if move.state.notes:
            move.enter(EntryHead("record", move.heading()))
        move.set(notes=event.entry.notes)
        move.enter(event.entry)
    if INTERLUDES[interlude.kind].pending(interlude):
        move.then(Step("interlude"))


def _interlude_decision(state: State, step: Step) -> Decision:
    assert state.interlude is not None
    decision = INTERLUDES[state.interlude.kind].pending(state.interlude)
    assert decision is not None
    return decision


def _answer_interlude(move: Move, step: Step, answer: str) -> None:
    interlude = move.state.interlude
    assert interlude is not None
    if answer.strip() and _interlude_decision(move.state, step).prose:
        move.set(written=True)
    _take_interlude_move(move, *INTERLUDES[interlude.kind].apply(interlude, answer, move.pack))


def _limits(move: Move, step: Step) -> None:
    check_limits(move)


# Brunch


def _length_decision(state: State, step: Step) -> Decision:
    options = (
        Option("short", "The short game", note=f"{SHORT} dice each"),
        Option("full", "The full game", note=f"{FULL} dice each"),
        _BACK,
    )
    prompt = "How long is brunch?"
    return Decision("bluff.length", "pick", prompt, "short", options, title=state.venue.title)


def _answer_length(move: Move, step: Step, length: str) -> None:
    if length == _BACK.id:
        return
    move.then(Step("bluff.stake", length=length))
    if not move.state.school:
        schools = move.pack.stock.lines("bluff.schools")
        suggested = Chance(f"{move.state.seed}:school").choice(schools)
        move.then(Step("bluff.school", default=suggested))


def _school_decision(state: State, step: Step) -> Decision:
    prompt = f"Every wizard here is of some school. Which is {state.wizard.name}'s?"
    return Decision("bluff.school", "text", prompt, step.default, title=state.venue.title)


def _answer_school(move: Move, step: Step, answer: str) -> None:
    move.set(school=one_line(answer, "A school"))


def _stake_decision(state: State, step: Step) -> Decision:
    terms = f"+{STAKE} Coin if you are the last with dice; lost if not, or if you interrupt"
    stake = Option("yes", f"Stake {STAKE} Coin", note=terms)
    if state.coin < STAKE:
        stake = stake.barred("you have no Coin")
    options = (Option("no", "Play for reputation alone"), stake)
    return Decision("bluff.stake", "pick", "Do you bet?", "no", options, title=state.venue.title)


def _answer_stake(move: Move, step: Step, answer: str) -> None:
    brunch = set_table(move, step.length)
    open_interlude(move, bluff.begin(brunch, move.pack), Step("bluff.over", staked=answer == "yes"))


def set_table(move: Move, length: str) -> BluffState:
    """A brunch with the wizard's friends and foes."""
    state, dice = move.state, SHORT if length == "short" else FULL
    spells = _completed(state) or tuple(
        f"the unfinished {cards.name(s.face)}" for s in state.spells
    )
    table = [Boaster(state.wizard.name, state.wizard.pronouns, None, spells, state.school, dice)]
    schools = Chance(f"{state.seed}:schools").shuffled(move.pack.stock.lines("bluff.schools"))
    guests = move.surely_present() or list(state.present)
    for at, suit in enumerate(SUITS):
        if suit in guests:
            person = state.present[suit]
            school = schools[(at + len(SUITS) * state.times_vacated(suit)) % len(schools)]
            rival = _rival(state, suit, at_brunch=True)
            guest = person.sent("delegate")
            table.append(Boaster(guest.name, guest.pronouns, rival, (), school, dice))
    move.set(brunched=len(state.finished))
    return BluffState(
        seed=_next_seed(move),
        inside=True,
        seats=tuple(table),
        venue=state.venue,
        paper=state.paper_dice,
    )


def brunch_over(move: Move, step: Step) -> None:
    brunch = move.state.interlude
    assert isinstance(brunch, BluffState)
    earned = brunch.seats[0].points
    reputation = (move.state.reputation + earned).net
    move.set(interlude=None, reputation=reputation)
    text = talk.reputation(reputation, move.state.venue, earned)
    move.note("reputation", text, **vars(reputation))
    if step.staked and brunch.broken_up and brunch.seats[0].dice:
        move.note("bluff.refunded", "All bets are off.")
    elif step.staked:
        won = brunch.winner == 0
        move.count("coin", STAKE if won else -STAKE, f"You {'win' if won else 'lose'} your bet")
    heading = move.heading(bluff.AFTER)
    closing = Step("prompt", table="brunch", when=brunch.outcome(0), heading=heading)
    move.then(closing, Step("interlude.limits"))


# A duel


def _foe_decision(state: State, step: Step) -> Decision:
    options = [
        Option(suit, opening_name(foe.addressed), False, "you have called them out before")
        if suit in state.duelled
        else Option.with_terms(
            suit, opening_name(foe.addressed), Remark(SUIT_NAMES[suit], ""), _risk(state)
        )
        for suit, foe in _foes(state).items()
    ]
    default = next(option.id for option in options if option.enabled)
    prompt = "Whom do you call out?"
    return Decision("duel.foe", "pick", prompt, default, (*options, _BACK), title=_DUEL)


def _risk(state: State) -> Cost:
    last = state.wounds + 1 >= state.rules.wound_limit
    return Cost(("losing costs 1 Wound",), at_limit=last)


def _answer_foe(move: Move, step: Step, suit: str) -> None:
    if suit != _BACK.id:
        move.set(duelled=(*move.state.duelled, suit))
        move.then(Step("duel.rules", suit=suit))


def _offered(move: Move, step: Step) -> None:
    if step.suit in _foes(move.state) and step.suit in move.surely_present():
        move.then(replace(step, do="duel.offer"))


def _offer_decision(state: State, step: Step) -> Decision:
    options = (Option.with_terms("accept", "Accept", _risk(state)), Option("decline", "Decline"))
    prompt = f"{_foes(state)[step.suit].opens('offers')} you a duel."
    return Decision("duel.offer", "pick", prompt, "decline", options, title=_DUEL)


def _answer_offer(move: Move, step: Step, answer: str) -> None:
    if answer == "accept":
        move.then(replace(step, do="duel.rules"))
    else:
        move.tell("duel.declined", "You let the challenge lie.", suit=step.suit)


def _rules_decision(state: State, step: Step) -> Decision:
    options = (
        Option.with_terms(
            "usual",
            "The usual duel",
            Remark("seven schools, and no favours", "you both fight on equal terms"),
        ),
        Option.with_terms(
            "variants",
            "With variants",
            Remark(
                "an apprentice, a specialist, a barbarian…",
                "either can be an apprentice, a barbarian…",
            ),
        ),
    )
    return Decision("duel.rules", "pick", "How is it fought?", "usual", options, title=_DUEL)


def _answer_rules(move: Move, step: Step, answer: str) -> None:
    if answer == "usual":
        move.then(replace(step, do="duel.fight"))
    else:
        variants = move.pack.stock.variants.values()
        offered = tuple(OfferedVariant(each.id, each.name, each.rule) for each in variants)
        move.then(replace(step, do="duel.variant", variants=offered))


def _variant_decision(state: State, step: Step) -> Decision:
    """It is asked twice: for the wizard, and then for the foe."""
    decision, name = "duel.variant", state.wizard.name
    if step.variant:
        decision, name = "duel.variant.foe", _foes(state)[step.suit].addressed
    offered = (Option(each.id, each.name, note=each.rule) for each in step.variants)
    options = (Option("none", "None"), *offered)
    return Decision(decision, "pick", f"Which variant for {name}?", "none", options, title=_DUEL)


def _answer_variant(move: Move, step: Step, variant: str) -> None:
    if step.variant:
        move.then(replace(step, do="duel.fight", foe_variant=variant, variants=()))
    else:
        move.then(replace(step, variant=variant))


def begin_duel(move: Move, step: Step, second: str = "") -> None:
    state, suit, chosen = move.state, step.suit, (step.variant, step.foe_variant)
    foe = _foes(state)[suit]
    ours, theirs = (setup.variants(move.pack.stock, {name} - {"", "none"}) for name in chosen)
    wizard, rival = state.wizard, _rival(state, suit, at_brunch=False)
    champion = foe.sent(_CHAMPION)
    you = Duellist(wizard.name, wizard.pronouns, None, _completed(state), ours, habits=state.habits)
    seats = (
        replace(you, invented=state.duel_spells, second=second),
        Duellist(champion.name, champion.pronouns, rival, (), theirs),
    )
    fight = DuelState(
        seed=_next_seed(move),
        inside=True,
        seats=seats,
        throw=state.rules.duel_throw,
        paper=state.paper_dice,
    )
    if state.story:
        fight = replace(fight, throw="sum")
    begun = duel.begin(fight, move.pack, whims(state, suit))
    open_interlude(move, begun, Step("duel.over", suit=suit, person=foe))


def _duel_over(move: Move, step: Step) -> None:
    fight = move.state.interlude
    assert isinstance(fight, DuelState)
    cast = (exchange.casts[0].school for exchange in fight.exchanges)
    move.set(interlude=None, habits=(*move.state.habits, *filter(None, cast))[-HABITS_KEPT:])
    for spell in fight.seats[0].invented[len(move.state.duel_spells) :]:
        move.set(duel_spells=(*move.state.duel_spells, spell))
        text = f"Into your grimoire goes {spell.name}, a duelling spell of {spell.school_name}."
        move.note("duel.learned", text, name=spell.name, school=spell.school)
    won, foe = fight.winner == 0, _foes(move.state)[step.suit]
    if fight.deadly and not won:
        end_game(move, "duel", suit=step.suit)
        return
    when, heading = "won" if won else "lost", move.heading(duel.AFTER)
    kills = won and fight.deadly and not foe.is_group
    when = "killed" if kills and move.state.story else when
    closing = Step("prompt", suit=step.suit, table="duel", when=when, heading=heading, person=foe)
    move.then(closing, Step("interlude.limits"))
    if not won:
        move.count("wounds", 1, "You lose the duel")
    elif fight.deadly:
        move.count("corruption", 1, f"You have killed {foe.sent(_CHAMPION).name}")
        move.then(Step("duel.rid", suit=step.suit, when="dead" if kills else "away"))
    else:
        move.then(replace(step, do="duel.mercy"))


def _mercy_decision(state: State, step: Step) -> Decision:
    foe = _foes(state)[step.suit]
    options = (
        Option(
            "spare",
            f"Spare {foe.addressed}",
            note="−1 Corruption" if state.corruption else "no change",
        ),
        Option.with_terms(
            "banish",
            f"Drive {foe.addressed} off",
            Remark(f"{SUIT_NAMES[step.suit]} stands empty", "you have one foe fewer"),
        ),
    )
    prompt = f"{foe.opens('is')} at your mercy."
    return Decision("duel.mercy", "pick", prompt, "spare", options, title=_DUEL)


def _answer_mercy(move: Move, step: Step, answer: str) -> None:
    name = _foes(move.state)[step.suit].addressed
    if answer == "spare":
        move.note("duel.spared", f"You spare {name}.", suit=step.suit)
        move.count("corruption", -1)
    else:
        move.note("duel.banished", f"You drive {name} off.", suit=step.suit)
        move.then(Step("duel.rid", suit=step.suit, when="away"))


def _be_rid_of(move: Move, step: Step) -> None:
    lose_person(move, step.suit)


STEPS: Steps = {
    "interlude": DecisionStep(_interlude_decision, _answer_interlude),
    "interlude.limits": _limits,
    "bluff.length": DecisionStep(_length_decision, _answer_length),
    "bluff.school": DecisionStep(_school_decision, _answer_school),
    "bluff.stake": DecisionStep(_stake_decision, _answer_stake),
    "bluff.over": brunch_over,
    "duel.foe": DecisionStep(_foe_decision, _answer_foe),
    "duel.offered": _offered,
    "duel.offer": DecisionStep(_offer_decision, _answer_offer),
    "duel.rules": DecisionStep(_rules_decision, _answer_rules),
    "duel.variant": DecisionStep(_variant_decision, _answer_variant),
    "duel.fight": begin_duel,
    "duel.over": _duel_over,
    "duel.rid": _be_rid_of,
    "duel.mercy": DecisionStep(_mercy_decision, _answer_mercy),
}
