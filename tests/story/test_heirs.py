"""What an heir is told of the ancestor's game, and has from it."""

import shutil

import pytest

from tests.manual.test_example import EXAMPLE
from tests.story.telling import BUNDLED
from tests.support import Player, grimoire

AGAIN = "to face. Now, in your day, it is all beginning again."


def heir(*options):
    ancestor = grimoire("games", "--json").json[0]["id"]
    return Player.begin("--inherit", ancestor, *options, seed=2).send()


@pytest.mark.parametrize("where", BUNDLED[:2])
def test_an_heir_is_told_that_the_threat_comes_again_only_where_the_ancestor_lived(where):
    assert AGAIN not in Player.begin("--location", BUNDLED[0]).send()["decision"]["prompt"]
    grimoire("write", " ".join(f"The {n} lamps were lit along the quay." for n in range(200)))
    assert (AGAIN in heir("--location", where)["decision"]["prompt"]) == (where == BUNDLED[0])


def test_a_spell_that_was_given_up_is_not_inherited(journals):
    shutil.copytree(EXAMPLE, journals)
    lore = heir("--location", BUNDLED[0])["table"]["lore"]
    spells = [each["name"] for each in lore if each["kind"] == "spell"]
    assert len(spells) == 4 and "Lodger" not in spells
