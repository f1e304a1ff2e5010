"""Taking a glyph from a 12-megapixel photograph: `python -m benchmarks.drawing`."""

import os
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks import photographs as made
from benchmarks.measure import GRIMOIRE, cost
from companion import GamePlan, Library


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIMOIRE_HOME"] = home
        folder, file = Path(home, "journals"), Path(home, "photo.jpg")
        new = Library(folder).new_game(GamePlan(seed=1))
        face = new.begin(new.roll()).table.spells[0].face
        glyph = [*GRIMOIRE, "--journals", folder, "glyph"]
        cost([*glyph, "sheet", face, "-o", Path(home, "sheet.png")])
        papers = {
            "our sheet": (Image.open(Path(home, "sheet.png")).convert("RGB"), made.ASLANT),
            "ruled paper on a table": (made.page(2400, ruled=True), made.ASLANT),
            "squared paper, close": (made.page(2400, squared=True), made.CLOSE),
        }
        for name, (paper, corners) in papers.items():
            file.write_bytes(made.photograph(made.sigil(paper), 3024, corners))
            seconds, megabytes = cost([*glyph, "set", face, file])
            print(f"{name:<24}{seconds:.1f} s, {megabytes:.0f} MB (target: under 3 s and 400 MB)")


if __name__ == "__main__":
    main()
