"""The page on which a game is played: the pending decision, and the moves that answer it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from starlette.responses import Response

from companion.app.play import asked_together, own_world, preload, shortcuts
from companion.app.play.duel_round import round_sheet
from companion.app.play.last_move import LastMove, last_move
from companion.app.reading.snapshot import Snapshot
from companion.app.session import Session
from companion.app.story import noticing
from companion.app.writing.attachments import PICTURE_LIMIT
from companion.app.writing.editor_drafts import EditorDrafts, at_head
from companion.base.errors import CompanionError, UserError
from companion.rules.bluff.wording import INTERRUPT
from companion.rules.engine.english import opening
from companion.rules.engine.protocol import Decision, Refusal
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.view import View
from companion.ui import phrases
from companion.ui.web import brunch_rounds, editor, interludes
from companion.ui.web.explanations import explanation, is_first_risk_of_omen
from companion.ui.web.option_wording import stakes
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

# The decisions that have a template of their own. Any other is shown by its kind.
_TEMPLATES = {
    "action": "action",
    "words": "words",
    "quest.source": "source",
    "quest.card": "hand",
    "spell.words": "arrange",
    "bluff.move": "boast",
    "duel.school": "school",
    "duel.schools": "schools",
}
# For those that share their screen with the decisions that follow.
_SHARED_TEMPLATES = {"spell.name": "finish", "duel.rules": "duel_terms"}
_MOVED_ON = "The game had moved on since that page was shown, so that move was not made."


@dataclass(frozen=True)
class GlyphChange:
    """A glyph that the last move changed. With nothing `before`, it is drawn from the start."""

    spell: Spell
    before: Spell | None


@routes.get("/g/{game}")
def show(visit: Visit, **errors: object) -> Response:
    game, session = visit.game, visit.session
    with session.lock, session.steady():
        if game.notices is None:
            game.notices = [*session.notices(), *session.reminders()]
            visit.tell(*(n for n in game.notices if not _is_about_drafts(n, session)))
        now, last = session.snapshot(), last_move(session)
        decision, view = now.decision, now.view
        table = view if isinstance(view, View) else None
        entries = [entry for entry in session.public_entries() if not entry.loose]
        written = next((entry for entry in reversed(entries) if entry.prose.strip()), None)
        writing = decision is not None and (decision.prose or decision.spoken)
        sheet, later = round_sheet(session), asked_together.following(session)
        context: dict[str, object] = {
            "now": now,
            "decision": decision,
            "view": table,
            "interlude": table.interlude if table else view,
            "title": session.title,
            "last": last,
            "last_rounds": brunch_rounds.last_rounds(session, last) if table else None,
            "talk_before_odds": brunch_rounds.talk_before_odds(session, last),
            "growth": _glyph_change(table, last) if table else None,
            "written": written,
            "returning": bool(entries) and entries[-1].night != session.night,
            "waiting": [entry for entry in entries if entry.waiting],
            "strays": EditorDrafts(session).new_strays(),
            "editor": editor.editor_at(visit, at_head(now.head)) if writing else None,
            "hint": explanation(visit, decision, last) if decision else "",
            "tell_of_omens": decision and is_first_risk_of_omen(visit, decision),
            "in_own_world": decision and decision.passable and own_world.of_game(session),
            "begun": session.begun,
            "muse": session.settings.muse,
            "noticed": noticing.offers(session),
            "form": "round" if sheet else _template(now, later),
            "later": later,
            "sheet": sheet,
            "editors": sheet and {k: editor.editor_at(visit, at) for k, at in sheet.places.items()},
        }
        if later and not errors:
            context["typed"] = _as_last_filled_in(session, now)
        loads = preload.for_the_next_move(session)
    if decision and decision.prose:
        session.warm_muse(decision.prompt, now.draft)
    if loads:
        visit.site.read_ahead(loads)
    return visit.page("play.html", REFUSED if errors else 200, errors=errors, **context)


@routes.post("/g/{game}", file_limit=PICTURE_LIMIT)
def move(visit: Visit) -> Response:
    """Make the form's move, if its `head` is still the game's. Refused prose stays as a draft."""
    with visit.session.lock, visit.session.steady():
        if visit.form["head"] != visit.session.head:
            return _refuse_stale_move(visit)
        try:
            text = editor.sent_text(visit) if visit.form["place"] else ""
        except UserError as error:
            editor.keep_refused(visit)
            return show(visit, picture=error)
        try:
            return _carry_out(visit, text) or visit.go(visit.base)
        except CompanionError as error:
            if visit.form["head"] != visit.session.head:
                return _refuse_stale_move(visit)
            editor.keep_refused(visit, text)
            return show(visit, answer=error)


def _carry_out(visit: Visit, text: str) -> Response | None:
    """Do what the form's `do` names, or else answer. Returns a page if it must first confirm."""
    session, form = visit.session, visit.form
    do, decision = form["do"], session.decision
    if do:
        editor.keep_sent(visit, text)
    if do == "undo":
        if (warning := session.undo_warning()) and not form["sure"]:
            return visit.ask_first(warning, "Take it back", visit.base)
        asked_together.undo(session)
    elif do == "pass":
        session.pass_prompt()
    elif do == "world":
        return visit.go(f"{visit.base}/world")
    elif do == "turn":
        session.turn_page()
    elif do == "take":
        session.take_keyboard()
    elif do == "nothing":
        session.answer("")
        shortcuts.go_on(session)
        shortcuts.take_the_obvious(session)
    elif not do:
        return _answer(visit, decision, text)
    return None


def _answer(visit: Visit, decision: Decision | None, prose: str) -> Response | None:
    """Answer the decision from the form. Returns a page if the player must first confirm."""
    session, form = visit.session, visit.form
    if decision and decision.upload:
        if (picture := editor.sent_picture(visit)) is None:
            raise Refusal("No picture came. Choose one, or go on without.")
        session.attach(picture)
    elif decision and decision.spoken:
        if form["answer"] == INTERRUPT and not form["sure"]:
            editor.keep_sent(visit, prose)
            return visit.ask_first(phrases.LEAVING_BRUNCH, "Leave the table", visit.base)
        interludes.boast(visit, prose)
    elif form["sheet"] and (sheet := round_sheet(session)):
        interludes.cast(visit, sheet)
    elif decision and decision.prose:
        if not prose.strip():
            instead = "skip it" if decision.optional else "leave it for later"
            raise Refusal(f"Nothing is written yet. Write a word or two, or {instead}.")
        EditorDrafts(session).before_saving(form["place"], prose, form["replaces"])
        session.answer(prose)
    else:
        answer = form["answer"] or form["none"] or ", ".join(form.all("part")) or form["line"]
        chosen = asked_together.warned_of(session, answer, form.typed)
        if chosen and not form["sure"]:
            note = opening(stakes(chosen))
            return visit.ask_first(f"{chosen.label}? {note}.", "Yes, do it", visit.base)
        session.answer(answer)
    EditorDrafts(session).note_finished(prose, form["replaces"])
    # The form may also settle what becomes of the card that a Quest takes.
    shortcuts.go_on(session, card="discard" if form["none"] else "add")
    if decision:
        asked_together.answer_following(session, decision.id, form.typed)
    shortcuts.take_the_obvious(session)
    return None


def _as_last_filled_in(session: Session, now: Snapshot) -> dict[str, str]:
    """The fields of a shared screen that an undo has led back to."""
    answers = asked_together.undone_answers(session)
    line = answers.get(now.decision.id) if now.decision and not now.line_draft else None
    return answers | ({"line": line} if line else {})


def _refuse_stale_move(visit: Visit) -> Response:
    """Refuse a move for an earlier decision. Its prose waits among the unsaved writing."""
    form = visit.form
    if form["text"].strip() and EditorDrafts(visit.session).finished(
        form["text"], form["replaces"]
    ):
        editor.keep_sent(visit, "")  # this very form made the move
        return visit.go(visit.base)
    editor.keep_sent(visit)
    EditorDrafts(visit.session).tell_again(form["text"])
    typed = f"You had typed: {form['line']}" if form["line"] else ""
    return visit.go(visit.base, _MOVED_ON, typed)


def _template(now: Snapshot, later: Collection[str]) -> str:
    """The name of the template, in `decisions/`, that shows the pending decision."""
    decision = now.decision
    if decision is None:
        return "ending"
    if now.pass_to:
        return "hand_over"
    if later:
        return _SHARED_TEMPLATES.get(decision.id, "meeting")
    if decision.upload:
        return "upload"
    if decision.prose:
        return "prose"
    if decision.id in _TEMPLATES and (decision.id != "words" or now.words):
        return _TEMPLATES[decision.id]
    return {"pick": "pick", "card": "card"}.get(decision.kind, "line")


def _glyph_change(view: View, last: LastMove) -> GlyphChange | None:
    """The glyph that the last move changed, if any, so that the page can animate it."""
    changes = ("placed", "ornament", "card.lost", "spell.opened", "spell.failed", "spell.completed")
    if not (event := last.event(*changes)):
        return None
    spells = sorted((*view.finished, *view.spells), key=lambda spell: -spell.number)
    spell = next((each for each in spells if each.face == event.data["spell"]), None)
    if spell is None:
        return None
    if event.type == "placed" and spell.fate == "open":
        return GlyphChange(spell, replace(spell, cards=spell.cards[:-1]))
    if event.type == "ornament" and spell.fate == "open":
        return GlyphChange(spell, replace(spell, ornaments=spell.ornaments[:-1]))
    return GlyphChange(spell, None)


def _is_about_drafts(notice: str, session: Session) -> bool:
    """Whether a notice only tells of unsaved drafts, which the page offers by itself."""
    codes = [remedy.code for remedy in getattr(notice, "remedies", ())]
    return codes == ["recover"] and bool(EditorDrafts(session).waiting())
