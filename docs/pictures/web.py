"""The pictures of the browser, wide and on a phone, from the example journal: `make pictures`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from example import EXAMPLE, HERE, PROMPT
from playwright.sync_api import sync_playwright

from companion import Library

SCREENS = {"web": (1440, 900, "light"), "phone": (390, 844, "dark")}


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (width, height, theme) in SCREENS.items():
            page = browser.new_page(viewport={"width": width, "height": height})
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            page.goto(url, wait_until="networkidle")
            page.screenshot(path=HERE / f"{name}.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIMOIRE_HOME"] = home
        journals = shutil.copytree(EXAMPLE, Path(home, "journals"))
        session = Library(journals).open()
        while not (session.decision and session.decision.title == PROMPT):
            session.undo()
        command = ["web", "--no-browser", "--json", "--port", "0", "--journals", str(journals)]
        with subprocess.Popen([sys.executable, "-m", "companion", *command], stdout=-1) as server:
            try:
                photograph(json.loads(server.stdout.readline())["url"])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
