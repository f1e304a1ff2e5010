"""Brunch in words: rivals answer the player, and the page keeps the player's own."""

from dataclasses import asdict

from companion.rules.bluff.boasts import Boast
from companion.rules.bluff.state import BluffState, Boaster, Reckoning, Reputation, Said
from companion.rules.engine.chance import Chance
from companion.rules.engine.english import in_words, listed, opening, sentences
from companion.rules.engine.protocol import EntryHead, quote_mark
from companion.rules.interlude import seats
from companion.rules.interlude.move import InterludeMove
from companion.rules.packs.venue import Venue
from companion.rules.wizard import Person

_TIMES = ("never", "once", "twice")
_DEEDS = {
    "adept": "boasting truly",
    "charlatan": "being caught in a bluff",
    "arcane": "seeing through a bluff",
    "mundane": "doubting what was true",
}

Brunch = InterludeMove[BluffState]


def company(state: BluffState) -> str:
    """The sentence that says who is at the table."""
    others = [seat for at, seat in enumerate(state.seats) if not seats.is_you(state.seats, at)]
    names = listed([seat.name if state.inside else seat.styled for seat in others])
    if len(others) == len(state.seats):
        return f"At the table are {names}."
    you = "You" if state.inside else f"You, {_you(state)},"
    return f"{you} sit down with {names}."


def boast(brunch: Brunch, turn: int, boast: Boast, heard_by: int, worded: bool) -> Said:
    """Record a boast: a person's own words go on the page, and a rival is given a line.

    A rival says more than the count only in answer to a person's words, or to a person.
    """
    state, seat = brunch.state, brunch.state.seats[turn]
    if seat.rival is None:
        verb = "raise" if state.boasts else "open"
        deed = f"{_does(state, turn, verb)} {'to' if state.boasts else 'with'} {boast}."
        said = Said(turn, boast, key=_enter(brunch, opening(str(boast)), deed) if worded else "")
        brunch.set(boldest=(max((*state.boldest, said), key=lambda s: (bool(s.key), s.boast)),))
        return said
    line = ""
    if state.boasts and (last := state.boasts[-1]).key:
        line = brunch.say(
            "bluff.outdo",
            speaker=seat,
            other=state.seats[last.seat],
            victims=_victims(boast),
            words=_phrase(last),
        )
    if not line and state.seats[heard_by].rival is None:
        words = _stock_boast(brunch, seat, boast)
        line = words and f"{seat.subject}: “{words}”"
    return Said(turn, boast, line=line)


def _stock_boast(brunch: Brunch, speaker: Boaster, boast: Boast) -> str:
    """A rival's boast as a sentence. Now and then it is about one of the wizard's real spells."""
    state = brunch.state
    chance = Chance(f"{state.seed}:talk:{state.moves}")
    names: dict[str, Person | Boaster] = {"victims": _victims(boast), "speaker": speaker}
    owner = next((seat for seat in state.seats if seat.spells), None)
    line = ""
    if owner and not chance.below(7):
        spell = chance.choice(owner.spells)
        line = brunch.say("bluff.their-spell", spell=spell, other=owner, **names)
    elif not chance.below(6) and speaker.is_of_school:
        line = brunch.say("bluff.school-boast", school=speaker.school, **names)
    return line or brunch.say("bluff.boast", **names)


def _victims(boast: Boast) -> Person:
    """The victims of a boast as a `Person`, so that a template can use their pronouns."""
    return Person(str(boast), "it/its" if boast.count == 1 else "they/them")


def boast_text(state: BluffState, said: Said) -> str:
    who = "You" if seats.is_you(state.seats, said.seat) else state.seats[said.seat].subject
    bare = f"{who}: {said.boast}."
    return said.line or bare + (quote_mark("gist", said.key, " ") if said.key else "")


def challenge(brunch: Brunch, reckoning: Reckoning, worded: bool) -> tuple[str, str]:
    """How the challenge is made, and what a rival says once the dice are shown."""
    state, said = brunch.state, brunch.state.boasts[-1]
    boaster, challenger = state.seats[said.seat], state.seats[reckoning.challenger]
    retort = f"{_does(state, reckoning.challenger, 'challenge')} {said.boast}."
    result, rejoinder = sentences(found(reckoning), loss(state, reckoning)), ""
    if worded:
        key = _enter(brunch, "A challenge", retort)
        brunch.set(unwritten=(result,))
        retort += quote_mark("gist", key, " ")
        if boaster.rival:
            topic = "bluff.crow" if reckoning.true else "bluff.sting"
            words = quote_mark("phrase", key, otherwise="that")
            rejoinder = brunch.say(topic, speaker=boaster, other=challenger, words=words)
    elif any(each.key for each in state.boasts):
        brunch.set(unwritten=(sentences(retort, result),))
    if challenger.rival and not boaster.rival:
        names = {"speaker": challenger, "other": boaster}
        line = brunch.say("bluff.scoff", words=_phrase(said), **names) if said.key else ""
        if not line:
            words = brunch.say("bluff.retort", victims=_victims(said.boast), **names)
            line = words and f"“{words}”"
        retort = sentences(retort, line)
    return retort, rejoinder


def found(reckoning: Reckoning) -> str:
    return f"The dice show {reckoning.shown}."


def loss(state: BluffState, reckoning: Reckoning) -> str:
    at = reckoning.loser
    if not reckoning.out:
        return f"{_does(state, at, 'lose')} a die."
    if seats.is_you(state.seats, at):
        return "You lose your last die, and are out."
    return f"{state.seats[at].subject} loses a die, and with none left is out."


def score(state: BluffState, reckoning: Reckoning) -> str:
    boaster, challenger = (
        ("Adept for a true boast", "Mundane for doubting it")
        if reckoning.true
        else ("a Charlatan for a false boast", "Arcane for seeing through it")
    )
    return sentences(
        f"{_does(state, reckoning.boaster, 'look')} {boaster}.",
        f"{_does(state, reckoning.challenger, 'look')} {challenger}.",
        loss(state, reckoning),
    )


def standings(state: BluffState, among: list[int] | None = None) -> str:
    said = [
        f"{'you are' if seats.is_you(state.seats, at) else f'{seat.name} is'} "
        f"{seat.points.words_at(state.venue) or 'not talked about'}"
        for at, seat in enumerate(state.seats)
        if among is None or at in among
    ]
    return f"By evening, {'; '.join(said)}."


def reputation(points: Reputation, venue: Venue, earned: Reputation) -> str:
    """All that is said of a game's wizard, and why, after a brunch that `earned` some of it."""
    said = [
        f"For {_DEEDS[kind]}, you are {words}."
        for kind, words in venue.wordings(asdict(points.net)).items()
    ]
    if said:
        return sentences(f"You have a reputation at {venue.tower}.", *said)
    why = "nothing was proved of you" if earned == Reputation() else "your hits and misses cancel"
    return f"You have no reputation at {venue.tower}: {why}."


def ending(brunch: Brunch) -> str:
    state = brunch.state
    if state.winner is not None:
        return f"{_does(state, state.winner, 'keep')} the last dice on the table."
    mishap = brunch.say("bluff.mishap") if state.broken_up else ""
    return sentences(mishap, "Brunch ends early.")


def account(state: BluffState, end: str) -> EntryHead:
    """The short entry that closes the scene."""
    people = seats.people(state.seats)
    rounds = len(state.reckonings)
    result = (
        [f"There were {in_words(rounds)} rounds in all."] if state.unwritten and rounds > 1 else []
    )
    result += [*(_tally(state, at) for at in people), end]
    result += [] if state.inside else [standings(state, people or None)]
    heading = "The end of brunch" if state.entered else state.venue.title
    return EntryHead("brunch", heading, notes=(*_opening_lines(state), sentences(*result)))


def _tally(state: BluffState, at: int) -> str:
    """A sentence on how one wizard's challenges went."""
    points = state.seats[at].points
    counts = {
        "proved right": points.adept,
        "caught bluffing": points.charlatan,
        "right to doubt": points.arcane,
        "wrong to doubt": points.mundane,
    }
    said = [
        f"{what} {_TIMES[count] if count < len(_TIMES) else f'{in_words(count)} times'}"
        for what, count in counts.items()
        if count
    ]
    who = "You were" if seats.is_you(state.seats, at) else f"{state.seats[at].subject} was"
    return f"{who} {listed(said)}." if said else ""


def _enter(brunch: Brunch, heading: str, deed: str) -> str:
    """Enter a person's words under the lines that they answer. Gives the key of the entry."""
    state, heard = brunch.state, list[str]()
    for said in reversed(state.boasts):
        if state.seats[said.seat].rival is None:
            break
        if said.line or not heard:
            heard.insert(0, boast_text(state, said))
    key, prompt = f"{state.seed}.{state.moves}", "\n\n".join((*_opening_lines(state), *heard, deed))
    heading = heading if state.entered else state.venue.title
    brunch.enter(EntryHead("brunch", heading, prompt=prompt, optional=True, about={"words": key}))
    brunch.set(entered=True, unwritten=())
    return key


def _opening_lines(state: BluffState) -> tuple[str, ...]:
    """What the next entry begins with: who is at the table, or what happened since the last."""
    return state.unwritten if state.entered else (company(state),)


def _phrase(said: Said) -> str:
    return quote_mark("phrase", said.key, otherwise=f"“{said.boast}”")


def _you(state: BluffState) -> str:
    return state.seats[seats.people(state.seats)[0]].styled


def _does(state: BluffState, at: int, verb: str) -> str:
    """`You lose`, or `Corvin loses`."""
    return seats.does(state.seats, at, f"{verb}s")
