"""Say in a line what a thing is, when a first game first meets it."""

from companion.app.play.last_move import LastMove
from companion.rules.engine.protocol import Decision

# By decision: what is said the first time, the second time, and so on.
_OF_DECISIONS = {
    "action": (
        "A spell is a face card. Feed it number cards until they add up to exactly its total. "
        "Research is a good way to begin.",
        "Each turn is one action, and most give you something to write about. "
        "Finish enough spells of one suit, and you reach your goal.",
        "Everything is saved as you go. Close the page whenever you like.",
        "A joker is an omen: trouble comes a step nearer, and the last omen ends "
        "the game. Under each action are the odds of drawing one.",
    ),
    "research.place": ("Going over a spell’s total breaks it. Refusing a card corrupts you.",),
    "words": ("A spell’s first card gives its words. Later, you decide what they do.",),
    "entry": (
        "Answer as your wizard. One sentence is enough, and there is no wrong one.",
        "Mark a sentence, ==like this==, and it will come back to you. "
        "What is private, %%like this%%, is never printed.",
        "A name in [[double brackets]] is kept with your lore.",
    ),
    "consequence": ("Choose what it costs you first. Then you write how it went.",),
    "quest.source": (
        "A Quest finds a card for a spell. Then you write the journey, stop by stop.",
    ),
    "glyph.ornament": ("From its third card on, a spell’s glyph takes an ornament each time.",),
    "spell.words": ("The last card’s suit gives the lens: one of your four values.",),
    "spell.effect": ("Let the words and the lens suggest it. It can be small, or strange.",),
    "spell.name": ("This is only a suggestion. Touch it to write your own.",),
    "lore.name": ("What you name is your lore. You can change it later, under Lore.",),
    "trial.spell": ("A trial tests your finished spells. Casting one a second time has a price.",),
    "bluff.move": (
        "A boast claims that so many of all the dice on the table show that victim. "
        "Raise it, or challenge it. Whoever is wrong loses a die.",
    ),
    "duel.school": ("Beating the other’s school earns an extra die. Three injuries lose.",),
}
_OF_EVENTS = {
    "omen": "Jokers are omens. The last omen ends the game, whether you are ready or not.",
    "wounds": "Wounds end the game at their limit. Heal takes one away.",
    "corruption": "Corruption ends the game at its limit, and is hard to be rid of.",
}


def explanation(decision: Decision, last: LastMove) -> str:
    """The hint for a first omen, Wound or Corruption; or else the decision's next, if any."""
    for event in last.events:
        if event.type in _OF_EVENTS and event.data.get("total") == 1:
            return _OF_EVENTS[event.type]
    lines, times_answered = _OF_DECISIONS.get(decision.id, ()), last.answered[decision.id]
    return lines[times_answered] if times_answered < len(lines) else ""
