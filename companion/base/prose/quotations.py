"""Find what a prompt or a note has between quotation marks."""

import re

from companion.base.prose.spans import Span


def quotations(text: str) -> list[Span]:
    """What stands between curly quotes. If they do not pair, all from the first to the last."""
    found, depth, start = [], 0, 0
    for sign in re.finditer("[“”]", text):
        depth += 1 if sign[0] == "“" else -1
        if depth == 1 and sign[0] == "“":
            start = sign.end()
        elif depth == 0:
            found.append(Span("quotation", start, sign.start()))
        elif depth < 0:
            break
    if depth and "“" in text and text.find("“") < text.rfind("”"):
        return [Span("quotation", text.find("“") + 1, text.rfind("”"))]
    return found


def quoted_in(text: str) -> list[str]:
    """The text of each quotation, on one line."""
    return [" ".join(text[span.start : span.end].split()) for span in quotations(text)]
