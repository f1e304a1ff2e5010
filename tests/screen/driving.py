"""Playing the full-screen app as a person would: keys in, and the text on the screen out."""

import asyncio
import functools
import os
from contextlib import asynccontextmanager
from datetime import date
from pathlib import Path

from textual import events

from companion.base import settings
from companion.journal.folder import Folder
from companion.sitting.beginning import Beginning, Plan
from companion.ui.screen.app import Grimoire

SMALL, LARGE = (80, 24), (160, 50)
NIGHT = date(2026, 3, 14)


def folder():
    return Folder(Path(os.environ["GRIMOIRE_JOURNALS"]))


def new_game(seed=1, **plan):
    beginning = Beginning(folder(), settings.load(), Plan(seed, **plan))
    return beginning.begin(beginning.roll(), NIGHT)


def play_until(sitting, wanted, prose="I wrote of {title}."):
    """Take the defaults, without the app, until a decision with this id, or `wanted(sitting)`."""
    while sitting.decision and not (
        wanted(sitting) if callable(wanted) else sitting.decision.id == wanted
    ):
        decision = sitting.decision
        sitting.answer(prose.format(title=decision.title) if decision.prose else decision.default)
    return sitting


def playing(test):
    """Lets pytest run a coroutine."""

    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class Hands:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.desk = app, pilot, app.desk
        self._delay = 0

    @property
    def sitting(self):
        return self.desk.play.sitting

    @property
    def asked(self):
        decision = self.sitting.decision
        return decision and decision.id

    def _post(self, key, calmly):
        event = events.Key(key, {"space": " "}.get(key, key if len(key) == 1 else None))
        if calmly:  # as if some seconds had passed
            self._delay += 5
            event.time += self._delay
        self.app.post_message(event)

    async def press(self, *keys):
        for key in keys:
            self._post(key, calmly=True)
        await self.handled()

    async def burst(self, *keys):
        """Keys that all arrive at once. Only the first was meant for what is on the screen."""
        for at, key in enumerate(keys):
            self._post(key, calmly=not at)
        await self.handled()

    async def type(self, text):
        await self.press(*({" ": "space", "\n": "enter"}.get(c, c) for c in text))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.handled()

    async def handled(self):
        done = asyncio.Event()
        self.app.post_message(events.Callback(done.set))
        while not done.is_set() and not self.app._exit and not self.app.failure:
            await asyncio.sleep(0)

    async def wait(self):
        """Until the work in the background is done, and shown."""
        await self.app.workers.wait_for_complete()
        await self.handled()

    async def screen(self):
        """What is on the screen, as text."""
        await self.pilot.pause(0)
        await self.pilot.pause(0)
        strips = self.desk._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    async def reads(self):
        """The same on one line, for finding a sentence wherever it was folded."""
        return " ".join((await self.screen()).split())

    async def click(self, text):
        lines = (await self.screen()).split("\n")
        y = next(y for y, line in enumerate(lines) if text in line)
        self.desk.haste.calm()
        await self.pilot.click(offset=(lines[y].index(text), y))
        await self.handled()

    async def usual(self, prose="A line of my own."):
        """Answer whatever is on the desk in the most obvious way."""
        decision, head = self.sitting.decision, self.sitting.head
        if len(self.desk.panels) == 1 and decision.prose:
            await self.paste(prose)
            await self.press("ctrl+s")
        elif len(self.desk.panels) == 1 and decision.default == "challenge":
            await self.press("c")
        else:
            over = len(self.desk.panels)
            await self.press("enter")
            if self.sitting.head == head and len(self.desk.panels) > over:
                await self.press("y")


@asynccontextmanager
async def at_desk(sitting=None, size=SMALL, *, welcomed=True):
    app = Grimoire(folder(), settings.load(), sitting, NIGHT)
    async with app.run_test(size=size) as pilot:
        hands = Hands(app, pilot)
        if sitting and welcomed and hands.desk.panels[1:]:
            await hands.press("enter")
        yield hands
