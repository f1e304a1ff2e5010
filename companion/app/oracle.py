"""Ask the oracle: yes or no at chosen odds, two words from the book, or a name."""

import secrets
from dataclasses import dataclass

from companion.content.books import catalogue
from companion.content.books.word_draws import WordDrawer
from companion.content.pack_loader import LoadedPack
from companion.rules.chance import Chance
from companion.rules.story.oracle import ODDS, yes_or_no

QUESTIONS = (*ODDS, "words", "name")  # what the oracle can be asked


@dataclass(frozen=True)
class OracleAnswer:
    kind: str  # `yes-no`, `words` or `name`
    answer: str  # `yes`, `no`, the two words, or the name
    text: str  # the same as a person reads it
    odds: str = ""
    twist: str = ""  # `and`, `but`, or nothing


def consult(pack: LoadedPack, question: str, seed: int | None = None) -> OracleAnswer:
    """`question` is one of `QUESTIONS`."""
    seed = secrets.randbits(48) if seed is None else seed
    chance = Chance(f"oracle:{seed}")
    if question == "words":
        drawer = WordDrawer(pack.book if _on_shelf(pack.book) else "", seed, pack.progress)
        words = " ".join(drawer.draw(1).words[0].lower() for _ in range(2))
        return OracleAnswer("words", words, words.replace(" ", " · "))
    if question == "name":
        location, quick = pack.storybook.location, pack.quick_start
        names = location.names if location else ()
        name = chance.choice(
            names or [p.name for p in (*quick.wizards, *quick.friends, *quick.foes)]
        )
        return OracleAnswer("name", name, name)
    yes, twist = yes_or_no(chance, question)
    answer = "yes" if yes else "no"
    text = f"{answer.title()}, {twist}…" if twist else f"{answer.title()}."
    return OracleAnswer("yes-no", answer, text, question, twist)


def _on_shelf(book: str) -> bool:
    return bool(book and catalogue.get(book))
