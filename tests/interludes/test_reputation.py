"""What is said of a wizard at brunch, and after it."""

import pytest

from companion import GamePlan, Library
from companion.app.play.last_move import last_move
from companion.rules.bluff import talk
from companion.rules.bluff.boasts import Boast
from companion.rules.bluff.state import BluffState, Boaster, Reckoning, Reputation
from companion.rules.interlude.seats import Rival
from companion.rules.packs.venue import Venue

TABLE = BluffState(seed=1, seats=(Boaster("Ash"), Boaster("the Reeve", rival=Rival())))


def test_a_challenge_says_why_each_looks_as_they_do_and_who_is_out():
    assert talk.score(TABLE, Reckoning(0, 1, Boast(2, 3), found=2, out=True)) == (
        "You look Adept for a true boast. The Reeve looks Mundane for doubting it. "
        "The Reeve loses a die, and with none left is out."
    )
    assert talk.score(TABLE, Reckoning(0, 1, Boast(2, 3), found=1, out=True)) == (
        "You look a Charlatan for a false boast. The Reeve looks Arcane for seeing through it. "
        "You lose your last die, and are out."
    )


def test_each_half_of_a_reputation_has_a_sentence_and_a_reason():
    points = Reputation(adept=3, charlatan=1, mundane=1)
    assert talk.reputation(points, Venue(), points) == (
        "You have a reputation at Wizard Tower. For boasting truly, you are a known Adept. "
        "For doubting what was true, you are a little Mundane."
    )


def test_having_no_reputation_is_explained():
    none = Reputation()
    assert talk.reputation(none, Venue(), none).endswith("nothing was proved of you.")
    assert talk.reputation(none, Venue(), Reputation(1, 1)).endswith("hits and misses cancel.")


@pytest.mark.parametrize("place", ["athanasia", "erstwhile", "farness", "much-obliged", "own"])
def test_a_reputation_is_told_once(journals, place):
    session = Library(journals).new_game(GamePlan(seed=3, location=place)).begin()
    while session.decision.id != "action":
        session.answer(session.decision.default or "")
    session.answer("bluff")
    session.answer("short")
    while session.table.interlude and not session.table.interlude.reckonings:
        session.answer("challenge" if session.table.interlude.standing else "9 dragons")
    session.answer("interrupt")
    table, told = session.table, " ".join(event.text for event in last_move(session).events)
    assert told.count(f"You have a reputation at {table.venue.tower}.") == 1
    assert table.standing and told.count(table.standing) == 1
