"""Find this computer's addresses on the local network, and open the sockets to listen on."""

import errno
import ipaddress
import re
import socket
import sys

from companion.base.errors import UserError
from companion.ui.web.addresses import USUAL_PORT

_PORTS_TRIED = 20
# Adapters that lead to a virtual machine, a container or a VPN, and so to no phone: by the names
# that Linux and macOS give them, and by the descriptions that Windows does.
_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|utun|tun|wg|bridge)"
    r"|virtual|vmware|hyper-v|vpn|tap-|tunnel|wintun|zerotier|tailscale",
    re.IGNORECASE,
)
# Windows keeps some ranges of ports for itself, and refuses them as if for want of permission.
_PORT_TAKEN = (errno.EADDRINUSE, errno.EACCES)


def local_addresses() -> tuple[str, ...]:
    """The addresses at which a phone may reach this computer, the likeliest first.

    One that the whole internet could reach is left out.
    """
    import ifaddr

    real, virtual = set[str](), set[str]()
    for adapter in ifaddr.get_adapters():
        found = virtual if _VIRTUAL_ADAPTER.search(adapter.nice_name) else real
        texts = (ip.ip for ip in adapter.ips if isinstance(ip.ip, str))
        found.update(text for text in texts if _is_private(text) and _can_listen_on(text))
    if not (real or virtual):
        raise UserError(
            "This computer is on no local network. Join the Wi-Fi, or leave out --phone."
        )
    return tuple(sorted(real or virtual, key=_unlikeliness))


def _is_private(text: str) -> bool:
    address = ipaddress.ip_address(text)
    return not (
        address.is_global or address.is_loopback or address.is_link_local or address.is_unspecified
    )


def _can_listen_on(address: str) -> bool:
    """Windows goes on listing the address of an adapter that is disconnected."""
    try:
        with socket.socket() as trial:
            trial.bind((address, 0))
    except OSError:
        return False
    return True


def _unlikeliness(address: str) -> tuple[bool, bool, str]:
    """A computer is number 1 on a network of its own making. A home's network begins with 192."""
    return address.endswith(".1"), not address.startswith("192."), address


def listen(hosts: list[str], port: int | None, usual: int = USUAL_PORT) -> list[socket.socket]:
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
            if port is not None or error.errno not in _PORT_TAKEN:
                raise _cannot_listen(host, each, error) from error
        else:
            return sockets
    raise UserError(f"The ports from {USUAL_PORT} on are all in use. Name another with --port.")


def _cannot_listen(host: str, port: int, error: OSError) -> UserError:
    if error.errno not in _PORT_TAKEN:
        return UserError(
            f"The address {host} cannot be served ({error.strerror}). "
            "Check this computer's network, and try again."
        )
    busy = error.errno == errno.EADDRINUSE
    why = "is in use by another program" if busy else f"is closed ({error.strerror})"
    return UserError(f"Port {port} {why}. Name another with --port.")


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
