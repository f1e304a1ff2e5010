"""What an heir may come upon of an earlier wizard's game."""

from companion.app.reading.game_reader import GameReader
from companion.rules.grimoire.entity import LoreKind

_HEIRLOOMS = 8


def heirlooms(earlier: GameReader) -> list[tuple[str, LoreKind]]:
    """The ancestor's spells, and the lore that mattered most."""
    view = earlier.public_table()
    lore = [each for each in earlier.present_lore() if not each.retired and each.origin != "heir"]
    lore = [each for each in lore if each.condition not in ("dead", "destroyed", "gone")]
    lore.sort(key=lambda each: (not each.pinned, not each.part, each.turn - each.seen))
    found = [(each.name, each.kind) for each in lore if each.kind not in ("promise", "spell")]
    found += [
        (person.name, "person")
        for person in view.slots.values()
        if person and person.name and not person.condition
    ]
    made = [spell.name for spell in view.completed if spell.name]
    return [*found[:_HEIRLOOMS], *((name, "spell") for name in made)]
