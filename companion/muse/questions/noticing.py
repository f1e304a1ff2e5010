"""Find the people, places and things in an entry, only as words that stand in it."""

import re

from companion.base import nouns
from companion.base.language import draft_language
from companion.base.nouns import kind_of
from companion.muse.calls import Call
from companion.muse.models.chat import Model, Request
from companion.muse.questions.scene import Scene
from companion.muse.text import keywords, model_prompts
from companion.muse.text.model_prompts import cut

Noticed = dict[str, str]  # the kind of each name, the one that matters most first

_DETERMINER = r"(?:the|an?|my|our|your|his|her|their|its|one|two|three|some)\s+"
_LONGEST_NAME = 6  # words
_SHORTEST_ENTRY = 8  # words of an entry: of fewer, the model can only make something up


def request(scene: Scene, kind: str = "thing") -> Request:
    prompt, entry = cut(scene.prompt, 130), cut(scene.draft, 420, keep_end=True)
    messages = model_prompts.conversation("notice", prompt=prompt, entry=entry, kind=kind)
    return Request("notice", messages, {}, tokens=14, temperature=0, seed=0)


def can_read(draft: str) -> bool:
    """Given another language, the small model answers in broken English."""
    return len(draft.split()) >= _SHORTEST_ENTRY and draft_language(draft) == "en"


def by_model(model: Model, scene: Scene, kind: str, call: Call) -> Noticed:
    """The one name of a kind that matters most. A small model's longer lists are mostly wrong."""
    reply = model_prompts.without_thoughts(model.complete(request(scene, kind), call))
    return from_reply(model_prompts.plain(reply.strip().partition("\n")[0]), kind, scene.draft)


def from_reply(reply: str, kind: str, entry: str) -> Noticed:
    """The name in a reply, if it is a whole one in the entry and not plainly of another kind."""
    name = as_written(re.split(r"[,;(]| (?:who|that|which|with|in|at|on) ", reply)[0], entry)
    if name.rpartition(" ")[2].islower():
        # `the neat` is only the beginning of `the neat hand`.
        phrases = [each.text for each in nouns.phrases(entry)]
        longer = (each for each in phrases if each.startswith(f"{name} "))
        name = name if name in phrases else next(longer, name)
    noun = name.rpartition(" ")[2].lower()
    nameless = noun in keywords.VAGUE or noun in nouns.listed("adjectives")
    fits = kind_of(name) in (kind, "") or not name.rpartition(" ")[2].islower()
    good = (
        name and fits and not (nameless and name.islower()) and len(name.split()) <= _LONGEST_NAME
    )
    return {name: kind} if good else {}


def as_written(name: str, entry: str) -> str:
    """A name as the entry spells it, with `the` for its `a`; or nothing, if it is not there."""
    bare = re.sub(f"(?i)^{_DETERMINER}", "", name.strip(" .,"))
    if not keywords.content_words(bare):
        return ""
    words = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in bare.split())
    if not (found := re.search(rf"(?i)(?<!\w)({_DETERMINER})?({words})(?!\w)", entry)):
        return ""
    determiner, text = (found[1] or "").strip().lower(), " ".join(found[2].split())
    if determiner in ("my", "our"):
        return f"{determiner} {text}"
    return f"the {text}" if determiner or (text[0].islower() and text[:3] != "to ") else text
