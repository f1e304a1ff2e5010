"""Put all the decisions of a duel's round on one sheet, and answer them together."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.app.session import Session
from companion.app.writing.editor_drafts import EditorDrafts, in_round
from companion.base.limits import check_length
from companion.players.rival_moves import play_rivals
from companion.rules import games
from companion.rules.duel import casting, talk
from companion.rules.duel.casting import KnownSpell
from companion.rules.duel.game import round_ahead
from companion.rules.duel.state import Cast, Duellist, DuelState
from companion.rules.engine.protocol import Event, Option, Refusal
from companion.rules.games import AnyState
from companion.rules.packs.interlude_stock import School


@dataclass(frozen=True)
class RoundSheet:
    title: str
    seat: Duellist
    schools: tuple[Option, ...]  # none where the school was chosen in secret
    school: School  # the one chosen, or else the one offered
    spells: tuple[KnownSpell, ...]
    descriptions: Mapping[str, str]  # the player's own, by the id of each of those spells
    questions: Mapping[str, str]  # for `describe` and `roleplay`
    places: Mapping[str, str]  # of the drafts of those two, and of `name`

    def pool(self, school: str, *, spell: bool = False, roleplay: bool = False) -> tuple[int, ...]:
        """The dice that are sure, before any advantage."""
        return self.seat.pool(Cast(school, new=spell, roleplay=roleplay))


@dataclass(frozen=True)
class RoundAnswers:
    school: str = ""
    spell: str = ""  # the id of a known spell
    name: str = ""
    describe: str = ""
    roleplay: str = ""


def round_sheet(session: Session) -> RoundSheet | None:
    """None unless a person has all of a round's writing ahead of them."""
    with session.lock:
        duel, decision = _duel(session.state), session.decision
        if duel is None or decision is None or (at := round_ahead(duel)) is None:
            return None
        chosen = duel.casts[at].school
        spells = [
            s for s in casting.known_spells(duel, at) if not chosen or s.school in ("", chosen)
        ]
        return RoundSheet(
            decision.title,
            duel.seats[at],
            () if chosen else decision.options,
            duel.school(chosen or decision.default or ""),
            tuple(spells),
            {spell.id: session.own_words.said(spell.key) for spell in spells},
            {
                "describe": talk.question(duel, at, "describe") or "What is it like?",
                "roleplay": casting.roleplay_question(duel, at),
            },
            in_round(session.state),
        )


def cast_round(session: Session, given: RoundAnswers) -> list[Event]:
    """Make the round's moves. After `Refusal` none has been made."""
    with session.lock:
        if (sheet := round_sheet(session)) is None:
            raise Refusal("That round has been cast. Answer the decision as it stands.")
        answers = _answers(session, sheet, given)
        events = [event for answer in answers for event in session.answer(answer)]
        for part, place in sheet.places.items():
            EditorDrafts(session).discard(place, getattr(given, part))
        return events


def _answers(session: Session, sheet: RoundSheet, given: RoundAnswers) -> list[str]:
    """The round's answers in order.

    Each is first tried on the rules alone, so that a late refusal cannot leave half a round.
    """
    known = _chosen_known_spell(sheet, given)
    replies = {
        "duel.school": given.school,
        "duel.spell": known.id if known and known.fresh else "new",
        "duel.name": known.name if known else given.name,
        "duel.describe": given.describe,
        "duel.roleplay": given.roleplay,
    }
    state, answers = session.state, dict[str, str]()
    while "duel.roleplay" not in answers and (decision := games.pending(state)):
        answers[decision.id] = answer = replies[decision.id]
        check_length(answer)
        state = play_rivals(games.apply(state, answer, session.pack)[0], session.pack)[0]
    if given.describe.strip() and "duel.describe" not in answers:
        raise Refusal(f"You already know {given.name.strip()}. Give the new spell another name.")
    if given.name.strip() and not given.describe.strip() and "duel.describe" in answers:
        raise Refusal("A new spell needs a word of description too. Add one, or clear its name.")
    return list(answers.values())


def _chosen_known_spell(sheet: RoundSheet, given: RoundAnswers) -> KnownSpell | None:
    """The known spell that was chosen, if any. Raises `Refusal` if the answers do not agree."""
    if given.describe.strip() and not given.name.strip():
        raise Refusal("The new spell has no name yet. Give it one.")
    if not given.spell:
        return None
    known = next((spell for spell in sheet.spells if spell.id == given.spell), None)
    if known is None:
        raise Refusal("That spell cannot be cast now. Choose another.")
    if given.name.strip():
        raise Refusal(f"You have chosen {known.name}, and named a new spell too. Keep one.")
    if known.school not in ("", given.school or sheet.school.id):
        school = next(each.school_name for each in sheet.seat.invented if each.key == known.key)
        raise Refusal(f"{known.name} is a spell of {school}. Choose that school, or another spell.")
    return known


def _duel(state: AnyState) -> DuelState | None:
    interlude = games.interlude_of(state)
    return interlude if isinstance(interlude, DuelState) else None
