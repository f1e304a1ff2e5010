"""Choose the panel for a decision. One not known here gets the panel for its kind."""

from collections.abc import Callable

from companion.app.play.duel_round import round_sheet
from companion.rules.bluff.view import BluffView
from companion.rules.engine.protocol import Decision
from companion.ui.screen.decisions import picks, spell_completion
from companion.ui.screen.decisions.brunch import Boasting, ChallengeResult
from companion.ui.screen.decisions.duel_round import DuelRound
from companion.ui.screen.decisions.pass_keyboard import PassKeyboard
from companion.ui.screen.decisions.short_answers import PaperCard, ShortAnswer
from companion.ui.screen.decisions.word_picker import WordPicker
from companion.ui.screen.decisions.writing import ProseAnswer
from companion.ui.screen.game_controller import GameController
from companion.ui.screen.panel import Panel
from companion.ui.screen.views.ending import EndingView

_BY_NAME: dict[str, Callable[[GameController, Decision], Panel]] = {
    "action": picks.Action,
    "research.place": picks.OnTheTable,
    "perform.spell": picks.OnTheTable,
    "quest.spell": picks.OnTheTable,
    "quest.source": picks.OnTheTable,
    "quest.add": picks.OnTheTable,
    "quest.card": picks.CardPick,
    "glyph.ornament": spell_completion.GlyphPick,
    "glyph.centre": spell_completion.GlyphPick,
    "spell.words": spell_completion.ArrangeWords,
    "spell.effect": spell_completion.SpellEffect,
    "spell.name": spell_completion.SpellName,
}


def panels_for(game: GameController) -> list[Panel]:
    """Two things deserve a moment before the next decision: a spell made, and dice shown."""
    events, types = game.events, [event.type for event in game.events]
    pause: list[Panel] = []
    if "spell.completed" in types and game.table:
        pause = [spell_completion.SpellFinished(game.host, game.table.finished[-1], events)]
    elif "bluff.scored" in types:
        cut = len(types) - types[::-1].index("bluff.scored")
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
        return Boasting(game, decision, interlude)
    if sheet := round_sheet(game.session):
        return DuelRound(game, decision, sheet)
    if decision.id in _BY_NAME:
        return _BY_NAME[decision.id](game, decision)
    if decision.kind == "text":
        return (ProseAnswer if decision.prose else ShortAnswer)(game, decision)
    return (picks.Pick if decision.kind == "pick" else PaperCard)(game, decision)
