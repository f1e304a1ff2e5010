"""The pictures of the table and of the book, from the example journal: `make pictures`.

It needs Chromium and Poppler's pdftoppm.
"""

import asyncio
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from pypdf import PdfReader

from companion import Library
from companion.app.publishing.export import export
from companion.app.session import Session
from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.ui.screen.app import ScreenApp

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "journals" / "example"
PROMPT = "Turn 28 · Quest · 3♥"
SPELL = "The Gate, with lozenges"
CHROMIUM = (
    *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


def photograph(work: Path, name: str, body: str, width: int, height: int) -> None:
    """Chromium keeps part of its window for itself, so a page is printed and then rastered."""
    page, printed = work / f"{name}.html", work / f"{name}.pdf"
    style = f"@page {{size: {width}px {height}px; margin: 0}} * {{print-color-adjust: exact}}"
    style += "body {margin: 0; display: flex; height: 100vh} body > * {flex: 1; min-width: 0}"
    page.write_text(f"<meta charset=utf-8><style>{style}</style>{body}", encoding="utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options = [f"--user-data-dir={work / 'browser'}", f"--print-to-pdf={printed}", *as_root]
    subprocess.run([*CHROMIUM, *options, page.as_uri()], check=True, capture_output=True)
    subprocess.run(
        ["pdftoppm", "-png", "-r", "96", "-singlefile", printed, HERE / name], check=True
    )


def spread(session: Session, work: Path) -> None:
    book = export(session, "pdf", work / "book.pdf").path
    texts = [" ".join(page.extract_text().split()) for page in PdfReader(book).pages]
    right = next(number for number, text in enumerate(texts, 1) if SPELL in text)
    pages = ["-f", str(right - 1), "-l", str(right)]
    subprocess.run(["pdftoppm", "-png", "-r", "200", *pages, book, work / "page"], check=True)
    images = "".join(
        f'<img src="{page.name}" style="margin: 3px">' for page in sorted(work.glob("page*.png"))
    )
    photograph(work, "spread", f"<style>html {{background: #bbb}}</style>{images}", 1184, 840)


async def screen(session: Session) -> str:
    app = ScreenApp(Library(session.journals, settings=session.settings), session)
    async with app.run_test(size=(150, 42)) as pilot:
        await pilot.press("enter")
        await pilot.pause(1)
        return app.export_screenshot(title="grimoire")


def table(session: Session, work: Path) -> None:
    """Undo goes back to the prompt, and offers again what was written for it."""
    while not (session.decision and session.decision.title == PROMPT):
        session.undo()
    svg = re.sub(r"@font-face\s*\{.*?\}", "", asyncio.run(screen(session)), flags=re.DOTALL)
    photograph(work, "table", svg.replace("Fira Code", "DejaVu Sans Mono"), 1560, 908)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIMOIRE_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        work = Path(home)
        session = Session.open(
            Folder(shutil.copytree(EXAMPLE, work / "journals")), None, Settings()
        )
        spread(session, work)
        table(session, work)


if __name__ == "__main__":
    main()
