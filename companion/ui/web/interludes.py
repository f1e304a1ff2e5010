"""Read the two forms that say several things at once: a worded boast, and a round of a duel."""

from companion.app.play.duel_round import RoundAnswers, RoundSheet, cast_round
from companion.app.writing.editor_drafts import EditorDrafts
from companion.rules.bluff import wording
from companion.ui.web import editor
from companion.ui.web.visit import Visit


def boast(visit: Visit, words: str) -> None:
    """Answer a move at brunch, with the player's own `words` for it if there are any.

    The move is the button's and the dial's, whatever the words speak of.
    """
    form = visit.form
    move = form["answer"] or ", ".join(form.all("part")) or form["line"]
    if move in (wording.ODDS, wording.INTERRUPT) or not words.strip():
        editor.keep_sent(visit, words)
        visit.session.answer(move)
        return
    EditorDrafts(visit.session).before_saving(form["place"], words, form["replaces"])
    visit.session.answer(wording.joined(move, words))


def cast(visit: Visit, sheet: RoundSheet) -> None:
    """Play a round of a duel from the form's school, spell and texts."""
    editor.keep_sent(visit)
    sent = {place: text for place, text, _ in editor.sent_editors(visit)}
    written = {part: sent.get(place, "") for part, place in sheet.places.items()}
    cast_round(visit.session, RoundAnswers(visit.form["school"], visit.form["spell"], **written))
