"""Tell the front matter that the game gives a page from what the player has typed into it."""

import re

GIVEN = r'date: [\d-]+|game: \S+-[0-9a-f]{4}|previous: "\[\[.*\]\]"|tags: \[grimoire\]'

_GAME = re.compile(r"game: \S+-[0-9a-f]{4}")
_OURS = re.compile(f"{GIVEN}|---")
# A heading, or an item that is not in a property's list: YAML would take either for its own.
_WRITING = re.compile(r"(?m)^#|^(?!.*:[ \t]*$)[^\s-].*\n+- |\A---\n+- ")
_REACH = 8  # lines, on either side of the game's


def holds_writing(front_matter: str) -> bool:
    """Whether the player has typed a heading or a list into the game's own front matter."""
    ours = front_matter.startswith("---\n") and "\n## date: " not in front_matter
    return bool(ours and _GAME.search(front_matter) and _WRITING.search(front_matter))


def blank_given(lines: list[tuple[int, str]]) -> None:
    """Blank, in place, the game's own property lines above a page's first entry.

    Once text is typed above them they are no longer front matter, but are still not the player's.
    """
    for at, (_, line) in enumerate(lines):
        if line.startswith("<!-- entry"):
            return
        if _GAME.fullmatch(line):
            for near in range(max(at - _REACH, 0), min(at + _REACH, len(lines))):
                number, text = lines[near]
                lines[near] = (number, "" if _OURS.fullmatch(text) else text)
