"""Save writing that is no move (a free entry, a late answer, a new wording) once, and safely."""

from dataclasses import dataclass

from companion.app.editor_drafts import FREE, EditorDrafts, at_entry, digest
from companion.app.session import Session
from companion.base.errors import UserError
from companion.journal.entries import Entry


@dataclass(frozen=True)
class Reworded:
    changed: bool
    crossed: bool  # the entry was changed elsewhere meanwhile; that is now an earlier wording


def entry_named(session: Session, id: str) -> Entry:
    for entry in session.entries():
        if entry.id == id:
            return entry
    raise UserError("That entry is no longer on any page. Look for its words with the search.")


def can_reword(entry: Entry) -> bool:
    return bool(entry.prompt or entry.prose) and not (entry.loose or entry.undone)


def write_freely(session: Session, text: str, replaces: str = "") -> Entry:
    """A free entry. Sent twice in a row, it is written once."""
    drafts = EditorDrafts(session)
    with session.lock:
        free = [entry for entry in session.entries() if entry.about.get("kind") == "free"]
        if not (free and text.strip() and digest(free[-1].prose) == digest(text)):
            drafts.before_saving(FREE, text, replaces)
            session.write(text)
        drafts.discard(FREE, text)
        return [entry for entry in session.entries() if entry.about.get("kind") == "free"][-1]


def reword(session: Session, id: str, text: str, *, was: str, replaces: str = "") -> Reworded:
    """`was` is the digest of the prose from which the player began. No wording is ever removed."""
    drafts, place = EditorDrafts(session), at_entry(id)
    with session.lock:
        entry = entry_named(session, id)
        now = digest(entry.prose)
        changed = digest(text) not in (now, was) or not text.strip()
        drafts.before_saving(place, text, replaces)
        if changed:
            session.write(text, entry)
        drafts.discard(place, text)
        return Reworded(changed, crossed=changed and now != was)
