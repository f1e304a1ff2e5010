"""`grimoire bluff` and `grimoire duel`: play an interlude by itself."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion.app.library import Library
from companion.app.play.plans import InterludePlan
from companion.app.session import Session
from companion.base.errors import UserError
from companion.ui import terminal
from companion.ui.cli import front_ends, options
from companion.ui.cli.options import Dice, DiceOption, Journals, Json, NightDate, Plain, Seed


class StrengthOption(StrEnum):
    novice = "novice"
    ordinary = "ordinary"
    master = "master"


class ThrowOption(StrEnum):
    highest = "highest"
    sum = "sum"


Wizards = Annotated[
    list[str] | None,
    typer.Option(
        "--wizard",
        "--name",
        metavar="WHO",
        help='A person at the keyboard, as "Ash, ve/ver". Repeat it to share the keyboard.',
    ),
]
Strengths = Annotated[
    StrengthOption | None,
    typer.Option(case_sensitive=False, help="How well rivals play. By default, ordinary."),
]
New = Annotated[bool, typer.Option("--new", help="Begin afresh, though the last is unfinished.")]
PackOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Your own prompts and lines.")]
EarlierGame = Annotated[
    str | None, typer.Option("--game", metavar="ID", help="Go on with an earlier one.")
]


def bluff(
    wizards: Wizards = None,
    rival: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHO",
            help='A rival, as "Corvin, he/him, the Tidal Academy, master, brazen". Repeat it.',
        ),
    ] = None,
    rivals: Annotated[
        int | None, typer.Option(min=0, max=5, metavar="N", help="How many rivals in all.")
    ] = None,
    strength: Strengths = None,
    short: Annotated[bool, typer.Option("--short", help="Three dice each, not five.")] = False,
    dice: Dice = DiceOption.digital,
    seed: Seed = None,
    pack: PackOption = None,
    new: New = False,
    plain: Plain = False,
    as_json: Json = False,
    night: NightDate = None,
    journals: Journals = None,
    game: EarlierGame = None,
) -> None:
    """Bluff over brunch at the Greasy Grimoire. With no seats or seed, go on with the last."""

    plan = InterludePlan(
        wizards or (),
        rival or (),
        strength.value if strength else None,
        seed,
        pack,
        dice is DiceOption.paper,
    )

    def begin(library: Library) -> Session:
        seated = plan
        if not (wizards or as_json) and terminal.interactive():
            from companion.ui.plain.interludes import choose_wizard

            with options.asking("`--wizard` seats you without a question."):
                seated = replace(plan, wizards=[choose_wizard(library.offered_wizard(plan))])
        return library.new_bluff(seated, rivals=rivals, short=short)

    afresh = new or short or rivals is not None or plan != InterludePlan()
    _play("bluff", begin, afresh, plain, as_json, night, journals, game)


def duel(
    wizards: Wizards = None,
    foe: Annotated[
        str | None,
        typer.Option(
            "--foe", "--rival", metavar="WHO", help='Your foe, as "Corvin, he/him, master, timid".'
        ),
    ] = None,
    strength: Strengths = None,
    variant: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="For you: five-schools, apprentice, eighth-school, specialist, boon, burden, "
            "hunter or barbarian. Repeat it for several.",
        ),
    ] = None,
    foe_variant: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The same, for your foe.")
    ] = None,
    rules: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="The ruleset, for its duel_throw.")
    ] = "",
    throw: Annotated[
        ThrowOption | None,
        typer.Option(case_sensitive=False, help="Count a throw's highest die, or its sum."),
    ] = None,
    dice: Dice = DiceOption.digital,
    seed: Seed = None,
    pack: PackOption = None,
    new: New = False,
    plain: Plain = False,
    as_json: Json = False,
    night: NightDate = None,
    journals: Journals = None,
    game: EarlierGame = None,
) -> None:
    """Fight a wizards' duel. With no seats, variants or seed, go on with the last."""

    foes = () if foe is None else (foe,)
    plan = InterludePlan(
        wizards or (),
        foes,
        strength.value if strength else None,
        seed,
        pack,
        dice is DiceOption.paper,
    )
    ours, theirs = variant or (), foe_variant or ()

    def begin(library: Library) -> Session:
        return library.new_duel(
            plan,
            variants=ours,
            foe_variants=theirs,
            rules=rules,
            throw=throw.value if throw else None,
        )

    afresh = any((new, ours, theirs, rules, throw, plan != InterludePlan()))
    _play("duel", begin, afresh, plain, as_json, night, journals, game)


def _play(
    kind: str,
    begin: Callable[[Library], Session],
    afresh: bool,
    plain: bool,
    as_json: bool,
    night: date | None,
    journals: Path | None,
    game: str | None,
) -> None:
    """Play the interlude that --game names, or the last unfinished one, or else a new one.

    `kind` is "bluff" or "duel". `afresh` says that the options ask for a new one, which `begin`
    makes.
    """
    full_screen = front_ends.full_screen(plain, as_json)
    library = options.open_library(journals, night)
    if game or options.leading.game:
        if afresh:
            raise typer.BadParameter(
                f"--game goes on with a {kind} as it was set up. Give it alone."
            )
        session = options.open_session(journals, game, night)
        if session.view.kind != kind:
            raise UserError(f"{session.id} is not a {kind}. `grimoire games` lists them all.")
    elif not afresh and (last := library.unfinished(kind)):
        session = options.announced(last)
        if not as_json and not full_screen:
            terminal.say(
                f"Going on where you left off. `grimoire {kind} --new` begins afresh.", "dim"
            )
    else:
        session = begin(library)
    front_ends.start(library, session, plain, as_json)


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(bluff)
commands.command(rich_help_panel="Playing")(duel)
