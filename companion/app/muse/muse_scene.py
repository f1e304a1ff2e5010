"""Gather what the muse may know of a game, less all that is private or that the draft hides."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from companion.app.lore.lore_list import LoreCard
from companion.app.privacy.public_prose import hidden_by
from companion.app.quoting.mentions import description, pattern
from companion.app.reading.game_reader import GameReader
from companion.base.prose import parse
from companion.journal.entries.entry import Entry
from companion.muse.questions.scene import Known, Scene, StorySoFar
from companion.muse.recall.recall_index import Passage
from companion.muse.text import keywords
from companion.rules.grimoire.entity import Entity
from companion.rules.grimoire.state import State
from companion.rules.grimoire.story.pacing import act_title
from companion.rules.grimoire.view import View
from companion.rules.wizard import role

_RECENT = 30  # entries: more than the budget has room for
_MOST_LINES = 40  # of a draft, that are looked at to tell a list from prose


def scene_of(game: GameReader, prompt: str, typed: str, *, saved: bool) -> Scene:
    """What the muse may know of one piece of writing and its prompt.

    If it is a `saved` entry, those have been made public already.
    """
    with game.lock:
        draft = typed if saved else game.public.prose.public_part(typed).text
        prompt = hidden_by(typed, prompt if saved else game.public.prompt(prompt))
        view = public_view(game)
        entities = _entities(game, view) if view else []
    sides = {each.id: role(suit) for suit, each in view.slots.items() if each} if view else {}
    by_id = {each.id: each for each in entities}
    known = [(known_of(each, by_id, sides.get(each.id, "")), each.names) for each in entities]
    return scene_with(prompt, draft, known)


def known_of(entity: Entity, by_id: Mapping[str, Entity], side: str) -> Known:
    """An entity as the muse knows it. Its holder is named only if alive, and public: in `by_id`."""
    holder = by_id.get(entity.holder)
    holder_name = holder.addressed if holder and holder.condition in ("", "away", "held") else ""
    return Known(entity.addressed, entity.kind, entity.condition, holder_name, side)


def scene_with(prompt: str, draft: str, known: Iterable[tuple[Known, tuple[str, ...]]]) -> Scene:
    """The scene of a public draft. With each thing known come the names to look for."""
    story = parse(draft).story
    lines = (parse(line.strip()).story for line in draft.splitlines()[-_MOST_LINES:])
    found = (
        replace(
            each,
            spellings=_spellings(each.kind, names, story),
            prompted=bool(_spellings(each.kind, names, prompt)),
        )
        for each, names in known
    )
    return Scene(prompt, story, tuple(found), tuple(filter(None, lines)))


def _spellings(kind: str, names: tuple[str, ...], text: str) -> tuple[str, ...]:
    """The words by which a text names something. A promise is known by most of its words."""
    found = pattern(names, kind == "person").findall(text)
    if kind == "promise" and not found:
        words = keywords.content_words(names[0])
        used = [word for word in words if keywords.count_shared(text, [word])]
        found = used if len(used) > max(1, len(words) / 2) else []
    return tuple(dict.fromkeys(found))


def _entities(game: GameReader, view: View) -> list[Entity]:
    """The lore in play and the cast, past and present, each under its public names."""
    state, found = game.state, {each.id: each for each in view.lore if not each.retired}
    assert isinstance(state, State)
    for person in (*view.slots.values(), *view.departed):
        if person and person.name and (entity := state.entities.get(person.id)):
            found.setdefault(person.id, replace(entity, name=person.name, aliases=()))
    return list(found.values())


def public_view(game: GameReader) -> View | None:
    """The public view of a game of GRIMOIRE, or None in an interlude that is played alone."""
    with game.lock:
        return game.public_table() if isinstance(game.view, View) else None


def names_renamed_lore(game: GameReader, text: str) -> bool:
    """Whether a text may. It is quick, since it reads no page to learn which names are public."""
    with game.lock:
        lore = view.lore if isinstance(view := game.view, View) else ()
    return any(
        each.aliases and pattern(each.names, each.kind == "person").search(text) for each in lore
    )


def story_of(
    game: GameReader,
    scene: Scene,
    typed: str,
    entries: Sequence[Entry],
    recalled: Iterable[Passage],
) -> StorySoFar:
    """What a server's model is told of the story, less any sentence that the `typed` draft hides.

    `entries` are the public ones, oldest first, without the one that is asked about.
    """

    def lines(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(hidden_by(typed, text) for text in texts)

    def shown(passages: Iterable[Passage]) -> tuple[Passage, ...]:
        left = (replace(each, text=hidden_by(typed, each.text)) for each in passages)
        return tuple(each for each in left if each.text.strip())

    recent = (
        Passage(entry.id, entry.night, entry.heading, parse(entry.prose).story, 0)
        for entry in reversed(entries[-_RECENT:])
    )
    story = StorySoFar(recalled=shown(recalled), recent=shown(recent))
    if (view := public_view(game)) is None:
        return story
    known = {each.name: each for each in scene.known}
    addressed = {each.name: each.addressed for each in view.lore}
    lore = [
        (card, known[addressed[card.name]])
        for card in reversed(game.lore())
        if addressed.get(card.name) in known
    ]
    lore.sort(key=lambda pair: (not (pair[1].spellings or pair[1].prompted), not pair[0].pinned))
    return replace(
        story,
        facts=lines(_facts(view)),
        lore=lines(_lore_line(*pair) for pair in lore[:60]),
        spells=lines(
            f"{spell.name}: {description(spell.number, entries)}"
            for spell in reversed(view.finished)
            if spell.name
        ),
    )


def _facts(view: View) -> Iterator[str]:
    wizard = view.wizard
    yield f"The wizard: {wizard.name}, who values {', '.join(filter(None, wizard.values.values()))}"
    yield f"Goal: {wizard.goal}"
    if place := view.location:
        yield f"Location: {place.name}. The threat: {place.threat}. {act_title(place, view.act)}"
    for suit, person in view.slots.items():
        if person and person.name:
            yield f"{role(suit).title()}: {person.name} ({person.pronouns}). {person.fragment}"
    for arc in view.arcs:
        if arc.name:
            stage = "has closed" if arc.outcome else f"is at beat {arc.beats} of {arc.length}"
            yield f"The arc of {arc.name} {stage}"


def _lore_line(card: LoreCard, known: Known) -> str:
    holder = known.holder and f"to {known.holder}"
    about = ", ".join(filter(None, (card.kind, card.part, card.mark, known.condition, holder)))
    return f"{card.name} ({about}). {card.sentence}"
