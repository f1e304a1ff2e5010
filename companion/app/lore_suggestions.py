"""Suggest a name for new lore, from the entry that was just written. No model is needed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from companion.app.mentions import TITLES
from companion.base.prose import parse, sentences
from companion.base.prose.small_words import SMALL
from companion.rules.story.lore import folded

_LONGEST = 60  # characters
_WORD = r"[^\W\d_](?:[\w'’-]*\w)?"
_OWNERS = ("the", "a", "an", "my", "our", "her", "his", "their")
# Words at which a name for a thing has ended, and which are nobody's name.
_STOPS = SMALL | {"came", "got", "lay", "lies", "made", "said", "says", "stood", "went", "yes"}
_VAGUE = re.compile(
    r"(?i)(day|night|morning|evening|time|way|thing|year|week|hour|moment|end|rest|kind|sort|"
    r"reason|truth|answer|name|place|price)s?"
)
_PEOPLE = re.compile(
    r"\b(mother|father|sister|brother|aunt|uncle|son|daughter|wife|husband|cousin|grand\w+|teacher|"
    r"neighbour|neighbor|friend|boy|girl|child|widow|keeper|clerk|stranger|\w*(?:man|woman))$"
)
_PLACES = re.compile(
    r"(?i)\b(attic|rooms?|house|shop|cellar|loft|yard|street|lane|square|bridge|steps|tower|mill|"
    r"inn|hall|baths|island|garden|chapel|church|cottage|hut|cave|wood|farm|barge|boat|wagon|\w+ery)$"
)
_CALENDAR = re.compile(
    r"\w+day|January|February|March|April|May|June|July|August|\w+[mo]ber|Christmas|Easter|God"
)
_PROMISE = re.compile(
    r"(?i)\b(?:promise\w*|sw[eo]a?re?|vow\w*|asks?|asked|wants?)\b[^.?!]*?\b(to [^.,;:?!]+)"
)


def suggest(
    prose: str, kind: str, known: Collection[str], by_model: Mapping[str, str] | None = None
) -> str:
    """Words that really stand in some public prose, and are none of the `known` names.

    `by_model` is the kind of each name that a model noticed, which comes before our own guesses.
    """
    parsed = parse(prose)
    taken = {folded(name) for name in known}
    parts = {part for name in known for part in name.split() if part[:1].isupper()}
    standing = standing_in(parsed.story, by_model or {})
    noticed = [name for name, its in standing.items() if its == kind]
    guessed = list(_candidates(parsed.story, kind))
    # A proper name comes before a description, whoever found it.
    ahead = sorted([*noticed, *guessed[:1]], key=str.islower)
    for found in (*(link.target for link in parsed.wikilinks), *ahead, *guessed):
        if len(found) <= _LONGEST and folded(found) not in taken and found not in parts:
            return found
    return ""


def standing_in(story: str, noticed: Mapping[str, str]) -> dict[str, str]:
    """What was noticed in a draft, as far as it is still in the public text."""
    text = f" {folded(' '.join(re.findall(_WORD, story)))} "
    return {
        name: kind
        for name, kind in noticed.items()
        if f" {folded(' '.join(re.findall(_WORD, name)))} " in text
    }


def kind_of(name: str, story: str) -> str:
    """What a proper name is, where the story gives a clear sign."""
    it = re.escape(name)
    if _CALENDAR.fullmatch(name):
        return ""
    if _PLACES.search(name):
        return "place"
    if name.startswith("the "):
        return "person" if _PEOPLE.search(name.lower()) else ""
    acts = rf"{it}(?:['’]s|, who| (?:\w+ed|says|said|told|came|gave|took|has|had|will|would))\b"
    spoken_to = rf"\b(?:met|asked|told|said|with|called|named) {it}\b"
    if name.split()[0].lower() in TITLES or re.search(f"{acts}|{spoken_to}", story):
        return "person"
    return "place" if re.search(rf"\b(?:in|at|reached) {it}\b", story) else ""


def _candidates(story: str, kind: str) -> Iterator[str]:
    if kind == "promise":
        yield from _PROMISE.findall(story)
        return
    proper, common = proper_names(story), _noun_phrases(story)
    if kind == "person":
        yield from (name for name in proper if not _PLACES.search(name) and name[:4] != "the ")
        yield from (phrase for phrase in common if _PEOPLE.search(phrase))
    elif kind == "place":
        yield from (name for name in proper if _PLACES.search(name) or name[:4] == "the ")
        yield from (phrase for phrase in common if _PLACES.search(phrase))
        yield from (
            name for name in proper if re.search(rf"\b(?:in|at|to) {re.escape(name)}", story)
        )
    else:
        yield from (p for p in common if not (_PEOPLE.search(p) or _PLACES.search(p)))


def proper_names(story: str) -> list[str]:
    """Runs of capitals, the most used first. A word that opens a sentence counts for less."""
    found: Counter[str] = Counter()
    for sentence in sentences(story):
        run: list[str] = []
        words = [*re.finditer(rf"{_WORD}|[^\w\s“‘\"']", sentence), None]
        for at, word in enumerate(words):
            text = re.sub("['’]s$", "", word[0]) if word else ""
            if text[:1].isupper() and re.split("['’]", text.lower())[0] not in _STOPS:
                run.append(text)
            elif run:
                start, before = at - len(run), words[at - len(run) - 1]
                article = "the " * bool(start and before and before[0].lower() == "the")
                if run[1:] or run[0].lower() not in TITLES:
                    sure = start or run[1:] or text.endswith("ed") or text in ("was", "is", "said")
                    found[article + " ".join(run)] += 3 if start or run[1:] else bool(sure)
                run = []
    return [name for name, weight in found.most_common() if weight]


def _noun_phrases(story: str) -> list[str]:
    """`a brass key` as `the brass key`, in the order written, but one that is said twice first."""
    found = []
    for match in re.finditer(rf"(?i)\b({'|'.join(_OWNERS)})(?=((?: {_WORD}){{1,4}}))", story):
        words: list[str] = []
        for word in match[2].split():
            a_verb = words and (
                word.endswith(("ed", "ly")) or (words[1:] and word.endswith(("s", "ing")))
            )
            if word.lower() in _STOPS or (a_verb and not words[-1].endswith(("'s", "’s"))):
                break
            words.append(word)
        if words and not _VAGUE.fullmatch(words[-1]):
            owner = match[1].lower() if match[1].lower() in ("my", "our") else "the"
            found.append(" ".join((owner, *words)))
    heads = Counter(phrase.rpartition(" ")[2] for phrase in found)
    return sorted(found, key=lambda phrase: heads[phrase.rpartition(" ")[2]] < 2)
