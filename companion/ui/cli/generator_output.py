"""Runs of words and dealt spells, as text, Markdown and JSON."""

from collections.abc import Sequence
from urllib.parse import quote

from companion.glyph.joins import JOINS
from companion.glyph.sigils import SIGILS
from companion.glyph.text_art import draw
from companion.rules.engine import cards
from companion.rules.grimoire.spell import ORNAMENTS, Spell
from companion.tools.spell_generator import DrawnWords, GeneratedSpell, literal
from companion.ui import terminal

_SHAPES = {11: "triangle", 12: "diamond", 13: "pentagon"}
_GLYPH_SIZE = (36, 18)  # columns and rows: with the rest of a spell, it fits a screen of 24 rows


def run_data(run: DrawnWords) -> dict[str, object]:
    """A run of words of power, as JSON data."""
    where = {"book": run.title, "page": run.page, "book_id": run.book_id}
    return {"words": list(run.words), **where, "quote": run.quote}


def spell_data(made: GeneratedSpell) -> dict[str, object]:
    """A dealt spell, as JSON data."""
    spell = made.spell
    return {
        "face": spell.face,
        "cards": list(spell.cards),
        "total": spell.total,
        **run_data(made.run),
        "lens": spell.lens,
        "figure": _glyph_in_words(spell),
        "glyph": made.svg(),
        "file": str(made.file) if made.file else None,
    }


def show_runs(runs: Sequence[DrawnWords], *, markdown: bool) -> None:
    for run in runs:
        if markdown:
            print(f"- {_run_markdown(run)}")
        else:
            terminal.say(" ".join(run.words), "title")
            terminal.say(f"{run.title}, page {run.page}", "dim", first="    ")


def show_spells(spells: Sequence[GeneratedSpell], *, markdown: bool) -> None:
    for number, made in enumerate(spells):
        if number:
            print()
        (_print_spell_markdown if markdown else _print_spell_text)(made)


def _print_spell_text(made: GeneratedSpell) -> None:
    spell, run = made.spell, made.run
    print("\n".join(_glyph_rows(spell)))
    terminal.say(" ".join(run.words), "title", first="Words  ")
    terminal.say(f"{run.title}, page {run.page}", "dim", first="       ")
    terminal.say(spell.lens, first="Lens   ")
    terminal.say(_card_sum(spell), first="Cards  ")
    terminal.say(_glyph_in_words(spell), first="Glyph  ")
    if made.file:
        terminal.say(str(made.file), "dim", first="       ")


def _print_spell_markdown(made: GeneratedSpell) -> None:
    spell = made.spell
    print(f"## {cards.name(spell.face)}\n")
    if made.file:
        print(f"![The glyph]({quote(made.file.as_posix(), safe='/:')})\n")
    else:
        print("\n".join(["```text", *_glyph_rows(spell), "```\n"]))
    print(f"- Words: {_run_markdown(made.run)}")
    print(f"- Lens: {spell.lens}\n- Cards: {_card_sum(spell)}\n- Glyph: {_glyph_in_words(spell)}")


def _run_markdown(run: DrawnWords) -> str:
    return f"**{literal(' '.join(run.words))}** (*{literal(run.title)}*, page {run.page})"


def _card_sum(spell: Spell) -> str:
    """The spell's face, and the cards that add up to its total."""
    added = " + ".join(map(cards.sign, spell.cards))
    return f"{cards.name(spell.face)}: {added} = {spell.total}"


def _glyph_in_words(spell: Spell) -> str:
    """The glyph in words, for a screen reader or for drawing it by hand."""
    sigil = SIGILS[cards.rank(spell.cards[0]) - 1].name.lower()
    join = JOINS[cards.rank(spell.cards[1]) - 1].name.lower()
    shape = f"A {_SHAPES[spell.target]} with {sigil} at each corner, joined by {join}"
    added = ", ".join(ORNAMENTS[ornament.kind].lower() for ornament in spell.ornaments)
    return f"{shape}; around it, {added}." if added else f"{shape}."


def _glyph_rows(spell: Spell) -> list[str]:
    """The glyph as text art that fits the terminal."""
    columns = min(_GLYPH_SIZE[0], terminal.width())
    return [
        row.rstrip() for row in draw(spell, columns, _GLYPH_SIZE[1], not terminal.has_unicode())
    ]
