"""A long PDF beside Typst's own compile of it: `python -m benchmarks.press`.

The prose is paragraphs drawn at random from a bundled book, with the usual
prompts, notes and glyphs. Each figure is the least of its rounds, each round a new process, since
Typst remembers its work. The export is the whole command, start-up and all.

Then a book of about 60 pages is edited in Chromium. The clock runs from a tap, or from the last
key, until the new picture of the page has loaded.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks.measure import GRIMOIRE, Cost, cost
from companion.app.play.new_game import NewGame
from companion.app.play.plans import GamePlan
from companion.app.publishing.manuscripts import manuscript
from companion.app.session import Session
from companion.base.settings import Settings
from companion.content.books import catalogue
from companion.host.computer.pillow_picture_opener import PillowPictureOpener
from companion.host.computer.typst_typesetter import TypstTypesetter
from companion.journal.folder import Folder
from companion.players import policies
from companion.press.book.compose import compose
from companion.press.book.manuscript import ExportOptions
from companion.press.formats import pdf
from companion.rules.engine.chance import Chance

WORDS = 101_000  # about 320 pages
PREVIEW_WORDS = 11_000  # about 60
ROUNDS = 2


def play(journals: Path, words: int) -> None:
    """The same game each time, with so many words spread over its entries."""
    beginning = NewGame(Folder(journals), Settings(), GamePlan(seed=8))
    session, chance = beginning.begin(beginning.roll()), Chance(1)
    while decision := session.decision:
        night = date(2026, 1, 1) + timedelta(days=session.table.turn)
        if night != session.night:
            session = Session(session.folder, session.journal, session.settings, night)
        if decision.prose:
            session.answer("PROSE")
        elif decision.id in policies.PICKS:
            session.answer(policies.casual(session.table, decision, chance))
        else:
            session.answer(policies.default(decision))
    source = max((book.text() for book in catalogue.bundled()), key=len).split()
    pages = {page: page.read_text("utf-8").split("\nPROSE\n") for page in journals.glob("*.md")}
    each, rng = words // sum(len(parts) - 1 for parts in pages.values()), random.Random(1)

    def prose() -> str:
        starts = (rng.randrange(len(source) - 70) for _ in range(0, each, 70))
        drawn = [word for start in starts for word in source[start : start + 70]][:each]
        return "\n\n".join(" ".join(drawn[at : at + 70]) for at in range(0, each, 70))

    for page, parts in sorted(pages.items()):
        page.write_text(parts[0] + "".join(f"\n{prose()}\n{part}" for part in parts[1:]), "utf-8")


def compile_alone(journals: Path) -> None:
    session = Session.open(Folder(journals), None, Settings())
    typesetter = TypstTypesetter()
    book = compose(
        manuscript(session),
        ExportOptions(),
        typographic=True,
        glyph_backgrounds=False,
        typesetter=typesetter,
        picture_opener=PillowPictureOpener(),
    )
    prepared = pdf.prepare(book, "a5", typesetter)
    began = time.perf_counter()
    prepared.pdf()
    print(time.perf_counter() - began)


def typst(journals: Path) -> float:
    command = [sys.executable, "-m", "benchmarks.press", str(journals)]
    return min(float(subprocess.check_output(command)) for _ in range(ROUNDS))


def export(journals: Path) -> Cost:
    command = [*GRIMOIRE, "export", "--journals", journals, "-o", journals / "book.pdf", "--force"]
    return min(cost(command) for _ in range(ROUNDS))


_CLOCK = """() => { window.shown = new Promise((resolve) => {
    let changed;
    addEventListener("input", (event) => { changed = event.timeStamp }, { once: true });
    const loaded = () => resolve(performance.now() - changed);
    document.querySelector("#preview img").addEventListener("load", () => changed && loaded());
})}"""


def preview(journals: Path) -> tuple[str, list[float]]:
    """What the preview says of its pages, and the seconds that each of a dozen changes took."""
    from playwright.sync_api import sync_playwright

    from benchmarks.web import served

    game, times = Session.open(Folder(journals), None, Settings()).id, []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with served(browser, journals) as site:
            page = site.page
            page.goto(f"{site.origin}/g/{game}/book")
            page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true })")
            page.wait_for_selector("#preview[aria-busy=false]")
            pages = page.locator("[data-where]").inner_text().rpartition(" ")[2]
            for at, design in enumerate(("novel", "notebook", "grimoire")):
                for field, text in (
                    (page.locator("[name=foreword]"), f"For Rue, {at}."),
                    (page.locator("[name^='nights.']").nth(3 * at), "The Quince"),
                    (page.locator("[name^='entries_left_out.']").nth(9 * at + 5), ""),
                    (page.locator(f"[value={design}]"), ""),
                ):
                    field.focus()  # which turns the preview to its page
                    time.sleep(1)
                    page.evaluate(_CLOCK)
                    field.fill(text) if text else field.check()
                    times.append(page.evaluate("window.shown") / 1000)
    return pages, times


def main() -> None:
    from pypdf import PdfReader

    with tempfile.TemporaryDirectory() as name:
        os.environ["GRIMOIRE_HOME"] = name
        long, short = Path(name, "long"), Path(name, "short")
        play(long, WORDS)
        play(short, WORDS // 10)
        (whole, peak), own, tenth = export(long), typst(long), export(short).seconds
        pages = len(PdfReader(long / "book.pdf").pages)
        play(edited := Path(name, "edited"), PREVIEW_WORDS)
        previewed, times = preview(edited)
    print(f"A PDF of {pages} pages: {whole:.2f} s, and Typst's own compile {own:.2f} s")
    print(f"  against Typst's own: {whole / own:.2f} times (target: at most 2)")
    print(f"  peak memory: {peak:.0f} MB (target: under 600)")
    print(f"  against a tenth of the text: {whole / tenth:.1f} times (target: at most 12)")
    print(
        f"A change in the preview of {previewed} pages: {statistics.median(times):.2f} s at the "
        f"median, and {max(times):.2f} s at worst (target: 2)"
    )


if __name__ == "__main__":
    compile_alone(Path(sys.argv[1])) if sys.argv[1:] else main()
