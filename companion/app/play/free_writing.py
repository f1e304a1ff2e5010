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
    """A free entry, or a scene. Sent twice in a row, it is written once."""
    drafts = EditorDrafts(session)
    kind, place = "scene" if scene else "free", place_of(scene)

    def latest() -> list[Entry]:
        return [entry for entry in session.entries() if entry.about.get("kind") == kind][-1:]

    with session.lock:
        if text.strip() and [digest(entry.prose) for entry in latest()] == [digest(text)]:
            drafts.discard(place, text)
        else:
            drafts.before_saving(place, text, replaces)
            write_under(session, text, scene)
        return latest()[0]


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
