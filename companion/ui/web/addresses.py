"""The addresses at which the server is reached."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from companion.base.errors import UserError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 7437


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
