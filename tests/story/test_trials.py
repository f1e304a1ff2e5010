"""Spells have natures and limits, and trials call for them."""

from dataclasses import replace

import pytest

from companion.app.lore.nature_guess import guess_nature
from companion.rules import games
from companion.rules.grimoire.move import Move
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.step import Step
from companion.rules.grimoire.story import trials
from tests.press.test_export import export
from tests.story.telling import begin, location, naming, opened, until
from tests.support import pages

CHOICES = """choice = [
    { coin = 2, then = "It serves." },
    { corruption = 1, then = "It twists." },
    { label = "Run", wounds = 1 },
]"""


def on_trial(keys, *spells):
    """A trial with these keys, for a wizard with spells of these natures; `!` gives one a limit."""
    state, pack = begin(location(trial=f'id = "t"\ntext = "Fire."\n{keys}\n{CHOICES}'))
    state = until(state, pack, lambda each: games.pending(each).id == "action")
    made = tuple(
        Spell(face, 90 + at, name=face, fate="complete", nature=n.rstrip("!"), limited="!" in n)
        for at, (face, n) in enumerate(zip(("JH", "JC", "JD"), spells, strict=False))
    )
    move = Move(state.changed(finished=made, coin=0), pack)
    assert trials.begin(move)
    return move.state, pack


def after(state, pack, *answers):
    for answer in answers:
        state = games.apply(state, answer, pack)[0]
    return state


def test_a_spell_that_fits_serves_and_another_is_forced():
    state, pack = on_trial('natures = ["wards", "mends"]', "wards", "harms")
    decision = games.pending(state)
    assert decision.note == "It calls for a spell that wards or mends." and decision.default == "JH"
    served, forced = after(state, pack, "JH"), after(state, pack, "JC")
    assert "It serves." in games.pending(served).prompt
    assert "It twists." in games.pending(forced).prompt
    ends = (after(each, pack, "So.") for each in (served, forced))
    assert [(each.coin, each.corruption) for each in ends] == [(2, 0), (0, 1)]


def test_in_an_older_packs_trial_any_spell_serves():
    state, pack = on_trial("", "harms")
    assert "It serves." in games.pending(after(state, pack, "JH")).prompt


def test_two_spells_together_serve_only_if_both_fit():
    state, pack = on_trial(
        'natures = ["wards", "mends"]\ntogether = true', "wards", "harms", "mends"
    )
    second = games.pending(after(state, pack, "JH"))
    assert (second.id, [each.id for each in second.options]) == (
        "trial.second",
        ["JD", "JC", "none"],
    )
    assert "You cast JH and JD. It serves." in games.pending(after(state, pack, "JH", "JD")).prompt
    assert "It twists." in games.pending(after(state, pack, "JH", "JC")).prompt


def test_a_trial_that_presses_on_a_limit_offers_only_spells_that_have_one():
    state, _ = on_trial("presses = true", "wards", "harms!")
    assert [each.id for each in games.pending(state).options] == ["JC", "none"]


def test_a_spell_from_an_earlier_release_is_asked_its_nature_at_its_first_trial():
    state, pack = on_trial('natures = ["wards"]', "")
    assert state.agenda[0] == Step("spell.nature", spell=90)
    assert "and serves" in games.pending(after(state, pack, "wards")).options[0].note


def test_the_nature_is_guessed_and_the_limit_comes_back_in_the_players_words(journals):
    def writing(shown):
        texts = {"spell.effect": "It mends torn nets.", "spell.limit": "Only on kin."}
        return texts.get(shown["decision"]["id"]) or naming(shown)

    player = opened()
    assert player.play("spell.nature", writing)[-1]["decision"]["default"] == "mends"
    trial = player.play("trial.spell", writing)[-1]
    assert trial["table"]["finished"][0]["nature"] == "mends" and "Only on kin." in pages(journals)
    assert "It mends torn nets. Only on kin." in trial["decision"]["options"][0]["note"]
    player.send(trial["decision"]["options"][0]["id"], "It held.")
    book = export("-f", "md").read_text(encoding="utf-8")
    assert "It mends" in book and "On the first night" in book
    assert "on kin" not in next(journals.glob("games/*/*.jsonl")).read_text("utf-8")


@pytest.mark.parametrize(
    ("description", "nature"),
    [
        ("It shows what a room has forgotten.", "reveals"),
        ("Whoever wears it goes unnoticed.", "hides"),
        ("It turns milk into small change.", "changes"),
        ("It makes any excuse sound silly.", "changes"),
        ("It makes a door invisible.", "hides"),
        ("Hm.", ""),
    ],
)
def test_guesses(description, nature):
    assert guess_nature(description) == nature


def test_the_first_of_two_spells_is_priced_with_the_best_second():
    state, _ = on_trial('natures = ["wards"]\ntogether = true', "wards", "harms", "mends")
    decision = games.pending(state.changed(corruption=3))
    assert [each.warning for each in decision.options] == [True, True, True, False]
    assert decision.default == "none"
    is_said = ["no second spell serves" in each.note for each in decision.options]
    assert is_said == [False, False, True, False]


def test_casting_the_same_spell_again_never_ends_the_game():
    state, pack = on_trial('natures = ["wards"]', "wards")

    def price(corruption):
        again = replace(state.story, spells_cast=(90,))
        move = Move(state.changed(story=again, corruption=corruption, asked=()), pack)
        assert trials.begin(move)
        return move.state.asking.consequences[0].corruption

    assert (price(0), price(state.rules.corruption_limit - 1)) == (1, 0)
