"""Open spells: cards added and lost, words of power, ornaments, and failure."""

from dataclasses import replace

from companion.rules.engine import cards
from companion.rules.engine.agenda import DecisionStep
from companion.rules.engine.cards import Card
from companion.rules.engine.option_terms import Total
from companion.rules.engine.protocol import Decision, Option, Refusal
from companion.rules.grimoire.move import Move, Steps
from companion.rules.grimoire.spell import ORNAMENTS, OWN, OWN_MARK, Ornament, Spell
from companion.rules.grimoire.state import State
from companion.rules.grimoire.step import Step
from companion.rules.wizard import LINE_LIMIT, one_line

_LOTS = 2**48


def open_spell(move: Move, face: Card) -> None:
    state = move.state
    spell = Spell(face, len(state.spells) + len(state.finished) + 1)
    move.set(spells=(*state.spells, spell))
    text = f"The {cards.name(face)} opens a spell of {spell.target} points."
    move.note("spell.opened", text, spell=face)


def fit(state: State, spell: Spell, card: Card, id: str, label: str) -> Option:
    """An option that adds a card to a spell, noting what would come of it."""
    total, lens = spell.total + cards.rank(card), state.wizard.values[cards.suit(card)]
    return Option.with_terms(
        id, label, Total(total, spell.target, lens), warning=total > spell.target
    )


def add_card(move: Move, spell: Spell, card: Card) -> list[Step] | None:
    """Add a card from the hand. Gives the steps it calls for, or None if the spell fails."""
    move.set(hand=tuple(held for held in move.state.hand if held != card))
    spell = move.revise(spell, cards=(*spell.cards, card))
    text = (
        f"The {cards.sign(card)} joins the {cards.name(spell.face)}, "
        f"{spell.total} of {spell.target}."
    )
    move.note("placed", text, card=card, spell=spell.face)
    if spell.needs < 0:
        fail(move, spell, "That is too many")
        return None
    move.set(sketch=spell)
    if len(spell.cards) == 1:
        return [Step("book", card, spell.number)]
    return [Step("glyph.ornament", card, spell.number)] if len(spell.cards) > 2 else []


def lose_card(move: Move, spell: Spell, card: Card, why: str) -> None:
    """Discard a card from a spell. [House] It leaves a scar; the words go with the last card."""
    spell = move.revise(
        spell,
        cards=tuple(kept for kept in spell.cards if kept != card),
        ornaments=tuple(ornament for ornament in spell.ornaments if ornament.card != card),
        scars=(*spell.scars, card),
    )
    if not spell.cards:
        spell = move.revise(spell, words=(), book="", page=0)
    move.set(sketch=spell)
    text = (
        f"{why}: the {cards.name(spell.face)} loses the {cards.sign(card)}, "
        f"and stands at {spell.total} of {spell.target}."
    )
    move.note("card.lost", text, card=card, spell=spell.face)
    move.discard(card, source="spell")


def close(move: Move, spell: Spell) -> None:
    """Take a complete or failed spell off the table, and discard its number cards."""
    state = move.state
    spells = tuple(other for other in state.spells if other.number != spell.number)
    move.set(spells=spells, finished=(*state.finished, spell))
    move.discard(*spell.cards, source="spell")


def fail(move: Move, spell: Spell, why: str) -> None:
    """[House] The face goes under the face deck. The caller plans the `failure` step."""
    move.set(under=(*move.state.under, spell.face), sketch=None)
    text = f"{why}: the spell fails, and the {cards.sign(spell.face)} goes under the face deck."
    move.note("spell.failed", text, spell=spell.face)
    close(move, replace(spell, fate="failed"))


def _failure(move: Move, step: Step) -> None:
    spell = move.state.spell(step.spell)
    move.set(sketch=spell)
    heading = move.heading("A failed spell", cards.sign(spell.face))
    move.then(Step("prompt", spell=step.spell, table="failure", heading=heading))


def open_book(move: Move, card: Card) -> None:
    move.set(leaf=move.pack.open_book(move.roll(_LOTS), cards.rank(card)))


def _open_book_for_words(move: Move, step: Step) -> None:
    open_book(move, step.card)
    move.then(replace(step, do="words"))


def _how_many(count: int) -> str:
    return "one word" if count == 1 else f"{count} words"


def _words_decision(state: State, step: Step) -> Decision:
    assert state.leaf is not None
    count = cards.rank(step.card)
    run = "one word" if count == 1 else f"a run of {count} words"
    return Decision(
        "words",
        "text",
        f"The {cards.sign(step.card)} gives the words of power. Choose {run} from this page, "
        "or from a book of your own.",
        " ".join(state.leaf.best),
        title="Words of power",
        note=f"{state.leaf.title}, page {state.leaf.page}",
    )


def _answer_words(move: Move, step: Step, answer: str) -> None:
    leaf, count = move.state.leaf, cards.rank(step.card)
    assert leaf is not None
    line = one_line(answer, "The words of power", LINE_LIMIT)
    suggested = line == " ".join(leaf.best)
    words = leaf.best if suggested else move.pack.split_words(line)
    if len(words) != count:
        raise Refusal(
            f"The {cards.sign(step.card)} gives {_how_many(count)}, and that is "
            f"{_how_many(len(words))}. Choose exactly {count}."
        )
    book, page = (leaf.title, leaf.page) if suggested or move.pack.on_page(leaf, words) else ("", 0)
    spell = move.revise(move.state.spell(step.spell), words=words, book=book, page=page)
    move.set(leaf=None)
    source = f"{book}, page {page}" if book else "a book of your own"
    text = f"Words of power: “{' '.join(words)}”, from {source}."
    move.note("words", text, spell=spell.face, words=list(words), book=book, page=page)


def _ornament_decision(state: State, step: Step) -> Decision:
    used = {ornament.kind for ornament in state.spell(step.spell).ornaments}
    unused = [kind for kind in ORNAMENTS if kind not in used] or list(ORNAMENTS)
    options = (
        *(Option(kind, label) for kind, label in ORNAMENTS.items()),
        Option(OWN, "Something of your own", note="describe it, and room is left to draw it"),
    )
    prompt = f"What does the {cards.sign(step.card)} add to the glyph?"
    default = unused[(cards.rank(step.card) + step.spell) % len(unused)]
    return Decision("glyph.ornament", "pick", prompt, default, options, title="The glyph")


def _answer_ornament(move: Move, step: Step, kind: str) -> None:
    if kind == OWN:
        move.then(replace(step, do="glyph.describe"))
    else:
        _add_ornament(move, step, Ornament(step.card, kind))


def _description_decision(state: State, step: Step) -> Decision:
    prompt = "In a line, what will you draw?"
    return Decision("glyph.describe", "text", prompt, OWN_MARK, title="The glyph")


def _answer_description(move: Move, step: Step, answer: str) -> None:
    _add_ornament(
        move, step, Ornament(step.card, OWN, one_line(answer, "The ornament", LINE_LIMIT))
    )


def _add_ornament(move: Move, step: Step, ornament: Ornament) -> None:
    spell = move.state.spell(step.spell)
    move.set(sketch=move.revise(spell, ornaments=(*spell.ornaments, ornament)))
    what = ornament.description or ORNAMENTS[ornament.kind].lower()
    what = "a mark of your own" if what == OWN_MARK else what
    text = f"The glyph gains {what.rstrip('.')}."
    move.note("ornament", text, spell=spell.face, ornament=ornament.kind)


STEPS: Steps = {
    "failure": _failure,
    "book": _open_book_for_words,
    "words": DecisionStep(_words_decision, _answer_words),
    "glyph.ornament": DecisionStep(_ornament_decision, _answer_ornament),
    "glyph.describe": DecisionStep(_description_decision, _answer_description),
}
