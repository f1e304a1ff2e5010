"""Tell the properties that a page was given from what the player has typed among or above them."""

import re

GIVEN = r'date: [\d-]+|game: \S+-[0-9a-f]{4}|previous: "\[\[.*\]\]"|tags: \[grimoire\]'

_GAME = re.compile(r"game: \S+-[0-9a-f]{4}")
_OURS = re.compile(f"{GIVEN}|---")
# A heading, or an item that is not in a property's list: YAML would take either for its own.
_WRITING = re.compile(r"(?m)^#|^(?!.*:[ \t]*$)[^\s-].*\n+- |\A---\n+- ")
_REACH = 8  # lines, on either side of the game's


def holds_writing(front_matter: str) -> bool:
    ours = front_matter.startswith("---\n") and "\n## date: " not in front_matter
    return bool(ours and _GAME.search(front_matter) and _WRITING.search(front_matter))


def blank_given(lines: list[tuple[int, str]]) -> None:
    """Where they are no longer front matter, they are still none of the player's writing."""
    for at, (_, line) in enumerate(lines):
        if line.startswith("<!-- entry"):
            return
        if _GAME.fullmatch(line):
            for near in range(max(at - _REACH, 0), min(at + _REACH, len(lines))):
                number, text = lines[near]
                lines[near] = (number, "" if _OURS.fullmatch(text) else text)
