"""Gather what the muse may know of a game, less all that is private or that the draft hides."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from companion.app.lore.lore_list import LoreCard
from companion.app.lore.new_names import new_names
from companion.app.privacy.public_prose import hidden_by
from companion.app.quoting.mentions import description, pattern
from companion.app.reading.game_reader import GameReader
from companion.app.story import noticing
from companion.base.prose import parse
from companion.journal.entries.entry import Entry
from companion.muse.questions.scene import Scene, StorySoFar
from companion.muse.recall.recall_index import Passage
from companion.rules.grimoire.story.pacing import act_title
from companion.rules.grimoire.view import View
from companion.rules.wizard import role

_RECENT = 30  # entries: more than the budget has room for


def scene_of(game: GameReader, prompt: str, typed: str, *, saved: bool) -> Scene:
    """What the muse may know of one piece of writing and its prompt.

    If it is a `saved` entry, those have been made public already.
    """
    with game.lock:
        draft = typed if saved else game.public.prose.public_part(typed).text
        prompt = hidden_by(typed, prompt if saved else game.public.prompt(prompt))
        view = public_view(game)
    scene = Scene(prompt, parse(draft).story)
    if view is None:
        return scene
    cast = [(role(suit), each.name) for suit, each in view.slots.items() if each and each.name]
    friends, foes = (tuple(name for r, name in cast if r == side) for side in ("friend", "foe"))
    known = noticing.known_names(view)
    return replace(
        scene,
        friends=friends,
        foes=foes,
        lore=tuple(
            (each.name, each.kind)
            for each in view.lore
            if not each.retired and pattern(each.names, each.kind == "person").search(scene.draft)
        ),
        noticed=tuple((n.name, n.kind) for n in new_names(draft, known, game.noticed)),
    )


def public_view(game: GameReader) -> View | None:
    """The public view of a game of GRIMOIRE, or None in an interlude that is played alone."""
    with game.lock:
        return game.public_table() if isinstance(game.view, View) else None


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
    named = dict(scene.lore)
    lore = [card for card in reversed(game.lore()) if not card.retired]
    lore.sort(key=lambda card: (card.name not in named, not card.pinned))
    return replace(
        story,
        facts=lines(_facts(view)),
        lore=lines(map(_lore_line, lore[:60])),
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


def _lore_line(card: LoreCard) -> str:
    lost = "lost" if card.lost else ""
    about = ", ".join(filter(None, (card.kind, card.part, card.mark, lost)))
    return f"{card.name} ({about}). {card.sentence}"
