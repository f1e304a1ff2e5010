"""An earlier wizard's journal as the new wizard's book."""

from companion.base.prose import public
from companion.content.books import shelf
from companion.sitting.quoting import told
from companion.sitting.sitting import Sitting


def inherit(earlier: Sitting, progress: shelf.Progress | None = None) -> str:
    """The id of a book made of that game's public prose, as its pages now stand."""
    # A form feed is left where private text was, so that no run joins the words on either side.
    prose = (public(entry.prose.replace("%%", "\f%%")) for entry in told(earlier.entries()))
    title = f"The Journal of {public(earlier.table.wizard.name).strip()}"
    return shelf.add_text(title, "\n\n".join(prose), progress)
