"""A duel in words: the questions of each round, and the short account at its end."""

import re

from companion.rules.duel.move import DuelMove
from companion.rules.duel.state import Cast, DuelState
from companion.rules.engine.english import in_words, opening, sentences
from companion.rules.engine.protocol import quote_mark
from companion.rules.interlude import seats


def without_article(spell: str) -> str:
    return re.sub(r"(?i)^(?:the|an?) (?=\S)", "", spell)


def whose(state: DuelState, at: int, spell: str) -> str:
    """`your Stone Fist`, or `Corvin's Stone Fist`."""
    owner = "your" if seats.is_you(state.seats, at) else f"{state.seats[at].name}'s"
    return f"{owner} {without_article(spell)}"


def ask_before(move: DuelMove, at: int) -> None:
    """Choose what a person is asked for this round's bonus dice."""
    state, seat = move.state, move.state.seats[at]
    if seat.arms and seat.arms.roleplay:
        topic = f"ask-armed.{seat.arms.voice}" if state.exchanges else ""
    elif state.exchanges:
        topic = "ask-ahead" if state.exchanges[-1].winner == at else "ask-behind"
    else:
        topic = "ask-first"
    _choose_question(move, at, "roleplay", topic)
    _choose_question(move, at, "describe", "ask-spell" if seat.schools else "")


def ask_after(move: DuelMove, at: int) -> None:
    """Choose what a person is asked about the throw that has just been made."""
    won = move.state.exchanges[-1].winner == at
    _choose_question(move, at, "throw", "ask-won" if won else "ask-hurt")


def question(state: DuelState, at: int, part: str) -> str:
    """The question chosen for one part of a person's round; or nothing, for the usual one."""
    text = state.questions.get(f"{part}:{at}", "")
    return (
        f"{state.seats[at].subject}: {text}" if text and not seats.is_you(state.seats, at) else text
    )


def with_description(cast: Cast, prompt: str) -> str:
    """A spell from the grimoire is cast with what the player wrote of it."""
    if not cast.key:
        return prompt
    return f"You cast {cast.name}{quote_mark('gist', cast.key, ': ', '.')}\n\n{prompt}"


def terms(state: DuelState) -> str:
    if state.deadly:
        return "It is to the death."
    alone = (
        seats.does(state.seats, at, "wants it to the death, but that takes two.")
        for at, seat in enumerate(state.seats)
        if seat.deadly
    )
    return sentences(*alone, "Three injuries settle it.")


def result(state: DuelState, at: int) -> str:
    winner, loser = state.seats[at], state.seats[1 - at]
    who = "You win" if seats.is_you(state.seats, at) else f"{winner.subject} wins"
    taken = in_words(winner.injuries) if winner.injuries else "none"
    dead = "You are dead." if seats.is_you(state.seats, 1 - at) else f"{loser.subject} is dead."
    return sentences(f"{who}, by three injuries to {taken}.", dead if state.deadly else "")


def account(state: DuelState, at: int) -> str:
    """The short account that ends a duel: which spell beat which, and who won."""

    def named(seat: int, spell: str) -> str:
        return spell if seats.is_you(state.seats, 1 - seat) else whose(state, seat, spell)

    rounds = (
        " beat ".join(named(seat, each.spells[seat]) for seat in (each.winner, 1 - each.winner))
        for each in state.exchanges
    )
    return sentences(*(f"{opening(each)}." for each in rounds), result(state, at))


def _choose_question(move: DuelMove, at: int, part: str, topic: str) -> None:
    state, other = move.state, move.state.seats[1 - at]
    line, names = topic and move.next_line(f"duel.{topic}"), {}
    for last in state.exchanges[-1:]:
        is_named = "{{ other }}" in line.partition("counter")[0]
        owner = move.fill("{{ other.their }}", other=other) if is_named else f"{other.name}'s"
        names["spell"] = f"your {without_article(last.spells[at])}"
        names["counter"] = f"{owner} {without_article(last.spells[1 - at])}"
    if names and "counter" in line.partition("{{ other }}")[0]:
        line = re.sub(
            r"(?<=[a-z] )\{\{ other \}\}(?=[.?,]| (?:a|what)\b)", "{{ other.them }}", line
        )
    text = line and move.fill(line, speaker=state.seats[at], other=other, **names)
    move.set(questions={**state.questions, f"{part}:{at}": opening(text)})
