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
_GLYPH = (36, 18)  # columns and rows: with the rest of a spell, it fits a screen of 24 rows


def run_data(run: DrawnWords) -> dict[str, object]:
    where = {"book": run.title, "page": run.page, "book_id": run.book_id}
    return {"words": list(run.words), **where, "quote": run.quote}


def spell_data(made: GeneratedSpell) -> dict[str, object]:
    spell = made.spell
    return {
        "face": spell.face,
        "cards": list(spell.cards),
        "total": spell.total,
        **run_data(made.run),
        "lens": spell.lens,
        "figure": _figure(spell),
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
        (_spell_markdown if markdown else _spell_text)(made)


def _spell_text(made: GeneratedSpell) -> None:
    spell, run = made.spell, made.run
    print("\n".join(_glyph(spell)))
    terminal.say(" ".join(run.words), "title", first="Words  ")
    terminal.say(f"{run.title}, page {run.page}", "dim", first="       ")
    terminal.say(spell.lens, first="Lens   ")
    terminal.say(_dealt(spell), first="Cards  ")
    terminal.say(_figure(spell), first="Glyph  ")
    if made.file:
        terminal.say(str(made.file), "dim", first="       ")


def _spell_markdown(made: GeneratedSpell) -> None:
    spell = made.spell
    print(f"## {cards.name(spell.face)}\n")
    if made.file:
        print(f"![The glyph]({quote(made.file.as_posix(), safe='/:')})\n")
    else:
        print("\n".join(["```text", *_glyph(spell), "```\n"]))
    print(f"- Words: {_run_markdown(made.run)}")
    print(f"- Lens: {spell.lens}\n- Cards: {_dealt(spell)}\n- Glyph: {_figure(spell)}")


def _run_markdown(run: DrawnWords) -> str:

    return f"**{literal(' '.join(run.words))}** (*{literal(run.title)}*, page {run.page})"


def _dealt(spell: Spell) -> str:
    added = " + ".join(map(cards.sign, spell.cards))
    return f"{cards.name(spell.face)}: {added} = {spell.total}"


def _figure(spell: Spell) -> str:
    """The glyph in words, for a screen reader or for drawing it by hand."""

    sigil = SIGILS[cards.rank(spell.cards[0]) - 1].name.lower()
    join = JOINS[cards.rank(spell.cards[1]) - 1].name.lower()
    told = f"A {_SHAPES[spell.target]} with {sigil} at each corner, joined by {join}"
    added = ", ".join(ORNAMENTS[ornament.kind].lower() for ornament in spell.ornaments)
    return f"{told}; around it, {added}." if added else f"{told}."


def _glyph(spell: Spell) -> list[str]:

    columns = min(_GLYPH[0], terminal.width())
    return [row.rstrip() for row in draw(spell, columns, _GLYPH[1], not terminal.has_unicode())]
