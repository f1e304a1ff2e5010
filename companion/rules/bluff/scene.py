"""Brunch in stock lines: each boast and challenge, and the scene of one that is not voiced."""

from companion.rules.bluff.boasts import Boast
from companion.rules.bluff.state import BluffState, Boaster, Reckoning, Said
from companion.rules.engine.chance import Chance
from companion.rules.engine.english import in_words, listed
from companion.rules.engine.grammar import opening_name
from companion.rules.interlude.move import InterludeMove
from companion.rules.wizard import Person

TITLE = "Brunch at the Greasy Grimoire"
ROUNDS_TOLD = 4

Brunch = InterludeMove[BluffState]


def arrival(brunch: Brunch, youngest: Boaster) -> str:
    company = listed([seat.styled for seat in brunch.state.seats])
    return (
        f"{brunch.say('bluff.setting')} At the table are {company}. "
        f"{brunch.say('bluff.youngest', speaker=youngest)}"
    )


def boasting(brunch: Brunch, speaker: Boaster, boast: Boast) -> str:
    """A boast as a sentence. Where a wizard has real spells, the talk is of those."""
    state = brunch.state
    chance = Chance(f"{state.seed}:talk:{state.moves}")
    names: dict[str, Person | Boaster] = {"victims": victims(boast), "speaker": speaker}
    owner = next((seat for seat in state.seats if seat.spells), None)
    if speaker.spells:
        return brunch.say("bluff.own-spell", spell=chance.choice(speaker.spells), **names)
    line = ""
    if owner and not chance.below(7):
        spell = chance.choice(owner.spells)
        line = brunch.say("bluff.their-spell", spell=spell, other=owner, **names)
    elif not chance.below(6) and speaker.is_of_school:
        line = brunch.say("bluff.school-boast", school=speaker.school, **names)
    return line or brunch.say("bluff.boast", **names)


def retort(brunch: Brunch, said: Said, challenger: Boaster) -> str:
    boaster = brunch.state.seats[said.seat]
    words = brunch.say(
        "bluff.retort", speaker=challenger, other=boaster, victims=victims(said.boast)
    )
    return f"{brunch.say('bluff.doubt', speaker=challenger)} “{words}”"


def showing(brunch: Brunch, reckoning: Reckoning) -> str:
    """The dice come out, and somebody pays."""
    seats = brunch.state.seats
    found = victims(Boast(reckoning.found, reckoning.boast.face))
    names = {"speaker": seats[reckoning.boaster], "other": seats[reckoning.challenger]}
    parts = [
        brunch.say("bluff.show", victims=found),
        brunch.say("bluff.true" if reckoning.true else "bluff.false", **names),
    ]
    if reckoning.out:
        parts.append(brunch.say("bluff.out", speaker=seats[reckoning.loser]))
    return " ".join(parts)


def claim(brunch: Brunch, said: Said) -> str:
    return f"{brunch.say('bluff.claim', speaker=brunch.state.seats[said.seat])} “{said.words}”"


def standings(state: BluffState) -> str:
    """Everyone's reputation, in figures."""
    names = [f"{seat.subject}: {str(seat.points) or 'none'}." for seat in state.seats]
    return f"Reputations. {' '.join(names)}"


def _repute(seat: Boaster) -> str:
    return f"{seat.name} is {seat.points.words or 'not talked about'}"


def scene(brunch: Brunch, end: str) -> tuple[str, ...]:
    """The paragraphs of the journal's entry: the best few rounds, with the rest passed over."""
    state = brunch.state
    paragraphs, last = [state.opening], -1
    for at in (*_worth_telling(state), len(state.reckonings)):
        if skipped := state.reckonings[last + 1 : at]:
            paragraphs.append(_meanwhile(brunch, skipped))
        paragraphs += [
            text for reckoning in state.reckonings[at : at + 1] for text in reckoning.told
        ]
        last = at
    gossip = "; ".join(map(_repute, state.seats))
    return (*paragraphs, end, f"By evening it is all over town. {opening_name(gossip)}.")


def _worth_telling(state: BluffState) -> list[int]:
    def interest(at: int) -> tuple[bool, int, int]:
        reckoning = state.reckonings[at]
        ours = any(state.seats[s].rival is None for s in (reckoning.boaster, reckoning.challenger))
        drama = reckoning.boast.count if reckoning.true else reckoning.boast.count - reckoning.found
        return at in (0, len(state.reckonings) - 1), ours * (1 + reckoning.out), drama

    return sorted(sorted(range(len(state.reckonings)), key=interest)[-ROUNDS_TOLD:])


def _meanwhile(brunch: Brunch, skipped: tuple[Reckoning, ...]) -> str:
    dice = f"{in_words(len(skipped))} more {'dice' if skipped[1:] else 'die'}"
    gone = [brunch.state.seats[reckoning.loser].name for reckoning in skipped if reckoning.out]
    text = brunch.say("bluff.meanwhile", dice=dice)
    who = opening_name(listed(gone))
    return f"{text} {who} {'are' if gone[1:] else 'is'} out." if gone else text


def victims(boast: Boast) -> Person:
    return Person(str(boast), "it/its" if boast.count == 1 else "they/them")
