"""The game's own words and what they mean, so that any of them can be touched for its meaning."""

import re
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from companion.rules.grimoire.story.trials import CASTING_AGAIN
from companion.rules.grimoire.story.working.prices import REACH


@dataclass(frozen=True)
class Word:
    title: str
    meaning: str
    pattern: str = ""  # finds it in the game's sentences; with none, a page must point it out


_REPUTATION = "It counts towards a reputation, and changes no dice."
WORDS = {
    "spell": Word(
        "Spell",
        "A face card, and the number cards that you add to it. They must come to exactly 11 for a "
        "Jack, 12 for a Queen, or 13 for a King. Going over breaks the spell.",
    ),
    "face": Word("Face card", "A Jack, Queen or King. Each begins a spell.", r"face cards?"),
    "face-deck": Word(
        "Face deck",
        "The face cards that have yet to begin a spell. Discover turns the top one.",
        r"face deck",
    ),
    "discard": Word(
        "Discard pile",
        "Where a number card goes that was turned and not used, or whose spell is complete or has "
        "failed. A Quest can take one back.",
        r"discard pile",
    ),
    "goal-set": Word(
        "Goal set",
        "The face cards of your finished spells. Enough of one suit win the game. Your first "
        "spell brings you nearer to your goal, and so does each that adds to a suit you have.",
        r"goal set",
    ),
    "words": Word(
        "Words of power",
        "Words from a book, which a spell's first number card gives it. They are there to set you "
        "thinking of what the spell does.",
        r"[Ww]ords of power",
    ),
    "glyph": Word(
        "Glyph",
        "A spell's picture. A Jack's has three corners, a Queen's four and a King's five. "
        "Its first number card puts a sign at each corner, such as scales for a four. The second "
        "chooses the line that joins them, and each later one adds an ornament. It changes no "
        "odds.",
        r"glyph",
    ),
    "lens": Word(
        "Lens",
        "The value through which you read a finished spell's words. The suit of its last card "
        "chooses which of your four.",
        r"lens",
    ),
    "value": Word(
        "Value",
        "Something that your wizard lives by. Each suit has one, and it colours that suit's spells "
        "and prompts.",
    ),
    "quest": Word(
        "Quest",
        "A journey to find a card for a spell. You choose the card, and then write of each stop on "
        "the way. Some stops cost Coin, or bring a Wound or Corruption. In a full-length game, a "
        "spell with more cards makes a longer journey.",
        r"Quest",
    ),
    "stop": Word(
        "Stop",
        "One stage of a Quest. It stands for one of the spell's cards, which only decides what "
        "you are asked there.",
    ),
    "act": Word(
        "Act",
        "The story has three acts, and its prompts grow more pressing in each. Omens and work on "
        "your spells move it to the next, sometimes quickly. The first also ends by itself after "
        "some turns. In the third, an omen may come by itself.",
    ),
    "perform": Word(
        "Perform",
        "Magic for pay. It earns 1 Coin, and draws a card. If a spell's newest card is of that "
        "card's suit, the spell loses it. If that was its only card, its words of power go too.",
        r"takes its toll",
    ),
    "trial": Word(
        "Trial",
        "Trouble that comes once you have a finished spell, and calls for some natures. A spell "
        "of one of those answers it. Any other can be forced, at a price, though even then "
        "you may be paid. To answer with the same "
        f"spell in two trials running adds {CASTING_AGAIN} Corruption.",
        r"trials?",
    ),
    "working": Word(
        "Last working",
        "A way to make the winning spell at once. It is offered in the third act, when you are one "
        "spell short. You turn up to three cards, one at a time. You add each to the spell or let "
        "it go, and win if the spell comes to its exact total. It can fail.",
        r"last working",
    ),
    "price": Word(
        "Price",
        "In the last working, a card that is a little out is made exact if you give something up. "
        "You then write of losing it.\n"
        f"A finished spell of another suit, if you have one, makes up {REACH['spell']}. A value "
        f"makes up {REACH['value']}, and is replaced by a new one. Your treasure is the thing "
        "that you named at the start, and could not bear to lose. It makes up "
        f"{REACH['treasure']}. A friend makes up {REACH['friend']}, and leaves the story.",
    ),
    "coin": Word(
        "Coin",
        "What Discover, Quest and Heal cost. Perform earns it, and so does a trial that goes well.",
        r"Coin",
    ),
    "debt": Word("Debt", "Coin that you owe. It takes what you earn until it is paid.", r"[Dd]ebt"),
    "wounds": Word(
        "Wounds",
        "Harm to your body, or to your heart. If they fill every mark, the game ends. Heal takes "
        "one away.",
        r"Wounds?",
    ),
    "corruption": Word(
        "Corruption",
        "Harm to your soul, as from refusing a card. If it fills every mark, the game ends. Except "
        "in the classic game, a Consort that brings you to a friend takes one away.",
        r"Corruption",
    ),
    "omen": Word(
        "Omen",
        "A joker, drawn from the deck. Each is a sign that the end is nearer, and the last one "
        "brings it. A joker is shuffled back into the deck, with the discard pile, so there can be "
        "more omens than jokers. "
        "Except in the classic game, none can come in the first few turns, and after the last "
        "omen you have one more turn.",
        r"[Oo]mens?",
    ),
    "slot": Word(
        "Slot",
        "The place of one friend or foe. Each suit has one: friends in Hearts and Diamonds, foes "
        "in Clubs and Spades. Once someone has left theirs, Meet fills it.",
        r"slots?|stands empty",
    ),
    "arc": Word(
        "Their story",
        "Each friend and foe has a story of a few scenes. The next comes when Consort brings you "
        "to them, or when they call on you. The last scene settles how things end between you.",
    ),
    "lore": Word("Lore", "The people, places, things and promises that you have named.", r"lore"),
    "brunch": Word(
        "Brunch",
        "Wizards boast of the victims that they have bewitched. Each face of a die is one kind, "
        "from goblin to dragon. You see only your own dice.\n"
        "“Two trolls” claims that at least two of all the dice on the table show a troll.\n"
        "The next wizard makes a higher boast, or challenges. Then all dice are shown, and whoever "
        "was wrong loses one.\n"
        "The last wizard with dice wins. Now and then, by chance, an interruption breaks up the "
        "party first.",
    ),
    "adept": Word("Adept", f"A wizard whose boast proved true. {_REPUTATION}", r"Adept"),
    "charlatan": Word(
        "Charlatan", f"A wizard whose boast proved false. {_REPUTATION}", r"Charlatan"
    ),
    "arcane": Word("Arcane", f"A wizard who was right to challenge. {_REPUTATION}", r"Arcane"),
    "mundane": Word("Mundane", f"A wizard who was wrong to challenge. {_REPUTATION}", r"Mundane"),
    "reputation": Word(
        "Reputation",
        "What people say of you after brunch: Adept or Charlatan for your boasts, and Arcane or "
        "Mundane for your challenges. Each of a pair cancels the other, and what is left over "
        "counts. None of them costs or earns anything, but some prompts come only to a wizard who "
        "has that name.",
        r"reputation",
    ),
    "tower": Word(
        "Wizard Tower",
        "Where wizards gossip, in the classic game. News of each brunch gets there, and makes your "
        "reputation.",
        r"Wizard Tower",
    ),
    "duel": Word(
        "Duel",
        "Each round, both wizards choose a school of magic in secret, and throw one die. You earn "
        "one more for a new spell, one for role-play, which is to write what you do, and one if "
        "your school beats theirs. A foe earns the first two by chance. The lower throw takes an "
        "injury, and three injuries lose. Injuries end with the duel, and are not Wounds.",
    ),
    "second": Word(
        "Second",
        "A friend who stands by you in a duel, and adds a die to each throw until you win one.",
        r"(?<=as your )second",
    ),
    "dice": Word(
        "1d6",
        "A way to write dice: how many, and of how many sides. 2d6 is two ordinary dice, +1d6 is "
        "one more, and a d4 has only four sides.",
        r"\d*d\d+",
    ),
}

_IDS = [id for id, word in WORDS.items() if word.pattern]
# A tag comes first, so that nothing inside one is taken for a word.
_FOUND = re.compile("<[^>]*>|" + "|".join(rf"\b({WORDS[id].pattern})\b" for id in _IDS))
_LINK = Markup('<a class="term" href="/glossary#{}" data-meaning="{}">{}</a>')


def meaning(id: str) -> str:
    return WORDS[id].meaning.replace("'", "’")


@lru_cache(maxsize=200)
def term(id: str, text: str = "") -> Markup:
    """Some text, by default the word itself, as a link to a word's meaning."""
    return _LINK.format(id, meaning(id), text or WORDS[id].title)


@lru_cache(maxsize=1000)
def glossed(html: Markup) -> Markup:
    """A line of the game's, with the first mention of each of its words as a `term`."""
    linked = set()

    def link(found: re.Match[str]) -> str:
        if not found.lastindex or (id := _IDS[found.lastindex - 1]) in linked:
            return found[0]
        linked.add(id)
        return term(id, found[0])

    return Markup(_FOUND.sub(link, str(Markup.escape(html))))
