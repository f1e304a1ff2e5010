"""Find what is wrong with a location, or with a pack's `story` folder, before a game meets it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from companion.base.errors import UserError
from companion.base.toml import read_toml, suggest
from companion.content.books import catalogue
from companion.content.packs import interlude_stock, location_files, world_stock
from companion.content.packs.location_files import Location
from companion.content.packs.pack_files import faults_in, file_in
from companion.content.packs.storybook import shared
from companion.content.packs.storylet_files import STORY_TABLES, read_table
from companion.content.packs.templating import STORY_FACTS, unfit
from companion.glyph.location_emblems import DEVICES
from companion.rules.grimoire.conditions import UNUSUAL
from companion.rules.grimoire.entity import LORE_KINDS
from companion.rules.grimoire.story.lore import PARTS
from companion.rules.packs.pack import Facts
from companion.rules.packs.storylet import (
    GOAL_ROLES,
    LORE_ROLES,
    SIDES,
    VOICES,
    WORLD_FACTS,
    Storylet,
)
from companion.rules.wizard import Person, Wizard

Tables = Mapping[str, Sequence[Storylet]]

_WITH_CARDS = ("research", "quest", "consort", "arcs")
_NO_CONSEQUENCE = ("scene", "working", "ending", "looking-back", "farewell", "first-words")
_ONLY_IN = {
    "who": ("farewell", "looking-back", "scene", "consort", "working"),
    "outcome": ("farewell",),
    **dict.fromkeys(("were", "are"), ("looking-back",)),
    "began": ("arcs", "consort", "parting"),
}
_ALWAYS_MARKS = (
    "turned",
    "any",
    "one",
    "lately",
    "meanwhile",
    *UNUSUAL,
    *SIDES,
    *LORE_KINDS,
    *PARTS,
)
_FULL = Facts(
    Wizard("Ash", "they/them", "to topple the regime", {}),
    "Curiosity",
    Person("Pell", "she/her"),
    Person("Corvin", "he/him"),
    "lantern",
    "Invocation of Rain",
    "Osric",
    dict.fromkeys(STORY_FACTS, "the mill"),
)


def check_location(folder: Path) -> list[str]:
    """A sentence for each fault, naming the file, the prompt and the cause."""
    try:
        location = location_files.read(folder)
    except UserError as error:
        return faults_in(error)
    tables, found = _read(folder, location)
    found += manifest_faults(location, file_in(folder, location_files.MANIFEST))
    found += interlude_stock.check(folder)
    return [*found, *_missing_beats(folder, tables, location.arcs, location)]


def manifest_faults(location: Location, where: Path | str) -> list[str]:
    """A location names only our own books and emblems, so it can never have a file read."""
    books = [book.id for book in catalogue.bundled()]
    named = (("book", location.book, books), ("emblem", location.emblem, DEVICES))
    return [
        f"{where}: `{key}` is not one of ours. {suggest(given, ours)}"
        for key, given, ours in named
        if given and given not in ours
    ]


def check_shared(folder: Path) -> list[str]:
    """The same for prompts that suit every location."""
    tables, found = _read(folder, None)
    arcs = {beat.arc: beat.arc.partition("-")[0] for beat in tables["arcs"]}
    return [*found, *_missing_beats(folder, tables, arcs, None)]


def count_prompts(folder: Path) -> int:
    return sum(len(read_table(folder, table, "")[0]) for table in STORY_TABLES)


def _read(folder: Path, location: Location | None) -> tuple[Tables, list[str]]:
    read = {table: read_table(folder, table, "") for table in STORY_TABLES}
    tables = {table: storylets for table, (storylets, _) in read.items()}
    found = [fault for _, faults in read.values() for fault in faults]
    for file in sorted(folder.glob("*.toml")):
        if file.stem.lower() not in (*STORY_TABLES, location_files.MANIFEST):
            advice = suggest(file.name, [f"{table}.toml" for table in STORY_TABLES])
            found.append(f"{file}: no table has this name, so it is not read. {advice}")
    if not any(tables.values()):
        return tables, found
    ours = [each for table in STORY_TABLES for each in shared(table)]
    everything = [*ours, *(each for storylets in tables.values() for each in storylets)]
    known, homes = _Reachable(everything), dict[str, str]()
    for table, storylets in tables.items():
        for each in storylets:
            causes = [
                *(
                    f"it can never be dealt: {why}"
                    for why in _why_never_dealt(table, each, known, location)
                ),
                *_without_fallback(table, each, location),
                *_bad_templates(table, each),
            ]
            if table in _NO_CONSEQUENCE and (each.prompt.consequences or each.gives):
                causes.append("this table's prompts change nothing. Remove what it gives or costs.")
            if homes.setdefault(each.prompt.id, table) != table:
                causes.append(
                    f"this id is repeated in {homes[each.prompt.id]}.toml. Give each its own."
                )
            found += (f"{file_in(folder, table)}, prompt {each.prompt.id}: {why}" for why in causes)
    return tables, found


class _Reachable:
    """The prompts, flags and marks that some prompt can bring about."""

    def __init__(self, storylets: Sequence[Storylet]) -> None:
        options = [option for each in storylets for option in each.prompt.consequences]
        self.whens = {each.prompt.id: each.when for each in storylets}
        self.flags = {flag for option in options for flag in option.sets}
        marked = (*(option.marks for option in options), *(each.gives for each in storylets))
        self.marks = {*_ALWAYS_MARKS, *(mark.partition(":")[2] for mark in marked)}


def _why_never_dealt(
    table: str, storylet: Storylet, known: _Reachable, location: Location | None
) -> Iterator[str]:
    goals = [goal.id for goal in location.goals] if location else world_stock.goal_ids()
    if storylet.goal and storylet.goal not in goals:
        advice = suggest(storylet.goal, goals) if location else "Remove `goal`."
        yield f"there is no goal `{storylet.goal}`. {advice}"
    if storylet.arc and not _side(storylet, location):
        advice = (
            "List it in `friend_arcs` or `foe_arcs`."
            if location
            else "Begin it with `friend-` or `foe-`."
        )
        yield f"nobody has the arc `{storylet.arc}`. {advice}"
    if storylet.follows and storylet.follows not in known.whens:
        yield f"it follows `{storylet.follows}`, and no prompt has that id. Mend the id."
    elif storylet.follows and table == "quest" and known.whens[storylet.follows] != "first":
        yield 'a stop can only follow the first stop of its Quest. Name one with `when = "first"`.'
    for flag in storylet.requires:
        if flag not in known.flags or flag in storylet.unless:
            yield f"it requires `{flag}`, which is never so. Let some choice `sets` it."
    for need in storylet.needs:
        if not known.marks.issuperset(need.split(":")[1:]):
            yield f"it needs `{need}`, and nothing is marked so. Let some choice `marks` it."
    for voice in storylet.prompt.voices if location is None else ():
        if voice not in VOICES:
            yield f"no location has the voice `{voice}`. {suggest(voice, VOICES)}"
    if storylet.card and table not in _WITH_CARDS:
        yield "this table has no cards. Remove `card`."
    needs = {need.partition(":")[0] for need in storylet.needs} - {*GOAL_ROLES, *WORLD_FACTS}
    if table == "opening" and (needs or (storylet.acts and 1 not in storylet.acts)):
        yield "the opening comes before anything has happened. Remove `needs` and `act`."


def _side(storylet: Storylet, location: Location | None) -> str:
    side = location.arcs.get(storylet.arc, "") if location else storylet.arc.partition("-")[0]
    return side if side in ("friend", "foe") else ""


def _texts(storylet: Storylet) -> list[str]:
    options = storylet.prompt.consequences
    more = (text for option in options for text in (option.label, option.then, option.closes))
    return [text for text in (storylet.prompt.text, storylet.ask, *more) if text]


def _without_fallback(table: str, storylet: Storylet, location: Location | None) -> Iterator[str]:
    """A fault for each role or fact that a prompt uses, and may be dealt without."""
    given = {need.partition(":")[0] for need in storylet.needs}
    given |= {_side(storylet, location), "" if storylet.prompt.stranger else storylet.side}
    given |= {storylet.when} & set(SIDES)
    given |= {"duel": {"foe"}, "inheritance": {"ancestor"}, "progress": {"spell"}}.get(table, set())
    given |= {"spell"} if (table, storylet.when) == ("working", "spell") else set()
    given |= {"foe"} if storylet.when == "duel" else set()
    for role in (*LORE_ROLES, "friend", "foe", "spell", "word", "ancestor"):
        tested = re.compile(rf"\bif\b[^}}]*\b{role}\b")
        mentions = (text for text in _texts(storylet) if re.search(rf"\{{\{{-?\s*{role}\b", text))
        if role not in given and any(not tested.search(text) for text in mentions):
            yield (
                f"the role `{role}` has no fallback. Add it to `needs`, or word the prompt both "
                f"ways with {{% if {role} %}}."
            )
    for option in storylet.prompt.consequences:
        changed = (option.takes, option.restores, option.marks, option.to, *option.becomes)
        for role in (spec.partition(":")[0] for spec in (*changed, storylet.owed_to)):
            if role and role not in given | storylet.uses:
                yield f"it changes `{role}`, which it does not have. Add it to `needs`."
    for fact, tables in _ONLY_IN.items():
        if fact in storylet.uses and table not in tables:
            yield f"`{fact}` is only filled in for {' and '.join(tables)}. Remove it."


def _bad_templates(table: str, storylet: Storylet) -> Iterator[str]:
    needed = {need.partition(":")[0] for need in storylet.needs}
    least: dict[str, str | Person] = {
        f: "" if f in LORE_ROLES and f not in needed else "the mill" for f in STORY_FACTS
    }
    for text in _texts(storylet):
        quoting = table == "first-words" and text == storylet.prompt.text
        situations = {"": _FULL, " when its roles are empty": replace(_FULL, story=least)}
        causes = (
            unfit(text, facts, quoting=quoting, when=when) for when, facts in situations.items()
        )
        if cause := next(filter(None, causes), ""):
            what = "its text" if text == storylet.prompt.text else f"“{text[:30]}”"
            yield f"{what} {cause}" + ("" if cause.endswith("?") else ".")


def _missing_beats(
    folder: Path, tables: Tables, arcs: Mapping[str, str], location: Location | None
) -> Iterator[str]:
    """A fault for each arc, run of omens or goal whose numbered prompts have a gap."""
    for arc in () if _is_unreadable(folder, tables, "arcs") else arcs:
        beats = [each for each in tables["arcs"] if each.arc == arc]
        where = f"{file_in(folder, 'arcs')}, arc {arc}"
        yield from _gaps(where, "beat", beats, least=2)
        last = max((each.when for each in beats), default="")
        for each in beats:
            closing = [bool(option.closes) for option in each.prompt.consequences]
            if each.when == last and not (closing and all(closing)):
                yield f"{where}: {each.prompt.id} is its last beat. Give each choice `closes`."
            elif each.when != last and closing and all(closing):
                yield f"{where}: no beat can be dealt after {each.prompt.id}. Remove `closes`."
    if location is None:
        return
    if omens := tables["omen"]:
        where = str(file_in(folder, "omen"))
        yield from _gaps(where, "omen", omens, strict=False)
        if not any(each.when == "last" for each in omens):
            yield f'{where}: the last omen is missing. Write one with `when = "last"`.'
    for goal in () if _is_unreadable(folder, tables, "progress") else location.goals:
        own = [each for each in tables["progress"] if each.goal == goal.id]
        yield from _gaps(f"{file_in(folder, 'progress')}, goal {goal.id}", "milestone", own)


def _is_unreadable(folder: Path, tables: Tables, table: str) -> bool:
    """Such a file has that fault already, and may have no gap."""
    if not tables[table] and (file := file_in(folder, table)).exists():
        try:
            read_toml(file)
        except UserError:
            return True
    return False


def _gaps(
    where: str, what: str, beats: Sequence[Storylet], *, least: int = 0, strict: bool = True
) -> Iterator[str]:
    """Numbered beats run from 1, and if `strict` each can be dealt whatever the game holds."""
    last = max((int(each.when) for each in beats if each.when.isdigit()), default=0)
    for number in range(1, max(last, least) + 1):
        variants = [each for each in beats if each.when == str(number)]
        if not variants:
            yield f'{where}: {what} {number} is missing. Write one with `when = "{number}"`.'
        elif strict and not _always_applies(variants):
            yield f"{where}: {what} {number} has no fallback. Write one that needs nothing."


def _always_applies(variants: Sequence[Storylet]) -> bool:
    """Whether one of these prompts can be dealt whatever the game holds."""
    # An arc that needs an individual is begun for nobody else.
    free = [
        v for v in variants if not (set(v.needs) - {"individual"} or v.follows or v.card or v.suit)
    ]
    conditions = {(v.requires, v.unless) for v in free}
    either = any(len(a + b) == 1 and (b, a) in conditions for a, b in conditions)
    return ((), ()) in conditions or either
