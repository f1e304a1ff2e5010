"""Which addresses are served, on systems that are replayed from what their own sources say."""

import errno
import socket
import struct
import sys

import ifaddr
import pytest

from companion import UserError
from companion.ui.web import network
from tests.web.serving import Server

WINDOWS = {
    "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
    "VMware Virtual Ethernet Adapter for VMnet8": "192.168.10.1",
    "Hyper-V Virtual Ethernet Adapter": "172.20.48.1",
    "TAP-Windows Adapter V9": "10.8.0.6",
    "Software Loopback Interface 1": "127.0.0.1",
}
WI_FI, CABLE = "Intel(R) Wi-Fi 6 AX201 160MHz", "Realtek PCIe GbE Family Controller"
# As Windows is: the usual loop is another than the selector's. This one has the fault at once.
PROACTOR = """
import asyncio
from companion.__main__ import start

class ClosingLoop(asyncio.SelectorEventLoop):
    def _accept_connection(self, factory, listening, *_):
        self._remove_reader(listening.fileno())
        listening.close()

class Policy(asyncio.DefaultEventLoopPolicy):
    _loop_factory = ClosingLoop

asyncio.set_event_loop_policy(Policy())
start()
"""


@pytest.fixture
def computer(monkeypatch):
    """Gives the computer some adapters. No socket is bound to their addresses."""

    def with_adapters(adapters, disconnected=()):
        def bind(_, address):
            if address[0] in disconnected:
                raise OSError(errno.EADDRNOTAVAIL, "The address is not valid in its context")

        listed = [
            ifaddr.Adapter(f"{{846EE342-{n}}}", name, [ifaddr.IP(address, 24, "Ethernet")])
            for n, (name, address) in enumerate(adapters.items())
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
        monkeypatch.setattr(socket.socket, "bind", bind)

    return with_adapters


@pytest.mark.parametrize(
    ("adapters", "served"),
    [
        (WINDOWS | {WI_FI: "192.168.178.23"}, ("192.168.178.23",)),
        (WINDOWS | {WI_FI: "10.0.0.7", CABLE: "192.168.1.9"}, ("192.168.1.9", "10.0.0.7")),
        ({"docker0": "172.17.0.1", "wg0": "10.2.0.2", "wlp3s0": "172.16.4.9"}, ("172.16.4.9",)),
        ({"bridge100": "192.168.64.1", "utun3": "10.9.0.2", "en0": "10.0.1.5"}, ("10.0.1.5",)),
    ],
)
def test_no_virtual_adapter_is_served_beside_a_real_one(computer, adapters, served):
    computer(adapters)
    assert network.local_addresses() == served


def test_behind_a_virtual_switch_the_address_that_a_router_gave_comes_first(computer):
    computer(WINDOWS | {"Hyper-V Virtual Ethernet Adapter #2": "192.168.86.40"})
    assert network.local_addresses()[0] == "192.168.86.40"


def test_an_address_that_cannot_be_bound_is_passed_over_and_is_not_blamed_on_a_port(computer):
    computer({CABLE: "192.168.1.9", WI_FI: "192.168.1.23"}, disconnected=["192.168.1.9"])
    assert network.local_addresses() == ("192.168.1.23",)
    with pytest.raises(UserError, match=r"192\.168\.1\.9 cannot be served") as refusal:
        network.listen(["192.168.1.9"], None)
    assert "port" not in str(refusal.value).lower()


@pytest.mark.heavy
def test_a_connection_that_is_reset_at_once_does_not_stop_the_server():
    with Server(command=[sys.executable, "-c", PROACTOR]) as server:
        for _ in range(20):
            with socket.create_connection(("127.0.0.1", server.port)) as hasty:
                at_once = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
                hasty.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
        assert server.client().get("/games").status == 200
