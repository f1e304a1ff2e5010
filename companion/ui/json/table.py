"""The `table` of the JSON protocol. Scripts rely on these names: only add to them."""

from dataclasses import asdict
from typing import Any

from companion.rules.games import AnyView
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.view import View
from companion.rules.wizard import Person
from companion.ui.json import interludes

_LORE_FIELDS = ("name", "kind", "lost", "pinned", "retired", "part", "mark", "pronouns")
_ARC_FIELDS = ("name", "suit", "beats", "length", "outcome")


def table(view: AnyView) -> dict[str, Any]:
    if not isinstance(view, View):
        return interludes.table(view)
    wizard, names = view.wizard, {each.id: each.name for each in view.entities}
    return {
        "turn": view.turn,
        "coin": view.coin,
        "corruption": view.corruption,
        "wounds": view.wounds,
        "omens": view.omens,
        "deck": len(view.unseen),
        "faces": len(view.unseen_faces) + len(view.under),
        "hand": list(view.hand),
        "discard": list(view.discard),
        "removed": list(view.removed),
        "spells": [
            _spell_fields(spell) | {"needs": spell.needs, "finishers": list(view.finishers(spell))}
            for spell in view.spells
        ],
        "goal": list(view.goal),
        "ending": view.ending,
        "wizard": {"name": wizard.name, "pronouns": wizard.pronouns, "goal": wizard.goal},
        "values": dict(wizard.values),
        "slots": {suit: person and _person_fields(person) for suit, person in view.slots.items()},
        "finished": [
            _spell_fields(spell)
            | {"fate": spell.fate, "name": spell.name, "lens": spell.lens, "kept": list(spell.kept)}
            | {"nature": spell.nature or None, "given_up": spell.given_up}
            for spell in view.finished
        ],
        "rules": asdict(view.rules),
        "cards": "paper" if view.paper else "digital",
        "reputation": asdict(view.reputation),
        "duel_spells": [{"name": s.name, "school": s.school} for s in view.duel_spells],
        "interlude": view.interlude and interludes.table(view.interlude),
        "location": view.location and view.location.id,
        "act": view.act or None,
        "lore": [
            {key: getattr(each, key) for key in _LORE_FIELDS}
            | {
                "aliases": list(each.aliases),
                "condition": each.condition_word,
                "whom": names.get(each.holder, ""),
            }
            for each in view.lore
        ],
        "arcs": [{key: getattr(arc, key) for key in _ARC_FIELDS} for arc in view.arcs],
        "debt": view.debt,
        "last_turn": view.last_turn,
        "working": view.working
        and {
            "face": view.working.face,
            "needs": view.working.needs,
            "draws": view.working.draws,
            "chance": float(view.working.chance),
        },
    }


def _person_fields(person: Person) -> dict[str, str]:
    return {
        "name": person.name,
        "pronouns": person.pronouns,
        "fragment": person.fragment,
        "condition": person.condition or "here",
    }


def _spell_fields(spell: Spell) -> dict[str, Any]:
    return {"face": spell.face, "cards": list(spell.cards), "words": list(spell.words)}
