"""Tell a group from one person, and make verbs and possessives agree with either."""

import re

_SAYS_GROUP = re.compile(r"\b(group|plural)\b", re.IGNORECASE)
_SAYS_ONE = re.compile(r"\b(one person|singular)\b", re.IGNORECASE)
_THEY = {"they", "them", "their", "theirs", "themself", "themselves"}
_FILLERS = ("or", "and", "any", "all", "no", "none", "pronouns")

_AND = re.compile(r" (?:and|&) ", re.IGNORECASE)
_PLURAL = re.compile(r"the .*[^\Wsiu]s", re.IGNORECASE)
_BODY = re.compile(
    r"(.* )?(guild|society|committee|council|company|brotherhood|sisterhood|family|coven)"
    r"|the (.* )?(order|watch|guard|court|college|board|league|union|club|choir|crew|gang|clan)",
    re.IGNORECASE,
)
_PLURALS = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_THIRD_PERSON = r"(?<=\w[^aeiou])ies$|(?:(?<=ss)|(?<=[cs]h)|(?<=x)|(?<=zz))es$|s$"

# The last words of places that one is `in`, and `on`. One is `at` any other.
_ENCLOSED = re.compile(
    r"\w*(?:room|house|yard|hall|wood|land)s?|(?:alcove|alley|archive|attic|barn|basement|bay|cabin"
    r"|canteen|car|carriage|cave|cell|cellar|chamber|chapel|city|cloister|closet|core|corner"
    r"|corridor|country|courtyard|crypt|cupboard|desert|district|dome|dormitory|field|flat|forest"
    r"|galley|gallery|garage|garden|grove|half|hangar|hold|hollow|hut|infirmary|kitchen|lab|laundry"
    r"|library|loft|lounge|marsh|mess|nursery|office|orchard|pantry|park|parlour|part|pit|quarter"
    r"|refectory|ruin|scullery|sector|shed|square|stable|store|study|swamp|tent|tower|town|tunnel"
    r"|valley|vault|village|wagon|ward|waste|wing|workshop|zone)s?"
)
_SURFACE = re.compile(
    r"(?:balcony|beach|bench|bridge|cliff|deck|dune|floor|hill|hull|island|isle|landing|ledge|level"
    r"|moor|mountain|pier|plain|platform|porch|ridge|road|roof|rooftop|seat|shore|side|stair"
    r"|staircase|step|street|terrace|wall|flats)s?"
)


def pronoun_forms(pronouns: str) -> list[str]:
    """The pronouns among what a player has typed, in order."""
    bare = re.sub(r"\(.*?\)", " ", _SAYS_ONE.sub(" ", pronouns.lower()))
    return [form for form in re.split(r"[/,\s]+", bare) if form and form not in _FILLERS]


def _head(name: str) -> str:
    """`the Keeper` of `the Keeper of the Keys`."""
    return re.split(r"(?i) (?:of|in|at|from|with|who|for) ", name)[0]


def is_group(name: str, pronouns: str) -> bool:
    """A group says so in its pronouns, or is `they` with a name such as `the Lamplighters`,
    `the Lamplighters' Guild` or `Pell and Dov`. `they/them, one person` overrules the name.
    """
    if _SAYS_GROUP.search(pronouns):
        return True
    if _SAYS_ONE.search(pronouns) or not _THEY.issuperset(pronoun_forms(pronouns)):
        return False
    head = _head(name)
    return bool(_PLURAL.fullmatch(head) or _BODY.fullmatch(head) or _AND.search(head))


def plural_verb(singular: str) -> str:
    """`want` for `wants`."""
    return _PLURALS.get(singular) or re.sub(
        _THIRD_PERSON, lambda ending: "y" if ending[0] == "ies" else "", singular
    )


def group_possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def one_of(group: str) -> str:
    """A single member, for what only one person can do."""
    head = _head(group)
    if _AND.search(head) and not head.lower().startswith("the "):
        return _AND.split(head)[0].partition(",")[0]
    return f"one of {group}" if _PLURAL.fullmatch(head) else f"someone from {group}"


def preposition(place: str) -> str:
    """`in` the seed vault, `on` Deck Nine, or `at` the well."""
    words = re.findall(r"[^\W_]+", re.split(r" (?:under|behind|by|over) ", _head(place).lower())[0])
    is_numbered = len(words) == 2 and words[0] not in ("the", "a", "my", "our", "your")
    for word in words[-1:] + words[:is_numbered]:
        if _SURFACE.fullmatch(word):
            return "on"
        if _ENCLOSED.fullmatch(word):
            return "in"
    return "at"


def opening_name(name: str) -> str:
    """A name as it opens a sentence. Only a word that is no part of the name gains a capital."""
    plain = name.startswith(
        ("the ", "a ", "an ", "my ", "our ", "your ", "one of ", "someone from ")
    )
    return name[0].upper() + name[1:] if plain else name


def addressed(name: str, whose: str = "your") -> str:
    """A name as the game says it to the player: `my mother` is `your mother`."""
    first, space, rest = name.partition(" ")
    return f"{whose} {rest}" if space and first.lower() in ("my", "our") else name
