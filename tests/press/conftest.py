import shutil
from datetime import date, timedelta

import pytest

from companion import Library
from companion.app.session import Session
from companion.players import policies
from companion.rules.engine.chance import Chance
from tests.support import Player

FIRST_NIGHT = date(2026, 11, 2)
OPENING = [
    "I live over the dye works. The attic leaks.",
    "They took Ilse Varga in March. %%I told them where.%% *Muse: Who else knew?*",
    "Under the board lies the razor. I met [[Old Pell|the bookseller]].",
]


def _play(journals):
    Player.begin("--location", "athanasia", "--rules", "one-evening", seed=5)
    game, chance, written = Library(journals).open(), Chance(1), []
    names = ["the attic", "Ilse", "the razor"]
    while decision := game.decision:
        night = FIRST_NIGHT + timedelta(days=game.table.turn // 3)
        if night != game.night:
            game = Session(game.folder, game.journal, game.settings, night)
        if decision.prose:
            number = len(written)
            later = "Moth 12 came for Ilse." if number == 12 else f"Moth {number} came."
            written.append((night, decision, OPENING[number] if number < 3 else later))
            game.answer(written[-1][2])
        elif decision.id == "lore.name":
            game.answer(names.pop(0) if names else "")
        elif decision.id in policies.PICKS:
            game.answer(policies.casual(game.table, decision, chance))
        else:
            game.answer(policies.default(decision))
    return written


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    return {"folder": tmp_path_factory.mktemp("story") / "journals"}


@pytest.fixture
def story(played, journals):
    """A whole located game, played once and copied. Each entry is its night, decision and prose."""
    if "written" in played:
        shutil.copytree(played["folder"], journals)
    else:
        played["written"] = _play(journals)
        shutil.copytree(journals, played["folder"])
    return played["written"]
