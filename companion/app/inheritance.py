"""Make an earlier wizard's journal into the new wizard's book."""

from companion.app.game_reader import GameReader
from companion.app.quoting import quotable_entries
from companion.base.prose.blocks import front_matter
from companion.content.books import shelf
from companion.rules.story_state import LoreKind

_HEIRLOOMS = 8


def inherit(earlier: GameReader, progress: shelf.Progress | None = None) -> str:
    """The id of a book made of the player's own public prose, as that game's pages now stand.

    A form feed stays where text is taken out, and between entries, so no run of words crosses it.
    """
    with earlier.lock:
        proses = earlier.public.with_gaps(quotable_entries(earlier.public_entries()), "\f")
        title = f"The Journal of {earlier.public_table().wizard.name.strip()}"
    text = "\f".join(prose.removeprefix(front_matter(prose)) for prose in proses)
    return shelf.add_text(title, text, progress)


def heirlooms(earlier: GameReader) -> list[tuple[str, LoreKind]]:
    """What an heir may come upon: the ancestor's spells, and the lore that mattered most."""
    view = earlier.public_table()
    lore = [each for each in earlier.present_lore() if not each.retired and each.origin != "heir"]
    lore.sort(key=lambda each: (not each.pinned, not each.part, each.turn - each.seen))
    found = [(each.name, each.kind) for each in lore if each.kind not in ("promise", "spell")]
    found += [(person.name, "person") for person in view.slots.values() if person and person.name]
    made = [spell.name for spell in view.completed if spell.name]
    return [*found[:_HEIRLOOMS], *((name, "spell") for name in made)]
