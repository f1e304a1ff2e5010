"""`grimoire web`: play in a browser, on this computer or on a phone."""

import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.base import paths
from companion.ui import terminal
from companion.ui.cli import options
from companion.ui.cli.options import GameName, Journals, NightDate
from companion.ui.json.output import print_json
from companion.ui.terminal import say

if TYPE_CHECKING:
    from companion.ui.web.server import RunningServer

_UNENCRYPTED_WARNING = (
    "The address that you gave with --url is not encrypted, so others on the way could read what "
    "you write. Give one that begins with https."
)
_CERTIFICATE_NOTE = (
    "The phone will warn that the connection is not private, because this computer made its own "
    "certificate. It is encrypted all the same. In Safari, choose Show Details and then “visit "
    "this website”; in Chrome, Advanced and then Proceed. Its SHA-256 fingerprint is {}."
)
_FIREWALL_NOTE = (
    "If the phone cannot connect, see that it is on the same Wi-Fi, and that this computer's "
    "firewall lets Python in on private networks (port {})."
)


def web(
    phone: Annotated[
        bool, typer.Option("--phone", help="Also serve the local network, and show a QR code.")
    ] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open one.")] = False,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 for any.")
    ] = None,
    cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A certificate of your own, for --phone.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.")] = None,
    url: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The outside address of a tunnel or proxy.")
    ] = "",
    night: NightDate = None,
    journals: Journals = None,
    game: GameName = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the address as JSON.")] = False,
) -> None:
    """Play in a browser, or on a phone."""
    from companion.ui.web.server import ServerOptions, serve

    library = options.open_library(journals, night)
    named = game or options.leading.game
    cert, key = (paths.expanded(file) if file else None for file in (cert, key))

    def ready(running: "RunningServer") -> None:
        code = running.access.new_code() if phone or url else ""
        if not as_json:
            _announce(running, code)
        elif code:
            print_json({"url": running.url, "pair": running.addresses.pairing_link(code)})
            if running.addresses.unencrypted:
                terminal.complain(_UNENCRYPTED_WARNING)
        else:
            print_json({"url": running.url})
        sys.stdout.flush()
        if not no_browser:
            _open_browser(running)

    chosen = ServerOptions(port, phone, cert, key, url, library.find(named) if named else "")
    serve(library, chosen, ready)


def _announce(running: "RunningServer", code: str) -> None:
    """Print the server's address; and, given a pairing code, how to connect a phone."""
    state = "already open" if running.already else "open"
    say(f"Your grimoire is {state} at:", "title")
    print(f"\n  {running.url}\n")
    if code:
        address, link = running.addresses.pairing_page, running.addresses.pairing_link(code)
        if terminal.has_unicode():
            import segno

            say("Point your phone's camera at this:")
            segno.make(link, micro=False).terminal(compact=True, border=2)
        say(f"On the phone, you can also open {address} and type {code}.")
        if running.addresses.phone_will_ask:
            say(_CERTIFICATE_NOTE.format(running.addresses.fingerprint))
        if running.addresses.network and not running.addresses.outside:
            say(_FIREWALL_NOTE.format(running.addresses.port))
            if others := running.addresses.for_devices[1:]:
                say(f"Or try {' or '.join(f'{origin}/pair' for origin in others)}.")
        say("The code pairs one device, within ten minutes. Run this again for another.")
        if running.addresses.unencrypted:
            say(_UNENCRYPTED_WARNING, "warning")
        say()
    if not running.already:
        say("Leave this running while you play. Ctrl-C stops it.")


def _open_browser(running: "RunningServer") -> None:
    """Open the browser from a thread, since the call may not return until that is closed."""
    import webbrowser

    opening = threading.Thread(target=webbrowser.open, args=(running.url,), daemon=True)
    opening.start()
    if running.already:  # this process is about to end, and would take the thread with it
        opening.join(5)


commands = typer.Typer()
commands.command(rich_help_panel="Playing")(web)
