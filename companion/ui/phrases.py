"""Phrases about the table that the front ends for people share."""

from datetime import date
from typing import TYPE_CHECKING

from companion.app.saves.game_finder import BranchSummary, GameSummary
from companion.base.dates import day_month_year
from companion.rules.engine import cards
from companion.rules.engine.english import UNITS, listed

if TYPE_CHECKING:
    from companion.app.lore.lore_list import LoreCard
    from companion.app.story.locations import LocationSummary
    from companion.app.story.noticing import Offer
    from companion.app.story.recap import ArcTold
    from companion.rules.grimoire.spell import Spell
    from companion.rules.grimoire.state import Ending
    from companion.rules.grimoire.view import View

CLASSIC = ("The classic game", "No location: village comedy, a prompt for each card, and no plot.")
OWN = ("A world of your own", "Make one in five minutes, by answering a dozen questions.")
PARTS = {
    "home": "your home",
    "treasure": "what you could not bear to lose",
    "for": "whom it is for",
    "need": "what the goal needs",
    "obstacle": "what stands in the way",
    "commons": "where all gather",
    "retreat": "where to be alone",
    "forbidden": "where none may go",
    "power": "who holds power",
}
LEAVING_BRUNCH = "Brunch ends here, and is scored as it stands. Any stake is lost."


def counted(count: int, thing: str, plural: str = "") -> str:
    """`1 spell`, `2 spells`. Give the `plural` if it does not only add an `s`."""
    return f"{count:,} {thing if count == 1 else plural or thing + 's'}"


def day(night: date) -> str:
    """`5 December 2026`"""
    return day_month_year(night)


def standing(spell: "Spell") -> str:
    """`9 of 12, needs 3`"""
    return (
        f"{spell.total} of {spell.target}, {f'needs {spell.needs}' if spell.needs else 'complete'}"
    )


def left_behind(view: "View") -> str:
    """`Ansa leaves a grimoire of 3 spells and 2 for duelling, after 9 turns.`"""
    spells, turns = counted(len(view.goal), "spell"), counted(view.turn, "turn")
    duelling = f" and {len(view.duel_spells)} for duelling" if view.duel_spells else ""
    return f"{view.wizard.name} leaves a grimoire of {spells}{duelling}, after {turns}."


def goal_set(view: "View") -> str:
    """`J♦ K♦ (2 of 3) · Q♠ (1 of 3)`"""
    suits = [tuple(face for face in view.goal if cards.suit(face) == s) for s in cards.SUITS]
    to_win = view.rules.faces_to_win
    held = [f"{cards.signs(faces)} ({len(faces)} of {to_win})" for faces in suits if faces]
    return " · ".join(held) or f"empty ({UNITS[to_win]} faces of one suit win)"


def _ending_name(ending: "Ending") -> str:
    from companion.rules.grimoire.endings import ENDINGS  # which loads all the rules

    return ENDINGS[ending][0].lower()


def outcome(view: "View") -> str:
    """`turn 7`, or how the game ended."""
    return _ending_name(view.ending) if view.ending else f"turn {view.turn}"


def summary(game: GameSummary) -> str:
    """`Ysolde · turn 7 · 1 spell · 5 December 2026`"""
    return f"{game.wizard} · {progress(game)}" if game.kind == "grimoire" else progress(game)


def progress(game: GameSummary) -> str:
    """A game's summary without its wizard: `turn 7 · 1 spell · 5 December 2026`"""
    when = day(game.played.date())
    if game.kind != "grimoire":
        return f"a {game.kind}, played alone · {when}"
    how_far = _ending_name(game.ending) if game.ending else f"turn {game.turn}"
    return f"{how_far} · {counted(game.spells, 'spell')} · {when}"


def branch(each: BranchSummary) -> tuple[str, str]:
    """`This machine`, and `turn 7, last played 2026-12-05 21:40`"""
    turn = f"turn {each.turn}, " if each.turn else ""
    where = "This machine" if each.here else "Another machine"
    return where, f"{turn}last played {each.played:%Y-%m-%d %H:%M}"


def location(each: "LocationSummary") -> str:
    """A location's description, and the themes that it leans on."""
    return f"{each.description} {leanings(each)}".strip()


def leanings(each: "LocationSummary") -> str:
    """`It leans on death and body horror.`, or nothing for a location with no themes."""
    themes = listed([theme.replace("-", " ") for theme in each.themes])
    return f"It leans on {themes}." if themes else ""


def lore(card: "LoreCard", *, kind: bool = True) -> str:
    """`thing · given to Pell · pinned`"""
    part = PARTS.get(card.part, "")
    fate = card.condition if card.is_changed else ""
    if card.whom:
        fate = f"given to {card.whom}" if fate == "given" else f"{fate or 'owed'}, to {card.whom}"
    flags = [flag for flag in ("inherited", "pinned", "retired") if getattr(card, flag)]
    return " · ".join(
        filter(
            None,
            (card.kind if kind and card.kind != "other" else "", part, fate, *flags),
        )
    )


def offer(each: "Offer") -> str:
    """`“We buried Osla today.” Has Osla died?`"""
    is_change = each.change.edit == "condition"
    return f"“{each.quote.strip('“”')}” {each.question}" if is_change else each.question


def arc(each: "ArcTold") -> str:
    """`a foe, 2 of 5 scenes told`, or how it closed."""
    return each.outcome or f"a {each.role}, {each.beats} of {each.length} scenes told"


FINDINGS = {"contradiction": "These seem to disagree", "thread": "A loose thread"}


def where_to_draw(spell: "Spell") -> str:
    return f"To draw your own: `grimoire web`, or `grimoire glyph sheet {spell.face}` for paper."
