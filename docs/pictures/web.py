"""The pictures of the browser, wide and on a phone, from the example journal: `make pictures`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from example import EXAMPLE, HERE, PROMPT
from playwright.sync_api import sync_playwright

from companion import Library, Session
from companion.rules.engine.protocol import Decision


def photograph(url: str, name: str, width: int, height: int, theme: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": height})
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        page.goto(url, wait_until="networkidle")
        page.screenshot(path=HERE / f"{name}.png")


def go_back(session: Session, to: Callable[[Decision], bool]) -> None:
    while not (session.decision and to(session.decision)):
        session.undo()


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIMOIRE_HOME"] = home
        journals = shutil.copytree(EXAMPLE, Path(home, "journals"))
        session = Library(journals).open()
        command = ["web", "--no-browser", "--json", "--port", "0", "--journals", str(journals)]
        with subprocess.Popen([sys.executable, "-m", "companion", *command], stdout=-1) as server:
            try:
                url = json.loads(server.stdout.readline())["url"]
                go_back(session, lambda decision: decision.id == "glyph.centre")
                session.undo()  # past the last spell, which comes with the ending
                go_back(session, lambda decision: decision.id == "glyph.centre")
                session.answer("key")
                photograph(url, "phone", 390, 844, "dark")
                go_back(session, lambda decision: decision.title == PROMPT)
                session.undo()  # and on again, so that the page does not speak of an undo
                session.answer(session.draft())
                photograph(url, "web", 1440, 900, "light")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
