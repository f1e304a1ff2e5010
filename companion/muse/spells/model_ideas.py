"""Have a language model invent spell ideas."""

import zlib
from collections.abc import Iterator, Sequence

from companion.base.errors import UserError
from companion.muse.calls import Call
from companion.muse.models.chat import Model, Request
from companion.muse.spells.idea import COUNT, Idea, lens_phrases, public_words, telling_words
from companion.muse.text import keywords, model_prompts
from companion.muse.text.model_prompts import cut

SPARE_TRIES = 2
FIELDS = {
    "name": {"type": "string", "pattern": r"^[A-Z][A-Za-z' -]{2,39}$"},
    "effect": {"type": "string", "pattern": r'^[A-Z][^"?.!\\\n]{20,220}\.$'},
}


def suggest(
    model: Model, power: Sequence[str], lens: str, call: Call, again: int = 0
) -> Iterator[Idea]:
    """Up to three ideas, each as soon as it is made. One that ignores the words is thrown away."""
    names: set[str] = set()
    for attempt in range(COUNT + SPARE_TRIES):
        reply = model.complete(request(power, lens, again * (COUNT + SPARE_TRIES) + attempt), call)
        name, effect = model_prompts.read(reply, list(FIELDS)) or ("", "")
        fits = 0 < len(name) <= 80 and 10 < len(effect) <= 400
        keys = keywords.content_words(public_words(power))
        if (
            fits
            and effect not in names
            and (not keys or keywords.count_shared(f"{name} {effect}", keys))
        ):
            names.add(effect)
            yield Idea(name, effect)
        if len(names) == COUNT:
            return
    if not names:
        raise UserError(f"{model.name} gave no spell that makes sense. Ask again.")


def request(power: Sequence[str], lens: str, number: int = 0) -> Request:
    """One idea. A small model loses the lens unless it has two words and one purpose at a time."""
    pair, purpose = _words_and_purpose(power, lens, number)
    messages = model_prompts.conversation("spell", words=pair, lens=cut(lens, 30), purpose=purpose)
    seed = (zlib.crc32(messages[-1][1].encode()) + number) % 2**31
    return Request("spell", messages, FIELDS, tokens=96, temperature=0.6, seed=seed)


def _words_and_purpose(power: Sequence[str], lens: str, number: int) -> tuple[list[str], str]:
    keys = telling_words(power)
    concrete = [word for word in keys if word not in keywords.VAGUE and not word.endswith("ly")]
    keys = concrete if len(concrete) > 1 else keys
    start = number * 2 if len(keys) > 4 else number
    pair = [keys[(start + step) % len(keys)] for step in range(min(2, len(keys)))]
    purposes = lens_phrases(lens)["purposes"]
    return pair, purposes[number % len(purposes)]
