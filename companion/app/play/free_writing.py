"""Save writing that is no move (a free entry, a scene, a late answer, a new wording) only once."""

from dataclasses import dataclass

from companion.app.session import Session
from companion.app.story.scenes import ScenePrompt
from companion.app.writing.editor_drafts import FREE, EditorDrafts, at_entry, at_scene, digest
from companion.base.errors import UserError
from companion.journal.entries.entry import Entry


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


def place_of(under: Entry | ScenePrompt | None) -> str:
    """Where the drafts of a late answer, a scene or a free entry are kept."""
    if isinstance(under, ScenePrompt):
        return at_scene(under.who)
    return at_entry(under.id) if under else FREE


def write_under(session: Session, text: str, under: Entry | ScenePrompt | None) -> None:
    """Put it on the page, and drop the drafts that led up to it."""
    with session.lock:
        if isinstance(under, ScenePrompt):
            session.write_scene(under, text)
        else:
            session.write(text, under)
        EditorDrafts(session).discard(place_of(under), text)


def write_freely(
    session: Session, text: str, replaces: str = "", scene: ScenePrompt | None = None
) -> Entry:
    """A free entry, or a scene. The same text from the same editor is written only once."""
    drafts, place = EditorDrafts(session), place_of(scene)
    kind = "scene" if scene else "free"
    with session.lock:
        drafts.before_saving(place, text, replaces)
        earlier = drafts.finished(text, replaces)
        if entry := next((e for e in session.entries() if earlier and e.id == earlier.entry), None):
            drafts.discard(place, text)
            return entry
        known = {each.id for each in session.entries()}
        write_under(session, text, scene)
        written = [each for each in session.entries() if each.about.get("kind") == kind]
        entry = next((each for each in written if each.id not in known), written[-1])
        drafts.note_finished(text, replaces, entry.id)
        return entry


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
