"""Make an earlier wizard's journal into the new wizard's book."""

from companion.app.game_reader import GameReader
from companion.app.quoting import told
from companion.base.prose.blocks import front_matter
from companion.content.books import shelf


def inherit(earlier: GameReader, progress: shelf.Progress | None = None) -> str:
    """The id of a book made of the player's own public prose, as that game's pages now stand.

    A form feed stays where text is taken out, and between entries, so no run of words crosses it.
    """
    with earlier.lock:
        proses = earlier.public.with_gaps(told(earlier.public_entries()), "\f")
        title = f"The Journal of {earlier.public_table().wizard.name.strip()}"
    text = "\f".join(prose.removeprefix(front_matter(prose)) for prose in proses)
    return shelf.add_text(title, text, progress)
