"""Say in a line what a thing is, when a player first meets it."""

from collections.abc import Sequence

from markupsafe import Markup, escape

from companion.app.play.last_move import LastMove, last_move_of_play
from companion.app.session import Session
from companion.rules.engine import cards
from companion.rules.engine.protocol import Decision
from companion.rules.grimoire.story.values import AS_LENS, AT_CORRUPTION
from companion.rules.grimoire.story_state import CALM_TURNS
from companion.rules.grimoire.view import View
from companion.rules.packs.consequence import Consequence
from companion.ui.web.glossary import glossed
from companion.ui.web.option_wording import risks_a_card, risks_omen
from companion.ui.web.seen_hints import SeenHints
from companion.ui.web.visit import Visit

_A_DUEL = (
    "A duel is a few rounds of dice, and uses no turn. Win, and you can spare your foe or be rid "
    "of them."
)
# By decision: what is said the first time, the second time, and so on.
_OF_DECISIONS = {
    "action": (
        "A spell is a face card. Feed it number cards until they add up to exactly its total. "
        "Research is a good way to begin.",
        "Each turn is one action, and most give you something to write about. "
        "Finish enough spells of one suit, and you win.",
        "Everything is saved as you go. Close the page whenever you like.",
    ),
    "research.place": ("Going over a spell’s total breaks it. Refusing a card adds Corruption.",),
    "words": (
        "A spell’s first card gives it a word for each point, and begins its glyph. Later, you "
        "decide what the words do.",
    ),
    "entry": (
        "Answer as your wizard. One sentence is enough, and there is no wrong one.",
        "The Mark button, below, puts signs round a sentence, ==like this==, so that a later "
        "prompt can quote it. What is Private, %%like this%%, is never printed.",
        "Touch Name to put a name in [[double brackets]], and it is kept with your lore.",
    ),
    "consequence": ("First choose what you do, and see what it costs. Then write how it went.",),
    "quest.source": (
        "A Quest finds a card for a spell: a fresh one, or one from the discard pile. Unused cards "
        "go there, and so do those of a spell that is over.",
    ),
    "quest.card": (
        "The card that you take joins the spell. Then you write the journey, stop by stop.",
    ),
    "glyph.ornament": (
        "The glyph is the spell’s picture. Its first number card drew the signs at the corners, "
        "and its second joined them. Each later one adds an ornament, which changes no odds.",
    ),
    "spell.words": (
        "The last card’s suit picks one of your four values. That is the spell’s lens: "
        "read its words with that value in mind.",
    ),
    "spell.effect": ("Let the words and the lens suggest it. It can be small, or strange.",),
    "spell.name": ("This is only a suggestion. Touch it to write your own.",),
    "lore.name": ("What you name is your lore. You can change it later, under Lore.",),
    "lore.condition": ("Of a person, “Here” means only that they are alive, free and in reach.",),
    "trial.spell": (
        "A trial is trouble that breaks in on a turn. A finished spell of the right nature answers "
        "it. Any other can be forced, at a price.",
    ),
    "trial.second": ("What is shown is the cost of both spells together. You pay it once.",),
    "value.name": (
        "What you did has changed one of your four values. Keep this word, or write your own.",
    ),
    "working.call": (
        "The last working is a way to end the story now. You turn the cards one at a time, and add "
        "each to the spell or let it go. Touch “Give one up” to see what each price means.",
    ),
    "working.face": ("The spell that would win needs this face card, and you do not hold it.",),
    "working.card": (
        "The cards that you add count together. To win, they must come to exactly what the spell "
        "needs.",
    ),
    "bluff.length": (
        "Brunch is a game of dice and bluffing, in which your friends and foes play wizards of "
        "rival schools. It uses no turn, and earns you a reputation. The next must wait until a "
        "spell is completed or fails.",
    ),
    "bluff.school": ("Your school is only for the telling. Keep this one, or write your own.",),
    "bluff.move": (
        "You see only your own dice, and may bluff. A raise is more of any victim, or as many of a "
        "mightier one.",
        "Each cup says how many dice it hides.",
    ),
    "duel.foe": (_A_DUEL,),
    "duel.offer": (_A_DUEL,),
    "duel.variant": (
        "Variants are best left until you have fought a duel. In each round you cast one of seven "
        "spells, each of its own school, and throw ordinary dice, with an advantage die for the "
        "better school. 2d6 is two such dice; a d4 has four sides, and a d10 ten.",
    ),
    "duel.death": ("There is little to gain by a death but the story.",),
    "duel.school": (
        "A duel has its own schools, which are not those of brunch. Your foe picks one in secret "
        "each round, so take any. Injuries last only for the duel.",
    ),
}
_OF_EVENTS = {
    "omen": "Jokers are omens. The last omen ends the game, whether you are ready or not.",
    "wounds": "Wounds end the game at their limit. Heal takes one away.",
    "corruption": "Corruption ends the game at its limit, and is hard to be rid of.",
    "spell.failed": "A failed spell has a prompt of its own, which comes before the turn ends.",
    "slot.emptied": "Each suit has a slot for one friend or foe. Meet fills one that is empty.",
}
_TOLL = (
    "Magic for pay takes its toll. Perform draws a card, and a spell whose newest card is of the "
    "same suit loses that card."
)
_OPTIONAL = "This one is optional. If you go on without writing, it is not kept for later."
_STUCK = (
    "Stuck? Leave for later keeps a prompt waiting while you play on. "
    "The Oracle answers a question with yes or no."
)
_MUSE = "The Muse asks you a question, to get you going. It never writes for you."
_CONSORT = (
    "The card’s suit says whom you meet: a friend for Hearts or Diamonds, a foe for Clubs or "
    "Spades."
)
_ARC = (
    "Each friend and foe has a story of their own. A scene of it may follow your action’s prompt, "
    "or take its place. The action still counts."
)
_NEW_SUIT = "This spell is the first of its suit. Only more of one suit bring your goal nearer."
_PLACED = (
    "A card that finishes a spell, or fits only one, is placed for you. Undo lets you put it "
    "elsewhere, or refuse it."
)
_CALM_ENDS = f"No omen could come in the first {CALM_TURNS} turns. From now on, one can."
_OF_TABLES = {
    "stranger": (
        "Whoever you met in your last entry might have become a friend or foe, but you have all "
        "four. So they stay a stranger."
    ),
    "value": (
        f"The story tests a value once you have made {AS_LENS} spells through it, and one at "
        f"random when you first have {AT_CORRUPTION} Corruption. If you give it up, you name "
        "another."
    ),
}
_DOUBT = (
    "Before the story brings someone back, it looks for words of yours that might tell of a death, "
    "a leaving or a loss. It goes by single words, and is often wrong, so it asks."
)
_PASSED = "Another prompt changes the question, but the first one’s cost still stands."
_UNTRUE = "If this prompt contradicts your story, say so below. Another is dealt at no cost."


def explanation(visit: Visit, decision: Decision, last: LastMove) -> Markup:
    """What this player has yet to be told of the last move; or else of the decision, if any."""
    session, hints = visit.session, dict[str, str]()
    if isinstance(view := session.view, View) and view.table in _OF_TABLES:
        hints[view.table] = _OF_TABLES[view.table]
    if last.action != "consort" and last.event("arc.beat"):  # first, as it tells why this is asked
        hints["arc"] = _ARC
    hints |= {
        event.type: _OF_EVENTS[event.type] for event in last.events if event.type in _OF_EVENTS
    }
    if last.event("working.paid"):  # the story is ending, so no slot will be filled
        hints.pop("slot.emptied", None)
    if last.event("spell.completed") and _began_another_suit(view):
        hints["another.suit"] = _NEW_SUIT
    if last.action == "consort" and last.event("drew"):
        hints["consort"] = _CONSORT
    if last.event("drew") and last.event("placed"):
        hints["placed"] = _PLACED
    if decision.id == "action" and _calm_has_just_ended(view):
        hints["calm"] = _CALM_ENDS
    if last.action == "perform" and last.event("card.lost"):
        hints["toll"] = _TOLL
    if decision.id == "consequence" and isinstance(view, View) and _are_bare(view.consequences):
        hints["passed"] = _PASSED
    if decision.id == "lore.condition" and not last.event("lore.named"):
        hints["doubt"] = _DOUBT
    if decision.prose and decision.optional:
        hints["optional"] = _OPTIONAL
    if decision.prose and isinstance(view, View) and view.callbacks:
        hints["untrue"] = _UNTRUE
    hints |= {
        f"{decision.id}.{number}": line
        for number, line in enumerate(_OF_DECISIONS.get(decision.id, ()))
    }
    if decision.id == "action" and risks_a_card(decision.options):
        hints["toll.risk"] = _TOLL
    if decision.id == "entry" and not decision.optional:
        hints |= {"stuck": _STUCK} | ({"muse": _MUSE} if session.settings.muse else {})
    seen = SeenHints(visit.site.access.home, visit.visitor)
    id = seen.next(list(hints), _moment(session))
    return glossed(escape(hints.get(id, "")))


def is_first_risk_of_omen(visit: Visit, decision: Decision) -> bool:
    """Whether this player meets one here for the first time. That is told beside any other hint."""
    seen, session = SeenHints(visit.site.access.home, visit.visitor), visit.session
    ids = ["omen.risk"] if risks_omen(decision.options) else []
    return bool(seen.next(ids, _moment(session)))


def _moment(session: Session) -> str:
    """Names the decision on the table, so that its hint stays while an offer is answered."""
    return f"{session.id} {last_move_of_play(session)}"


def _are_bare(consequences: Sequence[Consequence]) -> bool:
    return not any(each.label for each in consequences)


def _calm_has_just_ended(view: object) -> bool:
    return isinstance(view, View) and bool(view.location) and view.turn == CALM_TURNS + 1


def _began_another_suit(view: object) -> bool:
    suits = [cards.suit(spell.face) for spell in view.completed] if isinstance(view, View) else []
    return len(suits) > 1 and suits.count(suits[-1]) == 1
