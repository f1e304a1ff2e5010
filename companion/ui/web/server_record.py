"""The files through which a running server tells where it is, and is asked to change network.

It moves to another network only when asked, so that a laptop serves no Wi-Fi that it merely joins.
"""

import json
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.ui.web import network
from companion.ui.web.addresses import Addresses

_PATIENCE = 10.0  # seconds to wait for the server
RESTART = "Stop it with Ctrl-C where it runs, and give this command again."


class ServerRecord:
    def __init__(self, home: Path) -> None:
        self._file, self._request = home / "server.json", home / "change-network"

    # For the server

    def write(self, token: str, addresses: Addresses) -> None:
        """Tell where the server is now. That answers any request to move."""
        told = {"token": token, "addresses": asdict(addresses)}
        write_whole(self._file, json.dumps(told).encode(), private=True)
        self._request.unlink(missing_ok=True)

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)
        self._request.unlink(missing_ok=True)

    @property
    def move_is_wanted(self) -> bool:
        return self._request.exists()

    # For whoever wants to reach it

    def read(self) -> tuple[str, Addresses]:
        """The server's token and its addresses."""
        limit = time.monotonic() + _PATIENCE
        while time.monotonic() < limit:  # it may be starting too
            with suppress(OSError, ValueError):
                told = json.loads(self._file.read_bytes())
                try:
                    addresses = Addresses(**told["addresses"])
                except TypeError as error:
                    raise UserError(
                        f"Another version of `grimoire web` is running. {RESTART}"
                    ) from error
                return told["token"], replace(addresses, network=tuple(addresses.network))
            time.sleep(0.1)
        raise UserError("`grimoire web` is starting or stopping elsewhere. Try again in a moment.")

    def on_present_network(self) -> Addresses:
        """The server's addresses, once it serves those that the computer has now."""
        present = network.local_addresses()
        if (addresses := self.read()[1]).network == present:
            return addresses
        self._request.touch()
        limit = time.monotonic() + _PATIENCE
        while self.move_is_wanted and time.monotonic() < limit:
            time.sleep(0.1)
        if (addresses := self.read()[1]).network != present:
            raise UserError(
                f"This computer's address has changed to {present[0]}, and the companion could "
                "not follow it. Stop it with Ctrl-C where it runs, and start it again."
            )
        return addresses
