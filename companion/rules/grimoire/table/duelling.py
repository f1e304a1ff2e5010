"""[House] A duel inside a game: whom it is with, how it is fought, and what comes of it."""

from collections.abc import Sequence
from dataclasses import replace

from companion.rules.duel import game as duel
from companion.rules.duel import setup
from companion.rules.duel.state import Duellist, DuelSpell, DuelState
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import SUIT_NAMES
from companion.rules.engine.english import listed
from companion.rules.engine.grammar import opening_name
from companion.rules.engine.option_terms import Cost, Remark
from companion.rules.engine.protocol import Decision, Option
from companion.rules.grimoire.cast.meetings_and_partings import lose_person
from companion.rules.grimoire.endings import end_game
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import OfferedVariant, Step
from companion.rules.grimoire.table.interludes import (
    BACK,
    foes,
    next_seed,
    open_interlude,
    rival_in,
    spell_names,
    whims,
)

HABITS_KEPT = 20
_CHAMPION = "champion"
_DUEL = "A duel"


def _foe_decision(state: State, step: Step) -> Decision:
    options = [
        Option(suit, opening_name(foe.addressed), False, "you have called them out before")
        if suit in state.duelled
        else Option.with_terms(
            suit, opening_name(foe.addressed), Remark(SUIT_NAMES[suit], ""), _risk(state)
        )
        for suit, foe in foes(state).items()
    ]
    default = next(option.id for option in options if option.enabled)
    prompt = "Whom do you call out?"
    return Decision("duel.foe", "pick", prompt, default, (*options, BACK), title=_DUEL)


def _risk(state: State) -> Cost:
    last = state.wounds + 1 >= state.rules.wound_limit
    return Cost(("losing costs 1 Wound",), at_limit=last)


def _answer_foe(move: Move, step: Step, suit: str) -> None:
    if suit != BACK.id:
        move.set(duelled=(*move.state.duelled, suit))
        move.then(Step("duel.rules", suit=suit))


def _offered(move: Move, step: Step) -> None:
    if step.suit in foes(move.state) and step.suit in move.surely_present():
        move.then(replace(step, do="duel.offer"))


def _offer_decision(state: State, step: Step) -> Decision:
    options = (Option.with_terms("accept", "Accept", _risk(state)), Option("decline", "Decline"))
    prompt = f"{foes(state)[step.suit].opens('offers')} you a duel."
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
        decision, name = "duel.variant.foe", foes(state)[step.suit].addressed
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
    foe = foes(state)[suit]
    ours, theirs = (setup.variants(move.pack.stock, {name} - {"", "none"}) for name in chosen)
    wizard, rival = state.wizard, rival_in(state, suit, at_brunch=False)
    champion = foe.sent(_CHAMPION)
    you = Duellist(
        wizard.name, wizard.pronouns, None, spell_names(state), ours, habits=state.habits
    )
    seats = (
        replace(you, invented=state.duel_spells, second=second),
        Duellist(champion.name, champion.pronouns, rival, (), theirs),
    )
    fight = DuelState(
        seed=next_seed(move),
        inside=True,
        seats=seats,
        throw=state.rules.duel_throw,
        paper=state.paper_dice,
    )
    if state.story:
        fight = replace(fight, throw="sum")
    begun = duel.begin(fight, move.pack, whims(state, suit))
    open_interlude(move, begun, Step("duel.over", suit=suit, person=foe))


def _learn(move: Move, spells: Sequence[DuelSpell]) -> None:
    """Each spell has its event, and the last of these tells of them all."""
    if not spells:
        return
    move.set(duel_spells=(*move.state.duel_spells, *spells))
    *others, last = spells
    for spell in others:
        move.tell("duel.learned", name=spell.name, school=spell.school)
    text = f"Into your grimoire goes {last.name}, a duelling spell of {last.school_name}."
    if others:
        named = listed([f"{spell.name} ({spell.school_name})" for spell in spells])
        text = f"Into your grimoire go these duelling spells: {named}."
    move.note("duel.learned", text, name=last.name, school=last.school)


def _duel_over(move: Move, step: Step) -> None:
    fight = move.state.interlude
    assert isinstance(fight, DuelState)
    cast = (exchange.casts[0].school for exchange in fight.exchanges)
    move.set(interlude=None, habits=(*move.state.habits, *filter(None, cast))[-HABITS_KEPT:])
    _learn(move, fight.seats[0].invented[len(move.state.duel_spells) :])
    won, foe = fight.winner == 0, foes(move.state)[step.suit]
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
    foe = foes(state)[step.suit]
    options = (
        Option(
            "spare",
            f"Spare {foe.addressed}",
            note="−1 Corruption" if state.corruption else "no change",
        ),
        Option.with_terms(
            "banish",
            f"Drive {foe.addressed} off",
            Remark(
                f"{SUIT_NAMES[step.suit]} stands empty",
                "this foe leaves your story, and you can Meet a new one",
            ),
        ),
    )
    prompt = f"{foe.opens('is')} at your mercy."
    return Decision("duel.mercy", "pick", prompt, "spare", options, title=_DUEL)


def _answer_mercy(move: Move, step: Step, answer: str) -> None:
    name = foes(move.state)[step.suit].addressed
    if answer == "spare":
        move.note("duel.spared", f"You spare {name}.", suit=step.suit)
        move.count("corruption", -1)
    else:
        move.note("duel.banished", f"You drive {name} off.", suit=step.suit)
        move.then(Step("duel.rid", suit=step.suit, when="away"))


def _be_rid_of(move: Move, step: Step) -> None:
    lose_person(move, step.suit)


STEPS: Steps = {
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
