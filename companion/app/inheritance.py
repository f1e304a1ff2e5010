"""Make an earlier wizard's journal into the new wizard's book."""

from companion.app.game_reader import GameReader
from companion.app.muse_mark import marked, own
from companion.app.quoting import told
from companion.base.prose import public
from companion.content.books import shelf


def inherit(earlier: GameReader, progress: shelf.Progress | None = None) -> str:
    """The id of a book made of the player's own public prose, as that game's pages now stand."""
    prose = "\f".join(_with_gaps(entry.prose) for entry in told(earlier.entries()))
    title = f"The Journal of {public(earlier.table.wizard.name).strip()}"
    return shelf.add_text(title, prose, progress)


def _with_gaps(prose: str) -> str:
    """A form feed stays where text is taken out, and between entries, so no run crosses it."""
    for opener in ("%%", marked("").removesuffix("*")):
        prose = prose.replace(opener, f"\f{opener}")
    return own(public(prose))
