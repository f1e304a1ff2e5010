"""What the `Writer` does to the pages in another program: an editor, a sync tool or git."""

import re
import shutil
import textwrap
from pathlib import Path

from tests.privacy import reader


class PageEditor:
    """A base of `Writer`, which has the folder, the chance and the sentences."""

    def reword_on_the_page(self):
        return self._edit(self._reworded)

    def hide_on_the_page(self):
        return self._edit(self._hidden)

    def take_marks_off(self):
        return self._edit_hidden(lambda hidden: hidden[2:-2].strip())

    def delete_what_is_hidden(self):
        return self._edit_hidden(lambda hidden: "")

    def delete_a_sentence(self):
        return self._edit(lambda sentence: "")

    def delete_an_entry(self):
        if (page := self._page()) and "<<<<<<<" not in (text := _read(page)):
            parts = re.split("(?m)^(?=<!-- entry )", text)
            gone = parts.pop(self.chance.randrange(1, len(parts))) if parts[1:] else None
            self._save(page, "".join(parts))
            return page.name, gone

    def delete_a_page(self):
        if page := self._page():
            page.unlink()
            return page.name

    def move_a_page_away(self):
        if page := self._page():
            Path("away").mkdir(exist_ok=True)
            return shutil.move(page, Path("away", f"{page.stem} {len(self.steps)}.md")).name

    def bring_a_page_back(self):
        if pages := sorted(Path("away").glob("*.md")):
            return shutil.move(self.chance.choice(pages), self.folder)

    def copy_a_page(self):
        if page := self._page():
            return shutil.copy(page, page.with_stem(f"{page.stem} (copy {len(self.steps)})")).name

    def wrap_a_page(self):
        """As a formatter does."""

        def wrapped(line):
            margin = "> " * line.startswith("> ")
            if line.startswith(("<", "#", "!", "%% t")) or "`" in line:
                return line
            return textwrap.fill(line, 40, subsequent_indent=margin, break_on_hyphens=False)

        if page := self._page():
            self._save(page, "\n".join(map(wrapped, _read(page).split("\n"))))
            return page.name

    def conflict(self):
        """One side of a git conflict hides a sentence, and `recover` may resolve it."""

        def both(sentence):
            return self.chance.sample([sentence, self._hidden(sentence)], 2)

        page, found = self._place()
        if found and "<<<<<<<" not in found.string and not found[0].count("\n"):
            text = found.string
            start, end = text.rfind("\n", 0, found.start()) + 1, text.find("\n", found.end())
            if text[start] == ">" or "%%" in text[start:end]:
                return None
            ours, theirs = (
                text[start : found.start()] + each + text[found.end() : end]
                for each in both(found[0])
            )
            marks = f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> other"
            self._save(page, text[:start] + marks + text[end:])
            repair, before = self._library().repair(), self.standing()
            for finding in repair.check() if self._happens(0.6) else ():
                if finding.kind == "conflict":
                    repair.mend(finding)
            for game, now in self.standing().items():
                assert now.names <= before[game].names | before[game].unsure, marks
            return marks

    def _page(self):
        pages = sorted(self.folder.glob("*.md"))
        return self.chance.choice(pages) if pages else None

    def _place(self):
        page = self._page()
        return page, page and self._find(_read(page))

    def _edit(self, change):
        page, found = self._place()
        if found:
            new = change(found[0])
            self._save(page, found.string[: found.start()] + new + found.string[found.end() :])
            return page.name, new

    def _edit_hidden(self, change):
        page = self._page()
        text = _read(page) if page else ""
        if "<<<<<<<" not in text and (hidden := list(reader.hidden_in(text))):
            start, end = self.chance.choice(hidden).span()
            self._save(page, text[:start] + change(text[start:end]) + text[end:])
            return page.name, text[start:end]

    def _save(self, page, text):
        page.write_text(text, encoding="utf-8")


def _read(page):
    return page.read_text(encoding="utf-8")
