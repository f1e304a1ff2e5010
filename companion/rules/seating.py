"""The seats of an interlude played by itself, from what a player typed about each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from companion.rules.bluff.state import Boaster
from companion.rules.duel import setup
from companion.rules.duel.state import Duellist
from companion.rules.engine.chance import Chance
from companion.rules.engine.protocol import Refusal
from companion.rules.interlude.seats import STRENGTHS, TEMPERS, Rival, Strength, Temper
from companion.rules.packs.interlude_stock import Stock
from companion.rules.packs.pack import QuickStart
from companion.rules.wizard import Person, one_line

_BARE_PRONOUNS = ("he", "she", "they", "it", "ve", "xe", "ze", "fae", "ey", "any")


@dataclass(frozen=True)
class SeatRequest:
    name: str = ""
    pronouns: str = ""
    school: str = ""
    strength: Strength | None = None
    temper: Temper | None = None

    @property
    def rival(self) -> Rival | None:
        return Rival(self.strength, self.temper) if self.strength and self.temper else None


def seated(
    wizards: Sequence[str | SeatRequest],
    rivals: Sequence[str],
    strength: Strength | None,
    quick: QuickStart,
    seed: int,
) -> list[SeatRequest]:
    """People first, and then rivals, each typed like `Corvin, he/him, master, brazen`.

    Whatever was left out is rolled.
    """
    chance = Chance(f"{seed}:seats")
    table = [_read(who) if isinstance(who, str) else _checked(who) for who in (*wizards, *rivals)]
    names = [sitter.name.casefold() for sitter in table]
    everyone = (*chance.shuffled((*quick.foes, *quick.friends)), *quick.wizards)
    spare = list({p.name: p for p in everyone if p.name.casefold() not in names}.values())
    tempers = chance.shuffled(TEMPERS)
    for at, sitter in enumerate(table):
        if sitter.name and names.count(names[at]) > 1:
            raise Refusal(f"Two wizards are called {sitter.name}. Give each a name of their own.")
        if at >= len(wizards):
            temper = sitter.temper or tempers[at % len(tempers)]
            sitter = replace(
                sitter, strength=sitter.strength or strength or "ordinary", temper=temper
            )
        elif nature := sitter.strength or sitter.temper:
            raise Refusal(f"Only a rival can be {nature}. Leave it out, or seat them as a rival.")
        who = Person(sitter.name or f"Wizard {at + 1}")
        if spare and not sitter.name:
            who = spare.pop(0)
        table[at] = replace(sitter, name=who.name, pronouns=sitter.pronouns or who.pronouns)
    return table


def boaster(sitter: SeatRequest, dice: int) -> Boaster:
    return Boaster(sitter.name, sitter.pronouns, sitter.rival, school=sitter.school, dice=dice)


def duellist(sitter: SeatRequest, stock: Stock, variants: Iterable[str]) -> Duellist:
    if sitter.school:
        raise Refusal(
            f"“{sitter.school}” is not pronouns (she/her), a strength ({', '.join(STRENGTHS)}) "
            f"or a temper ({', '.join(TEMPERS)}). Mend it, or leave it out."
        )
    named = [name.strip() for typed in variants for name in typed.split(",") if name.strip()]
    chosen = setup.variants(stock, named)
    return Duellist(sitter.name, sitter.pronouns, sitter.rival, variants=chosen)


def _checked(sitter: SeatRequest) -> SeatRequest:
    def line(text: str, what: str) -> str:
        return one_line(text, what) if text.strip() else ""

    return replace(
        sitter,
        name=line(sitter.name, "A name"),
        pronouns=line(sitter.pronouns, "Pronouns"),
        school=line(sitter.school, "A school"),
    )


def _read(text: str) -> SeatRequest:
    """Each part after the name is known by its look, so they may come in any order."""
    found: dict[str, str] = {}
    for at, typed in enumerate(text.split(",")):
        if not typed.strip():
            continue
        part = one_line(typed, "A name or school")
        word = part.casefold()
        if word in STRENGTHS or word in TEMPERS:
            key, part = "strength" if word in STRENGTHS else "temper", word
        elif at == 0:
            key = "name"
        else:
            key = "pronouns" if "/" in word or word in _BARE_PRONOUNS else "school"
        if key in found:
            raise Refusal(f"“{found[key]}” and “{part}” are both read as the {key}. Keep one.")
        found[key] = part
    return SeatRequest(**found)  # type: ignore[arg-type]
