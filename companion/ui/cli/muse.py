"""`muse setup|ask|spell|recall`, and `recap`."""

import json
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.base import settings
from companion.base.errors import Trouble
from companion.ui import terminal
from companion.ui.cli import shared
from companion.ui.cli.shared import Game, Journals, Json
from companion.ui.terminal import say

if TYPE_CHECKING:
    from companion.sitting.musing import Consent, Muse

Yes = Annotated[
    bool, typer.Option("--yes", "-y", help="Agree to a download, or to the server that is set.")
]


def setup(yes: Yes = False, as_json: Json = False) -> None:
    """Get the muse ready ahead of time, and check that it answers."""
    from companion.sitting.musing import Minds, set_up
    from companion.ui.plain import muse as plain

    def agrees(consent: "Consent") -> bool:
        if yes:
            return _unattended(consent, yes)
        if as_json:
            raise Trouble(f"{consent.text} To agree, add --yes.")
        with shared.asking("To agree without being asked, add --yes."):
            return plain.agrees(consent)

    chosen = settings.load()
    with closing(Minds(lambda: chosen)) as minds:
        ready = plain.with_consent(lambda told: set_up(minds, told), minds.decide, agrees)
    if as_json:
        return _print(ready)
    say(ready.model or "no model", first="Ask and Spell: ")
    say(ready.recall_model or "no model", first="Recall: ")
    plain.show_note(ready.note)


def ask(
    yes: Yes = False, journals: Journals = None, game: Game = None, as_json: Json = False
) -> None:
    """One question on your latest entry."""
    from companion.ui.plain import muse as plain

    with closing(_muse(journals, game)) as muse:
        question = plain.with_consent(muse.ask_of_latest, muse.decide, _agrees(yes, as_json))
    if as_json:
        return _print({"question": question.text, "model": question.model, "note": question.note})
    say(question.text, "prompt")
    plain.show_note(question.note)


def spell(
    words: Annotated[
        list[str] | None, typer.Argument(help="Words of power. By default, your spell's.")
    ] = None,
    lens: Annotated[
        str, typer.Option(metavar="VALUE", help="The value to see them through, such as Loyalty.")
    ] = "",
    yes: Yes = False,
    journals: Journals = None,
    game: Game = None,
    as_json: Json = False,
) -> None:
    """Three ideas for a spell's name and effect. Given words and a lens, it needs no game."""
    from companion.sitting.musing import Call, Minds, suggest
    from companion.ui.plain import muse as plain

    power, chosen = " ".join(words or ()).split(), settings.load()
    with closing(Minds(lambda: chosen)) as minds:
        minds.check_wanted()
        if not (power and lens):
            try:
                own_words, own_lens = _muse(journals, game).likeliest_spell()
            except Trouble as trouble:
                raise Trouble(
                    f"{trouble} Or give both: grimoire muse spell bitter root --lens Justice"
                ) from trouble
            power, lens = power or list(own_words), lens or own_lens
        if not power:
            raise Trouble(
                "No spell has words of power yet. Give some: grimoire muse spell bitter root"
            )
        found = plain.with_consent(
            lambda told: suggest(minds, power, lens, Call(told)),
            minds.decide,
            _agrees(yes, as_json),
        )
    if as_json:
        return _print({"words": power, "lens": lens} | asdict(found))
    say(f"“{' '.join(power)}”, through the lens of {lens}:")
    plain.show_ideas(found)


def recall(
    question: Annotated[
        list[str] | None, typer.Argument(help="What to recall. By default, tonight's prompt.")
    ] = None,
    yes: Yes = False,
    journals: Journals = None,
    game: Game = None,
    as_json: Json = False,
) -> None:
    """The three earlier passages that bear most on a question, or on tonight's prompt."""
    from companion.ui.plain import muse as plain

    with closing(_muse(journals, game)) as muse:
        decision = muse.sitting.decision
        prompt = decision.prompt if decision and (decision.prose or decision.passable) else ""
        if not (query := " ".join(question or ()).strip() or prompt):
            raise Trouble(
                "No prompt is waiting for an answer. Say what to recall: "
                'grimoire muse recall "when did I last see Pell?"'
            )
        found = plain.with_consent(
            lambda told: muse.recall(query, told), muse.decide, _agrees(yes, as_json)
        )
    if as_json:
        data = asdict(found)
        for passage in data["passages"]:
            del passage["score"]
        return _print(data)
    plain.show_passages(found)


def recap(journals: Journals = None, game: Game = None, as_json: Json = False) -> None:
    """The story so far and its open threads, in your own words."""
    from companion.sitting import recap
    from companion.ui.plain.muse import show_recap

    sitting = shared.open_sitting(journals, game)
    if as_json:
        _print(recap.recap(sitting))
    else:
        show_recap(sitting)


def _muse(journals: Journals, game: Game) -> "Muse":
    from companion.sitting.musing import Muse

    return Muse(shared.open_sitting(journals, game))


def _agrees(yes: bool, as_json: bool) -> Callable[["Consent"], bool]:
    """Ask a person. With nobody to ask, download nothing and send nothing."""
    from companion.ui.plain import muse as plain

    def agrees(consent: "Consent") -> bool:
        if yes or as_json or not terminal.interactive():
            return _unattended(consent, yes)
        with shared.asking("To agree without being asked, add --yes."):
            return plain.agrees(consent)

    return agrees


def _unattended(consent: "Consent", yes: bool) -> bool:
    if yes:
        say(consent.text, "dim", to=sys.stderr)
    elif consent.kind == "send":
        raise Trouble(f"{consent.text} To agree, run `grimoire muse setup`, or add --yes.")
    return yes


def _print(found: Any) -> None:
    data = found if isinstance(found, dict) else asdict(found)
    shared.print_json(json.loads(json.dumps(data, default=str)))  # dates become ISO text


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="An AI that asks, remembers and suggests. It never writes your journal.",
        no_args_is_help=True,
    )
    for command in (setup, ask, spell, recall):
        group.command()(command)
    hidden = False
    if {"--help", "-h"} & set(sys.argv):  # other commands do not pay for reading the settings here
        with suppress(Trouble):
            hidden = not settings.load().muse
    app.add_typer(group, name="muse", hidden=hidden, rich_help_panel="Your journal")
    app.command(rich_help_panel="Your journal")(recap)
