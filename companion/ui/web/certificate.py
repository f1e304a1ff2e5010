"""The certificate with which `--phone` is served: the player's own, or one made here and kept.

Ours is signed by itself and can sign no other, so no device is ever asked to trust an authority.
"""

import ssl
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.base.errors import UserError
from companion.base.files import write_whole

NAME = "GRIMOIRE companion"
_LIFE = timedelta(days=800)  # Apple's systems refuse one of over 825
_RENEWAL = timedelta(days=30)  # before its end


class Certificate(NamedTuple):
    file: Path
    key: Path
    fingerprint: str = ""  # of ours, for the player to check


def from_files(file: Path, key: Path) -> Certificate:
    """The player's own certificate, once it is known to load."""
    if not _is_usable(file, key):
        raise UserError(
            f"{file} and {key} are not a certificate and its key. "
            "Give two PEM files, with no password on the key."
        )
    return Certificate(file, key)


def load_or_create(home: Path, addresses: Sequence[str]) -> Certificate:
    """Our self-signed certificate for these addresses, which is stored in `home`.

    A phone warns again about each new one, so one is made only for a new address, or when the old
    one is about to expire.
    """
    file = home / "certificate.pem"  # it holds the key too
    wanted, now = set(map(IPv4Address, addresses)), datetime.now(UTC)
    if _is_usable(file, file):
        with suppress(ValueError, x509.ExtensionNotFound):
            old = x509.load_pem_x509_certificate(file.read_bytes())
            names = old.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
            known = {IPv4Address(each) for each in names.get_values_for_type(x509.IPAddress)}
            if (
                wanted <= known
                and old.not_valid_before_utc < now < old.not_valid_after_utc - _RENEWAL
            ):
                return Certificate(file, file, _fingerprint(old))
            wanted |= known  # a laptop comes back to the networks that it has been on
    key = ec.generate_private_key(ec.SECP256R1())
    new = _self_signed(key, sorted(wanted), now)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    data = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain) + new.public_bytes(pem)
    try:
        write_whole(file, data, private=True)
    except OSError as error:
        raise UserError(
            f"{file} cannot be written ({error.strerror}). Check its permissions."
        ) from error
    return Certificate(file, file, _fingerprint(new))


def _self_signed(
    key: ec.EllipticCurvePrivateKey, addresses: list[IPv4Address], now: datetime
) -> x509.Certificate:
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, NAME)])
    return (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))  # the phone's clock may be behind
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(map(x509.IPAddress, addresses)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )


def _fingerprint(certificate: x509.Certificate) -> str:
    """Its SHA-256, in pairs as a browser shows it."""
    return certificate.fingerprint(hashes.SHA256()).hex(" ").upper()


def _is_usable(file: Path, key: Path) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file, key, password=lambda: "")
    except OSError:
        return False
    return True
