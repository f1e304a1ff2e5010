"""Migrate a state from format 1, which releases 1.0 and 1.1 stored, to format 2.

Format 1 knew a person by three records with the same name, and gave a step's `table`, `when` and
`text` another meaning for each kind of step. The stored state is never modified.
"""

from collections.abc import Mapping
from typing import Any

Stored = Mapping[str, Any]

_WHEN_LOST = {"person": "away", "place": "gone", "promise": "broken"}

# For each kind of step, the new names of its fields. Any other kind has only `_ABOUT`.
_ABOUT = ("do", "card", "spell", "suit", "person")
_PROMPT = {"table": "table", "when": "when", "text": "heading"}
_DRAW = {"table": "pile", "text": "instruction"}
_DUEL = {"when": "variant", "text": "foe_variant"}
_STEP_FIELDS = {
    "prompt": _PROMPT,
    "story.look": _PROMPT,
    "draw": _DRAW,
    "card": _DRAW,
    "duel.variant": _DUEL,
    "duel.fight": _DUEL,
    "duel.second": _DUEL,
    "bluff.school": {"text": "default"},
    "value.name": {"text": "default"},
    "lore.name": {"table": "prompt", "when": "gives", "text": "question"},
    "quest.card": {"table": "source"},
    "spell.name": {"text": "prefix"},
    "bluff.stake": {"when": "length"},
    "story.farewell": {"text": "arc"},
}


def to_format_2(old: Stored) -> Stored:
    if old.get("kind") != "grimoire":
        return _interlude(old)
    people = _People(old)
    new = _without(old, "slots", "departed", "vacated", "lore") | {
        "entities": people.entities,
        "entities_made": people.made,
        "cast": people.cast,
        "departures": people.departures,
        "agenda": [_step(each, people) for each in old.get("agenda", ())],
    }
    if interlude := old.get("interlude"):
        new["interlude"] = _interlude(interlude)
    if story := old.get("story"):
        new["story"] = _story(story, people)
    if asking := old.get("asking"):
        new["asking"] = asking | {
            "roles": {role: str(number) for role, number in asking.get("roles", {}).items()},
            "recalls": [_recall(each, old) for each in asking.get("recalls", ())],
        }
    return new


class _People:
    """The lore, whose numbers become its ids, and then those of the cast who are not among it."""

    def __init__(self, old: Stored) -> None:
        self.entities = {str(each["number"]): _entity(each) for each in old.get("lore", ())}
        self.made = max(map(int, self.entities), default=0)
        self.departures: list[Stored] = []
        self.cast: list[Stored] = []
        for person, suit in zip(old.get("departed", ()), old.get("vacated", ()), strict=True):
            self.departures.append(self._relationship(person, suit, gone=True))
        for suit, person in old.get("slots", {}).items():
            if person:
                self.cast.append(self._relationship(person, suit, gone=False))

    def occupant(self, suit: str, tenure: int) -> str:
        """The id of whoever came to a slot after so many had left it."""
        held = [each for each in (*self.departures, *self.cast) if each["suit"] == suit]
        return str(held[tenure]["person"])

    def free_namesake(self, person: Stored, *, by_alias: bool = True) -> dict[str, Any] | None:
        """Someone who holds no slot, and has a person's name; or had it before being renamed."""
        present = {each["person"] for each in self.cast}
        for each in self.entities.values():
            names = (each["name"], *(each.get("aliases", ()) if by_alias else ()))
            is_person = each["kind"] in ("person", "other") and each["origin"] != "heir"
            # Two of the cast with one name and different pronouns are two people.
            is_another = not each.get("is_lore", True) and each["pronouns"] != person["pronouns"]
            if (
                person["name"] in names
                and is_person
                and not is_another
                and each["id"] not in present
            ):
                return each
        return None

    def _relationship(self, person: Stored, suit: str, *, gone: bool) -> Stored:
        first_in_slot = all(each["suit"] != suit for each in self.departures)
        entity = self.free_namesake(person, by_alias=gone or not first_in_slot)
        if entity is None:
            self.made += 1
            entity = self.entities[str(self.made)] = {
                "id": str(self.made),
                "name": person["name"],
                "kind": "person",
                "origin": "cast",
                "is_lore": False,
            }
        elif not entity.get("aliases") and first_in_slot:
            entity |= {"origin": "cast", "taken": {}}  # the first in a slot was typed at the start
        entity["pronouns"] = person["pronouns"]
        return {"person": entity["id"], "suit": suit, "fragment": person["fragment"]}


def _entity(lore: Stored) -> dict[str, Any]:
    condition = _WHEN_LOST.get(lore["kind"], "lost") if lore["lost"] else ""
    if lore["kind"] == "promise" and lore.get("mark") in ("kept", "broken"):
        condition, lore = condition or lore["mark"], _without(lore, "mark")
    return _without(lore, "number", "lost") | {"id": str(lore["number"]), "condition": condition}


def _step(old: Stored, people: _People) -> Stored:
    do, options = old["do"], old.get("options", ())
    new = {name: old[name] for name in _ABOUT if name in old}
    new |= {name: old.get(was, "") for was, name in _STEP_FIELDS.get(do, {}).items()}
    if do in ("turn.end", "turn.close"):
        new["action"] = old["text"].lower()
    elif do == "stop":
        new["fruitless"] = old["when"] == "fruitless"
    elif do == "bluff.over":
        new["staked"] = old["when"] == "yes"
    elif do == "slot.who":
        new["candidates"] = [each["id"] for each in options[1:]]
    elif do == "duel.variant":
        new["variants"] = [
            {"id": each["id"], "name": each["label"], "rule": each["note"]} for each in options[1:]
        ]
    elif do in ("slot.pronouns", "slot.fragment"):
        known = people.free_namesake(old["person"])
        new["person"] = old["person"] | {"id": known["id"] if known else ""}
    return new


def _story(old: Stored, people: _People) -> Stored:
    arcs = [
        _without(arc, "tenure", "name") | {"person": people.occupant(arc["suit"], arc["tenure"])}
        for arc in old["arcs"]
    ]
    seconds = [people.occupant(each[0], int(each[1:])) for each in old.get("seconds", ())]
    boast = _boast(old["boast"]) if old.get("boast") else None
    return {**old, "arcs": arcs, "seconds": seconds, "boast": boast}


def _recall(old: str, state: Stored) -> Stored:
    """It was `lore:3`, `spell:2`, `arc:ID`, `boast:KEY:two orcs`, or `cast:H` for a slot's arc."""
    kind, _, id = old.partition(":")
    if kind == "cast":
        arcs = [arc["id"] for arc in state["story"]["arcs"] if arc["suit"] == id]
        return {"kind": "arc", "id": arcs[-1] if arcs else ""}
    return _boast(id) if kind == "boast" else {"kind": kind, "id": id}


def _boast(old: str) -> Stored:
    key, _, victims = old.partition(":")
    return {"kind": "boast", "id": key, "victims": victims}


def _interlude(old: Stored) -> Stored:
    """Without the stock lines in which a scene could be told for a script."""
    new = _without(old, "voiced", "opening")
    for part, dropped in (("boasts", "words"), ("boldest", "words"), ("reckonings", "told")):
        if part in old:
            new[part] = [_without(each, dropped) for each in old[part]]
    return new


def _without(old: Stored, *names: str) -> dict[str, Any]:
    return {name: value for name, value in old.items() if name not in names}
