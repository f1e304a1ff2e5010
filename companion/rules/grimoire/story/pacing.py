"""Pace a located game: the beats that are due, the prompts that they replace, and the acts.

A beat is a prompt that the story owes: the next in a friend's or foe's arc, a trial for a spell, or
the test of a value. It is queued, and later asked in place of a plain prompt.
"""

from collections import Counter
from dataclasses import replace
from typing import Literal

from companion.rules.engine import cards
from companion.rules.grimoire.endings import end_game, end_turn
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.prompts import prompting
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import arcs, goal_parts, partings, trials, values
from companion.rules.grimoire.story.dealing import Occasion, ask
from companion.rules.grimoire.story_state import LAST_ACT, DueBeat, Setting
from companion.rules.wizard import role

Side = Literal["friend", "foe"]

REPLACEABLE = ("research", "perform", "heal")
PATIENCE = 2  # turns for which a beat waits for a prompt to replace, before it comes by itself
# Turns after which a friend or a foe whose arc has stood still comes to you.
CALLS: dict[Side, int] = {"friend": 5, "foe": 6}
BRIEF_CALLS: dict[Side, int] = {"foe": 3}
SECOND_ACT, THIRD_ACT = 0.5, 1.1  # of `_pressure`
FIRST_ACT_TURNS = 4  # at most, for each face that it takes to win
TRIAL_EVERY = 8  # turns, if no new spell has brought one
HURRY = 6  # turns after which, in the last act, an omen comes to one who is far from winning


def act_number(act: int) -> str:
    return f"Act {'I' * act}"


def act_title(setting: Setting, act: int) -> str:
    """`Act II: The Knock`"""
    return f"{act_number(act)}: {setting.acts[act - 1]}"


def act_note(setting: Setting, act: int) -> str:
    """The note on the page that says an act has begun."""
    return f"{act_title(setting, act)}."


def _prompt(move: Move, step: Step) -> None:
    """Ask a located game's prompt: a beat that is due, a storylet, or else a classic one."""
    if step.table in REPLACEABLE and _ask_due_beat(move, waited=0, instead_of=step.table):
        return
    if step.table == "consort":
        person = move.state.slots.get(step.suit)
        if person and move.pack.in_doubt(move.state.entities[person.id]):
            move.then(Step("lore.condition", entity=person.id), replace(step, do="consort.meet"))
        else:
            _consort(move, step)
        return
    if step.table == "progress" and step.when != "aside":
        move.set_story(milestones=move.story.milestones + 1)
        step = replace(step, when=str(move.story.milestones))
    elif step.table == "duel":
        _queue(move, DueBeat("foe", move.state.turn, step.suit))
    elif step.table == "brunch":
        _queue(move, DueBeat("friend", move.state.turn))
    ask_for_table(move, step)


def _consort(move: Move, step: Step) -> None:
    if role(step.suit) == "friend" and step.suit not in partings.due(move.state):
        move.count("corruption", -1, "You are with a friend")
    meet(move, replace(step, do="prompt"))


def ask_for_table(move: Move, step: Step) -> None:
    """Ask a storylet of the step's table, or else a classic prompt."""
    if ask(move, Occasion(step)):
        if step.table == "quest" and step.when == "first" and move.state.asking:
            move.set_story(departure=move.state.asking.id)
    elif step.table not in ("opening", "looking-back", "value") and step.when != "aside":
        has_occasions = step.table not in ("quest", "omen", "progress", "consort")
        prompting.ask(move, step if has_occasions else replace(step, when=""))
        move.set(spent=())


def meet(move: Move, step: Step) -> None:
    """Ask about whoever is in a slot: their last beat, a visit, their next beat, or a meeting."""
    person = move.state.slots[step.suit]
    if person is None:
        return
    if step.suit in partings.due(move.state):
        partings.ask_last_beat(move, step.suit, step.heading)
    elif person.condition:
        who = move.state.entities[person.id].as_person
        ask(move, Occasion(replace(step, when="held"), facts={"who": who}))
    elif not arcs.next_beat(move, step.suit, step.heading, step.card):
        meeting = replace(step, when=role(step.suit))
        if step.card:
            ask_for_table(move, meeting)
        else:  # the classic prompts go by the card
            ask(move, Occasion(meeting))


def _stop(move: Move, step: Step) -> None:
    """Plan a Quest's stop. It sets out at the face, and no card runs out of prompts."""
    story, state = move.story, move.state
    ahead = prompting.stops_ahead(state)
    when = "first" if not story.departure else "middle" if ahead else "last"
    if when == "first":
        move.set_story(departure="-")
    if step.fruitless and not ahead:
        when = "empty" if when == "last" else when
        needs = state.spell(step.spell).needs
        move.note(
            "quest.fruitless",
            f"The Quest finds nothing that serves: the spell still needs {needs}.",
        )
    if when != "middle" or not state.rules.brief:
        heading = move.heading("Quest", cards.sign(step.card))
        move.then(replace(step, do="prompt", table="quest", when=when, heading=heading))


def _omen(move: Move, step: Step) -> None:
    """Plan an omen's prompt. The last leaves the discard pile alone, for the last Quest."""
    state = move.state
    _advance_act(move)
    move.set_story(hurry_turn=state.turn)
    is_joker = step.when != "hurried"
    if state.omens < state.rules.last_omen:
        _queue(move, DueBeat("foe", state.turn + 1))
        omen = Step("prompt", table="omen", when=str(state.omens), heading=move.heading("An omen"))
        move.then(omen, *([Step("shuffle")] if is_joker else []))
    else:
        move.set_story(last_turn=state.turn + 1)
        move.note("last.turn", "One last turn is left to you, and a Quest is free.")
        omen = Step("prompt", table="omen", when="last", heading=move.heading("The last omen"))
        move.then(omen, *([Step("redraw")] if is_joker else []))


def _end_turn(move: Move, step: Step) -> None:
    state = move.state
    if state.is_last_turn:
        end_game(move, "omens")
        return
    move.set_story(departure="")
    if step.action == "consort":
        move.set_story(consort_turn=state.turn)
    _queue_due_beats(move)
    move.then(replace(step, do="turn.close"))
    if state.wounds >= state.rules.wound_limit or state.corruption >= state.rules.corruption_limit:
        return
    if _is_hurried(state):
        move.set(omens=state.omens + 1)
        text = f"An omen comes with no joker: omen {state.omens + 1} of {state.rules.last_omen}."
        move.note("omen", text, total=state.omens + 1)
        move.then(Step("story.omen", when="hurried"))
    else:
        _ask_due_beat(move, waited=PATIENCE)


def _is_hurried(state: State) -> bool:
    """[House] Whether an omen comes by itself, so that the last act does not drag."""
    story = state.story
    assert story is not None
    is_far = story.act == LAST_ACT and not (story.last_turn or state.winning_faces)
    return is_far and story.hurry_turn > 0 and state.turn - story.hurry_turn >= HURRY


def _close_turn(move: Move, step: Step) -> None:
    end_turn(move, step)
    if not move.state.ending:
        _advance_act(move)
        if move.state.may_call_working and not move.story.working_offered:
            move.then(Step("working.offer"))
        goal_parts.ask_if_never_asked(move)
        partings.ask_of_those_in_doubt(move)


def _queue_due_beats(move: Move) -> None:
    state, story = move.state, move.story
    if len(state.goal) > story.spells_noted:
        move.set_story(spells_noted=len(state.goal))
        _queue(move, DueBeat("trial", state.turn + 1), DueBeat("foe", state.turn + 1))
    is_quiet = state.turn - story.trial_turn >= TRIAL_EVERY and not state.rules.brief
    if state.castable and is_quiet and not any(due.kind == "trial" for due in move.story.due):
        _queue(move, DueBeat("trial", state.turn + 1))
    if suit := values.to_be_tested(move):
        _queue(move, DueBeat("value", state.turn + 1, suit))
    for side, turns in (BRIEF_CALLS if state.rules.brief else CALLS).items():
        begun = (arcs.arc_of(state, suit) for suit in arcs.most_to_say(state, side)[:1])
        never = -2 if side == "friend" else 0  # so that a friend is the first to call
        seen = max((arc.turn for arc in begun if arc), default=never)
        if state.turn - seen >= turns and not any(due.kind == side for due in move.story.due):
            _queue(move, DueBeat(side, state.turn + 1))


def _queue(move: Move, *beats: DueBeat) -> None:
    move.set_story(due=(*move.story.due, *beats))


def _ask_due_beat(move: Move, *, waited: int, instead_of: str = "") -> bool:
    """Ask a beat that has been due for `waited` turns, trials first, and say whether one was.

    The last beat of one who has died or left comes before all. There is at most one a turn.
    Research, which it may come `instead_of`, keeps every other turn.
    """
    story, turn = move.story, move.state.turn
    if story.beat_turn == turn:
        return False
    if any(partings.ask_last_beat(move, suit) for suit in partings.surely_due(move)):
        move.set_story(beat_turn=turn)
        return True
    earliest: dict[tuple[str, str], DueBeat] = {}  # if it cannot be asked, nor can its like
    for due in sorted(story.due, key=lambda each: (each.kind != "trial", each.turn)):
        earliest.setdefault((due.kind, due.suit), due)
    for due in earliest.values():
        crowded = instead_of == "research" and story.beat_turn == turn - 1
        only_instead = move.state.rules.brief and not instead_of
        if turn < due.turn + waited or ((crowded or only_instead) and due.kind != "trial"):
            continue
        if _ask_beat(move, due):
            at = story.due.index(due)
            move.set_story(due=story.due[:at] + story.due[at + 1 :], beat_turn=turn)
            return True
    return False


def _ask_beat(move: Move, due: DueBeat) -> bool:
    if due.kind == "trial":
        return trials.begin(move)
    if due.kind == "value":
        return values.test(move, due.suit)
    suits = [due.suit] if due.suit in move.state.present else []
    suits = suits or arcs.most_to_say(move.state, due.kind)
    callers = (suit for suit in suits if suit in move.surely_present() and _has_time(move, suit))
    return any(arcs.next_beat(move, suit) for suit in callers)


def _has_time(move: Move, suit: str) -> bool:
    """Whether enough of the game is left for this slot's arc to come uninvited.

    None begins in the last act, and after the last omen only a closing beat comes.
    """
    arc = arcs.arc_of(move.state, suit)
    if move.story.last_turn:
        return arc is not None and arc.beats + 1 >= arc.length
    return arc is not None or move.story.act < LAST_ACT or move.state.rules.brief


def _pressure(state: State) -> float:
    """How near the end is, either way: 1 for all the omens, and 1 for a whole suit of faces."""
    best = max(Counter(map(cards.suit, state.goal)).values(), default=0)
    others = len(state.goal) - best
    return state.omens / state.rules.last_omen + (best + others / 3) / state.rules.faces_to_win


def _could_win(state: State) -> bool:
    """Whether work has begun on a spell that would win the game."""
    return any(spell.cards and state.would_win(spell) for spell in state.spells)


def _advance_act(move: Move) -> None:
    """Begin the next act, if it is due."""
    state, story = move.state, move.story
    closing = state.omens + 1 >= state.rules.last_omen > 1 or (state.goal and _could_win(state))
    pressure = THIRD_ACT if closing else _pressure(state)
    overdue = state.turn > FIRST_ACT_TURNS * max(state.rules.faces_to_win, 2)
    if pressure >= THIRD_ACT:
        due = 3
    elif pressure >= SECOND_ACT or overdue:
        due = 2
    else:
        due = 1
    if due > story.act:
        act = story.act + 1
        move.set_story(act=act, hurry_turn=state.turn)
        move.note("act", act_note(story.setting, act), act=act)


STEPS: Steps = {
    "story.opening": goal_parts.opening,
    "story.omen": _omen,
    "prompt": _prompt,
    "consort.meet": _consort,
    "stop": _stop,
    "turn.end": _end_turn,
    "turn.close": _close_turn,
}
