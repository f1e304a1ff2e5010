"""Ask the oracle: yes or no at chosen odds, two words from the book, or a name."""

import secrets
from dataclasses import dataclass

from companion.content.packs.pack_loader import LoadedPack
from companion.rules.engine.chance import Chance
from companion.rules.grimoire.story.oracle import ODDS, yes_or_no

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
        drawn = [pack.open_book(chance.below(2**62), 1).best[0].lower() for _ in range(2)]
        if drawn[0] == drawn[1]:
            drawn[1] = pack.open_book(chance.below(2**62), 1).best[0].lower()
        words = " ".join(drawn)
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
