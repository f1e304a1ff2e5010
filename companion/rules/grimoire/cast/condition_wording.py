"""Put what has become of someone or something into words."""

from collections.abc import Mapping

from companion.rules.engine import grammar
from companion.rules.engine.english import opening
from companion.rules.grimoire import conditions
from companion.rules.grimoire.entity import Entity

# For each condition, a singular verb and the rest: what is so, and the question whether it is.
_STATEMENTS = {
    "here": ("is", "here"),
    "away": ("has", "gone away"),
    "held": ("is", "held captive"),
    "dead": ("is", "dead"),
    "had": ("is", "yours again"),
    "given": ("is", "given away"),
    "lost": ("is", "lost"),
    "destroyed": ("is", "destroyed"),
    "open": ("is", "open to you"),
    "barred": ("is", "barred to you"),
    "gone": ("is", "gone"),
}
_QUESTIONS = {
    **_STATEMENTS,
    "here": ("is", "back"),
    "dead": ("has", "died"),
    "given": ("has", "been given away"),
    "destroyed": ("has", "been destroyed"),
}
_WILL_BE = {
    **{word: f"will be {rest}" for word, (_, rest) in _STATEMENTS.items()},
    "away": "will go away",
    "dead": "will die",
}
# How an arc closes when its person is no longer here, to follow their name.
_PARTINGS = {"away": "went away", "held": "stayed in captivity", "dead": "died"}


def statement(entity: Entity, entities: Mapping[str, Entity]) -> str:
    """What is so now, as `Osla is dead.`"""
    word = entity.condition_word
    if entity.kind == "promise":
        state = "stands" if word == "open" else f"is {word}"
        owed = entities.get(entity.holder)
        return f"Your promise {f'to {owed.addressed} ' if owed else ''}{state}: {entity.name}."
    verb, rest = _STATEMENTS[word]
    if word == "given" and (holder := entities.get(entity.holder)):
        rest = f"given to {holder.addressed}"
    return f"{opening(entity.addressed)} {_agreeing(entity, verb)} {rest}."


def history(entity: Entity, holder: Entity | None) -> str:
    """What befell it, in words that stay true if the writing has since undone that."""
    name = entity.addressed
    match entity.condition:
        case "given":
            return f"You gave {name} to {holder.addressed}." if holder else f"You gave {name} away."
        case "lost":
            return f"You lost {name}."
        case "barred":
            return f"You were barred from {name}."
        case "away":
            return f"{opening(name)} went away."
        case "held":
            return f"{opening(name)} {'were' if entity.is_plural else 'was'} held captive."
    return statement(entity, {holder.id: holder} if holder else {})


def question(entity: Entity, word: str) -> str:
    """Whether an entity is now in another condition, as `Has Osla died?`"""
    if entity.kind == "promise":
        asked = "Do you still owe" if word == "open" else f"Have you {word}"
        return f"{asked} your promise ({entity.name})?"
    verb, rest = _QUESTIONS[word]
    return f"{opening(_agreeing(entity, verb))} {entity.addressed} {rest}?"


def forecast(entity: Entity, condition: str) -> str:
    """What a choice would do, for the list of its costs."""
    word = conditions.word(entity.kind, condition)
    if entity.kind == "promise":
        return f"your promise will be {word}"
    return f"{entity.addressed} {_WILL_BE[word]}"


def parting(entity: Entity) -> str:
    return _PARTINGS.get(entity.condition, "went out of the story")


def _agreeing(entity: Entity, verb: str) -> str:
    return grammar.plural_verb(verb) if entity.is_plural else verb
