"""A friend or a foe who is a group, in a classic game."""

import re

import pytest

from companion.content.packs.templating import render
from companion.rules.packs.pack import Facts
from companion.rules.wizard import Person, Wizard
from tests.support import Player, grimoire, pages, usual_answer

CAST = {
    "hearts": ("the Pells", "they/them"),
    "diamonds": ("the Lamplighters' Guild", "they/them"),
    "clubs": ("Upper Dunnock", "a group"),
    "spades": ("the Bailiffs", "they/them"),
}
NAMES = "(?:[Tt]he Pells|[Tt]he Lamplighters' Guild|Upper Dunnock|[Tt]he Bailiffs)"
SLIP = re.compile(
    rf"(?<!ne of )(?<!from ){NAMES} (?!as )\w+s\b"  # a singular verb
    rf"|(?:Pells|Bailiffs)'s|(?:^|[.?!] )(?=the ){NAMES}",
    re.MULTILINE,
)


def among_groups(seed):
    player = Player.begin(seed=seed)
    for suit, (name, pronouns) in CAST.items():
        assert grimoire("amend", f"{suit}.name", name).code == 0
        assert grimoire("amend", f"{suit}.pronouns", pronouns).code == 0
    return player


def told(lines):
    texts = [event.get("text", "") for line in lines for event in line["events"]]
    return "\n".join(texts + [line["decision"]["prompt"] for line in lines if line["decision"]])


def played(player, answers, until):
    def answer(shown):
        return answers.get(shown["decision"]["id"], usual_answer(shown))

    return told(player.play(until, answer))


def test_meetings_with_groups_are_told_in_the_plural(journals):
    text = played(among_groups(1), {"action": "consort"}, lambda shown: shown["table"]["turn"] > 12)
    assert re.search(rf"{NAMES} (have|are) ", text) and re.search("ne of the|omeone from", text)
    assert SLIP.findall(text + pages(journals)) == []


def test_a_group_sends_a_delegate_to_brunch(journals):
    player = among_groups(2)
    player.send("bluff")
    text = played(player, {}, "action") + pages(journals)
    assert "with the Pells' delegate, " in text and "Upper Dunnock's delegate and " in text
    assert SLIP.findall(text) == []


def test_a_group_sends_a_champion_to_a_duel_and_is_driven_off_whole(journals):
    player = among_groups(3)
    player.send("duel", "S")
    text = played(player, {"duel.mercy": "banish"}, "action") + pages(journals)
    assert "The Bailiffs' champion throws" in text and "The Bailiffs are at your mercy." in text
    assert "The Bailiffs are your foe no longer" in text
    assert SLIP.findall(text) == []


@pytest.mark.parametrize(
    ("name", "pronouns", "sentence"),
    [
        ("Silas", "he/him", "Silas has Silas's. Silas knocks."),
        ("bell", "they/them", "bell has bell's. bell knocks."),
        ("the Scissors", "they/them, one person", "The Scissors has the Scissors's. The Scissors"),
        ("the Keeper of Keys", "they/them", "The Keeper of Keys has the Keeper of Keys's. The K"),
        ("Pell of the Guild", "they/them", "Pell of the Guild has"),
        ("Ann Court", "they/them", "Ann Court has"),
        ("the Pells", "they/them", "The Pells have the Pells'. One of the Pells knocks."),
        ("the Sons of Orm", "they", "The Sons of Orm have the Sons of Orm's. One of the Sons"),
        ("the Guild", "they/them", "The Guild have the Guild's. Someone from the Guild knocks."),
        ("Pell and Dov", "they/them", "Pell and Dov have Pell and Dov's. Pell knocks."),
        ("Orm", "a group", "Orm have Orm's. Someone from Orm knocks."),
    ],
)
def test_a_group_is_known_by_its_name_or_its_pronouns(name, pronouns, sentence):
    facts = Facts(Wizard("Ash", "she/her", "to rest", {}), "Peace", foe=Person(name, pronouns))
    text = "{{ foe }} {{ foe.does('has') }} {{ foe }}'s. {{ foe.one }} knocks."
    assert render(text, facts).startswith(sentence)
