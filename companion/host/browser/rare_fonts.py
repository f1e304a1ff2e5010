"""The site's fonts for rarer scripts. A page cannot read the device's own."""

import json
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from companion.host.browser.tasks import Tasks
from companion.host.browser.wanted_files import NotFetched, WantedFiles

EMOJI, JAPANESE = "NotoEmoji", "NotoSerifJP"
_KANA = re.compile("[\u3041-\u30fa]")


class RareFonts:
    def __init__(self, tasks: Tasks, files: WantedFiles) -> None:
        self._tasks, self._files = tasks, files

    @cached_property
    def _coverage(self) -> dict[str, re.Pattern[str]]:
        """Each font, the likeliest first, and a pattern that matches any character that it has."""
        listed = json.loads(self._tasks.run("fetched", "typst/fonts.json"))
        return {name: re.compile(pattern) for name, pattern in listed.items()}

    def covering(self, characters: set[str]) -> tuple[list[str], set[str]]:
        """The fewest fonts for these characters, fetched if need be; and what none can print."""
        left, chosen = "".join(characters), []
        names = list(self._coverage) if left else []
        if _KANA.search(left):  # Chinese and Japanese draw some of the same characters differently
            names.sort(key=lambda name: name != JAPANESE)
        while names:
            best = max(names, key=lambda name: len(self._coverage[name].findall(left)))
            names.remove(best)
            if self._coverage[best].search(left) and self._keep(best):
                chosen.append(best)
                left = self._coverage[best].sub("", left)
        return chosen, set(left)

    def parts(self, name: str) -> list[str]:
        """The files of the site that, end to end, are this font."""
        return self._files.paths(name)

    def emoji_file(self) -> list[Path]:
        """The only one of these that has to shape its characters; or none, if it cannot be had."""
        return [self._files.as_file(f"{EMOJI}.ttf", self.parts(EMOJI))] if self._keep(EMOJI) else []

    def _keep(self, name: str) -> bool:
        with suppress(NotFetched):
            self._files.keep(name, "Fetching a font for your book", self._tasks.show_progress)
            return True
        return False
