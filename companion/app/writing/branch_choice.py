"""Go on from one branch of a forked game, and keep what was typed into the others.

Their entries stay on the pages. Names, promises and goals are only in their logs, so a new entry
lists them. It is private: they are no longer the story, and may be taken from hidden text.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from companion.app.saves.outline import outline
from companion.app.saves.states import load_lore, load_state
from companion.base.errors import UserError
from companion.base.prose import public
from companion.journal.folder import Folder
from companion.journal.journal import Journal
from companion.journal.logs.log import Log
from companion.journal.logs.log_lines import MoveLine
from companion.journal.merging.rival_wordings import as_private
from companion.journal.pages.entry_format import Block
from companion.rules.grimoire.cast.wizard_sheet import amendable
from companion.rules.grimoire.state import State

HEADING = "From the road not taken"


def go_on_from(folder: Folder, game: str, branch: str, night: date) -> tuple[Journal, bool]:
    """The game at that branch, and whether anything typed on another had to be listed."""
    log = folder.log(game)
    chosen = next((head for head in log.heads if head.id == branch), None)
    typed = _typed_elsewhere(log, chosen) if chosen else []
    if chosen and typed:  # before the choice, so that a crash between them loses nothing
        _write_down(Journal(folder.catalogue, log, chosen, folder.host), typed, night)
    return folder.open(game, branch), bool(typed)


def _typed_elsewhere(log: Log, chosen: MoveLine) -> list[str]:
    """A line for each thing that the other branches gained, and the chosen one lacks."""
    shared = set(log.moves_in_force(chosen))
    known, lines = {text for _, text in _typed_in(chosen)}, []
    for head in [head for head in log.heads if head.id != chosen.id]:
        lineage = log.lineage(head)
        apart = [move for move in lineage if move.id not in shared]
        at_the_fork = lineage[len(lineage) - len(apart) - 1] if len(apart) < len(lineage) else None
        earlier = {text for _, text in _typed_in(at_the_fork)} if at_the_fork else set()
        for label, text in (each for move in apart for each in _typed_in(move)):
            if text not in known and text not in earlier:
                known.add(text)
                lines.append(f"{label}: {text}")
    return lines


def _typed_in(move: MoveLine) -> Iterator[tuple[str, str]]:
    """Each text in a move's state that a player may have typed, after what it is."""
    with suppress(UserError):  # the rules cannot take the state up
        if not isinstance(state := load_state(move.state), State):
            return
        found = [(detail.label, detail.text) for detail in amendable(state)]
        for lore in load_lore(move.state):
            found += [(lore.kind.title(), name) for name in lore.names]
        for spell in (*state.spells, *state.finished):
            found += [
                ("Spell", spell.name),
                ("Words of power", " ".join(spell.kept or spell.words)),
            ]
            found += [("Ornament", ornament.description) for ornament in spell.ornaments]
        yield from ((label, text) for label, text in found if text)


def _write_down(journal: Journal, lines: list[str], night: date) -> None:
    prose = as_private("\n".join(f"- {line}" for line in lines)).replace("%%- ", "%%\n- ", 1)
    if any(entry.prose == prose for entry in journal.entries()):
        return
    state = outline(journal.head.state)
    block = Block(HEADING, prose=prose, asked=True, about={"kind": "free", "turn": state.turn})
    journal.add(block, night=night, title=public(state.wizard).strip() or state.kind.title())
