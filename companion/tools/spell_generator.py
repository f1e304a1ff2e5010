"""Generate words of power and whole spells, with no game."""

from dataclasses import dataclass, replace
from pathlib import Path

from companion.base.errors import UserError
from companion.base.files import slug, write_whole
from companion.base.progress import Progress
from companion.content.books.catalogue import Book
from companion.content.books.word_draws import DrawnWords, WordDrawer
from companion.journal.pages.escaping import literal
from companion.rules.engine import cards
from companion.rules.engine.chance import Chance
from companion.rules.grimoire.spell import Spell
from companion.rules.grimoire.spells.random_spell import deal
from companion.rules.wizard import roll_values

# Some of these are defined in packages that front ends may not import.
__all__ = [
    "DrawnWords",
    "GeneratedSpell",
    "deal_spells",
    "draw_words",
    "generate_spells",
    "literal",
]


@dataclass(frozen=True)
class GeneratedSpell:
    spell: Spell
    run: DrawnWords
    file: Path | None = None  # where its glyph was saved

    def svg(self) -> str:
        from companion.glyph import svg

        return svg.draw(self.spell)


def draw_words(
    book: Book | None, length: int, count: int, seed: int, progress: Progress | None = None
) -> list[DrawnWords]:
    """Runs of words from a book, or with none from any of ours."""
    drawer = WordDrawer(book, seed, progress)
    return [drawer.draw(length) for _ in range(count)]


def generate_spells(
    book: Book | None,
    count: int,
    seed: int,
    glyphs: Path | None = None,
    progress: Progress | None = None,
) -> list[GeneratedSpell]:
    """Complete spells, each with its glyph saved in the folder `glyphs` if one is given."""
    return deal_spells(WordDrawer(book, seed, progress), seed, count, glyphs)


def deal_spells(
    drawing: WordDrawer, seed: int, count: int, glyphs: Path | None = None
) -> list[GeneratedSpell]:
    chance = Chance(f"spell:{seed}")
    spells = []
    for _ in range(count):
        spell = deal(chance, roll_values(chance))
        run = drawing.draw(cards.rank(spell.cards[0]))
        spell = replace(spell, words=run.words, kept=run.words, book=run.title, page=run.page)
        generated = GeneratedSpell(spell, run)
        spells.append(_saved(generated, glyphs) if glyphs else generated)
    return spells


def _saved(generated: GeneratedSpell, folder: Path) -> GeneratedSpell:
    """Write a spell's glyph.

    The file's name holds its cards and words, so it replaces only its like.
    """
    spell = generated.spell
    name = "-".join((spell.face, *spell.cards, slug(" ".join(spell.words), "glyph")))
    file = folder / f"{name}.svg"
    try:
        write_whole(file, generated.svg().encode())
    except OSError as error:
        raise UserError(
            f"A glyph cannot be saved in {folder} ({error.strerror}). Name another folder."
        ) from error
    return replace(generated, file=file)
