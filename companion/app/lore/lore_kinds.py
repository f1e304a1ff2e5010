"""Guess whether a name in the player's prose is a person, a place or a thing."""

import re
from functools import lru_cache

from companion.base import nouns
from companion.rules.grimoire.entity import LoreKind

_SPEAKS = "said|says|asked|asks|told|laughed|wept|nodded"
_ADDRESSED = (
    r"met|I knew|asked|told|said|(?:ran|run|bumped) into|(?:confide|believe|trust|faith)\w* in"
)
_ACTS = r"\w+ed|came|gave|took|has|had|will|would"
_ANIMAL = "dog|cat|horse|pony|mare|mule|donkey|goat|cow|pig|hen|goose|puppy|kitten|hound|terrier"
_AN_ANIMAL = re.compile(rf" (?:{_ANIMAL})\b")
_SETTLEMENT = "parish|village|town|city|island|palace|castle|kingdom|valley"
_VESSEL = (
    "ship|boat|schooner|brig|sloop|ketch|smack|trawler|drifter|steamer|barge|ferry|yacht|frigate|"
    "liner|tug|whaler|vessel|airship|shuttle|freighter|train|locomotive|bus|tram|car|van|lorry"
)
_TRAVELS = (
    r"sail(?:s|ed|ing)?|shipped|embark\w*|put to sea|took passage|crewed|"
    r"(?:rowed|steamed|flew|drove|rode|driven?|drives|rides?) (?:off|out|away|home|up|down)"
)
_AFLOAT = r"sailed|sails|set sail|docked|foundered|capsized|ran aground|(?:dropped|weighed) anchor"
# Each begins the names of villages as often as those of people.
_SIZE = re.compile(r"(?:Little|Great|Big) ")
# What a report calls somebody, in place of a name.
_IN_A_REPORT = re.compile(
    "Subject|Patient|Witness|Suspect|Deceased|Accused|Defendant|Applicant|Prisoner|Bearer|Writer"
)
_FEAST = re.compile(r"Lady Day|.+(?:'s|’s|s'|s’|mas|summer) (?:Day|Eve|Night)")
_LIKE_A_NOUN = re.compile(r"\w{3,}(?:ing|[st]ion|ness)")


def is_vessel(name: str, story: str) -> bool:
    """Whether it is a ship or a vehicle, which a prompt for a place would have people walk to."""
    bare = re.escape(name.removeprefix("the "))
    if not bare[:1].isupper() or nouns.kind_of(name) == "place":
        return False
    signs = (
        rf"\b(?:{_TRAVELS})(?: \w+)? (?:in|on) the {bare}\b",
        rf"\b(?i:aboard|on board|(?:crew|deck|hull|mast|helm|skipper|wreck) of) the {bare}\b",
        rf"\b(?:boarded|moored|launched|rowed|drove|parked) the {bare}\b",
        rf"\b(?:{_VESSEL})(?:, the| called(?: the)?| named(?: the)?) {bare}\b",
        rf"\b[Tt]he {bare}(?: (?:has |had )?(?:{_AFLOAT})|['’]s (?:crew|deck|hull|mast|engine))\b",
    )
    return any(re.search(sign, story) for sign in signs)


def names_an_animal(story: str) -> bool:
    """A quick test for the prose in which `is_animal` may find one."""
    return bool(_AN_ANIMAL.search(story))


@lru_cache(maxsize=4096)
def is_animal(name: str, story: str) -> bool:
    """A prompt has a person pay bills and leave notes, which an animal cannot."""
    it = re.escape(name)
    before = rf"\b(?:(?i:my|his|her|our) (?:{_ANIMAL})|(?:{_ANIMAL}) (?:called|named)) (?:\[\[)?"
    after = rf"(?:\]\])?, (?:my|his|her|our) (?:{_ANIMAL})[,.]"
    return name[:1].isupper() and bool(re.search(rf"{before}{it}\b(?!['’]s)|{it}{after}", story))


def _is_introduced_as_someone(it: str, story: str) -> bool:
    """As in `Her name is Osla`, `the man is Pell`, `his widow, Kirsty` or `Farmer Ned Garlick`."""
    name = rf"{it}\b(?!['’]s| [A-Z])"
    if re.search(rf"\b(?:(?i:his|her) name (?:is|was)|(?:called|named) (?:him|her)) {name}", story):
        return True
    leads = (
        rf"(?i:\bthe) (\w+)(?: who(?: \w+){{1,4}})? (?:is|was) {name}",
        rf"{name}, an? (\w+)[,.]",
        rf"(\w+), {name},",
        rf"\b([A-Z]\w+) {name}",
        rf"\b(?i:my|your|his|her|our|their) (?:\w+ )?(\w+) {name}",
    )
    return any(
        noun.lower() in nouns.listed("person") for lead in leads for noun in re.findall(lead, story)
    )


def guess_kind(name: str, story: str, shown: str = "") -> LoreKind:
    """`other` unless there is a clear sign: a prompt for a person reads badly with a mill in it.

    `shown` is how the story words the name, if a link gives it another text.
    """
    it, listed = re.escape(shown or name), nouns.kind_of(name)

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, story))

    if is_animal(shown or name, story):
        return "other"
    if is_vessel(name, story) or _FEAST.fullmatch(name) or _IN_A_REPORT.fullmatch(name):
        return "other"
    if says(rf"\b(?:{_SETTLEMENT}) of {it}\b(?!['’]s)"):
        return "place"
    if nouns.is_titled(_SIZE.sub("", name)) or says(rf"{it} (?:{_SPEAKS})\b"):
        return "person"
    if name[:1].isupper() and _is_introduced_as_someone(it, story):
        return "person"
    if nouns.is_time_or_subject(name) and not says(rf"\bmet {it}\b"):
        return "other"
    if listed in ("person", "place") and (" " in name or name.islower()):
        return "person" if listed == "person" else "place"
    if name[-1:].islower() and name.rpartition(" ")[2].islower():
        if listed != "thing" and says(rf"(?i)\b(?:in|into|inside|reached) (?:the )?{it}\b"):
            return "place"
        owned = says(rf"(?i)\b(?:my|took|held|carried|found)(?: the| an?)? {it}\b")
        return "thing" if owned or listed else "other"
    if listed == "thing" and " " in name:  # `the Blue Teapot`, unless it is an inn
        return "place" if says(rf"\bat {it}\b") else "thing"
    bare = not (
        name.startswith("the ") or says(rf"\b(?i:this|the|an?|each|every) {it}\b(?! [A-Z])")
    )
    if bare and says(rf"\b(?:{_ADDRESSED}) {it}\b|(?<!of ){it}, who\b"):
        return "person"
    if says(rf"\b(?:in|into|inside|reached) (?:the )?{it}\b(?!['’]s)"):
        return "place"
    if not bare or listed == "place":  # a lone `Room` or `Hall` may be anything
        return "other"
    if _LIKE_A_NOUN.fullmatch(name):  # it takes more than a verb to make `Snoring` a person
        return "other"
    if says(rf"(?<!of ){it}(?:['’]s| (?:{_ACTS}))\b|\b(?:with|called|named) {it}\b"):
        return "person"
    return "place" if says(rf"\bat {it}\b") else "other"
