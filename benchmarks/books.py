"""Reading a book once, and drawing from it afterwards: `python -m benchmarks.books`.

The long books are the bundled ones over and over, hard-wrapped, with one long word in twelve
respelled on each pass so that the vocabulary grows as a real book's does.
"""

import os
import random
import re
import statistics
import tempfile
import textwrap
import zipfile
from pathlib import Path

from benchmarks.measure import GRIMOIRE, Cost, cost
from companion.content.books import catalogue

ROUNDS = 9


def long_book(path: Path, size: int) -> Path:
    chance = random.Random(1)
    lines = [line for book in catalogue.bundled() for line in book.text().split("\n")]
    once = "\n".join(textwrap.fill(line, 72) for line in lines)

    def respell(word: re.Match[str]) -> str:
        return word[0] + "".join(chance.choices("aelnorst", k=2 * (chance.random() < 1 / 12)))

    with path.open("wb") as file:
        while file.tell() < size:
            file.write(re.sub("[a-z]{6,}", respell, once).encode()[: size - file.tell()])
    return path


def run(*arguments: object, status: int = 0) -> Cost:
    return cost([*GRIMOIRE, *arguments], status=status)


def first_readings(small: Path, large: Path) -> None:
    seconds, _ = run("words", "--book", "paradise-lost")
    print(f"first draw from the longest bundled book  {seconds:.1f} s")
    (one, _), (ten, peak) = run("books", "add", small), run("books", "add", large)
    print(f"first reading, 1 MB and 10 MB             {one:.1f} s and {ten:.1f} s")
    print(f"  10 MB against 1 MB                      {ten / one:.1f} times (linear: 10 or less)")
    print(f"  memory for 10 MB                        {peak:.0f} MB (target: under 300)")


def later_draws(*books: Path) -> None:
    run("new", "--quick", "--seed", 1)
    commands = [("status",), *(("words", 5, "--book", book) for book in books)]
    rounds = [[run(*command)[0] for command in commands] for _ in range(ROUNDS)]
    status, *draws = map(statistics.median, zip(*rounds, strict=True))
    print(f"status, median of {ROUNDS}                       {status:.2f} s")
    for book, seconds in zip(books, draws, strict=True):
        times = f"{seconds / status:.2f} times status (target: at most 1.5)"
        print(f"words --book {book.name:28} {seconds:.2f} s, {times}")


def refusals(folder: Path) -> None:
    text, epub = folder / "60MB.txt", folder / "60MB.epub"
    with text.open("wb") as file:
        file.truncate(60_000_000)
    with zipfile.ZipFile(epub, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/container.xml", '<c><rootfile full-path="p.opf"/></c>')
        archive.writestr("p.opf", '<p><item id="a" href="a.html"/><itemref idref="a"/></p>')
        archive.write(text, "a.html")
    for book in (text, epub):
        seconds, _ = run("books", "add", book, status=1)
        print(f"refusing {book.name:32} {seconds:.2f} s (target: under 1)")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(GRIMOIRE_HOME=name, GRIMOIRE_JOURNALS=str(folder / "journals"))
        books = [long_book(folder / f"{size}MB.txt", size * 1_000_000) for size in (1, 10)]
        first_readings(*books)
        later_draws(*books)
        refusals(folder)


if __name__ == "__main__":
    main()
