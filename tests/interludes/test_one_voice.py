"""The only person at the keyboard is `you`, in all that the game tells."""

import re

import pytest

from companion.rules.interlude.seats import TEMPERS, Rival
from companion.rules.interlude.second_person import to_you
from companion.rules.wizard import Person
from tests.interludes.tables import PACK, Table, new_brunch, new_duel


def narration(text):
    return re.sub("“.*?”", "", text)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("{{ other }} {{ other.does('watches') }} Bram.", "You watch Bram."),
        ("It ends. {{ other }}'s breath is on {{ other }}.", "It ends. Your breath is on you."),
        ("{{ other.they|capitalize }} {{ other.verb('is', 'are') }} cold.", "You are cold."),
        ("“Go, {{ other }}.” {{ other }}'s hat goes.", "“Go, Ash.” Your hat goes."),
        ("{{ other }} drops {{ other.their }} hat.", "Ash drops her hat."),  # a player's own line
    ],
)
def test_a_line_is_turned_only_where_it_stays_english(line, told):
    assert PACK.stock.fill(to_you(line, "other"), {"other": Person("Ash", "she/her")}) == told


def test_every_stock_line_of_a_duel_can_say_you():
    names = dict.fromkeys(("school", "spell", "counter"), "Ice")
    for topic, line in PACK.stock.templates():
        if topic.startswith(("bluff.", "duel.ask")):
            continue
        for you in ("other", "speaker") if topic == "duel.stripped" else ("other",):
            people = {"speaker": Person("Bram"), "other": Person("Bram"), you: Person("Ash")}
            assert "Ash" not in narration(PACK.stock.fill(to_you(line, you), names | people))


@pytest.mark.parametrize("variant", ["", *PACK.stock.variants])
def test_a_duel_never_tells_of_the_player_by_name(variant):
    for seed, temper in enumerate(TEMPERS):
        table = Table(new_duel(variant, foe=Rival("master", temper), seed=seed)).finish()
        assert "Ash " not in narration(" ".join(e.text for e in table.events)).replace("'", " ")


def test_two_people_are_both_told_of_by_name():
    [first, *_] = Table(new_duel()).finish().told("duel.thrown")
    assert "Ash throws" in first.text and "Bram throws" in first.text


def test_brunch_never_tells_of_the_player_by_name():
    table = Table(new_brunch([None, Rival()])).answer("1", "1 orc")
    assert "You go first, as the youngest." in table.told("bluff.seated")[0].text
    assert table.told("bluff.boast")[0].text == "You: one orc."
