"""Tell when the player's writing hints at a change that the game has not been told of.

The game does not ask about a hint, and changes nothing. It only lets that name rest.
"""

import re
from collections.abc import Iterable, Iterator

from companion.app.lore.change_phrases import sign
from companion.app.lore.references import Sentence, sentences_about
from companion.app.lore.telling_sentences import is_subject, may_name
from companion.base.prose import parse
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

_NEAR = 45  # characters between a name and a word that hints at its fate


def is_in_doubt(entity: Entity, stories: Iterable[str]) -> bool:
    """`stories` are the public entries since its condition was last given, the newest first.

    A later sentence in which it simply goes about its business settles the doubt.
    """
    if entity.condition in ("dead", "destroyed") or entity.kind in ("promise", "spell"):
        return False
    others = [word for word in conditions.words_for(entity.kind) if word != entity.condition_word]
    wanted = others if entity.condition else [word for word in others if conditions.stored(word)]
    wanted += ["won"] if entity.part == "need" else []
    signs = [found for word in wanted if (found := sign(word))]
    for story in (each for each in stories if may_name(entity, each)):
        said = sentences_about(parse(story).story, [entity], ())
        if any(
            each.search(near) for one in said for near in _around(one, entity) for each in signs
        ):
            return True
        if not entity.condition and any(is_subject(entity, each.text) for each in said):
            return False
    return False


def _around(sentence: Sentence, entity: Entity) -> Iterator[str]:
    """The words near each reference to it; or all of a sentence of which it is the subject."""
    if is_subject(entity, sentence.text):
        yield sentence.marked
    for found in re.finditer("§0", sentence.marked):
        yield sentence.marked[max(0, found.start() - _NEAR) : found.end() + _NEAR]
