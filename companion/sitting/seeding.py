"""Spells for no game: dealt cards, words from a book, and a glyph from the press."""

from dataclasses import dataclass, replace
from pathlib import Path

from companion.base.errors import Trouble
from companion.base.files import slug, write_whole
from companion.content.books.drawing import Drawing, Drawn
from companion.rules import cards
from companion.rules.chance import Chance
from companion.rules.dealing import deal
from companion.rules.spell import Spell
from companion.rules.wizard import roll_values


@dataclass(frozen=True)
class Seed:
    spell: Spell
    run: Drawn
    file: Path | None = None  # where its glyph was saved

    def svg(self) -> str:
        from companion.press.glyph import svg

        return svg.draw(self.spell)


def deal_spells(drawing: Drawing, seed: int, count: int, glyphs: Path | None = None) -> list[Seed]:
    chance = Chance(f"spell:{seed}")
    seeds = []
    for _ in range(count):
        spell = deal(chance, roll_values(chance))
        run = drawing.draw(cards.rank(spell.cards[0]))
        spell = replace(spell, words=run.words, kept=run.words, book=run.title, page=run.page)
        seeds.append(_saved(Seed(spell, run), glyphs) if glyphs else Seed(spell, run))
    return seeds


def _saved(seed: Seed, folder: Path) -> Seed:
    """The name holds the cards and the words, so a file is only ever replaced by its like."""
    spell = seed.spell
    name = "-".join((spell.face, *spell.cards, slug(" ".join(spell.words), "glyph")))
    file = folder / f"{name}.svg"
    try:
        write_whole(file, seed.svg().encode())
    except OSError as error:
        raise Trouble(
            f"A glyph cannot be saved in {folder} ({error.strerror}). Name another folder."
        ) from error
    return replace(seed, file=file)
