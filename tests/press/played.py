"""A game played through a sitting, for the press to print."""

from datetime import date, timedelta

from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.players import careful, habits
from companion.rules.chance import Chance
from companion.sitting.beginning import Beginning, Plan
from companion.sitting.sitting import Sitting

FIRST_NIGHT = date(2026, 11, 20)


def begin(journals, seed=1, rules=""):
    beginning = Beginning(Folder(journals), Settings(), Plan(seed=seed, rules=rules))
    return beginning.begin(beginning.roll(), FIRST_NIGHT)


def play(sitting, write, turns=99, answers=None, player=careful):
    """Play on, three turns a night. `write(decision)` gives the prose of each entry."""
    chance = Chance(1)
    while (decision := sitting.decision) and sitting.table.turn <= turns:
        night = FIRST_NIGHT + timedelta(days=(sitting.table.turn - 1) // 3 * 2)
        if night != sitting.night:
            sitting = Sitting(sitting.folder, sitting.journal, sitting.settings, night)
        if decision.id in (answers or {}):
            answer = answers[decision.id](decision)
        elif decision.prose:
            answer = write(decision)
        elif decision.id in habits.PICKS:
            answer = player.answer(sitting.view, decision, chance)
        else:
            answer = habits.default(decision)
        sitting.answer(answer)
    return sitting
