"""Choose the panel for a decision. One not known here gets the panel for its kind."""

from collections.abc import Callable

from companion.app.play.duel_round import round_sheet
from companion.rules.bluff.view import BluffView
from companion.rules.engine.protocol import Decision
from companion.ui.screen.decisions import picks, spell_completion
from companion.ui.screen.decisions.brunch import BoastPanel, ChallengeResult
from companion.ui.screen.decisions.duel_round import DuelRound
from companion.ui.screen.decisions.pass_keyboard import PassKeyboard
from companion.ui.screen.decisions.short_answers import PaperCard, ShortAnswer
from companion.ui.screen.decisions.word_picker import WordPicker
from companion.ui.screen.decisions.writing import ProseAnswer
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.panel import Panel
from companion.ui.screen.views.ending import EndingView

_PANELS_BY_ID: dict[str, Callable[[GameController, Decision], Panel]] = {
    "action": picks.ActionPick,
    "research.place": picks.PickWithTable,
    "perform.spell": picks.PickWithTable,
    "quest.spell": picks.PickWithTable,
    "quest.source": picks.PickWithTable,
    "quest.add": picks.PickWithTable,
    "quest.card": picks.CardPick,
    "glyph.ornament": spell_completion.GlyphPick,
    "glyph.centre": spell_completion.GlyphPick,
    "spell.words": spell_completion.ArrangeWords,
    "spell.effect": spell_completion.SpellEffect,
    "spell.name": spell_completion.SpellName,
}


def panels_for(game: GameController) -> list[Panel]:
    """The stack of panels for the game as it stands, with the pending decision at the bottom.

    A spell that was just finished, or a challenge at brunch, lies on top until it is dismissed.
    """
    events, types = game.events, [event.type for event in game.events]
    pause: list[Panel] = []
    if "spell.completed" in types and game.table:
        pause = [spell_completion.SpellFinished(game.host, game.table.finished[-1], events)]
    elif "bluff.scored" in types:
        cut = len(types) - types[::-1].index("bluff.scored")  # just after the last challenge
        game.events, pause = events[cut:], [ChallengeResult(game.host, events[:cut])]
    if game.now.pass_to:
        return [PassKeyboard(game.host, game.now.pass_to, game.events, game.take_keyboard), *pause]
    decision = game.now.decision
    return [_panel_for(game, decision) if decision else EndingView(game.host, game), *pause]


def _panel_for(game: GameController, decision: Decision) -> Panel:
    interlude = game.table.interlude if game.table else game.now.view
    if game.now.words:
        return WordPicker(game, decision, game.now.words)
    if decision.id == "bluff.move" and isinstance(interlude, BluffView):
        return BoastPanel(game, decision, interlude)
    if sheet := round_sheet(game.session):
        return DuelRound(game, decision, sheet)
    if decision.id in _PANELS_BY_ID:
        return _PANELS_BY_ID[decision.id](game, decision)
    if decision.kind == "text":
        return (ProseAnswer if decision.prose else ShortAnswer)(game, decision)
    return (picks.PickPanel if decision.kind == "pick" else PaperCard)(game, decision)
