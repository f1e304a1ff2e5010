"""Leave out each accepted line of the muse's that holds words of the player's which are gone."""

import re

from companion.app.privacy.public_prose import PublicProse, PublicWording
from companion.base.name_words import ProseWords, name_words
from companion.base.prose.cutting import cut
from companion.base.prose.inline import MUSE, plain
from companion.base.prose.quotations import quoted_in
from companion.base.prose.small_words import SMALL
from companion.base.prose.spans import Span

_NAME = re.compile(r"(?<![.!?:”] )(?<= )[^\W\d_]{2,}")  # a word that does not open its sentence


def with_standing_lines(wording: PublicWording, prose: PublicProse, given: str) -> str:
    """An entry's public text, without the muse's lines that repeat words which no longer stand.

    A line is checked for its quotations, the names in a question, and words that the entry hides.
    `given` is what else the muse was told, and so may repeat: the prompt, and the cast's names.
    """
    hidden = ProseWords(" ".join(wording.source[each.start : each.end] for each in wording.hidden))
    ours = ProseWords(given)

    def stands(line: str) -> bool:
        said = " ".join(plain(line).split()).removeprefix("Muse: ")
        names = [word for word in _NAME.findall(said) if word[0].isupper() and "?" in said]
        private = [w for w in name_words(said) if w.lower() not in SMALL and hidden.has(w)]
        clauses = (each.rstrip(".,!?…") for each in quoted_in(said))
        return all(each in given or prose.has_quotation(each) for each in clauses) and all(
            ours.has(word) or prose.has_word(word) for word in (*names, *private)
        )

    lines = re.finditer(MUSE, wording.text)
    gone = [Span("muse", *line.span()) for line in lines if not stands(line[0])]
    return cut(wording.text, gone) if gone else wording.text
