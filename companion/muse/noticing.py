"""Find the people, places, things and promises in an entry, only as words that stand in it."""

import re
from functools import cache

from companion.muse import keywords, model_prompts
from companion.muse.calls import Call
from companion.muse.chat import Model, Request
from companion.muse.model_prompts import cut

Noticed = dict[str, str]  # the kind of each name, the one that matters most first

_LISTS = {"people": "person", "places": "place", "things": "thing", "promises": "promise"}
_NAME = {"type": "string", "pattern": r'^[^"\\\n]{2,50}$'}
_POINTER = r"(?:the|an?|my|our|your|his|her|their|its|one|two|three|some)\s+"


def request(entry: str) -> Request:
    messages = model_prompts.conversation("notice", entry=cut(entry, 420, keep_end=True))
    fields = {
        name: {"type": "array", "items": _NAME, "maxItems": 1 if name == "promises" else 2}
        for name in _LISTS
    }
    return Request("notice", messages, fields, tokens=100, temperature=0, seed=0)


def by_model(model: Model, entry: str, call: Call) -> Noticed:
    return from_reply(model.complete(request(entry), call), entry)


def from_reply(reply: str, entry: str) -> Noticed:
    """What a model listed, less all that is not in the entry. Our own lists correct its kinds."""
    listed, found = model_prompts.json_object(reply), Noticed()
    for key, kind in _LISTS.items():
        names = listed.get(key)
        for name in names if isinstance(names, list) else ():
            if not (isinstance(name, str) and (name := as_written(name, entry))):
                continue
            head = keywords.split(name)[-1].lower()
            if kind == "promise":
                if re.search(r"(?i)promis|\bsw[eo]a?r|\bvow|\boath|my word", entry):
                    found.setdefault(name, kind)
            elif head not in keywords.VAGUE and len(name.split()) <= 5:
                found.setdefault(name, kind_of(name) or kind)
    return found


def by_words(entry: str) -> Noticed:
    """The phrases whose noun is on our lists. It misses much, and is seldom wrong."""
    plain = re.sub(r"\b(?:like|as if|as though|as) an? [^,.;]*", "", entry)  # a simile is not there
    named = (re.sub("^your ", "my ", phrase) for phrase in keywords.details(plain))
    return {name: kind for name in named if (kind := kind_of(name))}


def kind_of(phrase: str) -> str:
    noun = phrase.partition(" of ")[0].rpartition(" ")[2].lower()
    return _nouns().get(noun) or _nouns().get(noun.removesuffix("s"), "")


def as_written(name: str, entry: str) -> str:
    """A name as the entry spells it, with `the` for its `a`; or nothing, if it is not there."""
    bare = re.sub(f"(?i)^{_POINTER}", "", name.strip(" .,"))
    if not keywords.telling(bare):
        return ""
    words = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in bare.split())
    if not (found := re.search(rf"(?i)(?<!\w)({_POINTER})?({words})(?!\w)", entry)):
        return ""
    pointer, text = (found[1] or "").strip().lower(), " ".join(found[2].split())
    if pointer in ("my", "our"):
        return f"{pointer} {text}"
    return f"the {text}" if pointer or (text[0].islower() and text[:3] != "to ") else text


@cache
def _nouns() -> dict[str, str]:
    lists = model_prompts.table("nouns")
    return {noun: kind for kind, nouns in lists.items() for noun in nouns.split()}
