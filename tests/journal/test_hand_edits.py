"""Random hand edits lose no line, and show none twice."""

import random
from datetime import date

import pytest

from companion.journal.checks.check import survey
from companion.journal.folder import Folder
from companion.journal.pages.entry_format import Block

LAST = date(2026, 12, 3)


def a_game(folder):
    journal = folder.create("Yen", {}, [], {"turn": 0})
    for turn in range(1, 7):
        night = {"night": date(2026, 12, 1 + turn // 3), "title": "Yen"}
        prose = f"line-{turn}a.\n\nline-{turn}b." if turn != 2 else ""
        block = Block(f"Turn {turn} · Research", "Why?", ("A note.",), prose, asked=True)
        journal.save({}, [], {"turn": turn}, [block], **night)
        if turn == 3:
            journal.add(Block("Late", prose="line-late."), amends=journal.entries()[1].id, **night)
        if turn == 5:
            journal.undo([], **night)
    return journal


def edit(chance, root, step):
    """One thing that a player, an editor or a sync tool does. None of them deletes writing."""
    page = chance.choice(sorted(root.rglob("*.md")))
    lines = page.read_text(encoding="utf-8").split("\n")
    marks = [i for i, line in enumerate(lines) if line.startswith("<!--")] or [0]
    at, mark, new = chance.randrange(len(lines) + 1), chance.choice(marks), f"line-new{step}."
    kind = chance.choice(["add", "add", "junk", "unmark", "double", "move", "copy", "git", "crlf"])
    if kind == "add":
        lines.insert(at, chance.choice(["", "> ", "## ", "- "]) + new)
    elif kind == "junk":
        lines.insert(at, chance.choice(["```", "---", "<!--", "<!-- prose -->", "", "======="]))
    elif kind == "unmark" and sum(line.startswith("<!-- entry") for line in lines) > 1:
        lines[mark] = "" if lines[mark].startswith("<!--") else lines[mark]
    elif kind == "double" and lines[mark].startswith("<!--"):
        lines.insert(chance.choice([mark, at]), lines[mark])
    elif kind == "move":
        (root / f"old{step}").mkdir()
        page = page.rename(root / f"old{step}" / "Chapter.md")
    elif kind == "copy":
        page = page.with_stem(f"{page.stem} (conflicted copy {step})")
        lines.insert(at, new)
    elif kind == "git" and "<<<<<<< HEAD" not in lines:
        lines[at:at] = ["<<<<<<< HEAD", new, "=======", f"line-other{step}.", ">>>>>>> origin"]
    page.write_text("\n".join(lines), encoding="utf-8", newline="\r\n" if kind == "crlf" else "\n")
    return kind


def lines_in(text):
    return [word for word in text.split() if word.startswith("line-")]


@pytest.mark.parametrize("seeds", [range(start, start + 20) for start in range(0, 80, 20)])
def test_random_hand_edits_lose_no_line(tmp_path, seeds):
    for seed in seeds:
        chance, root = random.Random(seed), tmp_path / str(seed)
        journal = a_game(Folder(root))
        kinds = [edit(chance, root, step) for step in range(chance.randint(1, 6))]
        before = {page: page.read_bytes() for page in root.rglob("*.md")}
        journal.save({}, [], {}, [Block("On", prose="line-last.")], night=LAST, title="Yen")
        assert all(page.read_bytes().startswith(data) for page, data in before.items())

        there = {line for page in root.rglob("*.md") for line in lines_in(page.read_text("utf-8"))}
        entries = Folder(root).open(journal.id).entries()
        shown = lines_in(" ".join(f"{e.heading} {e.prompt} {e.prose}" for e in entries))
        assert set(shown) == there, (seed, kinds)
        # A copy whose markers were then changed is, rightly, read as different text.
        if "copy" not in kinds or not {"unmark", "double", "junk"} & set(kinds):
            assert len(shown) == len(there), (seed, kinds)
        assert not [f for f in survey(Folder(root)) if f.kind == "missing" and f.text], (
            seed,
            kinds,
        )
