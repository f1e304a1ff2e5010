"""Give straight quotation marks the shapes of a language. One that is in doubt stays as typed."""

import re

# The outer pair, then the inner. A language that is not here keeps its marks as they were typed.
_STYLES = {
    "“”‘’": "en nl pt tr id zh ko hi mr ne bn ta te th vi ga cy af eo",
    "„“‚‘": "de cs sk sl bg sr is lt et",
    "«»“”": "fr es it ca el gl",
    "«»„“": "ru uk be",
    "«»‘’": "nb nn no",
    "„”‚’": "pl hu ro hr",
    "””’’": "sv fi",
    "»«›‹": "da",
}
_MARKS = {code: marks for marks, codes in _STYLES.items() for code in codes.split()}
_MARKS |= {"de-CH": "«»‹›", "pt-PT": "«»“”"}
_QUOTE = re.compile("['\"„“”«»‘’]")
# Words that begin with an apostrophe, as 'tis does: always, or only if nothing closes the mark.
_ELISION = re.compile(r"(?:tis|twas|twere|twill|em|[nst]|\d\ds?(?!'))\b", re.IGNORECASE)
_MAYBE_ELISION = re.compile(r"(?:till?|cause|round|bout|neath|gainst|ere)\b", re.IGNORECASE)
_BEFORE_OPENING = "([{—–-/:：“‘«„‚"
_AFTER_CLOSING = ".,;:!?)]}—–-/…”’»。，、！？"


def curled(text: str, before: str = " ", language: str = "en") -> str:
    """Text with curly quotation marks. `before` is the character that comes before it."""
    changes = replacements(before + text, language)
    return "".join(changes.get(at, char) for at, char in enumerate(text, len(before)))


def replacements(text: str, language: str) -> dict[int, str]:
    """What to put in place of the straight marks of one paragraph, by their offsets."""
    marks = _MARKS.get(language) or _MARKS.get(language.partition("-")[0])
    if not marks or ("'" not in text and '"' not in text):
        return {}
    changes: dict[int, str] = {}
    space = "\xa0" if language.startswith("fr") else ""
    pairs = {'"': (marks[0] + space, space + marks[1]), "'": (marks[2], marks[3])}
    # A quotation that the writer opened with a curly mark is closed with that mark's partner.
    partners = {"„": "”" if marks[:2] == "„”" else "“", "“": "”", "«": "»", "‘": "’"}
    unclosed: dict[str, list[int]] = {'"': [], "'": []}
    for found in _QUOTE.finditer(text):
        at, char = found.start(), found[0]
        kind = "'" if char in "'‘’" else '"'
        opened = unclosed[kind]
        role = _role(text, at, bool(opened))
        if role == "within":
            changes |= {at: "’"} if char == "'" else {}
        elif char != kind:
            if role == "opens" and char in partners:
                opened.append(at)
            elif role == "closes" and opened and text[start := opened.pop()] == kind:
                changes[start] = next((o for o, closer in partners.items() if closer == char), kind)
        elif role == "opens":
            if char == "'" and _ELISION.match(text, at + 1):
                changes[at] = "’"
            else:
                opened.append(at)
        elif role == "closes" and opened:
            start = opened.pop()
            if text[start] == kind:
                changes[start], changes[at] = pairs[kind]
            else:
                changes[at] = partners[text[start]]
        elif role == "closes" and not text[at - 1].isdigit():  # as in 5' 10"
            changes[at] = "’" if char == "'" else pairs[kind][1]
    first = len(text) - len(text.lstrip())
    for kind, offsets in unclosed.items():
        for at in (at for at in offsets if text[at] == kind):
            if kind == "'" and _MAYBE_ELISION.match(text, at + 1):
                changes[at] = "’"
            elif kind == '"' or at == first:  # a speech that runs on into the next paragraph
                changes[at] = pairs[kind][0]
    return changes


def _role(text: str, at: int, inside: bool) -> str:
    """Whether the mark at an offset `opens`, `closes` or is `within` a word; empty if in doubt.

    `inside` is whether a quotation of its kind is open.
    """
    start, end = at, at + 1
    while start > max(at - 4, 0) and text[start - 1] in "'\"":
        start -= 1
    while end < at + 5 and text[end : end + 1] in ("'", '"'):
        end += 1
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    if before.isalnum() and after.isalnum():
        if max(before, after) < "\u2e80":
            is_feet_and_inches = before.isdigit() and after != "s"
            return "within" if text[at] in "'’" and not is_feet_and_inches else ""
        return "closes" if inside else "opens"  # Chinese has no spaces to go by
    may_open = not after.isspace() and (after not in _AFTER_CLOSING or not before.isalnum())
    may_close = not before.isspace() and before not in "([{"
    if may_open and may_close:
        if after.isalnum() and before in _BEFORE_OPENING and not inside:
            return "opens"
        if before in _BEFORE_OPENING and after.isalnum() and text[at] == "'":
            return "opens"
        return "closes" if inside or after in _AFTER_CLOSING else ""
    return "opens" if may_open else "closes" if may_close else ""
