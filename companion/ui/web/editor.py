"""What every page with an editor shares: its draft, and a picture that is sent with the text."""

from contextlib import suppress
from dataclasses import dataclass

from companion.app.writing.attachments import PICTURE_LIMIT, Attachment, check_whole, with_picture
from companion.app.writing.editor_drafts import EditorDrafts, digest
from companion.app.writing.revisions import for_new_editor
from companion.base.errors import UserError
from companion.ui.web import attached
from companion.ui.web.visit import Visit


@dataclass(frozen=True)
class EditorText:
    """The text with which an editor is shown."""

    place: str  # where the text belongs, as `EditorDrafts` names it
    text: str
    saved: bool  # it is a draft on the disk
    replaces: str  # the editor's `Revision`, which it sends with its text

    @property
    def parts(self) -> tuple[str, list[attached.PlacedPicture], list[str]]:
        """The words above the first picture, the rest, and any pictures within a paragraph."""
        above, pictures = attached.at_pictures(self.text)
        words = "\n".join([above, *(each.below for each in pictures)])
        return above, pictures, attached.among(words)


def editor_at(visit: Visit, place: str, start: str = "") -> EditorText:
    """The text that was just sent; or else the place's draft; or else the text to `start` from."""
    draft = EditorDrafts(visit.session).text(place)
    for where, text, replaces in [*sent_editors(visit)[:-1], _last_editor(visit)]:
        if where == place and digest(text) != digest(draft):
            return EditorText(place, text, saved=False, replaces=replaces)
    return EditorText(place, draft or start, saved=bool(draft), replaces=for_new_editor(draft))


def keep_sent(visit: Visit, text: str | None = None) -> None:
    """Save the text of each editor in the form as a draft.

    `text`, if given, is saved for the last editor in place of what it sent.
    """
    drafts = EditorDrafts(visit.session)
    for each in sent_editors(visit)[:-1]:
        drafts.keep(*each)
    place, sent, replaces = _last_editor(visit)
    if place:
        drafts.keep(place, sent if text is None else text, replaces)


def keep_refused(visit: Visit, text: str | None = None) -> None:
    """As `keep_sent`, before an editor is shown again. If no draft can be kept, it has the text."""
    with suppress(UserError):
        keep_sent(visit, text)


def sent_editors(visit: Visit) -> list[tuple[str, str, str]]:
    """The place of each editor of a form, its text, and its `Revision`."""
    return list(zip(*map(visit.form.all, ("place", "text", "replaces")), strict=False))


def _last_editor(visit: Visit) -> tuple[str, str, str]:
    return visit.form["place"], visit.form["text"], visit.form["replaces"]


def sent_picture(visit: Visit) -> Attachment | None:
    """The picture that came with the form, if any. Raises if it is too big or is damaged."""
    if visit.form.too_big:
        raise UserError(f"That picture is over {PICTURE_LIMIT // 10**6} MB. Choose a smaller one.")
    if not visit.form.files:
        return None
    check_whole(visit.form.files[0], visit.library.host)
    return visit.form.files[0]


def sent_text(visit: Visit) -> str:
    """The text of the form's editor, with any picture that came with it."""
    picture = sent_picture(visit)
    if picture is None and visit.form["do"] == "picture":
        raise UserError("No picture came. Choose one, and then add it.")
    text = visit.form["text"]
    library = visit.library
    return with_picture(text, picture, library.path, library.host) if picture else text
