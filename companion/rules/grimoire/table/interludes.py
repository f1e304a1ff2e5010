"""[House] Brunch and duels inside a game: when they are on offer, and what is at stake."""

from dataclasses import replace

from companion.rules.bluff import game as bluff
from companion.rules.bluff.state import FULL, SHORT, BluffState, Boaster
from companion.rules.duel import game as duel
from companion.rules.duel import setup
from companion.rules.duel.state import Duellist, DuelState
from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import SUIT_NAMES, SUITS
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Decision, EntryHead, Event, Option
from companion.rules.grimoire.cast.friends_and_foes import lose_person
from companion.rules.grimoire.endings import check_limits, end_game
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State, Step
from companion.rules.interlude.seats import STRENGTHS, TEMPERS, Rival
from companion.rules.wizard import Person, one_line, role

FIRST_STEPS = {"bluff": Step("bluff.length"), "duel": Step("duel.foe")}
STAKE = 1
HABITS_KEPT = 20
_BACK = Option("back", "Not now")
_CHAMPION = "champion"
_DUEL = "A duel"


def options(state: State) -> list[Option]:
    """The two interludes, as options of the `action` decision."""
    brunch = Option("bluff", "Bluff", note="free · brunch at the Greasy Grimoire")
    if state.brunched == len(state.finished):
        brunch = replace(brunch, enabled=False, note="not until a spell is completed or fails")
    elif not any(state.slots.values()):
        brunch = replace(brunch, enabled=False, note="you have no friend or foe to sit with")
    fight = Option("duel", "Duel", note="free · call out a foe")
    if not _foes(state):
        fight = replace(fight, enabled=False, note="you have no foe")
    elif set(_foes(state)) <= set(state.duelled):
        fight = replace(fight, enabled=False, note="you have called out each foe once")
    return [brunch, fight]


def _foes(state: State) -> dict[str, Person]:
    return {s: person for s in SUITS if (person := state.slots[s]) and role(s) == "foe"}


def whims(state: State, suit: str) -> str:
    """What makes one of the cast the same rival each time that they are met."""
    return f"{state.seed}:{suit}:{state.vacated.count(suit)}"


def _rival(state: State, suit: str, at_brunch: bool) -> Rival:
    """At brunch foes are sharper than friends. In a duel every foe is an ordinary one."""
    chance = Chance(whims(state, suit))
    temper, strength = chance.choice(TEMPERS), chance.below(2) + (role(suit) == "foe")
    return Rival(STRENGTHS[strength] if at_brunch else "ordinary", temper)


def _seed(move: Move) -> int:
    state = move.state
    move.set(interludes=state.interludes + 1)
    return Chance(f"{state.seed}:interlude", state.interludes).below(2**32)


def _completed(state: State) -> tuple[str, ...]:
    return tuple(spell.name for spell in state.completed)


# Either interlude, while it is played


def open_interlude(
    move: Move, begun: tuple[BluffState | DuelState, list[Event]], after: Step
) -> None:
    move.then(after)
    _carry(move, *begun)


def _carry(move: Move, interlude: BluffState | DuelState, events: list[Event]) -> None:
    move.set(interlude=interlude)
    for event in events:
        if event.entry is None:
            move.events.append(event)
            continue
        if move.state.notes:
            move.enter(EntryHead("record", move.heading()))
        move.set(notes=event.entry.notes)
        move.enter(event.entry)
    if _pending(interlude):
        move.then(Step("interlude"))


def _pending(interlude: BluffState | DuelState) -> Decision | None:
    return bluff.pending(interlude) if interlude.kind == "bluff" else duel.pending(interlude)


def _put_interlude(state: State, step: Step) -> Decision:
    decision = _pending(state.interlude) if state.interlude else None
    assert decision is not None
    return decision


def _take_interlude(move: Move, step: Step, answer: str) -> None:
    interlude = move.state.interlude
    assert interlude is not None
    if answer.strip() and _put_interlude(move.state, step).prose:
        move.set(written=True)
    if interlude.kind == "bluff":
        _carry(move, *bluff.apply(interlude, answer, move.pack))
    else:
        _carry(move, *duel.apply(interlude, answer, move.pack))


def _limits(move: Move, step: Step) -> None:
    check_limits(move)


# Brunch


def _put_length(state: State, step: Step) -> Decision:
    options = (
        Option("short", "The short game", note=f"{SHORT} dice each"),
        Option("full", "The full game", note=f"{FULL} dice each"),
        _BACK,
    )
    prompt = "How long is brunch?"
    return Decision("bluff.length", "pick", prompt, "short", options, title=bluff.TITLE)


def _take_length(move: Move, step: Step, length: str) -> None:
    if length == _BACK.id:
        return
    move.then(Step("bluff.stake", when=length))
    if not move.state.school:
        schools = move.pack.stock.lines("bluff.schools")
        move.then(Step("bluff.school", text=Chance(f"{move.state.seed}:school").choice(schools)))


def _put_school(state: State, step: Step) -> Decision:
    prompt = f"Every wizard here is of some school. Which is {state.wizard.name}'s?"
    return Decision("bluff.school", "text", prompt, step.text, title=bluff.TITLE)


def _take_school(move: Move, step: Step, answer: str) -> None:
    move.set(school=one_line(answer, "A school"))


def _put_stake(state: State, step: Step) -> Decision:
    terms = f"+{STAKE} Coin if you are the last with dice; lost if not, or if you interrupt"
    stake = Option("yes", f"Stake {STAKE} Coin", note=terms)
    if state.coin < STAKE:
        stake = replace(stake, enabled=False, note="you have no Coin")
    options = (Option("no", "Play for reputation alone"), stake)
    return Decision("bluff.stake", "pick", "Do you bet?", "no", options, title=bluff.TITLE)


def _take_stake(move: Move, step: Step, staked: str) -> None:
    brunch = lay_table(move, step.when)
    open_interlude(move, bluff.begin(brunch, move.pack), Step("bluff.over", when=staked))


def lay_table(move: Move, length: str) -> BluffState:
    """A brunch with the wizard's friends and foes."""
    state, dice = move.state, SHORT if length == "short" else FULL
    spells = _completed(state) or tuple(
        f"the unfinished {cards.name(s.face)}" for s in state.spells
    )
    table = [Boaster(state.wizard.name, state.wizard.pronouns, None, spells, state.school, dice)]
    schools = Chance(f"{state.seed}:schools").shuffled(move.pack.stock.lines("bluff.schools"))
    for at, suit in enumerate(SUITS):
        if person := state.slots[suit]:
            school = schools[(at + len(SUITS) * state.vacated.count(suit)) % len(schools)]
            rival = _rival(state, suit, at_brunch=True)
            guest = person.sent("delegate")
            table.append(Boaster(guest.name, guest.pronouns, rival, (), school, dice))
    move.set(brunched=len(state.finished))
    return BluffState(seed=_seed(move), inside=True, seats=tuple(table), paper=state.paper_dice)


def brunch_over(move: Move, step: Step) -> None:
    brunch = move.state.interlude
    assert isinstance(brunch, BluffState)
    reputation = (move.state.reputation + brunch.seats[0].points).net
    move.set(interlude=None, reputation=reputation)
    text = f"Your reputation: {reputation}." if str(reputation) else "You have no reputation yet."
    if brunch.voiced:
        text = f"At Wizard Tower you are {reputation.words or 'not talked about'}."
    move.note("reputation", text, **vars(reputation))
    if step.when == "yes" and brunch.broken_up and brunch.seats[0].dice:
        move.note("bluff.refunded", "All bets are off.")
    elif step.when == "yes":
        won = brunch.winner == 0
        move.count("coin", STAKE if won else -STAKE, f"You {'win' if won else 'lose'} your bet")
    heading = move.heading(bluff.AFTER)
    closing = Step("prompt", table="brunch", when=brunch.outcome(0), text=heading)
    move.then(closing, Step("interlude.limits"))


# A duel


def _put_foe(state: State, step: Step) -> Decision:
    options = [
        Option(suit, foe.name, False, "you have called them out before")
        if suit in state.duelled
        else Option(suit, foe.name, note=f"{SUIT_NAMES[suit]} · {_risk(state)}")
        for suit, foe in _foes(state).items()
    ]
    default = next(option.id for option in options if option.enabled)
    prompt = "Whom do you call out?"
    return Decision("duel.foe", "pick", prompt, default, (*options, _BACK), title=_DUEL)


def _risk(state: State) -> str:
    last = state.wounds + 1 >= state.rules.wound_limit
    return f"losing costs 1 Wound{': this reaches the limit' * last}"


def _take_foe(move: Move, step: Step, suit: str) -> None:
    if suit != _BACK.id:
        move.set(duelled=(*move.state.duelled, suit))
        move.then(Step("duel.rules", suit=suit))


def _offered(move: Move, step: Step) -> None:
    if step.suit in _foes(move.state):
        move.then(replace(step, do="duel.offer"))


def _put_offer(state: State, step: Step) -> Decision:
    options = (Option("accept", "Accept", note=_risk(state)), Option("decline", "Decline"))
    prompt = f"{_foes(state)[step.suit].opens('offers')} you a duel."
    return Decision("duel.offer", "pick", prompt, "decline", options, title=_DUEL)


def _take_offer(move: Move, step: Step, answer: str) -> None:
    if answer == "accept":
        move.then(replace(step, do="duel.rules"))
    else:
        move.tell("duel.declined", "You let the challenge lie.", suit=step.suit)


def _put_rules(state: State, step: Step) -> Decision:
    options = (
        Option("usual", "The usual duel", note="seven schools, and no favours"),
        Option("variants", "With variants", note="an apprentice, a specialist, a barbarian…"),
    )
    return Decision("duel.rules", "pick", "How is it fought?", "usual", options, title=_DUEL)


def _take_rules(move: Move, step: Step, answer: str) -> None:
    if answer == "usual":
        move.then(replace(step, do="duel.fight", when="", text=""))
        return
    variants = move.pack.stock.variants.values()
    offered = tuple(Option(variant.id, variant.name, note=variant.rule) for variant in variants)
    move.then(replace(step, do="duel.variant", options=(Option("none", "None"), *offered)))


def _put_variant(state: State, step: Step) -> Decision:
    who = _foes(state)[step.suit] if step.when else state.wizard
    decision, prompt = f"duel.variant{'.foe' * bool(step.when)}", f"Which variant for {who.name}?"
    return Decision(decision, "pick", prompt, "none", step.options, title=_DUEL)


def _take_variant(move: Move, step: Step, variant: str) -> None:
    if step.when:
        move.then(replace(step, do="duel.fight", text=variant, options=()))
    else:
        move.then(replace(step, when=variant))


def begin_duel(move: Move, step: Step, second: str = "") -> None:
    """The step's `when` is the wizard's variant, and its `text` the foe's."""
    state, suit, chosen = move.state, step.suit, (step.when, step.text)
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
        seed=_seed(move),
        inside=True,
        seats=seats,
        throw=state.rules.duel_throw,
        paper=state.paper_dice,
    )
    if state.story:
        fight = replace(fight, throw="sum", voiced=True)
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
    closing = Step("prompt", suit=step.suit, table="duel", when=when, text=heading, person=foe)
    move.then(closing, Step("interlude.limits"))
    if not won:
        move.count("wounds", 1, "You lose the duel")
    elif fight.deadly:
        move.count("corruption", 1, f"You have killed {foe.sent(_CHAMPION).name}")
        lose_person(move, step.suit)
    else:
        move.then(replace(step, do="duel.mercy"))


def _put_mercy(state: State, step: Step) -> Decision:
    foe = _foes(state)[step.suit]
    them = foe.name if state.story else "them"  # the classic game keeps its released words
    options = (
        Option("spare", f"Spare {them}", note="−1 Corruption" if state.corruption else "no change"),
        Option("banish", f"Drive {them} off", note=f"{SUIT_NAMES[step.suit]} stands empty"),
    )
    prompt = f"{foe.opens('is')} at your mercy."
    return Decision("duel.mercy", "pick", prompt, "spare", options, title=_DUEL)


def _take_mercy(move: Move, step: Step, answer: str) -> None:
    name = _foes(move.state)[step.suit].name
    if answer == "spare":
        move.note("duel.spared", f"You spare {name}.", suit=step.suit)
        move.count("corruption", -1)
    else:
        move.note("duel.banished", f"You drive {name} off.", suit=step.suit)
        lose_person(move, step.suit)


STEPS: Steps = {
    "interlude": DecisionStep(_put_interlude, _take_interlude),
    "interlude.limits": _limits,
    "bluff.length": DecisionStep(_put_length, _take_length),
    "bluff.school": DecisionStep(_put_school, _take_school),
    "bluff.stake": DecisionStep(_put_stake, _take_stake),
    "bluff.over": brunch_over,
    "duel.foe": DecisionStep(_put_foe, _take_foe),
    "duel.offered": _offered,
    "duel.offer": DecisionStep(_put_offer, _take_offer),
    "duel.rules": DecisionStep(_put_rules, _take_rules),
    "duel.variant": DecisionStep(_put_variant, _take_variant),
    "duel.fight": begin_duel,
    "duel.over": _duel_over,
    "duel.mercy": DecisionStep(_put_mercy, _take_mercy),
}
