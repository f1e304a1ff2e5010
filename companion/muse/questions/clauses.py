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
_GREETING = re.compile(r"(?:(?:My )?[Dd]ear(?:est)?|Sirs?|Madam|Gentlemen|Hi|Hello)\b")
# These open a letter only if someone is then spoken to: `To Ludgate, on foot` is a journey.
_ADDRESS = re.compile(r"To (?:(?:the|my|whom|whoever)\b|[A-Z])|(?:[A-Z][\w'’.]* ?){1,3}(?:[,—]|- )")
_SPOKEN_TO = re.compile(r"(?i)\b(?:your?|please|kindly)\b")
_SIGNING_OFF = re.compile(
    r"(?i)(?:yours|your (\w+ )?\w+(,| [A-Z]\w+$)|with (love|respect)|love,|love \w+$|regards|ever,"
    r"|I remain|respectfully|sincerely|faithfully|gratefully)"
)
_SPOKEN_LINE = re.compile(
    r"[—–―] ?(?=\w)|(?:\[?\d\d?:\d\d\]? )?([A-Za-z]+(?: [A-Z][a-z]*| [A-Z]+)?): "
)
_RUNS_ON = re.compile(r"(?i),$|^(?:and|but|of|that|like|as|until|than)\b")
_DONE = r"(?:\w+[^e\W]ed|told|went|gave|put|kept|left|sent|bought|wrote|threw|hid|shut|paid)\b"
_NO_DEED = r"used|want|need|seem|wonder|suppos|notic|reali[sz]|remember|learn|wish|hop|lik|lov"
# A diary may leave its `I` out.
_DEED = re.compile(
    rf"(?i)(?:(?:I|we) (?:have )?|(?!\w+ (?:is|are|was|were|has)\b))(?!{_NO_DEED}){_DONE}"
)
_GOING_ON = re.compile(
    r"(?i)\b(?:(?:am|is|are|I['’]m|been|keeps?) (?:not |still |now )?(?!\w*thing)\w{2,}ing"
    r"|(?:am|is|are) (?:still|now)|(?:has|have)(?: not|n['’]t)|these days)\b"
)
_PAST = re.compile(
    r"(?i)\b(?:was|were|had|did|said|told|asked|went|came|took|gave|stood|sat|lay|knew|saw"
    r"|thought|remember|used to|would have|ago)(?:n['’]t)?\b|\w['’]d\b"
)
_AHEAD = re.compile(r"(?i)\b(?:will|shall|going to|mean to|tomorrow|won['’]t)\b|\w['’]ll\b")
_LIKENESS = re.compile(r"(?i)^like\b|(?<!\bI )(?<!would )\blike (?:an?|the)\b|\bas (?:if|though)\b")
_TO_A_STRANGER = re.compile(
    r"(?i)\b(?:who(?:m|m?ever)|whatever|next|successor|finder|reader|stranger|future|unborn"
    r"|(?:your|my)?self|sirs?|madam|gentlemen)\b"
)
_TERSE = 25  # words


def form_of(draft: str, lines: Sequence[str]) -> str:
    """`letter`, `dialogue`, `verse`, `list` or `terse`; or nothing, for ordinary prose."""
    if _GREETING.match(draft) or (_ADDRESS.match(draft) and _SPOKEN_TO.search(draft)):
        return "letter"
    if len(lines) > 2 and len(lines[-1]) < 40 and any(map(_signs_off, lines[-2:])):
        return "letter"
    if _is_mostly_speech(draft) or _is_script(lines):
        return "dialogue"
    short_lines = len(lines) > 3 and len(draft) < 60 * len(lines)
    if short_lines and 4 * sum(bool(_RUNS_ON.search(line)) for line in lines) > len(lines):
        return "verse"
    items = sum(not line[:1].islower() or len(line) < 50 for line in lines)
    if len(lines) > 3 and items >= len(lines) - 1 and len(draft) < 90 * len(lines):
        return "list"
    return "terse" if len(draft.split()) <= _TERSE else ""


def _signs_off(line: str) -> bool:
    return len(line.split()) <= 4 and bool(_SIGNING_OFF.match(line))


def _is_signature(sentence: str) -> bool:
    return bool(_SIGNING_OFF.match(sentence)) or sentence[-1].isalpha()


def _is_mostly_speech(draft: str) -> bool:
    """Two speeches make a dialogue only if there is little else."""
    speeches = SPEECH.findall(draft)
    share = len("".join(speeches)) / max(len(draft), 1)
    return len(speeches) > 1 and share > (1 / 3 if len(speeches) > 2 else 2 / 3)


def _is_script(lines: Sequence[str]) -> bool:
    """Whether most lines open with a dash, or with the names of a few speakers who take turns.

    In a chat many lines may have no name, but the wizard is `me`.
    """
    speakers = [(found[1] or "").lower() for line in lines if (found := _SPOKEN_LINE.match(line))]
    if "me" in speakers and (speakers.count("me") > 1 or len(speakers) == len(lines) == 2):
        return True
    if len(speakers) < 3 or 2 * len(speakers) <= len(lines):
        return False
    if not any(speakers):  # a list may have dashes too, but it asks and says nothing
        return any(re.search(r"\?|\b(?:said|asked)\b", line) for line in lines)
    return 1 < len(set(speakers)) <= (len(speakers) + 1) // 2


def greeting(letter: str) -> str:
    return re.split(r"[,.:!—]", letter, maxsplit=1)[0]


def is_to_a_stranger(prompt: str, letter: str) -> bool:
    """Whether a letter's reader may be someone whom the wizard has never met."""
    opening = greeting(letter)
    return opening.startswith("To ") or bool(_TO_A_STRANGER.search(f"{prompt} {opening}"))


def kind_of(quote: str, *, lyrical: bool) -> str:
    """What a line tells of: an `image`, a `deed` of the wizard's, what lies `ahead`, the `past`,
    or something `standing`, which goes on. Any other is `prose`."""
    if _LIKENESS.search(quote):
        return "image"
    if _DEED.match(quote):
        return "deed"
    if lyrical:
        return "image"
    kinds = (("past", _PAST), ("ahead", _AHEAD), ("standing", _GOING_ON))
    return next((kind for kind, words in kinds if words.search(quote)), "prose")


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
            quotes = [quotable(speech[1:-1]) for speech in reversed(SPEECH.findall(sentence))]
        elif form == "letter" and (not place or _is_signature(sentence)):
            quotes = []
        else:
            own = (sentence[each.start() :] for each in _OWN_CLAUSE.finditer(sentence))
            quotes = [quotable(part) for part in (sentence, *own)]
        quote = next((each for each in quotes if each and not each.endswith("?")), "")
        personal = bool(re.search(r"\b(I|me|my)\b", quote))
        # Of plain prose, only what the wizard says of themselves, or ends on.
        if quote and (personal or form or place == len(said) - 1):
            lateness = ((place + 1) / len(said)) ** 2
            substance = min(len(keywords.content_words(quote)), 4) / 4
            found.append((charge + 0.4 * lateness + 0.15 * substance + 0.05 * personal, quote))
    if not found and form == "terse":  # its sentences may be too short to quote one by one
        return quotable(" ".join(said[-3:]))
    return max(found, default=(0, ""))[1]
