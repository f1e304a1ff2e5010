"""What stands in public on a game's pages, by the manual's rules and none of our code.

It reads only what `writer.py` writes, whose `%%` marks always pair.
"""

import re
from dataclasses import dataclass, field

NAME = r"Z(?:[bdfgklmnprstv][aeiou]){3}x"
_MARKER = re.compile(r"(?m)^<!-- entry (\w+)(?: amends (\w+))? -->$")
_CONFLICT = re.compile(r"(?s)<<<<<<< HEAD\n(.*?)\n=======\n(.*?)\n>>>>>>> other")
_CODE = r"`%%`|%%\stowers"


@dataclass
class Standing:
    sentences: set = field(default_factory=set)  # each as `line` gives it
    unsure: set = field(default_factory=set)  # names on which copies with private text disagree
    prompts: list = field(default_factory=list)  # of the entries that have a public sentence

    @property
    def names(self):
        return names_in(" ".join(self.sentences))


def line(text):
    """The words of a text, in lower case and between single spaces."""
    return f" {' '.join(re.findall('[a-z]+', text.lower()))} "


def names_in(text):
    return {name.title() for name in re.findall(NAME, text, re.IGNORECASE)}


def without_code(text):
    return re.sub(_CODE, lambda code: " " * len(code[0]), text)


def hidden_in(text):
    return (each for each in re.finditer(rf"(?s){_CODE}|(%%.*?%%)", text) if each[1])


def block_ids(folder):
    return {id for id, *_ in _blocks(folder)}


def read(folder, game, gone):
    """`gone` are the blocks that were undone, or replaced by a rewording."""
    copies, prompts = {}, {}
    for id, amends, head, prose in _blocks(folder):
        if id[:4] == game[-4:] and id not in gone:
            copies.setdefault(id, []).append(re.sub(r"\*Muse:[^*]*\*", "", without_code(prose)))
            prompts[id] = "" if amends else head
    used = {id: [each for each in texts if "%%" in each] or texts for id, texts in copies.items()}
    split = {id: [list(_sentences(each)) for each in texts] for id, texts in used.items()}
    every = [each for texts in split.values() for text in texts for each in text]
    hidden = {whole for whole, shown in every if whole != shown}
    found = Standing()
    for id, texts in split.items():
        said = [each for text in texts for each in text]
        private = names_in(" ".join(whole for whole, shown in said if not names_in(shown)))
        for shown in {shown for whole, shown in said if whole == shown} - hidden:
            if len({tuple(text) for text in texts}) > 1 and names_in(shown) & private:
                found.unsure |= names_in(shown)
            elif names_in(shown):
                found.sentences.add(shown)
                found.prompts.append(prompts[id])
    return found


def _blocks(folder):
    for page in sorted(folder.glob("*.md")):
        text = page.read_text(encoding="utf-8")
        for side in dict.fromkeys(_CONFLICT.sub(rf"\{number}", text) for number in (1, 2)):
            _, *parts = _MARKER.split(side)
            for id, amends, block in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
                yield id, amends, *block.split("<!-- prose -->")


def _sentences(prose):
    """Each one whole, and less its private part."""
    prose = re.sub(r"(?s)```.*?```|\d \w+\.", "", prose)
    shown = re.sub(r"(?s)%%.*?%%", lambda hidden: " " * len(hidden[0]), prose)
    for each in re.finditer(r"[^.?]+", prose):
        if names_in(each[0]):
            yield line(each[0]), line(shown[each.start() : each.end()])
