"""Gather what a located game may be dealt: its location's prompts, shared and borrowed ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from companion.base import paths
from companion.base.errors import UserError
from companion.content.packs.location_files import Location, OwnPrompt
from companion.content.packs.pack_files import PackFolder
from companion.content.packs.storylet_files import STORY_TABLES, facts_used, read_table
from companion.rules.engine.cards import suit
from companion.rules.packs.consequence import Prompt
from companion.rules.packs.storylet import ArcPlan, Goal, Storylet
from companion.rules.packs.venue import Venue
from companion.rules.wizard import role

SHARED = "story"  # the folder, in any pack, of the prompts that suit every location
_BORROWED = ("research", "quest", "consort", "perform", "discover", "heal", "failure")


@cache
def shared(table: str) -> Sequence[Storylet]:
    """Our own prompts of one table that suit every location."""
    return read_table(paths.bundled("prompts") / SHARED, table, f"{SHARED}:")[0]


def shared_prompts() -> Iterator[Prompt]:
    return (each.prompt for table in STORY_TABLES for each in shared(table))


def _as_storylet(location: Location, own: OwnPrompt) -> Storylet:
    prompt = Prompt(f"{location.id}:{own.id}", own.text.replace("{", "{{ '{' }}"))
    return Storylet(prompt, "middle" if own.table == "quest" else "", own=True, added=True)


class LoadedStorybook:
    """A `Storybook` from files. A faulty prompt is left out, so that the game goes on."""

    def __init__(self, location: Location | None, own_pack: Path | None) -> None:
        self.location, self._own_pack = location, own_pack
        self._tables: dict[str, list[Storylet]] = {}

    @property
    def introduction(self) -> str:
        location = self.location
        return location.description if location and not location.is_world else ""

    @property
    def venue(self) -> Venue | None:
        return self.location.venue if self.location else None

    @property
    def goals(self) -> Sequence[Goal]:
        return self.location.goals if self.location else ()

    @cached_property
    def arcs(self) -> Mapping[str, ArcPlan]:
        """The plan of each arc.

        A location lists whose each is, and a shared arc's name begins so.
        """
        plans: dict[str, ArcPlan] = {}
        for beat in self.storylets("arcs"):
            name = beat.arc.partition(":")[2]
            side = (
                self.location.arcs.get(name) if self.location and beat.own else name.split("-")[0]
            )
            if side in ("friend", "foe"):
                length = max(int(beat.when), plans[beat.arc].length if beat.arc in plans else 0)
                plans[beat.arc] = ArcPlan(beat.arc, side, length, beat.own)
        begun = {beat.arc for beat in self.storylets("arcs") if beat.when == "1"}
        return {id: replace(plan, may_begin=id in begun) for id, plan in plans.items()}

    def storylets(self, table: str) -> Sequence[Storylet]:
        if table not in self._tables:
            gathered = list(self._gather(table)) if table in STORY_TABLES else []
            self._tables[table] = self._unstruck(gathered)
        return self._tables[table]

    def _gather(self, table: str) -> Iterator[Storylet]:
        if location := self.location:
            yield from read_table(location.folder, table, f"{location.id}:", own=True)[0]
            yield from (_as_storylet(location, x) for x in location.prompts if x.table == table)
        if self._own_pack:
            theirs = read_table(self._own_pack / SHARED, table, "pack:")[0]
            yield from (replace(each, added=True) for each in theirs)
        yield from filter(self._suits_shared, shared(table))
        if table in _BORROWED:
            yield from self._borrowed(table)

    def _suits_shared(self, storylet: Storylet) -> bool:
        """One that names no voice suits them all."""
        location, prompt = self.location, storylet.prompt
        if location is None:
            return not prompt.voices
        in_voice = not prompt.voices or location.voice in prompt.voices
        return in_voice and location.grants.issuperset(prompt.assumes)

    def _unstruck(self, storylets: Sequence[Storylet]) -> list[Storylet]:
        """An arc with a beat struck out keeps its other beats, but is not begun again."""
        if not (location := self.location) or not location.struck:
            return list(storylets)
        struck = {*location.struck, *(f"{location.id}:{id}" for id in location.struck)}
        arcs = {each.arc for each in storylets if each.prompt.id in struck and each.when.isdigit()}
        return [
            each
            for each in storylets
            if each.prompt.id not in struck
            and not (each.arc and each.arc in arcs and each.when == "1")
        ]

    def _borrowed(self, table: str) -> Iterator[Storylet]:
        """Classic prompts that suit the location, and a player's new ones."""
        if not (self._own_pack or (self.location and self.location.voices)):
            return
        try:
            ours = PackFolder.open().read(table)[0]
            laid = PackFolder.open(self._own_pack).read(table)[0] if self._own_pack else ours
        except UserError:
            return
        known = {prompt.id for prompts in ours.values() for prompt in prompts}
        for card, prompts in laid.items():
            when = {"quest": "middle", "consort": card and role(suit(card))}.get(table, "")
            for prompt in prompts:
                if prompt.id not in known or self._suits(prompt):
                    uses = facts_used(prompt)
                    needs = tuple(side for side in ("friend", "foe") if side in uses)
                    yield Storylet(
                        prompt, when, card, needs=needs, uses=uses, added=prompt.id not in known
                    )

    def _suits(self, prompt: Prompt) -> bool:
        location = self.location
        if location is None or set(location.voices).isdisjoint(prompt.voices):
            return False
        return location.grants.issuperset(prompt.assumes)
