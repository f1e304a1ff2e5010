"""Keep a long book's only note. An editor's notes come in numbers, so one alone is the author's."""

import re
from itertools import islice

from companion.content.books import edition_matter

_LONG = 20_000  # letters: an editor might find only one thing to say of less
_LABEL = r"(?i:(?:foot|(?:author|editor).?s.? )?note)(?: \w{1,3})?\s?[.:—-]+\s*"
# A note in brackets; one after its number in brackets; one after its number alone.
_NOTE = re.compile(
    rf"\n[ \t]*(?:\[{_LABEL}([^\[\]]{{1,1500}})\]"
    r"|\[\d{1,4}\] ((?:.+\n?){1,30})|1\n\n?(.{1,1500})\s*\Z)"
)
_SIGNED = re.compile(
    r"(?i)[—(\[-]\s*(?:eds?|tr|trans\w*|n\.? ?d\.? ?[te]|anm\. d\. [hü]\w*)\b\W*$"
    r"|\bприм\w*\.? (?:пер|ред|изд)"
)
_REFERENCE = re.compile(r"\[\d{1,4}\]")


def keep(text: str) -> str:
    """The text, with that note set as a paragraph of its own."""
    notes = list(islice(_NOTE.finditer(text), 2)) if len(text) > _LONG else []
    if len(notes) != 1 or len(set(_REFERENCE.findall(text))) > 1:
        return text
    (note,) = notes
    said = note[note.lastindex or 0]
    gloss = len(said.split()) < 8
    if gloss or _SIGNED.search(said) or edition_matter.speaks_of_books(said):
        return text
    return f"{text[: note.start()]}\n\n{said}\n\n{text[note.end() :]}"
