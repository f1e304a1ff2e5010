"""Playing the full-screen app as a person would: keys in, and the text on the screen out."""

import asyncio
import functools
import os
from contextlib import asynccontextmanager
from datetime import date
from pathlib import Path

from textual import events

from companion import Library
from companion.app.play.new_game import NewGame
from companion.app.play.plans import GamePlan
from companion.base import settings
from companion.journal.folder import Folder
from companion.ui.screen.app import ScreenApp

SMALL, LARGE = (80, 24), (160, 50)
NIGHT = date(2026, 3, 14)


def folder():
    return Folder(Path(os.environ["GRIMOIRE_JOURNALS"]))


def new_game(seed=1, **plan):
    beginning = NewGame(folder(), settings.load(), GamePlan(seed, **plan))
    return beginning.begin(beginning.roll(), NIGHT)


def play_until(session, wanted, prose="I wrote of {title}."):
    """Take the defaults, without the app, until a decision with this id, or `wanted(session)`."""
    while session.decision and not (
        wanted(session) if callable(wanted) else session.decision.id == wanted
    ):
        decision = session.decision
        session.answer(prose.format(title=decision.title) if decision.prose else decision.default)
    return session


def playing(test):
    """Lets pytest run a coroutine."""

    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class Hands:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.main_screen = app, pilot, app.main_screen
        self._delay = 0

    @property
    def session(self):
        return self.main_screen.game.session

    @property
    def asked(self):
        decision = self.session.decision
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
        strips = self.main_screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    async def reads(self):
        """The same on one line, for finding a sentence wherever it was folded."""
        return " ".join((await self.screen()).split())

    async def click(self, text):
        lines = (await self.screen()).split("\n")
        y = next(y for y, line in enumerate(lines) if text in line)
        self.main_screen.key_guard.disarm()
        await self.pilot.click(offset=(lines[y].index(text), y))
        await self.handled()

    async def usual(self, prose="A line of my own."):
        """Answer whatever is on the screen in the most obvious way."""
        decision, head = self.session.decision, self.session.head
        if len(self.main_screen.panels) == 1 and decision.prose:
            await self.paste(prose)
            await self.press("ctrl+s")
        elif len(self.main_screen.panels) == 1 and decision.default == "challenge":
            await self.press("c")
        else:
            over = len(self.main_screen.panels)
            await self.press("enter")
            if self.session.head == head and len(self.main_screen.panels) > over:
                await self.press("y")


@asynccontextmanager
async def on_screen(session=None, size=SMALL, *, welcomed=True):
    app = ScreenApp(Library(night=NIGHT), session)
    async with app.run_test(size=size) as pilot:
        hands = Hands(app, pilot)
        if session and welcomed and hands.main_screen.panels[1:]:
            await hands.press("enter")
        yield hands
