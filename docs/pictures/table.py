"""Takes the picture of the table, from a seeded game: python docs/pictures/table.py"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from textual import events

from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.sitting.beginning import Beginning, Plan
from companion.sitting.sitting import Sitting
from companion.ui.screen.app import Grimoire

SEED, TURN, SIZE = 3, 7, (160, 44)
WRITTEN = (
    "I worked until the second candle gave out, and then by the light of the words themselves, "
    "which is not good for the eyes. Anouk came by with soup and did not ask.",
    "The old bed of the river is a street now. People hang washing across it. On wet nights you "
    "can hear it going by underneath, looking for its bridges.",
)
DRAFT = "I have not told Fitch. He would want to know how deep it goes, and I would have to say"


def game(folder: Folder) -> Sitting:
    beginning = Beginning(folder, Settings(), Plan(SEED))
    sitting = beginning.begin(beginning.roll())
    while decision := sitting.decision:
        table = sitting.table
        if decision.prose and table.turn >= TURN and table.card:
            break
        sitting.answer(WRITTEN[table.turn % 2] if decision.prose else decision.default or "")
    return sitting


async def picture(sitting: Sitting) -> str:
    app = Grimoire(sitting.folder, sitting.settings, sitting)
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("enter")
        app.post_message(events.Paste(DRAFT))
        await pilot.pause(1)
        svg = app.export_screenshot(title="grimoire")
    return re.sub(r"@font-face\s*\{.*?\}", "", svg, flags=re.DOTALL)  # it would fetch a font


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIMOIRE_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        svg = asyncio.run(picture(game(Folder(Path(home, "journals")))))
    Path(__file__).with_suffix(".svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
