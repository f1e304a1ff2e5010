"""The `table` of a brunch or a duel in the JSON protocol. Scripts rely on these names."""

from dataclasses import asdict
from typing import Any

from companion.rules.bluff.view import BluffView
from companion.rules.duel.view import DuelView
from companion.rules.interlude.seats import Seat


def table(view: BluffView | DuelView) -> dict[str, Any]:
    shared = {"kind": view.kind, "round": view.round, "turn": view.turn, "you": view.me}
    return shared | (_bluff_fields(view) if view.kind == "bluff" else _duel_fields(view))


def _seat_fields(seat: Seat) -> dict[str, Any]:
    return {
        "name": seat.name,
        "pronouns": seat.pronouns,
        "rival": seat.rival and asdict(seat.rival),
    }


def _bluff_fields(view: BluffView) -> dict[str, Any]:
    odds, challenge = view.odds, None
    if view.reckonings:
        last = view.reckonings[-1]
        challenge = asdict(last.boast) | {
            "boaster": last.boaster,
            "challenger": last.challenger,
            "found": last.found,
            "hands": [list(hand) for hand in view.shown],
        }
    return {
        "seats": [
            _seat_fields(seat)
            | {"school": seat.school, "dice": seat.dice, "points": asdict(seat.points)}
            | {"reputation": asdict(seat.points.net)}
            for seat in view.seats
        ],
        "dice": None if view.me is None else list(view.dice),
        "in_play": view.in_play,
        "boasts": [{"seat": said.seat} | asdict(said.boast) for said in view.boasts],
        "odds": None if odds is None or view.me is None else str(odds),
        "challenge": challenge,
        "ending": view.ending,
        "winner": view.winner,
    }


def _duel_fields(view: DuelView) -> dict[str, Any]:
    return {
        "seats": [
            _seat_fields(seat)
            | {"injuries": seat.injuries, "variants": [variant.id for variant in seat.variants]}
            | {"schools": list(seat.schools), "speciality": seat.speciality or None}
            | {"second": seat.second or None}
            for seat in view.seats
        ],
        "schools": {
            school.id: [other.id for other in view.schools if other.id in school.beats]
            for school in view.schools
        },
        "throw": view.throw,
        "deadly": view.deadly,
        "cast": (view.cast and view.cast.school) or None,
        "exchanges": [
            {
                "schools": [cast.school or None for cast in exchange.casts],
                "spells": list(exchange.spells),
                "advantage": exchange.advantage,
                "pools": [list(pool) for pool in exchange.pools],
                "dice": [list(dice) for dice in exchange.dice],
                "winner": exchange.winner,
            }
            for exchange in view.exchanges
        ],
        "ending": None if view.winner is None else "killed" if view.deadly else "defeated",
        "winner": view.winner,
    }
