"""Tell what form an entry has, and cut from it the clauses that a question can quote."""

import re
from collections.abc import Sequence

from companion.base.prose import quotable_sentences
from companion.muse.text import keywords

LONGEST_QUOTE = 120  # characters
SPEECH = re.compile(r"“[^”]*”|\"[^\"]*\"|(?<!\w)‘.*?’(?!\w)|(?<!\w)'(?=[A-Z]).*?'(?!\w)")
_CLAUSE_END = re.compile(r"[,;:(—–)]\s*|\s-+\s|\s(?=(?:and|but|so|because) (?:I|he|she|they|we)\b)")
_OWN_CLAUSE = re.compile(r"(?:(?<=, and )|(?<=, but )|(?<=; ))(?=(?:I|he|she|they|we|it)\b)")
_JOINER = re.compile(
    r"(?i)^(?:(?:and|but|so|because|then|though|although|yet|p\.?p?\.?s\.?:?)\s+)+"
)
_GREETING = re.compile(
    r"(?:(?:My )?[Dd]ear(?:est)?\b|To (?:the|my|whom|whoever|[A-Z])|Sirs?\b|Madam\b|Gentlemen\b)"
)
_ADDRESS = re.compile(r"(?:[A-Z][\w'’.]* ?){1,3}[,—]")
_SIGNING_OFF = re.compile(
    r"(?i)(?:yours|your (\w+ )?\w+(,| [A-Z]\w+$)|with (love|respect)|love,|regards|ever,)"
)
_TERSE = 25  # words


def form_of(draft: str, lines: Sequence[str]) -> str:
    """`letter`, `dialogue`, `list` or `terse`; or nothing, for ordinary prose."""
    if _GREETING.match(draft) or (_ADDRESS.match(draft) and re.search(r"\b[Yy]our?\b", draft)):
        return "letter"
    speeches = SPEECH.findall(draft)
    if len(speeches) > 2 and 3 * len("".join(speeches)) > len(draft):
        return "dialogue"
    items = sum(not line[:1].islower() or len(line) < 50 for line in lines)
    if len(lines) > 3 and items >= len(lines) - 1 and len(draft) < 90 * len(lines):
        return "list"
    return "terse" if len(draft.split()) <= _TERSE else ""


def statements(draft: str, lines: Sequence[str], form: str) -> list[str]:
    """An entry's sentences; or a list's items, less its heading."""
    if form == "list":
        return [line for line in lines if not line.endswith(":")]
    return quotable_sentences(draft)


def around(sentence: str, start: int, end: int) -> str:
    """The sentence, or as much of it around a place as can be quoted. It may be nothing."""
    for speech in SPEECH.finditer(sentence):
        if speech.start() < start and end < speech.end():
            offset = speech.start() + 1
            return around(speech[0][1:-1], start - offset, end - offset)
    breaks = list(_CLAUSE_END.finditer(sentence))
    first = max((each.end() for each in breaks if each.end() <= start), default=0)
    stops = [each.start() for each in breaks if each.start() >= end] + [len(sentence)]
    for begin, stop in ((0, len(sentence)), *((first, stop) for stop in reversed(stops))):
        if quote := quotable(sentence[begin:stop]):
            return quote
    return ""


def quotable(text: str) -> str:
    """The text without its closing stop, if it is short and can stand alone between quotes."""
    quote = _JOINER.sub("", text).strip(" .!…,;:—–")
    broken = re.search(r'[\0"“”]|^(that|who|which|or|with|as) ', quote)
    unpaired = quote.count("(") != quote.count(")")
    fits = len(quote.split()) > 2 and len(quote) <= LONGEST_QUOTE
    return quote if fits and not (broken or unpaired) else ""


def telling(said: Sequence[str], charges: Sequence[float], form: str) -> str:
    """The clause that an entry most likely turns on, of those that can be quoted.

    `charges` say how much there is in each sentence. An entry tends to keep its point for the end.
    """
    found = []
    for place, (sentence, charge) in enumerate(zip(said, charges, strict=True)):
        if form == "dialogue":
            quotes = [quotable(speech[1:-1]) for speech in SPEECH.findall(sentence)]
        elif form == "letter" and (not place or _SIGNING_OFF.match(sentence)):
            quotes = []
        else:
            own = (sentence[each.start() :] for each in _OWN_CLAUSE.finditer(sentence))
            quotes = [quotable(part) for part in (sentence, *own)]
        quote = next(filter(None, quotes), "")
        personal = bool(re.search(r"\b(I|me|my)\b", quote))
        if quote and (personal or form):  # of plain prose, only what the wizard says of themselves
            lateness = ((place + 1) / len(said)) ** 2
            substance = min(len(keywords.content_words(quote)), 4) / 4
            found.append((charge + 0.2 * lateness + 0.15 * substance + 0.05 * personal, quote))
    return max(found, default=(0, ""))[1]
