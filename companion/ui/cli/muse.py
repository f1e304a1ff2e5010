"""`grimoire muse setup|ask|spell|recall|reread|fit`: call the muse outside play."""

import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from companion.app.muse.game_muse import Consent
from companion.base.errors import UserError
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, Json
from companion.ui.json.output import print_json
from companion.ui.plain import muse as plain
from companion.ui.terminal import say

Yes = Annotated[
    bool, typer.Option("--yes", "-y", help="Agree to a download, or to the server that is set.")
]


def setup(yes: Yes = False, as_json: Json = False) -> None:
    """Get the muse ready ahead of time, and check that it answers."""

    def agrees(consent: Consent) -> bool:
        if yes:
            return _consent_without_asking(consent, yes)
        if as_json:
            raise UserError(f"{consent.in_full} To agree, add --yes.")
        with options.asking("To agree without being asked, add --yes."):
            return plain.agrees(consent)

    with closing(options.open_library().muse) as muse:
        ready = plain.consulted(muse, muse.set_up, agrees)
    if as_json:
        return print_json(asdict(ready))
    say(ready.recall_model or "no model", first="The small model: ")
    if ready.model:
        say(ready.model, first="The language model: ")
    plain.show_note(ready.note)


def ask(
    yes: Yes = False, journals: Journals = None, game: GameName = None, as_json: Json = False
) -> None:
    """Three questions on your latest entry, and new ones each time."""

    def show(question: str) -> None:
        say(question, "prompt")

    with closing(options.open_session(journals, game).muse) as muse:
        if not as_json:
            return plain.show_note(
                plain.streamed(muse, muse.ask_of_latest, show, _consent_asker(yes, False)).note
            )
        asked = plain.consulted(muse, muse.ask_of_latest, _consent_asker(yes, as_json))
    found = {"question": asked.questions[0], "questions": asked.questions}
    print_json(found | {"model": asked.model, "note": asked.note})


def reread(
    yes: Yes = False, journals: Journals = None, game: GameName = None, as_json: Json = False
) -> None:
    """What your latest entry contradicts, and the loose threads. It needs a server's model."""

    with closing(options.open_session(journals, game).muse) as muse:
        found = plain.consulted(muse, partial(muse.reread, "", ""), _consent_asker(yes, as_json))
    if as_json:
        data = asdict(found)
        for finding in data["findings"]:
            for quote in finding["quotes"]:
                del quote["score"]
        return print_json(data)
    plain.show_rereading(found)


def fit(
    yes: Yes = False, journals: Journals = None, game: GameName = None, as_json: Json = False
) -> None:
    """Tonight's prompt, recast around your own story. It needs a server's model."""

    with closing(options.open_session(journals, game).muse) as muse:
        decision = muse.session.decision
        prompt = decision.prompt if decision and decision.prose else ""
        work = partial(muse.fit, prompt, muse.session.draft())
        found = plain.consulted(muse, work, _consent_asker(yes, as_json))
    if as_json:
        prompts = {"first": found.first, "fitted": found.fitted, "marked": found.marked}
        return print_json(prompts | {"model": found.model, "note": found.note})
    plain.show_fitted(found)


def spell(
    words: Annotated[
        list[str] | None, typer.Argument(help="Words of power. By default, your spell's.")
    ] = None,
    lens: Annotated[
        str, typer.Option(metavar="VALUE", help="The value to see them through, such as Loyalty.")
    ] = "",
    large: Annotated[
        bool, typer.Option("--large", help="Ask the large model, a download of 1.1 GB.")
    ] = False,
    yes: Yes = False,
    journals: Journals = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Three ideas for a spell's name and effect. Given words and a lens, it needs no game."""

    power = " ".join(words or ()).split()
    with closing(options.open_library().muse) as muse:
        muse.check_wanted()
        if not (power and lens):
            try:
                own_words, own_lens = options.open_session(journals, game).muse.likeliest_spell()
            except UserError as error:
                raise UserError(
                    error, "Or give both: grimoire muse spell bitter root --lens Justice"
                ) from error
            power, lens = power or list(own_words), lens or own_lens
        if not power:
            raise UserError(
                "No spell has words of power yet. Give some: grimoire muse spell bitter root"
            )
        found = plain.consulted(
            muse, partial(muse.spell, power, lens, large=large), _consent_asker(yes, as_json)
        )
    if as_json:
        return print_json({"words": power, "lens": lens} | asdict(found))
    say(f"“{' '.join(power)}”, through the lens of {lens}:")
    plain.show_ideas(found)
    if found.large_on_offer and not large:
        plain.show_note("These come from written lists. --large asks a model of 1.1 GB instead.")


def recall(
    question: Annotated[
        list[str] | None, typer.Argument(help="What to recall. By default, tonight's prompt.")
    ] = None,
    yes: Yes = False,
    journals: Journals = None,
    game: GameName = None,
    as_json: Json = False,
) -> None:
    """Passages that bear on a question or on tonight's prompt. Try: what do I know about Pell?"""

    with closing(options.open_session(journals, game).muse) as muse:
        decision = muse.session.decision
        prompt = decision.prompt if decision and (decision.prose or decision.passable) else ""
        if not (query := " ".join(question or ()).strip() or prompt):
            raise UserError(
                "No prompt is waiting for an answer. Say what to recall: "
                'grimoire muse recall "when did I last see Pell?"'
            )
        found = plain.consulted(muse, partial(muse.recall, query), _consent_asker(yes, as_json))
    if as_json:
        data = asdict(found)
        for passage in data["passages"]:
            del passage["score"]
        return print_json(data)
    plain.show_passages(found)


def _consent_asker(yes: bool, as_json: bool) -> Callable[[Consent], bool]:
    """A callback that asks the player to agree to a download, or to sending text to a server.

    With nobody to ask and no --yes, nothing is downloaded and nothing is sent.
    """

    def agrees(consent: Consent) -> bool:
        if yes or as_json or not terminal.interactive():
            return _consent_without_asking(consent, yes)
        with options.asking("To agree without being asked, add --yes."):
            return plain.agrees(consent)

    return agrees


def _consent_without_asking(consent: Consent, yes: bool) -> bool:
    """Agree only if --yes was given. Without it, a request to send text is an error."""
    if yes:
        say(consent.in_full, "dim", to=sys.stderr)
    elif consent.kind == "send":
        raise UserError(f"{consent.in_full} To agree, run `grimoire muse setup`, or add --yes.")
    return yes


def _muse_is_off() -> bool:
    try:
        return not options.open_library().settings.muse
    except UserError:
        return False


_muse = typer.Typer(
    help="An AI that asks, remembers and suggests. It never writes your journal.",
    no_args_is_help=True,
)
for _command in (setup, ask, spell, recall, reread, fit):
    _muse.command()(_command)
commands = typer.Typer()
commands.add_typer(_muse, name="muse", hidden=_muse_is_off(), rich_help_panel="Your journal")
