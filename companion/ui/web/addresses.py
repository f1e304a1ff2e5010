"""The addresses at which the server is reached, and the sockets that it listens on."""

import errno
import ipaddress
import socket
import sys
from dataclasses import dataclass
from urllib.parse import urlsplit

from companion.base.errors import UserError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 7437
_PORTS_TRIED = 20
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "bridge")


@dataclass(frozen=True)
class Addresses:
    port: int
    network: tuple[str, ...] = ()  # this computer on the local network, the likeliest first
    fingerprint: str = ""  # of the certificate that they are served with, if we made it
    outside: str = ""  # the origin of a tunnel or a proxy

    @property
    def local(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def for_devices(self) -> list[str]:
        """The origins that another device can use."""
        near = [f"https://{address}:{self.port}" for address in self.network]
        return [self.outside, *near] if self.outside else near

    @property
    def pairing_page(self) -> str:
        """The page on which another device types its pairing code."""
        return f"{self.for_devices[0]}/pair"

    def pairing_link(self, code: str) -> str:
        """The pairing page with the code filled in, for a QR code."""
        return f"{self.pairing_page}?code={code}"

    @property
    def unencrypted(self) -> bool:
        """Whether the player has named a tunnel that is not encrypted."""
        return self.outside.startswith("http:")

    @property
    def phone_will_ask(self) -> bool:
        """Whether a phone that follows the QR code meets a certificate that it does not know."""
        return bool(self.fingerprint and not self.outside)

    def origins(self, host: str) -> list[str]:
        """The origins of our own pages, for a request with this `Host`; empty if it is not ours."""
        local = [self.local, f"http://localhost:{self.port}"]
        found = [
            o
            for o in (*self.for_devices, *local)
            if _normalised(host) == _normalised(o.split("/")[2])
        ]
        if found and self.outside and found[0] in local:
            found.append(self.outside)  # a proxy may put our own address in place of its name
        return [_normalised(origin) for origin in found]


def _normalised(address: str) -> str:
    """A host or an origin in lower case, without a default port."""
    return address.lower().removesuffix(":80").removesuffix(":443")


def origin_of(typed: str) -> str:
    """The origin in an address that a player gives for a tunnel."""
    try:
        parts = urlsplit(typed.strip())
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        whole = False
    if not whole or parts.path.strip("/") or parts.query or parts.username:
        raise UserError(
            f"{typed!r} is not the address of a whole site. Give one like https://diary.example.org"
        )
    return _normalised(f"{parts.scheme}://{parts.netloc}")


def on_network() -> tuple[str, ...]:
    """This computer's private addresses. One that the whole internet could reach is left out."""
    import ifaddr

    found = []
    for adapter in ifaddr.get_adapters():
        for text in (ip.ip for ip in adapter.ips if isinstance(ip.ip, str)):
            address = ipaddress.ip_address(text)
            if not (address.is_global or address.is_loopback or address.is_link_local):
                found.append((adapter.name.startswith(_VIRTUAL_ADAPTERS), text))
    if not found:
        raise UserError(
            "This computer is on no local network. Join the Wi-Fi, or leave out --phone."
        )
    usable = {text for virtual, text in found if not virtual} or {text for _, text in found}
    # A home network's addresses begin with 192, so those are the likeliest.
    return tuple(sorted(usable, key=lambda text: (not text.startswith("192."), text)))


def listen(hosts: list[str], port: int | None, usual: int) -> list[socket.socket]:
    """A socket for each host, on one port. With none given, the usual one or the next free."""
    ports = [port] if port is not None else [usual, *range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED)]
    for each in ports:
        sockets: list[socket.socket] = []
        try:
            for host in hosts:
                sockets.append(
                    _listening_socket(host, sockets[0].getsockname()[1] if sockets else each)
                )
        except OSError as error:
            for made in sockets:
                made.close()
            if port is not None or error.errno != errno.EADDRINUSE:
                busy = error.errno == errno.EADDRINUSE
                why = "is in use by another program" if busy else f"is closed ({error.strerror})"
                raise UserError(f"Port {each} {why}. Name another with --port.") from error
        else:
            return sockets
    raise UserError(f"The ports from {USUAL_PORT} on are all in use. Name another with --port.")


def _listening_socket(host: str, port: int) -> socket.socket:
    # Naming the protocol makes asyncio send small replies at once, and not 40 ms later.
    made = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if sys.platform != "win32":  # there it would let two programs share the port
            made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        made.bind((host, port))
        made.listen(128)
    except OSError:
        made.close()
        raise
    return made
