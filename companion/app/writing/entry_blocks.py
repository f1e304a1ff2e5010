"""Turn the entries that a move makes into blocks for the page, with their prose and glyphs."""

from dataclasses import replace
from typing import TYPE_CHECKING

from companion.journal.entries.entry import Entry
from companion.journal.folder import Folder
from companion.journal.pages.entry_format import Block
from companion.rules.engine.protocol import EntryHead
from companion.rules.grimoire.entry import GrimoireEntry
from companion.rules.grimoire.spell import Spell

if TYPE_CHECKING:
    from companion.app.privacy.public_game import PublicGame


def block_of(entry: EntryHead, prose: str, folder: Folder) -> Block:
    """An entry as a block for the page.

    Of one move's entries, that with a prompt gets the prose.
    """
    entry = GrimoireEntry(**vars(entry))
    about = {"kind": entry.kind, "turn": entry.turn, "card": entry.card, "spell": entry.spell}
    block = Block(entry.heading, notes=entry.notes, about={**about, **entry.about})
    if entry.sketch:
        block = replace(block, glyph=sketch(entry.sketch, folder))
    if entry.prompt:
        block = replace(
            block, prompt=entry.prompt, prose=prose, asked=True, optional=entry.optional
        )
    return block


def amendment_of(entry: Entry, public: "PublicGame") -> Block:
    """The block for a late answer or a rewording: its entry's prompt, less all that it quotes."""
    heading, prompt, woven = public.entries.without_quotations(entry.id)
    return Block(heading, prompt, about=woven.about())


def sketch(spell: Spell, folder: Folder) -> bytes:
    """A glyph as SVG, with the player's own drawing and picture if it has them."""
    from companion.glyph import drawing_files, svg

    picture = None
    if spell.picture:
        path = (folder.path / spell.picture).resolve()
        if path.is_relative_to(folder.path.resolve()) and path.is_file():
            picture = folder.host.pictures.without_metadata(path.read_bytes())
    return svg.draw(spell, picture, drawing=drawing_files.load(spell.drawing, folder.path)).encode()
