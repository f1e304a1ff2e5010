"""Suggest a name for new lore, from the entry that was just written. No model is needed."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from companion.app.lore.lore_kinds import guess_kind
from companion.base import nouns
from companion.base.nouns import WORD
from companion.base.plurals import is_plural
from companion.base.prose import parse, sentences
from companion.base.prose.small_words import OPENERS, SMALL
from companion.rules.grimoire.cast.entities import folded

_LONGEST = 60  # characters
# What may stand before a promise, the surest first.
_PROMISES = (
    r"(?:promis\w+|sw[eo]a?re?|vow\w*|agreed?|my word)\b[^.?!]{0,20}? ((?:not |never )?to ",
    r"(?:promis\w+|sw[eo]a?re?|vow\w*|I said|I told \w+|asked (?:if|whether))\b[^.?!]*?"
    r"\bI(?: would| will|['’]d|['’]ll) (",
    r"(?:asks?|asked|wants?|wanted|begs?|begged|like) me ((?:not |never )?to ",
    r"(?:asks?|asked|wants?|promis\w+)\b[^.?!]*? ((?:not |never )?to ",
    r"I(?: will| shall| must|['’]ll) (",
)
_PROMISE_END = r"[.,;:?!—(\"”]| (?:and|but|so|as long as|because|which|though|if|when|until) |$"
_NO_VERB = re.compile(
    r"(not |never )?to ([A-Z]|(the|an?|my|our|your?|his|her|their|him|me|them|us)\b)"
)
# The words before a name that show it to be the answer, and those that show it not to be.
_INTRODUCED = re.compile(
    r"(?i)\b((it|that|this|he|she|there)(['’]s| is| was)( for)?|is|was|found|bought|"
    r"came (on|to|upon)|"
    r"I (have|keep|kept|take|took|chose|live in|sleep in|\w+ take))(,[^,.]*,)? $"
)
_CALLED = re.compile(r"(?i)\b(called|named|calls? (it|him|her)|I call|name(['’]s| is| was| as)) $")
_SET_ASIDE = re.compile(
    r"(?i)\b(not|never|no|\w+n['’]t|expected|guess|supposes?|thinks?|thought)\b"
)
_STANDS_ALONE = re.compile(r"[.,:;!]")  # after an entry's first words: “The ticket.”
_WHERE = re.compile(r"(?i)\b(in|at|into|inside|under|above|over|behind|from|reached) $")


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
    guessed = _promises(parsed.story) if kind == "promise" else _ranked(parsed.story, kind)
    linked = [link.target for link in parsed.wikilinks]
    if kind in ("thing", "place"):
        linked = [name for name in linked if guess_kind(name, parsed.story) != "person"]
    if kind == "promise":  # a link names whom or what it concerns, and not what was promised
        linked = [name for name in linked if name.startswith(("to ", "that ", "never "))]
    for found in (*linked, *noticed, *guessed):
        if len(found) <= _LONGEST and folded(found) not in taken and found not in parts:
            return found
    return ""


def standing_in(story: str, noticed: Mapping[str, str]) -> dict[str, str]:
    """Those of the names that a model noticed in a draft which are in this public text too."""
    text = f" {folded(' '.join(re.findall(WORD, story)))} "
    return {
        name: kind
        for name, kind in noticed.items()
        if f" {folded(' '.join(re.findall(WORD, name)))} " in text
    }


def sworn(story: str) -> list[str]:
    """The promises that the wizard plainly makes, as in `I swore to…`."""
    wizard = "(?:I|[Ww]e)(?:['’]ve| have| had)?(?: also| since| then| already| now)?"
    between = r"(?: (?!(?:and|but|nothing)\b)\w+){0,7}?"
    will = rf"(?:promised?|sworn|swore|swear|vowed){between} I(?: would| will|['’]d|['’]ll) ("
    another_will = r"(?!I\b)(?:\w+ ){1,3}(?:would|will|shall) "
    that = rf"(?:promised?|sworn|swore|swear)(?: \w+){{1,3}}? (that {another_will}"
    return _promises(story, [f"{wizard} {lead}" for lead in (_PROMISES[0], will, that)])


def _promises(story: str, leads: Sequence[str] = _PROMISES) -> list[str]:
    """What follows each of the `leads` in a story, such as `to come back`."""
    found = (re.finditer(rf"\b{lead}.+?)(?={_PROMISE_END})", story) for lead in leads)
    said = (each[1] for matches in found for each in matches)
    return [each for each in said if " " in each and not _NO_VERB.match(each)]


def _ranked(story: str, kind: str) -> list[str]:
    """The names and noun phrases that could be of this kind, the likeliest first.

    One counts for more if it is plainly of the kind, is introduced, comes early or comes again.
    """
    proper = [
        nouns.Phrase(name, *found.span())
        for name in proper_names(story)
        if not (nouns.is_time_or_subject(name) or name.isupper())
        for found in re.finditer(rf"\b{re.escape(name)}\b", story)
    ]
    common = [each for each in nouns.phrases(story) if each.text.rpartition(" ")[2].islower()]
    scores: dict[str, float] = {}
    for each in (*proper, *common):
        before = re.split(r"[.!?;:]\s", story[max(0, each.start - 60) : each.start])[-1]
        if (fit := _fit(each, kind, story, before, proper=each in proper)) is None:
            continue
        times = len(re.findall(rf"(?i)\b{re.escape(each.noun)}\b", story))
        score = fit + 0.8 * min(times - 1, 2) - 2 * each.start / len(story)
        introduced = 2 if _INTRODUCED.search(before) else 0
        called = 2.5 if _CALLED.search(before) else 0
        score += introduced + called
        several_words = 0.7 if each.text.count(" ") > 1 else 0
        set_aside = 3 if _SET_ASIDE.search(before) else 0
        score += several_words - set_aside
        alone = each.start == 0 and _STANDS_ALONE.match(story, each.end + len(each.of))
        if alone and kind != "person":  # `A man, ...` is named further on
            score += 4
        if not (
            each in proper
            or called
            or alone
            or _is_plainly_meant(each, kind, introduced > 0, times)
        ):
            continue  # an empty line is better than a wrong name
        scores[each.whole] = max(score, scores.get(each.whole, score))
    return sorted(scores, key=lambda name: -scores[name])


def _is_plainly_meant(name: nouns.Phrase, kind: str, introduced: bool, times: int) -> bool:
    """Whether a common noun is put forward as the answer, and not only mentioned."""
    if nouns.kind_of(name.text) == kind:
        return introduced or times > 1 or kind != "thing" or name.text.startswith(("my ", "our "))
    return kind == "thing" and (
        introduced or (times > 1 and " " in name.whole.removeprefix("the "))
    )


def _fit(name: nouns.Phrase, kind: str, story: str, before: str, *, proper: bool) -> float | None:
    """How well a name suits the kind; None if it is of another."""
    guessed = guess_kind(name.text, story) if proper else nouns.kind_of(name.text)
    its = "" if guessed == "other" else guessed
    if its not in (kind, ""):
        return None
    if kind == "person":
        if not proper:
            return 0 if its and not is_plural(name.text) else None
        if its or not (name.text.startswith("the ") or _WHERE.search(before)):
            return 3 if its else 2
        return None
    if kind == "place":
        if not (its or proper or _INTRODUCED.search(before) or _CALLED.search(before)):
            return None  # `in a pile` is no place, and an empty line is better than a silly one
        fit = 2 if its else 0
        if proper:
            fit += 1
        if _WHERE.search(before):
            fit += 1
        return fit
    if proper:
        return 2 if its or _CALLED.search(before) else None
    fit = 1 if its else 0
    if is_plural(name.text):
        fit -= 1
    if _WHERE.search(before):
        fit -= 1
    return fit


def proper_names(story: str) -> list[str]:
    """Runs of capitals, the most used first. A word that opens a sentence counts for less."""
    found: Counter[str] = Counter()
    for sentence in sentences(story):
        run: list[str] = []
        words = [*re.finditer(rf"{WORD}|[^\w\s“‘\"']", sentence), None]
        for at, word in enumerate(words):
            text = re.sub("['’]s$", "", word[0]) if word else ""
            opens = at == 0 or sentence[: word.start() if word else 0].endswith(": ")
            is_opener = opens and text.lower() in OPENERS
            small = is_opener or re.split("['’]", text.lower())[0] in SMALL
            following = words[at + 1] if word else None
            if at == 0 and following and following[0] in ("Mr", "Mrs", "Miss"):
                small = small or text.endswith("ly")  # as in `Unhappily Mr Lumb`
            joins = text == "of" and run and following and following[0][:1].isupper()
            joins = joins and nouns.kind_of(run[-1]) == "place"  # `the House of Rest`
            is_owned = run and (owner := words[at - 1]) and owner[0] != run[-1]  # `Lumb's Austin`
            if joins or (text[:1].isupper() and not (small or is_owned)):
                run.append(text)
            elif run:
                start, before = at - len(run), words[at - len(run) - 1]
                article = "the " if start and before and before[0].lower() == "the" else ""
                if len(run) > 1 or run[0].lower() not in nouns.listed("titles"):
                    if start or len(run) > 1:
                        points = 3
                    elif len(run[0]) > 6 and run[0].endswith("ly"):
                        points = 0  # as in `Slightly smoked.`
                    elif text.endswith("ed") or text in ("was", "is", "said"):
                        points = 1  # it opens the sentence, but a verb follows it
                    else:
                        points = 0
                    found[article + " ".join(run)] += points
                run = []
    return [name for name, weight in found.most_common() if weight]
