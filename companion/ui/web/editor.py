"""What every page with an editor shares: its draft, and a picture that is sent with the text."""

from dataclasses import dataclass

from companion.app.writing.attachments import PICTURE_LIMIT, Attachment, check_whole, with_picture
from companion.app.writing.editor_drafts import EditorDrafts, digest
from companion.base.errors import UserError
from companion.ui.web import attached
from companion.ui.web.visit import Visit


@dataclass(frozen=True)
class EditorText:
    """The text with which an editor is shown."""

    place: str  # where the text belongs, as `EditorDrafts` names it
    text: str
    saved: bool  # it is a draft on the disk

    @property
    def replaces(self) -> str:
        """The digest of the draft that this editor's next save may replace."""
        return digest(self.text) if self.saved else ""

    @property
    def parts(self) -> tuple[str, list[str], list[str]]:
        """The words, the pictures among them, and the pictures after them."""
        words, after = attached.split(self.text)
        return words, attached.among(words), after


def editor_at(visit: Visit, place: str, start: str = "") -> EditorText:
    """The text that was just sent; or else the place's draft; or else the text to `start` from."""
    draft = EditorDrafts(visit.session).text(place)
    sent = {where: text for where, text, _ in sent_editors(visit)}
    sent[visit.form["place"]] = visit.form["text"]
    if place in sent and digest(sent[place]) != digest(draft):
        return EditorText(place, sent[place], saved=False)
    return EditorText(place, draft or start, saved=bool(draft))


def keep_sent(visit: Visit, text: str | None = None) -> None:
    """Save the text of each editor in the form as a draft.

    `text`, if given, is saved for the last editor in place of what it sent.
    """
    form = visit.form
    for place, sent, replaces in sent_editors(visit)[:-1]:
        EditorDrafts(visit.session).keep(place, sent, replaces)
    if form["place"]:
        text = form["text"] if text is None else text
        EditorDrafts(visit.session).keep(form["place"], text, form["replaces"])


def sent_editors(visit: Visit) -> list[tuple[str, str, str]]:
    """The place of each editor of a form, its text, and the digest of what that replaces."""
    return list(zip(*map(visit.form.all, ("place", "text", "replaces")), strict=False))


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
